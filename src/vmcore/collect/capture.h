/* A capture is a copy of the records' figures, made while their threads run on. Turning it into a
 * snapshot is a separate step, which a measurement puts off until its end. The caller of all of
 * these has deferred its signals. */
#ifndef RTT_CAPTURE_H
#define RTT_CAPTURE_H

#include "probe/record.h"
#include "snapshot/snapshot.h"

/* CPU time, and waiting. */
struct rtt_times {
    int64_t cpu_ns, wait_ns;
};

/* In place of a captured node's parent. */
enum { RTT_IS_ROOT = -1, RTT_IS_SPILL_NODE = -2 };

/* A node of some record's tree. Each comes after its parent. */
struct rtt_captured_node {
    int parent;
    int timer, holder, holder_above;
    bool is_outermost;
    bool is_given; /* by the host: some of its estimate */
    int64_t count, skipped, continued, longest_ns;
    int64_t self[RTT_CHARGES];
    int64_t estimated_ns, error_ns; /* the estimate is a part of its own CPU time */
    struct rtt_times folded;
    int64_t folded_count;
};

static inline bool rtt_has_untimed_runs(const struct rtt_captured_node *node)
{
    return node->skipped > 0 || (!RTT_MINIMAL && node->is_given);
}

/* A row of some record. */
struct rtt_captured_row {
    int timer;
    unsigned unknown;
    int64_t count, cpu_ns, wall_ns, longest_ns, probes, host_probe_ns;
    struct rtt_times spilled_total, spilled_held;
    int64_t estimated_ns, error_ns; /* not yet a part of cpu_ns */
    int enclosure;                  /* the node whose time the estimate may not exceed */
    int64_t subject_floor_ns;
    rt_timing_histogram *histogram; /* or NULL */
};

/* The row's share in the cost of asking the kernel. A host that times runs itself takes stamps for
 * that, and their number is guessed from the cost that it declares. */
static inline int64_t rtt_reads_of(const struct rtt_captured_row *row)
{
    enum { HOST_NS_PER_READ = 128 };
    return row->probes + (RTT_MINIMAL ? 0 : row->host_probe_ns / HOST_NS_PER_READ);
}

struct rtt_capture {
    bool has_only_sums;
    /* Has all that does not refer to timers. */
    rt_timing_snapshot *snapshot;
    /* Has only subjects, whose timers are indexes and not yet positions; or NULL. */
    rt_timing_snapshot *subjects;

    struct rtt_captured_node *nodes;
    struct rtt_captured_row *rows;
    size_t node_count, node_room, row_count, row_room;
    /* What stamps and stopwatches spent asking the kernel, and their probes, which share it. */
    int64_t rows_asking_ns, row_probes;
};

/* Of one record, or of the process for NULL. On failure there is nothing to free. */
bool rtt_capture(struct rtt_capture *capture, const struct rtt_record *only);
bool rtt_capture_sums(struct rtt_capture *capture); /* no histograms, subjects or tasks */
void rtt_capture_free(struct rtt_capture *capture);

/* Grows the array that `array` points to, if it has room for fewer than `needed` items. */
bool rtt_make_room(void *array, size_t *room, size_t needed, size_t size);

/* The process's account begins now. */
void rtt_begin_account(void);
int64_t rtt_account_start(void); /* in wall time */

/* The timers that a snapshot is to have: `count` indexes in rising order, or with no `indexes`
 * those from `first` on. They include all that the capture has fed, and the totals of those. */
struct rtt_timer_set {
    int first, count;
    int *indexes;
};

/* All the host's timers, and the CACAO rows too if the capture has fed one. */
struct rtt_timer_set rtt_all_timers(const struct rtt_capture *capture);

/* derive.c: -1 for RT_TIMING_NO_TOTAL, and for a timer that is not in the set. */
int rtt_position_in(const struct rtt_timer_set *timers, int index);

/* derive.c: frees the capture and gives its snapshot, untrimmed, or NULL. */
rt_timing_snapshot *rtt_derive(struct rtt_capture *capture, const struct rtt_timer_set *timers,
                               bool with_paths);

/* derive.c: the figures of a timer that has not run. */
rt_timing_timer_stats rtt_idle_timer(int index);

/* estimate.c: moves the estimates of a record's sampled nodes into their own times. The nodes are
 * the capture's last, from `root` on. */
void rtt_read_estimate(const struct rtt_node *node, struct rtt_captured_node *copy);
void rtt_place_estimates(struct rtt_capture *capture, size_t root);
void rtt_read_host_samples(const struct rtt_host_samples *samples, struct rtt_captured_row *copy);

/* lists.c: each adds its part to a snapshot, and gives false when memory runs out. */
bool rtt_collect_subjects(struct rtt_capture *capture, const struct rtt_subject_table *table,
                          struct rtt_captured_row *copy);
bool rtt_collect_tasks(rt_timing_snapshot *snapshot, const struct rtt_task_table *table);
bool rtt_collect_past_threads(rt_timing_snapshot *snapshot);
bool rtt_collect_counters(rt_timing_snapshot *snapshot, const struct rtt_record *only);
bool rtt_collect_problems(rt_timing_snapshot *snapshot);
bool rtt_add_problem(rt_timing_snapshot *snapshot, enum rtt_problem_kind kind, int64_t count);

/* runs.c: adds the worst runs of one record, or of all, that began at that wall time or later. */
bool rtt_collect_worst_runs(rt_timing_snapshot *snapshot, const struct rtt_timer_set *timers,
                            const struct rtt_record *only, int64_t since_ns);

/* events.c: adds the timeline, as of the snapshot's taken_ns. */
bool rtt_collect_events(rt_timing_snapshot *snapshot, int first_timer);

/* ring-events.c: the ring is copied before the capture, which a busy thread could outrun. The copy
 * begins as all zero, and the caller frees its cells. */
struct rtt_ring_copy {
    int64_t *cells;
    size_t used, room, count;
    int64_t until_ns, horizon_ns;
};
bool rtt_copy_ring(struct rtt_ring_copy *copy);
bool rtt_collect_ring(rt_timing_snapshot *snapshot, int first_timer,
                      const struct rtt_ring_copy *copy);

#endif
