#include "report/outline.h"

#include <errno.h>
#include <stdlib.h>

/* ---- Putting nodes in order ---- */

struct outline_layout {
    struct rtt_outline *outline;
    const rt_timing_node_stats *nodes;
    enum rtt_order order;
    struct rtt_rank *ranks; /* grouped by parent */
    int rank_count;
    int *first_child; /* at [node + 1], a position in ranks */
};

static struct rtt_outline_row outline_row_of(const rt_timing_node_stats *node)
{
    return (struct rtt_outline_row){.timer = node->timer,
                                    .count = node->count,
                                    .wall_ns = node->wall_ns,
                                    .estimated_ns = node->estimated_ns,
                                    .total_ns = rtt_or_zero(node->total_ns),
                                    .self_ns = rtt_or_zero(node->self_ns),
                                    .lacks_total = node->total_ns < 0,
                                    .lacks_self = node->self_ns < 0};
}

/* Walks the nodes depth first, without recursion, as a thread's stack may be small. Until the walk
 * has left a row, the row's `end` holds its place in the ranks. */
static void outline_place_rows(struct outline_layout *layout)
{
    struct rtt_outline_row *rows = layout->outline->rows;
    int count = 0, row = -1, node = -1, at = layout->first_child[0];
    for (;;) {
        if (at < layout->rank_count && layout->ranks[at].group == node) {
            node = layout->ranks[at].position;
            rows[count] = outline_row_of(&layout->nodes[node]);
            rows[count].parent = row;
            rows[count].depth = row < 0 ? 0 : rows[row].depth + 1;
            rows[count].end = at;
            row = count++;
            at = layout->first_child[node + 1];
        } else if (row >= 0) {
            at = rows[row].end + 1;
            rows[row].end = count;
            row = rows[row].parent;
            node = layout->nodes[node].parent;
        } else {
            break;
        }
    }
    layout->outline->count = count;
}

static int64_t outline_cost(enum rtt_order order, const rt_timing_node_stats *node)
{
    const int64_t costs[] = {[RTT_USUAL_ORDER] = node->total_ns, [RTT_BY_TOTAL] = node->total_ns,
                             [RTT_BY_SELF] = node->self_ns,      [RTT_BY_WALL] = node->wall_ns,
                             [RTT_BY_COUNT] = node->count,       [RTT_BY_NAME] = -node->timer};
    return costs[order];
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
                (struct rtt_rank){layout->nodes[node].parent, node,
                                  outline_cost(layout->order, &layout->nodes[node])};
        }
    }
    rtt_sort_ranks(layout->ranks, layout->rank_count);
    for (int i = 0; i <= count; i++)
        layout->first_child[i] = layout->rank_count;
    for (int at = layout->rank_count - 1; at >= 0; at--)
        layout->first_child[layout->ranks[at].group + 1] = at;
    outline_place_rows(layout);
}

