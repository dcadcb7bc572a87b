#include "input/sarif.h"

#include "input/gcc.h"
#include "input/json-value.h"

#include <string.h>

static int64_t read_seconds(struct value value)
{
    int64_t ns = figure_of_real(json_number_value(value.json) * 1e9);
    if (value.json && (!json_is_number(value.json) || ns < 0))
        value_fail(&value, "should be a number of seconds, not negative");
    return value.json ? ns : RT_TIMING_UNKNOWN;
}

static struct gcc_figures read_figures(const struct value *row)
{
    struct value elapsed = value_member(row, "elapsed");
    struct gcc_figures figures = {read_seconds(value_member(&elapsed, "user")),
                                  read_seconds(value_member(&elapsed, "sys")),
                                  read_seconds(value_member(&elapsed, "wall")),
                                  value_figure(value_member(&elapsed, "ggc_mem"))};
    if (figures.user_ns < 0 && figures.wall_ns < 0)
        value_fail(&elapsed, "has neither \"user\" nor \"wall\"");
    return figures;
}

static void read_row(struct gcc_report *gcc, const struct value *row, struct gcc_figures *total)
{
    const char *name = value_text(value_member(row, "name"));
    struct gcc_figures figures = read_figures(row);
    if (strcmp(name, "TOTAL") == 0) {
        *total = figures;
        return;
    }
    gcc_add_row(gcc, name, &figures);
    struct value children = value_member(row, "children");
    for (size_t i = 0, length = value_length(&children, MAX_ROWS); i < length; i++) {
        struct value child = value_item(&children, i);
        figures = read_figures(&child);
        gcc_add_child(gcc, value_text(value_member(&child, "name")), &figures);
    }
}

static void read_report(const struct value *times, struct reading *reading)
{
    struct gcc_report gcc = gcc_new_report();
    struct gcc_figures total = {.user_ns = RT_TIMING_UNKNOWN, .wall_ns = RT_TIMING_UNKNOWN};
    /* The second list is that of libgccjit's caller. */
    const struct value lists[] = {value_member(times, "timevars"),
                                  value_member(times, "client_items")};
    for (const struct value *list = lists; list < lists + COUNT_OF(lists); list++) {
        for (size_t i = 0, length = value_length(list, MAX_ROWS); i < length; i++) {
            struct value row = value_item(list, i);
            read_row(&gcc, &row, &total);
        }
    }
    if (total.user_ns < 0 && total.wall_ns < 0)
        value_fail(lists, "has no TOTAL");
    if (value_ok(times))
        pass_report(reading, &(rt_timing_snapshot *){gcc_finish(&gcc, &total)});
    gcc_drop(&gcc);
}

bool sarif_read(json_t *json, struct reading *reading, long line)
{
    struct value top = {.json = json, .source = reading->source, .line = line};
    struct value runs = value_member(&top, "runs");
    bool has_times = false;
    for (size_t i = 0; i < json_array_size(runs.json); i++) {
        struct value run = value_item(&runs, i), invocations = value_member(&run, "invocations");
        for (size_t j = 0; j < json_array_size(invocations.json); j++) {
            struct value invocation = value_item(&invocations, j);
            struct value properties = value_member(&invocation, "properties");
            struct value times = value_member(&properties, SARIF_KEY);
            if (times.json)
                read_report(&times, reading);
            has_times |= times.json != NULL;
        }
    }
    return has_times;
}
