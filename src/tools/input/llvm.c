/* LLVM's timer groups, as from clang's -ftime-report or llc's -time-passes. A group is a title
 * between two rules, the heads of its columns, rows and a "Total".
 *
 * Groups overlap, and nothing says how. So only the group that clang prints last, which covers the
 * whole compilation, has self times. It also ends the report. */
#include "input/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { USER, SYSTEM, CPU, WALL, MEMORY, INSTRUCTIONS, COLUMNS, RESOLUTION_NS = 100000 };

static const char *const heads[COLUMNS] = {"-User Time-", "-System Time-", "-User+System-",
                                           "-Wall Time-", "-Mem-",         "-Instr-"};

struct row {
    int64_t in[COLUMNS];
    const char *name;
};

struct group_reader {
    rt_timing_snapshot *report; /* the one under way, or NULL */
    bool has_cpu_time, has_whole, is_spoiled;

    enum { BETWEEN, AFTER_RULE, AFTER_TITLE, AFTER_BANNER, AFTER_SUMMARY, IN_ROWS } place;
    struct prefix prefix;
    char title[MAX_TABLE_LINE];
    long first_line;
    unsigned columns; /* a bit for each */
    int group;        /* its timer, or -1 for the timers that belong to none */
    int rows;
    int64_t rows_wall_ns;
};

static bool take_cell(const char **at, int column, int64_t *figure)
{
    double value = 0;
    if (column > WALL) {
        double sign = text_take(at, "-") ? -1 : 1;
        bool is_there = text_take_number(at, &value);
        *figure = figure_of_real(sign * value);
        return is_there;
    }
    /* Dashes stand where the column's total is too small to take shares of. */
    if (!text_take(at, "-----") && !(text_take_number(at, &value) && text_take_share(at)))
        return false;
    *figure = figure_of_real(value * 1e9);
    return *figure >= 0;
}

static bool has_time_cell(const char *text)
{
    const char *share = strstr(text, "%)");
    return share && share - text >= 2 && strchr(".,", share[-2]);
}

static bool parse_row(const struct group_reader *reader, const char *at, struct row *row)
{
    for (int i = 0; i < COLUMNS; i++) {
        row->in[i] = RT_TIMING_UNKNOWN;
        if (reader->columns >> i & 1 && !take_cell(&at, i, &row->in[i]))
            return false;
    }
    /* LLVM leaves out the columns of CPU time when they would hold only zeros. */
    if (row->in[CPU] < 0)
        row->in[CPU] = rtt_figure_sum(rtt_or_zero(row->in[USER]), rtt_or_zero(row->in[SYSTEM]));
    row->name = at + 1;
    return *at == ' ' && !has_time_cell(row->name);
}

/* Two groups may have a row of the same name, and those may overlap. */
static int timer_for(rt_timing_snapshot *report, const char *name, int group)
{
    int position = find_timer(report, name);
    char *long_name = NULL;
    if (position >= 0 && report->timers[position].parent != group) {
        name = long_name =
            new_text("%s (%s)", name, group < 0 ? "no group" : report->timers[group].name);
        position = find_timer(report, name);
    }
    if (position < 0) {
        position = report->timer_count;
        rt_timing_timer_stats *timer = must(rtt_snapshot_add_timer(report, name, NULL));
        timer->parent = group;
        timer->total_ns = timer->wall_ns = timer->user_ns = timer->system_ns = timer->bytes = 0;
    }
    free(long_name);
    return position;
}

static void add_figures(rt_timing_timer_stats *timer, const struct row *row)
{
    add_to(&timer->total_ns, row->in[CPU]);
    add_to(&timer->wall_ns, row->in[WALL]);
    add_to(&timer->user_ns, row->in[USER]);
    add_to(&timer->system_ns, row->in[SYSTEM]);
    add_to(&timer->bytes, row->in[MEMORY]);
}

