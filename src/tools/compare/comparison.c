#include "compare/comparison.h"

#include "input/gcc.h"
#include "report/figures.h"
#include "report/number.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No timer means much below a microsecond, which is also all that a CACAO table prints. */
static int64_t resolution_of(rt_timing_snapshot *const *runs, int run_count)
{
    for (int run = 0; run < run_count; run++)
        if (strcmp(runs[run]->totals.source, GCC_SOURCE) == 0)
            return GCC_RESOLUTION_NS;
    return RTT_USEC;
}

/* A busy spell of the machine slows most runs of a side; a slower program also slows its best. */
static bool fastest_runs_agree(const struct change *change)
{
    double shift = log1p((double)change->new.median) - log1p((double)change->old.median);
    double best_shift = log1p((double)change->new.least) - log1p((double)change->old.least);
    return best_shift * shift >= shift * shift / 2;
}

static struct change judge(const struct comparison *comparison, const struct row *row, double p)
{
    const struct options *options = comparison->options;
    struct change change = {
        .row = row,
        .old = summarize(row->times, comparison->old_count),
        .new = summarize(row->times + comparison->old_count, comparison->new_count),
        .p = p};
    change.ns = change.new.median - change.old.median;
    if (change.ns != 0)
        change.percent =
            change.old.median ? 100.0 * (double)change.ns / (double)change.old.median : INFINITY;
    change.is_real =
        change.ns != 0 && llabs(change.ns) >= options->ignore_under_ns &&
        (comparison->test == NO_TEST || (p <= FALSE_ALARM_LEVEL && fastest_runs_agree(&change)));
    change.fails =
        change.is_real && options->has_threshold && change.percent > options->threshold_percent;
    return change;
}

static int by_falling_size(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    if (llabs(a->ns) != llabs(b->ns))
        return llabs(a->ns) < llabs(b->ns) ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

void comparison_make(struct comparison *comparison, rt_timing_snapshot *const *runs, int run_count,
                     int old_count, const struct options *options)
{
    *comparison = (struct comparison){
        .options = options,
        .old_count = old_count,
        .new_count = run_count - old_count,
        .is_wall = options->figure == WALL_FIGURE || rtt_counts_wall_time(runs[0]),
        .old_whole = summarize_whole(runs, old_count, options->figure),
        .new_whole = summarize_whole(runs + old_count, run_count - old_count, options->figure)};
    struct rows *rows = &comparison->rows;
    rows_build(rows, runs, run_count, options->figure);

    double *p = new_array(rows->count, sizeof *p);
    comparison->test = test_rows(rows, old_count, resolution_of(runs, run_count), p);
    comparison->changes = new_array(rows->count, sizeof *comparison->changes);
    for (int i = 0; i < rows->count; i++) {
        comparison->changes[i] = judge(comparison, &rows->rows[i], p[i]);
        comparison->real_count += comparison->changes[i].is_real;
        comparison->failure_count += comparison->changes[i].fails;
    }
    qsort(comparison->changes, rows->count, sizeof *comparison->changes, by_falling_size);
    free(p);
}

void comparison_free(struct comparison *comparison)
{
    free(comparison->changes);
    rows_free(&comparison->rows);
}
