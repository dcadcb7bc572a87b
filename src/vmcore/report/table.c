/* "table": CACAO's layout. Its rows come first, then a host's own by subsystem, then the tasks. */
#include "report/notes.h"

#include <stdlib.h>
#include <string.h>

static int64_t table_figure(const rt_timing_timer_stats *timer)
{
    if (rtt_is_wall_only(timer))
        return timer->wall_ns;
    return timer->table_ns >= 0 ? timer->table_ns : timer->total_ns;
}

static void table_put_usec(struct rtt_sink *out, int64_t ns)
{
    if (ns < 0)
        rtt_putf(out, "%12s usec ", "-");
    else
        rtt_putf(out, "%12lld usec ", (long long)(ns / RTT_USEC));
}

static void table_put_share(struct rtt_sink *out, const rt_timing_timer_stats *timer,
                            const rt_timing_timer_stats *total)
{
    int64_t part = table_figure(timer);
    int64_t whole = RT_TIMING_UNKNOWN;
    if (total && rtt_is_wall_only(timer))
        whole = total->wall_ns;
    else if (total && !rtt_is_wall_only(total))
        whole = table_figure(total);
    if (part < 0 || whole < 0)
        rtt_put(out, "     ");
    else /* With no decimals, %f has nothing that a locale could change. */
        rtt_putf(out, "%3.0f%% ", whole > 0 ? 100.0 * (double)part / (double)whole : 0.0);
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
        rtt_put(out, " (estimate)");
    if ((timer->roles & RT_TIMING_ROLE_GC_PAUSE) && timer->count > 0 && timer->histogram)
        rtt_putf(out, " (%lld pause%s, longest %s)", (long long)timer->count,
                 rtt_plural(timer->count), rtt_duration(timer->histogram->longest_ns).text);
}

static void table_put_row(struct rtt_report *report, const rt_timing_timer_stats *timer)
{
    struct rtt_sink *out = report->out;
    table_put_usec(out, table_figure(timer));
    table_put_share(out, timer,
                    timer->parent >= 0 ? &report->snapshot->timers[timer->parent] : NULL);
    rtt_put_plain(out, timer->label);
    if (rtt_is_wall_only(timer) && !strstr(timer->label, "(wall)"))
        rtt_put(out, " (wall)");
    if (!rtt_is_cacao_row(timer))
        table_put_remarks(out, timer);
    rtt_put_char(out, '\n');
}

/* A dot after a space, as in GCC's "phase lang. deferred", ends no subsystem. */
static size_t table_subsystem_length(const char *name)
{
    size_t length = strcspn(name, ". ");
    return name[length] == '.' ? length : strlen(name);
}

static int table_compare_subsystems(const char *a, const char *b)
{
    size_t a_length = table_subsystem_length(a);
    size_t b_length = table_subsystem_length(b);
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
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
        if (previous && table_compare_subsystems(previous, rows[i]->name) != 0)
            rtt_put_char(report->out, '\n');
        table_put_row(report, rows[i]);
        previous = rows[i]->name;
    }
    if (previous)
        rtt_put_char(report->out, '\n');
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
    int order = table_compare_subsystems(a->name, b->name);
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
        while (end < count && table_compare_subsystems(entries[start].name, entries[end].name) == 0)
            end++;
        int group = entries[start].position;
        if (end == start + 1 && !entries[start].name[table_subsystem_length(entries[start].name)]) {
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

/* Positions plus one, so that zero means none. */
struct table_links {
    int first_row; /* of those that are a share of this one */
    int next_row;
};

/* A total comes after its rows, and an empty line after a subtotal. Returns whether anything was
 * printed. */
static bool table_put_family(struct rtt_report *report, const struct table_links *links, int timer)
{
    bool has_printed = false;
    for (int row = links[timer].first_row; row; row = links[row - 1].next_row) {
        bool is_printed = table_put_family(report, links, row - 1);
        if (is_printed && links[row - 1].first_row && report->snapshot->timers[timer].enabled)
            rtt_put_char(report->out, '\n');
        has_printed |= is_printed;
    }
    if (!report->snapshot->timers[timer].enabled)
        return has_printed;
    table_put_row(report, &report->snapshot->timers[timer]);
    return true;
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
static void table_put_groups(struct rtt_report *report, const struct table_links *links,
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
        rtt_putf(report->out, " (%s, %s run%s)\n", rtt_class_of_task(task).text,
                 rtt_figure(task->count, 1, 0).text, rtt_plural(task->count));
    }
    rtt_put_char(report->out, '\n');
    free(ranks);
}

void rtt_put_table_rows(struct rtt_report *report)
{
    table_put_cacao_rows(report);
    table_put_own_rows(report);
    table_put_tasks(report);
}

void rtt_write_table(struct rtt_report *report)
{
    struct rtt_notes notes = rtt_plain_notes(report);
    rtt_put_table_rows(report);
    rtt_note_problems(&notes);
}

void rtt_write_cacao_table(struct rtt_report *report)
{
    struct rtt_notes notes = rtt_plain_notes(report);
    table_put_cacao_rows(report);
    rtt_note_problems(&notes);
}
