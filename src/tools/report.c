/* `report` and `merge`, which differ in their default format and in what they say. */
#include "commands.h"
#include "emit.h"
#include "input/files.h"
#include "narrow/narrow.h"
#include "snapshot/snapshot.h"
#include "support.h"

static bool narrows(const struct options *options)
{
    return options->has_window || options->only || options->top || options->order || options->depth;
}

static void explain(const struct report_sum *sum, const struct rtt_format *format, bool is_narrowed)
{
    if (sum->count > 1)
        notice("this is the sum of %ld reports", sum->count);
    if (sum->report.run_count > 0 && (is_narrowed || (format && !is_format(format, "json"))))
        notice("this is the most typical of %d runs", sum->report.run_count);
    if (format && format->wants_timeline && !sum->report.snapshot->has_timeline)
        notice("the report holds no timeline; RT_TIMING_TIMELINE=on records one");
}

/* Of several runs, only the most typical one is narrowed and shown. */
static bool narrow(struct stored_report *report, const struct options *options,
                   const struct rtt_format *format)
{
    rt_timing_snapshot *snapshot = report->snapshot;
    report->snapshot = NULL;
    stored_free(report);
    report->snapshot = snapshot;
    return narrow_to_window(snapshot, options, format) &&
           narrow_to_timers(&report->snapshot, options, format);
}

static int add_and_emit(const struct options *options, const struct rtt_format *format)
{
    struct report_sum sum = {0};
    bool ok = sum_files(&sum, options->operands, options->operand_count);
    if (ok && options->command == REPORT)
        explain(&sum, format, narrows(options));
    ok = ok && (!narrows(options) || narrow(&sum.report, options, format));
    const char *title = options->operand_count == 1 ? options->operands[0] : NULL;
    ok = ok && emit_report(options->output, stdout,
                           &(struct rendering){&sum.report, format, title, options});
    stored_free(&sum.report);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

int command_report(const struct options *options)
{
    return add_and_emit(options, format_asked(options));
}

int command_merge(const struct options *options)
{
    const struct rtt_format *format = format_asked(options);
    return add_and_emit(options, format ? format : rtt_format_named("json"));
}
