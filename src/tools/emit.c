#include "emit.h"

#include "cc/cc.h"
#include "compare/spread.h"
#include "output/file.h"
#include "report/format.h"
#include "support.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct job {
    page_writer *write;
    const void *data;
};

bool is_screen(FILE *file)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(file)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_colour(FILE *file)
{
    const char *refusal = getenv("NO_COLOR");
    return is_screen(file) && !(refusal && *refusal);
}

bool is_file(const char *path)
{
    return path && strcmp(path, "-") != 0;
}

bool check_output(const char *path)
{
    if (!is_file(path))
        return true;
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

static void write_plain_page(struct rtt_sink *out, const void *data)
{
    const struct job *job = data;
    job->write(&(struct page){out, false}, job->data);
}

static int write_to_stream(FILE *stream, const struct job *job)
{
    struct rtt_sink out = {.drain = rtt_drain_to_file, .target = stream};
    job->write(&(struct page){&out, wants_colour(stream)}, job->data);
    int error = rtt_sink_flush(&out);
    return fflush(stream) != 0 && !error ? errno : error;
}

/* The stream that the path stands for, or NULL for a file. */
static FILE *stream_of(const char *path, FILE *otherwise)
{
    if (!path)
        return otherwise;
    return strcmp(path, "-") == 0 ? stdout : NULL;
}

bool emit(const char *path, FILE *otherwise, page_writer *write, const void *data)
{
    struct job job = {write, data};
    FILE *stream = stream_of(path, otherwise);
    int error = stream ? write_to_stream(stream, &job)
                       : rtt_replace_file(path, &(struct rtt_content){write_plain_page, &job});
    return !error || fail("cannot write %s: %s", stream ? "the output" : path, strerror(error));
}

const struct rtt_format *format_asked(const struct options *options)
{
    if (options->format || !options->output)
        return options->format;
    return rtt_format_of_path(options->output);
}

bool is_format(const struct rtt_format *format, const char *name)
{
    return format && strcmp(format->name, name) == 0;
}

static void write_with_runs(struct rtt_report *top, const struct stored_report *stored)
{
    rtt_put_json_members(top, true);
    rtt_put(top->out, ",\n \"runs\": [");
    for (int i = 0; i < stored->run_count; i++) {
        rtt_put(top->out, i > 0 ? ",\n" : "\n");
        rtt_put_json_report(&(struct rtt_report){top->out, stored->runs[i], top->options}, false);
    }
    rtt_put(top->out, "]}\n");
}

struct placed_rendering {
    const struct rendering *rendering;
    const char *path; /* or NULL for a stream */
};

static void write_rendering(const struct page *page, const void *data)
{
    const struct placed_rendering *placed = data;
    const struct rendering *rendering = placed->rendering;
    const struct stored_report *stored = rendering->report;
    struct rtt_report_options options = {.colour = page->has_colour, .title = rendering->title};
    options.series = rtt_series_name(stored->snapshot, placed->path);
    const struct options *asked = rendering->options;
    if (asked) {
        options.order = asked->top && !asked->order ? RTT_BY_TOTAL : asked->order;
        options.depth = asked->depth;
        options.keeps_recursion = asked->keeps_recursion;
    }
    struct rtt_report report = {page->out, stored->snapshot, &options};
    bool is_build = !rendering->format && !options.order && has_build(stored->snapshot);
    if (stored->run_count > 0 && !rendering->format)
        write_spread(page, stored);
    else if (stored->run_count > 0 && is_format(rendering->format, "json"))
        write_with_runs(&report, stored);
    else if (!is_build)
        (rendering->format ? rendering->format : rtt_format_named("table"))->write(&report);
    if (is_build)
        write_build(&report);
}

bool emit_report(const char *path, FILE *otherwise, const struct rendering *rendering)
{
    FILE *stream = stream_of(path, otherwise);
    if (rendering->format && rendering->format->is_binary && stream && isatty(fileno(stream)))
        return fail("%s is a binary format; give -o FILE", rendering->format->name);
    return emit(path, otherwise, write_rendering,
                &(struct placed_rendering){rendering, stream ? NULL : path});
}
