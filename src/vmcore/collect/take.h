#ifndef RTT_TAKE_H
#define RTT_TAKE_H

#include "rt-timing.h"

#include <stdbool.h>

/* A snapshot with no paths, subjects or timeline, and with the CACAO rows even if none was fed. */
rt_timing_snapshot *rtt_take_for_cacao_table(void);

/* Events are most of a snapshot's cost. Without them, it still counts those that were dropped. */
rt_timing_snapshot *rtt_take_for_report(bool with_events);

/* callbacks.c: starts the library and runs the host's on_snapshot callbacks, unless another thread
 * is stuck in one or the calling thread is inside one. Returns false if it had to leave
 * them out. */
bool rtt_run_callbacks(void);

/* Counts the forks that led to this process. */
unsigned rtt_forks(void);

/* In the child of a fork. */
void rtt_snapshots_forked(void);
void rtt_callbacks_forked(void);

#endif
