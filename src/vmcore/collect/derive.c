/* From a capture's nodes and rows to each timer's self, total and table figure. */
#include "collect/capture.h"
#include "snapshot/store.h"
#include "start.h"

#include <stdlib.h>

/* One timer's sums over all records. */
struct derive_sums {
    int64_t self[RTT_CHARGES];
    int64_t zone_ns, zone_wait_ns; /* open at any depth */
    int64_t held_ns;               /* innermost among the timers that share its total */
    int64_t zone_table_ns;         /* held by it, or by any share of it */
    int64_t row_ns, row_wall_ns;   /* from stamps, stopwatches and the like */
    int64_t count, longest_ns, estimated_ns, probes;
    unsigned unknown;
};

struct derivation {
    struct rtt_capture *capture;
    rt_timing_snapshot *snapshot;
    int first_timer, timer_count;
    struct derive_sums *sums; /* by index */
    int64_t outside[RTT_CHARGES];
};

/* A node with all below it. */
struct derive_subtree {
    int64_t cpu_ns, wait_ns;
    int position;
};

static int64_t derive_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static void derive_credit_node(struct derivation *job, const struct rtt_captured_node *node,
                               const struct derive_subtree *subtree)
{
    struct derive_sums *sums = &job->sums[node->timer];
    for (int charge = 0; charge < RTT_CHARGES; charge++)
        sums->self[charge] += node->self[charge];
    sums->count += node->count;
    sums->probes += node->count;
    sums->longest_ns = derive_max(sums->longest_ns, node->longest_ns);
    if (node->outermost) {
        sums->zone_ns += subtree->cpu_ns;
        sums->zone_wait_ns += subtree->wait_ns;
    }
    job->sums[node->holder].held_ns += subtree->cpu_ns;
    if (node->previous_holder >= 0)
        job->sums[node->previous_holder].held_ns -= subtree->cpu_ns;
}

/* Children come after their parents, so going backwards finishes each subtree in time. */
static void derive_sum_nodes(struct derivation *job, struct derive_subtree *subtrees)
{
    for (size_t i = job->capture->node_count; i-- > 0;) {
        const struct rtt_captured_node *node = &job->capture->nodes[i];
        struct derive_subtree *subtree = &subtrees[i];
        subtree->cpu_ns += node->self[RTT_CPU] + node->folded_ns;
        subtree->wait_ns += node->self[RTT_WAIT] + node->folded_wait_ns;
        if (node->parent < 0) {
            for (int charge = 0; charge < RTT_CHARGES; charge++)
                job->outside[charge] += node->self[charge];
            continue;
        }
        derive_credit_node(job, node, subtree);
        struct rtt_captured_node *parent = &job->capture->nodes[node->parent];
        /* Half of a probe pair's cost falls inside its zone, and half in the one around it. */
        if (parent->parent >= 0)
            job->sums[parent->timer].probes += node->count;
        if (node->spilled) {
            parent->folded_ns += subtree->cpu_ns;
            parent->folded_wait_ns += subtree->wait_ns;
            parent->folded_count += node->count + node->folded_count;
        } else {
            subtrees[node->parent].cpu_ns += subtree->cpu_ns;
            subtrees[node->parent].wait_ns += subtree->wait_ns;
        }
    }
}

static bool derive_add_paths(struct derivation *job, struct derive_subtree *subtrees)
{
    for (size_t i = 0; i < job->capture->node_count; i++) {
        const struct rtt_captured_node *node = &job->capture->nodes[i];
        struct derive_subtree *subtree = &subtrees[i];
        if (node->spilled)
            continue;
        subtree->position = -1;
        if (node->parent >= 0) {
            const rt_timing_node_stats path = {.parent = subtrees[node->parent].position,
                                               .timer = node->timer - job->first_timer,
                                               .count = node->count,
                                               .total_ns = subtree->cpu_ns,
                                               .self_ns = node->self[RTT_CPU],
                                               .wall_ns = subtree->cpu_ns + subtree->wait_ns};
            subtree->position = rtt_snapshot_add_path(job->snapshot, &path);
            if (subtree->position < 0)
                return false;
        }
        const rt_timing_node_stats folded = {.parent = subtree->position,
                                             .timer = RT_TIMING_FOLDED,
                                             .count = node->folded_count,
                                             .total_ns = node->folded_ns,
                                             .self_ns = node->folded_ns,
                                             .wall_ns = node->folded_ns + node->folded_wait_ns};
        if ((folded.count || folded.wall_ns) && rtt_snapshot_add_path(job->snapshot, &folded) < 0)
            return false;
    }
    return true;
}

