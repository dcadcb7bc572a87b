/* Snapshots of the running process, the reset, and measurements. */
#include "collect/take.h"

#include "collect/capture.h"
#include "probe/counter.h"
#include "probe/selection.h"
#include "probe/timeline.h"
#include "start.h"

#include <errno.h>
#include <stdlib.h>

enum { TAKE_MAX_COLLECTORS = 8 };

struct rt_timing_measurement {
    struct rtt_capture begin;
    const struct rtt_record *record; /* NULL for the whole process */
    unsigned forks;
};

/* Guards the rest, and is held while the collectors run. */
static pthread_mutex_t take_lock = PTHREAD_MUTEX_INITIALIZER;
static struct take_collector {
    void (*collect)(void *data);
    void *data;
} take_collectors[TAKE_MAX_COLLECTORS];
static rt_timing_snapshot *take_baseline; /* as of the last reset */
static unsigned take_forks;

void rtt_lock_snapshots(void)
{
    rtt_start();
    pthread_mutex_lock(&take_lock);
}

void rtt_unlock_snapshots(void)
{
    pthread_mutex_unlock(&take_lock);
}

int rt_timing_on_snapshot(void (*collect)(void *data), void *data)
{
    bool done = !collect;
    rtt_lock_snapshots();
    for (struct take_collector *it = take_collectors; it < take_collectors + TAKE_MAX_COLLECTORS;
         it++) {
        if (!collect && it->data == data) {
            it->collect = NULL;
        } else if (!done && !it->collect) {
            it->data = data;
            atomic_signal_fence(memory_order_release); /* Another thread may fork here. */
            it->collect = collect;
            done = true;
        }
    }
    rtt_unlock_snapshots();
    return done ? 0 : rtt_fail(ENOSPC);
}

static void take_lock_and_collect(void)
{
    rtt_lock_snapshots();
    for (int i = 0; i < TAKE_MAX_COLLECTORS; i++)
        if (take_collectors[i].collect)
            take_collectors[i].collect(take_collectors[i].data);
}

static rt_timing_snapshot *take_since_start(bool with_cacao_rows, bool with_timeline)
{
    struct rtt_capture capture;
    if (!rtt_capture(&capture, NULL))
        return NULL;
    int first_timer = with_cacao_rows || rtt_capture_feeds_cacao(&capture) ? 0 : RT_TIMING_N;
    rt_timing_snapshot *snapshot = rtt_derive(&capture, first_timer);
    if (!snapshot || !with_timeline || rtt_timeline_collect(snapshot, first_timer))
        return snapshot;
    rt_timing_snapshot_free(snapshot);
    return NULL;
}

/* Overlap on one stack is caught as it happens. This finds it among stamps and added times. */
static bool take_check_phases(rt_timing_snapshot *snapshot)
{
    int64_t phases_ns = 0, whole_ns = snapshot->totals.cpu_ns;
    for (int i = 0; i < snapshot->timer_count; i++)
        if (snapshot->timers[i].options & RT_TIMING_PHASE && snapshot->timers[i].total_ns > 0)
            phases_ns = rtt_figure_sum(phases_ns, snapshot->timers[i].total_ns);
    /* The figures of a running thread are read at slightly different moments. */
    if (phases_ns - whole_ns <= whole_ns / 100)
        return true;
    char message[128];
    snprintf(message, sizeof message,
             "the phases add up to %lld usec, more than the whole run's %lld",
             (long long)(phases_ns / 1000), (long long)(whole_ns / 1000));
    rt_timing_problem *problem = rtt_snapshot_problem(snapshot, "phases-exceed-whole", message);
    if (problem)
        problem->count = 1;
    return problem != NULL;
}

/* Frees `snapshot`. Unlike in a measurement, a gauge keeps showing its level. */
static rt_timing_snapshot *take_less_baseline(rt_timing_snapshot *snapshot)
{
    rt_timing_snapshot *change = rt_timing_snapshot_subtract(snapshot, take_baseline);
    for (int i = 0; change && i < change->counter_count; i++)
        if (change->counters[i].is_gauge)
            change->counters[i].value = snapshot->counters[i].value;
    rt_timing_snapshot_free(snapshot);
    return change;
}

