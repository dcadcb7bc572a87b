/* A report is a heading, rows and a TOTAL. The layouts, by the GCC that has them:
 *
 *   to 7      name :   0.59 (69%) usr   0.63 (84%) sys   1.68 (69%) wall   36864 kB (75%) ggc
 *   8 to 14   name :   0.59 ( 69%)   0.63 ( 84%)   1.68 ( 69%)    36M ( 75%)
 *   from 15   name :   1.68 ( 69%)    36M ( 75%)
 *
 * Ordinary rows are self time, and add up to the TOTAL. The other kinds count the same time again,
 * so they get no self time and are no share of the TOTAL's row. Timers have GCC's names. */
#include "input/gcc.h"

#include "input/text.h"
#include "snapshot/snapshot.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MIXED_HINT "if the output of parallel compilers is mixed, build with make -O or ninja"

enum { MAX_COLUMNS = 3, MAX_ROWS = 1 << 16 };

enum gcc_kind { ORDINARY, PHASE, OVERLAP, CHILD, TOTAL };

struct gcc_figures {
    int64_t time_ns; /* on the report's clock */
    int64_t user_ns, system_ns, wall_ns, bytes;
};

struct gcc_row {
    char name[MAX_TABLE_LINE];
    enum gcc_kind kind;
    int time_columns;
    struct gcc_figures figures;
};

/* With -ftime-report-details: the part of a row's self time that was spent right under another. */
struct gcc_child {
    int parent;
    const char *name; /* of its row, which may come later */
    int64_t time_ns, wall_ns;
};

static bool take_share(const char **at)
{
    const char *end = strchr(*at, ')');
    if (!text_take(at, "("))
        return true;
    if (!end || end[-1] != '%')
        return false;
    *at = end + 1;
    return true;
}

static double take_memory_unit(const char **at)
{
    static const char units[] = "kMG";
    double bytes = 1;
    for (const char *unit = units; *unit; unit++) {
        bytes *= 1024;
        if (text_take(at, (char[]){*unit, '\0'})) {
            text_take(at, "B");
            return bytes;
        }
    }
    return 1;
}

static int64_t whole_figure(double value)
{
    return value < 9e18 ? (int64_t)(value + 0.5) : RT_TIMING_UNKNOWN;
}

/* Times have decimals and memory has none. Returns false unless they fill the rest of the line. */
static bool parse_figures(const char *at, struct gcc_row *row)
{
    int64_t times[MAX_COLUMNS], bytes = RT_TIMING_UNKNOWN;
    int count = 0;
    double value;
    for (const char *cell = at; bytes < 0 && text_take_number(&at, &value); cell = at) {
        if (cell + strcspn(cell, ".,") >= at)
            bytes = whole_figure(value * take_memory_unit(&at));
        else if (count < MAX_COLUMNS)
            times[count++] = whole_figure(value * 1e9);
        else
            return false;
        if (!take_share(&at))
            return false;
        (void)(text_take(&at, "usr") || text_take(&at, "sys") || text_take(&at, "wall") ||
               text_take(&at, "ggc"));
    }
    if (*at || (count != 1 && count != MAX_COLUMNS))
        return false;

    row->time_columns = count;
    if (count == 1)
        row->figures =
            (struct gcc_figures){times[0], RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN, times[0], bytes};
    else
        row->figures = (struct gcc_figures){rtt_figure_sum(times[0], times[1]), times[0], times[1],
                                            times[2], bytes};
    return true;
}

static enum gcc_kind kind_of(const char *name)
{
    /* These two have no mark, but GCC runs them beside its stack of timers, as it does "|" rows. */
    if (*name == '|' || strcasecmp(name, "callgraph functions expansion") == 0 ||
        strcasecmp(name, "callgraph ipa passes") == 0)
        return OVERLAP;
    if (text_take(&name, "phase "))
        return PHASE;
    if (text_take(&name, "`-") || text_take(&name, "'-") || text_take(&name, "\u2018-"))
        return CHILD;
    return strcasecmp(name, "TOTAL") == 0 ? TOTAL : ORDINARY;
}

static bool parse_row(const char *line, struct gcc_row *row)
{
    const char *colon = strrchr(line, ':');
    if (!colon || colon == line || !parse_figures(colon + 1, row))
        return false;
    snprintf(row->name, sizeof row->name, "%.*s", (int)(colon - line) - (colon[-1] == ' '), line);
    row->kind = kind_of(row->name);
    return row->kind == TOTAL || strchr(colon, '%');
}

/* Whether a line that is no row has a piece of one: a time and its share. */
static bool has_time_cell(const char *line)
{
    for (const char *at = line; (at = strchr(at, '(')); at++) {
        const char *share = at + 1;
        double percent;
        if (at - line >= 5 && at[-4] == '.' && text_is_digit(at[-2]) &&
            text_take_number(&share, &percent) && text_take(&share, "%)"))
            return true;
    }
    return false;
}

