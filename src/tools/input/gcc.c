/* The text of GCC's -ftime-report: a heading, rows and a TOTAL. The layouts, by the GCC:
 *
 *   to 7      name :   0.59 (69%) usr   0.63 (84%) sys   1.68 (69%) wall   36864 kB (75%) ggc
 *   8 to 14   name :   0.59 ( 69%)   0.63 ( 84%)   1.68 ( 69%)    36M ( 75%)
 *   from 15   name :   1.68 ( 69%)    36M ( 75%)
 *
 * Up to 14, a system may lack the second and third time. */
#include "input/gcc.h"

#include "input/reader.h"
#include "report/escape.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MIXED_HINT                                                                                \
    "make -O and ninja keep parallel compilers apart, but not the jobs of -flto; --skip-damaged " \
    "skips such reports"

enum { USER, SYSTEM, WALL, TIMES, ALL_TIMES = (1 << TIMES) - 1, MAX_DOUBTFUL = 64 };

static const char *const labels[TIMES] = {"usr", "sys", "wall"};

struct row {
    char name[MAX_TABLE_LINE];
    bool is_total;
    int64_t times[TIMES], bytes;
    int time_count;
    unsigned labelled; /* a bit for each time that the row itself names */
};

struct text_reader {
    struct gcc_report gcc; /* the one under way */
    long first_line;
    struct prefix prefix;
    unsigned headed;  /* a bit for each time that the heading names */
    unsigned columns; /* and for each that the rows have; 0 before the first row */

    /* A mail may have wrapped a row, so each waits for the line after it. */
    char held[MAX_TABLE_LINE];
    long held_line;

    /* A report that was refused before its TOTAL may still be writing into later ones. Those wait
     * here, and are lost if it shows up again. */
    int unfinished;
    rt_timing_snapshot *doubtful[MAX_DOUBTFUL];
    int doubtful_count;
};

/* ---- Rows ---- */

static double take_memory_unit(const char **at)
{
    static const char units[] = "kMG";
    double bytes = 1;
    for (const char *unit = units; *unit; unit++) {
        bytes *= 1024;
        const char *after = *at;
        if (text_take(&after, (char[]){*unit, '\0'}) && !text_take(&after, "gc")) {
            text_take(&after, "B");
            *at = after;
            return bytes;
        }
    }
    return 1;
}

/* Times have decimals and memory has none. Our own "flat" has a dash for an unknown figure. */
static bool take_cell(const char **at, struct row *row, bool *is_memory)
{
    const char *cell = *at;
    double value = -1;
    if (!text_take_number(at, &value) && !text_take(at, "-"))
        return false;
    *is_memory = value < 0 ? row->time_count == TIMES : cell + strcspn(cell, ".,") >= *at;
    if (*is_memory)
        row->bytes = figure_of_real(value * take_memory_unit(at));
    else if (row->time_count < TIMES && value < 9e9)
        row->times[row->time_count++] = figure_of_real(value * 1e9);
    else
        return false;
    text_take_share(at);
    for (int i = 0; i < TIMES && !*is_memory; i++)
        if (!(row->labelled >> i) && text_take(at, labels[i]))
            row->labelled |= 1U << i;
    text_take(at, "ggc");
    return true;
}

static bool parse_figures(const char *at, struct row *row)
{
    row->time_count = 0;
    row->labelled = 0;
    row->bytes = RT_TIMING_UNKNOWN;
    for (bool is_memory = false; *at && !is_memory;)
        if (!take_cell(&at, row, &is_memory))
            return false;
    return !*at && row->time_count > 0;
}

static bool parse_row_at(const char *line, const char *name_end, struct row *row)
{
    if (!name_end || name_end == line || !parse_figures(name_end + 1, row))
        return false;
    int length = (int)(name_end - line) - (name_end[-1] == ' ');
    *(char *)mempcpy(row->name, line, (size_t)length) = '\0';
    row->is_total = strcasecmp(row->name, "TOTAL") == 0;
    return row->is_total || strchr(name_end, '(');
}

/* Whether the text has a piece of a row: a time and its share. */
static bool has_time_cell(const char *line)
{
    for (const char *at = line; (at = strchr(at, '(')); at++) {
        const char *share = at;
        if (at - line >= 5 && strchr(".,", at[-4]) && text_is_digit(at[-2]) &&
            (text_take_share(&share) || !at[strspn(at, "( 0123456789%")]))
            return true;
    }
    return false;
}

/* In a table's cells, the name has no colon after it. */
static bool parse_row(const char *line, struct row *row)
{
    const char *end = strrchr(line, ':');
    if (!parse_row_at(line, end, row))
        for (end = strchr(line, ' '); end && !parse_row_at(line, end, row);)
            end = strchr(end + 1, ' ');
    return end && !has_time_cell(row->name);
}

