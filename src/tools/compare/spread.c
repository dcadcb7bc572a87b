#include "compare/spread.h"

#include "report/figures.h"
#include "report/number.h"

#include <string.h>

void write_row_name(const struct page *page, const struct row *row)
{
    rtt_put(page->out, row->is_task ? "  task " : "  ");
    rtt_put_plain(page->out, row->name);
    if (row->is_wall)
        rtt_put(page->out, " (wall)");
    if (row->timer && row->timer->estimated_ns > 0)
        rtt_putf(page->out, " %s", rtt_timer_estimate_mark(row->timer).text);

    const char *dot = strchr(row->name, '.');
    if (strcmp(row->label, row->name) != 0 && !(dot && strcmp(row->label, dot + 1) == 0)) {
        page_style(page, DIM);
        rtt_put(page->out, " [");
        rtt_put_plain(page->out, row->label);
        rtt_put_char(page->out, ']');
        page_style(page, PLAIN);
    }
    rtt_put_char(page->out, '\n');
}

void write_median_and_spread(const struct page *page, struct summary summary)
{
    rtt_putf(page->out, "%12s %6s", rtt_duration(summary.median).text,
             rtt_share(summary.deviation, summary.median, 1).text);
}

static void write_summary(const struct page *page, struct summary summary)
{
    write_median_and_spread(page, summary);
    rtt_putf(page->out, " %12s %12s", rtt_duration(summary.least).text,
             rtt_duration(summary.most).text);
}

static void write_problems(const struct page *page, const rt_timing_snapshot *snapshot)
{
    for (int i = 0; i < snapshot->problem_count; i++) {
        rtt_put(page->out, "Problem: ");
        rtt_put_plain(page->out, snapshot->problems[i].message);
        rtt_put_char(page->out, '\n');
    }
}

void write_spread(const struct page *page, const struct stored_report *report)
{
    struct rows rows;
    rows_build(&rows, report->runs, report->run_count, BEST_FIGURE);
    page_style(page, BOLD);
    rtt_putf(page->out, "%12s %6s %12s %12s %10s  %s\n", "median", "spread", "min", "max", "count",
             "row");
    page_style(page, PLAIN);
    for (int i = 0; i < rows.count; i++) {
        const struct row *row = &rows.rows[i];
        write_summary(page, summarize(row->times, rows.run_count));
        rtt_putf(page->out, " %10s",
                 rtt_figure(summarize(row->counts, rows.run_count).median, 1, 0).text);
        write_row_name(page, row);
    }
    struct summary whole = summarize_whole(report->runs, report->run_count, BEST_FIGURE);
    if (whole.median >= 0) {
        write_summary(page, whole);
        rtt_putf(page->out, " %10s  [whole run]\n", "");
    }
    rtt_putf(page->out, "\n%d runs, in %s time. Spread is the median distance from the median.\n",
             rows.run_count, rtt_counts_wall_time(report->snapshot) ? "wall" : "CPU");
    if (rows.left_out)
        rtt_putf(page->out, "%d row%s left out: disabled or not known in some run.\n",
                 rows.left_out, rtt_plural(rows.left_out));
    write_problems(page, report->snapshot);
    rows_free(&rows);
}
