/* "long": the summary line, then each of its parts on a line, then the costliest timers. */
#include "report/details.h"

#include <stdlib.h>

enum { LONG_LABEL_WIDTH = 24, LONG_TIMERS = 10 };

static void long_put_field(struct rtt_sink *out, const char *label, struct rtt_number value)
{
    rtt_putf(out, "%-*s %12s", LONG_LABEL_WIDTH, label, value.text);
}

static void long_put_time(struct rtt_sink *out, const char *label, int64_t ns, const char *remark)
{
    if (ns < 0)
        return;
    long_put_field(out, label, rtt_duration(ns));
    rtt_putf(out, "%s\n", remark);
}

static void long_put_unknown(struct rtt_sink *out, const char *label)
{
    long_put_field(out, label, (struct rtt_number){"unknown"});
    rtt_put_char(out, '\n');
}

static void long_put_wall_time(struct rtt_sink *out, const char *label, int64_t ns)
{
    if (ns < 0)
        long_put_unknown(out, label);
    else
        long_put_time(out, label, ns, "  (wall)");
}

static void long_put_count(struct rtt_sink *out, const char *label, int64_t count)
{
    if (count < 0)
        long_put_unknown(out, label);
    if (count <= 0)
        return;
    long_put_field(out, label, rtt_decimal(count, 1, 0));
    rtt_put_char(out, '\n');
}

static void long_put_role(struct rtt_report *report, const char *label, unsigned role,
                          int64_t whole_ns)
{
    struct rtt_role_time time = rtt_time_in_role(report->snapshot, role);
    if (!time.is_played)
        return;
    if (time.time_ns < 0) {
        long_put_wall_time(report->out, label, time.wall_ns);
        return;
    }
    long_put_field(report->out, label, rtt_duration(time.time_ns));
    if (whole_ns > 0)
        rtt_putf(report->out, " %8s", rtt_share(time.time_ns, whole_ns, 2).text);
    if (time.estimated_ns > 0)
        rtt_putf(report->out, "  %s", rtt_estimate_mark(time.error_ns, time.time_ns).text);
    rtt_put_char(report->out, '\n');
}

static int64_t long_longest_pause(const rt_timing_snapshot *snapshot)
{
    int64_t longest = RT_TIMING_UNKNOWN;
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[i];
        const rt_timing_histogram *runs = timer->histogram;
        if (!(timer->roles & RT_TIMING_ROLE_GC_PAUSE) || !rtt_has_run(timer))
            continue;
        if (timer->count < 0)
            return RT_TIMING_UNKNOWN;
        if (runs && runs->is_wall && runs->longest_ns > longest)
            longest = runs->longest_ns;
    }
    return longest;
}

static void long_put_pauses(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct rtt_role_time pauses = rtt_time_in_role(snapshot, RT_TIMING_ROLE_GC_PAUSE);
    struct rtt_role_time waits = rtt_time_in_role(snapshot, RT_TIMING_ROLE_GC_SAFEPOINT);
    if (pauses.is_played) {
        long_put_count(report->out, "gc pauses:", pauses.count);
        long_put_wall_time(report->out, "  time in pauses:", pauses.wall_ns);
        long_put_wall_time(report->out, "  longest pause:", long_longest_pause(snapshot));
    }
    if (waits.is_played && waits.wall_ns >= 0)
        long_put_time(report->out, "time to safepoint:", waits.wall_ns, "  (wall)");
    else if (waits.is_played)
        long_put_time(report->out, "time to safepoint:", waits.time_ns, "");
}

