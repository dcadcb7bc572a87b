#include "platform/platform.h"
#include "snapshot/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MERGE_MAX_EVENTS = 1 << 26 };

void rtt_combine_totals(rt_timing_totals *to, const rt_timing_totals *other, rtt_combiner combine)
{
    to->elapsed_ns = combine(to->elapsed_ns, other->elapsed_ns);
    to->cpu_ns = combine(to->cpu_ns, other->cpu_ns);
    to->unattributed_ns = combine(to->unattributed_ns, other->unattributed_ns);
    to->process_cpu_ns = combine(to->process_cpu_ns, other->process_cpu_ns);
    to->user_ns = combine(to->user_ns, other->user_ns);
    to->system_ns = combine(to->system_ns, other->system_ns);
    to->bytes = combine(to->bytes, other->bytes);
    to->before_first_probe_ns = combine(to->before_first_probe_ns, other->before_first_probe_ns);
}

void rtt_combine_timer(rt_timing_timer_stats *to, const rt_timing_timer_stats *other,
                       rtt_combiner combine)
{
    to->count = combine(to->count, other->count);
    to->total_ns = combine(to->total_ns, other->total_ns);
    to->self_ns = combine(to->self_ns, other->self_ns);
    to->table_ns = combine(to->table_ns, other->table_ns);
    to->wall_ns = combine(to->wall_ns, other->wall_ns);
    to->self_wall_ns = combine(to->self_wall_ns, other->self_wall_ns);
    to->user_ns = combine(to->user_ns, other->user_ns);
    to->system_ns = combine(to->system_ns, other->system_ns);
    to->bytes = combine(to->bytes, other->bytes);
    to->error_ns = combine(rtt_error_of(to), rtt_error_of(other));
    to->estimated_ns = combine(to->estimated_ns, other->estimated_ns);
    to->probe_ns = combine(to->probe_ns, other->probe_ns);
}

void rtt_combine_node(rt_timing_node_stats *to, const rt_timing_node_stats *other,
                      rtt_combiner combine)
{
    to->count = combine(to->count, other->count);
    to->total_ns = combine(to->total_ns, other->total_ns);
    to->self_ns = combine(to->self_ns, other->self_ns);
    to->wall_ns = combine(to->wall_ns, other->wall_ns);
    to->estimated_ns = combine(to->estimated_ns, other->estimated_ns);
}

void rtt_combine_thread(rt_timing_thread_stats *to, const rt_timing_thread_stats *other,
                        rtt_combiner combine)
{
    to->threads = combine(to->threads, other->threads);
    to->cpu_ns = combine(to->cpu_ns, other->cpu_ns);
    to->unattributed_ns = combine(to->unattributed_ns, other->unattributed_ns);
}

bool rtt_clocks_agree(const rt_timing_snapshot *a, const rt_timing_snapshot *b)
{
    return (strcmp(a->totals.clock, "wall") == 0) == (strcmp(b->totals.clock, "wall") == 0);
}

static int64_t merge_larger(int64_t a, int64_t b)
{
    if (a < 0 || b < 0)
        return RT_TIMING_UNKNOWN;
    return a > b ? a : b;
}

/* Replaces borrowed text, which may be NULL, by the snapshot's own copy. */
static bool merge_own_text(rt_timing_snapshot *snapshot, const char **text)
{
    if (!*text)
        return true;
    *text = rtt_snapshot_text(snapshot, *text);
    return *text != NULL;
}

bool rtt_snapshot_set_origin(rt_timing_snapshot *snapshot, const struct rtt_origin *origin)
{
    if (RTT_MINIMAL)
        return true;
    struct rtt_origin *own = &snapshot->origin;
    *own = *origin;
    return merge_own_text(snapshot, &own->command) && merge_own_text(snapshot, &own->host) &&
           merge_own_text(snapshot, &own->date) && merge_own_text(snapshot, &own->label);
}

static bool merge_origins(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    return RTT_MINIMAL || rtt_failure_of(&into->origin) || !rtt_failure_of(&from->origin) ||
           rtt_snapshot_set_origin(into, &from->origin);
}

bool rtt_merge_header(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    into->totals = from->totals;
    into->program = from->program;
    into->process = from->process;
    into->taken_ns = from->taken_ns;
    into->started_ns = from->started_ns;
    into->length_ns = from->length_ns;
    into->clock_step_ns = from->clock_step_ns;
    return rtt_snapshot_set_origin(into, &from->origin) &&
           merge_own_text(into, &into->totals.clock) &&
           merge_own_text(into, &into->totals.source) && merge_own_text(into, &into->program);
}

