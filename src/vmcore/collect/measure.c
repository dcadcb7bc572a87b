/* Measuring one piece of work: a capture at each end, and their difference. */
#include "collect/capture.h"
#include "collect/spans.h"
#include "collect/take.h"
#include "probe/first-use.h"
#include "probe/gate.h"

#include <errno.h>

struct rt_timing_measurement {
    struct rtt_capture begin;
    const struct rtt_record *record; /* NULL for the whole process */
    unsigned forks;
    bool has_callbacks;
};

rt_timing_measurement *rt_timing_measure_begin(enum rt_timing_scope scope)
{
    rtt_start();
    bool has_callbacks = scope != RT_TIMING_PROCESS || rtt_run_callbacks();
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    struct rtt_record *record = rtt_enter();
    if (record)
        rtt_leave(record);
    rt_timing_measurement *measurement = record ? malloc(sizeof *measurement) : NULL;
    if (measurement) {
        measurement->record = scope == RT_TIMING_PROCESS ? NULL : record;
        measurement->forks = rtt_forks();
        measurement->has_callbacks = has_callbacks;
    }
    if (measurement && !rtt_capture(&measurement->begin, measurement->record)) {
        free(measurement);
        measurement = NULL;
    }
    rtt_restore_signals(&mask);
    if (!measurement)
        errno = ENOMEM;
    return measurement;
}

/* A set of timers that is being made, in no order and with repeats. */
struct measure_set {
    struct rtt_timer_set timers;
    int room;
    bool has_failed;
};

/* With it come its totals, and the earlier timers of its name, on which its suffix depends. */
static void measure_include(struct measure_set *set, int index)
{
    struct rtt_timer_set *timers = &set->timers;
    for (; index >= 0 && !set->has_failed; index = rtt_timer(index)->total) {
        for (int namesake = index; namesake >= 0; namesake = rtt_timer(namesake)->namesake - 1) {
            if (timers->count == set->room) {
                set->room = 2 * set->room + 16;
                int *indexes = realloc(timers->indexes, set->room * sizeof *indexes);
                set->has_failed = !indexes;
                if (!indexes)
                    return;
                timers->indexes = indexes;
            }
            timers->indexes[timers->count++] = namesake;
        }
    }
}

static int measure_compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

/* The timers that the capture's one thread has used, and those that a summary speaks of. */
static struct measure_set measure_used_timers(const struct rtt_capture *capture)
{
    struct measure_set set = {0};
    for (size_t i = 0; i < capture->node_count; i++)
        measure_include(&set, capture->nodes[i].timer);
    for (size_t i = 0; i < capture->row_count; i++)
        measure_include(&set, capture->rows[i].timer);
    for (int i = rtt_newest_with_role(); i >= 0; i = rtt_timer(i)->older_with_role - 1)
        measure_include(&set, i);
    int *indexes = set.timers.indexes, count = set.timers.count;
    if (count == 0)
        return set;
    qsort(indexes, count, sizeof *indexes, measure_compare);
    set.timers.count = 1;
    for (int i = 1; i < count; i++)
        if (indexes[i] != indexes[i - 1])
            indexes[set.timers.count++] = indexes[i];
    return set;
}

/* What a thread's measurement says, when asked by name, of a timer that it has left out. */
static const rt_timing_timer_stats *measure_find_idle(const char *name)
{
    int index = rtt_find_timer(name);
    for (int row = 0; index < 0 && row < RT_TIMING_N; row++)
        if (strcmp(rtt_timer(row)->name, name) == 0)
            index = row;
    if (index < 0)
        return NULL;
    struct rtt_timer *timer = rtt_timer(index);
    if (!RTT_PEEK(timer->idle_stats)) {
        rtt_lock();
        rt_timing_timer_stats *stats = rtt_arena_alloc(&rtt_registry_arena, sizeof *stats);
        if (stats) {
            *stats = rtt_idle_timer(index);
            RTT_PUT(timer->idle_stats, stats);
        }
        rtt_unlock();
    }
    return RTT_PEEK(timer->idle_stats);
}

/* A thread that makes its first probe during a measurement brings all its earlier time along. */
static void measure_trim_newcomers(rt_timing_totals *totals)
{
    int64_t excess_ns = totals->cpu_ns - totals->process_cpu_ns;
    if (totals->process_cpu_ns < 0 || rtt_source.counts_wall ||
        excess_ns > totals->unattributed_ns || excess_ns <= totals->process_cpu_ns / 10)
        return;
    totals->cpu_ns -= excess_ns;
    totals->unattributed_ns -= excess_ns;
    totals->before_first_probe_ns = rtt_figure_less(totals->before_first_probe_ns, excess_ns);
}

static rt_timing_snapshot *measure_change(rt_timing_measurement *measurement,
                                          const struct rtt_record *only,
                                          const struct rtt_history *history)
{
    struct rtt_capture end;
    if (!rtt_capture(&end, only))
        return NULL;
    struct measure_set set =
        only ? measure_used_timers(&end) : (struct measure_set){.timers = rtt_all_timers(&end)};
    rt_timing_snapshot *later = set.has_failed ? NULL : rtt_derive(&end, &set.timers, true);
    if (later &&
        (!rtt_collect_worst_runs(later, &set.timers, only, measurement->begin.snapshot->taken_ns) ||
         !rtt_add_history(later, history))) {
        rtt_snapshot_free(later);
        later = NULL;
    }
    rt_timing_snapshot *change = later;
    /* In a child, all that there is to measure came after the fork. */
    if (later && measurement->forks == rtt_forks()) {
        rt_timing_snapshot *earlier = rtt_derive(&measurement->begin, &set.timers, true);
        change = earlier ? rtt_snapshot_subtract(later, earlier) : NULL;
        rtt_snapshot_free(earlier);
        rtt_snapshot_free(later);
    }
    rtt_capture_free(&end);
    free(set.timers.indexes);
    return change;
}

rt_timing_snapshot *rt_timing_measure_end(rt_timing_measurement *measurement)
{
    if (!measurement)
        return NULL;
    const struct rtt_record *only = measurement->forks == rtt_forks() ? measurement->record : NULL;
    bool has_callbacks = (only || rtt_run_callbacks()) && measurement->has_callbacks;
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    const struct rtt_history *history = only ? NULL : rtt_hold_history();
    rt_timing_snapshot *change = measure_change(measurement, only, history);
    rtt_release_history(history);
    rtt_capture_free(&measurement->begin);
    free(measurement);
    if (change && (!rtt_snapshot_trim(change) ||
                   (!has_callbacks && !rtt_add_problem(change, RTT_CALLBACKS_SKIPPED, 1)))) {
        rtt_snapshot_free(change);
        change = NULL;
    }
    rtt_restore_signals(&mask);
    if (!change) {
        errno = ENOMEM;
        return NULL;
    }
    change->find_left_out = only ? measure_find_idle : NULL;
    measure_trim_newcomers(&change->totals);
    return change;
}
