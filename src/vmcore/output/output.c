/* Reports that go to a file: on request, and by themselves at exit and on a trigger. */
#include "output/output.h"

#include "base/setting.h"
#include "output/destination.h"
#include "output/path.h"
#include "output/trigger.h"
#include "probe/timeline.h"
#include "report/format.h"
#include "start.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

struct output_file {
    atomic_bool is_taken, is_ready;
    const struct rtt_format *format;
    char folder[PATH_MAX]; /* what a relative pattern is relative to */
    char pattern[PATH_MAX];
    struct rtt_destination destination;
    pid_t writer;
    pid_t owner;           /* the ancestor whose name this is, until the first report; or 0 */
    int broken;            /* why the name cannot be used at all, or 0 */
    int warned_error;      /* a periodic report must not repeat its warning */
    int announced_attempt; /* the same for an alternative name */
};

struct output_report {
    const rt_timing_snapshot *snapshot;
    const struct rtt_format *format;
};

enum { OUTPUT_OF_ENVIRONMENT, OUTPUT_OF_HOST, OUTPUT_KINDS };

/* Static, since the library may start inside the host's malloc. Once ready, a file belongs to the
 * trigger's thread, and after that has ended, to the thread that makes the last report. So there is
 * no lock for a fork to catch held. */
static struct output_file output_files[OUTPUT_KINDS];
static atomic_bool output_is_armed;

static char output_first_folder[PATH_MAX];

static void output_get_folder(char *folder)
{
    if (!getcwd(folder, PATH_MAX))
        *folder = '\0';
}

/* The library starts at its first use, and the program may have changed folders by then. */
__attribute__((constructor)) static void output_note_first_folder(void)
{
    int saved = errno;
    if (!*output_first_folder && rtt_setting("RT_TIMING_OUTPUT"))
        output_get_folder(output_first_folder);
    errno = saved;
}

static void output_write_report(struct rtt_sink *out, const void *data)
{
    static const struct rtt_report_options plain = {0};
    const struct output_report *report = data;
    report->format->write(&(struct rtt_report){out, report->snapshot, &plain});
}

/* NULL only for a name that no format has. */
static const struct rtt_format *output_format(const char *path, const char *name)
{
    if (name)
        return rtt_format_named(name);
    const struct rtt_format *format = rtt_format_of_path(path);
    return format ? format : rtt_format_named("table");
}

static int output_result(int error)
{
    if (error)
        errno = error;
    return error ? -1 : 0;
}

int rt_timing_report_to(const char *path, const char *format)
{
    struct output_report report = {.format = path ? output_format(path, format) : NULL};
    if (!report.format)
        return output_result(EINVAL);

    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    report.snapshot = snapshot;
    char expanded[PATH_MAX];
    int error = snapshot ? rtt_path_expand(expanded, "", path) : ENOMEM;
    if (!error)
        error = rtt_replace_file(expanded, &(struct rtt_content){output_write_report, &report});
    rt_timing_snapshot_free(snapshot);
    if (error)
        rtt_problem(RTT_WRITE_FAILED, error);
    return output_result(error);
}

static void output_tell_outcome(struct output_file *file, int error)
{
    const struct rtt_destination *destination = &file->destination;
    if (error)
        rtt_problem(RTT_WRITE_FAILED, error);
    if (error && error != file->warned_error)
        rtt_warn("cannot write the report to %s: %s",
                 file->broken ? file->pattern : destination->path,
                 error == ENXIO ? "nobody is reading it" : strerror(error));
    file->warned_error = error;

    if (!error && destination->attempt != file->announced_attempt) {
        rtt_warn("%s is taken by another report, so this one is in %s (%%p in the name gives each "
                 "process its own)",
                 destination->wanted, destination->path);
        file->announced_attempt = destination->attempt;
    }
}

