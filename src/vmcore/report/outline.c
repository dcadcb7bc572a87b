#include "report/outline.h"

#include <stdlib.h>

/* ---- Putting nodes in order ---- */

struct outline_layout {
    struct rtt_outline *outline;
    const rt_timing_node_stats *nodes;
    struct rtt_rank *ranks; /* grouped by parent */
    int rank_count;
    int *first_child; /* at [node + 1], a position in ranks */
};

static void outline_place_children(struct outline_layout *layout, int node, int row, int depth)
{
    struct rtt_outline *outline = layout->outline;
    for (int at = layout->first_child[node + 1];
         at < layout->rank_count && layout->ranks[at].group == node; at++) {
        int position = layout->ranks[at].position;
        const rt_timing_node_stats *child = &layout->nodes[position];
        int child_row = outline->count++;
        outline->rows[child_row] = (struct rtt_outline_row){
            .timer = child->timer,
            .parent = row,
            .depth = depth,
            .count = child->count,
            .wall_ns = child->wall_ns,
            .total_ns = rtt_or_zero(child->total_ns),
            .self_ns = rtt_or_zero(child->self_ns),
        };
        outline_place_children(layout, position, child_row, depth + 1);
        outline->rows[child_row].end = outline->count;
    }
}

/* A difference of two snapshots has many paths on which nothing happened. */
static bool outline_is_idle(const rt_timing_node_stats *node)
{
    return node->count <= 0 && node->total_ns <= 0 && node->wall_ns <= 0;
}

static void outline_place(struct outline_layout *layout, int count)
{
    /* An idle node stays if a busy one is under it; first_child marks those for now. */
    int *is_needed = layout->first_child + 1;
    for (int i = 0; i < count; i++) {
        if (outline_is_idle(&layout->nodes[i]))
            continue;
        for (int node = i; node >= 0 && !is_needed[node]; node = layout->nodes[node].parent) {
            is_needed[node] = true;
            layout->ranks[layout->rank_count++] =
                (struct rtt_rank){layout->nodes[node].parent, node, layout->nodes[node].total_ns};
        }
    }
    rtt_sort_ranks(layout->ranks, layout->rank_count);
    for (int i = 0; i <= count; i++)
        layout->first_child[i] = layout->rank_count;
    for (int at = layout->rank_count - 1; at >= 0; at--)
        layout->first_child[layout->ranks[at].group + 1] = at;
    outline_place_children(layout, -1, -1, 0);
}

static bool outline_lay_out(struct rtt_outline *outline, struct rtt_report *report,
                            const rt_timing_node_stats *nodes, int count)
{
    struct outline_layout layout = {.outline = outline, .nodes = nodes};
    outline->rows = rtt_report_alloc(report, (size_t)count, sizeof *outline->rows);
    layout.ranks = rtt_report_alloc(report, (size_t)count, sizeof *layout.ranks);
    layout.first_child = rtt_report_alloc(report, (size_t)count + 1, sizeof(int));
    bool has_memory = outline->rows && layout.ranks && layout.first_child;
    if (has_memory)
        outline_place(&layout, count);
    free(layout.ranks);
    free(layout.first_child);
    return has_memory;
}

/* ---- A tree for a snapshot that has none ---- */

static enum rtt_outline_basis outline_choose_basis(const rt_timing_snapshot *snapshot)
{
    for (int i = 0; i < snapshot->node_count; i++) {
        if (!outline_is_idle(&snapshot->nodes[i]))
            return RTT_OUTLINE_CALLS;
    }
    bool has_time = false;
    bool has_wall_time = false;
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[i];
        if (timer->self_ns > 0)
            return RTT_OUTLINE_SELF;
        has_time |= rtt_timer_time(timer) > 0;
        has_wall_time |= rtt_is_wall_only(timer) && timer->wall_ns > 0;
    }
    return has_wall_time && !has_time ? RTT_OUTLINE_WALL : RTT_OUTLINE_TABLE;
}

static int64_t outline_figure(enum rtt_outline_basis basis, const rt_timing_timer_stats *timer)
{
    if (basis == RTT_OUTLINE_SELF)
        return timer->self_ns;
    if (basis == RTT_OUTLINE_WALL)
        return timer->wall_ns;
    return timer->table_ns >= 0 ? timer->table_ns : timer->total_ns;
}

/* Makes one node for each timer, the deepest first, so that a total finds its rows summed. */
static void outline_derive_nodes(enum rtt_outline_basis basis, const rt_timing_snapshot *snapshot,
                                 rt_timing_node_stats *nodes, struct rtt_rank *by_depth)
{
    for (int i = 0; i < snapshot->timer_count; i++)
        by_depth[i] = (struct rtt_rank){0, i, rtt_totals_above(snapshot, i)};
    rtt_sort_ranks(by_depth, snapshot->timer_count);

    for (int at = 0; at < snapshot->timer_count; at++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[by_depth[at].position];
        rt_timing_node_stats *node = &nodes[by_depth[at].position];
        int64_t figure = rtt_or_zero(outline_figure(basis, timer));
        node->timer = by_depth[at].position;
        node->parent = by_depth[at].cost > 0 ? timer->parent : -1;
        node->self_ns =
            basis == RTT_OUTLINE_SELF ? figure : rtt_figure_less(figure, node->total_ns);
        node->total_ns = rtt_figure_sum(node->total_ns, node->self_ns);
        if (node->total_ns == 0)
            continue;
        node->count = timer->count;
        node->wall_ns = timer->wall_ns;
        if (basis == RTT_OUTLINE_SELF && node->total_ns == node->self_ns)
            node->wall_ns = timer->self_wall_ns;
        if (node->parent >= 0)
            nodes[node->parent].total_ns =
                rtt_figure_sum(nodes[node->parent].total_ns, node->total_ns);
    }
}

