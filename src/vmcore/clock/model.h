/* A thread's CPU time from the cycle counter. While the thread runs the two advance together, so
 * the kernel is asked only where the thread may have been off the CPU. The model reads no clock:
 * values come in and a time comes out, so that tests can feed it any schedule.
 *
 *   gap       the time from one read of a thread's clock to the next
 *   site      a place in the host where gaps end: a node of the call tree, or a stamp's caller
 *   class     the gaps of about one length; each doubling has four classes
 *   believe   to take a gap for CPU time without asking the kernel
 *   reading   the kernel's answer; the latest one is the anchor
 *   stretch   the time from the anchor to the next reading: believed gaps, and one last gap
 *   window    the longest that a stretch may be
 *   loss      time off the CPU, which a reading shows as wall time less CPU time since the anchor
 *   hidden    the part of a loss that lay in believed gaps
 *   presume   to believe a class at every site, though none has proved it
 *   lead      how far hidden losses have put this clock ahead of the kernel's
 *
 * The time never goes back, and no interval is corrected after the fact. */
#ifndef RTT_CLOCK_MODEL_H
#define RTT_CLOCK_MODEL_H

#include "base/cell.h"

enum {
    /* A gap under 2^11 ns is always believed, because no context switch fits in it. One of 2^23 ns
     * or more never is, because a reading costs next to nothing beside it. */
    RTT_SHORT_GAP_BITS = 11,
    RTT_LONG_GAP_BITS = 23,
    RTT_CLASSES = 4 * (RTT_LONG_GAP_BITS - RTT_SHORT_GAP_BITS),
    RTT_SEEN_SITES = 32,
    RTT_MOST_SITE_CPU = 2047,
    RTT_SCALE_BITS = 32,
    /* A smaller difference between wall and CPU time is the jitter of reading them. */
    RTT_JITTER_NS = 1000
};

/* All zero is a site never seen. Only the clock's thread touches it. The two masks have a bit for
 * each class, and no class is in both. */
struct rtt_site {
    uint64_t believed : RTT_CLASSES;
    uint64_t cpu : 11; /* on a fine clock see model_own_loss, and on a coarse one coarse_pay */
    uint64_t slot : 5; /* its place in the clock's `seen` */
    uint64_t doubted : RTT_CLASSES;
    uint64_t doubt : 15; /* the readings with no loss that the doubted classes still owe */
    uint64_t is_stamp : 1;
};

/* All zero is a clock that has not been read. */
struct rtt_clock {
    uint64_t anchor_tick;
    uint64_t window_ticks; /* 0 while the counter's rate is not known */
    uint64_t scale;        /* nanoseconds a tick, in fixed point; reduced while there is a lead */
    int64_t anchor_ns;     /* the time at anchor_tick */
    uint64_t presumed;     /* the classes that every site believes for now; see model_presume */
    rtt_cell last_ns;      /* the latest time handed out */
    rtt_cell wall_offset;  /* wall time less CPU time */
    rtt_cell waited_ns;    /* all the time that its threads have spent off the CPU; only grows */
    rtt_cell asked_ns;     /* all the CPU time that its readings have cost; only grows */

    /* What is added to the source's clocks to undo their steps back, and their latest values with
     * that added. */
    rtt_cell cpu_shift, wall_shift, read_cpu_ns, read_wall_ns;
    bool was_read, has_offset, has_anchor;
    bool may_presume; /* set by its maker, and cleared for good by model_presume */

    int64_t anchor_cpu_ns, anchor_wall_ns;
    int64_t return_ns;     /* from the kernel's look at its clock to anchor_tick: half a reading */
    int64_t window_end_ns; /* in wall time; a reading before it does not move it */
    int64_t quiet_ns;      /* the time run, less a multiple of the hidden losses */
    int64_t unplaced_ns;   /* hidden losses that are not yet in waited_ns */
    int64_t ask_ns;        /* what a reading takes when nothing interrupts it */
    double background;     /* the share of believed time that is usually hidden loss */
    int64_t allowance_ns;  /* how much hidden loss would now be nothing unusual */
    uint32_t random;

    /* The counter's rate, in the unit of `scale`, and the measurement of it that is under way. */
    struct {
        uint64_t scale, tick, blur;
        int64_t wall_ns, span_ns;
    } rate;

    /* For a CPU clock that moves in steps: see coarse.c. */
    struct {
        int64_t switches, owed_ns, offset_ns, blind_until_ns;
    } coarse;

    /* The sites with a gap believed since the anchor. Of two that share a slot, the later stays. */
    struct rtt_site *seen[RTT_SEEN_SITES];
};

/* The counter is read first of all, and on both sides of the wall clock. */
struct rtt_reading {
    int64_t cpu_ns, wall_ns;
    uint64_t tick_before, tick, first_tick;
    bool is_stamp;
    /* If the CPU clock is coarse, its step, and the thread's context switches so far or -1. */
    int64_t step_ns, switches;
};

/* The class of a gap that is neither short nor long. */
RTT_INLINE unsigned rtt_gap_class(uint32_t gap_ns)
{
    unsigned top = rtt_highest_bit(gap_ns);
    return 4 * (top - RTT_SHORT_GAP_BITS) + (gap_ns >> (top - 2)) - 4;
}

/* Gives the time if the counter alone can. The caller then stores it in last_ns. */
RTT_INLINE bool rtt_clock_predict(struct rtt_clock *clock, struct rtt_site *site, uint64_t tick,
                                  int64_t *now_ns)
{
    uint64_t ticks = tick - clock->anchor_tick;
    if (RTT_UNLIKELY(ticks >= clock->window_ticks))
        return false;
    *now_ns = clock->anchor_ns + (int64_t)(ticks * clock->scale >> RTT_SCALE_BITS);
    uint64_t gap_ns = (uint64_t)(*now_ns - RTT_GET(clock->last_ns));
    if (RTT_LIKELY(gap_ns < 1 << RTT_SHORT_GAP_BITS))
        return true;
    if (gap_ns >= 1 << RTT_LONG_GAP_BITS ||
        !((site->believed | clock->presumed) >> rtt_gap_class((uint32_t)gap_ns) & 1))
        return false;
    clock->seen[site->slot] = site;
    return true;
}

/* Shifts a reading so that its clocks go on from where they were, and returns whether one of them
 * has just stepped back. A wall time of -1 was not read. */
bool rtt_clock_undo_steps(struct rtt_clock *clock, struct rtt_reading *reading);

/* Makes a reading the anchor, adds to waited_ns, and returns the time, never below last_ns. The
 * caller then stores it there. */
int64_t rtt_clock_resync(struct rtt_clock *clock, struct rtt_site *site,
                         const struct rtt_reading *reading);

/* Returns the time spent off the CPU since the last call, given both times now. */
int64_t rtt_clock_waited(struct rtt_clock *clock, int64_t now_ns, int64_t wall_ns);

/* Makes the clock ready for another thread. What it has learnt of the counter's rate stays. */
void rtt_clock_restart(struct rtt_clock *clock, int64_t cpu_ns);

/* Makes the clock sound again after a signal handler has left one of its functions by a jump. */
void rtt_clock_recover(struct rtt_clock *clock);

#endif
