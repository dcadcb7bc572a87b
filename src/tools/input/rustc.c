/* rustc's -Z time-passes: a line of wall time as each pass ends, and "total" at last.
 *
 *   time:   0.043; rss:   33MB ->   35MB (   +2MB)  parse_crate
 *   time: {"pass":"parse_crate","time":0.043,"rss_start":34791424,"rss_end":36409344}
 *   time: 0.043; rss: 35MB  parsing                 (until 2020)
 *
 * Passes nest, and some run on other threads, but the lines do not say so. */
#include "input/reader.h"

#include <jansson.h>
#include <string.h>

/* The passes that follow each other on the main thread. Only these get self time. */
static const char *const stages[] = {
    "parse_crate",      "macro_expand_crate",      "resolve_crate",       "misc_checking_1",
    "type_check_crate", "misc_checking_2",         "MIR_borrow_checking", "MIR_effect_checking",
    "misc_checking_3",  "generate_crate_metadata", "codegen_crate",       "finish_ongoing_codegen",
    "link_crate"};

enum { RESOLUTION_NS = 1000000 };

struct pass {
    char name[MAX_TABLE_LINE];
    int64_t ns;
    bool is_old; /* and so a total need not follow */
};

/* cargo mixes the lines of its compilers. The sums are right all the same, so a report goes on
 * until as many have ended as have begun. */
struct pass_reader {
    rt_timing_snapshot *report; /* the one under way, or NULL */
    long first_line, begun, ended;
    bool wants_total, is_spoiled;
};

static bool parse_json(const char *text, struct pass *pass)
{
    json_t *json = json_loads(text, 0, NULL);
    const char *name;
    double seconds;
    bool is_sound = json_unpack(json, "{s:s, s:F}", "pass", &name, "time", &seconds) == 0;
    if (is_sound) {
        snprintf(pass->name, sizeof pass->name, "%s", name);
        pass->ns = figure_of_real(seconds * 1e9);
    }
    json_decref(json);
    return is_sound;
}

static bool take_megabytes(const char **at)
{
    double size;
    (void)(text_take(at, "+") || text_take(at, "-"));
    return text_take_number(at, &size) && text_take(at, "MB");
}

static bool parse_text(const char *at, struct pass *pass)
{
    double seconds;
    if (!text_take_number(&at, &seconds))
        return false;
    if (text_take(&at, "; rss")) {
        (void)(text_take(&at, "start") || text_take(&at, "end"));
        if (!text_take(&at, ":") || !take_megabytes(&at))
            return false;
    }
    pass->is_old = !text_take(&at, "->");
    if (!pass->is_old &&
        !(take_megabytes(&at) && text_take(&at, "(") && take_megabytes(&at) && text_take(&at, ")")))
        return false;
    pass->ns = figure_of_real(seconds * 1e9);
    snprintf(pass->name, sizeof pass->name, "%s", at + (*at == ' '));
    return *at == ' ' && !strstr(at, "time:");
}

/* Many programs print "time: 1.234 s". Without its memory, rustc's line is known by its tab. */
static bool is_rustc_line(const char *after, const char *untidy)
{
    double seconds;
    const char *at = after;
    if (text_take(&at, "{\"pass\""))
        return true;
    if (!text_take_number(&at, &seconds) || at - after < 5 || !strchr(".,", at[-4]))
        return false;
    char with_tab[] = {at[-3], at[-2], at[-1], '\t', '\0'};
    const char *tab = strstr(untidy, with_tab);
    return text_take(&at, "; rss") || (tab && strlen(at) > 3 && !text_is_digit(at[1]) &&
                                       strncmp(untidy + strspn(untidy, " "), "time: ", 6) == 0);
}

static int64_t give_self_times(rt_timing_snapshot *report, int total, int64_t rounding_ns)
{
    int64_t sum_ns = 0, total_ns = report->timers[total].total_ns;
    for (int i = 0; i < COUNT_OF(stages); i++) {
        int stage = find_timer(report, stages[i]);
        add_to(&sum_ns, stage < 0 ? 0 : report->timers[stage].total_ns);
    }
    if (sum_ns == 0 || rtt_figure_less(sum_ns, total_ns) > rounding_ns)
        return total_ns;
    for (int i = 0; i < COUNT_OF(stages); i++) {
        int stage = find_timer(report, stages[i]);
        if (stage < 0)
            continue;
        rt_timing_timer_stats *timer = &report->timers[stage];
        int64_t ns = timer->self_ns = timer->self_wall_ns = timer->total_ns;
        timer->parent = total;
        add_path(report, (rt_timing_node_stats){-1, stage, timer->count, ns, ns, ns, 0});
    }
    return rtt_figure_less(total_ns, sum_ns);
}

static void finish_report(struct pass_reader *reader, struct reading *reading)
{
    rt_timing_snapshot *report = reader->report;
    int total = find_timer(report, "total");
    if (total >= 0) {
        report->totals.processes = reader->ended;
        report->totals.elapsed_ns = report->totals.cpu_ns = report->timers[total].total_ns;
        report->totals.unattributed_ns =
            give_self_times(report, total, reader->ended * COUNT_OF(stages) * RESOLUTION_NS);
    }
    if (!reader->is_spoiled)
        pass_report(reading, &reader->report);
    drop_report(&reader->report);
    *reader = (struct pass_reader){0};
}

static void add_pass(rt_timing_snapshot *report, const struct pass *pass)
{
    int position = find_timer(report, pass->name);
    rt_timing_timer_stats *timer = position < 0
                                       ? must(rtt_snapshot_add_timer(report, pass->name, NULL))
                                       : &report->timers[position];
    timer->count = rtt_or_zero(timer->count) + 1;
    timer->total_ns = rtt_figure_sum(rtt_or_zero(timer->total_ns), pass->ns);
    timer->table_ns = timer->wall_ns = timer->total_ns;
}

static enum line_use read_line(void *state, struct reading *reading, const char *line)
{
    struct pass_reader *reader = state;
    const char *at = text_find(line, "time:");
    if (!at || !text_take(&at, "time:") || !is_rustc_line(at, reading->source->line))
        return reader->report ? STRAY : OUTSIDE;
    enum line_use use = reader->report ? TAKEN : BEGINS;
    if (!reader->report)
        *reader = (struct pass_reader){new_report("rustc-time-passes", "wall"),
                                       .first_line = reading->source->number};
    struct pass pass = {.is_old = false};
    if (!(parse_text(at, &pass) || parse_json(at, &pass)) || pass.ns < 0) {
        if (!reader->is_spoiled)
            refuse(reading, "this line of rustc's times is truncated, wrapped or garbled");
        reader->is_spoiled = true;
        return use;
    }
    reader->is_spoiled = reader->is_spoiled || !has_room(reading, reader->report->timer_count);
    if (!reader->is_spoiled)
        add_pass(reader->report, &pass);
    reader->wants_total |= !pass.is_old;
    reader->begun += strcmp(pass.name, stages[0]) == 0;
    if (strcmp(pass.name, "total") == 0 && ++reader->ended >= reader->begun)
        finish_report(reader, reading);
    return use;
}

static void end(void *state, struct reading *reading)
{
    struct pass_reader *reader = state;
    if (reader->wants_total && !reader->is_spoiled)
        reader->is_spoiled = !refuse(
            reading,
            "rustc's times from line %ld on are truncated: a compiler's \"total\" is missing",
            reader->first_line);
    if (reader->report)
        finish_report(reader, reading);
}

const struct reader rustc_reader = {sizeof(struct pass_reader), read_line, end};