static bool derive_tree(struct derivation *job)
{
    struct derive_subtree *subtrees = calloc(job->capture->node_count + 1, sizeof *subtrees);
    if (!subtrees)
        return false;
    derive_sum_nodes(job, subtrees);
    bool ok = derive_add_paths(job, subtrees);
    free(subtrees);
    return ok;
}

static bool derive_row(struct derivation *job, const struct rtt_captured_row *row)
{
    struct derive_sums *sums = &job->sums[row->timer];
    sums->unknown |= row->unknown;
    sums->row_ns = rtt_figure_sum(sums->row_ns, row->cpu_ns);
    sums->row_wall_ns = rtt_figure_sum(sums->row_wall_ns, row->wall_ns);
    sums->count = rtt_figure_sum(sums->count, rtt_figure_sum(row->count, row->spilled_count));
    sums->estimated_ns = rtt_figure_sum(sums->estimated_ns, row->estimated_ns);
    sums->probes += row->probes + row->spilled_count;
    sums->longest_ns = derive_max(sums->longest_ns, row->longest_ns);
    for (int charge = 0; charge < RTT_CHARGES; charge++)
        sums->self[charge] += row->spilled_self[charge];
    sums->zone_ns += row->spilled_ns;
    sums->zone_wait_ns += row->spilled_wait_ns;
    sums->held_ns += row->spilled_held_ns;
    if (!row->histogram)
        return true;
    row->histogram->is_wall = RTT_GET(rtt_timer(row->timer)->options) & RT_TIMING_WALL_HISTOGRAM;
    return rtt_merge_histogram(job->snapshot, row->timer - job->first_timer, row->histogram);
}

static bool derive_add_timer(struct derivation *job, int index)
{
    const struct rtt_timer *timer = rtt_timer(index);
    rt_timing_timer_stats *stats = rtt_snapshot_add_timer(job->snapshot, timer->name, timer->label);
    if (!stats)
        return false;
    stats->parent = timer->total < job->first_timer ? -1 : timer->total - job->first_timer;
    stats->enabled = rtt_mode(index) & RTT_MODE_ON;
    stats->options = RTT_GET(timer->options) & RT_TIMING_PHASE;
    if (index >= RT_TIMING_N && rtt_is_cacao_row(stats))
        stats->options |= RTT_OWN_LOOKALIKE;
    stats->roles = RTT_GET(timer->roles);
    const rt_timing_location *location = RTT_PEEK(timer->location);
    if (location)
        stats->location = *location;
    return true;
}

static int64_t derive_if(bool known, int64_t figure)
{
    return known ? figure : RT_TIMING_UNKNOWN;
}

static void derive_figures(rt_timing_timer_stats *stats, const struct derive_sums *sums,
                           int64_t read_cost_ps)
{
    bool has_cpu = !(sums->unknown & RTT_CPU_UNKNOWN);
    bool has_usage = rtt_columns() & RT_TIMING_COLUMN_USER_SYSTEM;
    /* These hold by themselves, unless a spilled zone ended during the capture. */
    int64_t zone_ns = derive_max(sums->zone_ns, sums->self[RTT_CPU]);
    int64_t zone_wait_ns = derive_max(sums->zone_wait_ns, sums->self[RTT_WAIT]);

    stats->count = derive_if(!(sums->unknown & RTT_COUNT_UNKNOWN), sums->count);
    stats->total_ns = derive_if(has_cpu, rtt_figure_sum(zone_ns, sums->row_ns));
    stats->table_ns = derive_if(has_cpu, rtt_figure_sum(sums->zone_table_ns, sums->row_ns));
    stats->self_ns = derive_if(has_cpu || zone_ns > 0, sums->self[RTT_CPU]);
    stats->wall_ns = derive_if(!(sums->unknown & RTT_WALL_UNKNOWN),
                               rtt_figure_sum(zone_ns + zone_wait_ns, sums->row_wall_ns));
    if (rtt_source.counts_wall)
        stats->wall_ns = stats->total_ns;
    stats->self_wall_ns = sums->self[RTT_CPU] + sums->self[RTT_WAIT];
    stats->longest_ns =
        derive_if(has_cpu && !(sums->unknown & RTT_LONGEST_UNKNOWN), sums->longest_ns);
    stats->user_ns = derive_if(has_usage, sums->self[RTT_USER]);
    stats->system_ns = derive_if(has_usage, sums->self[RTT_SYSTEM]);
    stats->bytes = derive_if(rtt_columns() & RT_TIMING_COLUMN_BYTES, sums->self[RTT_BYTES]);
    stats->estimated_ns = sums->estimated_ns;
    stats->probe_ns = derive_if(read_cost_ps >= 0, sums->probes * read_cost_ps / 1000);
}

