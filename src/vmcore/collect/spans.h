/* The running process's history. */
#ifndef RTT_SPANS_H
#define RTT_SPANS_H

#include "rt-timing.h"

#include <stdbool.h>

/* From now on, snapshots have a history. */
void rtt_begin_history(void);

/* Ends a span if the clock has passed a multiple of that length since the last call, counting from
 * the process's start. Returns how long to wait before the next call. For one thread only. */
int64_t rtt_end_span_if_due(int64_t length_ns);

/* A snapshot must be newer than the history that it gets. So the history is held before the
 * capture, and is let go afterwards. NULL if there is none; the other two take that too. The caller
 * has deferred its signals. */
const struct rtt_history *rtt_hold_history(void);
bool rtt_add_history(rt_timing_snapshot *snapshot, const struct rtt_history *history);
void rtt_release_history(const struct rtt_history *history);

void rtt_history_forked(void);

#endif
