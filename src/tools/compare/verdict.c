/* A comparison as a table for people and as JSON for scripts. */
#include "compare/comparison.h"
#include "compare/spread.h"
#include "report/figures.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *key, *description;
} tests[] = {
    [NO_TEST] = {NULL, "none, so noise counts as change. For one, give each side several runs: "
                       "rt-timing run -n 10"},
    [T_TEST] = {"t-holm", "Student's t-test on log times, with Holm's correction for the number of "
                          "rows;\nfive or more runs a side allow a test that assumes less"},
    [PERMUTATION_TEST] = {"permutation-max-t",
                          "permutation test on log times, over all rows at once (Westfall-Young "
                          "max-T)"},
};

static bool is_listed(const struct comparison *comparison, const struct change *change)
{
    return change->is_real || comparison->options->shows_all;
}

static void write_side(const struct page *page, struct summary summary, int run_count)
{
    if (run_count > 1)
        write_median_and_spread(page, summary);
    else
        rtt_putf(page->out, "%12s", rtt_duration(summary.median).text);
    rtt_put_char(page->out, ' ');
}

static void write_difference(const struct page *page, int64_t old_ns, int64_t new_ns)
{
    const char *sign = new_ns < old_ns ? "-" : "+";
    char time[64], share[64] = "new";
    snprintf(time, sizeof time, "%s%s", sign, rtt_duration(llabs(new_ns - old_ns)).text);
    if (old_ns > 0 || new_ns == 0)
        snprintf(share, sizeof share, "%s%s", sign,
                 rtt_share(llabs(new_ns - old_ns), old_ns, 1).text);
    rtt_putf(page->out, "%12s %8s", time, share);
}

static void write_heading(const struct page *page, const struct comparison *comparison)
{
    page_style(page, BOLD);
    rtt_putf(page->out, "%12s%s %12s%s %12s %8s%s       row\n", "old",
             comparison->old_count > 1 ? " spread" : "", "new",
             comparison->new_count > 1 ? " spread" : "", "change", "",
             comparison->test == NO_TEST ? "" : "      p");
    page_style(page, PLAIN);
}

static void write_change(const struct page *page, const struct comparison *comparison,
                         const struct change *change)
{
    write_side(page, change->old, comparison->old_count);
    write_side(page, change->new, comparison->new_count);
    if (change->is_real)
        page_style(page, change->ns > 0 ? RED : GREEN);
    write_difference(page, change->old.median, change->new.median);
    if (comparison->test != NO_TEST && change->p < 0.001)
        rtt_put(page->out, " <0.001");
    else if (comparison->test != NO_TEST)
        rtt_putf(page->out, " %6.3f", change->p);
    rtt_put(page->out, change->fails ? " FAIL" : "     ");
    page_style(page, PLAIN);
    write_row_name(page, change->row);
}

static void write_method(const struct page *page, const struct comparison *comparison)
{
    const struct options *options = comparison->options;
    struct rtt_sink *out = page->out;
    int rows = comparison->rows.count, left_out = comparison->rows.left_out;
    rtt_putf(out, "%d of %d row%s changed", comparison->real_count, rows, rtt_plural(rows));
    if (options->ignore_under_ns)
        rtt_putf(out, " by %s or more", rtt_duration(options->ignore_under_ns).text);
    rtt_putf(out, " (%s figure, %s time; %d old run%s against %d new).\n",
             figure_name(options->figure), comparison->is_wall ? "wall" : "CPU",
             comparison->old_count, rtt_plural(comparison->old_count), comparison->new_count);
    if (left_out)
        rtt_putf(out, "%d row%s not compared: disabled or not known in some run.\n", left_out,
                 rtt_plural(left_out));

    int64_t old_ns = comparison->old_whole.median, new_ns = comparison->new_whole.median;
    if (old_ns >= 0 && new_ns >= 0)
        rtt_putf(out, "The whole run took %s before and %s after.\n", rtt_duration(old_ns).text,
                 rtt_duration(new_ns).text);
    rtt_putf(out, "Test: %s.\n", tests[comparison->test].description);
    if (comparison->test != NO_TEST)
        rtt_putf(out,
                 "A change is noise if p is above %g, or the fastest runs differ less than half as "
                 "much.\n",
                 FALSE_ALARM_LEVEL);
}

