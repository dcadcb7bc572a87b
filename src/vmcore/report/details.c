#include "report/details.h"

#include "platform/platform.h"

#include <stdlib.h>

enum { DETAILS_SUBJECTS = 10, DETAILS_THREADS = 16 };

void rtt_set_style(struct rtt_report *report, const char *style)
{
    if (report->options->colour)
        rtt_putf(report->out, "\033[%sm", style);
}

void rtt_put_heading(struct rtt_report *report, const char *title, const char *columns)
{
    rtt_put_char(report->out, '\n');
    rtt_set_style(report, RTT_BOLD);
    rtt_put(report->out, title);
    rtt_set_style(report, RTT_NORMAL);
    rtt_putf(report->out, "\n%s\n", columns);
}

void rtt_put_title(struct rtt_report *report, const char *words)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    const rt_timing_totals *totals = &snapshot->totals;
    rtt_set_style(report, RTT_BOLD);
    rtt_put(report->out, words);
    if (snapshot->program) {
        rtt_put(report->out, " in ");
        rtt_put_plain(report->out, snapshot->program);
    }
    rtt_set_style(report, RTT_NORMAL);
    if (totals->elapsed_ns >= 0 && totals->processes <= 1)
        rtt_putf(report->out, ", %s elapsed", rtt_duration(totals->elapsed_ns).text);
    if (totals->threads > 1)
        rtt_putf(report->out, ", %lld threads", (long long)totals->threads);
    if (totals->processes > 1)
        rtt_putf(report->out, ", %lld processes", (long long)totals->processes);
    if (totals->processes > 1 && totals->elapsed_ns >= 0)
        rtt_putf(report->out, " whose wall times add up to %s",
                 rtt_duration(totals->elapsed_ns).text);
    rtt_put_char(report->out, '\n');
}

void rtt_put_marks(struct rtt_report *report, const rt_timing_timer_stats *timer, int64_t ns,
                   int64_t estimated_ns)
{
    bool lacks_time = ns < 0 && rtt_lacks_time(timer);
    bool probes_matter = rtt_probes_matter(timer->probe_ns, rtt_timer_time(timer));
    if (estimated_ns <= 0 && !lacks_time && !probes_matter)
        return;
    rtt_set_style(report, RTT_FAINT);
    if (lacks_time)
        rtt_put(report->out, "  (time unknown)");
    else if (estimated_ns > 0)
        rtt_putf(report->out, "  %s",
                 rtt_estimate_mark(rtt_error_of_part(timer, estimated_ns), ns).text);
    if (probes_matter) {
        /* The cost is an estimate, and cannot truly exceed the time that includes it. */
        int64_t time = rtt_timer_time(timer);
        rtt_putf(report->out, "  (about %s probe cost)",
                 rtt_share(timer->probe_ns < time ? timer->probe_ns : time, time, 0).text);
    }
    rtt_set_style(report, RTT_NORMAL);
}

static void details_put_name(struct rtt_sink *out, const char *name)
{
    rtt_put(out, "  ");
    rtt_put_plain(out, name);
}

void rtt_put_ranges(struct rtt_report *report)
{
    if (RTT_MINIMAL)
        return;
    const rt_timing_snapshot *snapshot = report->snapshot;
    int64_t processes = snapshot->totals.processes;
    struct rtt_rank *ranks = processes > 1 ? rtt_rank_timers(report) : NULL;
    bool has_heading = false;
    for (int i = 0; ranks && i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[ranks[i].position];
        struct rtt_range range = rtt_snapshot_range(snapshot, ranks[i].position);
        if (range.most_ns <= 0)
            continue;
        if (!has_heading) {
            char title[64];
            snprintf(title, sizeof title, "In each of the %lld processes", (long long)processes);
            rtt_put_heading(report, title, "       least         mean         most  timer");
        }
        has_heading = true;
        int64_t sum_ns = rtt_row_time(timer);
        rtt_putf(report->out, "%12s %12s %12s", rtt_duration(range.least_ns).text,
                 rtt_duration(sum_ns < 0 ? sum_ns : sum_ns / processes).text,
                 rtt_duration(range.most_ns).text);
        details_put_name(report->out, timer->name);
        if (rtt_is_wall_only(timer))
            rtt_put(report->out, "  (wall)");
        if (timer->estimated_ns > 0)
            rtt_putf(report->out, "  %s", rtt_timer_estimate_mark(timer).text);
        rtt_put_char(report->out, '\n');
    }
    free(ranks);
}

static void details_put_histograms(struct rtt_report *report)
{
    bool has_heading = false;
    for (int i = 0; i < report->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &report->snapshot->timers[i];
        int64_t median = rt_timing_percentile(timer->histogram, 50);
        if (median < 0)
            continue;
        if (!has_heading)
            rtt_put_heading(report, "Single runs",
                            "         p50          p99      longest      count  timer");
        has_heading = true;
        rtt_putf(report->out, "%12s %12s %12s %10s", rtt_duration(median).text,
                 rtt_duration(rt_timing_percentile(timer->histogram, 99)).text,
                 rtt_duration(timer->histogram->longest_ns).text,
                 rtt_figure(timer->count, 1, 0).text);
        details_put_name(report->out, timer->name);
        rtt_put(report->out, timer->histogram->is_wall ? "  (wall)\n" : "\n");
    }
}

