/* From a capture's nodes and rows to each timer's self, total and table figure. */
#include "collect/capture.h"
#include "snapshot/store.h"

/* One timer's sums over all records. */
struct derive_sums {
    int64_t self[RTT_CHARGES];
    struct rtt_times open;       /* at any depth */
    struct rtt_times held;       /* as its family's holder */
    struct rtt_times table;      /* held by it, or by any share of it */
    int64_t row_ns, row_wall_ns; /* from stamps, stopwatches and the like */
    int64_t count, longest_ns, estimated_ns, error_ns, probes, host_probe_ns, subject_floor_ns;
    unsigned unknown;
    bool has_share_run, adds_to_self;
};

struct derivation {
    struct rtt_capture *capture;
    rt_timing_snapshot *snapshot;
    const struct rtt_timer_set *timers;
    struct derive_sums *sums;        /* by position */
    struct derive_subtree *subtrees; /* by captured node */
    int64_t outside[RTT_CHARGES];
};

/* A node with all below it. */
struct derive_subtree {
    struct rtt_times times;
    int position;
};

/* So many skipped runs cost about as much as one timed run. */
enum { DERIVE_SKIPS_PER_PROBE = 4 };

static int64_t derive_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static void derive_add_times(struct rtt_times *to, struct rtt_times times, int sign)
{
    to->cpu_ns += sign * times.cpu_ns;
    to->wait_ns += sign * times.wait_ns;
}

static int derive_compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

int rtt_position_in(const struct rtt_timer_set *timers, int index)
{
    if (!timers->indexes)
        return index < timers->first ? -1 : index - timers->first;
    const int *found =
        bsearch(&index, timers->indexes, timers->count, sizeof index, derive_compare);
    return found ? (int)(found - timers->indexes) : -1;
}

static struct derive_sums *derive_sums_of(const struct derivation *job, int index)
{
    int position = rtt_position_in(job->timers, index);
    RTT_ASSERT(position >= 0 && position < job->timers->count);
    return &job->sums[position];
}

static int64_t derive_runs(const struct rtt_captured_node *node)
{
    return node->count + node->skipped - (RTT_MINIMAL ? 0 : node->continued);
}

static void derive_credit_self(struct derivation *job, const struct rtt_captured_node *node)
{
    struct derive_sums *sums = derive_sums_of(job, node->timer);
    for (int charge = 0; charge < RTT_CHARGES; charge++)
        sums->self[charge] += node->self[charge];
    sums->count += derive_runs(node);
    sums->probes += node->count + node->skipped / DERIVE_SKIPS_PER_PROBE;
    sums->longest_ns = derive_max(sums->longest_ns, node->longest_ns);
    sums->estimated_ns += node->estimated_ns;
    sums->error_ns = rtt_figure_sum(sums->error_ns, node->error_ns);
    if (rtt_has_untimed_runs(node))
        sums->unknown |= RTT_WALL_UNKNOWN | RTT_LONGEST_UNKNOWN;
    if (!RTT_MINIMAL && node->continued > 0)
        sums->unknown |= RTT_LONGEST_UNKNOWN;
}

static void derive_credit_path(struct derivation *job, const struct rtt_captured_node *node,
                               struct rtt_times subtree)
{
    if (node->is_outermost)
        derive_add_times(&derive_sums_of(job, node->timer)->open, subtree, 1);
    derive_add_times(&derive_sums_of(job, node->holder)->held, subtree, 1);
    if (node->holder_above >= 0)
        derive_add_times(&derive_sums_of(job, node->holder_above)->held, subtree, -1);
    /* Half of a probe pair's cost falls inside its zone, and half in the one around it. */
    const struct rtt_captured_node *parent = &job->capture->nodes[node->parent];
    if (parent->parent != RTT_IS_ROOT)
        derive_sums_of(job, parent->timer)->probes +=
            node->count + node->skipped / DERIVE_SKIPS_PER_PROBE;
}

/* Children come after their parents, so going backwards finishes each subtree in time. */
static void derive_sum_nodes(struct derivation *job)
{
    for (size_t i = job->capture->node_count; i-- > 0;) {
        const struct rtt_captured_node *node = &job->capture->nodes[i];
        struct rtt_times *subtree = &job->subtrees[i].times;
        derive_add_times(subtree, (struct rtt_times){node->self[RTT_CPU], node->self[RTT_WAIT]}, 1);
        derive_add_times(subtree, node->folded, 1);
        if (node->parent == RTT_IS_ROOT) {
            for (int charge = 0; charge < RTT_CHARGES; charge++)
                job->outside[charge] += node->self[charge];
            continue;
        }
        derive_credit_self(job, node);
        if (node->parent == RTT_IS_SPILL_NODE)
            continue;
        derive_credit_path(job, node, *subtree);
        derive_add_times(&job->subtrees[node->parent].times, *subtree, 1);
    }
}

