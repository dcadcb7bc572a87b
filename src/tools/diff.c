#include "commands.h"
#include "compare/comparison.h"
#include "input/files.h"
#include "report/figures.h"
#include "support.h"

/* The runs of both sides, the old first. */
struct gathering {
    const struct options *options;
    struct stored_report all;
    int old_count;
    struct report_sum file; /* the reports so far of the file being read */
    long most_in_a_file;
};

static bool end_run(void *data)
{
    struct gathering *gathering = data;
    struct stored_report *report = &gathering->file.report;
    if (gathering->file.count > gathering->most_in_a_file)
        gathering->most_in_a_file = gathering->file.count;
    if (report->snapshot && report->run_count == 0) {
        stored_add_run(&gathering->all, report->snapshot);
        report->snapshot = NULL;
    }
    for (int i = 0; i < report->run_count; i++)
        stored_add_run(&gathering->all, report->runs[i]);
    report->run_count = 0;
    stored_free(report);
    gathering->file.count = 0;
    return gathering->all.run_count - gathering->old_count <= MAX_RUNS ||
           fail("more than the limit of %d runs on one side", MAX_RUNS);
}

static bool take_report(void *data, struct stored_report *report, const char *file)
{
    struct gathering *gathering = data;
    bool is_own_run = gathering->options->each_is_run || report->run_count > 0;
    if (is_own_run && !end_run(gathering))
        return false;
    return sum_add(&gathering->file, report, file) && (!is_own_run || end_run(gathering));
}

static bool gather(struct gathering *gathering)
{
    const struct options *options = gathering->options;
    struct report_visitor visitor = {take_report, end_run, gathering};
    if (!visit_reports(options->operands, options->old_count, &visitor))
        return false;
    gathering->old_count = gathering->all.run_count;
    if (!visit_reports(options->operands + options->old_count,
                       options->operand_count - options->old_count, &visitor))
        return false;
    if (gathering->most_in_a_file > 1)
        notice("the reports within a file (up to %ld) were added up; if they are separate runs, "
               "give --each",
               gathering->most_in_a_file);
    return true;
}

static bool check_clocks(const struct gathering *gathering)
{
    rt_timing_snapshot *const *runs = gathering->all.runs;
    for (int i = 1; i < gathering->all.run_count && gathering->options->figure != WALL_FIGURE; i++)
        if (rtt_counts_wall_time(runs[i]) != rtt_counts_wall_time(runs[0]))
            return fail("the clock of one run is %s and that of another %s; CPU time and wall time "
                        "are never compared, but --figure wall compares the wall time of both",
                        runs[0]->totals.clock, runs[i]->totals.clock);
    return true;
}

/* The page shows the typical run of each side. */
static void write_html(const struct page *page, const void *data)
{
    const struct gathering *gathering = data;
    const struct options *options = gathering->options;
    rt_timing_snapshot *const *old = gathering->all.runs, *const *new = old + gathering->old_count;
    int new_count = gathering->all.run_count - gathering->old_count;
    struct rtt_report_options sides = {.title = options->operands[options->old_count],
                                       .baseline = old[typical_run(old, gathering->old_count)],
                                       .baseline_title = options->operands[0]};
    struct rtt_report report = {page->out, new[typical_run(new, new_count)], &sides};
    rtt_format_named("html")->write(&report);
}

static bool emit_comparison(const struct gathering *gathering, const struct comparison *comparison)
{
    const char *path = gathering->options->output;
    const struct rtt_format *format = format_asked(gathering->options);
    /* A gate that passes for want of figures would be trusted. */
    if (comparison->rows.count == 0 && comparison->rows.left_out > 0)
        return fail("nothing to compare: no row has a %s figure in every run",
                    figure_name(gathering->options->figure));
    if (is_format(format, "html"))
        return emit(path, stdout, write_html, gathering);
    return emit(path, stdout,
                is_format(format, "json") ? write_comparison_json : write_comparison_table,
                comparison);
}

static int compare(const struct gathering *gathering)
{
    struct comparison comparison;
    comparison_make(&comparison, gathering->all.runs, gathering->all.run_count,
                    gathering->old_count, gathering->options);
    int status = comparison.failure_count > 0 ? STATUS_SLOWER : STATUS_OK;
    if (!emit_comparison(gathering, &comparison))
        status = STATUS_TROUBLE;
    comparison_free(&comparison);
    return status;
}

static bool check_format(const struct rtt_format *format)
{
    return !format || is_format(format, "table") || is_format(format, "json") ||
           is_format(format, "html") ||
           fail("diff writes table, json or html, not %s", format->name);
}

int command_diff(const struct options *options)
{
    struct gathering gathering = {.options = options};
    bool ok = check_format(format_asked(options)) && gather(&gathering) && check_clocks(&gathering);
    int status = ok ? compare(&gathering) : STATUS_TROUBLE;
    stored_free(&gathering.file.report);
    stored_free(&gathering.all);
    return status;
}
