/* Several runs side by side: one row for each timer and each task function, one figure a run. */
#ifndef TOOLS_ROWS_H
#define TOOLS_ROWS_H

#include "rt-timing.h"

#include <stdbool.h>

/* BEST_FIGURE is, for each row, the first of the others that all runs know. */
enum figure { BEST_FIGURE, TABLE_FIGURE, TOTAL_FIGURE, SELF_FIGURE, WALL_FIGURE };

const char *figure_name(enum figure figure);

struct row {
    const char *name, *label;
    bool is_task;
    bool is_wall;                       /* wall time, in a report of CPU time */
    const rt_timing_timer_stats *timer; /* for its marks; NULL for a task */
    int64_t *times;                     /* 0 in a run that does not have the row */
    int64_t *counts;                    /* may be unknown */
};

struct rows {
    struct row *rows;
    int count, run_count;
    int left_out; /* rows that some run had disabled, or has no such figure for */

    /* What the rows point into. */
    rt_timing_snapshot *names;
    int64_t *figures;
};

/* Rows that are zero in every run are not among them. */
void rows_build(struct rows *rows, rt_timing_snapshot *const *runs, int run_count,
                enum figure figure);
void rows_free(struct rows *rows);

struct summary {
    int64_t median, least, most;
    int64_t deviation; /* the median distance from the median */
};

/* All unknown if one of the figures is. */
struct summary summarize(const int64_t *figures, int count);

/* Of the time that each whole run took: elapsed for WALL_FIGURE, else on its own clock. */
struct summary summarize_whole(rt_timing_snapshot *const *runs, int run_count, enum figure figure);

/* The run that is nearest to the median in all rows together. Unlike the medians themselves, its
 * figures add up, so it can be shown in every format. */
int typical_run(rt_timing_snapshot *const *runs, int run_count);

#endif
