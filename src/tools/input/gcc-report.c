/* From GCC's rows, of its text or of its SARIF, to a report. Timers keep GCC's names.
 *
 * Ordinary rows are self time, and add up to the TOTAL. The other kinds count the same time again,
 * so they get no self time and are no share of the TOTAL's row. */
#include "input/gcc.h"

#include "input/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* With -ftime-report-details: the part of a row's self time that was spent right under another. */
struct gcc_child {
    int parent;
    const char *name; /* of its row, which may come later */
    int64_t time_ns, wall_ns;
};

struct gcc_time {
    int64_t time_ns, wall_ns;
};

bool gcc_is_phase(const char *name)
{
    return text_take(&name, "phase ");
}

static bool overlaps(const char *name)
{
    /* These have no mark, but GCC runs them beside its stack of timers, as it does "|" rows. */
    static const char *const unmarked[] = {"callgraph functions expansion",
                                           "callgraph ipa passes",
                                           "module import",
                                           "module export",
                                           "module mapper",
                                           "TOTAL"};
    for (int i = 0; i < COUNT_OF(unmarked); i++)
        if (strcasecmp(name, unmarked[i]) == 0)
            return true;
    return *name == '|' || gcc_is_phase(name);
}

static int64_t time_of(const struct gcc_figures *figures)
{
    if (figures->user_ns < 0)
        return figures->wall_ns;
    return rtt_figure_sum(figures->user_ns, rtt_or_zero(figures->system_ns));
}

struct gcc_report gcc_new_report(void)
{
    return (struct gcc_report){new_report(GCC_SOURCE, "wall"), .last_timer = -1};
}

/* Several of GCC's timers may print one name; they become one row. */
void gcc_add_row(struct gcc_report *gcc, const char *name, const struct gcc_figures *figures)
{
    rt_timing_snapshot *report = gcc->report;
    int position = find_timer(report, name);
    bool is_new = position < 0, is_self = !overlaps(name);
    rt_timing_timer_stats *timer =
        is_new ? must(rtt_snapshot_add_timer(report, name, NULL)) : &report->timers[position];
    int64_t *time_ns = is_self ? &timer->self_ns : &timer->total_ns;
    int64_t *wall_ns = is_self ? &timer->self_wall_ns : &timer->wall_ns;
    if (is_new)
        *time_ns = *wall_ns = timer->user_ns = timer->system_ns = timer->bytes = 0;
    add_to(time_ns, time_of(figures));
    add_to(wall_ns, figures->wall_ns);
    add_to(&timer->user_ns, figures->user_ns);
    add_to(&timer->system_ns, figures->system_ns);
    add_to(&timer->bytes, figures->bytes);
    timer->table_ns = *time_ns;
    timer->options = gcc_is_phase(name) ? RT_TIMING_PHASE : 0;
    gcc->last_timer = is_self ? (int)(timer - report->timers) : -1;
}

void gcc_add_child(struct gcc_report *gcc, const char *name, const struct gcc_figures *figures)
{
    if (gcc->last_timer < 0)
        return;
    gcc->children = grow_array(gcc->children, gcc->child_count, sizeof *gcc->children);
    gcc->children[gcc->child_count++] =
        (struct gcc_child){gcc->last_timer, must(rtt_snapshot_text(gcc->report, name)),
                           time_of(figures), figures->wall_ns};
}

static int add_node(rt_timing_snapshot *report, int parent, int timer, int64_t total_ns,
                    int64_t self_ns, int64_t wall_ns)
{
    return add_path(report, (rt_timing_node_stats){parent, timer, RT_TIMING_UNKNOWN, total_ns,
                                                   self_ns, wall_ns, 0});
}

static bool is_ordinary(const rt_timing_snapshot *report, int timer)
{
    return timer >= 0 && report->timers[timer].self_ns >= 0;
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
static void build_tree(const struct gcc_report *gcc)
{
    rt_timing_snapshot *report = gcc->report;
    struct gcc_time *left = new_array(report->timer_count, sizeof *left);
    for (int i = 0; i < report->timer_count; i++) {
        left[i].time_ns = report->timers[i].self_ns;
        left[i].wall_ns = report->timers[i].self_wall_ns;
    }
    for (int i = 0; i < gcc->child_count; i++) {
        const struct gcc_child *child = &gcc->children[i];
        int timer = find_timer(report, child->name);
        if (!is_ordinary(report, timer) || timer == child->parent)
            continue;
        int64_t time_ns = take_part(&left[timer].time_ns, child->time_ns);
        int64_t wall_ns = take_part(&left[timer].wall_ns, child->wall_ns);
        int parent = add_node(report, -1, child->parent, time_ns, 0, wall_ns);
        add_node(report, parent, timer, time_ns, time_ns, wall_ns);
    }
    for (int i = 0; i < report->timer_count; i++)
        if (is_ordinary(report, i))
            add_node(report, -1, i, left[i].time_ns, left[i].time_ns, left[i].wall_ns);
    free(left);
}

/* Returns what the ordinary rows leave of the total. */
static int64_t share_out(rt_timing_snapshot *report, int total)
{
    int64_t total_ns = report->timers[total].total_ns, sum_ns = 0;
    for (int i = 0; i < report->timer_count; i++) {
        if (is_ordinary(report, i)) {
            report->timers[i].parent = total;
            add_to(&sum_ns, report->timers[i].self_ns);
        }
    }
    int64_t rounding_ns = (int64_t)report->timer_count * GCC_RESOLUTION_NS + total_ns / 50;
    add_problem(report, "overlapping-rows", rtt_figure_less(sum_ns, total_ns) > rounding_ns,
                "GCC's rows add up to more than its TOTAL, so some of them overlap");
    return rtt_figure_less(total_ns, sum_ns);
}

rt_timing_snapshot *gcc_finish(struct gcc_report *gcc, const struct gcc_figures *total)
{
    rt_timing_snapshot *report = gcc->report;
    rt_timing_totals *totals = &report->totals;
    gcc_add_row(gcc, "TOTAL", total);
    totals->unattributed_ns = share_out(report, find_timer(report, "TOTAL"));
    build_tree(gcc);

    totals->clock = total->user_ns >= 0 ? "process-cpu" : "wall";
    totals->elapsed_ns = total->wall_ns;
    totals->cpu_ns = time_of(total);
    totals->process_cpu_ns = rtt_figure_sum(total->user_ns, total->system_ns);
    totals->user_ns = total->user_ns;
    totals->system_ns = total->system_ns;
    totals->bytes = total->bytes;
    add_problem(report, "no-system-time", total->user_ns >= 0 && total->system_ns < 0,
                "GCC's report has no column for system time, so its CPU time is its usr column");
    gcc->report = NULL;
    gcc_drop(gcc);
    return report;
}

void gcc_drop(struct gcc_report *gcc)
{
    rt_timing_snapshot_free(gcc->report);
    free(gcc->children);
    *gcc = (struct gcc_report){0};
}
