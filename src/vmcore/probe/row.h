/* A timer's figures in one record, other than those in its call tree. Made at first use. */
#ifndef RTT_ROW_H
#define RTT_ROW_H

#include "base/buckets.h"
#include "probe/meter.h"

enum { RTT_CPU_UNKNOWN = 1, RTT_WALL_UNKNOWN = 2, RTT_COUNT_UNKNOWN = 4, RTT_LONGEST_UNKNOWN = 8 };

enum { RTT_SUM_CPU, RTT_SUM_WALL, RTT_SUM_COUNT, RTT_SUMS };

struct rtt_live_histogram {
    rtt_cell longest_ns, sum_ns;
    rtt_cell buckets[RTT_HISTOGRAM_BUCKETS];
};

/* What the host's own sampling calls have given. */
enum { RTT_SAMPLED_NS, RTT_SAMPLED_RUNS, RTT_SAMPLED_FIGURES };
struct rtt_host_samples {
    rtt_cell figures[RTT_LATCH_CELLS(RTT_SAMPLED_FIGURES)];
    rtt_cell samples;
    _Atomic double mean_ns, mean_square;      /* of recent samples */
    const struct rtt_node *_Atomic enclosure; /* the deepest node around all samples, or NULL */
};

struct rtt_row {
    _Alignas(64) rtt_cell sums[RTT_LATCH_CELLS(RTT_SUMS)]; /* of stamps and added times */
    rtt_cell stamps;                                       /* they leave the wall time unknown */
    rtt_cell longest_ns, stopwatch_runs, host_probe_ns;
    int timer;
    atomic_uint unknown;
    struct rtt_meter *_Atomic stopwatch;
    struct rtt_meter *_Atomic spilled_total, *_Atomic spilled_held;
    struct rtt_node *spill_node;
    struct rtt_host_samples *_Atomic samples;
    struct rtt_live_histogram *_Atomic histogram;
    struct rtt_subject_table *_Atomic subjects;
    struct rtt_worst_runs *_Atomic worst;
    const rtt_cell *next_subject; /* the key of the next run that is added, or NULL */
    struct rtt_row *older;
};

enum { RTT_TIMERS_PER_CHUNK = 64 };

struct rtt_row_chunk {
    uint64_t has_path; /* a bit for each timer */
    struct rtt_row *rows[RTT_TIMERS_PER_CHUNK];
};

/* The chunks are for the record's thread. Snapshots follow the list. */
struct rtt_rows {
    struct rtt_row_chunk **chunks;
    unsigned chunk_count;
    int subject_tables;
    struct rtt_row *_Atomic newest;
};

/* NULL until rtt_row has made it. */
RTT_INLINE struct rtt_row *rtt_find_row(const struct rtt_rows *rows, int timer)
{
    unsigned at = (unsigned)timer / RTT_TIMERS_PER_CHUNK;
    const struct rtt_row_chunk *chunk =
        RTT_LIKELY(at < rows->chunk_count) ? rows->chunks[at] : NULL;
    return RTT_LIKELY(chunk) ? chunk->rows[(unsigned)timer % RTT_TIMERS_PER_CHUNK] : NULL;
}

/* NULL when memory runs out. */
struct rtt_row *rtt_row(struct rtt_record *record, int timer);

/* The same, and NULL too for a timer that is disabled, or bad, which is counted. */
struct rtt_row *rtt_row_to_feed(struct rtt_record *record, int timer);

/* Marks the timer as having a path in the tree, and returns whether it had one. */
bool rtt_mark_has_path(struct rtt_record *record, int timer);

/* Puts one run into the timer's histogram, if it keeps one and that time is known. */
void rtt_count_run(struct rtt_record *record, int timer, int64_t cpu_ns, int64_t wall_ns);

/* None of the three is negative. */
RTT_INLINE void rtt_add_to_sums(struct rtt_row *row, int64_t cpu_ns, int64_t wall_ns, int64_t count)
{
    int64_t sums[RTT_SUMS];
    rtt_latch_get(row->sums, RTT_SUMS, sums);
    sums[RTT_SUM_CPU] = rtt_capped_sum(sums[RTT_SUM_CPU], cpu_ns);
    sums[RTT_SUM_WALL] = rtt_capped_sum(sums[RTT_SUM_WALL], wall_ns);
    sums[RTT_SUM_COUNT] = rtt_capped_sum(sums[RTT_SUM_COUNT], count);
    rtt_latch_put(row->sums, RTT_SUMS, sums);
}

#endif
