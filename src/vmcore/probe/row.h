/* A timer's figures in one record, other than those in its call tree. Made at first use. */
#ifndef RTT_ROW_H
#define RTT_ROW_H

#include "probe/record.h"
#include "snapshot/snapshot.h"

enum { RTT_CPU_UNKNOWN = 1, RTT_WALL_UNKNOWN = 2, RTT_COUNT_UNKNOWN = 4, RTT_LONGEST_UNKNOWN = 8 };

struct rtt_live_histogram {
    rtt_cell longest_ns;
    rtt_cell buckets[RTT_HISTOGRAM_BUCKETS];
};

/* What zones that did not fit the tree have left behind. */
struct rtt_spill {
    rtt_cell self[RTT_CHARGES];
    rtt_cell count, total_ns, total_wait_ns, held_ns;
};

struct rtt_row {
    /* Odd during a change, so that a reader gets a time together with its count. It shares their
     * cache line: a reader that has the line can then outrun a busy writer. */
    _Alignas(64) rtt_cell version;
    rtt_cell cpu_ns;
    rtt_cell stamps; /* counted apart, since they leave the wall time unknown */
    rtt_cell longest_ns;
    rtt_cell count, wall_ns;
    rtt_cell started_ns, started_wait_ns; /* of its stopwatch, if it is running */

    atomic_bool running;
    atomic_uchar unknown;
    int samples;
    double sample_mean_ns;
    rtt_cell estimated_ns, stopwatch_runs;
    struct rtt_live_histogram *_Atomic histogram;
    struct rtt_subject_table *_Atomic subjects;
    struct rtt_spill *_Atomic spill;
};

/* NULL until rtt_row has made it. */
RTT_INLINE struct rtt_row *rtt_find_row(const struct rtt_record *record, int timer)
{
    struct rtt_row *chunk = RTT_PEEK(record->tables->rows[(unsigned)timer / RTT_ROWS_PER_CHUNK]);
    return RTT_LIKELY(chunk) ? &chunk[(unsigned)timer % RTT_ROWS_PER_CHUNK] : NULL;
}

/* Before and after each change. */
RTT_INLINE void rtt_turn_version(rtt_cell *version)
{
    rtt_bump(version, 1);
}

/* Adds a figure that is not negative, and stops at the largest instead of wrapping. */
RTT_INLINE void rtt_accumulate(rtt_cell *cell, int64_t amount)
{
    int64_t sum;
    RTT_PUT(*cell,
            RTT_UNLIKELY(__builtin_add_overflow(RTT_GET(*cell), amount, &sum)) ? INT64_MAX : sum);
}

/* Moves `*timer` on to the next row that has been made, or gives NULL. For any thread. */
struct rtt_row *rtt_next_row(const struct rtt_record *record, int *timer);

/* NULL when memory runs out. */
struct rtt_row *rtt_row(struct rtt_record *record, int timer);

/* The same, and NULL too for a timer that is disabled, or bad, which is counted. */
struct rtt_row *rtt_row_to_feed(struct rtt_record *record, int timer);

/* Puts one run into the timer's histogram, if it keeps one and that time is known. */
void rtt_note_run(struct rtt_record *record, int timer, int64_t cpu_ns, int64_t wall_ns);

/* What rt_timing_time_diff does once it has the interval, which is negative if it is bad. */
void rtt_add_stamps_slowly(int timer, int64_t interval_ns);

RTT_INLINE void rtt_add_interval(struct rtt_row *row, int64_t interval_ns)
{
    rtt_turn_version(&row->version);
    rtt_accumulate(&row->cpu_ns, interval_ns);
    rtt_bump(&row->stamps, 1);
    rtt_turn_version(&row->version);
    rtt_raise(&row->longest_ns, interval_ns);
}

#endif
