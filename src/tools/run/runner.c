#include "run/runner.h"

#include "emit.h"
#include "run/adapters.h"
#include "run/overhear.h"
#include "run/program.h"
#include "run/scratch.h"
#include "snapshot/snapshot.h"
#include "support.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static bool shows_progress;

void show_progress(const char *format, ...)
{
    shows_progress = is_screen(stderr);
    if (!shows_progress)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs("\033[K\r", stderr);
}

static void clear_progress(void)
{
    if (shows_progress)
        fputs("\033[K", stderr);
    shows_progress = false;
}

/* Without the variable that would have an instrumented preparation write over the result. */
static char **copy_environment(void)
{
    static const char output[] = "RT_TIMING_OUTPUT=";
    int count = 0;
    while (environ[count])
        count++;
    char **copy = new_array(count + 1, sizeof *copy), **next = copy;
    for (int i = 0; i < count; i++)
        if (strncmp(environ[i], output, strlen(output)) != 0)
            *next++ = environ[i];
    return copy;
}

/* The file is searched last: for Node's 100 MB that takes 25 ms. */
bool will_write_report(const struct options *options, const char *program)
{
    return options->with_openmp || options->with_java || options->with_python ||
           options->with_node || program_uses_library(program);
}

bool runner_open(struct runner *runner, const struct options *options, bool runs_once)
{
    *runner = (struct runner){
        .options = options, .first_environment = copy_environment(), .output = STDOUT_FILENO};
    if (!check_output(options->output) || !feed_open(&runner->feed, options->input))
        return false;
    signals_hold();
    unsetenv("RT_TIMING_FORMAT");
    setenv("RT_TIMING_REPORT_ON_STOP", "1", false);
    runner->scratch = scratch_create();
    return runner->scratch && adapters_prepare(options, runner->scratch) &&
           (runs_once || feed_repeat(&runner->feed, runner->scratch));
}

int runner_close(struct runner *runner, int status)
{
    free(runner->first_environment);
    if (status == STATUS_SIGNAL_BASE + SIGINT && signals_interruption() == SIGINT) {
        scratch_remove();
        signals_die_of(SIGINT);
    }
    return status;
}

/* It must not eat the input of the runs. */
static bool prepare(const struct runner *runner, struct child *child)
{
    char *arguments[] = {"/bin/sh", "-c", (char *)runner->options->prepare, NULL};
    int streams[] = {open("/dev/null", O_RDONLY | O_CLOEXEC), STDERR_FILENO, STDERR_FILENO};
    if (child_start(child, arguments, streams, runner->first_environment))
        child_wait(child, 0);
    close(streams[0]);
    int status = child->status, interruption = signals_interruption();
    if (status == STATUS_OK && !interruption)
        return true;
    *child = (struct child){.status = interruption ? STATUS_SIGNAL_BASE + interruption : 0};
    clear_progress();
    return fail("--prepare ended with status %d: %s", status, runner->options->prepare);
}

static bool has_figures(const rt_timing_snapshot *snapshot)
{
    return snapshot->timer_count || snapshot->task_count || snapshot->counter_count ||
           snapshot->problem_count;
}

static bool check_report(const struct runner *runner, const struct program *program,
                         const struct child *child, const rt_timing_snapshot *snapshot)
{
    if (!snapshot && child->signal)
        return fail("%s wrote no report: it was ended by signal %d (%s)%s", program->name,
                    child->signal, strsignal(child->signal),
                    runner->options->command == RUN
                        ? "; with --interval it leaves its last periodic one"
                        : "");
    struct options named = *runner->options;
    named.operands = (char *[]){program->name, NULL};
    if (!adapters_worked(&named, snapshot))
        return false;
    if (!snapshot)
        return fail(
            "%s wrote no report and printed none: it does not use librt-timing, was built "
            "without its probes, or left through _exit; for an unmodified program there are "
            "--openmp, --java, --python and --node",
            program->name);
    return has_figures(snapshot) || fail("%s uses librt-timing, but made no timer", program->name);
}

static bool start_and_wait(const struct runner *runner, const struct program *program,
                           struct child *child, const int streams[3])
{
    if (!child_start(child, program->arguments, streams, environ))
        return false;
    int64_t interval_ns = runner->interval_ns;
    while (!child_wait(child, interval_ns))
        if (!runner->on_interval(runner->data))
            interval_ns = 0;
    return true;
}

/* A report in a file counts before one that was printed, which may be the same. */
static bool run_and_collect(struct runner *runner, struct program *program, struct child *child,
                            struct report_sum *sum)
{
    const struct options *options = runner->options;
    bool listens = !program->writes_report;
    struct overhearing overhearing;
    int streams[] = {runner->feed.run_input, runner->output, STDERR_FILENO};
    bool ok = (!listens || overhear_begin(&overhearing, streams + 1, runner->scratch)) &&
              start_and_wait(runner, program, child, streams);
    if (listens)
        overhear_end(&overhearing);
    clear_progress();
    ok = feed_end_run(&runner->feed) && ok && adapters_collect(options, child->cpu_ns, sum);
    program->writes_report |= sum->count > 0;
    ok = ok && (!listens || sum->count > 0 || overhear_collect(&overhearing, sum));
    if (listens)
        overhear_free(&overhearing);
    return ok;
}

static void record_origin(rt_timing_snapshot *snapshot, const struct runner *runner,
                          const struct program *program, int status, time_t started)
{
    struct utsname system;
    struct tm parts;
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&started, &parts));
    struct rtt_origin origin = {.command = program->command,
                                .host = uname(&system) == 0 ? system.nodename : NULL,
                                .date = date,
                                .label = runner->options->label,
                                .status = status};
    succeed(rtt_snapshot_set_origin(snapshot, &origin));
}

rt_timing_snapshot *runner_run(struct runner *runner, struct program *program, struct child *child)
{
    struct report_sum sum = {0};
    *child = (struct child){0};
    bool ok = (!runner->options->prepare || prepare(runner, child)) && scratch_begin_run() &&
              feed_begin_run(&runner->feed);
    time_t started = time(NULL);
    int64_t started_ns = now_ns();
    ok = ok && run_and_collect(runner, program, child, &sum) &&
         check_report(runner, program, child, sum.report.snapshot);
    rt_timing_snapshot *snapshot = ok ? sum.report.snapshot : NULL;
    if (snapshot) {
        sum.report.snapshot = NULL;
        record_origin(snapshot, runner, program, child->status, started);
        /* A printed report does not say when it began, and diff asks whether sides took turns. */
        if (rtt_snapshot_start(snapshot) < 0)
            snapshot->started_ns = started_ns;
    } else if (child->status == STATUS_OK) {
        child->status = STATUS_TROUBLE;
    }
    stored_free(&sum.report);
    return snapshot;
}
