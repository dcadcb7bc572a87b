/* Finds a format, and runs it so that nothing that happens to the file can hurt the host. */
#include "base/text.h"
#include "report/format.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

const struct rtt_format rtt_formats[] = {
    {.name = "table", .extensions = ".table .txt .log ", .write = rtt_write_table},
    {.name = "tree", .extensions = ".tree ", .write = rtt_write_tree},
    {.name = "flat", .extensions = ".flat ", .write = rtt_write_flat},
    {.name = "json", .extensions = ".json ", .write = rtt_write_json},
    {.name = "csv", .extensions = ".csv ", .write = rtt_write_csv},
    {.name = "folded", .extensions = ".folded .collapsed ", .write = rtt_write_folded},
    {.name = "pprof",
     .extensions = ".pprof .pb.gz .pprof.gz .pb .prof ",
     .is_binary = true,
     .write = rtt_write_pprof},
    {.name = "prometheus", .extensions = ".prom .prometheus ", .write = rtt_write_prometheus},
    {.name = "trace",
     .extensions = ".trace .trace.json ",
     .wants_timeline = true,
     .write = rtt_write_trace},
    {.name = "html", .extensions = ".html .htm ", .write = rtt_write_html},
    {.name = "tasks", .extensions = ".tasks ", .write = rtt_write_tasks},
    {.name = "summary", .extensions = ".summary ", .write = rtt_write_summary},
    {.name = "long", .extensions = ".long ", .write = rtt_write_long},
    {.name = NULL},
};

/* Not strcasecmp, which follows the locale. */
static bool report_matches(const char *text, const char *lower_case, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (rtt_ascii_lower(text[i]) != lower_case[i])
            return false;
    }
    return text[length] == '\0';
}

const struct rtt_format *rtt_format_named(const char *name)
{
    for (const struct rtt_format *format = rtt_formats; name && format->name; format++) {
        if (report_matches(name, format->name, strlen(format->name)))
            return format;
    }
    return NULL;
}

const struct rtt_format *rtt_format_of_path(const char *path)
{
    const struct rtt_format *best = NULL;
    size_t best_length = 0;
    size_t path_length = strlen(path);
    for (const struct rtt_format *format = rtt_formats; format->name; format++) {
        for (const char *extension = format->extensions; *extension;) {
            size_t length = strcspn(extension, " ");
            if (length > best_length && length <= path_length &&
                report_matches(path + path_length - length, extension, length)) {
                best = format;
                best_length = length;
            }
            extension += length + 1;
        }
    }
    return best;
}

void *rtt_report_alloc(struct rtt_report *report, size_t count, size_t size)
{
    void *items = calloc(count > 0 ? count : 1, size);
    if (!items)
        rtt_sink_fail(report->out, ENOMEM);
    return items;
}

/* A write to a closed pipe, or past the limit on a file's size, raises a signal that kills. Both
 * are blocked while a report is written, and one that the report raised is then taken away. */
struct report_shield {
    sigset_t mask;
    sigset_t pending;
    int cancel_state;
};

static void report_raise_shield(struct report_shield *shield)
{
    sigset_t deadly;
    sigemptyset(&deadly);
    sigaddset(&deadly, SIGPIPE);
    sigaddset(&deadly, SIGXFSZ);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &shield->cancel_state);
    pthread_sigmask(SIG_BLOCK, &deadly, &shield->mask);
    sigpending(&shield->pending);
}

static void report_lower_shield(const struct report_shield *shield, int error)
{
    int raised = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&shield->pending, raised)) {
        sigset_t ours;
        sigemptyset(&ours);
        sigaddset(&ours, raised);
        sigtimedwait(&ours, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &shield->mask, NULL);
    pthread_setcancelstate(shield->cancel_state, NULL);
}

static int report_flush(struct rtt_sink *out, FILE *file)
{
    rtt_sink_flush(out);
    errno = 0;
    if (fflush(file) != 0)
        return errno ? errno : EIO;
    return out->error;
}

int rtt_report_write(const rt_timing_snapshot *snapshot, FILE *file,
                     const struct rtt_format *format, const struct rtt_report_options *options)
{
    static const struct rtt_report_options defaults = {0};
    struct rtt_sink out = {.drain = rtt_drain_to_file, .target = file};
    struct rtt_report report = {&out, snapshot, options ? options : &defaults};
    struct report_shield shield;
    int host_errno = errno;

    report_raise_shield(&shield);
    flockfile(file);
    format->write(&report);
    int error = report_flush(&out, file);
    funlockfile(file);
    report_lower_shield(&shield, error);
    errno = host_errno;
    return error;
}
