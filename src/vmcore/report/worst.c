/* "worst": each timer's worst runs, with when and where they were, and what took the time. */
#include "report/details.h"

#include <stdlib.h>

enum { WORST_INDENT = 41, WORST_PARTS = 8 };

static void worst_put_timer(struct rtt_report *report, int timer)
{
    if (timer == RT_TIMING_FOLDED)
        rtt_put(report->out, RTT_FOLDED_NAME);
    else
        rtt_put_plain(report->out, report->snapshot->timers[timer].name);
}

static void worst_put_heading(struct rtt_report *report, const rt_timing_timer_stats *timer)
{
    struct rtt_sink *out = report->out;
    bool by_wall = rtt_ranks_runs_by_wall(timer) || rtt_counts_wall_time(report->snapshot);
    rtt_put_char(out, '\n');
    rtt_set_style(report, RTT_BOLD);
    rtt_put_plain(out, timer->name);
    rtt_set_style(report, RTT_NORMAL);
    rtt_putf(out, ", by %s time", by_wall ? "wall" : "CPU");
    if (timer->count > 0)
        rtt_putf(out, "; it ran %lld time%s in all", (long long)timer->count,
                 rtt_plural(timer->count));
    rtt_put(out, "\n       start          wall          CPU  thread: path\n");
}

static void worst_put_part(struct rtt_sink *out, int64_t ns, const rt_timing_worst_run *run)
{
    rtt_putf(out, "%39s  %6s ", rtt_duration(ns).text, rtt_share(ns, run->cpu_ns, 1).text);
}

static void worst_put_parts(struct rtt_report *report, const rt_timing_worst_run *run)
{
    struct rtt_rank *ranks =
        run->part_count > 0 ? rtt_report_alloc(report, run->part_count, sizeof *ranks) : NULL;
    if (!ranks)
        return;
    for (int i = 0; i < run->part_count; i++)
        ranks[i] = (struct rtt_rank){0, run->parts[i].position, run->parts[i].value};
    rtt_sort_ranks(ranks, run->part_count);
    int64_t rest_ns = run->cpu_ns;
    for (int i = 0; i < run->part_count && i < WORST_PARTS; i++) {
        const rt_timing_timer_stats *timer = &report->snapshot->timers[ranks[i].position];
        worst_put_part(report->out, ranks[i].cost, run);
        rtt_put_plain(report->out, timer->name);
        if (timer->estimated_ns > 0)
            rtt_putf(report->out, "  %s", rtt_timer_estimate_mark(timer).text);
        rtt_put_char(report->out, '\n');
        rest_ns = rtt_figure_less(rest_ns, ranks[i].cost);
    }
    if (rest_ns > 0) {
        worst_put_part(report->out, rest_ns, run);
        rtt_put(report->out,
                run->part_count > WORST_PARTS ? "[itself and smaller parts]\n" : "[itself]\n");
    }
    free(ranks);
}

static void worst_put_gauges(struct rtt_report *report, const rt_timing_worst_run *run)
{
    for (int i = 0; i < run->gauge_count; i++) {
        const rt_timing_counter_stats *gauge = &report->snapshot->counters[run->gauges[i].position];
        rtt_put_spaces(report->out, WORST_INDENT);
        rtt_put_plain(report->out, gauge->name);
        rtt_putf(report->out, " = %s\n", rtt_amount(gauge, run->gauges[i].value).text);
    }
}

static void worst_put_run(struct rtt_report *report, const rt_timing_worst_run *run)
{
    struct rtt_sink *out = report->out;
    int64_t cpu_ns = rtt_counts_wall_time(report->snapshot) ? RT_TIMING_UNKNOWN : run->cpu_ns;
    rtt_putf(out, "%10s s %13s %12s  ", rtt_figure(run->start_ns, RTT_SECOND, 3).text,
             rtt_duration(run->wall_ns).text, rtt_duration(cpu_ns).text);
    rtt_put_plain(out, run->thread ? run->thread : "-");
    for (int i = 0; i < run->path_length; i++) {
        rtt_put(out, i > 0 ? " > " : ": ");
        worst_put_timer(report, run->path[i]);
    }
    rtt_put_char(out, '\n');
    if (run->subject) {
        rtt_put_spaces(out, WORST_INDENT);
        rtt_put(out, "subject: ");
        rtt_put_plain(out, run->subject);
        rtt_put_char(out, '\n');
    }
    worst_put_parts(report, run);
    worst_put_gauges(report, run);
}

void rtt_write_worst(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    const rt_timing_worst_run *runs = snapshot->worst_runs;
    struct rtt_notes notes = rtt_plain_notes(report);
    if (snapshot->worst_run_count == 0)
        rtt_put(report->out, "The report holds no worst runs.\n");
    else
        rtt_put_title(report, "The worst runs");
    for (int i = 0; i < snapshot->worst_run_count; i++) {
        if (i == 0 || runs[i].timer != runs[i - 1].timer)
            worst_put_heading(report, &snapshot->timers[runs[i].timer]);
        worst_put_run(report, &runs[i]);
    }
    rtt_note_problems(&notes);
}
