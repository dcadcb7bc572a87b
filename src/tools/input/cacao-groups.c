/* CACAO's report from 1.6.1 on. Groups nest, and each is the sum of its members.
 *
 * As text, a row is "<time> <unit> <share>% <name>: <description>". A group follows its members,
 * with the description "total time", and the last is "vm". As CSV, a row is
 * "vm.<group>.<name>;<description>;<usec>", and groups have no rows. */
#include "input/cacao.h"

#include "input/reader.h"
#include "report/number.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char total_words[] = "total time", root_name[] = "vm";

struct row {
    char name[MAX_TABLE_LINE];
    const char *description;
    int64_t ns, unit_ns; /* a time is cut to a whole number of its unit */
    bool lacks_seconds;
};

/* A row that is in no group yet. */
struct member {
    int timer;
    int64_t ns, unit_ns;
    bool is_group, lacks_seconds;
};

struct group_reader {
    rt_timing_snapshot *report; /* the one under way, or NULL */
    enum { MAYBE_TEXT, TEXT, CSV } form;
    long first_line;
    bool is_spoiled;
    struct member *members;
    int member_count;
};

static void clear(struct group_reader *reader)
{
    drop_report(&reader->report);
    free(reader->members);
    *reader = (struct group_reader){0};
}

static void spoil(struct group_reader *reader, struct reading *reading, const char *fault)
{
    if (!reader->is_spoiled)
        refuse(reading, "the CACAO report of line %ld %s", reader->first_line, fault);
    reader->is_spoiled = true;
}

static void finish_report(struct group_reader *reader, struct reading *reading)
{
    if (!reader->is_spoiled)
        pass_report(reading, &reader->report);
    clear(reader);
}

static void end(void *state, struct reading *reading)
{
    struct group_reader *reader = state;
    if (reader->form == TEXT)
        spoil(reader, reading, "is truncated: it should end with \"vm: total time\"");
    if (reader->form == CSV && reader->report->timer_count > 0)
        finish_report(reader, reading);
    clear(reader);
}

static void begin_report(struct group_reader *reader, struct reading *reading, int form)
{
    end(reader, reading);
    *reader = (struct group_reader){new_report("cacao-groups", "thread-cpu"), form,
                                    .first_line = reading->source->number};
}

static bool take_time(const char **at, struct row *row)
{
    uint64_t count;
    if (!text_take_whole(at, &count))
        return false;
    row->unit_ns = text_take(at, "sec") ? RTT_SECOND : text_take(at, "msec") ? RTT_MSEC : RTT_USEC;
    text_take(at, "usec");
    row->ns = count < (uint64_t)(INT64_MAX / 2 / row->unit_ns) ? (int64_t)count * row->unit_ns : -1;
    return row->ns >= 0;
}

/* A group has its own name, and a timer "<name>.<description>". */
static int add_timer(rt_timing_snapshot *report, const char *name, const char *description,
                     int64_t ns)
{
    char *key = description ? new_text("%s.%s", name, description) : new_text("%s", name);
    char *label = new_text("%s: %s", name, description ? description : total_words);
    rt_timing_timer_stats *timer = must(rtt_snapshot_add_timer(report, key, label));
    timer->total_ns = timer->table_ns = ns;
    free(key);
    free(label);
    return report->timer_count - 1;
}

/* ---- Text ---- */

static bool parse_row_at(const char *at, struct row *row)
{
    uint64_t share;
    if (!take_time(&at, row) || strncasecmp(at - strlen("c"), "c", 1) != 0)
        return false;
    /* CACAO prints no timer's whole seconds, but then mostly gives it a share of -1. */
    row->lacks_seconds = text_take(&at, "-");
    if (!text_take_whole(&at, &share) || !text_take(&at, "% "))
        return false;
    const char *colon = strstr(at, ": ");
    if (!colon || strstr(colon, "sec "))
        return false;
    snprintf(row->name, sizeof row->name, "%.*s", (int)(colon - at), at);
    row->description = colon + strlen(": ");
    return true;
}

/* Where the number before the line's first unit and share begins, or NULL. */
static const char *find_time(const char *line)
{
    for (const char *unit = line; (unit = strcasestr(unit, "sec ")); unit++) {
        const char *at = unit - (unit > line && strchr("umUM", unit[-1])), *share = unit + 4;
        at -= at > line && at[-1] == ' ';
        if (at == line || !text_is_digit(at[-1]) || share[strspn(share, "-0123456789")] != '%')
            continue;
        while (at > line && !strchr(" >]:|\"", at[-1]))
            at--;
        return at;
    }
    return NULL;
}

static bool is_total(const struct row *row)
{
    return strcasecmp(row->description, total_words) == 0;
}

bool cacao_is_group_total(const char *line)
{
    const char *time = find_time(line);
    struct row row;
    return time && parse_row_at(time, &row) && is_total(&row);
}

