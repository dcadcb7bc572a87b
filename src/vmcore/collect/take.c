/* Snapshots of the running process, and the reset. Any number of threads may be in here at once. */
#include "collect/take.h"

#include "collect/capture.h"
#include "collect/spans.h"
#include "probe/ring.h"
#include "probe/selection.h"
#include "probe/watch.h"

#include <errno.h>

/* A reset's snapshot. Other threads may still be reading an earlier one, so those are freed only by
 * a reset that finds no thread reading. */
struct take_baseline {
    rt_timing_snapshot *snapshot;
    struct take_baseline *earlier;
};

static struct take_baseline *_Atomic take_baseline;
static atomic_int take_readers;
static atomic_uint take_forks;

/* How much a snapshot has. */
enum take_extent { TAKE_CACAO_TABLE, TAKE_SUMS, TAKE_ALL_BUT_EVENTS, TAKE_ALL };

static bool take_add_timeline(rt_timing_snapshot *snapshot, int first_timer,
                              const struct rtt_ring_copy *ring)
{
    snapshot->has_timeline = RTT_PEEK(rtt_common_mode) & RTT_MODE_TIMELINE;
    if (ring)
        return rtt_collect_events(snapshot, first_timer) &&
               rtt_collect_ring(snapshot, first_timer, ring);
    snapshot->dropped_events += rtt_ring_excess();
    return true;
}

static rt_timing_snapshot *take_sums(struct rtt_timer_set *timers, bool is_for_cacao_table)
{
    struct rtt_capture capture;
    if (!rtt_capture(&capture, NULL))
        return NULL;
    *timers = is_for_cacao_table ? (struct rtt_timer_set){0, rtt_timer_count(), NULL}
                                 : rtt_all_timers(&capture);
    return rtt_derive(&capture, timers, !is_for_cacao_table);
}

static rt_timing_snapshot *take_since_start(enum take_extent extent)
{
    struct rtt_timer_set timers;
    if (RTT_MINIMAL || extent < TAKE_ALL_BUT_EVENTS)
        return take_sums(&timers, extent == TAKE_CACAO_TABLE);
    struct rtt_ring_copy ring = {0};
    const struct rtt_history *history = rtt_hold_history();
    rt_timing_snapshot *snapshot =
        extent != TAKE_ALL || rtt_copy_ring(&ring) ? take_sums(&timers, false) : NULL;
    if (snapshot &&
        (!rtt_collect_worst_runs(snapshot, &timers, NULL, INT64_MIN) ||
         !rtt_add_history(snapshot, history) ||
         !take_add_timeline(snapshot, timers.first, extent == TAKE_ALL ? &ring : NULL))) {
        rtt_snapshot_free(snapshot);
        snapshot = NULL;
    }
    rtt_release_history(history);
    free(ring.cells);
    return snapshot;
}

static bool take_add_problem(rt_timing_snapshot *snapshot, const char *kind, const char *message)
{
    rt_timing_problem *problem = rtt_snapshot_problem(snapshot, kind, message);
    if (problem)
        problem->count = 1;
    return problem != NULL;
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
    return take_add_problem(snapshot, "phases-exceed-whole", message);
}

static RTT_NOINLINE bool take_check_names(rt_timing_snapshot *snapshot)
{
    char message[RTT_SELECTION_MESSAGE_BYTES];
    return !rtt_describe_unknown_names(message) ||
           take_add_problem(snapshot, "unknown-name", message);
}

/* Frees `snapshot`. Unlike in a measurement, a gauge keeps showing its level. */
static rt_timing_snapshot *take_less_baseline(rt_timing_snapshot *snapshot,
                                              const rt_timing_snapshot *baseline)
{
    rt_timing_snapshot *change = rtt_snapshot_subtract(snapshot, baseline);
    for (int i = 0; change && i < change->counter_count; i++)
        if (change->counters[i].is_gauge)
            change->counters[i].value = snapshot->counters[i].value;
    rtt_snapshot_free(snapshot);
    return change;
}

