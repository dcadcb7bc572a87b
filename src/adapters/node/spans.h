/* One thread's trace events, on their way into the rows.
 *
 * A *span* is an event with a beginning and an end. Its time, less that of the spans in it, goes to
 * its row when it ends. V8 names an event only after we have seen it begin, so the newest one is
 * *unread* until the thread's next call. What no row has taken is the thread's *rest*. */
#ifndef NODE_SPANS_H
#define NODE_SPANS_H

#include "modules.h"
#include "rows.h"
#include "v8.h"

#include <time.h>

/* A deeper span stays in the time of the one around it. */
enum { MAX_SPANS = 32, KNOWN_NAMES = 64 };

struct span {
    struct v8_event event;
    _Atomic enum row row; /* while it is unread, that of the span around it */
    int64_t cpu_ns, inner_cpu_ns;
    _Atomic int64_t wall_ns;
    int64_t inner_wall_ns;
    int64_t run_cpu_ns, run_wall_ns, probe_ns; /* of the spans in it that have the same row */
};

/* What an event costs within its own span, and in the one around it. */
struct event_cost {
    int64_t inside_ns, outside_ns;
};

struct spans {
    _Atomic int depth; /* open[0] stands for the rest */
    _Atomic bool is_unread;
    _Atomic int64_t fed_ns;        /* the CPU time that rows have taken */
    _Atomic int64_t held_rest_ns;  /* the rest when the thread last left it */
    _Atomic int64_t rest_probe_ns; /* the cost of events that lies in the rest */
    struct event_cost cost, last_trial;
    uint64_t ended; /* how many spans */
    struct span open[MAX_SPANS + 1];
    struct {
        const char *name;
        enum row row;
    } known[KNOWN_NAMES];
    struct modules modules;
};

static inline int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The memory is all 0 before the first. */
void spans_init(struct spans *spans);
void spans_destroy(struct spans *spans);

/* The event that V8 is to fill in, or NULL. Node's own buffer takes no handle of ours for one of
 * its events, so it can replace ours at any time. */
struct v8_event *spans_begin(struct spans *spans, uint64_t *handle);
void spans_end(struct spans *spans, uint64_t handle);

/* The thread's CPU time. */
int64_t spans_now(struct spans *spans);

/* Whether it is time for a trial: an empty span, which shows what an event costs just now. */
bool spans_want_trial(const struct spans *spans);
void spans_take_trial(struct spans *spans, int64_t whole_ns);

/* Drops the open spans without reading them. */
void spans_forget(struct spans *spans);

/* Reads the newest event now. Safe in a signal handler that ends the process. */
void spans_catch_up(struct spans *spans);

/* For any thread: the rest, when the owner's clock has shown `cpu_ns`. The time of spans that are
 * still open is held back, unless they will never end: then it goes to the innermost one's row. */
int64_t spans_rest(struct spans *spans, int64_t cpu_ns, bool are_cut_short);

#endif
