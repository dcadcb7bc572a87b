/* What a Julia that was built with WITH_TIMING_COUNTS prints at exit.
 *
 *   JULIA TIMINGS
 *   Event      , Self Cycles (% of Total) , Total Cycles (% of Total)
 *   GC         ,         1200 (12.00 %),         1500 (15.00 %)
 *   JULIA COUNTERS
 *   Counter    , Value
 *   HeapSize   ,      4096
 *
 * Up to 1.9 there are only rows, "GC : 12.00 %   1200", with self cycles, and ROOT is the first. */
#include "input/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct event {
    char name[MAX_TABLE_LINE];
    uint64_t self, total;
    double share;
};

struct cycle_reader {
    rt_timing_snapshot *report; /* the one under way, or NULL */
    enum { EVENTS, COUNTERS, OLD_EVENTS } part;
    struct prefix prefix;
    long first_line, last_line;
    double old_shares;
};

/* Returns what follows the name and its separator, or NULL. */
static const char *take_name(const char *text, const char *end, char name[MAX_TABLE_LINE])
{
    if (!end || end == text)
        return NULL;
    snprintf(name, MAX_TABLE_LINE, "%.*s", (int)(end - text) - (end[-1] == ' '), text);
    return end + 1;
}

/* A spreadsheet or a table's cells may have changed the commas. */
static const char *end_of_name(const char *text)
{
    for (const char *at = text; *(at += strcspn(at, ",; ")); at++) {
        const char *next = at + 1 + (at[1] == ' ');
        if (text_is_digit(next[*next == '-']))
            return at;
    }
    return NULL;
}

static bool parse_event(const char *text, struct event *event)
{
    const char *at = take_name(text, end_of_name(text), event->name);
    if (!at || !text_take_whole(&at, &event->self) || !text_take_share(&at))
        return false;
    (void)(text_take(&at, ",") || text_take(&at, ";"));
    return text_take_whole(&at, &event->total) && text_take_share(&at) && !*at;
}

static bool parse_old_event(const char *text, struct event *event)
{
    const char *at = take_name(text, strrchr(text, ':'), event->name);
    return at && text_take_number(&at, &event->share) && strchr(".,", at[-3]) &&
           text_take(&at, "%") && text_take_whole(&at, &event->self) && !*at;
}

/* Julia takes ROOT's own cycles as what the others leave, which wraps when threads run. */
static void add_cycles(rt_timing_snapshot *report, const char *kind, const char *name,
                       uint64_t cycles)
{
    add_problem(report, "unknown-cycles", cycles > INT64_MAX,
                "a row's cycles are out of range, as ROOT's are when the threads have spent more "
                "than has elapsed; they are left out");
    char *counter = new_text("cycles.%s.%s", kind, name);
    if (cycles <= INT64_MAX)
        add_count(report, counter, (int64_t)cycles);
    free(counter);
}

static void add_event(struct cycle_reader *reader, const struct event *event)
{
    rt_timing_snapshot *report = reader->report;
    if (find_timer(report, event->name) < 0)
        must(rtt_snapshot_add_timer(report, event->name, NULL));
    add_cycles(report, "self", event->name, event->self);
    if (reader->part == OLD_EVENTS) {
        reader->old_shares += event->share;
        /* A sum that wraps is right again. */
        report->counters[0].value = (int64_t)((uint64_t)report->counters[0].value + event->self);
    } else if (strcasecmp(event->name, "ROOT") != 0) {
        add_cycles(report, "total", event->name, event->total);
    } else if (event->total <= INT64_MAX) {
        add_count(report, "cycles", (int64_t)event->total);
    }
}

static void finish_report(void *state, struct reading *reading)
{
    struct cycle_reader *reader = state;
    const rt_timing_snapshot *report = reader->report;
    if (!report)
        return;
    /* Each share is rounded to a hundredth. */
    bool is_whole = reader->part == OLD_EVENTS
                        ? reader->old_shares > 100 - 0.01 * report->timer_count
                        : reader->part == COUNTERS;
    if (is_whole && report->counters[0].value > 0)
        pass_report(reading, &reader->report);
    else
        refuse(reading, "Julia's timings of line %ld are truncated: %s", reader->first_line,
               is_whole                     ? "they have no ROOT"
               : reader->part == OLD_EVENTS ? "their shares add up to less than 100%"
                                            : "no JULIA COUNTERS follows them");
    drop_report(&reader->report);
}

