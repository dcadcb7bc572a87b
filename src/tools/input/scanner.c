#include "input/scanner.h"

#include "input/json-report.h"
#include "input/text.h"
#include "input/trace.h"

#include <stdlib.h>
#include <string.h>

static const char json_mark[] = "\"rt-timing\"";

/* Hands the parser a piece of one line at a time, so that it reads no line past a report's last. */
struct json_feed {
    struct scanner *scanner;
    size_t fed;
    long first_line;
    long mark_line;    /* where it first showed to be ours, or 0 */
    bool is_at_events; /* it stopped at the events of a trace, which are too many to hold */
};

void scanner_open(struct scanner *scanner, FILE *file, const char *name)
{
    *scanner = (struct scanner){0};
    source_open(&scanner->source, file, name);
}

void scanner_close(struct scanner *scanner)
{
    rt_timing_snapshot_free(scanner->cacao.table);
    gcc_read_end(&scanner->gcc, &scanner->source);
    source_close(&scanner->source);
    free(scanner->near_miss);
}

static bool next_line(struct scanner *scanner)
{
    scanner->has_line = source_next_line(&scanner->source);
    return scanner->has_line;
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
        size_t gap = strspn(after, " 	:");
        if (memchr(after, ':', gap) && (after[gap] == '[' || after[gap] == '\0'))
            return at;
    }
    return NULL;
}

static size_t feed_json(void *buffer, size_t room, void *data)
{
    struct json_feed *feed = data;
    struct scanner *scanner = feed->scanner;
    struct source *source = &scanner->source;
    if (feed->fed > (size_t)MAX_JSON_MIB * MIB)
        source_fail(source, source->number, "JSON larger than the limit of %d MiB", MAX_JSON_MIB);
    if (source->error)
        return 0;
    if (source->at >= source->length + !source->goes_on) {
        scanner->has_line = source_next_json_line(source);
        if (!scanner->has_line)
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
    if (!feed->mark_line && memmem(buffer, size, json_mark, strlen(json_mark)))
        feed->mark_line = source->number;
    source->at += size;
    feed->fed += size;
    return size;
}

static void keep_near_miss(struct scanner *scanner, long line, const char *cause)
{
    if (scanner->near_miss)
        return;
    scanner->near_miss = must(strdup(cause));
    scanner->near_miss_line = line;
}

static char *describe_json_error(const struct scanner *scanner, const json_error_t *error)
{
    const struct source *source = &scanner->source;
    if (json_error_code(error) == json_error_out_of_memory)
        out_of_memory();
    if (json_error_code(error) == json_error_stack_overflow)
        return new_text("JSON nested deeper than the limit of %d", JSON_PARSER_MAX_DEPTH);
    if (source->has_ended || strstr(error->text, "unexpected newline"))
        return new_text("the JSON is truncated: %s",
                        source->has_ended ? "the file ends inside it" : "a line ends in a string");
    return new_text("bad JSON at column %zu: %s", source->at, error->text);
}

/* Other programs' braces are all over a log, so broken JSON is a failure only if it was ours. */
static void handle_json_error(struct scanner *scanner, const struct json_feed *feed,
                              const json_error_t *error, bool began_line)
{
    struct source *source = &scanner->source;
    char *cause = describe_json_error(scanner, error);
    /* A mark on the line that broke it may belong to a report that begins there. */
    bool is_ours = feed->mark_line && (feed->mark_line < source->number ||
                                       feed->mark_line == feed->first_line || source->has_ended);
    if (is_ours || (began_line && source->has_ended))
        source_fail(source, source->number, "%s", cause);
    else if (began_line)
        keep_near_miss(scanner, source->number, cause);
    free(cause);
}

/* Reads the JSON that begins at the scanner's place, and returns whether it was a report. */
static bool read_json(struct scanner *scanner, struct stored_report *report)
{
    struct source *source = &scanner->source;
    long first_line = source->number;
    bool began_line = strspn(source->line, " \t[") >= source->at;
    struct json_feed feed = {.scanner = scanner, .first_line = first_line};
    json_error_t error;
    json_t *json = json_load_callback(feed_json, &feed,
                                      JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
    if (!json && feed.is_at_events)
        return (report->snapshot = trace_read(source, NULL)) != NULL;
    size_t unused = feed.fed - error.position;
    source->at = unused < source->at ? source->at - unused : 0;
    if (!json) {
        handle_json_error(scanner, &feed, &error, began_line);
        /* The line that broke it may be the start of something else. */
        source->at = source->number > first_line ? 0 : source->length;
        return false;
    }
    if (json_is_string(json_object_get(json, "ph")) &&
        (json_object_get(json, "ts") || json_object_get(json, "pid"))) {
        char *first_event = must(json_dumps(json, JSON_COMPACT));
        report->snapshot = trace_read(source, first_event);
        free(first_event);
        json_decref(json);
        return report->snapshot != NULL;
    }
    bool is_ours = json_report_is_ours(json);
    if (!is_ours)
        keep_near_miss(scanner, first_line,
                       "JSON, but not a report: it has no \"format\": \"rt-timing\"");
    bool is_read = is_ours && json_report_read(json, source, first_line, report);
    json_decref(json);
    return is_read;
}

/* Moves to the next brace on this line that may open an object with keys. */
static bool find_json(struct scanner *scanner)
{
    struct source *source = &scanner->source;
    const char *line = source->line;
    if (source->at >= source->length)
        return false;
    for (const char *brace = line + source->at; (brace = strchr(brace, '{')); brace++) {
        char next = brace[1 + strspn(brace + 1, " \t")];
        if (next == '"' || next == '\0') {
            source->at = brace - line;
            return true;
        }
    }
    return false;
}

static rt_timing_snapshot *read_table_line(struct scanner *scanner)
{
    struct source *source = &scanner->source;
    char line[MAX_TABLE_LINE];
    text_tidy(line, source->line);
    rt_timing_snapshot *report = gcc_read_line(&scanner->gcc, source, line);
    return report ? report : cacao_read_line(&scanner->cacao, source, line);
}

static rt_timing_snapshot *read_end(struct scanner *scanner)
{
    struct source *source = &scanner->source;
    gcc_read_end(&scanner->gcc, source);
    rt_timing_snapshot *table = source->error ? NULL : cacao_read_end(&scanner->cacao, source);
    if (table || scanner->found)
        return table;
    if (scanner->near_miss)
        source_fail(source, scanner->near_miss_line, "%s", scanner->near_miss);
    else if (source->number == 0)
        source_fail(source, 0, "the file is empty");
    else
        source_fail(source, source->number,
                    "no report by the end of the file; expected rt-timing JSON, a CACAO table or "
                    "the output of gcc -ftime-report");
    return NULL;
}

static bool find_report(struct scanner *scanner, struct stored_report *report)
{
    while (!scanner->source.error && (scanner->has_line || next_line(scanner))) {
        bool is_whole_line = scanner->source.at == 0 && !scanner->source.continues;
        if (find_json(scanner)) {
            if (read_json(scanner, report))
                return true;
            continue;
        }
        scanner->has_line = false;
        report->snapshot = is_whole_line ? read_table_line(scanner) : NULL;
        if (report->snapshot)
            return true;
    }
    report->snapshot = read_end(scanner);
    return report->snapshot != NULL;
}

bool scanner_next(struct scanner *scanner, struct stored_report *report)
{
    *report = (struct stored_report){0};
    bool found = find_report(scanner, report);
    scanner->found += found;
    return found;
}
