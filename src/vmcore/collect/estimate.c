/* The time of runs that were counted and not timed, and how far it may be off.
 *
 * An error is two standard deviations of the samples' noise, plus what timing a run may itself add
 * to it, which no number of samples averages out. */
#include "collect/capture.h"

enum {
    ESTIMATE_READS_IN_BURST = 2, /* clock reads' worth, for a run in a burst */
    ESTIMATE_READS_WHEN_COLD = 4 /* and for one of the host's single samples */
};

/* By Newton's method, since the library does not link libm. */
static double estimate_square_root(double square)
{
    double root = square > 1 ? square : 1;
    while (root * root > square * 1.001 + 1)
        root = (root + square / root) / 2;
    return square > 0 ? root : 0;
}

static int64_t estimate_as_figure(double ns)
{
    return ns < 9e18 ? (int64_t)(ns + 0.5) : INT64_MAX;
}

static int64_t estimate_error(double variance, int64_t runs, int reads)
{
    return estimate_as_figure(2 * estimate_square_root(variance) +
                              (double)runs * reads * (double)rtt_or_zero(rtt_source_read_cost()) /
                                  1000);
}

static void estimate_read_samples(const struct rtt_node *node, struct rtt_captured_node *copy)
{
    const struct rtt_estimate *estimate = RTT_PEEK(node->schedule.estimate);
    if (!estimate)
        return;
    int64_t figures[RTT_ESTIMATE_FIGURES];
    rtt_latch_read(estimate->figures, RTT_ESTIMATE_FIGURES, figures);
    copy->skipped = RTT_PEEK(node->schedule.skipped);
    if (copy->skipped == 0)
        return;
    double unsettled = (double)(copy->skipped - figures[RTT_ESTIMATE_SETTLED]);
    copy->estimated_ns =
        figures[RTT_ESTIMATE_SETTLED_NS] +
        estimate_as_figure(unsettled * (double)figures[RTT_ESTIMATE_MEAN_PS] / 1000);
    copy->error_ns =
        estimate_error(RTT_PEEK(estimate->variance), copy->skipped, ESTIMATE_READS_IN_BURST);
}

void rtt_read_estimate(const struct rtt_node *node, struct rtt_captured_node *copy)
{
    estimate_read_samples(node, copy);
    const rtt_cell *given = RTT_MINIMAL ? NULL : RTT_PEEK(node->given);
    if (!given)
        return;
    int64_t figures[RTT_GIVEN_FIGURES];
    rtt_latch_read(given, RTT_GIVEN_FIGURES, figures);
    copy->is_given = true;
    copy->skipped = rtt_capped_sum(copy->skipped, figures[RTT_GIVEN_RUNS]);
    copy->estimated_ns = rtt_capped_sum(copy->estimated_ns, figures[RTT_GIVEN_NS]);
    copy->error_ns = rtt_capped_sum(copy->error_ns, figures[RTT_GIVEN_ERROR_NS]);
}

/* The node that was charged for this one's skipped runs. */
static struct rtt_captured_node *estimate_payer(struct rtt_captured_node *nodes, size_t at)
{
    struct rtt_captured_node *payer = &nodes[nodes[at].parent];
    while (rtt_has_untimed_runs(payer))
        payer = &nodes[payer->parent];
    return payer;
}

/* A payer has no estimate of its own, so for a while its estimated_ns sums what it is asked for.
 * If that is more than it has, each asker gets its share. */
void rtt_place_estimates(struct rtt_capture *capture, size_t root)
{
    struct rtt_captured_node *nodes = capture->nodes;
    for (size_t i = root; i < capture->node_count; i++)
        if (rtt_has_untimed_runs(&nodes[i]))
            estimate_payer(nodes, i)->estimated_ns += nodes[i].estimated_ns;
    for (size_t i = root; i < capture->node_count; i++) {
        if (!rtt_has_untimed_runs(&nodes[i]))
            continue;
        struct rtt_captured_node *payer = estimate_payer(nodes, i);
        int64_t asked_ns = nodes[i].estimated_ns, given_ns = asked_ns,
                left_ns = payer->self[RTT_CPU];
        if (payer->estimated_ns > left_ns)
            given_ns = (int64_t)((double)asked_ns / (double)payer->estimated_ns * (double)left_ns);
        given_ns = given_ns < left_ns ? given_ns : left_ns;
        payer->estimated_ns -= asked_ns;
        payer->self[RTT_CPU] -= given_ns;
        nodes[i].self[RTT_CPU] += given_ns;
        nodes[i].estimated_ns = given_ns;
        if (!RTT_MINIMAL && nodes[i].is_given)
            nodes[i].error_ns = rtt_capped_sum(nodes[i].error_ns, asked_ns - given_ns);
    }
}

void rtt_read_host_samples(const struct rtt_host_samples *samples, struct rtt_captured_row *copy)
{
    if (!samples)
        return;
    int64_t figures[RTT_SAMPLED_FIGURES];
    rtt_latch_read(samples->figures, RTT_SAMPLED_FIGURES, figures);
    const struct rtt_node *enclosure = RTT_PEEK(samples->enclosure);
    double taken = (double)RTT_PEEK(samples->samples), runs = (double)figures[RTT_SAMPLED_RUNS];
    double mean_ns = RTT_PEEK(samples->mean_ns);
    /* One sample says nothing of the noise, which is then taken to be as large as it is. */
    double noise = RTT_PEEK(samples->mean_square) - (taken > 1 ? mean_ns * mean_ns : 0);
    copy->count = rtt_figure_sum(copy->count, figures[RTT_SAMPLED_RUNS]);
    copy->unknown |= RTT_WALL_UNKNOWN | RTT_LONGEST_UNKNOWN | (taken == 0 ? RTT_CPU_UNKNOWN : 0);
    copy->enclosure = enclosure ? enclosure->id : 0;
    copy->estimated_ns = figures[RTT_SAMPLED_NS];
    copy->error_ns = estimate_error(noise * runs * runs / (taken > 2 ? taken - 1 : 1),
                                    figures[RTT_SAMPLED_RUNS], ESTIMATE_READS_WHEN_COLD);
}
