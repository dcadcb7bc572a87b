/* Reports that go to a file: on request, and by themselves at exit and on a trigger. */
#include "output/output.h"

#include "base/setting.h"
#include "base/warn.h"
#include "collect/take.h"
#include "output/destination.h"
#include "output/path.h"
#include "output/stop.h"
#include "output/trigger.h"
#include "probe/first-use.h"
#include "probe/problem.h"
#include "probe/record.h"
#include "probe/timeline.h"
#include "report/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct output_file {
    atomic_bool is_taken, is_ready;
    const struct rtt_format *format;
    int writer;            /* the process that chose the name */
    int owner;             /* the ancestor whose name this is, until the first report; or 0 */
    int broken;            /* why the name cannot be used at all, or 0 */
    int warned_error;      /* a periodic report must not repeat its warning */
    int announced_attempt; /* the same for an alternative name */
    struct rtt_destination destination;
    char folder[RTT_PATH_SIZE]; /* what a relative pattern is relative to */
    char pattern[RTT_PATH_SIZE];
};

struct output_report {
    const rt_timing_snapshot *snapshot;
    const struct rtt_format *format;
    const char *path;
};

enum { OUTPUT_OF_ENVIRONMENT, OUTPUT_OF_HOST, OUTPUT_KINDS };

/* Static, since the library may start inside the host's malloc. */
static struct output_file output_files[OUTPUT_KINDS];

static struct {
    atomic_bool is_armed, is_ending;
    atomic_bool has_idle_trigger; /* at the first use, with no file to write */

    /* Whoever sets this owns the files that are ready. It is not held during a snapshot, where the
     * host's callbacks run. */
    atomic_bool is_writing;

    /* Where periodic reports keep their descriptors, or NULL. It is the report thread's until that
     * has ended. */
    struct rtt_table *table;
    unsigned table_files; /* those that were ready when it was opened, a bit each */

    struct rtt_file_state stderr_state; /* when the first file was added */
} output;

static void output_write_report(struct rtt_sink *out, const void *data)
{
    const struct output_report *report = data;
    struct rtt_report_options options = {.series = rtt_series_name(report->snapshot, report->path)};
    report->format->write(&(struct rtt_report){out, report->snapshot, &options});
}

/* NULL only for a name that no format has. */
static const struct rtt_format *output_format(const char *path, const char *name)
{
    if (name)
        return rtt_format_named(name);
    const struct rtt_format *format = rtt_format_of_path(path);
    return format ? format : rtt_format_named("table");
}

/* ---- On request ---- */

static int output_report_to(const char *path, const struct rtt_format *format,
                            const rt_timing_snapshot *snapshot)
{
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    struct rtt_writer *writer = rtt_writer_new(&shield, NULL);
    int error = writer ? rtt_path_expand(writer->path, "", path) : ENOMEM;
    if (!error) {
        struct output_report report = {snapshot, format, writer->path};
        error = rtt_writer_replace(writer, &(struct rtt_content){output_write_report, &report});
    }
    free(writer);
    rtt_lower_shield(&shield);
    return error;
}

int rt_timing_report_to(const char *path, const char *format)
{
    const struct rtt_format *chosen = path ? output_format(path, format) : NULL;
    if (!chosen)
        return rtt_fail(EINVAL);
    rt_timing_snapshot *snapshot = rtt_take_for_report(chosen->shows_events);
    int error = snapshot ? output_report_to(path, chosen, snapshot) : ENOMEM;
    rt_timing_snapshot_free(snapshot);
    if (error)
        rtt_problem(RTT_WRITE_FAILED, error);
    return error ? rtt_fail(error) : 0;
}

/* ---- By themselves ---- */

static const char *output_cause(int error)
{
    return error == ENXIO       ? "nobody is reading it"
           : error == ETIMEDOUT ? "its reader is too slow"
           : error == EBADF     ? "the program has closed its descriptor"
                                : rtt_error_text(error);
}