static void merge_totals(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    rt_timing_totals *totals = &into->totals;
    rtt_combine_totals(totals, &from->totals, rtt_figure_sum);
    totals->threads = rtt_figure_sum(totals->threads, from->totals.threads);
    totals->processes = rtt_figure_sum(totals->processes, from->totals.processes);
    if (strcmp(totals->clock, from->totals.clock) != 0)
        totals->clock = "process-cpu";
    if (strcmp(totals->source, from->totals.source) != 0)
        totals->source = "mixed";
    if (from->clock_step_ns && (!into->clock_step_ns || from->clock_step_ns > into->clock_step_ns))
        into->clock_step_ns = from->clock_step_ns;
    if (into->program && (!from->program || strcmp(into->program, from->program) != 0))
        into->program = NULL;
    if (into->process != from->process)
        into->process = RT_TIMING_UNKNOWN;
    into->taken_ns = merge_larger(into->taken_ns, from->taken_ns);
}

/* CPU time and wall time are never added: of two kinds of histogram, the first stays. */
bool rtt_merge_histogram(rt_timing_snapshot *into, int timer, const rt_timing_histogram *from)
{
    rt_timing_histogram *histogram = rtt_snapshot_histogram(into, timer, from->is_wall);
    if (!histogram || histogram->is_wall != from->is_wall)
        return histogram != NULL;
    histogram->longest_ns = merge_larger(histogram->longest_ns, from->longest_ns);
    histogram->sum_ns = rtt_figure_sum(histogram->sum_ns, from->sum_ns);
    for (int i = 0; i < RTT_HISTOGRAM_BUCKETS; i++)
        histogram->buckets[i] = rtt_figure_sum(histogram->buckets[i], from->buckets[i]);
    return true;
}

static bool merge_new_timer(rt_timing_snapshot *into, const rt_timing_timer_stats *from)
{
    rt_timing_timer_stats *timer = rtt_snapshot_add_timer(into, from->name, from->label);
    if (!timer)
        return false;
    rt_timing_timer_stats named = *timer;
    *timer = *from;
    timer->name = named.name;
    timer->label = named.label;
    timer->histogram = NULL;
    timer->location = named.location;
    return true;
}

bool rtt_merge_timer(rt_timing_snapshot *into, int *position, const rt_timing_timer_stats *from)
{
    if (*position >= 0) {
        rt_timing_timer_stats *known = &into->timers[*position];
        rtt_combine_timer(known, from, rtt_figure_sum);
        known->longest_ns = merge_larger(known->longest_ns, from->longest_ns);
        known->subject_floor_ns = rtt_figure_sum(known->subject_floor_ns, from->subject_floor_ns);
        known->enabled |= from->enabled;
        known->options |= from->options;
        known->roles |= from->roles;
    } else if (merge_new_timer(into, from)) {
        *position = into->timer_count - 1;
    } else {
        return false;
    }
    if (from->histogram && !rtt_merge_histogram(into, *position, from->histogram))
        return false;
    rt_timing_location *location = &into->timers[*position].location;
    if (location->file)
        return true;
    *location = from->location;
    return merge_own_text(into, &location->file) && merge_own_text(into, &location->function);
}

int *rtt_merge_timers(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    int first_new = into->timer_count;
    int *positions = rtt_snapshot_match_timers(from, into);
    if (!positions)
        return NULL;
    for (int i = 0; i < from->timer_count; i++) {
        if (!rtt_merge_timer(into, &positions[i], &from->timers[i])) {
            free(positions);
            return NULL;
        }
    }
    for (int i = 0; i < from->timer_count; i++)
        if (positions[i] >= first_new && from->timers[i].parent >= 0)
            into->timers[positions[i]].parent = positions[from->timers[i].parent];
    return positions;
}

static bool merge_nodes(rt_timing_snapshot *into, const rt_timing_snapshot *from, const int *timers)
{
    int *positions = calloc(from->node_count + 1, sizeof *positions);
    bool ok = positions != NULL;
    for (int i = 0; ok && i < from->node_count; i++) {
        rt_timing_node_stats path = from->nodes[i];
        if (path.parent >= 0)
            path.parent = positions[path.parent];
        if (path.timer != RT_TIMING_FOLDED)
            path.timer = timers[path.timer];
        positions[i] = rtt_snapshot_add_path(into, &path);
        ok = positions[i] >= 0;
    }
    free(positions);
    return ok;
}

