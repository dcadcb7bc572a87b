/* Several runs side by side. A row is one measure of a timer, task function or counter, with one
 * value for each run. */
#ifndef TOOLS_ROWS_H
#define TOOLS_ROWS_H

#include "rt-timing.h"

#include <stdbool.h>

/* Which time. BEST_FIGURE is, for each row, the first of the others that all runs know. */
enum figure { BEST_FIGURE, TABLE_FIGURE, TOTAL_FIGURE, SELF_FIGURE, WALL_FIGURE };

enum measure {
    TIME,
    COUNT,
    BYTES,
    LONGEST,
    P50,
    P90,
    P99,
    COUNTER, /* of a gauge, its peak */
    WHOLE,
    OWN_TIME /* a time that no other row's OWN_TIME overlaps */
};

#define MEASURE(measure) (1U << (measure))

const char *figure_name(enum figure figure);
const char *measure_name(enum measure measure);

enum unit { NANOSECONDS, ITEMS, OCTETS };

struct row {
    const char *name, *label;
    int owner; /* the same for all measures of one thing, and rising from row to row */
    enum measure measure;
    enum unit unit;
    bool is_task;
    bool is_wall;                       /* wall time, in a report of CPU time */
    const rt_timing_timer_stats *timer; /* added over the runs, for its marks; or NULL */
    int64_t *values;                    /* 0 in a run that lacks it; NULL if it is left out */
    bool is_rare; /* why it is left out; otherwise some run does not know it */
};

struct rows {
    struct row *rows;
    int count, run_count;

    /* What the rows point into. */
    rt_timing_snapshot *names;
    int64_t *values;
};

struct row_request {
    enum figure figure;
    /* 0: all but P90, and those of single runs only where there is a histogram. */
    unsigned measures;
    int old_count; /* of runs, if they are two sides */
};

enum {
    RARITY = 20, /* a row that fewer than one run in so many has, on each side, is left out */
    MAX_VALUES = 1 << 26
};

/* Rows that are zero in every run are not among them. Two sides, and only they, fail past
 * MAX_VALUES, and say so. The rows must be freed either way. */
bool rows_build(struct rows *rows, rt_timing_snapshot *const *runs, int run_count,
                struct row_request request);
void rows_free(struct rows *rows);

/* Whether the word is the row's name or subsystem, or "all"; it may end in ":count" or the like. */
bool row_is_named(const struct row *row, const char *word, size_t length);

struct summary {
    int64_t median, least, most;
    int64_t deviation; /* the median distance from the median */
};

struct summary summarize(const int64_t *values, int count);

/* The run that is nearest to the median in all rows together. Unlike the medians themselves, its
 * figures add up, so it can be shown in every format. */
int typical_run(rt_timing_snapshot *const *runs, int run_count);

#endif