static void set_totals(struct group_reader *reader, const struct row *whole)
{
    rt_timing_totals *totals = &reader->report->totals;
    totals->cpu_ns = whole->in[reader->has_cpu_time ? CPU : WALL];
    totals->process_cpu_ns = reader->has_cpu_time ? whole->in[CPU] : RT_TIMING_UNKNOWN;
    totals->elapsed_ns = whole->in[WALL];
    totals->user_ns = whole->in[USER];
    totals->system_ns = whole->in[SYSTEM];
    totals->unattributed_ns = 0;
    reader->has_whole = true;
}

static void finish_report(struct group_reader *reader, struct reading *reading)
{
    rt_timing_snapshot *report = reader->report;
    report->totals.clock = reader->has_cpu_time ? "process-cpu" : "wall";
    for (int i = 0; i < report->timer_count; i++) {
        rt_timing_timer_stats *timer = &report->timers[i];
        timer->table_ns = timer->total_ns = reader->has_cpu_time ? timer->total_ns : timer->wall_ns;
        if (timer->self_wall_ns < 0)
            continue;
        timer->self_ns = timer->total_ns;
        add_path(report, (rt_timing_node_stats){-1, i, RT_TIMING_UNKNOWN, timer->self_ns,
                                                timer->self_ns, timer->wall_ns, 0});
    }
    if (!reader->is_spoiled)
        pass_report(reading, &reader->report);
    drop_report(&reader->report);
    reader->has_cpu_time = reader->has_whole = reader->is_spoiled = false;
}

/* The rest of the report is still read, to find its end. */
static void spoil(struct group_reader *reader, struct reading *reading, const char *fault)
{
    if (!reader->is_spoiled)
        refuse(reading, "LLVM's timer group of line %ld %s", reader->first_line, fault);
    reader->is_spoiled = true;
}

static bool is_whole_group(const struct group_reader *reader)
{
    return strcasecmp(reader->title, "Clang time report") == 0;
}

static void read_total(struct group_reader *reader, struct reading *reading, const struct row *row)
{
    int64_t rounding_ns = (int64_t)(reader->rows + 1) * RESOLUTION_NS;
    if (rtt_figure_less(reader->rows_wall_ns, row->in[WALL]) > rounding_ns)
        spoil(reader, reading, "has rows that exceed its Total, so two are mixed");
    add_problem(reader->report, "missing-rows",
                rtt_figure_less(row->in[WALL], reader->rows_wall_ns) > rounding_ns,
                "the rows of one of LLVM's groups add up to less than its Total");
    if (reader->group >= 0)
        add_figures(&reader->report->timers[reader->group], row);
    if (is_whole_group(reader))
        set_totals(reader, row);
    reader->place = BETWEEN;
    if (reader->has_whole)
        finish_report(reader, reading);
}

static void read_row(struct group_reader *reader, const struct row *row)
{
    rt_timing_snapshot *report = reader->report;
    int position = timer_for(report, row->name, reader->group);
    rt_timing_timer_stats *timer = &report->timers[position];
    add_figures(timer, row);
    add_to(&reader->rows_wall_ns, row->in[WALL]);
    reader->rows++;
    /* Up to clang 19, and whatever its name says, this one times the back end too. */
    bool is_whole = strcasecmp(row->name, "Clang front-end timer") == 0;
    if (is_whole)
        set_totals(reader, row);
    if (is_whole || is_whole_group(reader))
        timer->self_wall_ns = timer->wall_ns;
    add_problem(report, "nested-passes", strcmp(row->name, "ModuleInlinerWrapperPass") == 0,
                "this LLVM times passes inside passes, so their group's total counts some twice");
}

static enum line_use read_inside(struct group_reader *reader, struct reading *reading,
                                 const char *text)
{
    struct row row;
    if (!parse_row(reader, text, &row)) {
        if (!has_time_cell(text))
            return text[strspn(text, "-: ")] ? STRAY : TAKEN;
        spoil(reader, reading, "has a row here that is truncated, wrapped or garbled");
    } else if (strcasecmp(row.name, "Total") == 0) {
        read_total(reader, reading, &row);
    } else if (reader->report->timer_count < MAX_ROWS) {
        read_row(reader, &row);
    } else if (!reader->is_spoiled) {
        reader->is_spoiled = !has_room(reading, MAX_ROWS);
    }
    return TAKEN;
}

