/* "tree": who spent the time under whom, costliest first. */
#include "report/details.h"

#include <stdlib.h>

enum {
    TREE_TINY = 1000,     /* a row is tiny below this fraction of the attributed time */
    TREE_TINY_WALL = 100, /* and this of the wall time, which any preemption adds to */
    TREE_CROWD = 20,      /* rows that are shown all the same, where every top row is tiny */
    TREE_MAX_APART = 40
};

static const char tree_columns[] =
    "    total ms  share      self ms  share      count      wall ms  timer";

struct tree_printer {
    struct rtt_report *report;
    const struct rtt_outline *outline;
    int64_t least_ns, least_wall_ns;
    int *tiny_children; /* at [row + 1]: how many it has */
    int crowd_end;      /* the top rows before this one are shown even if they are tiny */
};

static void tree_put_figures(const struct tree_printer *printer, const struct rtt_outline_row *row)
{
    struct rtt_sink *out = printer->report->out;
    int64_t whole = printer->outline->whole.ns;
    int64_t total_ns = row->lacks_total ? RT_TIMING_UNKNOWN : row->total_ns;
    int64_t self_ns = row->lacks_self ? RT_TIMING_UNKNOWN : row->self_ns;
    rtt_putf(out, "%12s %6s %12s %6s %10s %12s  ", rtt_figure(total_ns, RTT_MSEC, 3).text,
             rtt_share(total_ns, whole, 1).text, rtt_figure(self_ns, RTT_MSEC, 3).text,
             rtt_share(self_ns, whole, 1).text, rtt_figure(row->count, 1, 0).text,
             rtt_figure(row->wall_ns, RTT_MSEC, 3).text);
    rtt_put_spaces(out, 2 * row->depth);
}

static void tree_put_row(const struct tree_printer *printer, const struct rtt_outline_row *row)
{
    struct rtt_report *report = printer->report;
    tree_put_figures(printer, row);
    if (row->timer == RT_TIMING_FOLDED) {
        rtt_put(report->out, RTT_FOLDED_NAME);
    } else {
        rtt_put_plain(report->out, report->snapshot->timers[row->timer].name);
        if (row->is_recursive)
            rtt_put(report->out, "  (recursive)");
        rtt_put_marks(report, &report->snapshot->timers[row->timer],
                      row->lacks_total ? RT_TIMING_UNKNOWN : row->total_ns, row->estimated_ns);
    }
    rtt_put_char(report->out, '\n');
}

static void tree_put_aside(const struct tree_printer *printer, const struct rtt_outline_row *row,
                           const char *name)
{
    rtt_set_style(printer->report, RTT_FAINT);
    tree_put_figures(printer, row);
    rtt_put(printer->report->out, name);
    rtt_set_style(printer->report, RTT_NORMAL);
    rtt_put_char(printer->report->out, '\n');
}

/* A zone that only waits is not tiny, nor is one whose time is unknown. */
static bool tree_is_tiny(const struct tree_printer *printer, int at)
{
    const struct rtt_outline_row *row = &printer->outline->rows[at];
    return row->total_ns < printer->least_ns && !row->lacks_total &&
           (row->wall_ns <= 0 || row->wall_ns < printer->least_wall_ns) &&
           (row->depth > 0 || at >= printer->crowd_end);
}

/* One line for the tiny rows under `parent`, or for those at the top if that is -1. */
static void tree_put_tiny(const struct tree_printer *printer, int parent)
{
    const struct rtt_outline_row *rows = printer->outline->rows;
    struct rtt_outline_row tiny = {0};
    int tiny_count = 0;
    int end = parent < 0 ? printer->outline->count : rows[parent].end;
    for (int i = parent + 1; i < end; i = rows[i].end) {
        if (!tree_is_tiny(printer, i))
            continue;
        if (tiny_count++ == 0) {
            tiny = rows[i];
        } else {
            tiny.count = rtt_figure_sum(tiny.count, rows[i].count);
            tiny.wall_ns = rtt_figure_sum(tiny.wall_ns, rows[i].wall_ns);
            tiny.total_ns = rtt_figure_sum(tiny.total_ns, rows[i].total_ns);
        }
    }
    if (tiny_count < 2)
        return;
    /* What is under them is left out too, so their self time takes it in. */
    tiny.self_ns = tiny.total_ns;
    tiny.lacks_self = false;
    char name[48];
    snprintf(name, sizeof name, "[%d tiny rows]", tiny_count);
    tree_put_aside(printer, &tiny, name);
}

