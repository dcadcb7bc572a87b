/* Some of a report's timers, in a chosen order. Shares stay those of the whole run. */
#include "base/text.h"
#include "emit.h"
#include "narrow/narrow.h"
#include "only.h"
#include "report/figures.h"
#include "snapshot/store.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* ---- Choosing ---- */

static bool is_named(const void *timers, int index, const char *word, size_t length)
{
    const char *name = ((const rt_timing_timer_stats *)timers)[index].name;
    return rtt_spells(word, length, "all") || rtt_spells(word, length, name) ||
           (rtt_subsystem_length(name) == length && rtt_starts_alike(name, word, length));
}

static struct rtt_rank rank_of(const rt_timing_snapshot *snapshot, int position,
                               enum rtt_order order)
{
    const rt_timing_timer_stats *timer = &snapshot->timers[position];
    switch (order) {
    case RTT_BY_SELF:
        return (struct rtt_rank){0, position, timer->self_ns};
    case RTT_BY_WALL:
        return (struct rtt_rank){0, position,
                                 timer->wall_ns >= 0 ? timer->wall_ns : timer->self_wall_ns};
    case RTT_BY_COUNT:
        return (struct rtt_rank){0, position, timer->count};
    default:
        return rtt_rank_by_time(snapshot, position);
    }
}

static int by_name(const void *left, const void *right, void *snapshot)
{
    const rt_timing_timer_stats *timers = ((rt_timing_snapshot *)snapshot)->timers;
    const struct rtt_rank *a = left, *b = right;
    return strverscmp(timers[a->position].name, timers[b->position].name);
}

/* Fills in the chosen timers, in their new order, and returns how many there are. */
static int rank_chosen(struct rtt_rank *ranks, rt_timing_snapshot *snapshot, const bool *is_chosen,
                       const struct options *options, const struct rtt_format *format)
{
    enum rtt_order order = options->order;
    if (!order || order == RTT_BY_NAME)
        order =
            is_format(format, "flat") || is_format(format, "overview") ? RTT_BY_SELF : RTT_BY_TOTAL;
    int count = 0, depth = !format || is_format(format, "table") ? options->depth : 0;
    for (int i = 0; i < snapshot->timer_count; i++)
        if (is_chosen[i] && (!depth || rtt_totals_above(snapshot, i) < depth))
            ranks[count++] = rank_of(snapshot, i, order);
    if (options->order || options->top)
        rtt_sort_ranks(ranks, count);
    if (options->top)
        count = smaller(count, options->top);
    if (options->order == RTT_BY_NAME)
        qsort_r(ranks, count, sizeof *ranks, by_name, snapshot);
    return count;
}

/* ---- Copying what is chosen. `timers` has each timer's new position, or -1. ---- */

static void copy_timers(rt_timing_snapshot *into, const rt_timing_snapshot *from, const int *timers,
                        const struct rtt_rank *ranks, int count)
{
    for (int i = 0; i < count; i++) {
        const rt_timing_timer_stats *old = &from->timers[ranks[i].position];
        int position = -1;
        succeed(rtt_merge_timer(into, &position, old) &&
                rtt_snapshot_set_range(into, i, rtt_snapshot_range(from, ranks[i].position)));
        into->timers[i].parent = old->parent < 0 ? -1 : timers[old->parent];
    }
}

/* A path that loses a timer closes up. */
static void copy_nodes(rt_timing_snapshot *into, const rt_timing_snapshot *from, const int *timers)
{
    int *nodes = new_array(from->node_count, sizeof *nodes);
    bool has_all = into->timer_count == from->timer_count;
    for (int i = 0; i < from->node_count; i++) {
        rt_timing_node_stats path = from->nodes[i];
        int parent = path.parent;
        nodes[i] = path.parent = parent < 0 ? -1 : nodes[parent];
        bool is_kept = path.timer >= 0 ? timers[path.timer] >= 0
                       : parent < 0 || from->nodes[parent].timer < 0
                           ? has_all
                           : timers[from->nodes[parent].timer] >= 0;
        if (!is_kept)
            continue;
        if (path.timer >= 0)
            path.timer = timers[path.timer];
        nodes[i] = rtt_snapshot_add_path(into, &path);
        succeed(nodes[i] >= 0);
    }
    free(nodes);
}

static rt_timing_snapshot *copy_chosen(const rt_timing_snapshot *from, const struct rtt_rank *ranks,
                                       int count)
{
    rt_timing_snapshot *into = must(rtt_snapshot_new());
    int *timers = new_array(from->timer_count, sizeof *timers);
    memset(timers, -1, from->timer_count * sizeof *timers);
    for (int i = 0; i < count; i++)
        timers[ranks[i].position] = i;
    succeed(rtt_merge_header(into, from));
    copy_timers(into, from, timers, ranks, count);
    copy_nodes(into, from, timers);
    const struct rtt_transfer transfer = {into, from, timers, 0};
    succeed(rtt_merge_other_lists(&transfer) && rtt_copy_history(&transfer));
    /* With timers left out, the rows and the unattributed time no longer make up the whole. */
    if (count < from->timer_count)
        into->totals.unattributed_ns = into->totals.before_first_probe_ns = RT_TIMING_UNKNOWN;
    rtt_trim_worst_runs(into);
    free(timers);
    return into;
}

/* A worst run's path and parts name other timers, so all timers stay. */
static void keep_worst_runs(rt_timing_snapshot *snapshot, const bool *is_chosen, int top)
{
    int kept = 0;
    for (int i = 0; i < snapshot->worst_run_count; i++) {
        rt_timing_worst_run *run = &snapshot->worst_runs[i];
        if (is_chosen[run->timer] &&
            !(top && kept >= top && snapshot->worst_runs[kept - top].timer == run->timer))
            snapshot->worst_runs[kept++] = *run;
        else
            rtt_free_worst_run(run);
    }
    snapshot->worst_run_count = kept;
}

bool narrow_to_timers(rt_timing_snapshot **snapshot, const struct options *options,
                      const struct rtt_format *format)
{
    if (!options->only && !options->top && !options->order && !options->depth)
        return true;
    rt_timing_snapshot *all = *snapshot;
    bool *is_chosen = new_array(all->timer_count, sizeof *is_chosen);
    memset(is_chosen, true, all->timer_count);
    struct choices choices = {all->timers, all->timer_count, is_named,
                              "the report has no timer or subsystem",
                              .may_take_away_unknown = false};
    bool ok = !options->only || apply_only(is_chosen, &choices, options->only);
    if (ok && is_format(format, "worst")) {
        keep_worst_runs(all, is_chosen, options->top);
    } else if (ok) {
        struct rtt_rank *ranks = new_array(all->timer_count, sizeof *ranks);
        *snapshot = copy_chosen(all, ranks, rank_chosen(ranks, all, is_chosen, options, format));
        rt_timing_snapshot_free(all);
        free(ranks);
    }
    free(is_chosen);
    return ok;
}