static void write_gate(const struct page *page, const struct comparison *comparison)
{
    int failures = comparison->failure_count;
    page_style(page, failures ? RED : GREEN);
    if (failures)
        rtt_putf(page->out, "FAIL: %d row%s", failures, failures == 1 ? " is" : "s are");
    else
        rtt_put(page->out, "OK: no row is");
    rtt_putf(page->out, " more than %g%% slower.", comparison->options->threshold_percent);
    page_style(page, PLAIN);
    rtt_put_char(page->out, '\n');
}

void write_comparison_table(const struct page *page, const void *data)
{
    const struct comparison *comparison = data;
    int listed = 0;
    for (int i = 0; i < comparison->rows.count; i++) {
        if (!is_listed(comparison, &comparison->changes[i]))
            continue;
        if (listed++ == 0)
            write_heading(page, comparison);
        write_change(page, comparison, &comparison->changes[i]);
    }
    if (listed)
        rtt_put_char(page->out, '\n');
    write_method(page, comparison);
    if (comparison->options->has_threshold)
        write_gate(page, comparison);
}

static const char *json_flag(bool flag)
{
    return flag ? "true" : "false";
}

static void put_json_real(struct rtt_sink *out, const char *key, double value, bool is_known)
{
    if (is_known)
        rtt_putf(out, ", \"%s\": %.6g", key, value);
    else
        rtt_putf(out, ", \"%s\": null", key);
}

static void put_json_change(struct rtt_sink *out, const struct comparison *comparison,
                            const struct change *change)
{
    rtt_put(out, "{\"name\": ");
    rtt_put_json_string(out, change->row->name);
    rtt_putf(out, ", \"task\": %s, \"wall\": %s, \"old_ns\": %lld, \"new_ns\": %lld",
             json_flag(change->row->is_task),
             json_flag(change->row->is_wall || comparison->is_wall), (long long)change->old.median,
             (long long)change->new.median);
    const rt_timing_timer_stats *timer = change->row->timer;
    if (timer && timer->estimated_ns > 0)
        put_json_real(out, "error_percent",
                      100 * (double)timer->error_ns / (double)rtt_timer_time(timer),
                      timer->error_ns >= 0 && rtt_timer_time(timer) > 0);
    put_json_real(out, "percent", change->percent, isfinite(change->percent));
    put_json_real(out, "p", change->p, comparison->test != NO_TEST);
    rtt_putf(out, ", \"changed\": %s, \"fails\": %s}", json_flag(change->is_real),
             json_flag(change->fails));
}

void write_comparison_json(const struct page *page, const void *data)
{
    const struct comparison *comparison = data;
    struct rtt_sink *out = page->out;
    rtt_putf(out,
             "{\"format\": \"rt-timing-diff\", \"version\": 1, \"figure\": \"%s\", "
             "\"old_runs\": %d, \"new_runs\": %d, \"test\": ",
             figure_name(comparison->options->figure), comparison->old_count,
             comparison->new_count);
    rtt_put_json_string(out, tests[comparison->test].key);
    rtt_putf(out, ", \"fails\": %s,\n \"rows\": [", json_flag(comparison->failure_count > 0));
    const char *separator = "\n  ";
    for (int i = 0; i < comparison->rows.count; i++) {
        if (!is_listed(comparison, &comparison->changes[i]))
            continue;
        rtt_put(out, separator);
        put_json_change(out, comparison, &comparison->changes[i]);
        separator = ",\n  ";
    }
    rtt_put(out, "]}\n");
}