/* A line that stood for one tiny row would save nothing. */
static bool tree_is_folded(const struct tree_printer *printer, int at)
{
    if (!tree_is_tiny(printer, at))
        return false;
    const struct rtt_outline_row *rows = printer->outline->rows;
    return printer->tiny_children[rows[at].parent + 1] > 1;
}

static void tree_put_rows(const struct tree_printer *printer)
{
    const struct rtt_outline_row *rows = printer->outline->rows;
    int depth = printer->report->options->depth;
    int open = -1; /* the innermost row whose children are being printed */
    for (int i = 0; i < printer->outline->count;) {
        bool is_folded = tree_is_folded(printer, i);
        if (!is_folded)
            tree_put_row(printer, &rows[i]);
        if (is_folded || rows[i].depth + 1 == depth)
            i = rows[i].end;
        else
            open = i++;
        for (; open >= 0 && rows[open].end == i; open = rows[open].parent)
            tree_put_tiny(printer, open);
    }
    tree_put_tiny(printer, -1);
}

static void tree_put_outline(struct tree_printer *printer)
{
    const struct rtt_outline *outline = printer->outline;
    int64_t wall_ns = 0;
    for (int i = 0; i < outline->count; i = outline->rows[i].end)
        wall_ns = rtt_figure_sum(wall_ns, rtt_or_zero(outline->rows[i].wall_ns));
    printer->least_ns = outline->attributed_ns / TREE_TINY;
    printer->least_wall_ns = wall_ns / TREE_TINY_WALL;

    rtt_putf(printer->report->out, "%s\n", tree_columns);
    for (int i = 0; i < TREE_CROWD && outline->largest_ns < printer->least_ns &&
                    printer->crowd_end < outline->count;
         i++)
        printer->crowd_end = outline->rows[printer->crowd_end].end;
    for (int i = 0; i < outline->count; i++)
        printer->tiny_children[outline->rows[i].parent + 1] += tree_is_tiny(printer, i);
    tree_put_rows(printer);
    if (outline->unattributed_ns < 0)
        return;
    struct rtt_outline_row rest = {.count = RT_TIMING_UNKNOWN,
                                   .wall_ns = RT_TIMING_UNKNOWN,
                                   .total_ns = outline->unattributed_ns,
                                   .self_ns = outline->unattributed_ns};
    tree_put_aside(printer, &rest, RTT_UNATTRIBUTED_NAME);
}

static void tree_put_apart(const struct tree_printer *printer)
{
    struct rtt_report *report = printer->report;
    int apart_count = printer->outline->apart_count;
    struct rtt_rank *ranks = apart_count > 0 ? rtt_rank_timers(report) : NULL;
    if (!ranks)
        return;
    rtt_put_heading(report, "Timed apart from the tree; these may overlap it and each other",
                    tree_columns);
    /* Rows in wall time rank last, and get their own allowance. */
    int shown[2] = {0, 0};
    for (int i = 0; i < report->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &report->snapshot->timers[ranks[i].position];
        int *shown_of_kind = &shown[rtt_is_wall_only(timer)];
        if (!printer->outline->is_apart[ranks[i].position] || *shown_of_kind == TREE_MAX_APART)
            continue;
        ++*shown_of_kind;
        struct rtt_outline_row row = {
            .timer = ranks[i].position,
            .count = timer->count,
            .wall_ns = timer->wall_ns,
            .total_ns = rtt_timer_time(timer),
            .self_ns = timer->self_ns > 0 ? timer->self_ns : RT_TIMING_UNKNOWN,
            .estimated_ns = timer->estimated_ns,
        };
        tree_put_row(printer, &row);
    }
    int hidden = apart_count - shown[0] - shown[1];
    if (hidden > 0)
        rtt_putf(report->out, "%65s[%d smaller row%s]\n", "", hidden, rtt_plural(hidden));
    free(ranks);
}

void rtt_write_tree(struct rtt_report *report)
{
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    struct tree_printer printer = {.report = report, .outline = &outline};
    if (report->options->keeps_recursion || rtt_outline_collapse(&outline, report))
        printer.tiny_children = rtt_report_alloc(report, (size_t)outline.count + 1, sizeof(int));
    if (printer.tiny_children) {
        rtt_put_title(report, "Where the time went");
        tree_put_outline(&printer);
        tree_put_apart(&printer);
        rtt_put_details(report);
        rtt_put_closing_notes(report, outline.whole, &outline);
    }
    free(printer.tiny_children);
    rtt_outline_free(&outline);
}