static const char *find_heading(const char *line)
{
    const char *heading = strcasestr(line, "Time variable "), *columns = heading;
    if (heading && text_take(&columns, "Time variable") &&
        (text_take(&columns, "usr") || text_take(&columns, "wall")))
        return heading;
    return strcasestr(line, "Execution times (seconds)");
}

static int count_words(const char *line, const char *end)
{
    int words = 0;
    for (const char *at = line; at < end; at++)
        words += *at != ' ' && (at == line || at[-1] == ' ');
    return words;
}

static const char *skip_words(const char *line, int words)
{
    for (; words > 0 && *line; words--) {
        line += strcspn(line, " ");
        line += *line == ' ';
    }
    return line;
}

static int find_timer(const rt_timing_snapshot *report, const char *name)
{
    const rt_timing_timer_stats *timer = rt_timing_snapshot_find(report, name);
    return timer ? (int)(timer - report->timers) : -1;
}

static void add_to(int64_t *figure, int64_t amount)
{
    *figure = rtt_figure_sum(*figure, amount);
}

/* Several of GCC's timers may print one name; they become one row. */
static int add_row(rt_timing_snapshot *report, const struct gcc_row *row)
{
    int position = find_timer(report, row->name);
    bool is_new = position < 0;
    rt_timing_timer_stats *timer =
        is_new ? must(rtt_snapshot_add_timer(report, row->name, NULL)) : &report->timers[position];
    int64_t *time_ns = row->kind == ORDINARY ? &timer->self_ns : &timer->total_ns;
    int64_t *wall_ns = row->kind == ORDINARY ? &timer->self_wall_ns : &timer->wall_ns;
    if (is_new)
        *time_ns = *wall_ns = timer->user_ns = timer->system_ns = timer->bytes = 0;
    add_to(time_ns, row->figures.time_ns);
    add_to(wall_ns, row->figures.wall_ns);
    add_to(&timer->user_ns, row->figures.user_ns);
    add_to(&timer->system_ns, row->figures.system_ns);
    add_to(&timer->bytes, row->figures.bytes);
    timer->table_ns = *time_ns;
    timer->options = row->kind == PHASE ? RT_TIMING_PHASE : 0;
    return (int)(timer - report->timers);
}

static void add_child(struct gcc_reader *reader, const struct gcc_row *row)
{
    if (reader->last_timer < 0)
        return;
    const char *name = must(rtt_snapshot_text(reader->report, skip_words(row->name, 1)));
    reader->children = grow_array(reader->children, reader->child_count, sizeof *reader->children);
    reader->children[reader->child_count++] =
        (struct gcc_child){reader->last_timer, name, row->figures.time_ns, row->figures.wall_ns};
}

static bool is_ordinary(const rt_timing_snapshot *report, int timer)
{
    return timer >= 0 && report->timers[timer].self_ns >= 0;
}

static int add_path(rt_timing_snapshot *report, int parent, int timer, int64_t total_ns,
                    int64_t self_ns, int64_t wall_ns)
{
    rt_timing_node_stats path = {parent, timer, RT_TIMING_UNKNOWN, total_ns, self_ns, wall_ns, 0};
    int position = rtt_snapshot_add_path(report, &path);
    if (position < 0)
        out_of_memory();
    return position;
}

/* Moves up to `wanted` out of what is left: rounding can make the parts exceed the whole. */
static int64_t take_part(int64_t *left, int64_t wanted)
{
    int64_t part = wanted < *left ? wanted : *left;
    if (part > 0)
        *left -= part;
    return part;
}

/* A call tree in which each instant appears once: a child row's time moves out of the row of that
 * name to a node under its parent. GCC gives no more than these two levels. */
static void build_tree(const struct gcc_reader *reader)
{
    rt_timing_snapshot *report = reader->report;
    struct gcc_figures *left = new_array(report->timer_count, sizeof *left);
    for (int i = 0; i < report->timer_count; i++) {
        left[i].time_ns = report->timers[i].self_ns;
        left[i].wall_ns = report->timers[i].self_wall_ns;
    }
    for (int i = 0; i < reader->child_count; i++) {
        const struct gcc_child *child = &reader->children[i];
        int timer = find_timer(report, child->name);
        if (!is_ordinary(report, timer) || timer == child->parent)
            continue;
        int64_t time_ns = take_part(&left[timer].time_ns, child->time_ns);
        int64_t wall_ns = take_part(&left[timer].wall_ns, child->wall_ns);
        int parent = add_path(report, -1, child->parent, time_ns, 0, wall_ns);
        add_path(report, parent, timer, time_ns, time_ns, wall_ns);
    }
    for (int i = 0; i < report->timer_count; i++)
        if (is_ordinary(report, i))
            add_path(report, -1, i, left[i].time_ns, left[i].time_ns, left[i].wall_ns);
    free(left);
}

static void clear(struct gcc_reader *reader)
{
    free(reader->children);
    *reader = (struct gcc_reader){0};
}