static bool derive_add_paths(struct derivation *job)
{
    for (size_t i = 0; i < job->capture->node_count; i++) {
        const struct rtt_captured_node *node = &job->capture->nodes[i];
        struct derive_subtree *subtree = &job->subtrees[i];
        subtree->position = -1;
        if (node->parent >= 0) {
            const rt_timing_node_stats path = {.parent = job->subtrees[node->parent].position,
                                               .timer = rtt_position_in(job->timers, node->timer),
                                               .count = derive_runs(node),
                                               .total_ns = subtree->times.cpu_ns,
                                               .self_ns = node->self[RTT_CPU],
                                               .wall_ns = rtt_has_untimed_runs(node)
                                                              ? RT_TIMING_UNKNOWN
                                                              : subtree->times.cpu_ns +
                                                                    subtree->times.wait_ns,
                                               .estimated_ns = node->estimated_ns};
            subtree->position = rtt_snapshot_add_path(job->snapshot, &path);
            if (subtree->position < 0)
                return false;
        }
        const rt_timing_node_stats folded = {.parent = subtree->position,
                                             .timer = RT_TIMING_FOLDED,
                                             .count = node->folded_count,
                                             .total_ns = node->folded.cpu_ns,
                                             .self_ns = node->folded.cpu_ns,
                                             .wall_ns = node->folded.cpu_ns + node->folded.wait_ns};
        if ((folded.count || folded.wall_ns) && rtt_snapshot_add_path(job->snapshot, &folded) < 0)
            return false;
    }
    return true;
}

static bool derive_row(struct derivation *job, const struct rtt_captured_row *row)
{
    struct derive_sums *sums = derive_sums_of(job, row->timer);
    int64_t enclosing_ns = job->subtrees[row->enclosure].times.cpu_ns;
    int64_t estimated_ns = row->estimated_ns < enclosing_ns ? row->estimated_ns : enclosing_ns;
    sums->unknown |= row->unknown;
    sums->adds_to_self = RTT_GET(rtt_timer(row->timer)->options) & RT_TIMING_ADDS_TO_SELF;
    sums->row_ns = rtt_figure_sum(sums->row_ns, rtt_figure_sum(row->cpu_ns, estimated_ns));
    sums->row_wall_ns = rtt_figure_sum(sums->row_wall_ns, row->wall_ns);
    sums->count = rtt_figure_sum(sums->count, row->count);
    sums->estimated_ns = rtt_figure_sum(sums->estimated_ns, estimated_ns);
    /* An estimate that had to be cut shows that the samples were off by at least the excess. */
    sums->error_ns =
        rtt_figure_sum(sums->error_ns, derive_max(row->error_ns, row->estimated_ns - estimated_ns));
    sums->probes += row->probes;
    if (!RTT_MINIMAL)
        sums->host_probe_ns = rtt_figure_sum(sums->host_probe_ns, row->host_probe_ns);
    if (rtt_reads_of(row) > 0)
        sums->self[RTT_ASKING] +=
            (int64_t)((double)job->capture->rows_asking_ns * (double)rtt_reads_of(row) /
                      (double)job->capture->row_probes);
    sums->longest_ns = derive_max(sums->longest_ns, row->longest_ns);
    sums->subject_floor_ns = rtt_figure_sum(sums->subject_floor_ns, row->subject_floor_ns);
    derive_add_times(&sums->open, row->spilled_total, 1);
    derive_add_times(&sums->held, row->spilled_held, 1);
    if (!row->histogram)
        return true;
    row->histogram->is_wall = RTT_GET(rtt_timer(row->timer)->options) & RT_TIMING_WALL_HISTOGRAM;
    return rtt_merge_histogram(job->snapshot, (int)(sums - job->sums), row->histogram);
}

static void derive_describe(rt_timing_timer_stats *stats, int index)
{
    const struct rtt_timer *timer = rtt_timer(index);
    stats->enabled = rtt_mode(index) & RTT_MODE_ON;
    stats->options = RTT_GET(timer->options) & RT_TIMING_PHASE;
    if (index >= RT_TIMING_N && rtt_is_cacao_row(stats))
        stats->options |= RTT_OWN_LOOKALIKE;
    stats->roles = RTT_GET(timer->roles);
    const rt_timing_location *location = RTT_PEEK(timer->location);
    if (location)
        stats->location = *location;
}

