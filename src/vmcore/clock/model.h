/* A thread's CPU time from the cycle counter. While the thread runs the two advance together, so
 * the kernel is asked only when the thread may have been off the CPU. Nothing here reads a clock:
 * values come in and a time comes out, so that tests can feed it any schedule. */
#ifndef RTT_CLOCK_MODEL_H
#define RTT_CLOCK_MODEL_H

#include "base/cell.h"

enum {
    RTT_STRICT_GAP_NS = 2000, /* no context switch fits in a shorter gap between reads */
    RTT_LOOSE_GAP_NS = 50000, /* believed while such gaps have hidden no switch */
    /* The longest time without asking: the first just after a loss, the second when long quiet. */
    RTT_SHORT_WINDOW_NS = 250000,
    RTT_LONG_WINDOW_NS = 1000000,
    RTT_SCALE_BITS = 32
};

/* A place in the host where gaps between reads end. All zero is a site never seen. */
struct rtt_site {
    uint32_t state[4];
};

/* All zero is a clock that has not been read. */
struct rtt_clock {
    uint64_t anchor_tick;  /* the counter when the kernel last answered */
    uint64_t window_ticks; /* 0 while the counter's rate is not known */
    uint64_t scale;        /* nanoseconds a tick, in fixed point */
    int64_t anchor_ns;     /* that answer */
    uint64_t gap_limit_ns;
    rtt_cell last_ns;     /* the latest time handed out */
    rtt_cell wall_offset; /* wall time less CPU time */
    rtt_cell waited_ns;   /* all the time that its threads have spent off the CPU; only grows */

    bool started;
    int64_t anchor_wall_ns;
    int64_t loose_from_ns; /* the CPU time from which long gaps are believed again */
    int64_t switches;      /* the kernel's count when last asked */

    /* Where the current measurement of the counter's rate began, and how long it is to last. */
    uint64_t rate_tick, rate_blur;
    int64_t rate_wall_ns, rate_span_ns;
};

/* The kernel's answers. The counter is read on both sides of the wall clock. */
struct rtt_reading {
    int64_t cpu_ns, wall_ns;
    uint64_t tick_before, tick;
};

/* Gives the time if the counter alone can. The caller then stores it in last_ns. */
RTT_INLINE bool rtt_clock_predict(struct rtt_clock *clock, struct rtt_site *site, uint64_t tick,
                                  int64_t *now_ns)
{
    (void)site;
    uint64_t ticks = tick - clock->anchor_tick;
    if (RTT_UNLIKELY(ticks >= clock->window_ticks))
        return false;
    *now_ns = clock->anchor_ns + (int64_t)(ticks * clock->scale >> RTT_SCALE_BITS);
    return RTT_LIKELY((uint64_t)(*now_ns - RTT_GET(clock->last_ns)) < clock->gap_limit_ns);
}

/* Takes in a reading and returns the time, never below last_ns. The caller then stores it there.
 * `count_switches` gives the thread's context switches so far, or -1; it is called only when the
 * answer matters. */
int64_t rtt_clock_resync(struct rtt_clock *clock, const struct rtt_reading *reading,
                         int64_t (*count_switches)(void));

/* Returns the time spent off the CPU since the last call, given both times now. */
int64_t rtt_clock_waited(struct rtt_clock *clock, int64_t now_ns, int64_t wall_ns);

/* Makes the clock ready for another thread. What it has learnt of the counter's rate stays. */
void rtt_clock_restart(struct rtt_clock *clock, int64_t cpu_ns);

/* Makes the clock sound again after a signal handler has left one of its functions by a jump. */
void rtt_clock_recover(struct rtt_clock *clock);

#endif
