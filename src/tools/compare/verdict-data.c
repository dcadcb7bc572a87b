/* A verdict for programs: as JSON for a script, and as the data that the page's script draws. */
#include "compare/spread.h"
#include "compare/verdict.h"
#include "report/figures.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

static void put_flag(struct rtt_sink *out, const char *key, bool flag)
{
    rtt_putf(out, ", \"%s\": %s", key, flag ? "true" : "false");
}

static void put_real(struct rtt_sink *out, const char *key, double value, bool is_known)
{
    if (is_known && isfinite(value))
        rtt_putf(out, ", \"%s\": %.6g", key, value);
    else
        rtt_putf(out, ", \"%s\": null", key);
}

static void put_text(struct rtt_sink *out, const char *key, const char *text)
{
    rtt_putf(out, ", \"%s\": ", key);
    rtt_put_json_string(out, text);
}

static void put_sentences(struct rtt_sink *out, const char *key, const struct sentences *sentences)
{
    rtt_putf(out, ",\n \"%s\": [", key);
    for (const struct sentence *sentence = sentences->all;
         sentence && sentence < sentences->all + sentences->count; sentence++) {
        rtt_put(out, sentence > sentences->all ? ",\n  {\"text\": " : "\n  {\"text\": ");
        rtt_put_json_string(out, sentence->words);
        rtt_put(out, ", \"names\": [");
        for (int i = 0; i < sentence->name_count; i++) {
            rtt_put(out, i > 0 ? ", " : "");
            rtt_put_json_string(out, sentence->names[i]);
        }
        rtt_put(out, "]}");
    }
    rtt_put_char(out, ']');
}

static void put_outcome(struct rtt_sink *out, const struct verdict *verdict)
{
    static const char *const outcomes[] = {[PASSED] = "ok",
                                           [UNDECIDED] = "undecided",
                                           [FAILED] = "fail",
                                           [RUNS_FAILED] = "runs-failed"};
    put_text(out, "outcome", outcomes[comparison_outcome(verdict->comparison)]);
    put_text(out, "headline", verdict->headline.words);
    put_sentences(out, "warnings", &verdict->warnings);
}

typedef bool change_filter(const struct comparison *comparison, const struct change *change);
typedef void change_writer(struct rtt_sink *out, const struct comparison *comparison,
                           const struct change *change);

static void put_changes(struct rtt_sink *out, const char *key, const struct comparison *comparison,
                        change_filter *is_in, change_writer *put)
{
    rtt_putf(out, ",\n \"%s\": [", key);
    const char *separator = "\n  ";
    for (int i = 0; i < comparison->count; i++) {
        if (!is_in(comparison, &comparison->changes[i]))
            continue;
        rtt_put(out, separator);
        put(out, comparison, &comparison->changes[i]);
        rtt_put_char(out, '}');
        separator = ",\n  ";
    }
    rtt_put_char(out, ']');
}

/* ---- JSON ---- */

static void open_row(struct rtt_sink *out, const struct row *row)
{
    rtt_put(out, "{\"name\": ");
    rtt_put_json_string(out, row->name);
    put_text(out, "measure", measure_name(row->measure));
    put_flag(out, "task", row->is_task);
}

static void put_json_change(struct rtt_sink *out, const struct comparison *comparison,
                            const struct change *change)
{
    static const char *const answers[] = {[UNCHANGED] = "unchanged",
                                          [NOT_SLOWER] = "not-worse",
                                          [CANNOT_TELL] = "undecided",
                                          [CHANGED] = "changed"};
    const struct row *row = change->row;
    const char *unit = row->unit == NANOSECONDS ? "_ns" : "";
    open_row(out, row);
    put_flag(out, "wall", *unit && (row->is_wall || comparison->is_wall));
    rtt_putf(out, ", \"old%s\": %lld, \"new%s\": %lld", unit, (long long)change->old.median, unit,
             (long long)change->new.median);
    if (is_estimate(row))
        put_real(out, "error_percent",
                 100 * (double)row->timer->error_ns / fmax(1, (double)rtt_timer_time(row->timer)),
                 row->timer->error_ns >= 0 && rtt_timer_time(row->timer) > 0);
    bool is_tested = comparison->test != NO_TEST;
    put_real(out, "percent", change->percent, true);
    put_real(out, "net_percent", change->net_percent, true);
    put_real(out, "low_percent", change->low_percent, is_tested && change->old.median > 0);
    put_real(out, "high_percent", change->high_percent, is_tested && change->old.median > 0);
    put_real(out, "bound_percent", change->bound_percent, true);
    put_real(out, "p", change->p, is_tested);
    put_text(out, "answer", answers[change->answer]);
    rtt_putf(out, ", \"missing_runs\": %d", change->missing_runs);
    put_flag(out, "changed", change->answer == CHANGED);
    put_flag(out, "fails", change->fails);
}

