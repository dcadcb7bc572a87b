#include "compare/comparison.h"

#include "input/gcc.h"
#include "only.h"
#include "report/figures.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The runs ---- */

static int run_count_of(const struct sides *sides)
{
    return sides->old_count + sides->new_count;
}

/* No timer means much below a microsecond, which is also all that a CACAO table prints. */
static int64_t coarsest_step(const struct sides *sides)
{
    int64_t coarsest_ns = RTT_USEC;
    for (int i = 0; i < run_count_of(sides); i++) {
        const rt_timing_snapshot *run = sides->runs[i];
        int64_t step_ns =
            strcmp(run->totals.source, GCC_SOURCE) == 0 ? GCC_RESOLUTION_NS : run->clock_step_ns;
        coarsest_ns = step_ns > coarsest_ns ? step_ns : coarsest_ns;
    }
    return coarsest_ns;
}

/* Walks both sides in the order of their starts, and counts how often the side changes. */
static enum run_order order_of(const struct sides *sides)
{
    int next[2] = {0, sides->old_count}, turns = 0, last_side = -1;
    while (next[0] < sides->old_count && next[1] < run_count_of(sides)) {
        int64_t old_ns = rtt_snapshot_start(sides->runs[next[0]]);
        int64_t new_ns = rtt_snapshot_start(sides->runs[next[1]]);
        if (old_ns < 0 || new_ns < 0 || old_ns == new_ns)
            return ORDER_UNKNOWN;
        int side = new_ns < old_ns;
        turns += side != last_side;
        last_side = side;
        next[side]++;
    }
    /* Files that are not listed by age, as 1, 10, 2, hide some turns. */
    int runs = smaller(sides->old_count, sides->new_count);
    return turns >= runs ? BY_TURNS : turns > 2 ? ORDER_UNKNOWN : IN_A_ROW;
}

static bool check_clocks(const struct sides *sides, const struct options *options)
{
    rt_timing_snapshot *const *runs = sides->runs;
    for (int i = 1; i < run_count_of(sides) && options->figure != WALL_FIGURE; i++)
        if (rtt_counts_wall_time(runs[i]) != rtt_counts_wall_time(runs[0]))
            return fail("the clock of one run is %s and that of another %s; CPU time and wall time "
                        "are never compared, but --figure wall compares the wall time of both",
                        runs[0]->totals.clock, runs[i]->totals.clock);
    return true;
}

/* ---- The rows ---- */

static bool is_named(const void *rows, int index, const char *word, size_t length)
{
    return row_is_named((const struct row *)rows + index, word, length);
}

static bool choose_rows(struct rows *rows, const char *list)
{
    bool *is_chosen = new_array(rows->count, sizeof *is_chosen);
    struct choices choices = {rows->rows, rows->count, is_named, "no run has a row or subsystem",
                              .may_take_away_unknown = true};
    bool ok = apply_only(is_chosen, &choices, list);
    int kept = 0;
    for (int i = 0; i < rows->count; i++)
        if (is_chosen[i])
            rows->rows[kept++] = rows->rows[i];
    rows->count = kept;
    free(is_chosen);
    return ok;
}

/* The last threshold that names the row counts, or failing that the last that names none. */
static const struct threshold *threshold_for(const struct options *options, const struct row *row)
{
    const struct threshold *found = NULL;
    for (int i = 0; i < options->threshold_count; i++) {
        const struct threshold *threshold = &options->thresholds[i];
        if (threshold->rows ? row_is_named(row, threshold->rows, threshold->length)
                            : !found || !found->rows)
            found = threshold;
    }
    return found;
}

static struct change describe(const struct comparison *comparison, const struct row *row)
{
    const struct threshold *threshold = threshold_for(comparison->options, row);
    int old_count = comparison->sides.old_count;
    struct change change = {.row = row,
                            .old = summarize(row->values, old_count),
                            .new = summarize(row->values + old_count, comparison->sides.new_count),
                            .is_gated = threshold != NULL,
                            .bound_percent = threshold ? threshold->percent : USUAL_BOUND};
    double difference = (double)(change.new.median - change.old.median);
    if (difference != 0)
        change.percent =
            change.old.median ? 100 * difference / (double)change.old.median : INFINITY;
    return change;
}