/* Older titles stand between dots. */
static void keep_title(struct group_reader *reader, const char *text)
{
    text += strspn(text, ". ");
    int length = (int)strlen(text);
    while (length > 0 && strchr(". ", text[length - 1]))
        length--;
    snprintf(reader->title, sizeof reader->title, "%.*s", length, text);
}

static void begin_rows(struct group_reader *reader, struct reading *reading, const char *line)
{
    if (reader->place == IN_ROWS)
        spoil(reader, reading, "has no Total: it is truncated, or mixed with another");
    if (reader->place < AFTER_BANNER || reader->place == IN_ROWS) {
        keep_title(reader, "LLVM timers");
        reader->first_line = reading->source->number;
    }
    if (!reader->report)
        reader->report = new_report("llvm-timers", "wall");
    const char *start = NULL;
    reader->columns = 0;
    for (int i = COLUMNS - 1; i >= 0; i--) {
        const char *head = strcasestr(line, heads[i]);
        reader->columns |= (unsigned)(head != NULL) << i;
        start = head ? head : start;
    }
    while (start && start > line && start[-1] == '-')
        start--;
    reader->prefix = prefix_before(line, start ? start : line);
    reader->has_cpu_time |= (reader->columns & ((1U << WALL) - 1)) != 0;
    /* LLVM itself says that the sum of these means nothing. */
    bool is_ungrouped = strcasecmp(reader->title, "Miscellaneous Ungrouped Timers") == 0;
    bool is_full = reader->report->timer_count >= MAX_ROWS;
    reader->group = is_ungrouped || is_full ? -1 : timer_for(reader->report, reader->title, -1);
    reader->rows = 0;
    reader->rows_wall_ns = 0;
    reader->place = IN_ROWS;
}

static void check_not_cut(struct group_reader *reader, struct reading *reading)
{
    if (reader->place < AFTER_SUMMARY)
        return;
    if (!reader->report)
        reader->report = new_report("llvm-timers", "wall");
    spoil(reader, reading, "has no Total: it is truncated, or mixed with another");
}

/* Other output of LLVM has the same banner, so this takes no line. */
static void follow_banner(struct group_reader *reader, struct reading *reading, const char *line)
{
    const char *rule = strstr(line, "===------"), *text = prefix_skip(reader->prefix, line);
    if (rule && reader->place == AFTER_TITLE) {
        reader->place = AFTER_BANNER;
    } else if (rule) {
        check_not_cut(reader, reading);
        reader->prefix = prefix_before(line, rule);
        reader->first_line = reading->source->number;
        reader->place = AFTER_RULE;
    } else if ((reader->place == AFTER_RULE && *text) ||
               (reader->place == AFTER_TITLE && *text && strstr(reading->source->line, "      "))) {
        /* Of two lines between the rules, the title is the centred one. */
        keep_title(reader, text);
        reader->place = AFTER_TITLE;
    } else if (reader->place == AFTER_BANNER && text_take(&text, "Total Execution Time:")) {
        reader->place = AFTER_SUMMARY;
    }
}

static enum line_use read_line(void *state, struct reading *reading, const char *line)
{
    struct group_reader *reader = state;
    if (strstr(line, "--") && strcasestr(line, heads[WALL])) {
        begin_rows(reader, reading, line);
        return BEGINS;
    }
    follow_banner(reader, reading, line);
    if (reader->place == IN_ROWS)
        return read_inside(reader, reading, prefix_skip(reader->prefix, line));
    if (!has_time_cell(line) || !strstr(line, "(100.0%) Total"))
        return OUTSIDE;
    if (!reader->is_spoiled)
        refuse(reading, "the Total of one of LLVM's timer groups, whose beginning is missing");
    reader->is_spoiled = reader->report != NULL;
    return TAKEN;
}

static void end(void *state, struct reading *reading)
{
    struct group_reader *reader = state;
    check_not_cut(reader, reading);
    if (reader->report)
        finish_report(reader, reading);
}

const struct reader llvm_reader = {sizeof(struct group_reader), read_line, end};