static bool derive_add_timers(struct derivation *job)
{
    for (int i = 0; i < job->timers->count; i++) {
        int index = job->timers->indexes ? job->timers->indexes[i] : job->timers->first + i;
        const struct rtt_timer *timer = rtt_timer(index);
        rt_timing_timer_stats *stats =
            rtt_snapshot_add_timer(job->snapshot, timer->name, timer->label);
        if (!stats)
            return false;
        stats->parent = rtt_position_in(job->timers, timer->total);
        derive_describe(stats, index);
    }
    return true;
}

static int64_t derive_if(bool known, int64_t figure)
{
    return known ? figure : RT_TIMING_UNKNOWN;
}

static void derive_figures(rt_timing_timer_stats *stats, const struct derive_sums *sums)
{
    /* A total that is never pushed has its rows' time, in runs that nobody marked. */
    bool is_only_a_sum = sums->has_share_run && sums->count == 0 && sums->open.cpu_ns == 0 &&
                         sums->open.wait_ns == 0 && sums->row_ns == 0 && sums->row_wall_ns == 0;
    unsigned unknown =
        sums->unknown | (is_only_a_sum ? RTT_COUNT_UNKNOWN | RTT_LONGEST_UNKNOWN : 0);
    bool has_cpu = !(unknown & RTT_CPU_UNKNOWN);
    bool has_usage = rtt_columns() & RT_TIMING_COLUMN_USER_SYSTEM;
    /* The meters of spilled zones are read a moment apart from their nodes. */
    struct rtt_times open =
        is_only_a_sum ? sums->table
                      : (struct rtt_times){derive_max(sums->open.cpu_ns, sums->self[RTT_CPU]),
                                           derive_max(sums->open.wait_ns, sums->self[RTT_WAIT])};
    int64_t read_cost_ps = rtt_source_read_cost();

    stats->count = derive_if(!(unknown & RTT_COUNT_UNKNOWN), sums->count);
    stats->total_ns = derive_if(has_cpu, rtt_figure_sum(open.cpu_ns, sums->row_ns));
    stats->table_ns = derive_if(has_cpu, rtt_figure_sum(sums->table.cpu_ns, sums->row_ns));
    stats->self_ns = derive_if(has_cpu || open.cpu_ns > 0, sums->self[RTT_CPU]);
    stats->wall_ns = derive_if(!(unknown & RTT_WALL_UNKNOWN),
                               rtt_figure_sum(open.cpu_ns + open.wait_ns, sums->row_wall_ns));
    if (rtt_source.counts_wall)
        stats->wall_ns = stats->total_ns;
    stats->self_wall_ns = sums->self[RTT_CPU] + sums->self[RTT_WAIT];
    if (sums->adds_to_self) {
        stats->self_ns = derive_if(has_cpu, rtt_figure_sum(stats->self_ns, sums->row_ns));
        stats->self_wall_ns = derive_if(!(unknown & RTT_WALL_UNKNOWN),
                                        rtt_figure_sum(stats->self_wall_ns, sums->row_wall_ns));
    }
    stats->longest_ns = derive_if(has_cpu && !(unknown & RTT_LONGEST_UNKNOWN), sums->longest_ns);
    stats->user_ns = derive_if(has_usage, sums->self[RTT_USER]);
    stats->system_ns = derive_if(has_usage, sums->self[RTT_SYSTEM]);
    stats->bytes = derive_if(rtt_columns() & RT_TIMING_COLUMN_BYTES, sums->self[RTT_BYTES]);
    stats->estimated_ns = sums->estimated_ns;
    stats->error_ns = sums->error_ns;
    stats->subject_floor_ns = sums->subject_floor_ns;
    stats->probe_ns =
        derive_if(read_cost_ps >= 0,
                  rtt_figure_sum(sums->probes * read_cost_ps / 1000 + sums->self[RTT_ASKING],
                                 sums->host_probe_ns));
}

rt_timing_timer_stats rtt_idle_timer(int index)
{
    rt_timing_timer_stats stats = {
        .name = rtt_timer(index)->name, .label = rtt_timer(index)->label, .parent = -1};
    derive_describe(&stats, index);
    derive_figures(&stats, &(struct derive_sums){0});
    return stats;
}

