#include "compare/rows.h"

#include "input/cacao.h"
#include "report/figures.h"
#include "snapshot/store.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *figure_name(enum figure figure)
{
    static const char *const names[] = {"table", "table", "total", "self", "wall"};
    return names[figure];
}

static int64_t figure_of(const rt_timing_timer_stats *timer, enum figure figure)
{
    switch (figure) {
    case TOTAL_FIGURE:
        return timer->total_ns;
    case SELF_FIGURE:
        return timer->self_ns;
    case WALL_FIGURE:
        /* GCC gives the wall time of its ordinary rows only as self time. */
        return timer->wall_ns >= 0 ? timer->wall_ns : timer->self_wall_ns;
    default:
        return timer->table_ns;
    }
}

/* `sum` is the row added over all runs, so it knows a figure only if they all do. */
static enum figure choose_figure(const rt_timing_timer_stats *sum, enum figure asked)
{
    if (asked != BEST_FIGURE)
        return asked;
    enum figure figure = TABLE_FIGURE;
    while (figure < WALL_FIGURE && figure_of(sum, figure) < 0)
        figure++;
    return figure;
}

/* The position of a task's function among the names, whatever its priority, kind and type. */
static int task_position(rt_timing_snapshot *names, const rt_timing_task_stats *task)
{
    const rt_timing_task_stats *named = must(rtt_snapshot_task(names, task->function, 0, 0, 0));
    return (int)(named - names->tasks);
}

static void gather_names(struct rows *rows, rt_timing_snapshot *const *runs)
{
    rows->names = must(rtt_snapshot_new());
    for (int run = 0; run < rows->run_count; run++) {
        free(must(rtt_merge_timers(rows->names, runs[run])));
        for (int i = 0; i < runs[run]->task_count; i++)
            task_position(rows->names, &runs[run]->tasks[i]);
    }
}

static void add_empty_row(struct rows *rows, struct row row)
{
    row.times = rows->figures + 2 * (size_t)rows->count * rows->run_count;
    row.counts = row.times + rows->run_count;
    rows->rows[rows->count++] = row;
}

static void fill_timers(struct rows *rows, const rt_timing_snapshot *snapshot, int run,
                        enum figure asked)
{
    /* What a CACAO table does not print, its build does not measure. */
    for (int i = 0; strcmp(snapshot->totals.source, CACAO_SOURCE) == 0 && i < rows->count; i++)
        rows->rows[i].times[run] = RT_TIMING_UNKNOWN;

    int *positions = must(rtt_snapshot_match_timers(snapshot, rows->names));
    for (int i = 0; i < snapshot->timer_count; i++) {
        if (positions[i] < 0)
            continue;
        const rt_timing_timer_stats *timer = &snapshot->timers[i];
        struct row *row = &rows->rows[positions[i]];
        enum figure figure = choose_figure(&rows->names->timers[positions[i]], asked);
        bool is_measured = timer->enabled || rtt_has_run(timer);
        row->times[run] = is_measured ? figure_of(timer, figure) : RT_TIMING_UNKNOWN;
        row->timer = &rows->names->timers[positions[i]];
        row->counts[run] = timer->count;
        row->is_wall = figure == WALL_FIGURE && asked != WALL_FIGURE;
    }
    free(positions);
}

static void fill_tasks(struct rows *rows, const rt_timing_snapshot *snapshot, int run,
                       enum figure asked)
{
    for (int i = 0; i < snapshot->task_count; i++) {
        const rt_timing_task_stats *task = &snapshot->tasks[i];
        struct row *row = &rows->rows[rows->names->timer_count + task_position(rows->names, task)];
        int64_t time_ns = asked == WALL_FIGURE ? RT_TIMING_UNKNOWN : task->total_ns;
        row->times[run] = rtt_figure_sum(row->times[run], time_ns);
        row->counts[run] = rtt_figure_sum(row->counts[run], task->count);
    }
}

