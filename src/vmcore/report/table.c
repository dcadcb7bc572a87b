/* "table": CACAO's layout. Its rows come first, then a host's own by subsystem, then the tasks. */
#include "report/details.h"

#include <stdlib.h>
#include <string.h>

static void table_put_usec(struct rtt_sink *out, int64_t ns)
{
    if (ns < 0)
        rtt_putf(out, "%12s usec ", "-");
    else
        rtt_putf(out, "%12lld usec ", (long long)(ns / RTT_USEC));
}

/* As "%.0f" rounds, a half to the even side, but without the stack that printf needs for that. */
static long long table_round(double value)
{
    if (value >= 1e18)
        return INT64_MAX;
    long long whole = (long long)value;
    double rest = value - (double)whole;
    return whole + (rest > 0.5 || (rest == 0.5 && whole % 2 == 1));
}

static void table_put_share(struct rtt_sink *out, const rt_timing_timer_stats *timer,
                            const rt_timing_timer_stats *total)
{
    int64_t part = rtt_row_time(timer);
    int64_t whole = RT_TIMING_UNKNOWN;
    if (total && rtt_is_wall_only(timer))
        whole = total->wall_ns;
    else if (total && !rtt_is_wall_only(total))
        whole = rtt_row_time(total);
    if (part < 0 || whole < 0)
        rtt_put(out, "     ");
    else
        rtt_putf(out, "%3lld%% ",
                 whole > 0 ? table_round(100.0 * (double)part / (double)whole) : 0);
}

/* The "#2" that tells a timer from an earlier one of its name, if its label lacks it. */
static const char *table_missing_suffix(const rt_timing_timer_stats *timer)
{
    const char *suffix = strrchr(timer->name, '#');
    if (!suffix || !suffix[1] || suffix[1 + strspn(suffix + 1, "0123456789")])
        return "";
    const char *in_label = strrchr(timer->label, '#');
    return in_label && strcmp(in_label, suffix) == 0 ? "" : suffix;
}

static void table_put_remarks(struct rtt_sink *out, const rt_timing_timer_stats *timer)
{
    rtt_put(out, table_missing_suffix(timer));
    if (timer->estimated_ns > 0)
        rtt_putf(out, " %s", rtt_timer_estimate_mark(timer).text);
    if (rtt_lacks_time(timer))
        rtt_put(out, " (time unknown)");
    if ((timer->roles & RT_TIMING_ROLE_GC_PAUSE) && timer->count < 0 && rtt_has_run(timer))
        rtt_put(out, " (number of pauses unknown)");
    if ((timer->roles & RT_TIMING_ROLE_GC_PAUSE) && timer->count > 0 && timer->histogram)
        rtt_putf(out, " (%lld pause%s, longest %s)", (long long)timer->count,
                 rtt_plural(timer->count), rtt_duration(timer->histogram->longest_ns).text);
}

static void table_put_row(struct rtt_report *report, const rt_timing_timer_stats *timer)
{
    struct rtt_sink *out = report->out;
    table_put_usec(out, rtt_row_time(timer));
    table_put_share(out, timer,
                    timer->parent >= 0 ? &report->snapshot->timers[timer->parent] : NULL);
    rtt_put_plain(out, timer->label);
    if (rtt_is_wall_only(timer) && !strstr(timer->label, "(wall)"))
        rtt_put(out, " (wall)");
    if (!rtt_is_cacao_row(timer))
        table_put_remarks(out, timer);
    rtt_put_char(out, '\n');
}

/* ---- The CACAO rows. These need no memory, so the table prints when there is none. ---- */

static void table_put_cacao_rows(struct rtt_report *report)
{
    const rt_timing_timer_stats *rows[RT_TIMING_N] = {0};
    for (int i = 0; i < report->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &report->snapshot->timers[i];
        int row = rtt_cacao_row_of(timer);
        if (row >= 0 && timer->enabled && !rows[row])
            rows[row] = timer;
    }
    const char *previous = NULL;
    for (int i = 0; i < RT_TIMING_N; i++) {
        if (!rows[i])
            continue;
        if (previous && rtt_compare_subsystems(previous, rows[i]->name) != 0)
            rtt_put_char(report->out, '\n');
        table_put_row(report, rows[i]);
        previous = rows[i]->name;
    }
    if (previous)
        rtt_put_char(report->out, '\n');
}

/* The CACAO rows never change, so their marks are lines after the table. */
static void table_put_cacao_marks(struct rtt_report *report)
{
    for (int i = 0; i < report->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &report->snapshot->timers[i];
        if ((timer->estimated_ns <= 0 && !rtt_lacks_time(timer)) || !timer->enabled ||
            !rtt_is_cacao_row(timer))
            continue;
        if (rtt_lacks_time(timer))
            rtt_putf(report->out, "%s ran, but its time is unknown.\n", timer->label);
        else
            rtt_putf(report->out, "From samples: %s %s.\n", timer->label,
                     rtt_timer_estimate_mark(timer).text);
    }
}

/* ---- A host's own rows ---- */

struct table_entry {
    const char *name;
    int position;
};

static int table_compare_entries(const void *left, const void *right)
{
    const struct table_entry *a = left;
    const struct table_entry *b = right;
    int order = rtt_compare_subsystems(a->name, b->name);
    return order ? order : a->position - b->position;
}

/* Gives each entry the position of the first timer of its subsystem as its group. Timers that have
 * no dot and are alone in their subsystem share one group. */