static void derive_timers(struct derivation *job)
{
    for (int i = job->first_timer; i < job->timer_count; i++)
        for (int row = i; job->sums[i].held_ns > 0 && row >= 0; row = rtt_timer(row)->total)
            job->sums[row].zone_table_ns += job->sums[i].held_ns;

    int64_t all[RTT_CHARGES], read_cost_ps = rtt_source_read_cost();
    memcpy(all, job->outside, sizeof all);
    for (int i = job->first_timer; i < job->timer_count; i++) {
        derive_figures(&job->snapshot->timers[i - job->first_timer], &job->sums[i], read_cost_ps);
        for (int charge = 0; charge < RTT_CHARGES; charge++)
            all[charge] += job->sums[i].self[charge];
    }
    rt_timing_totals *totals = &job->snapshot->totals;
    bool has_usage = rtt_columns() & RT_TIMING_COLUMN_USER_SYSTEM;
    totals->cpu_ns = all[RTT_CPU];
    totals->unattributed_ns = job->outside[RTT_CPU];
    totals->user_ns = derive_if(has_usage, all[RTT_USER]);
    totals->system_ns = derive_if(has_usage, all[RTT_SYSTEM]);
    totals->bytes = derive_if(rtt_columns() & RT_TIMING_COLUMN_BYTES, all[RTT_BYTES]);
}

static bool derive_subjects(struct derivation *job)
{
    const rt_timing_snapshot *captured = job->capture->subjects;
    for (int i = 0; i < captured->subject_count; i++) {
        const rt_timing_subject_stats *from = &captured->subjects[i];
        if (from->timer < job->first_timer)
            continue;
        rt_timing_subject_stats *subject =
            rtt_snapshot_subject(job->snapshot, from->timer - job->first_timer, from->key);
        if (!subject)
            return false;
        subject->count = from->count;
        subject->total_ns = from->total_ns;
    }
    return true;
}

/* The threads that are not listed have whatever the listed ones leave over. */
static bool derive_other_threads(rt_timing_snapshot *snapshot)
{
    rt_timing_totals rest = snapshot->totals;
    for (int i = 0; i < snapshot->thread_count; i++) {
        if (snapshot->threads[i].id == 0)
            continue;
        rest.threads--;
        rest.cpu_ns -= snapshot->threads[i].cpu_ns;
        rest.unattributed_ns -= snapshot->threads[i].unattributed_ns;
    }
    if (snapshot->thread_count < RTT_MAX_LISTED_THREADS || rest.threads <= 0)
        return true;
    rt_timing_thread_stats *others = rtt_snapshot_thread(snapshot, 0, NULL);
    if (!others)
        return false;
    others->threads = rest.threads;
    others->cpu_ns = derive_max(rest.cpu_ns, 0);
    others->unattributed_ns = derive_max(rest.unattributed_ns, 0);
    return true;
}

static bool derive_all(struct derivation *job)
{
    for (int i = job->first_timer; i < job->timer_count; i++)
        if (!derive_add_timer(job, i))
            return false;
    if (!derive_tree(job))
        return false;
    for (size_t i = 0; i < job->capture->row_count; i++)
        if (!derive_row(job, &job->capture->rows[i]))
            return false;
    derive_timers(job);
    return derive_subjects(job) && derive_other_threads(job->snapshot);
}

rt_timing_snapshot *rtt_derive(struct rtt_capture *capture, int first_timer)
{
    struct derivation job = {.capture = capture,
                             .snapshot = capture->snapshot,
                             .first_timer = first_timer,
                             .timer_count = rtt_timer_count()};
    job.sums = calloc(job.timer_count, sizeof *job.sums);
    rt_timing_snapshot *snapshot = job.sums && derive_all(&job) ? job.snapshot : NULL;
    if (snapshot)
        capture->snapshot = NULL;
    free(job.sums);
    rtt_capture_free(capture);
    return snapshot;
}
