/* Which clock the process runs on, and reading it. */
#ifndef RTT_CLOCK_SOURCE_H
#define RTT_CLOCK_SOURCE_H

#include "clock/model.h"
#include "platform/platform.h"
#include "rt-timing.h"

enum rtt_ticks { RTT_TICKS_NONE, RTT_TICKS_COUNTER, RTT_TICKS_MONOTONIC };

/* Fixed before the first probe. A report may read it while rtt_source_inject replaces it. */
struct rtt_source {
    const char *_Atomic name;
    _Atomic enum rtt_ticks ticks; /* what stands in for the kernel between its answers */
    atomic_bool counts_wall;
    _Atomic rt_timing_clock custom;
};

extern RTT_LOCAL struct rtt_source rtt_source;

/* `setting` is RT_TIMING_CLOCK or NULL, and `counter` what rtt_trusted_counter gave. */
struct rtt_source rtt_choose_source(const char *setting, const char *counter);

/* Puts the host's clock in the place of the system's. Needs no lock. */
void rtt_source_inject(rt_timing_clock read);

enum rtt_reading_result { RTT_CLOCK_READ, RTT_CLOCK_BROKEN, RTT_CLOCK_STEPPED_BACK };

/* Gives the time by the calling thread's clock: never below last_ns, and equal to it if the clock
 * is broken. The caller then stores it in last_ns, and charges any growth of waited_ns. Stamps pass
 * false for `needs_wall`, which can save a read, and says that phases may share the site. */
enum rtt_reading_result rtt_source_read(struct rtt_clock *clock, struct rtt_site *site,
                                        bool needs_wall, int64_t *now_ns);

/* Gives what last_ns and waited_ns would be if `thread`, which owns the clock, read it now. Returns
 * false for an injected clock and for a thread that is gone. Never waits. */
bool rtt_source_peek(const struct rtt_clock *clock, rtt_thread thread, int64_t *now_ns,
                     int64_t *waited_ns);

/* These read afresh, change nothing, and give -1 on failure. `clock` is the calling thread's, which
 * may be in the middle of a read, or NULL. */
int64_t rtt_source_own_time(const struct rtt_clock *clock);
int64_t rtt_source_wall_time(void);

/* The step of the system's CPU clock if that is coarse, RT_TIMING_UNKNOWN if it is coarse and has
 * not moved yet, and otherwise 0. */
int64_t rtt_source_step(void);

/* The cost of one read in picoseconds, measured at the first call, or -1. The readings that the
 * fast clock takes come on top, and are in each clock's asked_ns. */
int64_t rtt_source_read_cost(void);

#endif