static void table_group(struct table_entry *entries, struct rtt_rank *ranks, int count)
{
    enum { LOOSE = -1 };
    int first_loose = RT_TIMING_MAX_TIMERS;
    qsort(entries, (size_t)count, sizeof *entries, table_compare_entries);
    for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && rtt_compare_subsystems(entries[start].name, entries[end].name) == 0)
            end++;
        int group = entries[start].position;
        if (end == start + 1 && !entries[start].name[rtt_subsystem_length(entries[start].name)]) {
            first_loose = group < first_loose ? group : first_loose;
            group = LOOSE;
        }
        for (int i = start; i < end; i++)
            ranks[i] = (struct rtt_rank){group, entries[i].position, 0};
    }
    for (int i = 0; i < count; i++) {
        if (ranks[i].group == LOOSE)
            ranks[i].group = first_loose;
    }
    rtt_sort_ranks(ranks, count);
}

/* Links the rows that are shares of one total. Each is a position plus one, or 0 for none. */
struct table_links {
    int first_row; /* of those that are a share of this one */
    int next_row;
    bool has_printed; /* it or a row under it */
};

static int table_first_leaf(const struct table_links *links, int timer)
{
    while (links[timer].first_row)
        timer = links[timer].first_row - 1;
    return timer;
}

/* A total comes after its rows, and an empty line after a subtotal. Returns whether anything was
 * printed. */
static bool table_put_family(struct rtt_report *report, struct table_links *links, int top)
{
    const rt_timing_timer_stats *timers = report->snapshot->timers;
    for (int timer = table_first_leaf(links, top);;) {
        struct table_links *own = &links[timer];
        if (timers[timer].enabled)
            table_put_row(report, &timers[timer]);
        own->has_printed |= timers[timer].enabled != 0;
        if (timer == top)
            return own->has_printed;
        int total = timers[timer].parent;
        if (own->has_printed && own->first_row && timers[total].enabled)
            rtt_put_char(report->out, '\n');
        links[total].has_printed |= own->has_printed;
        timer = own->next_row ? table_first_leaf(links, own->next_row - 1) : total;
    }
}

/* Links each row to its total, and returns the number of entries: the rows that have none. */
static int table_link(const rt_timing_snapshot *snapshot, struct table_links *links,
                      struct table_entry *entries)
{
    int count = 0;
    for (int i = snapshot->timer_count - 1; i >= 0; i--) {
        const rt_timing_timer_stats *timer = &snapshot->timers[i];
        if (rtt_is_cacao_row(timer))
            continue;
        if (rtt_totals_above(snapshot, i) == 0 ||
            rtt_is_cacao_row(&snapshot->timers[timer->parent])) {
            entries[count++] = (struct table_entry){timer->name, i};
            continue;
        }
        links[i].next_row = links[timer->parent].first_row;
        links[timer->parent].first_row = i + 1;
    }
    return count;
}

/* An empty line ends a group, and parts two totals that both have rows. */
static void table_put_groups(struct rtt_report *report, struct table_links *links,
                             const struct rtt_rank *ranks, int count)
{
    bool has_printed = false;
    for (int i = 0; i < count; i++) {
        has_printed |= table_put_family(report, links, ranks[i].position);
        bool is_end =
            i + 1 == count || ranks[i + 1].group != ranks[i].group ||
            (links[ranks[i].position].first_row && links[ranks[i + 1].position].first_row);
        if (is_end && has_printed)
            rtt_put_char(report->out, '\n');
        has_printed &= !is_end;
    }
}

static void table_put_own_rows(struct rtt_report *report)
{
    size_t room = (size_t)report->snapshot->timer_count;
    struct table_links *links = rtt_report_alloc(report, room, sizeof *links);
    struct table_entry *entries = rtt_report_alloc(report, room, sizeof *entries);
    struct rtt_rank *ranks = rtt_report_alloc(report, room, sizeof *ranks);
    if (links && entries && ranks) {
        int count = table_link(report->snapshot, links, entries);
        table_group(entries, ranks, count);
        table_put_groups(report, links, ranks, count);
    }
    free(links);
    free(entries);
    free(ranks);
}

static void table_put_rows_in_order(struct rtt_report *report)
{
    for (int i = 0; i < report->snapshot->timer_count; i++)
        if (report->snapshot->timers[i].enabled)
            table_put_row(report, &report->snapshot->timers[i]);
    rtt_put_char(report->out, '\n');
}

static void table_put_tasks(struct rtt_report *report)
{
    struct rtt_rank *ranks = report->snapshot->task_count > 0 ? rtt_rank_tasks(report) : NULL;
    if (!ranks)
        return;
    for (int i = 0; i < report->snapshot->task_count; i++) {
        const rt_timing_task_stats *task = &report->snapshot->tasks[ranks[i].position];
        table_put_usec(report->out, task->total_ns);
        rtt_put(report->out, "     task: ");
        rtt_put_plain(report->out, task->function);
        rtt_putf(report->out, " (%s, %s run%s)%s\n", rtt_class_of_task(task).text,
                 rtt_figure(task->count, 1, 0).text, rtt_plural(task->count),
                 rtt_task_estimate_mark(task).text);
    }
    rtt_put_char(report->out, '\n');
    free(ranks);
}

void rtt_put_table_rows(struct rtt_report *report)
{
    if (report->options->order) {
        table_put_rows_in_order(report);
    } else {
        table_put_cacao_rows(report);
        table_put_own_rows(report);
    }
    table_put_tasks(report);
    table_put_cacao_marks(report);
}

void rtt_write_table(struct rtt_report *report)
{
    struct rtt_notes notes = rtt_plain_notes(report);
    rtt_put_table_rows(report);
    rtt_put_ranges(report);
    rtt_note_timers_to_sample(&notes);
    rtt_note_problems(&notes);
}

void rtt_write_cacao_table(struct rtt_report *report)
{
    struct rtt_notes notes = rtt_plain_notes(report);
    table_put_cacao_rows(report);
    table_put_cacao_marks(report);
    rtt_note_problems(&notes);
}