/* A gate that passes for want of figures would be trusted. */
static bool describe_rows(struct comparison *comparison)
{
    const struct rows *rows = &comparison->rows;
    const struct options *options = comparison->options;
    int gated = 0;
    comparison->changes = new_array(rows->count, sizeof *comparison->changes);
    for (int i = 0; i < rows->count; i++) {
        if (!rows->rows[i].values)
            continue;
        comparison->changes[comparison->count] = describe(comparison, &rows->rows[i]);
        gated += comparison->changes[comparison->count++].is_gated;
    }
    if (comparison->count == 0 && (rows->count > 0 || options->measures || options->only))
        return fail("nothing to compare: no row has the figures that were asked for in every run");
    return gated > 0 || options->threshold_count == 0 ||
           fail("nothing to compare: no row that --fail-over covers has run");
}

static int by_falling_size(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    bool is_time = a->row->measure == TIME;
    if (is_time != (b->row->measure == TIME))
        return is_time ? -1 : 1;
    double a_size = is_time ? (double)llabs(a->new.median - a->old.median) : fabs(a->percent);
    double b_size = is_time ? (double)llabs(b->new.median - b->old.median) : fabs(b->percent);
    if (a_size != b_size)
        return a_size < b_size ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

static void count_up(struct comparison *comparison)
{
    const struct sides *sides = &comparison->sides;
    for (int i = 0; i < run_count_of(sides); i++)
        comparison->failed_runs[i >= sides->old_count] +=
            rtt_failure_of(&sides->runs[i]->origin) != 0;
    for (int i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        comparison->failure_count += change->fails;
        comparison->unsettled_count += change->missing_runs > 0;
        if (change->missing_runs > comparison->missing_runs)
            comparison->missing_runs = change->missing_runs;
    }
}

bool comparison_make(struct comparison *comparison, const struct sides *sides,
                     const struct options *options)
{
    *comparison = (struct comparison){
        .options = options,
        .sides = *sides,
        .design = {sides->old_count, sides->new_count, order_of(sides), sides->share},
        .step_ns = coarsest_step(sides),
        .is_wall = options->figure == WALL_FIGURE || rtt_counts_wall_time(sides->runs[0])};
    comparison->test = test_for(&comparison->design);
    struct row_request request = {options->figure, options->measures, sides->old_count};
    if (!check_clocks(sides, options) ||
        !rows_build(&comparison->rows, sides->runs, run_count_of(sides), request) ||
        (options->only && !choose_rows(&comparison->rows, options->only)) ||
        !describe_rows(comparison))
        return false;

    struct rows own_times;
    request.measures = MEASURE(OWN_TIME);
    bool ok = rows_build(&own_times, sides->runs, run_count_of(sides), request);
    if (ok)
        judge_changes(comparison, &own_times);
    rows_free(&own_times);
    qsort(comparison->changes, comparison->count, sizeof *comparison->changes, by_falling_size);
    count_up(comparison);
    return ok;
}

void comparison_free(struct comparison *comparison)
{
    free(comparison->changes);
    rows_free(&comparison->rows);
}

enum outcome comparison_outcome(const struct comparison *comparison)
{
    if (comparison->failure_count > 0)
        return FAILED;
    if (comparison->failed_runs[0] || comparison->failed_runs[1])
        return RUNS_FAILED;
    return comparison->unsettled_count > 0 ? UNDECIDED : PASSED;
}

int comparison_status(const struct comparison *comparison)
{
    const struct options *options = comparison->options;
    switch (comparison_outcome(comparison)) {
    case FAILED:
        return STATUS_SLOWER;
    case RUNS_FAILED:
        return options->threshold_count > 0 ? STATUS_TROUBLE : STATUS_OK;
    case UNDECIDED:
        return options->fails_undecided ? STATUS_SLOWER : STATUS_OK;
    default:
        return STATUS_OK;
    }
}
