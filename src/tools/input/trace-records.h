/* Between the two passes over a trace. The first turns its events into records, in the file's
 * order. The second takes them sorted, and finds how they nest. */
#ifndef TOOLS_TRACE_RECORDS_H
#define TOOLS_TRACE_RECORDS_H

#include "input/json-stream.h"
#include "input/spool.h"
#include "input/trace.h"

enum record_kind { THREAD_NAME, NESTED_SPAN, ASYNC_SPAN };

struct trace_record {
    int64_t pid, tid, start_ns, wall_ns, cpu_ns;
    int64_t number; /* of its first event */
    enum record_kind kind;
    int text_size;
    char texts[]; /* name, category and detail, each with its NUL */
};

struct trace_records {
    struct spool spool;
    long outer_last; /* how much more often an outer span followed an inner one than went before */
};

/* The stream is inside a list of events, and is left after it. A bare list need not be closed. */
void trace_read_events(struct json_stream *stream, bool is_bare, struct trace_records *records,
                       struct trace_visitor *visitor);

#endif
