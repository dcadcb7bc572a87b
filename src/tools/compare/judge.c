/* A time is looked at in three ways: as it is, against the run's speed by all rows, and against
 * that by its peers. Any of them can show that it changed, and all are in one trial, which allows
 * for that. Only the first can show that it did not, since the others are blind to a change in
 * every row. For that, the common speed is tested too. */
#include "compare/comparison.h"
#include "compare/speed.h"
#include "input/stored.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

enum view { AS_IT_IS, AGAINST_ALL, AGAINST_PEERS, VIEWS };

/* The chances of a false alarm, in all rows together and in the run as a whole. They add up to
 * about 1 in 40, and most goes to the direction that a gate is there for. */
struct levels {
    double slower, faster;
};
static const struct levels row_levels = {0.0125, 0.004}, whole_levels = {0.005, 0.004};

/* Sides that did not take turns differ by the machine's drift too, which no test allows for. A
 * shift must then be so many times the reach of its interval: more if other rows drifted with it.
 * These were set on recorded runs, to keep the false alarms of such sides to about 1 in 20. */
#define DRIFT_OF_ONE 1.5
#define DRIFT_OF_MANY 3.0
#define SHARE_OF_FEW_IN_A_ROW 0.25

enum { ENOUGH_RUNS = 10, PERCENTILE_STEPS = 15, LEAST_PERCENTILE_STEP_NS = 100 };

struct evidence {
    int views;
    struct interval intervals[VIEWS];
    const struct sample *samples; /* one a view */
};

struct judge {
    struct comparison *comparison;
    const struct design *design;
    struct speed speed;
    double *series, *seen; /* room for one series each */
    struct evidence *evidence;
    struct sample *samples;
    int sample_count;
    struct sample wholes[2]; /* the common speed, and the whole run */
    struct interval common;  /* of the speed */
    bool doubts_speed;       /* the program, and not only the machine, may have moved it */

    /* Against the speed, half of the witnesses shifted between these. */
    double crowd_low, crowd_high;
    int movers;         /* the witnesses that have clearly shifted against it */
    double usual_reach; /* two thirds of their plain intervals reach no further */
};

static double percent_of(double shift)
{
    /* A change of exactly the threshold must not pass it by rounding. */
    return round(1e9 * 100 * expm1(shift)) / 1e9;
}

static bool is_percentile(const struct row *row)
{
    return row->measure >= P50 && row->measure <= P99;
}

/* The least difference that the row's values can show. */
static int64_t step_of(const struct comparison *comparison, const struct change *change)
{
    if (change->row->unit != NANOSECONDS)
        return 1;
    return is_percentile(change->row) ? LEAST_PERCENTILE_STEP_NS : comparison->step_ns;
}

/* Differences under this are not worth telling. A percentile may be a bucket off by chance. */
static double least_difference(const struct comparison *comparison, const struct change *change)
{
    if (change->row->unit != NANOSECONDS)
        return 0.5;
    double least = (double)comparison->options->ignore_under_ns;
    if (is_percentile(change->row))
        least = fmax(least, (double)change->old.median / PERCENTILE_STEPS);
    return comparison->test == NO_TEST ? least : fmax(least, (double)step_of(comparison, change));
}

static bool matters(const struct comparison *comparison, const struct change *change,
                    double percent)
{
    double difference = change->old.median ? (double)change->old.median * fabs(percent) / 100
                                           : (double)change->new.median;
    return difference > 0 && difference >= least_difference(comparison, change) * (1 - 1e-9);
}

/* Shifts far below the bound then use up little of the trial's level. Runs that round to the same
 * value may have been a step apart. */
static double least_noise(const struct comparison *comparison, const struct change *change)
{
    double step = (double)step_of(comparison, change);
    double rounding =
        step / 2 / fmax(step, ((double)change->old.median + (double)change->new.median) / 2);
    if (change->row->unit != NANOSECONDS)
        return comparison->test == T_TEST ? rounding : 0;
    return fmax(rounding, fmin(change->bound_percent, USUAL_BOUND) / 100 / 5);
}

/* ---- Gathering the evidence ---- */

