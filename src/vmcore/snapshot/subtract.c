/* What changed between two snapshots. Timers and counters all stay; other entries that did not
 * change are left out. */
#include "snapshot/store.h"

#include <errno.h>
#include <stdlib.h>

struct subtraction {
    rt_timing_snapshot *change;
    const rt_timing_snapshot *later, *earlier;
    /* A timer has one position in `later` and `change`. This gives its position in `earlier`. */
    const int *earlier_timers;
};

/* The root of the difference of the squares, by Newton's method, as the library does not link libm.
 * That is exact for noise, and too much for a bias. */
int64_t rtt_error_between(int64_t later_ns, int64_t earlier_ns)
{
    if (earlier_ns < 0 || later_ns < earlier_ns)
        return RT_TIMING_UNKNOWN;
    double square = (double)(later_ns - earlier_ns) * ((double)later_ns + (double)earlier_ns);
    if (square == 0)
        return 0;
    double root = (double)later_ns;
    for (int step = 0; step < 64; step++)
        root = (root + square / root) / 2;
    return root + 0.5 < (double)later_ns ? (int64_t)(root + 0.5) : later_ns;
}

/* A maximum cannot be subtracted. It is known if it grew, or if nothing ran. */
static int64_t subtract_longest(const rt_timing_timer_stats *change, int64_t earlier_ns)
{
    if (change->longest_ns > earlier_ns && earlier_ns >= 0)
        return change->longest_ns;
    return change->total_ns == 0 ? 0 : RT_TIMING_UNKNOWN;
}

static void subtract_histogram(rt_timing_histogram *change, const rt_timing_histogram *earlier)
{
    change->sum_ns = rtt_figure_less(change->sum_ns, earlier->sum_ns);
    int highest = -1;
    for (int i = 0; i < RTT_HISTOGRAM_BUCKETS; i++) {
        change->buckets[i] = rtt_figure_less(change->buckets[i], earlier->buckets[i]);
        if (change->buckets[i] > 0)
            highest = i;
    }
    if (change->longest_ns > earlier->longest_ns)
        return;
    int64_t estimate = highest < 0 ? 0 : rtt_histogram_middle(highest);
    if (estimate < change->longest_ns)
        change->longest_ns = estimate;
}

/* A total that had only stood for its rows, and has since been pushed, had nothing of its own. */
static rt_timing_timer_stats subtract_own_part(rt_timing_timer_stats earlier,
                                               const rt_timing_timer_stats *later)
{
    if (earlier.count < 0 && later->count >= 0 && earlier.self_ns == 0 &&
        earlier.total_ns == earlier.table_ns)
        earlier.count = earlier.total_ns = earlier.wall_ns = earlier.longest_ns = 0;
    return earlier;
}

static void subtract_timers(const struct subtraction *job)
{
    for (int i = 0; i < job->change->timer_count; i++) {
        if (job->earlier_timers[i] < 0)
            continue;
        rt_timing_timer_stats *timer = &job->change->timers[i];
        const rt_timing_timer_stats own =
            subtract_own_part(job->earlier->timers[job->earlier_timers[i]], timer);
        const rt_timing_timer_stats *earlier = &own;
        int64_t error_ns = rtt_error_between(rtt_error_of(timer), rtt_error_of(earlier));
        rtt_combine_timer(timer, earlier, rtt_figure_less);
        timer->error_ns = timer->estimated_ns == 0 ? 0 : error_ns;
        /* No subject gained more than it had in the end, or than its timer gained. */
        if (timer->total_ns >= 0 && timer->total_ns < timer->subject_floor_ns)
            timer->subject_floor_ns = timer->total_ns;
        timer->longest_ns = subtract_longest(timer, earlier->longest_ns);
        if (timer->histogram && earlier->histogram &&
            timer->histogram->is_wall == earlier->histogram->is_wall)
            subtract_histogram((rt_timing_histogram *)timer->histogram, earlier->histogram);
    }
}