static bool outline_lay_out(struct rtt_outline *outline, struct rtt_report *report,
                            const rt_timing_node_stats *nodes, int count)
{
    struct outline_layout layout = {
        .outline = outline, .nodes = nodes, .order = report->options->order};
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
        if (basis != RTT_OUTLINE_SELF || timer->self_ns > 0)
            node->estimated_ns = timer->estimated_ns;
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

/* What the rows show of one timer. */
struct outline_shown {
    int64_t ns;    /* counted once under recursion */
    int last_end;  /* the `end` of its latest outermost row, or 0 if it has no row */
    bool is_total; /* it is above a timer that has a row */
    bool has_estimate;
};

static bool outline_leaves_out(const struct rtt_outline *outline,
                               const rt_timing_timer_stats *timer,
                               const struct outline_shown *shown, bool has_folded)
{
    if (outline->basis != RTT_OUTLINE_CALLS)
        return !shown->last_end && (timer->count > 0 || rtt_timer_time(timer) > 0 ||
                                    (rtt_is_wall_only(timer) && timer->wall_ns > 0));
    if (timer->estimated_ns > 0 && !shown->has_estimate)
        return true;
    if (!shown->last_end && shown->is_total && timer->count <= 0)
        return false;
    if (!shown->last_end)
        return timer->self_ns <= 0 && (timer->count > 0 || timer->total_ns > 0 ||
                                       (rtt_is_wall_only(timer) && timer->wall_ns > 0));
    /* Time beyond its rows comes from stamps or a stopwatch, unless it may be in "other paths". */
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
        if (row->timer == RT_TIMING_FOLDED)
            continue;
        shown[row->timer].has_estimate |= row->estimated_ns > 0;
        if (i < shown[row->timer].last_end)
            continue;
        shown[row->timer].ns = rtt_figure_sum(shown[row->timer].ns, row->total_ns);
        shown[row->timer].last_end = row->end;
        for (int total = snapshot->timers[row->timer].parent; total >= 0 && !shown[total].is_total;
             total = snapshot->timers[total].parent)
            shown[total].is_total = true;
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
    for (int i = 0; i < outline->count; i = outline->rows[i].end) {
        int64_t ns = outline->rows[i].total_ns;
        outline->attributed_ns = rtt_figure_sum(outline->attributed_ns, ns);
        outline->largest_ns = ns > outline->largest_ns ? ns : outline->largest_ns;
    }

    bool may_overlap = outline->basis >= RTT_OUTLINE_TABLE && outline->count > 0;
    outline->unattributed_ns = may_overlap ? RT_TIMING_UNKNOWN : snapshot->totals.unattributed_ns;
    outline->whole = rtt_whole_around(snapshot, outline->largest_ns);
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

/* ---- Shorter outlines ---- */

/* The figures of a row as a node that has no children. */
static rt_timing_node_stats outline_own_part(const struct rtt_outline *outline, int at)
{
    const struct rtt_outline_row *rows = outline->rows, *row = &rows[at];
    rt_timing_node_stats own = {.timer = row->timer,
                                .count = row->count,
                                .total_ns = row->total_ns,
                                .self_ns = row->lacks_self ? RT_TIMING_UNKNOWN : row->self_ns,
                                .wall_ns = row->wall_ns,
                                .estimated_ns = row->estimated_ns};
    for (int child = at + 1; child < row->end; child = rows[child].end) {
        own.total_ns = rtt_figure_less(own.total_ns, rows[child].total_ns);
        own.wall_ns = rtt_figure_less(own.wall_ns, rtt_or_zero(rows[child].wall_ns));
    }
    return own;
}

/* Builds the collapsed tree in `tree`, and marks the timers that recurse. `nodes` gets each row's
 * position there. Returns how many rows were added to one above them, or -1 without memory. */
static int outline_collapse_into(rt_timing_snapshot *tree, const struct rtt_outline *outline,
                                 int *nodes, bool *recurses)
{
    int collapsed = 0;
    for (int i = 0; i < outline->count; i++) {
        rt_timing_node_stats path = outline_own_part(outline, i);
        int same = path.parent = outline->rows[i].parent < 0 ? -1 : nodes[outline->rows[i].parent];
        while (same >= 0 && tree->nodes[same].timer != path.timer)
            same = tree->nodes[same].parent;
        if (same >= 0 && path.timer != RT_TIMING_FOLDED) {
            path.parent = tree->nodes[same].parent;
            path.estimated_ns = 0;
            recurses[path.timer] = true;
            collapsed++;
        }
        nodes[i] = rtt_snapshot_add_path(tree, &path);
        if (nodes[i] < 0)
            return -1;
    }
    for (int i = tree->node_count - 1; i >= 0; i--) {
        rt_timing_node_stats *node = &tree->nodes[i];
        if (node->parent >= 0) {
            rt_timing_node_stats *parent = &tree->nodes[node->parent];
            parent->total_ns = rtt_figure_sum(parent->total_ns, node->total_ns);
            parent->wall_ns = rtt_figure_sum(parent->wall_ns, rtt_or_zero(node->wall_ns));
        }
        if (node->self_ns < 0 && node->total_ns == 0)
            node->total_ns = RT_TIMING_UNKNOWN;
    }
    return collapsed;
}

bool rtt_outline_collapse(struct rtt_outline *outline, struct rtt_report *report)
{
    rt_timing_snapshot *tree = rtt_snapshot_new();
    int *nodes = rtt_report_alloc(report, (size_t)outline->count, sizeof *nodes);
    bool *recurses =
        rtt_report_alloc(report, (size_t)report->snapshot->timer_count, sizeof *recurses);
    int collapsed =
        tree && nodes && recurses ? outline_collapse_into(tree, outline, nodes, recurses) : -1;
    bool ok = collapsed >= 0;
    if (collapsed > 0) {
        free(outline->rows);
        ok = outline_lay_out(outline, report, tree->nodes, tree->node_count);
    }
    for (int i = 0; ok && i < outline->count; i++)
        outline->rows[i].is_recursive =
            outline->rows[i].timer >= 0 && recurses[outline->rows[i].timer];
    if (!ok)
        rtt_sink_fail(report->out, ENOMEM);
    rt_timing_snapshot_free(tree);
    free(nodes);
    free(recurses);
    return ok;
}

void rtt_outline_cut(struct rtt_outline *outline, int depth)
{
    if (depth == 0)
        return;
    struct rtt_outline_row *rows = outline->rows;
    int kept = 0;
    for (int i = 0; i < outline->count; i++) {
        struct rtt_outline_row row = rows[i];
        if (row.depth >= depth)
            continue;
        if (row.depth == depth - 1)
            row.self_ns = row.total_ns;
        for (row.parent = kept - 1; row.parent >= 0 && rows[row.parent].depth >= row.depth;)
            row.parent = rows[row.parent].parent;
        rows[kept++] = row;
        for (int above = kept - 1; above >= 0; above = rows[above].parent)
            rows[above].end = kept;
    }
    outline->count = kept;
}
