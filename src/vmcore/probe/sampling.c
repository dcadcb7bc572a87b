#include "probe/sampling.h"

#include "base/text.h"
#include "probe/record.h"

enum {
    SAMPLING_BURST_RUNS = 32,
    /* On average. Each gap's length is random, so that no period of the host's can hide in them. */
    SAMPLING_MAX_GAP_RUNS = 1024,
    /* A gap is at most this part of the runs so far, so no one burst stands for much of
     * the whole. */
    SAMPLING_GAP_SHARE = 32,
    /* Timing every run costs a zone next to nothing if its mean, or its first run, is this long. */
    SAMPLING_LONG_MEAN_NS = 10000,
    SAMPLING_LONG_RUN_NS = 1000000
};

void rtt_stop_sampling(struct rtt_node *node)
{
    struct rtt_schedule *schedule = &node->schedule;
    schedule->burst_end = INT64_MAX;
    schedule->gap_end = 0;
    schedule->times_all_inside = RTT_GET(schedule->skipped) > 0;
}

void rtt_begin_burst(struct rtt_node *node)
{
    struct rtt_estimate *estimate = RTT_GET(node->schedule.estimate);
    if (node->schedule.burst_end == INT64_MAX)
        return;
    estimate->burst_first_ns = RTT_GET(node->self[RTT_CPU]);
    estimate->burst_first_run = RTT_GET(node->count);
    node->schedule.burst_end = estimate->burst_first_run + SAMPLING_BURST_RUNS;
    RTT_IN_ORDER();
    estimate->is_in_burst = true;
}

static int64_t sampling_gap(struct rtt_node *node, struct rtt_estimate *estimate)
{
    int64_t mean = (RTT_GET(node->count) + RTT_GET(node->schedule.skipped)) / SAMPLING_GAP_SHARE;
    mean = mean < SAMPLING_MAX_GAP_RUNS ? mean : SAMPLING_MAX_GAP_RUNS;
    estimate->random = rtt_hash_number(estimate->random, (uint64_t)node->id + estimate->bursts);
    return mean / 2 + (int64_t)(estimate->random % (uint64_t)(mean + 1));
}

/* Settles the last gap at the old mean, and begins the next at the new one. Half the square of the
 * difference between two means estimates their variance, whatever slow drift they share. */
static void sampling_end_burst(struct rtt_node *node, struct rtt_estimate *estimate)
{
    estimate->is_in_burst = false;
    int64_t skipped = RTT_GET(node->schedule.skipped), old[RTT_ESTIMATE_FIGURES];
    double mean_ns = (double)(RTT_GET(node->self[RTT_CPU]) - estimate->burst_first_ns) /
                     (double)(RTT_GET(node->count) - estimate->burst_first_run);
    rtt_latch_get(estimate->figures, RTT_ESTIMATE_FIGURES, old);
    double old_mean_ns = (double)old[RTT_ESTIMATE_MEAN_PS] / 1000;
    double last_gap_ns = (double)(skipped - old[RTT_ESTIMATE_SETTLED]) * old_mean_ns;
    rtt_latch_put(estimate->figures, RTT_ESTIMATE_FIGURES,
                  (int64_t[]){old[RTT_ESTIMATE_SETTLED_NS] + (int64_t)(last_gap_ns + 0.5), skipped,
                              (int64_t)(mean_ns * 1000)});
    if (estimate->bursts < INT32_MAX && estimate->bursts++ == 0)
        return;
    if (skipped == 0 && mean_ns > SAMPLING_LONG_MEAN_NS && old_mean_ns > SAMPLING_LONG_MEAN_NS) {
        rtt_stop_sampling(node);
        return;
    }
    int64_t gap = sampling_gap(node, estimate);
    double doubt_ns = (double)gap * (mean_ns - old_mean_ns);
    RTT_PUT(estimate->variance, RTT_GET(estimate->variance) + doubt_ns * doubt_ns / 2);
    node->schedule.gap_end = skipped + gap;
}

/* A long zone that happens to be sampled too must not keep the hot ones inside it timed. */
static void sampling_free_if_long(const struct rtt_record *record, struct rtt_node *outer)
{
    if (outer->schedule.times_all_inside && RTT_GET(outer->schedule.skipped) == 0 &&
        RTT_GET(record->clock.last_ns) - rtt_innermost_timed(record->stacks.top)->start_ns >
            SAMPLING_LONG_RUN_NS)
        rtt_stop_sampling(outer);
}

enum rtt_run rtt_plan_run(struct rtt_record *record, struct rtt_node *node)
{
    struct rtt_schedule *schedule = &node->schedule;
    struct rtt_node *outer = RTT_GET(record->tree.current);
    sampling_free_if_long(record, outer);
    if (RTT_GET(node->count) < schedule->burst_end)
        return RTT_RUN_TIMED;

    struct rtt_estimate *estimate = RTT_GET(schedule->estimate);
    if (!estimate) {
        estimate = rtt_record_alloc(record, sizeof *estimate);
        if (!estimate)
            return RTT_RUN_TIMED;
        schedule->times_all_inside = true;
        RTT_PUT(schedule->estimate, estimate);
    }
    if (estimate->is_in_burst)
        sampling_end_burst(node, estimate);
    if (RTT_GET(schedule->skipped) >= schedule->gap_end)
        return RTT_RUN_WARM_UP;
    return rtt_skips_run(schedule, &outer->schedule) ? RTT_RUN_SKIPPED : RTT_RUN_TIMED;
}
