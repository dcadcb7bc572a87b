/* Finding rows, and the time that goes straight to one: that measured elsewhere, and samples. */
#include "probe/row.h"

#include "probe/gate.h"
#include "probe/watch.h"

enum { ROW_FIRST_CHUNKS = 8, ROW_SAMPLE_MEMORY = 256 };

static struct rtt_row_chunk *row_chunk(struct rtt_record *record, int timer)
{
    struct rtt_rows *rows = &record->rows;
    unsigned at = (unsigned)timer / RTT_TIMERS_PER_CHUNK;
    if (at >= rows->chunk_count) {
        unsigned count = 2 * at + ROW_FIRST_CHUNKS;
        struct rtt_row_chunk **chunks = rtt_record_alloc(record, count * sizeof *chunks);
        if (!chunks)
            return NULL;
        for (unsigned i = 0; i < rows->chunk_count; i++)
            chunks[i] = rows->chunks[i];
        RTT_IN_ORDER();
        rows->chunks = chunks;
        RTT_IN_ORDER();
        rows->chunk_count = count;
    }
    if (!rows->chunks[at])
        rows->chunks[at] = rtt_record_alloc(record, sizeof **rows->chunks);
    return rows->chunks[at];
}

bool rtt_mark_has_path(struct rtt_record *record, int timer)
{
    struct rtt_row_chunk *chunk = row_chunk(record, timer);
    uint64_t bit = (uint64_t)1 << timer % RTT_TIMERS_PER_CHUNK;
    bool had_path = !chunk || chunk->has_path & bit;
    if (chunk)
        chunk->has_path |= bit;
    return had_path;
}

struct rtt_row *rtt_row(struct rtt_record *record, int timer)
{
    struct rtt_row *row = rtt_find_row(&record->rows, timer);
    if (row)
        return row;
    struct rtt_row_chunk *chunk = row_chunk(record, timer);
    row = chunk ? rtt_record_alloc(record, sizeof *row) : NULL;
    if (!row)
        return NULL;
    row->timer = timer;
    row->older = RTT_GET(record->rows.newest);
    RTT_PUT(record->rows.newest, row);
    RTT_IN_ORDER();
    chunk->rows[timer % RTT_TIMERS_PER_CHUNK] = row;
    return row;
}

struct rtt_row *rtt_row_to_feed(struct rtt_record *record, int timer)
{
    unsigned mode = rtt_mode(timer);
    if (!mode)
        rtt_problem(RTT_BAD_INDEX, timer);
    return mode & RTT_MODE_ON ? rtt_row(record, timer) : NULL;
}

void rtt_count_run(struct rtt_record *record, int timer, int64_t cpu_ns, int64_t wall_ns)
{
    unsigned options = RTT_GET(rtt_timer(timer)->options);
    int64_t run_ns = options & RT_TIMING_WALL_HISTOGRAM ? wall_ns
                     : options & RT_TIMING_HISTOGRAM    ? cpu_ns
                                                        : RT_TIMING_UNKNOWN;
    struct rtt_row *row = run_ns < 0 ? NULL : rtt_row(record, timer);
    if (!row)
        return;
    if (!RTT_GET(row->histogram))
        RTT_PUT(row->histogram, rtt_record_alloc(record, sizeof(struct rtt_live_histogram)));
    struct rtt_live_histogram *histogram = RTT_GET(row->histogram);
    if (!histogram)
        return;
    rtt_raise(&histogram->longest_ns, run_ns);
    RTT_PUT(histogram->sum_ns, rtt_capped_sum(RTT_GET(histogram->sum_ns), run_ns));
    rtt_bump(&histogram->buckets[rtt_histogram_bucket(run_ns)], 1);
}

/* Returns the figure, or 0 after marking it as unknown in the row. */
static int64_t row_known(struct rtt_row *row, int64_t figure, unsigned if_unknown)
{
    if (figure < 0)
        RTT_PUT(row->unknown, RTT_GET(row->unknown) | if_unknown);
    return figure < 0 ? 0 : figure;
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
        int64_t longest_ns = count == 1 ? time_ns : time_ns > 0 ? RT_TIMING_UNKNOWN : 0;
        rtt_raise(&row->longest_ns, row_known(row, longest_ns, RTT_LONGEST_UNKNOWN));
        rtt_add_to_sums(row, row_known(row, time_ns, RTT_CPU_UNKNOWN),
                        row_known(row, wall_ns, RTT_WALL_UNKNOWN),
                        row_known(row, count, RTT_COUNT_UNKNOWN));
        if (count == 1)
            rtt_count_run(record, index, time_ns, wall_ns);
        if (count == 1 && rtt_is_watched(index))
            rtt_offer_run(record, index, time_ns, wall_ns, RT_TIMING_UNKNOWN, row->next_subject);
        row->next_subject = NULL;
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

/* The deepest node on the paths of both `known`, unless that is NULL, and the innermost
 * timed zone. */
static const struct rtt_node *row_enclosure(const struct rtt_record *record,
                                            const struct rtt_node *known)
{
    const struct rtt_frame *frame = rtt_innermost_timed(record->stacks.top);
    const struct rtt_node *here = frame->tag & RTT_FRAME_SPILLED ? frame->anchor : frame->node;
    while (known && known != here) {
        if (known->credit.depth > here->credit.depth)
            known = known->parent;
        else
            here = here->parent;
    }
    return here;
}

/* A single sample is mostly noise, and may be negative: only the mean counts. */
static void row_take_sample(const struct rtt_record *record, struct rtt_host_samples *own,
                            double ns)
{
    rtt_bump(&own->samples, 1);
    int64_t samples = RTT_GET(own->samples);
    double memory = samples < ROW_SAMPLE_MEMORY ? (double)samples : ROW_SAMPLE_MEMORY;
    RTT_PUT(own->mean_ns, RTT_GET(own->mean_ns) + (ns - RTT_GET(own->mean_ns)) / memory);
    RTT_PUT(own->mean_square,
            RTT_GET(own->mean_square) + (ns * ns - RTT_GET(own->mean_square)) / memory);
    RTT_PUT(own->enclosure, row_enclosure(record, RTT_GET(own->enclosure)));
}

static void row_estimate_runs(struct rtt_host_samples *own, int64_t runs)
{
    int64_t figures[RTT_SAMPLED_FIGURES];
    rtt_latch_get(own->figures, RTT_SAMPLED_FIGURES, figures);
    double ns = RTT_GET(own->mean_ns) * (double)runs + 0.5;
    figures[RTT_SAMPLED_NS] = rtt_capped_sum(figures[RTT_SAMPLED_NS], ns < 0      ? 0
                                                                      : ns < 9e18 ? (int64_t)ns
                                                                                  : INT64_MAX);
    figures[RTT_SAMPLED_RUNS] = rtt_capped_sum(figures[RTT_SAMPLED_RUNS], runs);
    rtt_latch_put(own->figures, RTT_SAMPLED_FIGURES, figures);
}

static void row_add_estimate(int timer, int64_t runs, const int64_t *sample_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_row *row = rtt_row_to_feed(record, timer);
    if (row && !RTT_GET(row->samples))
        RTT_PUT(row->samples, rtt_record_alloc(record, sizeof(struct rtt_host_samples)));
    struct rtt_host_samples *own = row ? RTT_GET(row->samples) : NULL;
    if (own && sample_ns)
        row_take_sample(record, own, (double)*sample_ns);
    if (own)
        row_estimate_runs(own, runs);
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