static rt_timing_snapshot *take_snapshot(bool with_cacao_rows, bool with_timeline)
{
    take_lock_and_collect();
    rt_timing_snapshot *snapshot = take_since_start(with_cacao_rows, with_timeline);
    if (snapshot && take_baseline)
        snapshot = take_less_baseline(snapshot);
    rtt_unlock_snapshots();
    if (snapshot && rtt_snapshot_trim(snapshot) && take_check_phases(snapshot) &&
        rtt_unknown_names_collect(snapshot))
        return snapshot;
    rt_timing_snapshot_free(snapshot);
    errno = ENOMEM;
    return NULL;
}

rt_timing_snapshot *rt_timing_snapshot_take(void)
{
    return take_snapshot(false, true);
}

rt_timing_snapshot *rtt_take_with_cacao_rows(void)
{
    return take_snapshot(true, false);
}

/* A maximum cannot be subtracted, so these are the only cells that two threads write. At worst a
 * run that ends during the reset is forgotten with the earlier ones, or kept with the later. */
static void take_forget_longest_runs(rt_timing_snapshot *baseline)
{
    for (struct rtt_record *record = rtt_records(); record; record = record->next) {
        for (struct rtt_node *node = &record->root; node; node = RTT_PEEK(node->next))
            RTT_PUT(node->longest_ns, 0);
        struct rtt_row *row;
        for (int timer = -1; (row = rtt_next_row(record, &timer));)
            RTT_PUT(row->longest_ns, 0);
    }
    for (int i = 0; i < baseline->timer_count; i++)
        baseline->timers[i].longest_ns = 0;
}

int rt_timing_reset(void)
{
    take_lock_and_collect();
    rt_timing_snapshot *baseline = take_since_start(false, false);
    if (baseline) {
        take_forget_longest_runs(baseline);
        rtt_forget_peaks();
        rt_timing_snapshot_free(take_baseline);
        take_baseline = baseline;
    }
    rtt_unlock_snapshots();
    return baseline ? 0 : rtt_fail(ENOMEM);
}

/* The parent's baseline is not freed: another thread may have been replacing it. */
void rtt_snapshots_forked(void)
{
    pthread_mutex_init(&take_lock, NULL);
    take_baseline = NULL;
    take_forks++;
}

static bool take_capture(struct rtt_capture *capture, const struct rtt_record *only)
{
    if (only)
        return rtt_capture(capture, only);
    take_lock_and_collect();
    rtt_unlock_snapshots();
    return rtt_capture(capture, NULL);
}

rt_timing_measurement *rt_timing_measure_begin(enum rt_timing_scope scope)
{
    struct rtt_record *record = rtt_enter();
    if (record)
        rtt_leave(record);
    rt_timing_measurement *measurement = record ? malloc(sizeof *measurement) : NULL;
    if (measurement) {
        measurement->record = scope == RT_TIMING_PROCESS ? NULL : record;
        measurement->forks = take_forks;
        if (take_capture(&measurement->begin, measurement->record))
            return measurement;
    }
    free(measurement);
    errno = ENOMEM;
    return NULL;
}

/* A thread that makes its first probe during a measurement brings all its earlier time along. */
static void take_trim_newcomers(rt_timing_totals *totals)
{
    int64_t excess_ns = totals->cpu_ns - totals->process_cpu_ns;
    if (totals->process_cpu_ns < 0 || rtt_source.counts_wall ||
        excess_ns > totals->unattributed_ns || excess_ns <= totals->process_cpu_ns / 10)
        return;
    totals->cpu_ns -= excess_ns;
    totals->unattributed_ns -= excess_ns;
}

rt_timing_snapshot *rt_timing_measure_end(rt_timing_measurement *measurement)
{
    if (!measurement)
        return NULL;
    /* In a child, all that there is to measure came after the fork. */
    bool forked = measurement->forks != take_forks;
    struct rtt_capture end;
    rt_timing_snapshot *earlier = NULL, *later = NULL, *change = NULL;
    if (take_capture(&end, forked ? NULL : measurement->record)) {
        int first_timer = rtt_capture_feeds_cacao(&end) ? 0 : RT_TIMING_N;
        later = rtt_derive(&end, first_timer);
        earlier = forked ? NULL : rtt_derive(&measurement->begin, first_timer);
    }
    if (later && (earlier || forked))
        change = forked ? rtt_snapshot_copy(later) : rt_timing_snapshot_subtract(later, earlier);
    rt_timing_snapshot_free(earlier);
    rt_timing_snapshot_free(later);
    rtt_capture_free(&measurement->begin);
    free(measurement);
    if (change)
        take_trim_newcomers(&change->totals);
    else
        errno = ENOMEM;
    return change;
}