bool rtt_merge_counters(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    for (int i = 0; i < from->counter_count; i++) {
        const rt_timing_counter_stats *other = &from->counters[i];
        rt_timing_counter_stats *counter = rtt_snapshot_counter(into, other->name);
        if (!counter)
            return false;
        counter->unit = other->unit;
        counter->is_gauge = other->is_gauge;
        counter->roles |= other->roles;
        counter->peak = merge_larger(counter->peak, other->peak);
        counter->value = rtt_value_sum(counter->value, other->value);
    }
    return true;
}

static bool merge_subjects(rt_timing_snapshot *into, const rt_timing_snapshot *from,
                           const int *timers)
{
    for (int i = 0; i < from->subject_count; i++) {
        const rt_timing_subject_stats *other = &from->subjects[i];
        if (timers[other->timer] < 0)
            continue;
        rt_timing_subject_stats *subject =
            rtt_snapshot_subject(into, timers[other->timer], other->key);
        if (!subject)
            return false;
        subject->count = rtt_figure_sum(subject->count, other->count);
        subject->total_ns = rtt_figure_sum(subject->total_ns, other->total_ns);
    }
    return true;
}

static bool merge_threads(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    for (int i = 0; i < from->thread_count; i++) {
        const rt_timing_thread_stats *other = &from->threads[i];
        rt_timing_thread_stats *thread = rtt_snapshot_thread(into, other->id, other->name);
        if (!thread)
            return false;
        rtt_combine_thread(thread, other, rtt_figure_sum);
    }
    return true;
}

static bool merge_tasks(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    for (int i = 0; i < from->task_count; i++) {
        const rt_timing_task_stats *other = &from->tasks[i];
        rt_timing_task_stats *task =
            rtt_snapshot_task(into, other->function, other->priority, other->kind, other->type);
        if (!task)
            return false;
        task->count = rtt_figure_sum(task->count, other->count);
        task->total_ns = rtt_figure_sum(task->total_ns, other->total_ns);
        task->estimated_ns = rtt_figure_sum(task->estimated_ns, other->estimated_ns);
        task->error_ns = rtt_figure_sum(task->error_ns, other->error_ns);
    }
    return true;
}

static bool merge_problems(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    for (int i = 0; i < from->problem_count; i++) {
        const rt_timing_problem *other = &from->problems[i];
        rt_timing_problem *problem = rtt_snapshot_problem(into, other->kind, other->message);
        if (!problem)
            return false;
        problem->count = rtt_figure_sum(problem->count, other->count);
    }
    return true;
}

bool rtt_merge_timeline(rt_timing_snapshot *into, const rt_timing_snapshot *from, const int *timers,
                        int64_t since_ns)
{
    if (RTT_MINIMAL)
        return true;
    into->has_timeline |= from->has_timeline;
    into->dropped_events = rtt_figure_sum(into->dropped_events, from->dropped_events);
    int first_track = into->track_count;
    for (int i = 0; i < from->track_count; i++) {
        struct rtt_track *track = rtt_snapshot_add_track(into, from->tracks[i].name);
        if (!track)
            return false;
        const char *name = track->name;
        *track = from->tracks[i];
        track->name = name;
    }
    for (int i = 0; i < from->event_count; i++) {
        const struct rtt_event *other = &from->events[i];
        if (other->start_ns < since_ns ||
            (other->kind == RTT_EVENT_ZONE && timers[other->what] < 0))
            continue;
        if (into->event_count == MERGE_MAX_EVENTS) {
            into->dropped_events = rtt_figure_sum(into->dropped_events, 1);
            continue;
        }
        struct rtt_event *event = rtt_snapshot_add_event(into);
        if (!event)
            return false;
        *event = *other;
        event->track += first_track;
        event->what = other->kind == RTT_EVENT_ZONE ? timers[other->what]
                                                    : rtt_counter_in(into, from, other->what);
        if (!merge_own_text(into, &event->text))
            return false;
    }
    return true;
}

