#include "base/setting.h"
#include "commands.h"
#include "emit.h"
#include "output/file.h"
#include "report/figures.h"
#include "report/number.h"
#include "run/adapters.h"
#include "run/child.h"
#include "run/scratch.h"
#include "support.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct series {
    struct options options; /* with what the environment adds */
    char inherited_output[RTT_PATH_SIZE];
    const struct rtt_format *format;
    struct stored_report result;
    int status;
    int64_t started_ns;
    off_t input_start; /* or -1 if standard input cannot be read again */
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
    unsetenv("RT_TIMING_FORMAT");
    if (!options->interval_ns && interval && rtt_parse_duration(interval) >= RTT_MSEC)
        options->interval_ns = rtt_parse_duration(interval);

    series->format = format_asked(options);
    if (!options->format && is_format(series->format, "table"))
        series->format = NULL;
}

static void prepare_environment(const struct series *series)
{
    setenv("RT_TIMING_REPORT_ON_STOP", "1", false);
    if (series->options.interval_ns) {
        char *interval = new_text("%lldns", (long long)series->options.interval_ns);
        setenv("RT_TIMING_INTERVAL", interval, true);
        free(interval);
    }
    if (series->format && series->format->wants_timeline)
        setenv("RT_TIMING_TIMELINE", "on", false);
}

static bool writes_to_file(const struct series *series)
{
    const char *path = series->options.output;
    return path && strcmp(path, "-") != 0;
}

/* Before the runs, which may take hours. */
static bool check_output(const struct series *series)
{
    if (!writes_to_file(series))
        return true;
    const char *path = series->options.output;
    char *copy = must(strdup(path));
    struct stat status;
    bool exists = stat(path, &status) == 0;
    int error = exists && S_ISDIR(status.st_mode) ? EISDIR : 0;
    if (!error && exists && access(path, W_OK) != 0)
        error = errno;
    if (!error && !exists && access(dirname(copy), W_OK | X_OK) != 0)
        error = errno;
    free(copy);
    return !error || fail("cannot write %s: %s", path, strerror(error));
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
    if (!writes_to_file(series))
        return 0;
    if (series->options.interval_ns)
        return series->options.interval_ns;
    return getenv("RT_TIMING_SIGNAL") ? RTT_SECOND : 0;
}

static void wait_and_publish(const struct series *series, struct child *child)
{
    int64_t interval_ns = publishing_interval(series);
    while (!child_wait(child, interval_ns)) {
        struct report_sum sum;
        bool ok = scratch_collect(&sum) && (!sum.count || emit_to(series, series->options.output,
                                                                  series->format, &sum.report));
        stored_free(&sum.report);
        if (!ok)
            interval_ns = 0;
    }
}

/* The cursor is left at the start of the line, so that the program's own output covers it. */
static void show_progress(const struct series *series, int done)
{
    const struct options *options = &series->options;
    int total = options->warmups + options->count;
    if (total == 1 || !is_screen(stderr))
        return;
    if (done < options->warmups)
        fprintf(stderr, "warm-up %d of %d", done + 1, options->warmups);
    else
        fprintf(stderr, "run %d of %d", done + 1 - options->warmups, options->count);
    if (done > 0)
        fprintf(stderr, ", about %.0f s left",
                (double)(now_ns() - series->started_ns) / done * (total - done) / RTT_SECOND);
    fputs("\033[K\r", stderr);
}

static void clear_progress(const struct series *series)
{
    if (series->options.warmups + series->options.count > 1 && is_screen(stderr))
        fputs("\033[K", stderr);
}

static bool has_figures(const rt_timing_snapshot *snapshot)
{
    return snapshot && (snapshot->timer_count || snapshot->task_count || snapshot->counter_count ||
                        snapshot->problem_count);
}

