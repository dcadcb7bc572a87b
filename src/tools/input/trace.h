/* Chrome's trace events, as clang's -ftime-trace, Node and this library write them. A trace of any
 * size is read in bounded memory, and its events may be in any order. */
#ifndef TOOLS_TRACE_H
#define TOOLS_TRACE_H

#include "input/source.h"

/* An "X" event, a "B" with its "E", or a "b" with its "e". */
struct trace_span {
    const char *name, *category;
    const char *detail;      /* or NULL */
    const char *thread_name; /* or NULL */
    int64_t pid, tid;
    int64_t start_ns, wall_ns;
    int64_t cpu_ns; /* or unknown */

    /* The span around it, or NULL. A span that `overlaps` stands beside its thread's nesting, with
     * none around it or in it, so its time must not be added to the others'. Such are the "b"
     * events, which include "Source" from clang 19 on, and a span that outlasts the one around it.
     */
    const struct trace_span *outer;
    bool overlaps;

    int64_t self_wall_ns, self_cpu_ns; /* less the spans right inside it; known at its end */
    int mark;                          /* the visitor's own, from the span's beginning to its end */
};

/* What holds for the whole trace. All but `crossing` is known before the first span is visited. */
struct trace_facts {
    char program[256];  /* or empty */
    bool has_cpu_time;  /* most spans have it */
    bool holds_sums;    /* ours, written with no timeline: each span is a path's sum */
    bool sums_are_wall; /* and then whether those are wall time */
    int64_t dropped;    /* events that the writer says it left out */
    int64_t unpaired;   /* beginnings with no end, and ends with no beginning */
    int64_t crossing;   /* spans that outlast the one around them */
};

/* Spans come a thread at a time, in order of their start. Those inside a span come between its
 * `begin` and its `end`, and its texts last that long. Any of the calls may be NULL. */
struct trace_visitor {
    void (*begin)(void *data, struct trace_span *span);
    void (*end)(void *data, const struct trace_span *span);

    /* These two come before the spans. clang's "Total NAME" events are no spans: each sums the
     * outermost runs of a name, also those that were too short to be listed. */
    void (*total)(void *data, const char *name, int64_t count, int64_t wall_ns);
    void (*level)(void *data, const char *counter, int64_t at_ns, int64_t value);

    void *data;
    struct trace_facts facts; /* filled in by the visit */
};

/* For a file that is one trace and nothing else. A failure has been printed. */
bool trace_visit_file(const char *path, struct trace_visitor *visitor);

/* The source's place is at the key "traceEvents"; or it is in a bare list, right after the event
 * whose JSON is `first_event`. A failure is left in the source. */
bool trace_visit(struct source *source, const char *first_event, struct trace_visitor *visitor);

/* The same, for a report with a row for each name. NULL on a failure, and for a trace with no
 * span or counter. */
rt_timing_snapshot *trace_read(struct source *source, const char *first_event);

#endif