/* These warnings come at no call of the host's, which may have closed stderr and have a file of its
 * own under that number. */
static bool output_has_stderr(void)
{
    return rtt_same_file(rtt_examine(RTT_STDERR), output.stderr_state);
}

static int output_warn_of_outcome(void *data)
{
    const struct output_file *file = data;
    const struct rtt_destination *destination = &file->destination;
    if (!output_has_stderr())
        return 0;
    if (file->warned_error)
        rtt_warn("cannot write the report to %.800s: %s",
                 file->broken ? file->pattern : destination->path,
                 output_cause(file->warned_error));
    else
        rtt_warn("%.400s is taken by another report, so this one is in %.400s (%%p in the name "
                 "gives each process its own)",
                 destination->wanted, destination->path);
    return 0;
}

static void output_tell_outcome(struct output_file *file, int error, bool wants_table)
{
    if (error)
        rtt_problem(RTT_WRITE_FAILED, error);
    bool is_news =
        error ? error != file->warned_error : file->destination.attempt != file->announced_attempt;
    file->warned_error = error;
    if (!error)
        file->announced_attempt = file->destination.attempt;
    if (!is_news)
        return;
    /* The lasting table has no stderr, whose reader would never see its end. */
    struct rtt_table *table = wants_table ? rtt_open_table(RTT_STDERR, -1) : NULL;
    rtt_with_table(table, output_warn_of_outcome, file);
    rtt_close_table(table);
}

/* The child of a fork leaves the name to its parent, unless that has gone, as a daemon's does. */
static int output_write(struct output_file *file, struct rtt_writer *writer,
                        const rt_timing_snapshot *snapshot)
{
    if (!file->broken && file->owner && rtt_process_lives(file->owner))
        file->broken = rtt_destination_step_aside(&file->destination);
    file->owner = 0;
    if (file->broken)
        return file->broken;
    struct output_report report = {snapshot, file->format, writer->path};
    const struct rtt_content content = {output_write_report, &report};
    int attempt = file->destination.attempt;
    int error = rtt_destination_write(&file->destination, writer, &content);
    /* The name turned out to be taken, and is in the text. */
    if (!error && attempt != file->destination.attempt && file->format->names_its_file)
        error = rtt_destination_write(&file->destination, writer, &content);
    return error;
}

static void output_close_table(void)
{
    rtt_close_table(output.table);
    output.table = NULL;
    output.table_files = 0;
}

static unsigned output_ready_files(void)
{
    unsigned files = 0;
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        files |= (unsigned)atomic_load(&output_files[kind].is_ready) << kind;
    return files;
}

/* The table keeps the descriptors that reports go to, so a file that is added needs a new one. */
static void output_renew_table(unsigned files)
{
    if (files == output.table_files)
        return;
    int kept[OUTPUT_KINDS];
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        const struct rtt_destination *destination = &output_files[kind].destination;
        kept[kind] = files & 1u << kind ? rtt_path_descriptor(destination->path) : -1;
        if (kept[kind] >= 0 && !rtt_same_file(rtt_examine(kept[kind]), destination->seen))
            kept[kind] = -1;
    }
    output_close_table();
    output.table = rtt_open_table(kept[0], kept[1]);
    output.table_files = files;
}

/* One snapshot, on its way to the files. */
struct output_round {
    struct rtt_shield shield;
    unsigned files;
    struct rtt_table *table;
    const atomic_bool *give_up;
    rt_timing_snapshot *snapshot; /* NULL if memory ran out */
};

static rt_timing_snapshot *output_take(unsigned files)
{
    bool with_events = false;
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        with_events |= files & 1u << kind && output_files[kind].format->shows_events;
    return rtt_take_for_report(with_events);
}

