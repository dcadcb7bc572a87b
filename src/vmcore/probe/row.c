/* Time that goes straight to a row: stamps, times measured elsewhere, and samples. */
#include "probe/row.h"

enum { ROW_SAMPLE_MEMORY = 256 };

struct rtt_row *rtt_row(struct rtt_record *record, int timer)
{
    struct rtt_row *row = rtt_find_row(record, timer);
    if (row)
        return row;
    struct rtt_row *chunk = rtt_record_alloc(record, RTT_ROWS_PER_CHUNK * sizeof *chunk);
    RTT_PUT(record->tables->rows[timer / RTT_ROWS_PER_CHUNK], chunk);
    return rtt_find_row(record, timer);
}

struct rtt_row *rtt_next_row(const struct rtt_record *record, int *timer)
{
    for (int count = rtt_timer_count(); ++*timer < count; *timer |= RTT_ROWS_PER_CHUNK - 1) {
        struct rtt_row *row = rtt_find_row(record, *timer);
        if (row)
            return row;
    }
    return NULL;
}

struct rtt_row *rtt_row_to_feed(struct rtt_record *record, int timer)
{
    unsigned mode = rtt_mode(timer);
    if (!mode)
        rtt_problem(RTT_BAD_INDEX, timer);
    return mode & RTT_MODE_ON ? rtt_row(record, timer) : NULL;
}

void rtt_note_run(struct rtt_record *record, int timer, int64_t cpu_ns, int64_t wall_ns)
{
    unsigned options = RTT_GET(rtt_timer(timer)->options);
    int64_t run_ns = options & RT_TIMING_WALL_HISTOGRAM ? wall_ns
                     : options & RT_TIMING_HISTOGRAM    ? cpu_ns
                                                        : RT_TIMING_UNKNOWN;
    struct rtt_row *row = run_ns < 0 ? NULL : rtt_row(record, timer);
    if (!row)
        return;
    struct rtt_live_histogram *histogram = RTT_GET(row->histogram);
    if (!histogram) {
        histogram = rtt_record_alloc(record, sizeof *histogram);
        if (!histogram)
            return;
        RTT_PUT(row->histogram, histogram);
    }
    rtt_raise(&histogram->longest_ns, run_ns);
    rtt_bump(&histogram->buckets[rtt_histogram_bucket(run_ns)], 1);
}

void rtt_add_stamps_slowly(int timer, int64_t interval_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_row *row = rtt_row_to_feed(record, timer);
    if (row && interval_ns < 0) {
        rtt_problem(RTT_BAD_INTERVAL, timer);
    } else if (row) {
        rtt_add_interval(row, interval_ns);
        rtt_note_run(record, timer, interval_ns, RT_TIMING_UNKNOWN);
    }
    rtt_leave(record);
}

static void row_mark_unknown(struct rtt_row *row, unsigned figure)
{
    RTT_PUT(row->unknown, RTT_GET(row->unknown) | figure);
}

static void row_add_figure(struct rtt_row *row, rtt_cell *sum, int64_t figure, unsigned if_unknown)
{
    if (figure >= 0)
        rtt_accumulate(sum, figure);
    else
        row_mark_unknown(row, if_unknown);
}

static void row_add(struct rtt_row *row, int64_t cpu_ns, int64_t wall_ns, int64_t count)
{
    rtt_turn_version(&row->version);
    row_add_figure(row, &row->cpu_ns, cpu_ns, RTT_CPU_UNKNOWN);
    row_add_figure(row, &row->wall_ns, wall_ns, RTT_WALL_UNKNOWN);
    row_add_figure(row, &row->count, count, RTT_COUNT_UNKNOWN);
    rtt_turn_version(&row->version);
}

void rt_timing_add(int index, int64_t cpu_ns, int64_t wall_ns, int64_t count)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    /* On the wall clock every row counts wall time, and CPU time must not be added to it. */
    int64_t time_ns = rtt_source.counts_wall ? wall_ns : cpu_ns;
    struct rtt_row *row = rtt_row_to_feed(record, index);
    if (row) {
        row_add(row, time_ns, wall_ns, count);
        if (count == 1) {
            rtt_raise(&row->longest_ns, time_ns);
            rtt_note_run(record, index, time_ns, wall_ns);
        } else if (time_ns > 0) {
            row_mark_unknown(row, RTT_LONGEST_UNKNOWN);
        }
    }
    rtt_leave(record);
}

/* Returns a stamp that lies one read of the clock ahead, which takes that cost out of the sample.
 * The first read only takes the system call that may be due. */
int64_t rt_timing_sample_begin(void)
{
    rt_timing_now();
    int64_t first = rt_timing_now();
    int64_t second = rt_timing_now();
    return second + (second - first);
}

/* A single sample is mostly noise, and may be negative: only the mean counts. */
static void row_add_estimate(int timer, int64_t runs, const int64_t *sample_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_row *row = rtt_row_to_feed(record, timer);
    if (row) {
        if (sample_ns) {
            row->samples += row->samples < ROW_SAMPLE_MEMORY;
            row->sample_mean_ns += ((double)*sample_ns - row->sample_mean_ns) / row->samples;
        }
        double estimate = row->sample_mean_ns * (double)runs + 0.5;
        int64_t estimate_ns = estimate < 0 ? 0 : estimate < 9e18 ? (int64_t)estimate : INT64_MAX;
        row_add(row, estimate_ns, RT_TIMING_UNKNOWN, runs);
        rtt_accumulate(&row->estimated_ns, estimate_ns);
        row_mark_unknown(row, RTT_LONGEST_UNKNOWN);
    }
    rtt_leave(record);
}

void rt_timing_sample_add(int index, int64_t sample_ns)
{
    row_add_estimate(index, 1, &sample_ns);
}

void rt_timing_sample_end(int index, int64_t begin)
{
    rt_timing_sample_add(index, (int64_t)((uint64_t)rt_timing_now() - (uint64_t)begin));
}

void rt_timing_sample_skip(int index, int64_t runs)
{
    if (runs < 0)
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    else if (runs > 0)
        row_add_estimate(index, runs, NULL);
}
