/* Misuse and failures: counted here, and named by the next report. */
#ifndef RTT_PROBLEM_H
#define RTT_PROBLEM_H

#include "base/warn.h"

#include <stdbool.h>

enum rtt_problem_kind {
    RTT_BAD_INDEX,
    RTT_BAD_COUNTER,
    RTT_BAD_ARGUMENT,
    RTT_BAD_INTERVAL,
    RTT_STRAY_POP,
    RTT_MISMATCHED_POP,
    RTT_NO_ZONE,
    RTT_TOO_DEEP,
    RTT_STRAY_STOP,
    RTT_DOUBLE_START,
    RTT_TOO_MANY_STOPWATCHES,
    RTT_TOO_MUCH_TEXT,
    RTT_FIBER_IN_USE,
    RTT_PHASE_OVERLAP,
    RTT_PROBE_DROPPED,
    RTT_NO_MEMORY,
    RTT_CLOCK_FAILED,
    RTT_WRITE_FAILED,
    RTT_PROBLEM_KINDS
};

/* `detail` is the timer's index, or what else the kind's message takes. Safe in a probe. */
__attribute__((cold)) void rtt_problem(enum rtt_problem_kind kind, int detail);

bool rtt_problems_collect(rt_timing_snapshot *snapshot);
void rtt_problems_clear(void);

#endif
