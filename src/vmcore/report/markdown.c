/* "markdown": the costliest rows as tables, short enough for a comment on a pull request. */
#include "report/details.h"

#include <stdlib.h>

enum { MARKDOWN_SUBJECTS = 5 }; /* of each timer */

struct markdown_table {
    struct rtt_sink *out;
    const char *head;
    int rows;
};

/* Begins a row with its first cell, unless the table is full. */
static bool markdown_begin_row(struct markdown_table *table, const char *name)
{
    if (table->rows == 0)
        rtt_put(table->out, table->head);
    if (table->rows++ >= RTT_MARKDOWN_ROWS)
        return false;
    rtt_put(table->out, "| ");
    rtt_put_markdown(table->out, name);
    return true;
}

static void markdown_end_table(const struct markdown_table *table)
{
    if (table->rows > RTT_MARKDOWN_ROWS)
        rtt_putf(table->out, "\nAnd %d more.\n", table->rows - RTT_MARKDOWN_ROWS);
}

static void markdown_put_timers(struct rtt_report *report, struct rtt_whole whole)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct markdown_table table = {
        report->out,
        "\n| timer | total | share | self | wall | count |\n|---|--:|--:|--:|--:|--:|\n", 0};
    struct rtt_rank *ranks = rtt_rank_timers(report);
    for (int i = 0; ranks && i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer =
            &snapshot->timers[report->options->order ? i : ranks[i].position];
        if (!rtt_has_run(timer) || !markdown_begin_row(&table, timer->name))
            continue;
        if (timer->estimated_ns > 0)
            rtt_putf(report->out, " %s", rtt_timer_estimate_mark(timer).text);
        int64_t ns = rtt_timer_time(timer);
        rtt_putf(report->out, " | %s | %s | %s | %s | %s |\n", rtt_duration(ns).text,
                 rtt_share(ns, whole.ns, 1).text, rtt_duration(timer->self_ns).text,
                 rtt_duration(timer->wall_ns).text, rtt_figure(timer->count, 1, 0).text);
    }
    markdown_end_table(&table);
    free(ranks);
}

static void markdown_put_single_runs(struct rtt_report *report)
{
    struct markdown_table table = {
        report->out, "\n| single runs of | p50 | p99 | longest |\n|---|--:|--:|--:|\n", 0};
    for (int i = 0; i < report->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &report->snapshot->timers[i];
        int64_t median = rt_timing_percentile(timer->histogram, 50);
        if (median >= 0 && markdown_begin_row(&table, timer->name))
            rtt_putf(report->out, "%s | %s | %s | %s |\n",
                     timer->histogram->is_wall ? " (wall)" : "", rtt_duration(median).text,
                     rtt_duration(rt_timing_percentile(timer->histogram, 99)).text,
                     rtt_duration(timer->histogram->longest_ns).text);
    }
    markdown_end_table(&table);
}

static void markdown_put_subjects(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct markdown_table table = {report->out,
                                   "\n| subject | timer | total | count |\n|---|---|--:|--:|\n", 0};
    struct rtt_rank *ranks = rtt_rank_subjects(report);
    for (int i = 0; ranks && i < snapshot->subject_count; i++) {
        const rt_timing_subject_stats *subject = &snapshot->subjects[ranks[i].position];
        if (!rtt_leads_group(ranks, i, MARKDOWN_SUBJECTS) ||
            !markdown_begin_row(&table, subject->key))
            continue;
        rtt_put(report->out, " | ");
        rtt_put_markdown(report->out, snapshot->timers[subject->timer].name);
        rtt_putf(report->out, " | %s | %s |\n", rtt_duration(subject->total_ns).text,
                 rtt_figure(subject->count, 1, 0).text);
    }
    markdown_end_table(&table);
    free(ranks);
}

static void markdown_put_tasks(struct rtt_report *report)
{
    struct markdown_table table = {
        report->out, "\n| task | class | total | mean | count |\n|---|---|--:|--:|--:|\n", 0};
    struct rtt_rank *ranks = rtt_rank_tasks(report);
    for (int i = 0; ranks && i < report->snapshot->task_count; i++) {
        const rt_timing_task_stats *task = &report->snapshot->tasks[ranks[i].position];
        if (markdown_begin_row(&table, task->function))
            rtt_putf(report->out, " | %s | %s | %s | %s |\n", rtt_class_of_task(task).text,
                     rtt_duration(task->total_ns).text, rtt_duration(rtt_task_mean(task)).text,
                     rtt_figure(task->count, 1, 0).text);
    }
    markdown_end_table(&table);
    free(ranks);
}

static void markdown_put_counters(struct rtt_report *report)
{
    struct markdown_table table = {report->out, "\n| counter | value | peak |\n|---|--:|--:|\n", 0};
    for (int i = 0; i < report->snapshot->counter_count; i++) {
        const rt_timing_counter_stats *counter = &report->snapshot->counters[i];
        bool has_peak = counter->is_gauge && counter->peak >= 0;
        if (markdown_begin_row(&table, counter->name))
            rtt_putf(report->out, " | %s | %s |\n", rtt_amount(counter, counter->value).text,
                     has_peak ? rtt_amount(counter, counter->peak).text : "");
    }
    markdown_end_table(&table);
}

/* Notes hold the host's text, and an indented block keeps it text. */
static void markdown_put_note(void *target, const char *note)
{
    struct markdown_table *block = target;
    if (block->rows++ >= RTT_MARKDOWN_ROWS)
        return;
    rtt_put(block->out, "    ");
    rtt_put_plain(block->out, note);
    rtt_put_char(block->out, '\n');
}

static void markdown_put_title(struct rtt_sink *out, const rt_timing_snapshot *snapshot)
{
    const char *name = snapshot->origin.label ? snapshot->origin.label : snapshot->program;
    rtt_put(out, "### Where the time went");
    if (name) {
        rtt_put(out, " in ");
        rtt_put_markdown(out, name);
    }
    if (snapshot->totals.processes > 1)
        rtt_putf(out, ", %lld processes", (long long)snapshot->totals.processes);
    else if (snapshot->totals.elapsed_ns >= 0)
        rtt_putf(out, ", %s elapsed", rtt_duration(snapshot->totals.elapsed_ns).text);
    rtt_put_char(out, '\n');
}

void rtt_write_markdown(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    int64_t largest_ns = 0;
    for (int i = 0; i < snapshot->timer_count; i++)
        if (rtt_timer_time(&snapshot->timers[i]) > largest_ns)
            largest_ns = rtt_timer_time(&snapshot->timers[i]);
    struct rtt_whole whole = rtt_whole_around(snapshot, largest_ns);

    markdown_put_title(report->out, snapshot);
    markdown_put_timers(report, whole);
    markdown_put_single_runs(report);
    markdown_put_subjects(report);
    markdown_put_tasks(report);
    markdown_put_counters(report);

    struct markdown_table block = {.out = report->out};
    struct rtt_notes notes = {snapshot, markdown_put_note, &block};
    rtt_put_char(report->out, '\n');
    rtt_note_whole(&notes, whole);
    rtt_note_problems(&notes);
    rtt_note_clock(&notes);
    markdown_end_table(&block);
}