static int views_of(const struct judge *judge, const struct change *change)
{
    const struct row *row = change->row;
    if (row->unit != NANOSECONDS || row->measure == WHOLE || judge->speed.witness_count == 0)
        return 1;
    /* The t-test would not allow for the choice of peers. */
    return judge->comparison->test == T_TEST ? AGAINST_PEERS : VIEWS;
}

static void gather(struct judge *judge, const struct change *change, struct evidence *evidence)
{
    const struct row *row = change->row;
    int run_count = judge->speed.run_count;
    struct sample *samples = &judge->samples[judge->sample_count];
    evidence->views = views_of(judge, change);
    take_logarithms(judge->series, row->values, run_count, step_of(judge->comparison, change));
    if (row->measure == WHOLE)
        samples = &judge->wholes[1];
    else
        judge->sample_count += evidence->views;
    evidence->samples = samples;

    for (int view = 0; view < evidence->views; view++) {
        if (view == AGAINST_PEERS)
            speed_of_peers(&judge->speed, row->owner, judge->series, judge->seen);
        const double *speed = view == AGAINST_PEERS ? judge->seen : judge->speed.common;
        for (int run = 0; run < run_count; run++)
            judge->seen[run] = judge->series[run] - (view == AS_IT_IS ? 0 : speed[run]);
        evidence->intervals[view] = interval_of(judge->design, judge->seen);
        samples[view] =
            sample_of(judge->design, judge->seen, least_noise(judge->comparison, change));
    }
}

/* A count that never varies cannot raise an alarm, and need not make the others' harder. */
static bool is_constant(const struct change *change)
{
    return change->old.least == change->new.most && change->old.most == change->new.least;
}

static bool is_significant(const struct judge *judge, const struct sample *sample,
                           struct levels levels)
{
    double level = (sample->strength > 0 ? levels.slower : levels.faster) * judge->design->share;
    bool is_unguarded = judge->design->order == IN_A_ROW && judge->comparison->test == T_TEST;
    return sample->p <= (is_unguarded ? level * SHARE_OF_FEW_IN_A_ROW : level);
}

static double reach_of(struct interval interval)
{
    return (interval.high - interval.low) / 2;
}

/* Among many rows that drift, a few look steady by luck. So the others' noise counts too. */
static bool outdoes_drift(const struct judge *judge, struct interval interval, bool is_alone)
{
    double least = is_alone ? DRIFT_OF_ONE * reach_of(interval)
                            : DRIFT_OF_MANY * fmax(reach_of(interval), judge->usual_reach);
    return judge->design->order != IN_A_ROW || fabs(interval.shift) >= least;
}

static bool is_clear(struct interval interval)
{
    return interval.low > 0 || interval.high < 0;
}

static void measure_crowd(struct judge *judge)
{
    const struct speed *speed = &judge->speed;
    double *shifts = new_array(speed->witness_count, sizeof *shifts);
    for (int i = 0; i < speed->witness_count; i++) {
        for (int run = 0; run < speed->run_count; run++)
            judge->seen[run] = witness_at(speed, i)[run] - speed->common[run];
        struct interval interval = interval_of(judge->design, judge->seen);
        shifts[i] = interval.shift;
        judge->movers += is_clear(interval) && fabs(percent_of(interval.shift)) > USUAL_BOUND;
    }
    sort_numbers(shifts, speed->witness_count);
    int quarter = speed->witness_count / 4;
    judge->crowd_low = shifts[quarter];
    judge->crowd_high = shifts[speed->witness_count ? speed->witness_count - 1 - quarter : 0];
    free(shifts);
}

static void measure_noise(struct judge *judge)
{
    const struct speed *speed = &judge->speed;
    double *reaches = new_array(speed->witness_count, sizeof *reaches);
    for (int i = 0; i < speed->witness_count; i++)
        reaches[i] = reach_of(interval_of(judge->design, witness_at(speed, i)));
    sort_numbers(reaches, speed->witness_count);
    judge->usual_reach = reaches[speed->witness_count * 2 / 3];
    free(reaches);
}