/* Nothing marks where a group begins, so its total must tell. It has the timers right before it,
 * as far as they fit, and earlier rows too if they make up just what is missing. */
static int find_first_member(const struct group_reader *reader, const struct row *total)
{
    const struct member *members = reader->members;
    int first = reader->member_count;
    int64_t sum_ns = 0, cut_ns = 0, limit_ns = total->ns + total->unit_ns;
    while (first > 0 && !members[first - 1].is_group && members[first - 1].ns < limit_ns - sum_ns)
        sum_ns += members[--first].ns;
    for (int at = first; sum_ns < limit_ns; sum_ns += members[at].ns) {
        if (sum_ns + cut_ns >= total->ns)
            return at;
        if (at-- == 0)
            break;
        cut_ns += members[at].is_group ? members[at].unit_ns - 1 : 0;
    }
    return first;
}

/* The total tells the seconds of one timer that lacks them, but not how several share them. */
static void restore_seconds(struct group_reader *reader, int first, const struct row *total)
{
    rt_timing_snapshot *report = reader->report;
    const struct member *members = reader->members;
    int64_t sum_ns = 0;
    int suspects = 0;
    bool is_exact = true, marks_fail = total->ns >= 100 * RTT_SECOND;
    for (int i = first; i < reader->member_count; i++) {
        add_to(&sum_ns, members[i].ns);
        suspects += !members[i].is_group && (members[i].lacks_seconds || marks_fail);
        is_exact &= members[i].unit_ns < RTT_SECOND;
    }
    int64_t slack_ns = total->unit_ns < RTT_SECOND ? RTT_SECOND / 2 : RTT_SECOND - 1;
    int64_t seconds = rtt_figure_less(total->ns + slack_ns, sum_ns) / RTT_SECOND;
    bool is_known = suspects == 1 && is_exact;
    for (int i = first; i < reader->member_count && seconds > 0; i++) {
        rt_timing_timer_stats *timer = &report->timers[members[i].timer];
        if (members[i].is_group || !(members[i].lacks_seconds || marks_fail))
            continue;
        timer->total_ns = timer->table_ns =
            is_known ? members[i].ns + seconds * RTT_SECOND : RT_TIMING_UNKNOWN;
        add_problem(report, "lost-seconds", !is_known,
                    "CACAO prints no timer's whole seconds, so that of a long one is unknown");
    }
}

static void add_row(struct group_reader *reader, const struct row *row)
{
    bool is_group = is_total(row), is_root = is_group && strcasecmp(row->name, root_name) == 0;
    int timer = add_timer(reader->report, row->name, is_group ? NULL : row->description, row->ns);
    /* The members are never more than the timers. */
    reader->members = grow_array(reader->members, (size_t)timer, sizeof *reader->members);
    if (is_group) {
        int first = is_root ? 0 : find_first_member(reader, row);
        for (int i = first; i < reader->member_count; i++)
            reader->report->timers[reader->members[i].timer].parent = timer;
        restore_seconds(reader, first, row);
        reader->member_count = first;
    }
    reader->members[reader->member_count++] =
        (struct member){timer, row->ns, row->unit_ns, is_group, row->lacks_seconds};
}

/* Without the heading, the first total shows that the rows are these and not the older table's. The
 * reader of that must see them all until then. */
static enum line_use read_text(struct group_reader *reader, struct reading *reading,
                               const char *line)
{
    const char *time = find_time(line);
    struct row row;
    bool is_sure = reader->form == TEXT;
    if (!time || !parse_row_at(time, &row)) {
        bool has_time = time || strcasestr(line, " usec");
        if (is_sure && has_time)
            spoil(reader, reading, "has a row here that is truncated, wrapped or garbled");
        if (!is_sure && has_time)
            clear(reader);
        return !is_sure ? OUTSIDE : has_time ? TAKEN : STRAY;
    }
    if (!reader->report || (!is_sure && reader->report->timer_count >= MAX_ROWS))
        begin_report(reader, reading, MAYBE_TEXT);
    reader->is_spoiled = reader->is_spoiled || !has_room(reading, reader->report->timer_count);
    if (!reader->is_spoiled)
        add_row(reader, &row);
    if (is_total(&row))
        reader->form = TEXT;
    if (is_total(&row) && strcasecmp(row.name, root_name) == 0)
        finish_report(reader, reading);
    return is_sure ? TAKEN : OUTSIDE;
}

/* ---- CSV ---- */

/* Takes the quotes off a cell, in place. */
static char *plain_cell(char *cell)
{
    cell += strspn(cell, " \"");
    for (size_t length = strlen(cell); length > 0 && strchr(" \"", cell[length - 1]);)
        cell[--length] = '\0';
    return cell;
}