static void output_write_all(struct output_round *round)
{
    struct rtt_writer *writer =
        round->snapshot ? rtt_writer_new(&round->shield, round->table) : NULL;
    if (writer)
        writer->give_up = round->give_up;
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        struct output_file *file = &output_files[kind];
        if (!(round->files & 1u << kind))
            continue;
        int error = writer ? output_write(file, writer, round->snapshot) : ENOMEM;
        if (error != ECANCELED)
            output_tell_outcome(file, error, round->table != NULL);
    }
    free(writer);
}

static void output_report_periodically(void)
{
    struct output_round round = {.files = output_ready_files(), .give_up = &output.is_ending};
    rtt_raise_shield(&round.shield);
    output_renew_table(round.files);
    round.table = output.table;
    rtt_lend_table(round.table);
    round.snapshot = output_take(round.files);
    rtt_lend_table(NULL);
    if (!atomic_load(&output.is_ending) && !atomic_exchange(&output.is_writing, true)) {
        output_write_all(&round);
        atomic_store(&output.is_writing, false);
    }
    rt_timing_snapshot_free(round.snapshot);
    rtt_lower_shield(&round.shield);
}

static bool output_has_table(void)
{
    return output.table != NULL;
}

/* ---- The process's life ---- */

static void output_choose_path(struct output_file *file)
{
    file->broken = rtt_destination_open(&file->destination, file->folder, file->pattern);
    file->writer = rtt_process_id();
    file->warned_error = file->announced_attempt = 0;
}

static int output_add(int kind, const char *pattern, const struct rtt_format *format)
{
    static const struct rtt_trigger_client client = {output_report_periodically, output_has_table,
                                                     output_close_table};
    if (strlen(pattern) >= RTT_PATH_SIZE)
        return ENAMETOOLONG;
    struct output_file *file = &output_files[kind];
    if (atomic_exchange(&file->is_taken, true))
        return EBUSY;
    file->format = format;
    strcpy(file->pattern, pattern);
    if (*pattern != '/' && (kind == OUTPUT_OF_HOST || !*file->folder))
        rtt_current_folder(file->folder);
    output_choose_path(file);
    int error = file->broken;
    if (error) {
        atomic_store(&file->is_taken, false);
        return error;
    }
    rtt_find_job("RT_TIMING_OUTPUT", kind == OUTPUT_OF_ENVIRONMENT ? pattern : NULL,
                 file->destination.job);
    atomic_store(&file->is_ready, true);
    if (!atomic_exchange(&output.is_armed, true)) {
        output.stderr_state = rtt_examine(RTT_STDERR);
        rtt_trigger_start(&client);
    }
    return 0;
}

int rt_timing_output(const char *path, const char *format)
{
    const struct rtt_format *chosen = path ? output_format(path, format) : NULL;
    if (!chosen)
        return rtt_fail(EINVAL);
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    rtt_start();
    int error = output_add(OUTPUT_OF_HOST, path, chosen);
    /* This fails if the timeline runs already, with the size that the user chose. */
    if (!error && chosen->wants_timeline)
        rt_timing_timeline(RTT_DEFAULT_TIMELINE_EVENTS);
    rtt_output_prepare();
    rtt_lower_shield(&shield);
    return error ? rtt_fail(error) : 0;
}

/* The library starts at its first use, and the program may have changed folders by then. */
__attribute__((constructor)) static void output_keep_first_folder(void)
{
    struct output_file *file = &output_files[OUTPUT_OF_ENVIRONMENT];
    const char *pattern = rtt_setting("RT_TIMING_OUTPUT");
    int saved = errno;
    if (pattern && *pattern != '/' && !atomic_load(&file->is_taken))
        rtt_current_folder(file->folder);
    errno = saved;
}

void rtt_output_prepare(void)
{
    if (rtt_setting("RT_TIMING_OUTPUT") || atomic_load(&output.is_armed) ||
        rtt_trigger_keeps_history())
        rtt_trigger_prepare();
}

