/* A stretch of a run. Its times go on counting from the start of the whole report. */
#include "emit.h"
#include "narrow/narrow.h"
#include "report/number.h"
#include "snapshot/store.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

struct window {
    int64_t from_ns, to_ns;
};

/* A thing that takes no time is in the window that begins with it. */
static bool overlaps(struct window window, int64_t start_ns, int64_t length_ns)
{
    return start_ns < window.to_ns &&
           (start_ns >= window.from_ns || rtt_value_sum(start_ns, length_ns) > window.from_ns);
}

static void keep_worst_runs(rt_timing_snapshot *snapshot, struct window window)
{
    int kept = 0;
    for (int i = 0; i < snapshot->worst_run_count; i++) {
        rt_timing_worst_run *run = &snapshot->worst_runs[i];
        if (overlaps(window, run->start_ns, rtt_or_zero(run->wall_ns)))
            snapshot->worst_runs[kept++] = *run;
        else
            rtt_free_worst_run(run);
    }
    snapshot->worst_run_count = kept;
}

/* A report that does not say when it started counts from its first event. */
static void keep_events(rt_timing_snapshot *snapshot, struct window window)
{
    int64_t origin_ns = rtt_snapshot_start(snapshot);
    if (origin_ns < 0) {
        origin_ns = INT64_MAX;
        for (int i = 0; i < snapshot->event_count; i++)
            if (snapshot->events[i].start_ns < origin_ns)
                origin_ns = snapshot->events[i].start_ns;
    }
    int kept = 0;
    for (int i = 0; i < snapshot->event_count; i++) {
        const struct rtt_event *event = &snapshot->events[i];
        if (overlaps(window, event->start_ns - origin_ns, event->duration_ns))
            snapshot->events[kept++] = *event;
    }
    snapshot->event_count = kept;
}

/* Each timer's error when the window begins, to be freed. */
static int64_t *errors_before(const rt_timing_snapshot *snapshot, struct window window)
{
    int64_t *errors = new_array(snapshot->timer_count, sizeof *errors);
    for (int i = 0; i < snapshot->span_count; i++) {
        const struct rtt_span *span = &snapshot->spans[i];
        if (overlaps(window, span->head.start_ns, span->head.end_ns - span->head.start_ns))
            break;
        for (const rt_timing_span_timer *it = span->timers; it < span->timers + span->timer_count;
             it++)
            errors[it->timer] = rtt_figure_sum(errors[it->timer], it->error_ns);
    }
    return errors;
}

/* Returns the stretch that the kept spans cover. Afterwards a gauge's value is its level then. */
static struct window keep_spans(rt_timing_snapshot *snapshot, struct window window)
{
    int kept = 0;
    for (int i = 0; i < snapshot->counter_count; i++) {
        snapshot->counters[i].value = 0;
        snapshot->counters[i].peak = RT_TIMING_UNKNOWN;
    }
    for (int i = 0; i < snapshot->span_count; i++) {
        struct rtt_span span = snapshot->spans[i];
        bool is_kept = overlaps(window, span.head.start_ns, span.head.end_ns - span.head.start_ns);
        for (int j = 0; j < span.head.counter_count && span.head.start_ns < window.to_ns; j++) {
            rt_timing_counter_stats *counter = &snapshot->counters[span.head.counters[j].position];
            if (counter->is_gauge)
                counter->value = span.head.counters[j].value;
            else if (is_kept)
                counter->value = rtt_value_sum(counter->value, span.head.counters[j].value);
        }
        if (is_kept)
            snapshot->spans[kept++] = span;
        else
            rtt_free_span(&span);
    }
    snapshot->span_count = kept;
    if (kept == 0)
        return window;
    return (struct window){snapshot->spans[0].head.start_ns, snapshot->spans[kept - 1].head.end_ns};
}

static int64_t zero_if_known(int64_t figure)
{
    return figure < 0 ? RT_TIMING_UNKNOWN : 0;
}

/* Readies the figures that spans hold for a new sum, and makes the others unknown. */
static void clear_timer(rt_timing_timer_stats *timer)
{
    timer->count = zero_if_known(timer->count);
    timer->self_ns = zero_if_known(timer->self_ns);
    timer->total_ns = zero_if_known(timer->total_ns);
    timer->table_ns = zero_if_known(timer->table_ns);
    timer->wall_ns = zero_if_known(timer->wall_ns);
    timer->estimated_ns = timer->error_ns = timer->subject_floor_ns = 0;
    timer->self_wall_ns = timer->longest_ns = timer->probe_ns = RT_TIMING_UNKNOWN;
    timer->user_ns = timer->system_ns = timer->bytes = RT_TIMING_UNKNOWN;
    /* An empty histogram still says by which time the worst runs are ranked. */
    if (timer->histogram)
        *(rt_timing_histogram *)timer->histogram = (rt_timing_histogram){
            .is_wall = timer->histogram->is_wall, .longest_ns = RT_TIMING_UNKNOWN};
}