static void derive_tables(struct derivation *job)
{
    const rt_timing_timer_stats *timers = job->snapshot->timers;
    for (int i = 0; i < job->timers->count; i++) {
        const struct derive_sums *own = &job->sums[i];
        struct rtt_times held = {rtt_or_zero(own->held.cpu_ns), rtt_or_zero(own->held.wait_ns)};
        for (int row = i; (held.cpu_ns || held.wait_ns) && row >= 0; row = timers[row].parent) {
            derive_add_times(&job->sums[row].table, held, 1);
            job->sums[row].has_share_run |= row != i;
        }
    }
}

static void derive_timers(struct derivation *job)
{
    int64_t all[RTT_CHARGES], added_ns = 0;
    memcpy(all, job->outside, sizeof all);
    for (int i = 0; i < job->timers->count; i++) {
        derive_figures(&job->snapshot->timers[i], &job->sums[i]);
        for (int charge = 0; charge < RTT_CHARGES; charge++)
            all[charge] += job->sums[i].self[charge];
        if (job->sums[i].adds_to_self)
            added_ns = rtt_figure_sum(added_ns, job->sums[i].row_ns);
    }
    rt_timing_totals *totals = &job->snapshot->totals;
    bool has_usage = rtt_columns() & RT_TIMING_COLUMN_USER_SYSTEM;
    /* Added self time that the timed threads have no room for was spent on other threads. */
    int64_t beyond_ns = derive_max(added_ns - job->outside[RTT_CPU], 0);
    totals->cpu_ns = rtt_figure_sum(all[RTT_CPU], beyond_ns);
    totals->unattributed_ns = derive_max(job->outside[RTT_CPU] - added_ns, 0);
    if (beyond_ns > 0)
        totals->threads = RT_TIMING_UNKNOWN;
    if (totals->before_first_probe_ns > totals->unattributed_ns)
        totals->before_first_probe_ns = totals->unattributed_ns;
    totals->user_ns = derive_if(has_usage, all[RTT_USER]);
    totals->system_ns = derive_if(has_usage, all[RTT_SYSTEM]);
    totals->bytes = derive_if(rtt_columns() & RT_TIMING_COLUMN_BYTES, all[RTT_BYTES]);
}

static bool derive_subjects(struct derivation *job)
{
    const rt_timing_snapshot *captured = job->capture->subjects;
    for (int i = 0; captured && i < captured->subject_count; i++) {
        const rt_timing_subject_stats *from = &captured->subjects[i];
        rt_timing_subject_stats *subject = rtt_snapshot_subject(
            job->snapshot, rtt_position_in(job->timers, from->timer), from->key);
        if (!subject)
            return false;
        subject->count = from->count;
        subject->total_ns = from->total_ns;
    }
    return true;
}

/* The past threads that are not listed have whatever the listed ones leave over. */
static bool derive_other_threads(rt_timing_snapshot *snapshot)
{
    rt_timing_totals rest = snapshot->totals;
    for (int i = 0; i < snapshot->thread_count; i++) {
        rest.threads--;
        rest.cpu_ns -= snapshot->threads[i].cpu_ns;
        rest.unattributed_ns -= snapshot->threads[i].unattributed_ns;
    }
    if (snapshot->thread_count < RTT_MAX_PAST_THREADS || rest.threads <= 0)
        return true;
    rt_timing_thread_stats *others = rtt_snapshot_thread(snapshot, 0, NULL);
    if (!others)
        return false;
    others->threads = rest.threads;
    others->cpu_ns = rtt_or_zero(rest.cpu_ns);
    others->unattributed_ns = rtt_or_zero(rest.unattributed_ns);
    return true;
}

static bool derive_all(struct derivation *job, bool with_paths)
{
    if (!derive_add_timers(job))
        return false;
    derive_sum_nodes(job);
    for (size_t i = 0; i < job->capture->row_count; i++)
        if (!derive_row(job, &job->capture->rows[i]))
            return false;
    derive_tables(job);
    derive_timers(job);
    return (!with_paths || (derive_add_paths(job) && derive_subjects(job))) &&
           derive_other_threads(job->snapshot);
}

rt_timing_snapshot *rtt_derive(struct rtt_capture *capture, const struct rtt_timer_set *timers,
                               bool with_paths)
{
    struct derivation job = {.capture = capture,
                             .snapshot = capture->snapshot,
                             .timers = timers,
                             .sums = calloc(timers->count + 1, sizeof *job.sums),
                             .subtrees = calloc(capture->node_count + 1, sizeof *job.subtrees)};
    rt_timing_snapshot *snapshot =
        job.sums && job.subtrees && derive_all(&job, with_paths) ? job.snapshot : NULL;
    if (snapshot)
        capture->snapshot = NULL;
    free(job.sums);
    free(job.subtrees);
    rtt_capture_free(capture);
    return snapshot;
}