struct subtracted_node {
    rt_timing_node_stats path;
    int earlier, position;
    bool changed;
};

static int subtract_find_path(const struct subtraction *job, const struct subtracted_node *nodes,
                              const rt_timing_node_stats *path)
{
    int parent = path->parent < 0 ? -1 : nodes[path->parent].earlier;
    int timer = path->timer < 0 ? path->timer : job->earlier_timers[path->timer];
    if ((path->parent >= 0 && parent < 0) || (path->timer >= 0 && timer < 0))
        return -1;
    return rtt_store_find(job->earlier, RTT_LIST_NODES, rtt_node_key(parent, timer));
}

static bool subtract_nodes(const struct subtraction *job)
{
    int count = job->later->node_count;
    struct subtracted_node *nodes = calloc(count + 1, sizeof *nodes);
    if (!nodes)
        return false;
    for (int i = 0; i < count; i++) {
        nodes[i].path = job->later->nodes[i];
        nodes[i].earlier = subtract_find_path(job, nodes, &nodes[i].path);
        if (nodes[i].earlier >= 0)
            rtt_combine_node(&nodes[i].path, &job->earlier->nodes[nodes[i].earlier],
                             rtt_figure_less);
    }
    for (int i = count - 1; i >= 0; i--) {
        const rt_timing_node_stats *path = &nodes[i].path;
        nodes[i].changed |= path->count > 0 || path->total_ns > 0 || path->wall_ns > 0;
        if (path->parent >= 0)
            nodes[path->parent].changed |= nodes[i].changed;
    }
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        if (!nodes[i].changed)
            continue;
        if (nodes[i].path.parent >= 0)
            nodes[i].path.parent = nodes[nodes[i].path.parent].position;
        nodes[i].position = rtt_snapshot_add_path(job->change, &nodes[i].path);
        ok = nodes[i].position >= 0;
    }
    free(nodes);
    return ok;
}

/* The position in the earlier snapshot of the entry that has this one in the later, or -1. */
static int subtract_find(const struct subtraction *job, enum rtt_list list, int position)
{
    return rtt_store_find(job->earlier, list, job->later->store->lists[list].entries[position].key);
}

static void subtract_counters(const struct subtraction *job)
{
    for (int i = 0; i < job->change->counter_count; i++) {
        int earlier = subtract_find(job, RTT_LIST_COUNTERS, i);
        int64_t *value = &job->change->counters[i].value;
        if (earlier >= 0)
            *value = (int64_t)((uint64_t)*value - job->earlier->counters[earlier].value);
    }
}

static bool subtract_subjects(const struct subtraction *job)
{
    for (int i = 0; i < job->later->subject_count; i++) {
        rt_timing_subject_stats change = job->later->subjects[i];
        struct rtt_key key = {change.key, job->earlier_timers[change.timer]};
        int earlier = rtt_store_find(job->earlier, RTT_LIST_SUBJECTS, key);
        if (earlier >= 0) {
            change.count = rtt_figure_less(change.count, job->earlier->subjects[earlier].count);
            change.total_ns =
                rtt_figure_less(change.total_ns, job->earlier->subjects[earlier].total_ns);
        }
        if (change.count == 0 && change.total_ns == 0)
            continue;
        rt_timing_subject_stats *added =
            rtt_snapshot_subject(job->change, change.timer, change.key);
        if (!added)
            return false;
        added->count = change.count;
        added->total_ns = change.total_ns;
    }
    return true;
}

static void subtract_thread_times(rt_timing_thread_stats *change,
                                  const rt_timing_thread_stats *earlier)
{
    int64_t threads = change->threads;
    rtt_combine_thread(change, earlier, rtt_figure_less);
    change->threads = threads;
}

static const rt_timing_thread_stats *subtract_thread_in(const rt_timing_snapshot *snapshot,
                                                        int64_t id)
{
    int position = rtt_store_find(snapshot, RTT_LIST_THREADS, (struct rtt_key){"", id});
    return rt_timing_snapshot_thread(snapshot, position);
}