static void long_put_full_collections(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    int64_t count = rtt_count_in_role(snapshot, RT_TIMING_ROLE_FULL_GC);
    long_put_count(report->out, "full collections:",
                   count > 0 ? count : rtt_count_in_role(snapshot, RT_TIMING_ROLE_FULL_GC_REASON));
    for (int i = 0; i < snapshot->counter_count; i++) {
        const rt_timing_counter_stats *reason = &snapshot->counters[i];
        if (!(reason->roles & RT_TIMING_ROLE_FULL_GC_REASON) || reason->value <= 0)
            continue;
        rtt_put(report->out, "  ");
        int width = 3 + rtt_put_plain(report->out, reason->name);
        rtt_put_char(report->out, ':');
        rtt_put_spaces(report->out, LONG_LABEL_WIDTH - width);
        rtt_putf(report->out, " %12lld\n", (long long)reason->value);
    }
}

static void long_put_parts(struct rtt_report *report, int64_t whole_ns)
{
    struct rtt_sink *out = report->out;
    const rt_timing_snapshot *snapshot = report->snapshot;
    long_put_time(out, snapshot->totals.processes > 1 ? "summed wall time:" : "elapsed time:",
                  snapshot->totals.elapsed_ns, "");
    long_put_time(
        out, rtt_counts_wall_time(snapshot) ? "threads' wall time:" : "CPU time:", whole_ns, "");
    long_put_role(report, "compilation time:", RT_TIMING_ROLE_COMPILATION, whole_ns);
    long_put_role(report, "  recompilation:", RT_TIMING_ROLE_RECOMPILATION, whole_ns);
    long_put_role(report, "gc time:", RT_TIMING_ROLE_GC, whole_ns);
    long_put_role(report, "  mark:", RT_TIMING_ROLE_GC_MARK, whole_ns);
    long_put_role(report, "  sweep:", RT_TIMING_ROLE_GC_SWEEP, whole_ns);
    long_put_pauses(report);
    long_put_full_collections(report);
    long_put_count(out, "allocations:", rtt_count_in_role(snapshot, RT_TIMING_ROLE_ALLOCATIONS));
    long_put_count(out, "bytes allocated:", rtt_count_in_role(snapshot, RT_TIMING_ROLE_BYTES));
    long_put_count(out,
                   "lock conflicts:", rtt_count_in_role(snapshot, RT_TIMING_ROLE_LOCK_CONFLICTS));
    if (snapshot->totals.unattributed_ns < snapshot->totals.cpu_ns)
        long_put_time(out, "outside all zones:", snapshot->totals.unattributed_ns, "");
}

static void long_put_timers(struct rtt_report *report, int64_t whole_ns)
{
    struct rtt_rank *ranks = rtt_rank_timers(report);
    for (int i = 0; ranks && i < report->snapshot->timer_count && i < LONG_TIMERS; i++) {
        const rt_timing_timer_stats *timer = &report->snapshot->timers[ranks[i].position];
        if (ranks[i].cost <= 0)
            break;
        if (i == 0)
            rtt_put_heading(report, "Costliest timers",
                            "    total ms  share      self ms      count      wall ms  timer");
        rtt_putf(report->out, "%12s %6s %12s %10s %12s  ",
                 rtt_figure(rtt_timer_time(timer), RTT_MSEC, 3).text,
                 rtt_share(rtt_timer_time(timer), whole_ns, 1).text,
                 rtt_figure(timer->self_ns, RTT_MSEC, 3).text, rtt_figure(timer->count, 1, 0).text,
                 rtt_figure(timer->wall_ns, RTT_MSEC, 3).text);
        rtt_put_plain(report->out, timer->name);
        rtt_put_marks(report, timer, rtt_timer_time(timer), timer->estimated_ns);
        rtt_put_char(report->out, '\n');
    }
    free(ranks);
}

void rtt_write_long(struct rtt_report *report)
{
    struct rtt_whole whole = rtt_whole_for_roles(report->snapshot);
    rtt_put_summary_line(report->out, report->snapshot);
    rtt_put_char(report->out, '\n');
    long_put_parts(report, whole.ns);
    long_put_timers(report, whole.ns);
    rtt_put_details(report);
    rtt_put_closing_notes(report, whole, NULL);
}
