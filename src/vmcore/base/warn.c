#include "base/warn.h"

#include "base/stream.h"
#include "base/text.h"

#include <errno.h>
#include <stdarg.h>

enum { WARN_LINE_SIZE = 1024, WARN_PATIENCE_NS = 250000000 };

/* Writes each byte that a terminal might obey as \xhh, in place. Returns the new length, which is
 * below `size`: what no longer fits is cut off. */
static size_t warn_escape(char *text, size_t size)
{
    size_t at = 0;
    while (text[at]) {
        int length;
        int32_t code = rtt_decode_utf8(text + at, &length);
        if (code != RTT_NOT_UTF8 && !rtt_is_invisible(code)) {
            at += (size_t)length;
            continue;
        }
        /* The rest of this character is no UTF-8 by itself, and so is escaped next. */
        if (at + 4 >= size)
            break;
        unsigned char byte = (unsigned char)text[at];
        size_t rest = strlen(text + at + 1), room = size - 1 - (at + 4);
        rest = rest < room ? rest : room;
        memmove(text + at + 4, text + at + 1, rest);
        text[at++] = '\\';
        text[at++] = 'x';
        text[at++] = "0123456789abcdef"[byte >> 4];
        text[at++] = "0123456789abcdef"[byte & 15];
        text[at + rest] = '\0';
    }
    return at;
}

/* Not through stdio, whose lock the host may hold. A stderr that has stalled is waited for once. */
void rtt_warn(const char *format, ...)
{
    static atomic_bool has_stalled;
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    char line[WARN_LINE_SIZE] = "rt-timing: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length = warn_escape(line, sizeof line);
    line[length++] = '\n';

    struct rtt_stream stream = {.shield = &shield,
                                .patience_ns = atomic_load(&has_stalled) ? 1 : WARN_PATIENCE_NS,
                                .descriptor = RTT_STDERR,
                                .state = rtt_examine(RTT_STDERR)};
    atomic_store(&has_stalled, rtt_stream_write(&stream, line, length) == ETIMEDOUT);
    rtt_lower_shield(&shield);
}

int rtt_fail(int error)
{
    errno = error;
    return -1;
}