static void test_all(struct judge *judge)
{
    struct comparison *comparison = judge->comparison;
    for (int i = 0; i < comparison->count; i++)
        if (!is_constant(&comparison->changes[i]))
            gather(judge, &comparison->changes[i], &judge->evidence[i]);
    run_trial(judge->design, judge->samples, judge->sample_count);

    judge->wholes[0] = sample_of(judge->design, judge->speed.common, USUAL_BOUND / 100 / 5);
    run_trial(judge->design, judge->wholes, COUNT_OF(judge->wholes));
    measure_crowd(judge);
    measure_noise(judge);
    judge->common = interval_of(judge->design, judge->speed.common);
    comparison->common_percent = percent_of(judge->common.shift);
    comparison->has_common_change = is_significant(judge, &judge->wholes[0], whole_levels) &&
                                    judge->wholes[0].strength * judge->common.shift > 0 &&
                                    outdoes_drift(judge, judge->common, false);
    judge->doubts_speed = comparison->has_common_change || is_clear(judge->common);
}

/* ---- Weighing it ---- */

/* Whether `other` is at least half of `shift`, in the same direction. */
static bool bears_out(double other, double shift)
{
    return shift != 0 && other / shift >= 0.5;
}

/* The speed may have gone the other way. If most rows have moved against it, nothing says which of
 * them stood still; and if some have, they may be the peers of a row that has not. */
static bool has_moving_yardstick(const struct judge *judge, const struct evidence *evidence,
                                 double shift)
{
    struct interval own = evidence->intervals[AGAINST_ALL];
    int witnesses = judge->speed.witness_count;
    bool is_mover = is_clear(own) && bears_out(own.shift, shift);
    return (judge->doubts_speed && shift * judge->common.shift < 0) ||
           (is_mover ? 2 : 4) * judge->movers > witnesses;
}

/* A row also seems to move when what it is set against does. So either it must stand out from most
 * other rows, or its plain times must have moved too. */
static bool is_credible(const struct judge *judge, const struct evidence *evidence, enum view view)
{
    const struct interval *intervals = evidence->intervals;
    double shift = intervals[view].shift, crowd = shift > 0 ? judge->crowd_high : judge->crowd_low;
    bool stands_out =
        evidence->views == 1 || bears_out(intervals[AGAINST_ALL].shift - crowd, shift);
    bool is_alone = stands_out && evidence->samples != &judge->wholes[1] &&
                    (evidence->views == 1 || 3 * fabs(judge->common.shift) < fabs(shift));
    if (shift * evidence->samples[view].strength <= 0 ||
        !outdoes_drift(judge, intervals[view], is_alone))
        return false;
    struct interval plain = intervals[AS_IT_IS];
    if (view == AS_IT_IS)
        return true;
    if (has_moving_yardstick(judge, evidence, shift))
        return is_clear(plain) && bears_out(plain.shift, shift);
    return stands_out || bears_out(plain.shift, shift);
}

static enum view clearest_view(const struct judge *judge, const struct evidence *evidence)
{
    enum view best = AS_IT_IS;
    double best_strength = 0;
    for (int view = 0; view < evidence->views; view++) {
        double strength = fabs(evidence->samples[view].strength);
        if (is_credible(judge, evidence, view) && strength > best_strength * (1 + 1e-6)) {
            best = view;
            best_strength = strength;
        }
    }
    return best;
}

/* Whether the row went along with a change in all of them. */
static bool shares_common_change(const struct judge *judge, const struct evidence *evidence)
{
    return judge->comparison->has_common_change && evidence->views > AGAINST_ALL &&
           bears_out(evidence->intervals[AS_IT_IS].shift, judge->common.shift);
}

/* Sets the figures of a change, and returns whether it is more than noise. */
static bool weigh(const struct judge *judge, struct change *change, const struct evidence *evidence)
{
    enum view view = clearest_view(judge, evidence);
    const struct sample *sample = &evidence->samples[view];
    struct interval plain = evidence->intervals[AS_IT_IS];
    double shift = evidence->intervals[view].shift;
    if (view != AS_IT_IS && judge->doubts_speed)
        shift += judge->common.shift;
    bool is_real =
        is_credible(judge, evidence, view) &&
        is_significant(judge, sample, change->row->measure == WHOLE ? whole_levels : row_levels);
    change->p = sample->p;
    if (!is_real && shares_common_change(judge, evidence)) {
        is_real = true;
        shift = fabs(plain.shift) < fabs(judge->common.shift) ? plain.shift : judge->common.shift;
        change->p = judge->wholes[0].p;
    }
    if (!is_real) {
        view = judge->doubts_speed || evidence->views == 1 ? AS_IT_IS : AGAINST_ALL;
        shift = fmin(fmax(evidence->intervals[view].shift, plain.low), plain.high);
    }
    if (change->old.median > 0 && change->new.median > 0)
        change->net_percent = percent_of(shift);
    change->low_percent = fmin(percent_of(plain.low), change->net_percent);
    change->high_percent = fmax(percent_of(plain.high), change->net_percent);
    return is_real;
}

