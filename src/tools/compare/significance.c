/* Timings are skewed and rows move together, so no formula gives the distribution of the strongest
 * shift among many rows. But if the two programs are the same, any other way of dealing the runs
 * into two sides was as likely as the real one. So many deals are tried, and a series' p-value is
 * the share of deals in which some series is as strong as it is: Westfall and Young's step-down
 * max-T. That holds for any distribution and any number of rows. */
#include "compare/significance.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_BATCHES = 5, /* the fewest a side whose deals, 252, can show a small enough p-value */
    MAX_DEALS = 2048
};

#define INTERVAL_LEVEL 0.011 /* lets ten pairs of runs have one outlier at each end */

/* Deals that are equal on paper may differ by rounding. */
#define TIE_MARGIN 1e-5

static int by_rising_number(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_numbers(double *numbers, int count)
{
    qsort(numbers, count, sizeof *numbers, by_rising_number);
}

double median_of(const double *numbers, int count)
{
    double *sorted = memcpy(new_array(count, sizeof *sorted), numbers, count * sizeof *sorted);
    sort_numbers(sorted, count);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    free(sorted);
    return median;
}

/* With whole degrees of freedom, the distribution is a finite series in the angle's cosine. */
double student_tail(double t, int degrees_of_freedom)
{
    double angle = atan(t / sqrt(degrees_of_freedom)), cosine = cos(angle);
    bool is_odd = degrees_of_freedom % 2;
    double sum = 0, term = is_odd ? cosine : 1;
    for (int power = is_odd; power <= degrees_of_freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return fmax(0, 1 - (is_odd ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum)) / 2;
}

/* ---- Batches ---- */

/* A machine's speed drifts, so unless the sides took turns, a hundred runs say less than their
 * number suggests. Each side is cut into batches of neighbours, and only their medians count. */
struct batches {
    int old, new, all;
};

static struct batches batches_for(const struct design *design)
{
    static const int most[] = {
        [ORDER_UNKNOWN] = 2 * FEW_BATCHES, [BY_TURNS] = MAX_BATCHES, [IN_A_ROW] = FEW_BATCHES};
    int old = smaller(design->old_count, most[design->order]);
    int new = smaller(design->new_count, most[design->order]);
    return (struct batches){old, new, old + new};
}

/* Batches of unlike sizes would differ in noise, and could not be dealt. So the side with more runs
 * takes batches as small as the other's, from all over its runs. */
static void cut(double *medians, const struct design *design, const double *series)
{
    struct batches batches = batches_for(design);
    int few = smaller(design->old_count, design->new_count);
    int fewest = smaller(batches.old, batches.new);
    for (int at = 0; at < batches.all; at++) {
        bool is_new = at >= batches.old;
        int i = is_new ? at - batches.old : at;
        int first = is_new ? design->old_count + i * design->new_count / batches.new
                           : i * design->old_count / batches.old;
        medians[at] = median_of(series + first, (i + 1) * few / fewest - i * few / fewest);
    }
}

enum test test_for(const struct design *design)
{
    int runs = smaller(design->old_count, design->new_count);
    return runs < 2 ? NO_TEST : runs < FEW_BATCHES ? T_TEST : PERMUTATION_TEST;
}

/* ---- Student's t ---- */

struct moments {
    double mean, squares;
};

static struct moments moments_of(const double *numbers, int count)
{
    struct moments moments = {0};
    for (int i = 0; i < count; i++)
        moments.mean += numbers[i] / count;
    for (int i = 0; i < count; i++)
        moments.squares += (numbers[i] - moments.mean) * (numbers[i] - moments.mean);
    return moments;
}

/* Returns the difference of the sides' means, and gives its standard error. */
static double mean_shift(struct batches batches, const double *medians, double noise, double *error)
{
    struct moments old = moments_of(medians, batches.old);
    struct moments new = moments_of(medians + batches.old, batches.new);
    double least_variance = noise * noise;
    *error = sqrt((old.squares / (batches.old - 1) + least_variance) / batches.old +
                  (new.squares / (batches.new - 1) + least_variance) / batches.new);
    return new.mean - old.mean;
}

/* The larger side must not vouch for the steadiness of the smaller. */
static int freedom_of(struct batches batches)
{
    return 2 * smaller(batches.old, batches.new) - 2;
}

static double student_quantile(double tail, int degrees_of_freedom)
{
    double low = 0, high = 64;
    while (high - low > 0.001) {
        double middle = (low + high) / 2;
        *(student_tail(middle, degrees_of_freedom) > tail ? &low : &high) = middle;
    }
    return high;
}

/* ---- Many series at once ---- */

/* A few runs are far slower than the rest, and a few are lucky. Moving the outer three tenths at
 * each end inwards leaves little more than which side of the middle a run is on, and how clearly.
 */
static void clip(double *medians, struct batches batches)
{
    double sorted[2 * MAX_BATCHES];
    sort_numbers(memcpy(sorted, medians, batches.all * sizeof *sorted), batches.all);
    int outer = smaller(batches.old, batches.new) * 3 / 5;
    for (int i = 0; i < batches.all; i++)
        medians[i] = fmin(fmax(medians[i], sorted[outer]), sorted[batches.all - 1 - outer]);
}

struct sample sample_of(const struct design *design, const double *series, double noise)
{
    struct sample sample = {.p = 1};
    struct batches batches = batches_for(design);
    double medians[2 * MAX_BATCHES] = {0}, error;
    cut(medians, design, series);
    if (test_for(design) == T_TEST) {
        double shift = mean_shift(batches, medians, noise, &error);
        sample.strength = shift / error;
        return sample;
    }
    clip(medians, batches);
    struct moments all = moments_of(medians, batches.all);
    double scale = sqrt(all.squares + batches.all * noise * noise);
    for (int i = 0; i < batches.all && all.squares > scale * scale * TIE_MARGIN; i++) {
        sample.scores[i] = (float)((medians[i] - all.mean) / scale);
        sample.strength += i < batches.old ? 0 : sample.scores[i];
    }
    return sample;
}

struct deals {
    int count, batches;
    float is_new[2 * MAX_BATCHES][MAX_DEALS];
    float strongest[MAX_DEALS]; /* of the samples so far */
};

static void add_deal(struct deals *deals, uint64_t new_side)
{
    for (int i = 0; i < deals->batches; i++)
        deals->is_new[i][deals->count] = (float)(new_side >> i & 1);
    deals->count++;
}

/* Every deal if they are few; otherwise the real one and others drawn with a fixed seed. */
static void deal(struct deals *deals, struct batches batches)
{
    double possible = 1;
    for (int i = 1; i <= batches.new; i++)
        possible = possible * (batches.old + i) / i;
    deals->batches = batches.all;
    if (possible <= MAX_DEALS) {
        for (uint64_t side = 0; side < UINT64_C(1) << batches.all; side++)
            if (__builtin_popcountll(side) == batches.new)
                add_deal(deals, side);
        return;
    }
    unsigned short seed[3] = {1, 2, 3};
    add_deal(deals, ~UINT64_C(0) << batches.old);
    while (deals->count < MAX_DEALS) {
        uint64_t side = 0;
        while (__builtin_popcountll(side) < batches.new)
            side |= UINT64_C(1) << (int)(erand48(seed) * batches.all);
        add_deal(deals, side);
    }
}

/* The share of deals in which this sample, or one before it, is as strong as this one really is. */
static double share_as_strong(struct deals *deals, const struct sample *sample, float direction)
{
    float strengths[MAX_DEALS] = {0};
    for (int batch = 0; batch < deals->batches; batch++) {
        float score = direction * sample->scores[batch];
        for (int i = 0; i < MAX_DEALS; i++)
            strengths[i] += score * deals->is_new[batch][i];
    }
    int as_strong = 0;
    for (int i = 0; i < deals->count; i++) {
        if (strengths[i] > deals->strongest[i])
            deals->strongest[i] = strengths[i];
        as_strong += deals->strongest[i] >= direction * sample->strength - TIE_MARGIN;
    }
    return (double)as_strong / deals->count;
}

static int by_rising_strength(const void *left, const void *right)
{
    const struct sample *a = *(struct sample *const *)left, *b = *(struct sample *const *)right;
    return a->strength != b->strength ? by_rising_number(&a->strength, &b->strength)
                                      : (a > b) - (a < b);
}

/* A sample is set against the weaker ones only, so that one real change does not hide another.
 * With too few runs to deal, Holm's correction does the same. */
static void test_direction(const struct design *design, struct deals *deals, struct sample **sorted,
                           int count, int direction)
{
    struct sample **weakest = direction > 0 ? sorted : sorted + count - 1;
    memset(deals->strongest, 0, sizeof deals->strongest);
    double *p = new_array(count, sizeof *p), least = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        const struct sample *sample = weakest[i * direction];
        p[i] = deals->count ? share_as_strong(deals, sample, (float)direction)
                            : (double)(i + 1) * student_tail(direction * sample->strength,
                                                             freedom_of(batches_for(design)));
    }
    for (ptrdiff_t i = count - 1; i >= 0 && weakest[i * direction]->strength * direction > 0; i--)
        weakest[i * direction]->p = least = fmax(least, fmin(1, p[i]));
    free(p);
}

void run_trial(const struct design *design, struct sample *samples, int count)
{
    if (count == 0)
        return;
    struct deals *deals = new_array(1, sizeof *deals);
    if (test_for(design) == PERMUTATION_TEST)
        deal(deals, batches_for(design));
    struct sample **sorted = new_array(count, sizeof(struct sample *));
    for (int i = 0; i < count; i++)
        sorted[i] = &samples[i];
    qsort(sorted, count, sizeof(struct sample *), by_rising_strength);
    test_direction(design, deals, sorted, count, 1);
    test_direction(design, deals, sorted, count, -1);
    free(sorted);
    free(deals);
}

/* ---- One series ---- */

/* The largest k for which fewer than k heads in so many tosses have at most that chance. */
static int sign_test_rank(int tosses, double level)
{
    double log_chance = -tosses * M_LN2, sum = exp(log_chance);
    int rank = 0;
    for (; sum <= level; rank++) {
        log_chance += log((double)(tosses - rank) / (rank + 1));
        sum += exp(log_chance);
    }
    return rank;
}

/* Two runs in a row mostly meet the same machine, so their difference is steadier than either. */
static struct interval paired_interval(const double *series, int pairs, int rank)
{
    double *shifts = new_array(pairs, sizeof *shifts);
    for (int i = 0; i < pairs; i++)
        shifts[i] = series[pairs + i] - series[i];
    sort_numbers(shifts, pairs);
    struct interval interval = {(shifts[(pairs - 1) / 2] + shifts[pairs / 2]) / 2, shifts[rank - 1],
                                shifts[pairs - rank]};
    free(shifts);
    return interval;
}

struct interval interval_of(const struct design *design, const double *series)
{
    double level = INTERVAL_LEVEL * design->share;
    int old_count = design->old_count, rank = sign_test_rank(old_count, level);
    if (old_count == design->new_count && design->order != IN_A_ROW && rank > 0)
        return paired_interval(series, old_count, rank);

    double shift = median_of(series + old_count, design->new_count) - median_of(series, old_count);
    struct batches batches = batches_for(design);
    double medians[2 * MAX_BATCHES] = {0}, error;
    cut(medians, design, series);
    double mean = mean_shift(batches, medians, 0, &error);
    double reach = error * student_quantile(level, freedom_of(batches));
    return (struct interval){shift, fmin(shift, mean - reach), fmax(shift, mean + reach)};
}