static void add_span_timer(rt_timing_timer_stats *timer, const rt_timing_span_timer *part)
{
    timer->count = rtt_figure_sum(timer->count, part->count);
    timer->self_ns = rtt_figure_sum(timer->self_ns, part->self_ns);
    timer->total_ns = rtt_figure_sum(timer->total_ns, part->total_ns);
    timer->table_ns = rtt_figure_sum(timer->table_ns, part->table_ns);
    timer->wall_ns = rtt_figure_sum(timer->wall_ns, part->wall_ns);
    timer->estimated_ns = rtt_figure_sum(timer->estimated_ns, part->estimated_ns);
    timer->error_ns = rtt_figure_sum(timer->error_ns, part->error_ns);
}

static void sum_spans(rt_timing_snapshot *snapshot, struct window covered)
{
    static const enum rtt_list timeless[] = {RTT_LIST_NODES, RTT_LIST_SUBJECTS, RTT_LIST_THREADS,
                                             RTT_LIST_TASKS, RTT_LIST_RANGES};
    for (int i = 0; i < COUNT_OF(timeless); i++) {
        struct rtt_taken_list taken = rtt_store_take_list(snapshot, timeless[i]);
        rtt_store_free_taken(&taken);
    }
    for (int i = 0; i < snapshot->timer_count; i++)
        clear_timer(&snapshot->timers[i]);
    int64_t cpu_ns = 0, self_ns = 0;
    for (const struct rtt_span *span = snapshot->spans;
         span < snapshot->spans + snapshot->span_count; span++) {
        cpu_ns = rtt_figure_sum(cpu_ns, span->head.cpu_ns);
        for (int i = 0; i < span->timer_count; i++) {
            add_span_timer(&snapshot->timers[span->timers[i].timer], &span->timers[i]);
            self_ns = rtt_figure_sum(self_ns, rtt_or_zero(span->timers[i].self_ns));
        }
    }
    rt_timing_totals *totals = &snapshot->totals;
    snapshot->length_ns = covered.to_ns;
    totals->elapsed_ns =
        totals->processes > 1 ? RT_TIMING_UNKNOWN : covered.to_ns - covered.from_ns;
    totals->cpu_ns = cpu_ns;
    totals->unattributed_ns = rtt_figure_less(cpu_ns, self_ns);
    totals->process_cpu_ns = totals->before_first_probe_ns = totals->threads = RT_TIMING_UNKNOWN;
    totals->user_ns = totals->system_ns = totals->bytes = RT_TIMING_UNKNOWN;
}

static struct rtt_number seconds(int64_t ns)
{
    return rtt_decimal(ns, RTT_SECOND, 3);
}

/* Widens the window to whole spans. */
static bool narrow_sums(rt_timing_snapshot *snapshot, struct window *window)
{
    struct window asked = *window;
    int64_t end_ns = snapshot->spans[snapshot->span_count - 1].head.end_ns;
    int64_t *errors = errors_before(snapshot, asked);
    *window = keep_spans(snapshot, asked);
    sum_spans(snapshot, *window);
    for (int i = 0; i < snapshot->timer_count; i++) {
        int64_t *error_ns = &snapshot->timers[i].error_ns;
        *error_ns = rtt_error_between(rtt_figure_sum(errors[i], *error_ns), errors[i]);
    }
    free(errors);
    if (snapshot->span_count == 0)
        return fail("the history has no span in that time; it ends at %s s", seconds(end_ns).text);
    if (window->from_ns < asked.from_ns || window->to_ns > asked.to_ns)
        notice("this is the time from %s s to %s s, as the history's spans cannot be divided",
               seconds(window->from_ns).text, seconds(window->to_ns).text);
    return true;
}

bool narrow_to_window(rt_timing_snapshot *snapshot, const struct options *options,
                      const struct rtt_format *format)
{
    struct window window = {options->from_ns, options->to_ns};
    if (!options->has_window)
        return true;
    /* These formats show single runs, which have times of their own. */
    bool needs_sums =
        !is_format(format, "worst") && !(is_format(format, "trace") && snapshot->has_timeline);
    if (needs_sums && snapshot->span_count == 0)
        return fail(
            "--from and --to need a history, and this report has only sums; RT_TIMING_HISTORY=1s "
            "keeps one, as does a file with a process's periodic JSON reports");
    if (needs_sums && !narrow_sums(snapshot, &window))
        return false;
    keep_worst_runs(snapshot, window);
    keep_events(snapshot, window);
    return true;
}
