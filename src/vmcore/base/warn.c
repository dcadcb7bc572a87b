#include "base/warn.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* Not through stdio, whose lock the host may hold. */
void rtt_warn(const char *format, ...)
{
    int saved = errno;
    char line[2048] = "rt-timing: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    for (; line[length]; length++)
        if ((unsigned char)line[length] < ' ')
            line[length] = '?';
    line[length++] = '\n';
    while (write(STDERR_FILENO, line, length) < 0 && errno == EINTR)
        continue;
    errno = saved;
}

int rtt_fail(int error)
{
    errno = error;
    return -1;
}