static bool is_listed_time(const struct comparison *comparison, const struct change *change)
{
    return is_listed(comparison, change) && change->row->measure == TIME;
}

static bool is_listed_figure(const struct comparison *comparison, const struct change *change)
{
    return is_listed(comparison, change) && change->row->measure != TIME;
}

static bool is_unsettled(const struct comparison *comparison, const struct change *change)
{
    (void)comparison;
    return change->missing_runs > 0;
}

static void put_left_out(struct rtt_sink *out, const struct rows *rows)
{
    rtt_put(out, ",\n \"left_out\": [");
    const char *separator = "\n  ";
    for (int i = 0; i < rows->count; i++) {
        if (rows->rows[i].values)
            continue;
        rtt_put(out, separator);
        open_row(out, &rows->rows[i]);
        rtt_put_char(out, '}');
        separator = ",\n  ";
    }
    rtt_put_char(out, ']');
}

void write_verdict_json(const struct page *page, const void *data)
{
    static const char *const tests[] = {
        [T_TEST] = "t-holm", [PERMUTATION_TEST] = "permutation-max-t"};
    const struct verdict *verdict = data;
    const struct comparison *comparison = verdict->comparison;
    struct rtt_sink *out = page->out;
    rtt_putf(out,
             "{\"format\": \"rt-timing-diff\", \"version\": 1, \"figure\": \"%s\", "
             "\"old_runs\": %d, \"new_runs\": %d, \"missing_runs\": %d",
             figure_name(comparison->options->figure), comparison->sides.old_count,
             comparison->sides.new_count, comparison->missing_runs);
    put_text(out, "test", tests[comparison->test]);
    put_flag(out, "fails", comparison_status(comparison) != STATUS_OK);
    put_outcome(out, verdict);
    put_changes(out, "rows", comparison, is_listed_time, put_json_change);
    put_changes(out, "figures", comparison, is_listed_figure, put_json_change);
    put_changes(out, "undecided", comparison, is_unsettled, put_json_change);
    put_left_out(out, &comparison->rows);
    rtt_put(out, "}\n");
}

/* ---- The page, whose types.js describes this ---- */

static void put_page_change(struct rtt_sink *out, const struct comparison *comparison,
                            const struct change *change)
{
    const struct row *row = change->row;
    struct cells cells = cells_of(comparison, change);
    char *title = row_title(row);
    rtt_put(out, "{\"title\": ");
    rtt_put_json_string(out, title);
    free(title);
    put_text(out, "timer", row->timer && row->measure == TIME ? row->name : NULL);
    put_text(out, "marks", row_marks(row).text);
    put_text(out, "verdict", cells.verdict);
    put_text(out, "old", cells.old.text);
    put_text(out, "new", cells.new.text);
    put_text(out, "difference", cells.difference.text);
    put_text(out, "percent", cells.percent.text);
    put_text(out, "net", cells.net.text);
    put_text(out, "range", cells.range.text);
    put_text(out, "p", cells.p.text);
    put_real(out, "tint", change->answer == CHANGED ? fmin(change->net_percent, 100) : 0, true);
}

static bool is_on_page(const struct comparison *comparison, const struct change *change)
{
    return is_listed(comparison, change) || is_unsettled(comparison, change);
}

static void write_page_data(struct rtt_report *report)
{
    const struct verdict *verdict = report->options->verdict;
    rtt_put(report->out, "{\"tested\": ");
    rtt_put(report->out, verdict->comparison->test != NO_TEST ? "true" : "false");
    put_outcome(report->out, verdict);
    put_sentences(report->out, "notes", &verdict->notes);
    put_changes(report->out, "rows", verdict->comparison, is_on_page, put_page_change);
    rtt_put_char(report->out, '}');
}

static void write_page_text(struct rtt_report *report)
{
    write_verdict_table(&(struct page){report->out, false}, report->options->verdict);
}

/* Under the verdict, the page draws the typical run of the new side. */
void write_verdict_page(const struct page *page, const void *data)
{
    const struct verdict *verdict = data;
    const struct sides *sides = &verdict->comparison->sides;
    rt_timing_snapshot *const *old = sides->runs, *const *new = old + sides->old_count;
    struct rtt_report_options options = {
        .title = new[0]->origin.label ? new[0]->origin.label : sides->titles[1],
        .baseline = old[typical_run(old, sides->old_count)],
        .baseline_title = old[0]->origin.label ? old[0]->origin.label : sides->titles[0],
        .verdict = verdict,
        .write_verdict_data = write_page_data,
        .write_verdict_text = write_page_text};
    rtt_write_html(
        &(struct rtt_report){page->out, new[typical_run(new, sides->new_count)], &options});
}
