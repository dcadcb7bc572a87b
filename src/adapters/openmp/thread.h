/* What the adapter knows of one thread.
 *
 *   frame   a region, task or wait that has begun on the thread and not ended. Frames are a stack,
 *           whose bottom stands for the code outside all constructs.
 *   part    the time from one change of the top frame to the next. It belongs to that frame alone.
 *   tally   the thread's figures for one construct, or one kind of wait
 *   hot     a tally whose parts are too short and too many to time them all
 *   gap     a stretch of hot parts that are only counted: see gap.c
 *   series  in a gap, runs of one task that begin from one frame and begin nothing themselves. They
 *           get no frames, which would take as long as libgomp does to run them. */
#ifndef OPENMP_THREAD_H
#define OPENMP_THREAD_H

#include "construct.h"

struct tally {
    bool is_hot;
    int64_t begun, resumed, ended; /* in this gap */
    int64_t ended_ns;              /* what the runs that ended in it had been timed at before */

    const struct construct *construct; /* NULL for a wait, and for the bottom */
    enum wait wait;
    int timer;
    const rt_timing_location *location; /* until its first zone has given it to the timer */
    bool encloses;                      /* its zone stays open under the frames above it */
    bool is_listed;
    int owed_parts;  /* to be timed before it is hot */
    int timed_parts; /* since their cost was last declared */
    double mean_ns;  /* of its recent timed parts */
    struct tally *next_listed;
};

struct frame {
    struct tally *tally;
    int64_t own_ns;   /* of its timed parts */
    const void *task; /* how the runtime knows this region or task, or NULL */
    int zone_depth;   /* below its zone */
    bool has_zone;
    bool is_in_hosts_zone; /* one of the program's own, that was opened inside the region */
    union {
        const void *suspended; /* the task that this task has suspended */
        const void *place;     /* that began the region, on its primary thread */
        int64_t left_ns;       /* the wall time at which a task called it from a closing barrier */
    };
};

/* A thread's figures in a team. */
struct work {
    int64_t cpu_ns;     /* since the last barrier, less its waits */
    int64_t arrival_ns; /* at the closing barrier, put off by the tasks that it runs there */
};

struct gap {
    int parts_to_look; /* 0 or less outside a gap */
    int zone_depth;
    bool is_open;
    int hot_streak, parts_left, stride;
    uint32_t random;
    int64_t tick_ns;
    double recent_ns, recent_parts;
    struct tally *listed;  /* all that may be hot */
    struct tally *suspect; /* the last that the kernel's tick fell in */
};

/* All zero until its first frame. */
struct thread {
    struct frame *top, *bottom, *last;
    struct tally **tallies; /* by kind of wait, and by construct's id; each may be NULL */
    unsigned tally_count;
    uintptr_t series; /* its task's construct, plus 1 during a run; or 0 */
    int series_runs;
    struct gap gap;
    int64_t charged_until_ns;
    struct work *work;           /* in the innermost team, or NULL */
    struct region *spare_region; /* the last that it led: aligned memory is slow to get */
};

extern PER_THREAD struct thread self;

static inline int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline int64_t wall_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

#endif