bool rtt_merge_other_lists(const struct rtt_transfer *transfer)
{
    rt_timing_snapshot *into = transfer->into;
    const rt_timing_snapshot *from = transfer->from;
    return rtt_merge_counters(into, from) && merge_subjects(into, from, transfer->timers) &&
           merge_threads(into, from) && merge_tasks(into, from) && merge_problems(into, from) &&
           rtt_merge_timeline(into, from, transfer->timers, INT64_MIN) &&
           rtt_transfer_worst_runs(transfer);
}

static bool merge_lists(rt_timing_snapshot *into, const rt_timing_snapshot *from, int64_t shift_ns,
                        bool (*add_history)(const struct rtt_transfer *))
{
    int *timers = rtt_merge_timers(into, from);
    const struct rtt_transfer transfer = {into, from, timers, shift_ns};
    bool ok = timers && merge_nodes(into, from, timers) && rtt_merge_other_lists(&transfer) &&
              (into->totals.processes <= 1 || rtt_merge_ranges(&transfer)) &&
              (into->span_count + from->span_count == 0 || add_history(&transfer));
    free(timers);
    return ok;
}

static void merge_delay(rt_timing_snapshot *snapshot, int64_t delay_ns)
{
    for (int i = 0; i < snapshot->worst_run_count; i++)
        snapshot->worst_runs[i].start_ns =
            rtt_figure_sum(snapshot->worst_runs[i].start_ns, delay_ns);
    for (int i = 0; i < snapshot->span_count; i++) {
        rt_timing_span *span = &snapshot->spans[i].head;
        span->start_ns = rtt_figure_sum(span->start_ns, delay_ns);
        span->end_ns = rtt_figure_sum(span->end_ns, delay_ns);
    }
}

/* Makes `into` start with the earlier of the two, and returns how much later `from` starts. If
 * either start is unknown, they are taken to start together. */
static int64_t merge_starts(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    int64_t into_ns = rtt_snapshot_start(into), from_ns = rtt_snapshot_start(from);
    int64_t into_delay_ns = rtt_or_zero(rtt_figure_less(into_ns, from_ns));
    int64_t from_delay_ns = rtt_or_zero(rtt_figure_less(from_ns, into_ns));
    if (into_delay_ns > 0)
        merge_delay(into, into_delay_ns);
    into->length_ns = merge_larger(rtt_figure_sum(rtt_snapshot_length(into), into_delay_ns),
                                   rtt_figure_sum(rtt_snapshot_length(from), from_delay_ns));
    into->started_ns = into_ns < from_ns ? into_ns : from_ns;
    return from_delay_ns;
}

int rtt_snapshot_merge_into(rt_timing_snapshot *into, const rt_timing_snapshot *from)
{
    if (!rtt_clocks_agree(into, from))
        return EINVAL;
    if (from->span_count > 0 && into->span_count == 0 && !rtt_snapshot_continue_history(into, NULL))
        return ENOMEM;
    if (!rtt_begin_ranges(into) || !merge_origins(into, from))
        return ENOMEM;
    int64_t shift_ns = merge_starts(into, from);
    merge_totals(into, from);
    return merge_lists(into, from, shift_ns, rtt_merge_history) && rtt_snapshot_trim(into) ? 0
                                                                                           : ENOMEM;
}

rt_timing_snapshot *rtt_snapshot_copy(const rt_timing_snapshot *snapshot)
{
    rt_timing_snapshot *copy = rtt_snapshot_new();
    if (copy && rtt_merge_header(copy, snapshot) &&
        merge_lists(copy, snapshot, 0, rtt_copy_history))
        return copy;
    rtt_snapshot_free(copy);
    return NULL;
}

static rt_timing_snapshot *merge_two(const rt_timing_snapshot *a, const rt_timing_snapshot *b)
{
    if (!a || !b) {
        errno = EINVAL;
        return NULL;
    }
    rt_timing_snapshot *sum = rtt_snapshot_copy(a);
    int error = sum ? rtt_snapshot_merge_into(sum, b) : ENOMEM;
    if (!error)
        return sum;
    rtt_snapshot_free(sum);
    errno = error;
    return NULL;
}

rt_timing_snapshot *rt_timing_snapshot_merge(const rt_timing_snapshot *a,
                                             const rt_timing_snapshot *b)
{
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    rt_timing_snapshot *sum = merge_two(a, b);
    rtt_restore_signals(&mask);
    return sum;
}
