/* Reading a snapshot through the public interface. */
#include "snapshot/store.h"

#define WALK_ENTRY(array, count) \
    (snapshot && position >= 0 && position < snapshot->count ? &snapshot->array[position] : NULL)

const rt_timing_totals *rt_timing_snapshot_totals(const rt_timing_snapshot *snapshot)
{
    return snapshot ? &snapshot->totals : NULL;
}

const rt_timing_timer_stats *rt_timing_snapshot_timer(const rt_timing_snapshot *snapshot,
                                                      int position)
{
    return WALK_ENTRY(timers, timer_count);
}

const rt_timing_node_stats *rt_timing_snapshot_node(const rt_timing_snapshot *snapshot,
                                                    int position)
{
    return WALK_ENTRY(nodes, node_count);
}

const rt_timing_counter_stats *rt_timing_snapshot_counter(const rt_timing_snapshot *snapshot,
                                                          int position)
{
    return WALK_ENTRY(counters, counter_count);
}

const rt_timing_subject_stats *rt_timing_snapshot_subject(const rt_timing_snapshot *snapshot,
                                                          int position)
{
    return WALK_ENTRY(subjects, subject_count);
}

const rt_timing_thread_stats *rt_timing_snapshot_thread(const rt_timing_snapshot *snapshot,
                                                        int position)
{
    return WALK_ENTRY(threads, thread_count);
}

const rt_timing_task_stats *rt_timing_snapshot_task(const rt_timing_snapshot *snapshot,
                                                    int position)
{
    return WALK_ENTRY(tasks, task_count);
}

const rt_timing_problem *rt_timing_snapshot_problem(const rt_timing_snapshot *snapshot,
                                                    int position)
{
    return WALK_ENTRY(problems, problem_count);
}

const rt_timing_worst_run *rt_timing_snapshot_worst_run(const rt_timing_snapshot *snapshot,
                                                        int position)
{
    return WALK_ENTRY(worst_runs, worst_run_count);
}

static const struct rtt_span *walk_span(const rt_timing_snapshot *snapshot, int position)
{
    return WALK_ENTRY(spans, span_count);
}

const rt_timing_span *rt_timing_snapshot_span(const rt_timing_snapshot *snapshot, int position)
{
    const struct rtt_span *span = walk_span(snapshot, position);
    return span ? &span->head : NULL;
}

const rt_timing_span_timer *rt_timing_snapshot_span_timer(const rt_timing_snapshot *snapshot,
                                                          int span, int position)
{
    const struct rtt_span *in = walk_span(snapshot, span);
    return in && position >= 0 && position < in->timer_count ? &in->timers[position] : NULL;
}

int64_t rtt_snapshot_start(const rt_timing_snapshot *snapshot)
{
    if (snapshot->started_ns >= 0 || snapshot->totals.processes != 1)
        return snapshot->started_ns;
    return rtt_figure_less(snapshot->taken_ns, snapshot->totals.elapsed_ns);
}

int64_t rtt_snapshot_length(const rt_timing_snapshot *snapshot)
{
    if (snapshot->length_ns >= 0 || snapshot->totals.processes > 1)
        return snapshot->length_ns;
    return snapshot->totals.elapsed_ns;
}

const rt_timing_timer_stats *rt_timing_snapshot_find(const rt_timing_snapshot *snapshot,
                                                     const char *name)
{
    if (!snapshot || !name)
        return NULL;
    int position = rtt_store_find(snapshot, RTT_LIST_TIMERS, rtt_named_key(name));
    if (position < 0 && snapshot->find_left_out)
        return snapshot->find_left_out(name);
    return rt_timing_snapshot_timer(snapshot, position);
}
