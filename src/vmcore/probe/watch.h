/* The worst runs of a timer in one record. A run that is not among them costs one comparison. */
#ifndef RTT_WATCH_H
#define RTT_WATCH_H

#include "probe/record.h"

enum { RTT_KEPT_RUNS = 8, RTT_RUN_MAX_PATH = 128, RTT_RUN_MAX_GAUGES = 64 };

/* The cells of a kept run. After these come its path, its parts and its gauges as pairs of an index
 * and a value, its thread's name and its subject. A text's length is in cells, and 0 for none. */
enum {
    RTT_RUN_ROOM, /* how many cells there are; it never changes */
    RTT_RUN_START,
    RTT_RUN_CPU,
    RTT_RUN_WALL,
    RTT_RUN_PATH_LENGTH,
    RTT_RUN_PARTS,
    RTT_RUN_GAUGES,
    RTT_RUN_THREAD_CELLS,
    RTT_RUN_SUBJECT_CELLS,
    RTT_RUN_HEAD
};

struct rtt_kept_run {
    rtt_cell serial; /* 0 while it is empty or being written; never the same for two runs */
    rtt_cell *_Atomic cells;
};

struct rtt_worst_runs {
    atomic_uint era; /* they are void unless this is rtt_worst_era() */
    bool by_wall;
    int least; /* the one to replace next, or -1 if that has to be found */
    int64_t last_serial;
    struct rtt_kept_run runs[RTT_KEPT_RUNS];
};

/* Whether any timer has ever kept its worst runs. */
extern RTT_LOCAL atomic_bool rtt_has_watched_timers;

RTT_INLINE bool rtt_any_is_watched(void)
{
    return !RTT_MINIMAL && RTT_GET(rtt_has_watched_timers);
}

RTT_INLINE bool rtt_is_watched(int timer)
{
    return !RTT_MINIMAL && RTT_GET(rtt_timer(timer)->is_watched);
}

/* A watched zone or stopwatch begins, or has ended, as of the last clock read. `flags` is
 * its tag. */
void rtt_keep_run_start(const struct rtt_record *record, const struct rtt_frame *frame);
void rtt_offer_zone(struct rtt_record *record, const struct rtt_frame *frame, uint64_t flags);
void rtt_offer_stopwatch(struct rtt_record *record, const struct rtt_frame *stopwatch);

/* A run that was timed elsewhere and is taken to have just ended, unless `from_ns` gives the stamp
 * at which it began. Any of the three may be unknown. `key` is a subject entry's, or NULL. */
void rtt_offer_run(struct rtt_record *record, int timer, int64_t cpu_ns, int64_t wall_ns,
                   int64_t from_ns, const rtt_cell *key);

/* For any thread. From now on, only runs that begin at that wall time or later are kept. */
void rtt_forget_worst_runs(int64_t since_ns);
unsigned rtt_worst_era(void);

#endif
