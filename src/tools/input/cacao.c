/* CACAO's table until 2013, which is also ours.
 *
 * A row is "<number> usec [<share>%] <label>", after whatever a log puts in front of it. A table
 * has no heading: it begins with its first row, and ends with its last or where its rows start
 * over. */
#include "input/cacao.h"

#include "input/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LAST_ROW = RT_TIMING_N - 1, NO_ROW = -1, NS_PER_USEC = 1000, GROUP_DIGITS = 3 };

struct table_reader {
    rt_timing_snapshot *table;  /* the one under way, or NULL */
    int positions[RT_TIMING_N]; /* of each row in it, or -1 */
    int last_row;
    long first_line, last_line;
    bool is_in_block; /* nothing but rows and empty lines has come since the last row */
    bool has_stump;   /* a piece of a row has come since the last one */
    bool is_spoiled;  /* the table has been refused, so it is read to its end and dropped */
};

struct cacao_line {
    const char *start;
    const char *number, *number_end;
    const char *label;
    int row; /* or NO_ROW for a label that the table does not have */
};

static int row_labelled(const char *label)
{
    for (int row = 0; row < RT_TIMING_N; row++)
        if (strcasecmp(label, rtt_cacao_table[row].label) == 0)
            return row;
    return NO_ROW;
}

static bool split_line(const char *text, struct cacao_line *line)
{
    const char *unit = NULL;
    for (const char *at = text; (at = strcasestr(at, "usec ")); at++)
        unit = at;
    if (!unit)
        return false;

    line->start = text;
    line->number_end = unit - (unit > text && unit[-1] == ' ');
    line->number = line->number_end;
    while (line->number > text && !strchr(" >]:|\"", line->number[-1]))
        line->number--;

    /* The share, which may be "nan", is worked out anew. */
    line->label = unit + strlen("usec ");
    const char *after_share = line->label + strcspn(line->label, " %");
    if (text_take(&after_share, "% "))
        line->label = after_share;
    line->row = row_labelled(line->label);
    return true;
}

static bool parse_usec(const struct cacao_line *line, int64_t *usec)
{
    const char *at = line->number;
    uint64_t whole;
    if (!text_take_whole(&at, &whole) || at != line->number_end || whole >= INT64_MAX / NS_PER_USEC)
        return false;
    *usec = (int64_t)whole;
    return true;
}

/* "12 345 usec" is one number, or a line's number and a time. The table's own padding tells. */
static bool may_be_grouped_by_space(const struct cacao_line *line, const char *untidy)
{
    size_t before = line->number - line->start;
    if (line->number_end - line->number != GROUP_DIGITS || before == 0 ||
        strspn(line->start, "0123456789 ") < before)
        return false;
    char padded[16];
    snprintf(padded, sizeof padded, "  %.*s usec", GROUP_DIGITS, line->number);
    return !strstr(untidy, padded);
}

static bool is_optional(int row)
{
    return row >= RT_TIMING_GC_SUSPEND;
}

/* Up to 0.99 there are no temporary rows, and each build has its own last row. */
static bool may_be_last(const struct table_reader *reader, int row)
{
    return row == LAST_ROW ||
           (!reader->has_stump &&
            (row == RT_TIMING_GC_ALLOC || row == RT_TIMING_GC_TOTAL || row == RT_TIMING_REPLACE));
}

static bool ends_subsystem(int row)
{
    const char *name = rtt_cacao_table[row].name;
    return row == LAST_ROW || row == RT_TIMING_GC_ALLOC ||
           strncmp(name, rtt_cacao_table[row + 1].name, strcspn(name, ".") + 1) != 0;
}

static int first_missing_row(const struct table_reader *reader)
{
    for (int row = 0; row < RT_TIMING_N; row++)
        if (reader->positions[row] < 0 && !is_optional(row))
            return row;
    return NO_ROW;
}

/* A host leaves out the subsystems that it has disabled, so rows may be missing. But a table that
 * is whole up to some row, and stops there for good or in mid-group, has been cut. */
static bool check_whole(const struct table_reader *reader, struct source *source)
{
    int first = 0, last = reader->last_row, missing = first_missing_row(reader);
    while (reader->positions[first] < 0)
        first++;
    bool stops_dead = (missing > last || missing == NO_ROW) && reader->is_in_block;
    if (!may_be_last(reader, last) && (stops_dead || !ends_subsystem(last)))
        return source_fail(source, reader->last_line,
                           "the CACAO table is truncated: it stops after \"%s\", and should end "
                           "with \"%s\"",
                           rtt_cacao_table[last].label, rtt_cacao_table[LAST_ROW].label);
    if (first > 0 && !ends_subsystem(first - 1))
        return source_fail(source, reader->first_line,
                           "the CACAO table is truncated: it begins with \"%s\", in mid-group",
                           rtt_cacao_table[first].label);
    if (missing != NO_ROW && !source->is_quiet)
        notice("%s:%ld: this CACAO table lacks rows, the first of them \"%s\"", source->name,
               reader->first_line, rtt_cacao_table[missing].label);
    return true;
}

