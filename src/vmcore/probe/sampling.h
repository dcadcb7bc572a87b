/* Zones that are too hot to time on every run. Each path of a sampled timer goes round this cycle:
 *
 *   warm-up   one timed run that is no sample, as it takes the slow way through cold code
 *   burst     consecutive timed runs, whose mean self time is the sample
 *   gap       skipped runs, which are counted, and estimated at the last burst's mean
 *
 * A skipped run reads no clock, so its time is charged to the timed zone around it. A snapshot
 * moves the estimate from there to the sampled node, and never more than is there. */
#ifndef RTT_SAMPLING_H
#define RTT_SAMPLING_H

#include "base/latch.h"

struct rtt_node;
struct rtt_record;

/* The estimate is SETTLED_NS, plus MEAN_PS for each run that was skipped after the
 * first SETTLED. */
enum { RTT_ESTIMATE_SETTLED_NS, RTT_ESTIMATE_SETTLED, RTT_ESTIMATE_MEAN_PS, RTT_ESTIMATE_FIGURES };

struct rtt_estimate {
    rtt_cell figures[RTT_LATCH_CELLS(RTT_ESTIMATE_FIGURES)];
    _Atomic double variance;                 /* of the estimate, in square nanoseconds */
    int64_t burst_first_ns, burst_first_run; /* the node's self time and count as the burst began */
    int bursts;
    bool is_in_burst;
    uint64_t random;
};

/* A node's part in this. All zero is a node that is not sampled. */
struct rtt_schedule {
    rtt_cell skipped;
    int64_t gap_end;   /* in skipped runs */
    int64_t burst_end; /* in timed runs */
    /* Sampled zones inside its timed runs are timed too, or their time would be in its samples. */
    bool times_all_inside;
    struct rtt_estimate *_Atomic estimate;
};

/* These two decide on the quick way, given the current node's schedule as `outer`. */
RTT_INLINE bool rtt_skips_run(const struct rtt_schedule *own, const struct rtt_schedule *outer)
{
    return RTT_GET(own->skipped) < own->gap_end && !outer->times_all_inside;
}

RTT_INLINE bool rtt_times_run(const struct rtt_schedule *own, const struct rtt_schedule *outer,
                              int64_t timed_runs)
{
    return timed_runs < own->burst_end || RTT_GET(outer->skipped) > 0;
}

enum rtt_run { RTT_RUN_TIMED, RTT_RUN_WARM_UP, RTT_RUN_SKIPPED };

/* What to do with the run of this node that is about to begin. */
enum rtt_run rtt_plan_run(struct rtt_record *record, struct rtt_node *node);

/* Its warm-up has ended. */
void rtt_begin_burst(struct rtt_node *node);

/* From now on every run of the node is timed. */
void rtt_stop_sampling(struct rtt_node *node);

#endif
