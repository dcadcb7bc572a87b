#include "compare/spread.h"

#include "report/figures.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

char *row_title(const struct row *row)
{
    bool has_suffix = row->measure != TIME && row->measure != WHOLE;
    return new_text("%s%s%s%s", row->is_task ? "task " : "", row->name, has_suffix ? ":" : "",
                    has_suffix ? measure_name(row->measure) : "");
}

struct rtt_number row_marks(const struct row *row)
{
    struct rtt_number marks;
    snprintf(marks.text, sizeof marks.text, "%s%s%.39s", row->is_wall ? " (wall)" : "",
             is_estimate(row) ? " " : "",
             is_estimate(row) ? rtt_timer_estimate_mark(row->timer).text : "");
    return marks;
}

void write_row_name(const struct page *page, const struct row *row)
{
    char *title = row_title(row);
    rtt_put(page->out, "  ");
    rtt_put_plain(page->out, title);
    rtt_put(page->out, row_marks(row).text);
    free(title);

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

/* `next` is the row after it, which may be its count; or NULL. */
static void write_row(const struct page *page, const struct row *row, const struct row *next,
                      int run_count)
{
    struct summary time = summarize(row->values, run_count);
    bool has_count = next && next->owner == row->owner && next->values;
    int64_t count = has_count ? summarize(next->values, run_count).median : RT_TIMING_UNKNOWN;
    if (!has_count && row->timer && row->timer->count == 0)
        count = 0;
    rtt_putf(page->out, "%12s %6s %12s %12s %10s", rtt_duration(time.median).text,
             rtt_share(time.deviation, time.median, 1).text, rtt_duration(time.least).text,
             rtt_duration(time.most).text,
             row->measure == WHOLE ? "" : rtt_figure(count, 1, 0).text);
    write_row_name(page, row);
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
    rows_build(&rows, report->runs, report->run_count,
               (struct row_request){.measures = MEASURE(TIME) | MEASURE(COUNT) | MEASURE(WHOLE)});
    page_style(page, BOLD);
    rtt_putf(page->out, "%12s %6s %12s %12s %10s  %s\n", "median", "spread", "min", "max", "count",
             "row");
    page_style(page, PLAIN);
    int left_out = 0;
    for (int i = 0; i < rows.count; i++) {
        const struct row *row = &rows.rows[i];
        left_out += row->measure == TIME && !row->values;
        if (row->measure != COUNT && row->values)
            write_row(page, row, i + 1 < rows.count ? row + 1 : NULL, rows.run_count);
    }
    rtt_putf(page->out, "\n%d runs, in %s time. Spread is the median distance from the median.\n",
             rows.run_count, rtt_counts_wall_time(report->snapshot) ? "wall" : "CPU");
    if (left_out)
        rtt_putf(page->out, "%d row%s left out: rare, or disabled or not known in some run.\n",
                 left_out, rtt_plural(left_out));
    write_problems(page, report->snapshot);
    rows_free(&rows);
}