static int64_t subtract_smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The most that a thread can have had which the snapshot sums under "other threads". */
static int64_t subtract_unlisted_bound(const rt_timing_snapshot *snapshot)
{
    int64_t bound_ns = subtract_thread_in(snapshot, 0) ? INT64_MAX : 0;
    for (int i = 0; i < snapshot->thread_count; i++)
        bound_ns = subtract_smaller(bound_ns, snapshot->threads[i].cpu_ns);
    return bound_ns;
}

/* A thread that only the later snapshot lists may have had time before, among the "other threads".
 * It is given what it surely gained, and they are given the rest. */
static void subtract_newly_listed(rt_timing_thread_stats *change, int64_t bound_ns,
                                  rt_timing_thread_stats *others)
{
    const rt_timing_thread_stats doubt = {.cpu_ns = subtract_smaller(bound_ns, change->cpu_ns),
                                          .unattributed_ns =
                                              subtract_smaller(bound_ns, change->unattributed_ns)};
    subtract_thread_times(change, &doubt);
    change->unattributed_ns = subtract_smaller(change->unattributed_ns, change->cpu_ns);
    rtt_combine_thread(others, &doubt, rtt_figure_sum);
}

static bool subtract_list_thread(rt_timing_snapshot *snapshot, const rt_timing_thread_stats *change,
                                 int64_t *threads_that_ran)
{
    if (change->cpu_ns == 0)
        return true;
    rt_timing_thread_stats *added = rtt_snapshot_thread(snapshot, change->id, change->name);
    if (added)
        rtt_combine_thread(added, change, rtt_figure_sum);
    *threads_that_ran = rtt_figure_sum(*threads_that_ran, change->threads);
    return added != NULL;
}

static bool subtract_threads(const struct subtraction *job)
{
    const rt_timing_thread_stats *later_others = subtract_thread_in(job->later, 0);
    rt_timing_thread_stats others = later_others ? *later_others : (rt_timing_thread_stats){0};
    int64_t threads_that_ran = 0, bound_ns = subtract_unlisted_bound(job->earlier);
    for (int i = 0; i < job->later->thread_count; i++) {
        rt_timing_thread_stats change = job->later->threads[i];
        if (change.id == 0)
            continue;
        const rt_timing_thread_stats *earlier = subtract_thread_in(job->earlier, change.id);
        if (earlier)
            subtract_thread_times(&change, earlier);
        else if (bound_ns > 0)
            subtract_newly_listed(&change, bound_ns, &others);
        if (!subtract_list_thread(job->change, &change, &threads_that_ran))
            return false;
    }
    /* The later "other threads" include those that only the earlier snapshot lists. */
    for (int i = 0; i < job->earlier->thread_count; i++) {
        const rt_timing_thread_stats *earlier = &job->earlier->threads[i];
        if (earlier->id == 0)
            rtt_combine_thread(&others, earlier, rtt_figure_less);
        else if (later_others && !subtract_thread_in(job->later, earlier->id))
            subtract_thread_times(&others, earlier);
    }
    if (!subtract_list_thread(job->change, &others, &threads_that_ran))
        return false;
    if (threads_that_ran > 0)
        job->change->totals.threads = threads_that_ran;
    return true;
}

static bool subtract_tasks(const struct subtraction *job)
{
    for (int i = 0; i < job->later->task_count; i++) {
        rt_timing_task_stats change = job->later->tasks[i];
        int earlier = subtract_find(job, RTT_LIST_TASKS, i);
        if (earlier >= 0) {
            const rt_timing_task_stats *before = &job->earlier->tasks[earlier];
            change.count = rtt_figure_less(change.count, before->count);
            change.total_ns = rtt_figure_less(change.total_ns, before->total_ns);
            if (!RTT_MINIMAL) {
                change.estimated_ns = rtt_figure_less(change.estimated_ns, before->estimated_ns);
                change.error_ns = rtt_figure_less(change.error_ns, before->error_ns);
            }
        }
        if (change.count == 0 && change.estimated_ns <= 0)
            continue;
        rt_timing_task_stats *added = rtt_snapshot_task(job->change, change.function,
                                                        change.priority, change.kind, change.type);
        if (!added)
            return false;
        change.function = added->function;
        *added = change;
    }
    return true;
}

