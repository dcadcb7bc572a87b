/* The inside of a snapshot, for the code that builds one (the collector, the command's readers) and
 * the reports that read one. A snapshot owns all its text. */
#ifndef RTT_SNAPSHOT_H
#define RTT_SNAPSHOT_H

#include "base/buckets.h"
#include "base/cacao-rows.h"

#include <stdbool.h>

enum {
    RTT_MAX_NODES = 1 << 18, /* a path past either bound is added to an "other paths" node */
    RTT_MAX_NODE_DEPTH = 256,
    RTT_MAX_LISTED_THREADS = 256,
    RTT_SUBJECTS_PER_TIMER = 128,
    RTT_WORST_RUNS_PER_TIMER = 8,
    RTT_MAX_SPANS = 512,
    RTT_MAX_SPAN_ENTRIES = 1 << 15, /* timers and counters, over all spans */
    RTT_MIN_SPANS = 8               /* so many may stay, however many entries they have */
};

struct rt_timing_histogram {
    bool is_wall;
    int64_t longest_ns;
    int64_t sum_ns; /* of the runs in the buckets, or unknown */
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

struct rtt_span {
    rt_timing_span head;
    const rt_timing_span_timer *timers; /* in a snapshot, these and the counters are by position */
    int timer_count;
};

/* The least and the most that a timer's row time was in one process. */
struct rtt_range {
    int64_t least_ns, most_ns;
    int64_t processes; /* that these are taken over; the snapshot's others lack the timer */
    bool is_wall;      /* kept by the snapshot, so that wall time is never mixed with CPU time */
};

/* What the command knows of a run that it made. In any other snapshot this is all zero. A sum has
 * the origin of a part that failed, if one did. */
struct rtt_origin {
    const char *command, *host, *date;
    const char *label; /* the user's, or NULL */
    int status;        /* as a shell gives it */
    int next_status;   /* of a failed run that ended the series after this one, and was not kept */
};

static inline int rtt_failure_of(const struct rtt_origin *origin)
{
    return origin->status ? origin->status : origin->next_status;
}

struct rt_timing_snapshot {
    rt_timing_totals totals;
    const char *program; /* its short name, or NULL */
    struct rtt_origin origin;
    int64_t process;  /* the process id, or unknown, as after merging several */
    int64_t taken_ns; /* on the timeline's scale, or unknown */
    /* Left unknown by a collector. Read them with rtt_snapshot_start and rtt_snapshot_length. */
    int64_t started_ns, length_ns;
    int64_t clock_step_ns; /* of a coarse CPU clock, and then it may be unknown; otherwise 0 */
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
    rt_timing_worst_run *worst_runs;
    struct rtt_span *spans;
    struct rtt_range *ranges; /* of a sum, by timer; read them with rtt_snapshot_range */
    int timer_count, node_count, counter_count, subject_count, thread_count, task_count;
    int problem_count, track_count, event_count, worst_run_count, span_count, range_count;