static bool check_report(const struct series *series, const struct child *child,
                         const rt_timing_snapshot *snapshot)
{
    const char *program = series->options.operands[0];
    if (!snapshot && child->signal)
        return fail("%s wrote no report: it was ended by signal %d (%s); with --interval it leaves "
                    "its last periodic one",
                    program, child->signal, strsignal(child->signal));
    if (!adapters_worked(&series->options, snapshot))
        return false;
    if (!snapshot)
        return fail(
            "%s wrote no report: it does not use librt-timing, was built without its probes, "
            "or left through _exit; for an unmodified program there are --openmp, --java, "
            "--python and --node",
            program);
    return has_figures(snapshot) || fail("%s uses librt-timing, but made no timer", program);
}

/* The snapshot is NULL after a failure, which has been printed and has set the status. */
static rt_timing_snapshot *run_once(struct series *series, struct child *child)
{
    series->status = STATUS_TROUBLE;
    if (!scratch_begin_run())
        return NULL;
    if (series->input_start >= 0)
        lseek(STDIN_FILENO, series->input_start, SEEK_SET);
    if (!child_start(child, series->options.operands)) {
        series->status = child->status;
        return NULL;
    }
    wait_and_publish(series, child);
    clear_progress(series);

    struct report_sum sum;
    if (adapters_collect(&series->options, &sum) &&
        check_report(series, child, sum.report.snapshot)) {
        series->status = child->status;
        return sum.report.snapshot;
    }
    if (child->status != STATUS_OK)
        series->status = child->status;
    stored_free(&sum.report);
    return NULL;
}

static void run_all(struct series *series)
{
    const struct options *options = &series->options;
    int total = options->warmups + options->count;
    for (int done = 0; done < total; done++) {
        struct child child;
        show_progress(series, done);
        rt_timing_snapshot *snapshot = run_once(series, &child);
        if (!snapshot)
            return;
        int interruption = signals_interruption();
        bool stops = interruption || (child.status != STATUS_OK && !options->ignores_failure);
        if (options->ignores_failure && !stops)
            series->status = STATUS_OK;

        /* A run that failed would spoil the medians, but is better than no report. */
        if (stops ? series->result.run_count == 0 : done >= options->warmups)
            stored_add_run(&series->result, snapshot);
        else
            rt_timing_snapshot_free(snapshot);
        if (child.signal)
            notice("%s was ended by signal %d (%s)", options->operands[0], child.signal,
                   strsignal(child.signal));
        if (stops && total > 1) {
            notice("stopped at run %d of %d, which ended with status %d%s", done + 1, total,
                   child.status, interruption ? "" : "; --ignore-failure goes on");
            series->status = child.status ? child.status : STATUS_SIGNAL_BASE + interruption;
            return;
        }
    }
}

static bool publish(struct series *series)
{
    struct stored_report *result = &series->result;
    if (result->run_count == 1)
        result->snapshot = result->runs[--result->run_count];
    else
        result->snapshot =
            must(rtt_snapshot_copy(result->runs[typical_run(result->runs, result->run_count)]));

    bool ok = emit_to(series, series->options.output, series->format, result);
    /* Figures that could not be stored are at least shown. */
    if (writes_to_file(series) && (!ok || (result->run_count > 0 && series->format)))
        emit_to(series, NULL, NULL, result);
    return ok;
}

int command_run(const struct options *options)
{
    struct series series = {.options = *options,
                            .started_ns = now_ns(),
                            .input_start = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    series.options.count = options->count ? options->count : 1;
    adopt_environment(&series);
    if (!check_output(&series))
        return STATUS_TROUBLE;

    signals_hold();
    const char *scratch = scratch_create();
    if (!scratch || !adapters_prepare(options, scratch))
        return STATUS_TROUBLE;
    prepare_environment(&series);
    run_all(&series);
    if (series.result.run_count > 0 && !publish(&series) && series.status == STATUS_OK)
        series.status = STATUS_TROUBLE;
    stored_free(&series.result);
    return series.status;
}