static void begin_report(struct cycle_reader *reader, struct reading *reading, const char *line,
                         const char *start)
{
    finish_report(reader, reading);
    *reader = (struct cycle_reader){new_report("julia-cycles", "wall"),
                                    EVENTS,
                                    prefix_before(line, start),
                                    reading->source->number,
                                    0,
                                    0};
    add_count(reader->report, "cycles", 0);
}

static bool read_counter(rt_timing_snapshot *report, const char *text)
{
    char name[MAX_TABLE_LINE];
    const char *at = take_name(text, end_of_name(text), name);
    bool is_negative = at && text_take(&at, "-");
    uint64_t value;
    if (!at || !text_take_whole(&at, &value) || *at || value > INT64_MAX || strchr(name, ' '))
        return false;
    add_count(report, name, is_negative ? -(int64_t)value : (int64_t)value);
    size_t length = strlen(name);
    if (length > strlen("Size") && strcmp(name + length - strlen("Size"), "Size") == 0)
        ((rt_timing_counter_stats *)must(rtt_snapshot_counter(report, name)))->unit =
            RT_TIMING_BYTES;
    return true;
}

/* Nothing ends the counters. Past a gap, a line must have Julia's own padded comma. */
static bool may_be_counter(const struct cycle_reader *reader, const struct source *source,
                           const char *text)
{
    return strstr(text, " , ") ||
           (source->number == reader->last_line + 1 && strpbrk(source->line, ",;|\t"));
}

static bool is_heading(const char *text, const char *first, const char *second)
{
    return text_take(&text, first) && strcasestr(text, second);
}

static enum line_use read_inside(struct cycle_reader *reader, struct reading *reading,
                                 const char *line)
{
    const char *text = prefix_skip(reader->prefix, line);
    struct event event = {.total = 0};
    if (!*text)
        return STRAY;
    if (!text[strspn(text, "-: ")] || is_heading(text, "Event", "Self Cycles") ||
        is_heading(text, "Counter", "Value"))
        return TAKEN;
    if (reader->part == EVENTS && text_find(line, "JULIA COUNTERS")) {
        reader->part = COUNTERS;
        return TAKEN;
    }
    if (!has_room(reading, reader->report->counter_count)) {
        drop_report(&reader->report);
        return TAKEN;
    }
    if (reader->part == COUNTERS)
        return may_be_counter(reader, reading->source, text) && read_counter(reader->report, text)
                   ? TAKEN
                   : STRAY;
    if (reader->part == EVENTS ? parse_event(text, &event) : parse_old_event(text, &event)) {
        add_event(reader, &event);
        return TAKEN;
    }
    if (reader->part == OLD_EVENTS || !strstr(text, "%)"))
        return STRAY;
    refuse(reading, "this row of Julia's timings is truncated, wrapped or garbled");
    drop_report(&reader->report);
    return TAKEN;
}

/* Without its title, the heads of the columns begin a report. */
static const char *find_beginning(const struct cycle_reader *reader, const char *line)
{
    const char *title = text_find(line, "JULIA TIMINGS"), *heads = text_find(line, "Event");
    if (title && strcmp(title, "JULIA TIMINGS") == 0)
        return title;
    bool has_title = reader->report && reader->part == EVENTS;
    return !has_title && heads && is_heading(heads, "Event", "Self Cycles") ? heads : NULL;
}

static enum line_use read_line(void *state, struct reading *reading, const char *line)
{
    struct cycle_reader *reader = state;
    const char *beginning = find_beginning(reader, line), *root = strstr(line, "ROOT :");
    struct event event;
    enum line_use use = BEGINS;
    if (beginning) {
        begin_report(reader, reading, line, beginning);
    } else if (root && parse_old_event(root, &event)) {
        begin_report(reader, reading, line, root);
        reader->part = OLD_EVENTS;
        add_event(reader, &event);
    } else {
        use = reader->report ? read_inside(reader, reading, line) : OUTSIDE;
    }
    if (use >= BEGINS)
        reader->last_line = reading->source->number;
    return use;
}

const struct reader julia_reader = {sizeof(struct cycle_reader), read_line, finish_report};