static bool outline_derive(struct rtt_outline *outline, struct rtt_report *report)
{
    int count = report->snapshot->timer_count;
    rt_timing_node_stats *nodes = rtt_report_alloc(report, (size_t)count, sizeof *nodes);
    struct rtt_rank *by_depth = rtt_report_alloc(report, (size_t)count, sizeof *by_depth);
    bool is_built = nodes && by_depth;
    if (is_built) {
        outline_derive_nodes(outline->basis, report->snapshot, nodes, by_depth);
        is_built = outline_lay_out(outline, report, nodes, count);
    }
    free(nodes);
    free(by_depth);
    return is_built;
}

/* ---- What the rows leave out ---- */

struct outline_shown {
    int64_t ns;    /* counted once under recursion */
    int last_end;  /* of its latest outermost row; 0 if it has no row */
    bool is_total; /* of a timer that has one */
};

static bool outline_leaves_out(const struct rtt_outline *outline,
                               const rt_timing_timer_stats *timer,
                               const struct outline_shown *shown, bool has_folded)
{
    if (outline->basis != RTT_OUTLINE_CALLS)
        return !shown->last_end && (timer->count > 0 || rtt_timer_time(timer) > 0 ||
                                    (rtt_is_wall_only(timer) && timer->wall_ns > 0));
    if (timer->estimated_ns > 0)
        return true;
    if (!shown->last_end && shown->is_total && timer->count <= 0)
        return false;
    if (!shown->last_end)
        return timer->self_ns <= 0 && (timer->count > 0 || timer->total_ns > 0 ||
                                       (rtt_is_wall_only(timer) && timer->wall_ns > 0));
    /* Stamps or a stopwatch beside its zones. With folded paths, there is no telling. */
    return !has_folded && rtt_figure_less(timer->total_ns, shown->ns) > timer->total_ns / 100;
}

static bool outline_find_apart(struct rtt_outline *outline, struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    size_t count = (size_t)snapshot->timer_count;
    outline->is_apart = rtt_report_alloc(report, count, sizeof(bool));
    struct outline_shown *shown = rtt_report_alloc(report, count, sizeof *shown);
    if (!outline->is_apart || !shown) {
        free(shown);
        return false;
    }

    bool has_folded = false;
    for (int i = 0; i < outline->count; i++) {
        const struct rtt_outline_row *row = &outline->rows[i];
        has_folded |= row->timer == RT_TIMING_FOLDED;
        if (row->timer == RT_TIMING_FOLDED || i < shown[row->timer].last_end)
            continue;
        shown[row->timer].ns = rtt_figure_sum(shown[row->timer].ns, row->total_ns);
        shown[row->timer].last_end = row->end;
        if (snapshot->timers[row->timer].parent >= 0)
            shown[snapshot->timers[row->timer].parent].is_total = true;
    }
    for (int i = 0; i < snapshot->timer_count; i++) {
        outline->is_apart[i] =
            outline_leaves_out(outline, &snapshot->timers[i], &shown[i], has_folded);
        outline->apart_count += outline->is_apart[i];
    }
    free(shown);
    return true;
}

static void outline_find_whole(struct rtt_outline *outline, const rt_timing_snapshot *snapshot)
{
    for (int i = 0; i < outline->count; i = outline->rows[i].end)
        outline->attributed_ns = rtt_figure_sum(outline->attributed_ns, outline->rows[i].total_ns);

    bool may_overlap = outline->basis >= RTT_OUTLINE_TABLE && outline->count > 0;
    outline->unattributed_ns = may_overlap ? RT_TIMING_UNKNOWN : snapshot->totals.unattributed_ns;
    outline->whole = rtt_whole_around(snapshot, outline->count > 0 ? outline->rows[0].total_ns : 0);
    if (outline->basis == RTT_OUTLINE_WALL || outline->whole.ns < 0) {
        outline->whole = (struct rtt_whole){outline->attributed_ns, "the sum of the top rows"};
        outline->unattributed_ns = RT_TIMING_UNKNOWN;
    }
}

bool rtt_outline_build(struct rtt_outline *outline, struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    *outline = (struct rtt_outline){.basis = outline_choose_basis(snapshot)};
    bool has_rows = outline->basis == RTT_OUTLINE_CALLS
                        ? outline_lay_out(outline, report, snapshot->nodes, snapshot->node_count)
                        : outline_derive(outline, report);
    if (!has_rows || !outline_find_apart(outline, report)) {
        rtt_outline_free(outline);
        return false;
    }
    outline_find_whole(outline, snapshot);
    return true;
}

void rtt_outline_free(struct rtt_outline *outline)
{
    free(outline->rows);
    free(outline->is_apart);
}
