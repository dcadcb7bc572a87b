/* A row's statistic is Student's t on the logarithms of its times, since noise grows with a time.
 *
 * Timings are skewed and rows move together, so no formula gives the distribution of the largest t
 * among the rows. But if the two programs are the same, any other way of dealing the runs into two
 * sides was as likely as the real one. So the runs are dealt again and again, each run keeping all
 * its rows, and a row's p-value is the share of deals in which some row has as large a t as it
 * does: Westfall and Young's step-down max-T. That holds for any distribution and any number of
 * rows.
 */
#include "compare/significance.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DEALS = 2000 };

/* No row is taken to be steadier than this, however alike a few of its runs happen to be. */
#define LEAST_NOISE 0.005

/* Deals that are equal on paper may differ by rounding. */
#define TIE_MARGIN (1 - 1e-9)

struct sample {
    int row;
    double *logs; /* one a run, less their mean */
    double squares, least_variance;
    double t;
    int outdone; /* by how many deals */
};

struct trial {
    struct sample *samples;
    int count, run_count, old_count;
    int *deal; /* the runs; the first old_count of them are the old side */
};

static void prepare_sample(struct sample *sample, const int64_t *times, int count,
                           double resolution_ns)
{
    double mean = 0;
    sample->logs = new_array(count, sizeof *sample->logs);
    for (int i = 0; i < count; i++) {
        sample->logs[i] = log((double)times[i] + resolution_ns);
        mean += sample->logs[i] / count;
    }
    for (int i = 0; i < count; i++) {
        sample->logs[i] -= mean;
        sample->squares += sample->logs[i] * sample->logs[i];
    }
    /* Runs that round to the same time may have been a step apart. */
    double noise = fmax(LEAST_NOISE, resolution_ns / 2 / exp(mean));
    sample->least_variance = noise * noise;
}

static double statistic(const struct trial *trial, const struct sample *sample)
{
    double old_sum = 0;
    for (int i = 0; i < trial->old_count; i++)
        old_sum += sample->logs[trial->deal[i]];
    double weight = 1.0 / trial->old_count + 1.0 / (trial->run_count - trial->old_count);
    double between = old_sum * old_sum * weight;
    double variance = (sample->squares - between) / (trial->run_count - 2);
    return sqrt(between / (fmax(variance, 0) + sample->least_variance));
}

static int by_rising_t(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : a->row - b->row;
}

/* A row is set against the rows with a smaller t only, so one real change does not hide another. */
static void score_deal(const struct trial *trial)
{
    double largest = 0;
    for (struct sample *sample = trial->samples; sample < trial->samples + trial->count; sample++) {
        largest = fmax(largest, statistic(trial, sample));
        sample->outdone += largest >= sample->t * TIE_MARGIN;
    }
}

/* The next choice of old runs in dictionary order. There must be one. */
static void deal_in_order(const struct trial *trial)
{
    int *chosen = trial->deal, at = trial->old_count - 1;
    while (at > 0 && chosen[at] == trial->run_count - trial->old_count + at)
        at--;
    chosen[at]++;
    for (at++; at < trial->old_count; at++)
        chosen[at] = chosen[at - 1] + 1;
}

static void deal_at_random(const struct trial *trial, unsigned short seed[3])
{
    for (int i = 0; i < trial->old_count; i++) {
        int other = i + (int)(erand48(seed) * (trial->run_count - i)), run = trial->deal[other];
        trial->deal[other] = trial->deal[i];
        trial->deal[i] = run;
    }
}

static double possible_deals(const struct trial *trial)
{
    double deals = 1;
    for (int i = 1; i <= trial->old_count && deals <= MAX_DEALS; i++)
        deals = deals * (trial->run_count - trial->old_count + i) / i;
    return deals;
}

static void permutation_test(const struct trial *trial, double *p)
{
    /* A fixed seed: the same files get the same verdict. */
    unsigned short seed[3] = {1, 2, 3};
    bool is_exact = possible_deals(trial) <= MAX_DEALS;
    int deals = is_exact ? (int)possible_deals(trial) : MAX_DEALS;
    score_deal(trial);
    for (int i = 1; i < deals; i++) {
        if (is_exact)
            deal_in_order(trial);
        else
            deal_at_random(trial, seed);
        score_deal(trial);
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
    /* Outliers on a small side would pass for a change if the larger one vouched for the noise. */
    int new_count = trial->run_count - trial->old_count;
    int degrees_of_freedom = 2 * (new_count < trial->old_count ? new_count : trial->old_count) - 2;
    double least = 0;
    for (int i = trial->count - 1; i >= 0; i--) {
        double alone = student_tail(trial->samples[i].t, degrees_of_freedom);
        p[trial->samples[i].row] = least = fmax(least, fmin(1, alone * (i + 1)));
    }
}

static enum test choose_test(const struct trial *trial)
{
    int new_count = trial->run_count - trial->old_count;
    /* With equal sides, the real deal always ties with its mirror image. */
    double least_p = (new_count == trial->old_count ? 2 : 1) / possible_deals(trial);
    if (least_p <= FALSE_ALARM_LEVEL)
        return PERMUTATION_TEST;
    return trial->old_count > 1 && new_count > 1 ? T_TEST : NO_TEST;
}

enum test test_rows(const struct rows *rows, int old_count, int64_t resolution_ns, double *p)
{
    struct trial trial = {
        .count = rows->count, .run_count = rows->run_count, .old_count = old_count};
    enum test test = choose_test(&trial);
    if (test == NO_TEST)
        return test;

    trial.deal = new_array(trial.run_count, sizeof *trial.deal);
    for (int run = 0; run < trial.run_count; run++)
        trial.deal[run] = run;
    trial.samples = new_array(trial.count, sizeof *trial.samples);
    for (int i = 0; i < trial.count; i++) {
        struct sample *sample = &trial.samples[i];
        prepare_sample(sample, rows->rows[i].times, trial.run_count, (double)resolution_ns);
        sample->row = i;
        sample->t = statistic(&trial, sample);
    }
    qsort(trial.samples, trial.count, sizeof *trial.samples, by_rising_t);

    (test == PERMUTATION_TEST ? permutation_test : t_test)(&trial, p);

    for (int i = 0; i < trial.count; i++)
        free(trial.samples[i].logs);
    free(trial.samples);
    free(trial.deal);
    return test;
}
