/* What every reader needs to build a report. None of these can fail. */
#ifndef TOOLS_BUILD_H
#define TOOLS_BUILD_H

#include "snapshot/store.h"
#include "support.h"

/* In one report, of any kind but our JSON. */
enum { MAX_ROWS = 1 << 16 };

/* Neither text is copied. */
static inline rt_timing_snapshot *new_report(const char *source, const char *clock)
{
    rt_timing_snapshot *report = must(rtt_snapshot_new());
    report->totals.source = source;
    report->totals.clock = clock;
    return report;
}

/* Its position, or -1. */
static inline int find_timer(const rt_timing_snapshot *report, const char *name)
{
    const rt_timing_timer_stats *timer = rt_timing_snapshot_find(report, name);
    return timer ? (int)(timer - report->timers) : -1;
}

static inline void add_to(int64_t *figure, int64_t amount)
{
    *figure = rtt_figure_sum(*figure, amount);
}

static inline int add_path(rt_timing_snapshot *report, rt_timing_node_stats path)
{
    int position = rtt_snapshot_add_path(report, &path);
    succeed(position >= 0);
    return position;
}

/* Unknown for a value that is negative, too large or no number. */
static inline int64_t figure_of_real(double value)
{
    return value >= 0 && value < 9e18 ? (int64_t)(value + 0.5) : RT_TIMING_UNKNOWN;
}

/* Cycles have no known length, so they are kept as counters, and never as times. The counter
 * "cycles" is the whole, and reports show each "cycles.NAME" as a share of it. */
static inline void add_count(rt_timing_snapshot *report, const char *name, int64_t value)
{
    rt_timing_counter_stats *counter = must(rtt_snapshot_counter(report, name));
    counter->value = rtt_value_sum(counter->value, value);
    counter->peak = RT_TIMING_UNKNOWN;
}

/* Does nothing unless the count is above 0. */
static inline void add_problem(rt_timing_snapshot *report, const char *kind, int64_t count,
                               const char *message)
{
    if (count > 0)
        add_to(&((rt_timing_problem *)must(rtt_snapshot_problem(report, kind, message)))->count,
               count);
}

#endif
