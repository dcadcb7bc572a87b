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
};

static void tree_put_figures(const struct tree_printer *printer, const struct rtt_outline_row *row)
{
    struct rtt_sink *out = printer->report->out;
    int64_t whole = printer->outline->whole.ns;
    rtt_putf(out, "%12s %6s %12s %6s %10s %12s  ", rtt_figure(row->total_ns, RTT_MSEC, 3).text,
             rtt_share(row->total_ns, whole, 1).text, rtt_figure(row->self_ns, RTT_MSEC, 3).text,
             rtt_share(row->self_ns, whole, 1).text, rtt_figure(row->count, 1, 0).text,
             rtt_figure(row->wall_ns, RTT_MSEC, 3).text);
    rtt_put_spaces(out, 2 * row->depth);
}

static void tree_put_row(const struct tree_printer *printer, const struct rtt_outline_row *row,
                         enum rtt_row_scope scope)
{
    struct rtt_report *report = printer->report;
    tree_put_figures(printer, row);
    if (row->timer == RT_TIMING_FOLDED) {
        rtt_put(report->out, RTT_FOLDED_NAME);
    } else {
        rtt_put_plain(report->out, report->snapshot->timers[row->timer].name);
        rtt_put_marks(report, &report->snapshot->timers[row->timer], scope);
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

/* A zone that only waits is not tiny. */
static bool tree_is_tiny(const struct tree_printer *printer, const struct rtt_outline_row *row)
{
    return row->total_ns < printer->least_ns &&
           (row->wall_ns <= 0 || row->wall_ns < printer->least_wall_ns);
}

/* Prints the siblings from `first` up to `end`; the first `kept` of them even if they are tiny. */
static void tree_put_siblings(const struct tree_printer *printer, int first, int end, int kept)
{
    const struct rtt_outline_row *rows = printer->outline->rows;
    struct rtt_outline_row tiny = {0};
    int tiny_count = 0;
    for (int i = first; i < end; i = rows[i].end) {
        if (kept-- > 0 || !tree_is_tiny(printer, &rows[i])) {
            tree_put_row(printer, &rows[i],
                         printer->outline->basis == RTT_OUTLINE_CALLS ? RTT_ZONES_ONLY
                                                                      : RTT_WHOLE_TIMER);
            tree_put_siblings(printer, i + 1, rows[i].end, 0);
            continue;
        }
        tiny_count++;
        tiny.depth = rows[i].depth;
        tiny.count = rtt_figure_sum(tiny.count, rows[i].count);
        tiny.wall_ns = rtt_figure_sum(tiny.wall_ns, rows[i].wall_ns);
        /* What is under them is folded too, so that the self column still adds up. */
        tiny.self_ns = tiny.total_ns = rtt_figure_sum(tiny.total_ns, rows[i].total_ns);
    }
    if (tiny_count == 0)
        return;
    char name[48];
    snprintf(name, sizeof name, "[%d tiny row%s]", tiny_count, rtt_plural(tiny_count));
    tree_put_aside(printer, &tiny, name);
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
    bool is_crowd = outline->count > 0 && outline->rows[0].total_ns < printer->least_ns;
    tree_put_siblings(printer, 0, outline->count, is_crowd ? TREE_CROWD : 0);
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
        };
        tree_put_row(printer, &row, RTT_WHOLE_TIMER);
    }
    int hidden = apart_count - shown[0] - shown[1];
    if (hidden > 0)
        rtt_putf(report->out, "%65s[%d smaller row%s]\n", "", hidden, rtt_plural(hidden));
    free(ranks);
}

static void tree_put_title(struct rtt_report *report)
{
    const rt_timing_totals *totals = &report->snapshot->totals;
    rtt_set_style(report, RTT_BOLD);
    rtt_put(report->out, "Where the time went");
    if (report->snapshot->program) {
        rtt_put(report->out, " in ");
        rtt_put_plain(report->out, report->snapshot->program);
    }
    rtt_set_style(report, RTT_NORMAL);
    if (totals->elapsed_ns >= 0)
        rtt_putf(report->out, ", %s elapsed", rtt_duration(totals->elapsed_ns).text);
    if (totals->threads > 1)
        rtt_putf(report->out, ", %lld threads", (long long)totals->threads);
    if (totals->processes > 1)
        rtt_putf(report->out, ", %lld processes", (long long)totals->processes);
    rtt_put_char(report->out, '\n');
}

void rtt_write_tree(struct rtt_report *report)
{
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    struct tree_printer printer = {.report = report, .outline = &outline};
    tree_put_title(report);
    tree_put_outline(&printer);
    tree_put_apart(&printer);
    rtt_put_details(report);
    rtt_put_closing_notes(report, outline.whole, &outline);
    rtt_outline_free(&outline);
}
