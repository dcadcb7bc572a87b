/* Misuse and failures: counted here, and named by the next report. */
#ifndef RTT_PROBLEM_H
#define RTT_PROBLEM_H

#include "base/warn.h"
#include "platform/platform.h"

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
    RTT_NOT_BUILT,
    RTT_STRAY_SCOPE,
    RTT_SCOPE_OUT_OF_TURN,
    RTT_CLOCK_WENT_BACK, /* from here on, strict mode lets them pass */
    RTT_THREAD_END_MISSED,
    RTT_CALLBACKS_SKIPPED,
    RTT_PROBLEM_KINDS
};

/* `detail` is the timer's index, or what else the kind's message takes. Safe in a probe. */
RTT_COLD void rtt_problem(enum rtt_problem_kind kind, int detail);

int64_t rtt_problem_count(enum rtt_problem_kind kind);

/* Writes the message for the first of that kind, and returns the kind's name. */
const char *rtt_describe_problem(enum rtt_problem_kind kind, char *text, size_t size);

void rtt_problems_clear(void);

#endif