/* Whether the line has only figures and the words that go with them. */
static bool is_end_of_row(const char *line)
{
    const char *at = line;
    do
        at += strspn(at, "0123456789.,()% ");
    while (text_take(&at, "usr") || text_take(&at, "sys") || text_take(&at, "wall") ||
           text_take(&at, "ggc") || take_memory_unit(&at) > 1);
    return at > line && !*at;
}

static unsigned columns_of(const struct text_reader *reader, const struct row *row)
{
    unsigned columns = row->labelled ? row->labelled : reader->columns;
    if (!columns && __builtin_popcount(reader->headed) == row->time_count)
        columns = reader->headed;
    /* The heading of 8 to 14 names all three times, whichever of them the rows have. */
    if (!columns && (reader->headed == ALL_TIMES || row->time_count > 1))
        columns = (1U << row->time_count) - 1;
    if (!columns)
        columns = 1U << WALL;
    return __builtin_popcount(columns) == row->time_count ? columns : 0;
}

static struct gcc_figures figures_of(const struct row *row, unsigned columns)
{
    int64_t times[TIMES];
    for (int i = 0, next = 0; i < TIMES; i++)
        times[i] = columns >> i & 1 ? row->times[next++] : RT_TIMING_UNKNOWN;
    return (struct gcc_figures){times[USER], times[SYSTEM], times[WALL], row->bytes};
}

/* Its memory column is gone, or in the TOTAL has lost its unit and so is less than a row's. */
static bool has_lost_its_end(const rt_timing_snapshot *report, const struct row *row)
{
    if (report->timer_count == 0 || report->timers[0].bytes < 0)
        return false;
    return row->bytes < (row->is_total ? report->timers[0].bytes / 2 : 0);
}

/* NULL for a sound row. */
static const char *fault_of(const struct text_reader *reader, const struct row *row)
{
    const rt_timing_snapshot *report = reader->gcc.report;
    unsigned columns = columns_of(reader, row);
    if (has_lost_its_end(report, row))
        return "this row of the GCC report is truncated";
    if (!columns || (reader->columns && columns != reader->columns))
        return "this row of the GCC report is truncated, or has other columns than those above it";
    struct gcc_figures figures = figures_of(row, columns);
    if (figures.user_ns < 0 && figures.wall_ns < 0)
        return "this row of the GCC report has neither user time nor wall time";
    if (gcc_is_phase(row->name) && find_timer(report, row->name) >= 0)
        return "this phase comes twice in one GCC report, so two are mixed; " MIXED_HINT;
    return NULL;
}

/* ---- Reports ---- */

static void release_doubtful(struct text_reader *reader, struct reading *reading)
{
    for (int i = 0; i < reader->doubtful_count; i++)
        pass_report(reading, &reader->doubtful[i]);
    reader->doubtful_count = reader->unfinished = 0;
}

static void lose_doubtful(struct text_reader *reader, struct reading *reading)
{
    reading->lost += reader->doubtful_count;
    while (reader->doubtful_count > 0)
        drop_report(&reader->doubtful[--reader->doubtful_count]);
}

static void give_up(struct text_reader *reader)
{
    gcc_drop(&reader->gcc);
    *reader->held = '\0';
    reader->unfinished++;
}

/* For a line of the reports that have been refused. */
static void count_totals(struct text_reader *reader, const char *line)
{
    for (const char *at = line; reader->unfinished > 0 && (at = strstr(at, "TOTAL")); at++)
        reader->unfinished--;
}

static void finish_report(struct text_reader *reader, struct reading *reading,
                          const struct gcc_figures *total)
{
    reader->doubtful[reader->doubtful_count++] = gcc_finish(&reader->gcc, total);
    if (reader->unfinished == 0 || reader->doubtful_count == MAX_DOUBTFUL)
        release_doubtful(reader, reading);
}

static void add_row(struct text_reader *reader, struct reading *reading, const struct row *row)
{
    reader->columns = columns_of(reader, row);
    struct gcc_figures figures = figures_of(row, reader->columns);
    const char *name = row->name;
    if (row->is_total)
        finish_report(reader, reading, &figures);
    else if (text_take(&name, "`-") || text_take(&name, "'-") || text_take(&name, "\u2018-"))
        gcc_add_child(&reader->gcc, name + (*name == ' '), &figures);
    else if (strcmp(name, RTT_UNATTRIBUTED_NAME) != 0)
        gcc_add_row(&reader->gcc, name, &figures);
}