static void finish_table(void *state, struct reading *reading)
{
    struct table_reader *reader = state;
    rt_timing_snapshot *table = reader->table;
    if (!table || reader->is_spoiled || reading->source->error ||
        !check_whole(reader, reading->source)) {
        drop_report(&reader->table);
        return;
    }
    for (int row = 0; row < RT_TIMING_N; row++) {
        int total = rtt_cacao_table[row].total;
        if (reader->positions[row] >= 0 && total != RT_TIMING_NO_TOTAL)
            table->timers[reader->positions[row]].parent = reader->positions[total];
    }
    pass_report(reading, &reader->table);
}

static void begin_table(struct table_reader *reader, long line)
{
    *reader = (struct table_reader){new_report(CACAO_SOURCE, "thread-cpu"), .first_line = line};
    for (int row = 0; row < RT_TIMING_N; row++)
        reader->positions[row] = -1;
}

static void add_timer(rt_timing_snapshot *table, const char *name, const char *label, int64_t usec)
{
    rt_timing_timer_stats *timer = must(rtt_snapshot_add_timer(table, name, label));
    timer->total_ns = timer->table_ns = usec < 0 ? RT_TIMING_UNKNOWN : usec * NS_PER_USEC;
}

/* A build of CACAO may have rows of its own. Elsewhere than among the rows, this is just a log. */
static bool read_foreign_row(struct table_reader *reader, const struct cacao_line *line)
{
    int64_t usec = 0;
    reader->is_in_block &= line->number == line->start && parse_usec(line, &usec);
    if (!reader->table || !reader->is_in_block || reader->table->timer_count >= MAX_ROWS)
        return false;
    /* What is left of a row's label where the file was cut. */
    const char *expected = rtt_cacao_table[reader->last_row + 1].label;
    reader->has_stump = strncasecmp(line->label, expected, strlen(line->label)) == 0;
    if (reader->has_stump)
        return false;
    char *name = new_text("other.%s", line->label);
    add_timer(reader->table, name, line->label, usec);
    free(name);
    return true;
}

static bool read_usec(const struct cacao_line *line, struct source *source, int64_t *usec)
{
    int length = (int)(line->number_end - line->number);
    /* The library writes this for a row that ran but was not timed. */
    if (length == 1 && *line->number == '-') {
        *usec = RT_TIMING_UNKNOWN;
        return true;
    }
    if (!parse_usec(line, usec))
        return source_fail(source, source->number,
                           "the time of \"%s\" is \"%.*s\", not a whole number of usec from 0 to "
                           "about 10^16",
                           line->label, length, line->number);
    if (may_be_grouped_by_space(line, source->line))
        return source_fail(source, source->number,
                           "\"%.*s\" may be one number or two; take the spaces out of the times, "
                           "or the numbers off the lines",
                           (int)(line->number_end - line->start), line->start);
    return true;
}

static enum line_use read_other_line(struct table_reader *reader, const char *text)
{
    bool may_be_stump = !text[strspn(text, "0123456789% usec")];
    reader->has_stump |= reader->is_in_block && may_be_stump && *text;
    reader->is_in_block &= may_be_stump;
    return reader->table ? STRAY : OUTSIDE;
}

static enum line_use read_line(void *state, struct reading *reading, const char *text)
{
    struct table_reader *reader = state;
    struct cacao_line line;
    /* The rows so far were those of a later CACAO, pasted without their heading. */
    if (reader->table && cacao_is_group_total(text))
        drop_report(&reader->table);
    if (!split_line(text, &line))
        return read_other_line(reader, text);
    if (line.row == NO_ROW)
        return read_foreign_row(reader, &line) ? TAKEN : reader->table ? STRAY : OUTSIDE;

    if (reader->table && line.row <= reader->last_row)
        finish_table(reader, reading);
    enum line_use use = reader->table ? TAKEN : BEGINS;
    if (!reader->table)
        begin_table(reader, reading->source->number);
    int64_t usec = 0;
    reader->is_spoiled = reader->is_spoiled || !read_usec(&line, reading->source, &usec);
    reader->positions[line.row] = reader->table->timer_count;
    add_timer(reader->table, rtt_cacao_table[line.row].name, rtt_cacao_table[line.row].label,
              reader->is_spoiled ? 0 : usec);
    reader->last_row = line.row;
    reader->last_line = reading->source->number;
    reader->is_in_block = true;
    reader->has_stump = false;
    if (line.row == LAST_ROW)
        finish_table(reader, reading);
    return use;
}

const struct reader cacao_reader = {sizeof(struct table_reader), read_line, finish_table};
