#include "input/json-scan.h"

#include "input/json-report.h"
#include "input/sarif.h"
#include "input/trace.h"

#include <stdlib.h>
#include <string.h>

/* Hands the parser a piece of one line at a time, so that it reads no line past a report's last. */
struct json_feed {
    struct source *source;
    size_t fed;
    long first_line;
    long mark_line;    /* where it first showed to be a report, or 0 */
    bool is_at_events; /* it stopped at the events of a trace, which are too many to hold */
};

static bool has_mark(const char *text, size_t size)
{
    static const char ours[] = "\"rt-timing\"", sarif[] = "\"" SARIF_KEY "\"";
    return memmem(text, size, ours, strlen(ours)) || memmem(text, size, sarif, strlen(sarif));
}

/* Where the key of a trace's events begins within the next `size` bytes, or NULL. */
static const char *find_events(const struct source *source, size_t size)
{
    static const char key[] = "\"traceEvents\"";
    size_t stop = source->at + size + strlen(key) - 1;
    const char *end = source->line + (stop < source->length ? stop : source->length);
    for (const char *at = source->line + source->at;
         (at = memmem(at, (size_t)(end - at), key, strlen(key))); at++) {
        const char *after = at + strlen(key);
        size_t gap = strspn(after, " \t:");
        if (memchr(after, ':', gap) && (after[gap] == '[' || after[gap] == '\0'))
            return at;
    }
    return NULL;
}

static size_t feed_json(void *buffer, size_t room, void *data)
{
    struct json_feed *feed = data;
    struct source *source = feed->source;
    if (feed->fed > (size_t)MAX_JSON_MIB * MIB)
        source_fail(source, source->number, "JSON larger than the limit of %d MiB", MAX_JSON_MIB);
    if (source->error)
        return 0;
    if (source->at >= source->length + !source->goes_on) {
        if (!source_next_json_line(source))
            return 0;
    }

    /* The line's end counts as its last byte. */
    size_t left = source->length + !source->goes_on - source->at, size = left < room ? left : room;
    const char *events = feed->mark_line ? NULL : find_events(source, size);
    if (events)
        size = (size_t)(events - source->line) - source->at;
    feed->is_at_events = events && size == 0;
    memcpy(buffer, source->line + source->at, size);
    if (size == left && !source->goes_on)
        ((char *)buffer)[size - 1] = '\n';
    if (!feed->mark_line && has_mark(buffer, size))
        feed->mark_line = source->number;
    source->at += size;
    feed->fed += size;
    return size;
}

static char *describe_json_error(const struct source *source, const json_error_t *error)
{
    if (json_error_code(error) == json_error_out_of_memory)
        out_of_memory();
    if (json_error_code(error) == json_error_stack_overflow)
        return new_text("JSON nested deeper than the limit of %d", JSON_PARSER_MAX_DEPTH);
    if (source->has_ended || strstr(error->text, "unexpected newline"))
        return new_text("the JSON is truncated: %s",
                        source->has_ended ? "the file ends inside it" : "a line ends in a string");
    return new_text("bad JSON at column %zu: %s", source->at, error->text);
}

/* Other programs' braces are all over a log, so broken JSON is a failure only if it was a report.
 */
static char *handle_json_error(const struct json_feed *feed, const json_error_t *error,
                               bool began_line)
{
    struct source *source = feed->source;
    char *cause = describe_json_error(source, error);
    /* A mark on the line that broke it may belong to a report that begins there. */
    bool is_report = feed->mark_line && (feed->mark_line < source->number ||
                                         feed->mark_line == feed->first_line || source->has_ended);
    if (is_report || (began_line && source->has_ended))
        source_fail(source, source->number, "%s", cause);
    /* The line that broke it may be the start of something else. */
    source->at = source->number > feed->first_line ? 0 : source->length;
    if (began_line)
        return cause;
    free(cause);
    return NULL;
}

static bool is_trace_event(const json_t *json)
{
    return json_is_string(json_object_get(json, "ph")) &&
           (json_object_get(json, "ts") || json_object_get(json, "pid"));
}

/* A trace's events, and the runs in our JSON, would pass for reports of their own. */
static bool is_part_of_more(const json_t *json, const struct source *source, bool is_indented)
{
    char next = source->line[source->at < source->length ? source->at : source->length];
    return is_indented || next == ',' || next == ']' || is_trace_event(json);
}

static bool read_parsed(json_t *json, struct reading *reading, long line,
                        struct stored_report *report)
{
    if (json_report_is_ours(json)) {
        json_report_read(json, reading->source, line, report);
        return true;
    }
    if (!is_trace_event(json))
        return sarif_read(json, reading, line);
    char *first_event = must(json_dumps(json, JSON_COMPACT));
    report->snapshot = trace_read(reading->source, first_event);
    free(first_event);
    return report->snapshot != NULL;
}

static char *scan(struct reading *reading, struct stored_report *report, long *line)
{
    struct source *source = reading->source;
    bool began_line = strspn(source->line, " \t[") >= source->at;
    struct json_feed feed = {.source = source, .first_line = source->number};
    bool is_indented = began_line && source->at > 0;
    json_error_t error;
    source_begin_json(source);
    json_t *json = json_load_callback(feed_json, &feed,
                                      JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
    *line = json ? feed.first_line : source->number;
    if (!json && feed.is_at_events) {
        report->snapshot = trace_read(source, NULL);
        return report->snapshot ? NULL : new_text("a trace, but it has no span and no counter");
    }
    size_t unused = feed.fed - error.position;
    source->at = unused < source->at ? source->at - unused : 0;
    if (!json)
        return handle_json_error(&feed, &error, began_line);
    bool is_report = (reading->is_in_wreck && is_part_of_more(json, source, is_indented)) ||
                     read_parsed(json, reading, feed.first_line, report);
    json_decref(json);
    return is_report ? NULL
                     : new_text("JSON, but not a report: it has no \"format\": \"rt-timing\", "
                                "\"traceEvents\" or \"" SARIF_KEY "\"");
}

char *json_scan(struct reading *reading, struct stored_report *report, long *line)
{
    char *miss = scan(reading, report, line);
    reading->is_in_wreck = reading->source->error || (reading->is_in_wreck && !report->snapshot);
    return miss;
}

bool json_find(struct source *source)
{
    static const char rustc[] = "{\"pass\":";
    if (source->at >= source->length)
        return false;
    for (const char *brace = source->line + source->at; (brace = strchr(brace, '{')); brace++) {
        char next = brace[1 + strspn(brace + 1, " \t")];
        if ((next == '"' || next == '\0') && strncmp(brace, rustc, strlen(rustc)) != 0) {
            source->at = (size_t)(brace - source->line);
            return true;
        }
    }
    return false;
}