static bool subtract_problems(const struct subtraction *job)
{
    for (int i = 0; i < job->later->problem_count; i++) {
        rt_timing_problem change = job->later->problems[i];
        int earlier = subtract_find(job, RTT_LIST_PROBLEMS, i);
        if (earlier >= 0)
            change.count = rtt_figure_less(change.count, job->earlier->problems[earlier].count);
        if (change.count == 0)
            continue;
        rt_timing_problem *added = rtt_snapshot_problem(job->change, change.kind, change.message);
        if (!added)
            return false;
        added->count = change.count;
    }
    return true;
}

/* The change starts where the earlier snapshot ends. Of two that start at different moments, as
 * two processes do, the difference belongs to no stretch of time. */
static bool subtract_times(const struct subtraction *job, const int *timers)
{
    rt_timing_snapshot *change = job->change;
    int64_t start_ns = rtt_snapshot_start(job->later), cut_ns = rtt_snapshot_length(job->earlier);
    change->started_ns = change->length_ns = RT_TIMING_UNKNOWN;
    if (start_ns != rtt_snapshot_start(job->earlier) || cut_ns < 0)
        return true;
    change->started_ns = rtt_figure_sum(start_ns, cut_ns);
    change->length_ns = rtt_figure_less(rtt_snapshot_length(job->later), cut_ns);
    const struct rtt_transfer transfer = {change, job->later, timers, -cut_ns};
    return rtt_transfer_worst_runs(&transfer) &&
           (job->later->span_count == 0 || rtt_cut_history(&transfer));
}

static bool subtract_all(const struct subtraction *job, const int *timers)
{
    rt_timing_snapshot *change = job->change;
    if (!rtt_merge_header(change, job->later) || !rtt_merge_counters(change, job->later) ||
        !rtt_merge_timeline(change, job->later, timers, job->earlier->taken_ns))
        return false;
    change->dropped_events = rtt_figure_less(change->dropped_events, job->earlier->dropped_events);
    rtt_combine_totals(&change->totals, &job->earlier->totals, rtt_figure_less);
    subtract_timers(job);
    subtract_counters(job);
    return subtract_nodes(job) && subtract_subjects(job) && subtract_threads(job) &&
           subtract_tasks(job) && subtract_problems(job) && subtract_times(job, timers) &&
           rtt_snapshot_trim(change);
}

rt_timing_snapshot *rtt_snapshot_subtract(const rt_timing_snapshot *later,
                                          const rt_timing_snapshot *earlier)
{
    if (!later || !earlier || !rtt_clocks_agree(later, earlier)) {
        errno = EINVAL;
        return NULL;
    }
    rt_timing_snapshot *change = rtt_snapshot_new();
    int *timers = change ? rtt_merge_timers(change, later) : NULL;
    int *earlier_timers = rtt_snapshot_match_timers(later, earlier);
    struct subtraction job = {change, later, earlier, earlier_timers};
    bool ok = timers && earlier_timers && subtract_all(&job, timers);
    free(timers);
    free(earlier_timers);
    if (ok)
        return change;
    rtt_snapshot_free(change);
    errno = ENOMEM;
    return NULL;
}

rt_timing_snapshot *rt_timing_snapshot_subtract(const rt_timing_snapshot *later,
                                                const rt_timing_snapshot *earlier)
{
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    rt_timing_snapshot *change = rtt_snapshot_subtract(later, earlier);
    rtt_restore_signals(&mask);
    return change;
}