static rt_timing_snapshot *take_snapshot(enum take_extent extent)
{
    bool has_callbacks = rtt_run_callbacks();
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    atomic_fetch_add(&take_readers, 1);
    const struct take_baseline *baseline = atomic_load(&take_baseline);
    rt_timing_snapshot *snapshot = take_since_start(extent);
    if (snapshot && baseline)
        snapshot = take_less_baseline(snapshot, baseline->snapshot);
    atomic_fetch_sub(&take_readers, 1);
    if (!snapshot || !rtt_snapshot_trim(snapshot) || !take_check_phases(snapshot) ||
        !take_check_names(snapshot) ||
        (!has_callbacks && !rtt_add_problem(snapshot, RTT_CALLBACKS_SKIPPED, 1))) {
        rtt_snapshot_free(snapshot);
        snapshot = NULL;
    }
    rtt_restore_signals(&mask);
    if (!snapshot)
        errno = ENOMEM;
    return snapshot;
}

rt_timing_snapshot *rt_timing_snapshot_take(void)
{
    return take_snapshot(TAKE_ALL);
}

rt_timing_snapshot *rtt_take_for_report(bool with_events)
{
    rtt_warn_if_timeline_is_full();
    return take_snapshot(with_events ? TAKE_ALL : TAKE_ALL_BUT_EVENTS);
}

rt_timing_snapshot *rtt_take_for_cacao_table(void)
{
    return take_snapshot(TAKE_CACAO_TABLE);
}

/* A maximum cannot be subtracted, so these are the only cells that two threads write. At worst a
 * run that ends during the reset is forgotten with the earlier ones, or kept with the later. */
static void take_forget_longest_runs(rt_timing_snapshot *baseline)
{
    for (struct rtt_record *record = rtt_records(); record; record = record->next) {
        for (struct rtt_node *node = RTT_PEEK(record->tree.newest); node; node = node->older)
            RTT_PUT(node->longest_ns, 0);
        for (struct rtt_row *row = RTT_PEEK(record->rows.newest); row; row = row->older)
            RTT_PUT(row->longest_ns, 0);
    }
    for (int i = 0; i < baseline->timer_count; i++)
        baseline->timers[i].longest_ns = 0;
}

static void take_replace_baseline(struct take_baseline *baseline)
{
    rtt_lock();
    baseline->earlier = RTT_GET(take_baseline);
    atomic_store(&take_baseline, baseline);
    struct take_baseline *unread = atomic_load(&take_readers) == 0 ? baseline->earlier : NULL;
    if (unread)
        baseline->earlier = NULL;
    rtt_unlock();
    while (unread) {
        struct take_baseline *earlier = unread->earlier;
        rtt_snapshot_free(unread->snapshot);
        free(unread);
        unread = earlier;
    }
}

int rt_timing_reset(void)
{
    if (!rtt_run_callbacks())
        rtt_warn("the reset leaves out the on_snapshot callbacks, which are in use");
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    rtt_timeline_empty();
    struct take_baseline *baseline = malloc(sizeof *baseline);
    bool ok = baseline && (baseline->snapshot = take_since_start(TAKE_SUMS));
    if (ok) {
        take_forget_longest_runs(baseline->snapshot);
        rtt_forget_worst_runs(baseline->snapshot->taken_ns);
        rtt_forget_peaks();
        take_replace_baseline(baseline);
    } else {
        free(baseline);
    }
    rtt_restore_signals(&mask);
    return ok ? 0 : rtt_fail(ENOMEM);
}

unsigned rtt_forks(void)
{
    return RTT_GET(take_forks);
}

/* The parent's baseline is not freed, since the child's malloc may not be ready yet. */
void rtt_snapshots_forked(void)
{
    RTT_PUT(take_baseline, NULL);
    RTT_PUT(take_readers, 0);
    atomic_fetch_add(&take_forks, 1);
    rtt_forget_worst_runs(INT64_MIN);
    rtt_history_forked();
    rtt_begin_account();
    rtt_callbacks_forked();
}
