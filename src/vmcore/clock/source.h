/* Which clock the process runs on, and reading it. */
#ifndef RTT_CLOCK_SOURCE_H
#define RTT_CLOCK_SOURCE_H

#include "clock/model.h"
#include "platform/platform.h"
#include "rt-timing.h"

enum rtt_ticks { RTT_TICKS_NONE, RTT_TICKS_COUNTER, RTT_TICKS_MONOTONIC };

/* Fixed before the first probe. */
struct rtt_source {
    const char *name;
    enum rtt_ticks ticks; /* what stands in for the kernel between its answers */
    bool counts_wall;
    rt_timing_clock custom;
};

extern RTT_LOCAL struct rtt_source rtt_source;

/* `setting` is RT_TIMING_CLOCK or NULL, and `counter` what rtt_trusted_counter gave. */
struct rtt_source rtt_choose_source(const char *setting, const char *counter);

/* The time by a thread's own clock, not yet stored in it, and the time that it has waited since the
 * last call. Stamps pass NULL for that, which can save a read. Returns false if the clock fails. */
bool rtt_source_read(struct rtt_clock *clock, int64_t *now_ns, int64_t *waited_ns);

/* These read afresh, and give -1 on failure. */
int64_t rtt_source_own_time(void);
int64_t rtt_source_thread_time(rtt_thread thread);
int64_t rtt_source_wall_time(void);

/* The cost of one read in picoseconds, measured at the first call, or -1. */
int64_t rtt_source_read_cost(void);

#endif
