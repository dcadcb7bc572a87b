/* A machine's speed drifts, so neighbouring runs are alike, and a hundred of them say less than
 * their number suggests. Each side is therefore cut into a few batches of consecutive runs, and
 * only the batches' medians count as independent. A row's statistic is Student's t on their
 * logarithms, since noise grows with a time.
 *
 * Timings are skewed and rows move together, so no formula gives the distribution of the largest t
 * among the rows. But if the two programs are the same, any other way of dealing the batches into
 * two sides was as likely as the real one. So every deal is tried, and a row's p-value is the share
 * of deals in which some row has as large a t as it does: Westfall and Young's step-down max-T.
 * That holds for any distribution and any number of rows. */
#include "compare/significance.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

/* The fewest a side whose deals, 252, can show a p-value under FALSE_ALARM_LEVEL. */
enum { MAX_BATCHES = 5 };

/* No row is taken to be steadier than this, however alike a few of its runs happen to be. */
#define LEAST_NOISE 0.005

/* Deals that are equal on paper may differ by rounding. */
#define TIE_MARGIN (1 - 1e-9)

struct sample {
    int row;
    double logs[2 * MAX_BATCHES]; /* one a batch, the old first, less their mean */
    double squares, least_variance;
    double t;
    int outdone; /* by how many deals */
};

struct trial {
    struct sample *samples; /* by rising t */
    int count;
    int old_batches, new_batches;
};

/* Bit i is set if batch i is on the old side. */
typedef unsigned deal;

static int batches_of(const struct trial *trial)
{
    return trial->old_batches + trial->new_batches;
}

static void log_batches(double *logs, int batches, const int64_t *times, int runs,
                        double resolution_ns)
{
    for (int i = 0; i < batches; i++) {
        int first = i * runs / batches, end = (i + 1) * runs / batches;
        logs[i] = log((double)summarize(times + first, end - first).median + resolution_ns);
    }
}

static void centre(struct sample *sample, int batches, double resolution_ns)
{
    double mean = 0;
    for (int i = 0; i < batches; i++)
        mean += sample->logs[i] / batches;
    for (int i = 0; i < batches; i++) {
        sample->logs[i] -= mean;
        sample->squares += sample->logs[i] * sample->logs[i];
    }
    /* Runs that round to the same time may have been a step apart. */
    double noise = fmax(LEAST_NOISE, resolution_ns / 2 / exp(mean));
    sample->least_variance = noise * noise;
}

static double statistic(const struct trial *trial, const struct sample *sample, deal old_side)
{
    double old_sum = 0;
    for (; old_side; old_side &= old_side - 1)
        old_sum += sample->logs[__builtin_ctz(old_side)];
    double between = old_sum * old_sum * (1.0 / trial->old_batches + 1.0 / trial->new_batches);
    double variance = (sample->squares - between) / (batches_of(trial) - 2);
    return sqrt(between / (fmax(variance, 0) + sample->least_variance));
}

static int by_rising_t(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : a->row - b->row;
}

/* A row is set against the rows with a smaller t only, so one real change does not hide another. */
static void score_deal(const struct trial *trial, deal old_side)
{
    double largest = 0;
    for (struct sample *sample = trial->samples; sample < trial->samples + trial->count; sample++) {
        largest = fmax(largest, statistic(trial, sample, old_side));
        sample->outdone += largest >= sample->t * TIE_MARGIN;
    }
}

static void permutation_test(const struct trial *trial, double *p)
{
    int deals = 0;
    for (deal old_side = 0; old_side < 1U << batches_of(trial); old_side++) {
        if (__builtin_popcount(old_side) == trial->old_batches) {
            score_deal(trial, old_side);
            deals++;
        }
    }
    double least = 0;
    for (int i = trial->count - 1; i >= 0; i--)
        p[trial->samples[i].row] = least = fmax(least, (double)trial->samples[i].outdone / deals);
}

/* With whole degrees of freedom, the distribution is a finite series in the angle's cosine. */
double student_tail(double t, int degrees_of_freedom)
{
    double angle = atan(fabs(t) / sqrt(degrees_of_freedom)), cosine = cos(angle);
    bool is_odd = degrees_of_freedom % 2;
    double sum = 0, term = is_odd ? cosine : 1;
    for (int power = is_odd; power <= degrees_of_freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return fmax(0, 1 - (is_odd ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum));
}

/* Holm's correction: the largest t answers for all the rows, the next for one fewer, and so on. */
static void t_test(const struct trial *trial, double *p)
{
    /* The larger side must not vouch for the steadiness of the smaller. */
    int degrees_of_freedom = 2 * smaller(trial->old_batches, trial->new_batches) - 2;
    double least = 0;
    for (int i = trial->count - 1; i >= 0; i--) {
        double alone = student_tail(trial->samples[i].t, degrees_of_freedom);
        p[trial->samples[i].row] = least = fmax(least, fmin(1, alone * (i + 1)));
    }
}

static enum test choose_test(const struct trial *trial)
{
    if (smaller(trial->old_batches, trial->new_batches) < 2)
        return NO_TEST;
    /* Four against five have 126 deals, and no mirror image to tie with. */
    return batches_of(trial) >= 2 * MAX_BATCHES - 1 ? PERMUTATION_TEST : T_TEST;
}

enum test test_rows(const struct rows *rows, int old_count, int64_t resolution_ns, double *p)
{
    int new_count = rows->run_count - old_count;
    struct trial trial = {.count = rows->count,
                          .old_batches = smaller(old_count, MAX_BATCHES),
                          .new_batches = smaller(new_count, MAX_BATCHES)};
    enum test test = choose_test(&trial);
    if (test == NO_TEST)
        return test;

    trial.samples = new_array(trial.count, sizeof *trial.samples);
    for (int i = 0; i < trial.count; i++) {
        struct sample *sample = &trial.samples[i];
        const int64_t *times = rows->rows[i].times;
        log_batches(sample->logs, trial.old_batches, times, old_count, (double)resolution_ns);
        log_batches(sample->logs + trial.old_batches, trial.new_batches, times + old_count,
                    new_count, (double)resolution_ns);
        centre(sample, batches_of(&trial), (double)resolution_ns);
        sample->row = i;
        sample->t = statistic(&trial, sample, (1U << trial.old_batches) - 1);
    }
    qsort(trial.samples, trial.count, sizeof *trial.samples, by_rising_t);
    (test == PERMUTATION_TEST ? permutation_test : t_test)(&trial, p);
    free(trial.samples);
    return test;
}
