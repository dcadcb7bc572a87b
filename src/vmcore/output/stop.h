/* A last report when SIGINT or SIGTERM is about to end the process, if RT_TIMING_REPORT_ON_STOP
 * asks for one. The signal may land inside malloc, so its handler only wakes the report thread and
 * waits. That thread writes the report, and ends the process by the same signal. */
#ifndef RTT_STOP_H
#define RTT_STOP_H

#include "platform/platform.h"

bool rtt_stop_is_wanted(void);

/* The report thread. These are safe in a handler. */
struct rtt_stop_reporter {
    bool (*exists)(void);  /* in this process */
    int64_t (*urge)(void); /* wakes it, and returns its CPU time */
};

/* Once, at the first use. Never allocates. */
void rtt_stop_start(const struct rtt_stop_reporter *reporter);

/* At a thread's first probe: a program may send SIGTERM sooner than anyone presses a key. */
void rtt_stop_catch_early(void);

/* For the report thread: catches the signals that were put off. Returns how soon to call
 * it again. */
int64_t rtt_stop_catch_late(void);

/* Whether a signal is waiting for its report; and that report has been written, or given up. */
bool rtt_stop_is_pending(void);
void rtt_stop_if_pending(void);

/* Before and after the report at exit, which then serves as the last. */
void rtt_stop_leave_to_exit(void);
bool rtt_stop_is_left_to_exit(void);
void rtt_stop_finish(void);

void rtt_stop_forked(void);

#endif
