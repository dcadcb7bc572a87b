/* Buffered output that remembers its first error, so that a format need not check each write. */
#ifndef RTT_SINK_H
#define RTT_SINK_H

#include "rt-timing.h"

#include <stdbool.h>

struct rtt_sink {
    /* Takes bytes on to `target`, and returns 0 or an errno value. NULL: they are only counted. */
    int (*drain)(void *target, const char *bytes, size_t length);
    void *target;
    int error;
    size_t written; /* in all, drained or not */
    size_t used;
    char buffer[2048];
};

/* A drain whose target is a FILE. */
int rtt_drain_to_file(void *file, const char *bytes, size_t length);

/* Returns the sink's first error, or 0. */
int rtt_sink_flush(struct rtt_sink *out);
void rtt_sink_fail(struct rtt_sink *out, int error);

void rtt_put_bytes(struct rtt_sink *out, const void *bytes, size_t length);
void rtt_put(struct rtt_sink *out, const char *text);
void rtt_put_spaces(struct rtt_sink *out, int count);
void rtt_put_integer(struct rtt_sink *out, int64_t value);

/* For the report's own words and numbers, up to 255 bytes. A host's text goes through escape.h. */
void rtt_putf(struct rtt_sink *out, const char *format, ...) RT_TIMING_PRINTF(2, 3);

static inline void rtt_put_char(struct rtt_sink *out, char c)
{
    if (out->used == sizeof out->buffer)
        rtt_sink_flush(out);
    out->buffer[out->used++] = c;
    out->written++;
}

#endif
