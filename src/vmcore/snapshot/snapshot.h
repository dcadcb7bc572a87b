/* The inside of a snapshot, for the code that builds one (the collector, the command's readers) and
 * the reports that read one. A snapshot owns all its text. */
#ifndef RTT_SNAPSHOT_H
#define RTT_SNAPSHOT_H

#include "base/buckets.h"
#include "base/cacao-rows.h"

#include <stdbool.h>

enum {
    RTT_MAX_NODES = 1 << 18, /* past this or the next, a path goes to a folded node */
    RTT_MAX_NODE_DEPTH = 256,
    RTT_MAX_LISTED_THREADS = 256,
    RTT_SUBJECTS_PER_TIMER = 128
};

struct rt_timing_histogram {
    bool is_wall;
    int64_t longest_ns;
    int64_t buckets[RTT_HISTOGRAM_BUCKETS];
};

/* A row of the timeline. */
struct rtt_track {
    const char *name;
    int64_t process; /* the process id */
    int64_t id;      /* the system's id of a thread, or a fiber's number */
    bool is_fiber;
};

enum rtt_event_kind { RTT_EVENT_ZONE, RTT_EVENT_COUNTER };

/* Within a track, events are in order of their start, an outer zone before those in it. */
struct rtt_event {
    enum rtt_event_kind kind;
    int track;
    int what;            /* the position of its timer or counter */
    int64_t start_ns;    /* wall time, on CLOCK_MONOTONIC's scale */
    int64_t duration_ns; /* wall time; an open zone lasts until the snapshot */
    int64_t value;       /* a zone's CPU time (unknown while open), or the counter's new value */
    const char *text;    /* a zone's subject and texts, a line each, or NULL */
};

struct rt_timing_snapshot {
    rt_timing_totals totals;
    const char *program; /* its short name, or NULL */
    int64_t process;     /* the process id, or unknown, as after merging several */
    int64_t taken_ns;    /* on the timeline's scale, or unknown */
    bool has_timeline;
    int64_t dropped_events;

    rt_timing_timer_stats *timers;
    rt_timing_node_stats *nodes;
    rt_timing_counter_stats *counters;
    rt_timing_subject_stats *subjects;
    rt_timing_thread_stats *threads;
    rt_timing_task_stats *tasks;
    rt_timing_problem *problems;
    struct rtt_track *tracks;
    struct rtt_event *events;
    int timer_count, node_count, counter_count, subject_count, thread_count, task_count;
    int problem_count, track_count, event_count;

    struct rtt_store *store;
};

/* Building. A NULL or false result means that memory ran out. A pointer into an array lasts until
 * the next entry is added to that array. */

/* An empty snapshot of one process, on "thread-cpu", with its other totals unknown. */
rt_timing_snapshot *rtt_snapshot_new(void);

/* A copy of the text that lasts as long as the snapshot. */
const char *rtt_snapshot_text(rt_timing_snapshot *snapshot, const char *text);

/* Always adds: a name that is taken gets a suffix. The timer is enabled and has no total; its
 * estimated_ns is 0 and its other figures are unknown. A NULL label means the name. */
rt_timing_timer_stats *rtt_snapshot_add_timer(rt_timing_snapshot *snapshot, const char *name,
                                              const char *label);

/* The timer's histogram, made empty if it has none. */
rt_timing_histogram *rtt_snapshot_histogram(rt_timing_snapshot *snapshot, int timer, bool is_wall);

/* These find the entry or add one whose figures are zero, for the caller to add to. */
rt_timing_counter_stats *rtt_snapshot_counter(rt_timing_snapshot *snapshot, const char *name);
rt_timing_subject_stats *rtt_snapshot_subject(rt_timing_snapshot *snapshot, int timer,
                                              const char *key);
rt_timing_thread_stats *rtt_snapshot_thread(rt_timing_snapshot *snapshot, int64_t id,
                                            const char *name);
rt_timing_task_stats *rtt_snapshot_task(rt_timing_snapshot *snapshot, const char *function,
                                        int priority, enum rt_timing_task_kind kind,
                                        enum rt_timing_task_type type);
rt_timing_problem *rtt_snapshot_problem(rt_timing_snapshot *snapshot, const char *kind,
                                        const char *message);

/* Adds the figures of `path` to the node of its parent and timer, and returns that node's position,
 * or -1 when memory runs out. Past the tree's bounds that is a folded node. */
int rtt_snapshot_add_path(rt_timing_snapshot *snapshot, const rt_timing_node_stats *path);

/* These always add an entry, zeroed. */
struct rtt_track *rtt_snapshot_add_track(rt_timing_snapshot *snapshot, const char *name);
struct rtt_event *rtt_snapshot_add_event(rt_timing_snapshot *snapshot);

/* Adds `from` to `into` in time proportional to `from`. Returns 0, ENOMEM (then `into` can only be
 * freed) or EINVAL for CPU time against wall time. Unknown plus anything is unknown. */
int rtt_snapshot_merge_into(rt_timing_snapshot *into, const rt_timing_snapshot *from);
rt_timing_snapshot *rtt_snapshot_copy(const rt_timing_snapshot *snapshot);

/* For each timer of `from`, the position of the same timer in `in`, or -1. The caller frees it. */
int *rtt_snapshot_match_timers(const rt_timing_snapshot *from, const rt_timing_snapshot *in);

/* In a timer's options: it is the host's own, though it has a CACAO row's name and label. */
enum { RTT_OWN_LOOKALIKE = 1 << 16 };

bool rtt_is_cacao_row(const rt_timing_timer_stats *timer);

/* The sum of two figures: unknown if either is, and INT64_MAX rather than an overflow. */
static inline int64_t rtt_figure_sum(int64_t a, int64_t b)
{
    if (a < 0 || b < 0)
        return RT_TIMING_UNKNOWN;
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

#endif