/* The child of a fork leaves the name to its parent, unless that has gone, as a daemon's does. */
static int output_write(struct output_file *file, const rt_timing_snapshot *snapshot)
{
    if (!file->broken && file->owner && (kill(file->owner, 0) == 0 || errno == EPERM))
        file->broken = rtt_destination_step_aside(&file->destination);
    file->owner = 0;
    if (file->broken)
        return file->broken;
    struct output_report report = {snapshot, file->format};
    return rtt_destination_write(&file->destination,
                                 &(struct rtt_content){output_write_report, &report});
}

static void output_write_all(void)
{
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        struct output_file *file = &output_files[kind];
        if (atomic_load(&file->is_ready))
            output_tell_outcome(file, snapshot ? output_write(file, snapshot) : ENOMEM);
    }
    rt_timing_snapshot_free(snapshot);
}

static void output_choose_path(struct output_file *file, struct rtt_job job)
{
    char path[PATH_MAX];
    file->broken = rtt_path_expand(path, file->folder, file->pattern);
    if (!file->broken)
        file->broken = rtt_destination_open(&file->destination, path, job);
    file->writer = getpid();
    file->warned_error = file->announced_attempt = 0;
}

static int output_add(int kind, const char *pattern, const struct rtt_format *format)
{
    if (strlen(pattern) >= PATH_MAX)
        return ENAMETOOLONG;
    struct output_file *file = &output_files[kind];
    if (atomic_exchange(&file->is_taken, true))
        return EBUSY;
    file->format = format;
    strcpy(file->pattern, pattern);
    if (kind == OUTPUT_OF_ENVIRONMENT && *output_first_folder)
        strcpy(file->folder, output_first_folder);
    else
        output_get_folder(file->folder);
    output_choose_path(file, rtt_job_find(kind == OUTPUT_OF_ENVIRONMENT ? pattern : NULL));

    int error = file->broken;
    if (error) {
        atomic_store(&file->is_taken, false);
        return error;
    }
    atomic_store(&file->is_ready, true);
    /* This fails if the timeline runs already, with the size that the user chose. */
    if (format->wants_timeline)
        rt_timing_timeline(RTT_DEFAULT_TIMELINE_EVENTS);
    if (!atomic_exchange(&output_is_armed, true))
        rtt_trigger_start(output_write_all);
    return 0;
}

int rt_timing_output(const char *path, const char *format)
{
    const struct rtt_format *chosen = path ? output_format(path, format) : NULL;
    if (!chosen)
        return output_result(EINVAL);
    rtt_start();
    return output_result(output_add(OUTPUT_OF_HOST, path, chosen));
}

void rtt_output_start(void)
{
    const char *pattern = rtt_setting("RT_TIMING_OUTPUT");
    if (!pattern)
        return;
    const char *format_name = rtt_setting("RT_TIMING_FORMAT");
    const struct rtt_format *format = output_format(pattern, format_name);
    if (!format) {
        format = output_format(pattern, NULL);
        rtt_warn("RT_TIMING_FORMAT=%s is no format; writing %s", format_name, format->name);
    }
    int error = output_add(OUTPUT_OF_ENVIRONMENT, pattern, format);
    if (error)
        rtt_warn("cannot write the report to %s: %s", pattern, strerror(error));
}

void rtt_output_forked(void)
{
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        struct output_file *file = &output_files[kind];
        if (!atomic_load(&file->is_ready))
            continue;
        rtt_destination_close(&file->destination);
        if (!file->owner && !strstr(file->pattern, "%p"))
            file->owner = file->writer;
        output_choose_path(file, file->destination.job);
    }
    if (atomic_load(&output_is_armed))
        rtt_trigger_forked();
}

void rtt_output_finish(void)
{
    if (!atomic_exchange(&output_is_armed, false)) {
        if (rtt_trigger_is_wanted() && !rtt_setting("RT_TIMING_OUTPUT"))
            rtt_warn("RT_TIMING_INTERVAL and RT_TIMING_SIGNAL do nothing without RT_TIMING_OUTPUT");
        return;
    }
    rtt_trigger_finish();
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        if (atomic_exchange(&output_files[kind].is_ready, false))
            rtt_destination_close(&output_files[kind].destination);
}