    /* For rt_timing_snapshot_find, if timers that did not run have been left out; or NULL. */
    const rt_timing_timer_stats *(*find_left_out)(const char *name);
    struct rtt_store *store;
};

/* Building. A NULL or false result means that memory ran out. A pointer into an array lasts until
 * the next entry is added to that array. */

/* An empty snapshot of one process, on "thread-cpu", with its other totals unknown. */
rt_timing_snapshot *rtt_snapshot_new(void);

/* As the public calls, for a caller that has deferred its signals. */
void rtt_snapshot_free(rt_timing_snapshot *snapshot);
rt_timing_snapshot *rtt_snapshot_subtract(const rt_timing_snapshot *later,
                                          const rt_timing_snapshot *earlier);

/* A copy of the text that lasts as long as the snapshot. */
const char *rtt_snapshot_text(rt_timing_snapshot *snapshot, const char *text);

/* Copies the texts. */
bool rtt_snapshot_set_origin(rt_timing_snapshot *snapshot, const struct rtt_origin *origin);

/* Always adds: a name that is taken gets a suffix. The timer is enabled and has no total; its
 * estimated_ns and subject_floor_ns are 0 and its other figures are unknown. A NULL label means the
 * name. */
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

/* Copies the run and all that it points to. Its timer must have its roles and histogram before the
 * next trim: they say whether runs are ranked by wall time or CPU time. */
bool rtt_snapshot_add_worst_run(rt_timing_snapshot *snapshot, const rt_timing_worst_run *run);
bool rtt_ranks_runs_by_wall(const rt_timing_timer_stats *timer);

/* Call this last, after adding any number of threads, subjects and worst runs. It keeps the
 * costliest threads and sums the others in the entry with id 0, sorts the worst runs and keeps each
 * timer's 8, and drops cheap subjects if there are many, which raises subject_floor_ns.
 *
 * Merging and subtracting trim their result. Give them untrimmed snapshots where you can: the
 * baseline of a reset, and both ends of a measurement. */
bool rtt_snapshot_trim(rt_timing_snapshot *snapshot);

/* History. A collector keeps the snapshot of the last span's end, `kept`, and when the next span
 * ends does
 *     next = a new snapshot, with no history;
 *     rtt_snapshot_continue_history(next, kept);
 *     free kept, and keep next.
 * For a snapshot between two such moments, it passes a copy of `kept`.
 *
 * At a reset, a collector goes on counting times from the start of the process, and subtracts the
 * baseline, which needs neither history nor worst runs. The subtraction moves the start, drops the
 * runs that began before it, and cuts the span that holds it, exactly. The collector must forget
 * its worst runs, or old ones would keep new ones out. It may keep its history. After a fork, the
 * child forgets both. */

/* Unless `earlier` is NULL, moves its history to `later`, which must have none and must have the
 * same start. Then adds a span, up to the end of `later`, with all that the others leave of its
 * sums, and merges old spans. After a failure, the history of `later` is not to be used. */
bool rtt_snapshot_continue_history(rt_timing_snapshot *later, rt_timing_snapshot *earlier);

/* Appends a copy of a span that begins no earlier than the last one ends, and names no timer or
 * counter twice. */
bool rtt_snapshot_add_span(rt_timing_snapshot *snapshot, const struct rtt_span *span);

/* The figures of the timer at that position in a snapshot's span, or NULL if it did not run. */
const rt_timing_span_timer *rtt_span_timer(const struct rtt_span *span, int timer);

/* Joins neighbours until the history is within its bounds. A span's length grows with its age. */
bool rtt_snapshot_merge_old_spans(rt_timing_snapshot *snapshot);

/* When the report starts, on the timeline's scale, and the wall time from then to its end. Either
 * may be unknown. For one process the length is the elapsed time. */
int64_t rtt_snapshot_start(const rt_timing_snapshot *snapshot);
int64_t rtt_snapshot_length(const rt_timing_snapshot *snapshot);

/* The one time that stands for a timer in a table: its table figure, or failing that its total, or
 * its wall time. */
static inline int64_t rtt_row_time(const rt_timing_timer_stats *timer)
{
    if (timer->table_ns >= 0)
        return timer->table_ns;
    return timer->total_ns >= 0 ? timer->total_ns : timer->wall_ns;
}

/* Over all the snapshot's processes, where one that lacks the timer counts as 0. */
struct rtt_range rtt_snapshot_range(const rt_timing_snapshot *snapshot, int timer);
bool rtt_snapshot_set_range(rt_timing_snapshot *snapshot, int timer, struct rtt_range range);

/* Adds `from` to `into`, without copying `into`. Returns 0, ENOMEM (then `into` can only be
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

/* What is left of a figure, never below zero; unknown if either is. */
static inline int64_t rtt_figure_less(int64_t figure, int64_t part)
{
    if (figure < 0 || part < 0)
        return RT_TIMING_UNKNOWN;
    return figure > part ? figure - part : 0;
}

/* A figure, or zero for an unknown one where it has to be drawn or summed. */
static inline int64_t rtt_or_zero(int64_t figure)
{
    return figure > 0 ? figure : 0;
}

/* The error of what an estimate gained, from its errors at two moments. Noise grows more slowly
 * than the time does, so the plain difference would be too small. Unknown if the error shrank. */
int64_t rtt_error_between(int64_t later_ns, int64_t earlier_ns);

/* A timer with no estimate has no error, whether or not its error_ns was set. */
static inline int64_t rtt_error_of(const rt_timing_timer_stats *timer)
{
    return timer->estimated_ns == 0 ? 0 : timer->error_ns;
}

#endif