/* Adds the time to each group of the path, and returns the innermost. Leaves the timer's name. */
static int add_to_groups(rt_timing_snapshot *report, char **path, int64_t ns)
{
    int group = -1;
    for (char *dot; (dot = strchr(*path, '.')) && report->timer_count < MAX_ROWS; *path = dot + 1) {
        *dot = '\0';
        int inner = find_timer(report, *path);
        if (inner < 0) {
            inner = add_timer(report, *path, NULL, 0);
            report->timers[inner].parent = group;
        }
        /* A group in one of the same name is taken for that one. */
        if (inner == group || report->timers[inner].parent != group)
            continue;
        add_to(&report->timers[inner].total_ns, ns);
        report->timers[inner].table_ns = report->timers[inner].total_ns;
        group = inner;
    }
    return group;
}

static bool parse_csv_row(const char *text, struct row *row)
{
    snprintf(row->name, sizeof row->name, "%s", text);
    for (size_t length = strlen(row->name); length > 0 && strchr(";,", row->name[length - 1]);)
        row->name[--length] = '\0';
    char *first = strpbrk(row->name, ";,"), *last = first ? strrchr(row->name, *first) : NULL;
    if (first == last)
        return false;
    *first = *last = '\0';
    row->description = plain_cell(first + 1);
    const char *time = plain_cell(last + 1);
    if (!take_time(&time, row))
        return false;
    /* A spreadsheet may add ".0". */
    return !*time || (strchr(".,", *time) && !time[1 + strspn(time + 1, "0")]);
}

static void read_csv_row(struct group_reader *reader, struct reading *reading, const char *text)
{
    rt_timing_snapshot *report = reader->report;
    struct row row;
    if (!parse_csv_row(text, &row))
        spoil(reader, reading, "has a row here that is truncated, or is not NAME;DESCRIPTION;USEC");
    reader->is_spoiled = reader->is_spoiled || !has_room(reading, report->timer_count);
    if (reader->is_spoiled)
        return;
    char *path = plain_cell(row.name);
    int group = add_to_groups(report, &path, row.ns);
    char *key = new_text("%s.%s", path, row.description);
    int timer = find_timer(report, key);
    free(key);
    if (timer < 0 || report->timers[timer].parent != group)
        timer = add_timer(report, path, row.description, 0);
    rt_timing_timer_stats *stats = &report->timers[timer];
    stats->parent = group;
    stats->table_ns = stats->total_ns = rtt_figure_sum(stats->total_ns, row.ns);
}

static const char *with_tabs_as_semicolons(char tidy[MAX_TABLE_LINE], const char *untidy)
{
    char copy[MAX_TABLE_LINE];
    snprintf(copy, sizeof copy, "%s", untidy);
    for (char *tab = copy; (tab = strchr(tab, '\t'));)
        *tab = ';';
    text_tidy(tidy, copy);
    return tidy;
}

/* Under the title of the text, this is not the start of a second report. */
static void begin_csv(struct group_reader *reader, struct reading *reading)
{
    if (reader->form == TEXT)
        clear(reader);
    begin_report(reader, reading, CSV);
}

static enum line_use read_csv(struct group_reader *reader, struct reading *reading,
                              const char *line)
{
    char cells[MAX_TABLE_LINE];
    if ((strstr(line, "vm.") || strcasestr(line, "description")) && !strchr(line, ';'))
        line = with_tabs_as_semicolons(cells, reading->source->line);
    const char *name = text_find(line, "name"), *path = text_find(line, "vm.");
    if (name && strpbrk(name, ";,") && text_find(name, "description") && !strchr(name, ' ')) {
        begin_csv(reader, reading);
        return BEGINS;
    }
    bool is_first = reader->form != CSV;
    if (!path || !strpbrk(path, ";,") ||
        (is_first && (path > line || strchr(line, ';') == strrchr(line, ';'))))
        return is_first ? OUTSIDE : STRAY;
    if (is_first)
        begin_csv(reader, reading);
    read_csv_row(reader, reading, path);
    return is_first ? BEGINS : TAKEN;
}

static enum line_use read_line(void *state, struct reading *reading, const char *line)
{
    struct group_reader *reader = state;
    if (text_find(line, "real-time measurment:") || text_find(line, "real-time measurement:")) {
        begin_report(reader, reading, TEXT);
        return BEGINS;
    }
    if (reader->form == TEXT && reader->report->timer_count > 0)
        return read_text(reader, reading, line);
    enum line_use use = read_csv(reader, reading, line);
    if (use >= BEGINS || (use == STRAY && !find_time(line)))
        return use;
    if (reader->form == CSV)
        end(reader, reading);
    return read_text(reader, reading, line);
}

const struct reader cacao_groups_reader = {sizeof(struct group_reader), read_line, end};