void rtt_output_start(void)
{
    rtt_trigger_start_history();
    const char *pattern = rtt_setting("RT_TIMING_OUTPUT");
    if (!pattern) {
        if (rtt_trigger_is_wanted())
            atomic_store(&output.has_idle_trigger, true);
        return;
    }
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    const char *format_name = rtt_setting("RT_TIMING_FORMAT");
    const struct rtt_format *format = output_format(pattern, format_name);
    if (!format) {
        format = output_format(pattern, NULL);
        rtt_warn("RT_TIMING_FORMAT=%.800s is no format; writing %s", format_name, format->name);
    }
    int error = output_add(OUTPUT_OF_ENVIRONMENT, pattern, format);
    if (error)
        rtt_warn("cannot write the report to %.800s: %s", pattern, rtt_error_text(error));
    else if (format->wants_timeline)
        rtt_timeline_open(RTT_DEFAULT_TIMELINE_EVENTS);
    rtt_lower_shield(&shield);
}

static void output_file_forked(struct output_file *file)
{
    rtt_destination_close(&file->destination);
    if (!file->owner && !strstr(file->pattern, "%p"))
        file->owner = file->writer;
    /* A descriptor must go on standing for the file that it stood for at the start. */
    if (rtt_path_descriptor(file->destination.path) < 0)
        output_choose_path(file);
}

/* The child has lost the table's thread, and must not free its memory here. */
void rtt_output_forked(void)
{
    if (!atomic_load(&output.is_armed)) {
        rtt_trigger_forked();
        return;
    }
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    output.table = NULL;
    output.table_files = 0;
    rtt_lend_table(NULL);
    atomic_store(&output.is_writing, false);
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        if (atomic_load(&output_files[kind].is_ready))
            output_file_forked(&output_files[kind]);
    rtt_trigger_forked();
    rtt_lower_shield(&shield);
}

/* A report thread that has been left behind keeps its table, and the files while it writes. */
static void output_report_last(bool thread_has_ended, int64_t began_ns)
{
    struct output_round round = {.files = output_ready_files(),
                                 .table = thread_has_ended ? output.table : NULL};
    round.snapshot = output_take(round.files);
    rtt_raise_shield(&round.shield);
    struct rtt_stream waiting = {.shield = &round.shield};
    bool is_ours;
    while (!(is_ours = !atomic_exchange(&output.is_writing, true)) &&
           rtt_stream_retry(&waiting, began_ns, RTT_PATIENCE_NS))
        continue;
    if (is_ours)
        output_write_all(&round);
    else if (output_has_stderr())
        rtt_warn("no report at exit: the one before it is still being written");
    for (int kind = 0; is_ours && kind < OUTPUT_KINDS; kind++)
        rtt_destination_close(&output_files[kind].destination);
    if (thread_has_ended)
        output_close_table();
    rt_timing_snapshot_free(round.snapshot);
    rtt_lower_shield(&round.shield);
}

void rtt_output_finish(void)
{
    if (!atomic_load(&output.is_armed) || !atomic_exchange(&output.is_armed, false)) {
        if (atomic_load(&output.has_idle_trigger) && !atomic_load(&output.is_ending))
            rtt_warn("RT_TIMING_INTERVAL and RT_TIMING_SIGNAL do nothing without RT_TIMING_OUTPUT");
        return;
    }
    int saved = errno;
    int64_t began_ns = rtt_read_system_clock(RTT_WALL_CLOCK);
    rtt_stop_leave_to_exit();
    atomic_store(&output.is_ending, true);
    /* A periodic report on a stalled stream gives up first, so that its thread can be joined. */
    rtt_set_stream_deadline(began_ns + RTT_TRIGGER_STOP_NS - RTT_NS_PER_SECOND);
    bool thread_has_ended = rtt_trigger_stop();
    rtt_set_stream_deadline(began_ns + RTT_PATIENCE_NS);
    output_report_last(thread_has_ended, began_ns);
    /* Last, since the signal's default action would end the process. */
    rtt_release_signal();
    rtt_stop_finish();
    rtt_set_stream_deadline(0);
    errno = saved;
}
