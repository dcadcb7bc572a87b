/* Blocks of "Function:", "Priority:", "Kind:", "Type:", "Number:", "Sum:" and "Mean:". Our format
 * "tasks" gives times in usec, and ends with its clock. A patched libgomp gives cycles. */
#include "input/reader.h"

#include "report/figures.h"
#include "report/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FUNCTION, PRIORITY, KIND, TYPE, NUMBER, SUM, MEAN, FIELDS };

static const char *const keys[FIELDS] = {
    "Function:", "Priority:", "Kind:", "Type:", "Number:", "Sum:", "Mean:"};

struct block_reader {
    rt_timing_snapshot *report; /* the one under way, or NULL */
    bool is_spoiled;
    int next; /* the field that is due */
    char function[MAX_TABLE_LINE];
    rt_timing_task_stats task;
    int64_t cycles; /* or unknown */
};

/* libgomp has capitals, and an underscore for a space. */
static int parse_word(const char *text, const struct rtt_word *words)
{
    char plain[MAX_TABLE_LINE];
    snprintf(plain, sizeof plain, "%s", text);
    for (char *at = plain; (at = strchr(at, '_'));)
        *at = ' ';
    for (; words->name; words++)
        if (strcasecmp(plain, words->name) == 0)
            return (int)words->value;
    return -1;
}

static bool parse_whole(const char *text, int64_t *figure)
{
    uint64_t value;
    if (!text_take_whole(&text, &value) || *text || value > INT64_MAX)
        return false;
    *figure = (int64_t)value;
    return true;
}

static bool parse_sum(struct block_reader *reader, const char *text)
{
    reader->cycles = reader->task.total_ns = RT_TIMING_UNKNOWN;
    if (strcasecmp(text, "- usec") == 0 || parse_whole(text, &reader->cycles))
        return true;
    double usec;
    if (!text_take_number(&text, &usec) || strcasecmp(text, " usec") != 0)
        return false;
    reader->task.total_ns = figure_of_real(usec * 1000);
    return reader->task.total_ns >= 0;
}

static bool parse_field(struct block_reader *reader, int field, const char *text)
{
    rt_timing_task_stats *task = &reader->task;
    int64_t number = -1;
    switch (field) {
    case PRIORITY:
        parse_whole(text, &number);
        task->priority = (int)(number & INT_MAX);
        return number == task->priority;
    case KIND:
        task->kind = number = parse_word(text, rtt_task_kind_words);
        return number >= 0;
    case TYPE:
        task->type = number = parse_word(text, rtt_task_type_words);
        return number >= 0;
    case NUMBER:
        task->count = RT_TIMING_UNKNOWN;
        return strcmp(text, "-") == 0 || parse_whole(text, &task->count);
    case SUM:
        return parse_sum(reader, text);
    default: /* The mean is worked out anew, but it tells whether the sum has lost its unit. */
        return (reader->cycles < 0) == (strcasestr(text, "usec") != NULL) && *text;
    }
}

static void add_task(struct block_reader *reader)
{
    const rt_timing_task_stats *read = &reader->task;
    rt_timing_task_stats *task = must(rtt_snapshot_task(reader->report, reader->function,
                                                        read->priority, read->kind, read->type));
    add_to(&task->count, read->count);
    add_to(&task->total_ns, read->total_ns);
    if (reader->cycles < 0)
        return;
    char *name = new_text("cycles.self.%s (%s)", task->function, rtt_class_of_task(task).text);
    add_count(reader->report, "cycles", reader->cycles);
    add_count(reader->report, name, reader->cycles);
    free(name);
    reader->report->totals.source = "libgomp-cycles";
    reader->report->totals.clock = "wall";
}

static void spoil(struct block_reader *reader, struct reading *reading, int field,
                  const char *fault)
{
    if (!reader->is_spoiled)
        refuse(reading, "the \"%s\" of a task's block %s", keys[field], fault);
    reader->is_spoiled = true;
    reader->next = FUNCTION;
}

static void finish_report(void *state, struct reading *reading)
{
    struct block_reader *reader = state;
    if (reader->report && reader->next > FUNCTION && reader->next < FIELDS)
        spoil(reader, reading, reader->next, "is missing: the block is truncated");
    if (reader->report && !reader->is_spoiled)
        pass_report(reading, &reader->report);
    drop_report(&reader->report);
    reader->is_spoiled = false;
    reader->next = FUNCTION;
}

static bool read_clock(struct block_reader *reader, struct reading *reading, const char *line)
{
    static const char *const clocks[] = {"thread-cpu", "process-cpu", "wall"};
    const char *at = text_find(line, "Clock:");
    if (!at || !text_take(&at, "Clock:"))
        return false;
    for (int i = 0; i < COUNT_OF(clocks); i++) {
        if (text_take(&at, clocks[i])) {
            reader->report->totals.clock = clocks[i];
            finish_report(reader, reading);
            return true;
        }
    }
    return false;
}

/* Returns the field whose key comes first in the line, or FIELDS. */
static int find_field(const char *line, const char **value)
{
    for (const char *colon = line; (colon = strchr(colon, ':')); colon++) {
        for (int field = 0; field < FIELDS; field++) {
            size_t length = strlen(keys[field]);
            if ((size_t)(colon + 1 - line) >= length &&
                strncasecmp(colon + 1 - length, keys[field], length) == 0) {
                *value = colon + 1 + (colon[1] == ' ');
                return field;
            }
        }
    }
    return FIELDS;
}

/* Any log may have "Function:". A block is taken for one of these once its priority follows. */
static enum line_use read_line(void *state, struct reading *reading, const char *line)
{
    struct block_reader *reader = state;
    if (reader->report && read_clock(reader, reading, line))
        return TAKEN;
    const char *value = "";
    int field = find_field(line, &value);
    enum line_use other = reader->report ? STRAY : OUTSIDE;
    if (field < FIELDS && field != reader->next && reader->next > PRIORITY)
        spoil(reader, reading, reader->next, "is missing: the block is truncated or garbled");
    if (field == FUNCTION) {
        snprintf(reader->function, sizeof reader->function, "%s", value);
        reader->next = PRIORITY;
        return reader->report ? TAKEN : OUTSIDE;
    }
    if (field >= FIELDS || field != reader->next) {
        if (field == TYPE && parse_field(reader, field, value))
            spoil(reader, reading, FUNCTION, "is missing: the block is truncated or garbled");
        return other;
    }
    if (!parse_field(reader, field, value)) {
        if (field > PRIORITY || (reader->report && !*value))
            spoil(reader, reading, field, "is truncated, or has a value that is not known");
        reader->next = FUNCTION;
        return other;
    }
    if (!reader->report)
        reader->report = new_report("task-blocks", "thread-cpu");
    reader->next = (field + 1) % FIELDS;
    if (field == MEAN && !reader->is_spoiled)
        reader->is_spoiled = !has_room(reading, reader->report->task_count);
    if (field == MEAN && !reader->is_spoiled)
        add_task(reader);
    return other == OUTSIDE ? BEGINS : TAKEN;
}

const struct reader tasks_reader = {sizeof(struct block_reader), read_line, finish_report};