static rt_timing_snapshot *finish_report(struct gcc_reader *reader, const struct gcc_row *row)
{
    rt_timing_snapshot *report = reader->report;
    int total = add_row(report, row);
    int64_t unattributed_ns = row->figures.time_ns;
    for (int i = 0; i < report->timer_count; i++) {
        if (is_ordinary(report, i)) {
            report->timers[i].parent = total;
            take_part(&unattributed_ns, report->timers[i].self_ns);
        }
    }
    build_tree(reader);

    bool has_cpu_time = row->time_columns == MAX_COLUMNS;
    rt_timing_totals *totals = &report->totals;
    totals->clock = has_cpu_time ? "process-cpu" : "wall";
    totals->source = GCC_SOURCE;
    totals->elapsed_ns = row->figures.wall_ns;
    totals->cpu_ns = row->figures.time_ns;
    totals->unattributed_ns = unattributed_ns;
    totals->process_cpu_ns = has_cpu_time ? row->figures.time_ns : RT_TIMING_UNKNOWN;
    totals->user_ns = row->figures.user_ns;
    totals->system_ns = row->figures.system_ns;
    totals->bytes = row->figures.bytes;
    clear(reader);
    return report;
}

/* Its memory column is gone, or in the TOTAL has lost its unit and so is less than a row's. */
static bool has_lost_its_end(const rt_timing_snapshot *report, const struct gcc_row *row)
{
    if (report->timer_count == 0 || report->timers[0].bytes < 0)
        return false;
    return row->figures.bytes < (row->kind == TOTAL ? report->timers[0].bytes / 2 : 0);
}

static bool check_row(struct gcc_reader *reader, struct source *source, const struct gcc_row *row)
{
    if (reader->time_columns && row->time_columns != reader->time_columns)
        return source_fail(source, source->number,
                           "this row of the GCC report has other columns than those above it");
    if (row->kind == PHASE && find_timer(reader->report, row->name) >= 0)
        return source_fail(source, source->number, "a second \"%s\" in one GCC report; " MIXED_HINT,
                           row->name);
    if (has_lost_its_end(reader->report, row))
        return source_fail(source, source->number, "this row of the GCC report is truncated");
    if (row->figures.time_ns < 0 || row->figures.wall_ns < 0)
        return source_fail(source, source->number, "the time of \"%s\" is out of range", row->name);
    if (reader->report->timer_count + reader->child_count >= MAX_ROWS)
        return source_fail(source, source->number,
                           "a GCC report with more than the limit of %d rows", MAX_ROWS);
    reader->time_columns = row->time_columns;
    return true;
}

static rt_timing_snapshot *read_row(struct gcc_reader *reader, struct source *source,
                                    const struct gcc_row *row)
{
    if (!check_row(reader, source, row))
        return NULL;
    if (row->kind == TOTAL)
        return finish_report(reader, row);
    if (row->kind == CHILD) {
        add_child(reader, row);
        return NULL;
    }
    int timer = add_row(reader->report, row);
    reader->last_timer = row->kind == ORDINARY ? timer : -1;
    return NULL;
}

static void begin_report(struct gcc_reader *reader, struct source *source, int prefix_words)
{
    if (reader->time_columns) {
        source_fail(source, source->number,
                    "a GCC report begins here, but that of line %ld has had no TOTAL: it is "
                    "truncated or, " MIXED_HINT,
                    reader->first_line);
        return;
    }
    /* A heading with no row after it may be any program's words. */
    rt_timing_snapshot_free(reader->report);
    *reader = (struct gcc_reader){.report = must(rtt_snapshot_new()),
                                  .first_line = source->number,
                                  .prefix_words = prefix_words,
                                  .last_timer = -1};
}

/* People paste reports without their heading; the first row is then always this one. */
static void read_outside_report(struct gcc_reader *reader, struct source *source, const char *line)
{
    struct gcc_row row;
    if (!parse_row(line, &row) || row.kind == TOTAL || row.figures.bytes < 0)
        return;
    const char *first = strcasestr(line, "phase setup");
    if (first)
        begin_report(reader, source, count_words(line, first));
    else
        source_fail(
            source, source->number,
            "a row of a GCC report whose beginning is missing: it is truncated or, " MIXED_HINT);
}

rt_timing_snapshot *gcc_read_line(struct gcc_reader *reader, struct source *source,
                                  const char *line)
{
    const char *heading = find_heading(line);
    if (heading) {
        begin_report(reader, source, count_words(line, heading));
        return NULL;
    }
    if (!reader->report)
        read_outside_report(reader, source, line);
    if (!reader->report)
        return NULL;

    struct gcc_row row;
    if (parse_row(skip_words(line, reader->prefix_words), &row) && !has_time_cell(row.name))
        return read_row(reader, source, &row);
    if (has_time_cell(line))
        source_fail(source, source->number,
                    "this row of the GCC report is truncated or garbled; " MIXED_HINT);
    return NULL;
}

void gcc_read_end(struct gcc_reader *reader, struct source *source)
{
    if (reader->report && (reader->time_columns || source->number <= reader->first_line + 1))
        source_fail(source, source->number,
                    "the GCC report of line %ld is truncated: it has no TOTAL", reader->first_line);
    rt_timing_snapshot_free(reader->report);
    clear(reader);
}