static void drop_idle_and_unknown(struct rows *rows)
{
    int kept = 0;
    for (int i = 0; i < rows->count; i++) {
        bool has_time = false, is_known = true, is_ever_known = false;
        for (int run = 0; run < rows->run_count; run++) {
            int64_t time_ns = rows->rows[i].times[run];
            has_time |= time_ns > 0;
            is_known &= time_ns >= 0;
            is_ever_known |= time_ns >= 0;
        }
        rows->left_out += !is_known && (has_time || !is_ever_known);
        if (has_time && is_known)
            rows->rows[kept++] = rows->rows[i];
    }
    rows->count = kept;
}

void rows_build(struct rows *rows, rt_timing_snapshot *const *runs, int run_count,
                enum figure figure)
{
    *rows = (struct rows){.run_count = run_count};
    gather_names(rows, runs);
    const rt_timing_snapshot *names = rows->names;
    size_t count = (size_t)names->timer_count + names->task_count;
    rows->rows = new_array(count, sizeof *rows->rows);
    rows->figures = new_array(count, 2 * sizeof *rows->figures * run_count);
    for (int i = 0; i < names->timer_count; i++)
        add_empty_row(rows,
                      (struct row){.name = names->timers[i].name, .label = names->timers[i].label});
    for (int i = 0; i < names->task_count; i++)
        add_empty_row(rows, (struct row){.name = names->tasks[i].function,
                                         .label = names->tasks[i].function,
                                         .is_task = true});
    for (int run = 0; run < run_count; run++) {
        fill_timers(rows, runs[run], run, figure);
        fill_tasks(rows, runs[run], run, figure);
    }
    drop_idle_and_unknown(rows);
}

void rows_free(struct rows *rows)
{
    free(rows->figures);
    free(rows->rows);
    rt_timing_snapshot_free(rows->names);
}

static int compare_figures(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int64_t sort_for_median(int64_t *figures, int count)
{
    qsort(figures, count, sizeof *figures, compare_figures);
    int64_t low = figures[(count - 1) / 2], high = figures[count / 2];
    return low < 0 ? RT_TIMING_UNKNOWN : low + (high - low) / 2;
}

struct summary summarize(const int64_t *figures, int count)
{
    struct summary summary = {RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN,
                              RT_TIMING_UNKNOWN};
    int64_t *sorted = memcpy(new_array(count, sizeof *sorted), figures, count * sizeof *sorted);
    int64_t median = sort_for_median(sorted, count);
    if (sorted[0] >= 0) {
        summary = (struct summary){.median = median, .least = sorted[0], .most = sorted[count - 1]};
        for (int i = 0; i < count; i++)
            sorted[i] = llabs(sorted[i] - median);
        summary.deviation = sort_for_median(sorted, count);
    }
    free(sorted);
    return summary;
}

static int64_t whole_time(const rt_timing_snapshot *run, enum figure figure)
{
    if (figure == WALL_FIGURE)
        return run->totals.elapsed_ns;
    bool has_process_time = !rtt_counts_wall_time(run) && run->totals.process_cpu_ns >= 0;
    return has_process_time ? run->totals.process_cpu_ns : run->totals.cpu_ns;
}

struct summary summarize_whole(rt_timing_snapshot *const *runs, int run_count, enum figure figure)
{
    int64_t *times = new_array(run_count, sizeof *times);
    for (int run = 0; run < run_count; run++)
        times[run] = whole_time(runs[run], figure);
    struct summary summary = summarize(times, run_count);
    free(times);
    return summary;
}

int typical_run(rt_timing_snapshot *const *runs, int run_count)
{
    struct rows rows;
    rows_build(&rows, runs, run_count, BEST_FIGURE);
    double *distances = new_array(run_count, sizeof *distances);
    for (int i = 0; i < rows.count; i++) {
        const int64_t *times = rows.rows[i].times;
        int64_t median = summarize(times, run_count).median;
        for (int run = 0; run < run_count; run++)
            distances[run] += fabs((double)(times[run] - median));
    }
    int nearest = 0;
    for (int run = 1; run < run_count; run++)
        if (distances[run] < distances[nearest])
            nearest = run;
    free(distances);
    rows_free(&rows);
    return nearest;
}