static void details_put_subjects(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct rtt_rank *ranks = snapshot->subject_count > 0 ? rtt_rank_subjects(report) : NULL;
    if (!ranks)
        return;
    if (ranks[snapshot->subject_count - 1].group >= 0)
        rtt_put_heading(report, "Costliest subjects",
                        "    total ms of timer      count  timer: subject");
    for (int i = 0; i < snapshot->subject_count; i++) {
        if (!rtt_leads_group(ranks, i, DETAILS_SUBJECTS))
            continue;
        const rt_timing_subject_stats *subject = &snapshot->subjects[ranks[i].position];
        const rt_timing_timer_stats *timer = &snapshot->timers[subject->timer];
        rtt_putf(report->out, "%12s %8s %10s", rtt_figure(subject->total_ns, RTT_MSEC, 3).text,
                 rtt_share(subject->total_ns, rtt_timer_time(timer), 1).text,
                 rtt_figure(subject->count, 1, 0).text);
        details_put_name(report->out, timer->name);
        rtt_put(report->out, ": ");
        rtt_put_plain(report->out, subject->key);
        rtt_put_char(report->out, '\n');
    }
    free(ranks);
}

struct rtt_number rtt_amount(const rt_timing_counter_stats *counter, int64_t value)
{
    return counter->unit == RT_TIMING_BYTES ? rtt_size(value) : rtt_decimal(value, 1, 0);
}

static void details_put_counters(struct rtt_report *report)
{
    if (report->snapshot->counter_count > 0)
        rtt_put_heading(report, "Counters", "       value         peak  counter");
    for (int i = 0; i < report->snapshot->counter_count; i++) {
        const rt_timing_counter_stats *counter = &report->snapshot->counters[i];
        bool has_peak = counter->is_gauge && counter->peak >= 0;
        rtt_putf(report->out, "%12s %12s", rtt_amount(counter, counter->value).text,
                 has_peak ? rtt_amount(counter, counter->peak).text : "");
        details_put_name(report->out, counter->name);
        rtt_put_char(report->out, '\n');
    }
}

static void details_put_thread(struct rtt_sink *out, const rt_timing_thread_stats *thread)
{
    rtt_putf(out, "%12s %12s %10s", rtt_figure(thread->cpu_ns, RTT_MSEC, 3).text,
             rtt_figure(rtt_figure_less(thread->cpu_ns, thread->unattributed_ns), RTT_MSEC, 3).text,
             rtt_figure(thread->id > 0 ? thread->id : RT_TIMING_UNKNOWN, 1, 0).text);
    details_put_name(out, thread->name);
    if (thread->threads > 1)
        rtt_putf(out, "  (%lld threads)", (long long)thread->threads);
    rtt_put_char(out, '\n');
}

static void details_put_threads(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct rtt_rank *ranks = snapshot->thread_count > 1 ? rtt_rank_threads(report) : NULL;
    if (!ranks)
        return;
    rtt_put_heading(report, "Threads", "    total ms  in zones ms         id  thread");
    rt_timing_thread_stats rest = {.name = "the others"};
    for (int i = 0; i < snapshot->thread_count; i++) {
        const rt_timing_thread_stats *thread = &snapshot->threads[ranks[i].position];
        if (i < DETAILS_THREADS) {
            details_put_thread(report->out, thread);
            continue;
        }
        rest.threads = rtt_figure_sum(rest.threads, thread->threads);
        rest.cpu_ns = rtt_figure_sum(rest.cpu_ns, thread->cpu_ns);
        rest.unattributed_ns = rtt_figure_sum(rest.unattributed_ns, thread->unattributed_ns);
    }
    if (snapshot->thread_count > DETAILS_THREADS)
        details_put_thread(report->out, &rest);
    free(ranks);
}

static void details_put_tasks(struct rtt_report *report)
{
    struct rtt_rank *ranks = report->snapshot->task_count > 0 ? rtt_rank_tasks(report) : NULL;
    if (!ranks)
        return;
    rtt_put_heading(report, "Tasks", "    total ms         mean      count  function");
    for (int i = 0; i < report->snapshot->task_count; i++) {
        const rt_timing_task_stats *task = &report->snapshot->tasks[ranks[i].position];
        rtt_putf(report->out, "%12s %12s %10s", rtt_figure(task->total_ns, RTT_MSEC, 3).text,
                 rtt_duration(rtt_task_mean(task)).text, rtt_figure(task->count, 1, 0).text);
        details_put_name(report->out, task->function);
        rtt_putf(report->out, "  (%s)%s\n", rtt_class_of_task(task).text,
                 rtt_task_estimate_mark(task).text);
    }
    free(ranks);
}

void rtt_put_details(struct rtt_report *report)
{
    rtt_put_ranges(report);
    details_put_histograms(report);
    details_put_subjects(report);
    details_put_counters(report);
    details_put_threads(report);
    details_put_tasks(report);
}

void rtt_put_closing_notes(struct rtt_report *report, struct rtt_whole whole,
                           const struct rtt_outline *outline)
{
    struct rtt_notes notes = rtt_plain_notes(report);
    rtt_put_char(report->out, '\n');
    rtt_note_whole(&notes, whole);
    if (outline)
        rtt_note_basis(&notes, outline);
    rtt_note_clock(&notes);
    rtt_note_problems(&notes);
}
