#include "report/sink.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

int rtt_drain_to_file(void *file, const char *bytes, size_t length)
{
    errno = 0;
    if (fwrite(bytes, 1, length, file) == length)
        return 0;
    return errno ? errno : EIO;
}

int rtt_sink_flush(struct rtt_sink *out)
{
    if (out->drain && out->used > 0 && !out->error)
        out->error = out->drain(out->target, out->buffer, out->used);
    out->used = 0;
    return out->error;
}

void rtt_sink_fail(struct rtt_sink *out, int error)
{
    if (!out->error)
        out->error = error;
}

void rtt_put_bytes(struct rtt_sink *out, const void *bytes, size_t length)
{
    const char *next = bytes;
    out->written += length;
    while (length > 0) {
        if (out->used == sizeof out->buffer)
            rtt_sink_flush(out);
        size_t room = sizeof out->buffer - out->used;
        size_t part = length < room ? length : room;
        memcpy(out->buffer + out->used, next, part);
        out->used += part;
        next += part;
        length -= part;
    }
}

/* Most texts are a few bytes, which a loop copies sooner than strlen and memcpy can. */
void rtt_put(struct rtt_sink *out, const char *text)
{
    char *first = out->buffer + out->used, *to = first;
    for (const char *end = out->buffer + sizeof out->buffer; *text && to < end;)
        *to++ = *text++;
    out->used += (size_t)(to - first);
    out->written += (size_t)(to - first);
    if (*text)
        rtt_put_bytes(out, text, strlen(text));
}

void rtt_put_spaces(struct rtt_sink *out, int count)
{
    for (int i = 0; i < count; i++)
        rtt_put_char(out, ' ');
}

void rtt_put_integer(struct rtt_sink *out, int64_t value)
{
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    *--first = '\0';
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    rtt_put(out, first);
}

void rtt_putf(struct rtt_sink *out, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof text)
        rtt_sink_fail(out, EOVERFLOW);
    else
        rtt_put_bytes(out, text, (size_t)length);
}