static void read_held(struct text_reader *reader, struct reading *reading)
{
    if (!reader->gcc.report || !*reader->held)
        return;
    struct row row;
    const char *fault = parse_row(reader->held, &row)
                            ? fault_of(reader, &row)
                            : "this row of the GCC report is truncated, wrapped in mid-word, or "
                              "mixed with other output; " MIXED_HINT;
    if (fault)
        source_fail(reading->source, reader->held_line, "%s", fault);
    if (!fault && has_room(reading, reader->gcc.report->timer_count + reader->gcc.child_count)) {
        add_row(reader, reading, &row);
    } else {
        gcc_drop(&reader->gcc);
        reader->unfinished++;
        count_totals(reader, reader->held);
        lose_doubtful(reader, reading);
    }
    *reader->held = '\0';
}

static void hold(struct text_reader *reader, struct reading *reading, const char *text)
{
    size_t length = strlen(reader->held);
    if (length == 0)
        reader->held_line = reading->source->number;
    snprintf(reader->held + length, sizeof reader->held - length, "%s%s", length ? " " : "", text);
    /* What follows a whole TOTAL is no part of the report. */
    struct row row;
    if (strncasecmp(reader->held, "TOTAL", strlen("TOTAL")) == 0 && parse_row(reader->held, &row) &&
        !fault_of(reader, &row))
        read_held(reader, reading);
}

static void begin_report(struct text_reader *reader, struct reading *reading, const char *line,
                         const char *start)
{
    read_held(reader, reading);
    if (reader->gcc.report) {
        refuse(reading,
               "a GCC report begins here, but that of line %ld has had no TOTAL: it is truncated "
               "or mixed with this one; " MIXED_HINT,
               reader->first_line);
        give_up(reader);
    }
    reader->gcc = gcc_new_report();
    reader->first_line = reading->source->number;
    reader->prefix = prefix_before(line, start);
    reader->headed = reader->columns = 0;
}

static bool read_heading(struct text_reader *reader, struct reading *reading, const char *line)
{
    const char *start = text_find(line, "Execution times (seconds)"), *at = start;
    bool is_old = start && text_take(&at, "Execution times (seconds)") && !*at;
    unsigned headed = 0;
    at = start = is_old ? start : strcasestr(line, "Time variable");
    if (start && text_take(&at, "Time variable"))
        for (int i = 0; i < TIMES; i++)
            headed |= (unsigned)text_take(&at, labels[i]) << i;
    if (!is_old && !headed)
        return false;
    begin_report(reader, reading, line, start);
    reader->headed = is_old ? ALL_TIMES : headed;
    return true;
}

static enum line_use read_inside(struct text_reader *reader, struct reading *reading,
                                 const char *line)
{
    const char *text = prefix_skip(reader->prefix, line);
    if (!*text)
        return TAKEN;
    if (*reader->held && is_end_of_row(text)) {
        hold(reader, reading, text);
        return TAKEN;
    }
    read_held(reader, reading);
    if (!reader->gcc.report)
        return OUTSIDE;
    if (has_time_cell(line) || strstr(text, "( -)") || text_find(text, "TOTAL") == text) {
        hold(reader, reading, text);
        return TAKEN;
    }
    bool is_known = !text[strspn(text, "-: ")] || strcasecmp(text, "GGC") == 0 ||
                    strcmp(text, "GCC items:") == 0 || strcmp(text, "Client items:") == 0;
    return is_known ? TAKEN : STRAY;
}

/* People paste reports without their heading; the first row is then always "phase setup". */
static enum line_use read_outside(struct text_reader *reader, struct reading *reading,
                                  const char *line)
{
    if (reader->unfinished > 0) {
        if (!has_time_cell(line) && !strstr(line, "TOTAL"))
            return OUTSIDE;
        lose_doubtful(reader, reading);
        count_totals(reader, line);
        return TAKEN;
    }
    struct row row;
    if (!parse_row_at(line, strrchr(line, ':'), &row) || row.is_total || row.bytes < 0)
        return OUTSIDE;
    const char *first = strcasestr(line, "phase setup");
    if (first) {
        begin_report(reader, reading, line, first);
        hold(reader, reading, first);
    } else {
        refuse(reading, "a row of a GCC report whose beginning is missing: it is truncated or "
                        "mixed with another; " MIXED_HINT);
        give_up(reader);
    }
    return BEGINS;
}

static enum line_use read_line(void *state, struct reading *reading, const char *line)
{
    struct text_reader *reader = state;
    if (read_heading(reader, reading, line))
        return BEGINS;
    enum line_use use = reader->gcc.report ? read_inside(reader, reading, line) : OUTSIDE;
    return use == OUTSIDE ? read_outside(reader, reading, line) : use;
}

static void end(void *state, struct reading *reading)
{
    struct text_reader *reader = state;
    read_held(reader, reading);
    if (reader->gcc.report)
        refuse(reading, "the GCC report of line %ld is truncated: it has no TOTAL",
               reader->first_line);
    gcc_drop(&reader->gcc);
    release_doubtful(reader, reading);
}

const struct reader gcc_reader = {sizeof(struct text_reader), read_line, end};