static bool is_within_bound(const struct comparison *comparison, const struct change *change,
                            double percent)
{
    if (change->old.median == 0 && isfinite(percent))
        return (double)step_of(comparison, change) / 2 * percent / 100 <=
               least_difference(comparison, change);
    return percent <= change->bound_percent || !matters(comparison, change, percent);
}

/* An interval shrinks with the root of the number of runs. It has to fit between the change and
 * the bound, or for a change past the bound, well between it and zero. */
static int missing_runs(const struct comparison *comparison, const struct change *change)
{
    int runs = smaller(comparison->sides.old_count, comparison->sides.new_count);
    double reach = (change->high_percent - change->low_percent) / 2,
           net = fabs(change->net_percent);
    double bound = fmax(change->bound_percent, 100 * least_difference(comparison, change) /
                                                   fmax(1, (double)change->old.median));
    double room = change->answer == CHANGED ? bound - net
                  : net > 2 * bound         ? net / 2
                                            : fmax(bound - net, bound / 2);
    double needed = comparison->test == NO_TEST ? 0 : runs * (reach / room) * (reach / room);
    needed = fmax(fmin(needed, MAX_RUNS + runs), fmax(ENOUGH_RUNS, 1.5 * runs));
    return (int)ceil(needed) - runs;
}

static void answer(const struct comparison *comparison, struct change *change, bool is_real)
{
    bool is_changed = is_real && matters(comparison, change, change->net_percent);
    bool is_not_slower = is_within_bound(comparison, change, change->high_percent) ||
                         (is_changed && change->net_percent < 0 && comparison->test != NO_TEST);
    if (is_changed)
        change->answer = CHANGED;
    else if (is_not_slower && is_within_bound(comparison, change, -change->low_percent))
        change->answer = UNCHANGED;
    else
        change->answer = is_not_slower && change->is_gated ? NOT_SLOWER : CANNOT_TELL;
    change->fails = is_changed && change->is_gated && change->net_percent > change->bound_percent;
    bool is_open = comparison->options->threshold_count > 0
                       ? change->is_gated && !change->fails && !is_not_slower
                       : change->answer == CANNOT_TELL;
    if (is_open)
        change->missing_runs = missing_runs(comparison, change);
}

/* With one run, a difference is taken as it stands, but a time's noise is not known at all. */
static bool take_as_it_stands(const struct comparison *comparison, struct change *change)
{
    if (change->row->unit == NANOSECONDS && matters(comparison, change, change->percent)) {
        change->low_percent = -100;
        change->high_percent = INFINITY;
    }
    return true;
}

void judge_changes(struct comparison *comparison, const struct rows *own_times)
{
    struct judge judge = {.comparison = comparison,
                          .design = &comparison->design,
                          .series = new_array(own_times->run_count, sizeof(double)),
                          .seen = new_array(own_times->run_count, sizeof(double)),
                          .evidence = new_array(comparison->count, sizeof *judge.evidence),
                          .samples = new_array(comparison->count, VIEWS * sizeof *judge.samples)};
    if (comparison->test != NO_TEST) {
        speed_measure(&judge.speed, own_times, comparison->step_ns);
        comparison->witness_count = judge.speed.witness_count;
        test_all(&judge);
    }
    for (int i = 0; i < comparison->count; i++) {
        struct change *change = &comparison->changes[i];
        change->net_percent = change->low_percent = change->high_percent = change->percent;
        change->p = 1;
        answer(comparison, change,
               judge.evidence[i].views ? weigh(&judge, change, &judge.evidence[i])
                                       : take_as_it_stands(comparison, change));
    }
    speed_free(&judge.speed);
    free(judge.series);
    free(judge.seen);
    free(judge.evidence);
    free(judge.samples);
}
