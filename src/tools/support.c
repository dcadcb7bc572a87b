#include "support.h"

#include "report/escape.h"
#include "report/number.h"

#include <stdarg.h>
#include <stdlib.h>

void out_of_memory(void)
{
    fputs("rt-timing: out of memory\n", stderr);
    exit(STATUS_TROUBLE);
}

static char *format_text(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

char *new_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    return text;
}

/* Messages quote file names and file contents, which must not reach the terminal as commands. */
static void print_message(const char *format, va_list arguments)
{
    struct rtt_sink out = {.drain = rtt_drain_to_file, .target = stderr};
    char *text = format_text(format, arguments);
    rtt_put(&out, "rt-timing: ");
    rtt_put_plain(&out, text);
    rtt_put_char(&out, '\n');
    rtt_sink_flush(&out);
    free(text);
}

void notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

bool fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    return false;
}

void *new_array(size_t count, size_t size)
{
    return must(calloc(count ? count : 1, size));
}

void *grow_array(void *array, size_t count, size_t size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? must(reallocarray(array, count ? 2 * count : 1, size)) : array;
}

int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * RTT_SECOND + now.tv_nsec;
}
