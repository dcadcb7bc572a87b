/* Finds a format, and runs it so that nothing that happens to the file can hurt the host. */
#include "base/stream.h"
#include "base/text.h"
#include "report/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The minimal build knows the other formats only by name. */
#if RTT_MINIMAL
#define REPORT_OPTIONAL(...) .write = NULL
#else
#define REPORT_OPTIONAL(...) __VA_ARGS__
#endif

const struct rtt_format rtt_formats[] = {
    {.name = "table", .extensions = ".table .txt .log ", .write = rtt_write_table},
    {.name = "tree", .extensions = ".tree ", .write = rtt_write_tree},
    {.name = "flat", REPORT_OPTIONAL(.extensions = ".flat ", .write = rtt_write_flat)},
    {.name = "json", .extensions = ".json ", .shows_events = true, .write = rtt_write_json},
    {.name = "csv", REPORT_OPTIONAL(.extensions = ".csv ", .write = rtt_write_csv)},
    {.name = "folded",
     REPORT_OPTIONAL(.extensions = ".folded .collapsed ", .write = rtt_write_folded)},
    {.name = "pprof",
     REPORT_OPTIONAL(.extensions = ".pprof .pb.gz .pprof.gz .pb .prof ", .is_binary = true,
                     .write = rtt_write_pprof)},
    {.name = "prometheus",
     REPORT_OPTIONAL(.extensions = ".prom .prometheus ", .names_its_file = true,
                     .write = rtt_write_prometheus)},
    {.name = "trace",
     REPORT_OPTIONAL(.extensions = ".trace .trace.json ", .wants_timeline = true,
                     .shows_events = true, .write = rtt_write_trace)},
    {.name = "html", REPORT_OPTIONAL(.extensions = ".html .htm ", .write = rtt_write_html)},
    {.name = "tasks", REPORT_OPTIONAL(.extensions = ".tasks ", .write = rtt_write_tasks)},
    {.name = "summary", REPORT_OPTIONAL(.extensions = ".summary ", .write = rtt_write_summary)},
    {.name = "long", REPORT_OPTIONAL(.extensions = ".long ", .write = rtt_write_long)},
    {.name = "overview", REPORT_OPTIONAL(.extensions = ".overview ", .write = rtt_write_overview)},
    {.name = "worst", REPORT_OPTIONAL(.extensions = ".worst ", .write = rtt_write_worst)},
    {.name = "markdown",
     REPORT_OPTIONAL(.extensions = ".md .markdown ", .write = rtt_write_markdown)},
    {.name = NULL},
};

const struct rtt_format *rtt_format_named(const char *name)
{
    for (const struct rtt_format *format = rtt_formats; name && format->name; format++) {
        if (rtt_spells(name, strlen(name), format->name))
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
                rtt_starts_alike(path + path_length - length, extension, length)) {
                best = format;
                best_length = length;
            }
            extension += length + 1;
        }
    }
    return best;
}

const char *rtt_series_name(const rt_timing_snapshot *snapshot, const char *path)
{
    if (!path || strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/dev/std", 8) == 0 ||
        strncmp(path, "/proc/self/fd/", 14) == 0)
        return snapshot->program;
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void *rtt_report_alloc(struct rtt_report *report, size_t count, size_t size)
{
    void *items = calloc(count > 0 ? count : 1, size);
    if (!items)
        rtt_sink_fail(report->out, ENOMEM);
    return items;
}

static int report_drain_to_stream(void *stream, const char *bytes, size_t length)
{
    return rtt_stream_write(stream, bytes, length);
}

/* Stdio would wait for ever for a reader, so what may have one is written past the FILE. */
static int report_write_locked(struct rtt_report *report, const struct rtt_format *format,
                               struct rtt_stream *stream, FILE *file)
{
    stream->descriptor = rtt_file_descriptor(file);
    stream->state = rtt_examine(stream->descriptor);
    bool has_reader = stream->state.kind >= RTT_PIPE;
    report->out->drain = has_reader ? report_drain_to_stream : rtt_drain_to_file;
    report->out->target = has_reader ? (void *)stream : file;
    int error = has_reader ? rtt_stream_flush_stdio(stream) : 0;
    if (error)
        return error;
    format->write(report);
    error = rtt_sink_flush(report->out);
    if (has_reader && error != EPIPE)
        return error;
    if (has_reader)
        fputc('\n', file); /* This fails too, so that ferror tells of it. */
    int flush_error = rtt_flush_stdio(file, NULL);
    return flush_error ? flush_error : error;
}

int rtt_report_write(const rt_timing_snapshot *snapshot, FILE *file,
                     const struct rtt_format *format, const struct rtt_report_options *options)
{
    static const struct rtt_report_options defaults = {0};
    struct rtt_sink out = {0};
    struct rtt_report report = {&out, snapshot, options ? options : &defaults};
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    struct rtt_stream stream = {.shield = &shield, .patience_ns = RTT_PATIENCE_NS};
    int error = rtt_stream_lock_stdio(&stream, file);
    if (!error)
        error = report_write_locked(&report, format, &stream, file);
    rtt_absorb_signal(&shield, error);
    rtt_stream_unlock_stdio(&stream);
    rtt_lower_shield(&shield);
    return error;
}
