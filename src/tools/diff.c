#include "commands.h"
#include "compare/verdict.h"
#include "input/files.h"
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

static int judge(const struct gathering *gathering)
{
    const struct options *options = gathering->options;
    struct sides sides = {.runs = gathering->all.runs,
                          .old_count = gathering->old_count,
                          .new_count = gathering->all.run_count - gathering->old_count,
                          .titles = {options->operands[0], options->operands[options->old_count]},
                          .share = 1};
    if (sides.old_count == 0 || sides.new_count == 0) {
        fail("nothing to compare: the %s side has no report", sides.old_count ? "new" : "old");
        return STATUS_TROUBLE;
    }
    struct comparison comparison;
    int status =
        comparison_make(&comparison, &sides, options) ? emit_verdict(&comparison) : STATUS_TROUBLE;
    comparison_free(&comparison);
    return status;
}

int command_diff(const struct options *options)
{
    struct gathering gathering = {.options = options};
    int status =
        check_verdict_format(options) && gather(&gathering) ? judge(&gathering) : STATUS_TROUBLE;
    stored_free(&gathering.file.report);
    stored_free(&gathering.all);
    return status;
}
