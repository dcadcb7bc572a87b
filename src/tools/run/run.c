#include "base/setting.h"
#include "commands.h"
#include "emit.h"
#include "output/file.h"
#include "report/figures.h"
#include "report/number.h"
#include "run/runner.h"
#include "run/scratch.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

struct series {
    struct options options; /* with what the environment adds */
    char inherited_output[RTT_PATH_SIZE];
    const struct rtt_format *format;
    struct runner runner;
    struct program program;
    struct stored_report result;
    int status;
    int64_t started_ns;
};

/* The command takes these variables over, so it does in the program's place what they ask for. */
static void adopt_environment(struct series *series)
{
    struct options *options = &series->options;
    const char *output = getenv("RT_TIMING_OUTPUT"), *interval = getenv("RT_TIMING_INTERVAL");
    if (!options->output && output && rtt_path_expand(series->inherited_output, "", output) == 0) {
        options->output = series->inherited_output;
        if (!options->format)
            options->format = rtt_format_named(getenv("RT_TIMING_FORMAT"));
    }
    if (!options->interval_ns && interval && rtt_parse_duration(interval) >= RTT_MSEC)
        options->interval_ns = rtt_parse_duration(interval);

    series->format = format_asked(options);
    if (!options->format && is_format(series->format, "table"))
        series->format = NULL;
}

static void prepare_environment(const struct series *series)
{
    if (series->options.interval_ns) {
        char *interval = new_text("%lldns", (long long)series->options.interval_ns);
        setenv("RT_TIMING_INTERVAL", interval, true);
        free(interval);
    }
    if (series->format && series->format->wants_timeline)
        setenv("RT_TIMING_TIMELINE", "on", false);
}

/* As a shell would take it. */
static char *command_line(char *const *arguments)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    char *line = NULL;
    size_t size;
    FILE *out = must(open_memstream(&line, &size));
    for (char *const *argument = arguments; *argument; argument++) {
        const char *quote = **argument && !(*argument)[strspn(*argument, plain)] ? "" : "'";
        fprintf(out, "%s%s", argument > arguments ? " " : "", quote);
        for (const char *at = *argument; *at; at++)
            fprintf(out, *at == '\'' ? "'\\%c'" : "%c", *at);
        fputs(quote, out);
    }
    succeed(fclose(out) == 0);
    return line;
}

static bool emit_to(const struct series *series, const char *path, const struct rtt_format *format,
                    const struct stored_report *report)
{
    return emit_report(path, stderr,
                       &(struct rendering){report, format, series->options.operands[0], NULL});
}

/* How often to pass on the reports of a running program, or 0. One on a signal may come any time.
 */
static int64_t publishing_interval(const struct series *series)
{
    if (!is_file(series->options.output))
        return 0;
    if (series->options.interval_ns)
        return series->options.interval_ns;
    return getenv("RT_TIMING_SIGNAL") ? RTT_SECOND : 0;
}

static bool publish_so_far(const void *data)
{
    const struct series *series = data;
    struct report_sum sum;
    bool ok = scratch_collect(&sum) &&
              (!sum.count || emit_to(series, series->options.output, series->format, &sum.report));
    stored_free(&sum.report);
    return ok;
}

static void show_run(const struct series *series, int done)
{
    const struct options *options = &series->options;
    int total = options->warmups + options->count;
    bool is_warmup = done < options->warmups;
    char left[64] = "";
    if (done > 0)
        snprintf(left, sizeof left, ", about %.0f s left",
                 (double)(now_ns() - series->started_ns) / done * (total - done) / RTT_SECOND);
    if (total > 1)
        show_progress("%s %d of %d%s", is_warmup ? "warm-up" : "run",
                      done + 1 - (is_warmup ? 0 : options->warmups),
                      is_warmup ? options->warmups : options->count, left);
}

/* The run is not kept, but diff must not take the series for a good one. */
static void record_failure(struct series *series, int status)
{
    struct stored_report *result = &series->result;
    if (result->run_count > 0 && !signals_interruption())
        result->runs[result->run_count - 1]->origin.next_status = status;
}

/* Returns whether to go on. */
static bool run_once(struct series *series, int done)
{
    const struct options *options = &series->options;
    int total = options->warmups + options->count;
    struct child child;
    show_run(series, done);
    rt_timing_snapshot *snapshot = runner_run(&series->runner, &series->program, &child);
    int interruption = signals_interruption();
    bool stops =
        !snapshot || interruption || (child.status != STATUS_OK && !options->ignores_failure);
    series->status = stops ? child.status : STATUS_OK;
    if (stops)
        record_failure(series, child.status);
    if (interruption && total > 1)
        series->status = STATUS_SIGNAL_BASE + interruption;
    if (!snapshot)
        return false;

    /* A run that failed would spoil the medians, but is better than no report. */
    if (stops ? series->result.run_count == 0 : done >= options->warmups)
        stored_add_run(&series->result, snapshot);
    else
        rt_timing_snapshot_free(snapshot);
    if (child.signal)
        notice("%s was ended by signal %d (%s)", options->operands[0], child.signal,
               strsignal(child.signal));
    if (stops && total > 1)
        notice("stopped at run %d of %d, which ended with status %d%s", done + 1, total,
               child.status, interruption ? "" : "; --ignore-failure goes on");
    return !stops;
}

/* What is left of the runs after a merge is the typical one, so it answers for them all. */
static rt_timing_snapshot *stand_in_for(const struct stored_report *result)
{
    rt_timing_snapshot *typical =
        must(rtt_snapshot_copy(result->runs[typical_run(result->runs, result->run_count)]));
    for (int i = 0; i < result->run_count && !rtt_failure_of(&typical->origin); i++)
        typical->origin.next_status = rtt_failure_of(&result->runs[i]->origin);
    return typical;
}

static bool publish(struct series *series)
{
    struct stored_report *result = &series->result;
    if (result->run_count == 1)
        result->snapshot = result->runs[--result->run_count];
    else
        result->snapshot = stand_in_for(result);

    bool ok = emit_to(series, series->options.output, series->format, result);
    /* Figures that could not be stored are at least shown. */
    if (is_file(series->options.output) && (!ok || (result->run_count > 0 && series->format)))
        emit_to(series, NULL, NULL, result);
    return ok;
}

static void run_all(struct series *series)
{
    series->runner.interval_ns = publishing_interval(series);
    series->runner.on_interval = publish_so_far;
    series->runner.data = series;
    prepare_environment(series);
    for (int done = 0; done < series->options.warmups + series->options.count; done++)
        if (!run_once(series, done))
            break;
    if (series->result.run_count > 0 && !publish(series) && series->status == STATUS_OK)
        series->status = STATUS_TROUBLE;
}

int command_run(const struct options *options)
{
    char *command = command_line(options->operands);
    struct series series = {.options = *options,
                            .program = {options->operands, options->operands[0], command,
                                        will_write_report(options, options->operands[0])},
                            .status = STATUS_TROUBLE,
                            .started_ns = now_ns()};
    series.options.count = options->count ? options->count : 1;
    adopt_environment(&series);
    if (runner_open(&series.runner, &series.options, options->warmups + series.options.count == 1))
        run_all(&series);
    stored_free(&series.result);
    free(command);
    return runner_close(&series.runner, series.status);
}
