/* What a sum of processes keeps of the single ones: each timer's least and most. */
#include "snapshot/store.h"

static const struct rtt_range range_unknown = {RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN, 0, false};

static bool range_is_wall(const rt_timing_timer_stats *timer)
{
    return timer->table_ns < 0 && timer->total_ns < 0;
}

struct rtt_range rtt_snapshot_range(const rt_timing_snapshot *snapshot, int timer)
{
    int64_t processes = snapshot->totals.processes, ns = rtt_row_time(&snapshot->timers[timer]);
    struct rtt_range range = processes == 1 ? (struct rtt_range){ns, ns, 1, false} : range_unknown;
    if (timer < snapshot->range_count)
        range = snapshot->ranges[timer];
    if (range.processes < processes && range.least_ns > 0)
        range.least_ns = 0;
    range.processes = processes;
    return range;
}

bool rtt_snapshot_set_range(rt_timing_snapshot *snapshot, int timer, struct rtt_range range)
{
    while (snapshot->range_count <= timer) {
        int position = rtt_store_append(snapshot, RTT_LIST_RANGES, NULL);
        if (position < 0)
            return false;
        snapshot->ranges[position] = range_unknown;
    }
    range.is_wall = range_is_wall(&snapshot->timers[timer]);
    snapshot->ranges[timer] = range;
    return true;
}

bool rtt_begin_ranges(rt_timing_snapshot *into)
{
    for (int i = into->range_count; i < into->timer_count; i++)
        if (!rtt_snapshot_set_range(into, i, rtt_snapshot_range(into, i)))
            return false;
    return true;
}

bool rtt_merge_ranges(const struct rtt_transfer *transfer)
{
    rt_timing_snapshot *into = transfer->into;
    int first_new = into->range_count;
    for (int i = 0; i < transfer->from->timer_count; i++) {
        int timer = transfer->timers[i];
        struct rtt_range range = rtt_snapshot_range(transfer->from, i);
        bool is_mixed = false;
        if (timer < first_new) {
            const struct rtt_range *known = &into->ranges[timer];
            is_mixed = known->is_wall != range_is_wall(&transfer->from->timers[i]);
            range.least_ns = known->least_ns < range.least_ns ? known->least_ns : range.least_ns;
            range.most_ns = known->most_ns > range.most_ns ? known->most_ns : range.most_ns;
            range.processes = rtt_figure_sum(known->processes, range.processes);
        }
        if (!rtt_snapshot_set_range(into, timer,
                                    range.least_ns < 0 || is_mixed ? range_unknown : range))
            return false;
    }
    return true;
}
