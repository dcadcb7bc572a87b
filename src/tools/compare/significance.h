/* Tells a change from noise. A series is one logarithm for each run: the old side first, and each
 * side in the order in which it ran. Its shift is the new side's level less the old side's. */
#ifndef TOOLS_SIGNIFICANCE_H
#define TOOLS_SIGNIFICANCE_H

#include <stdbool.h>

enum run_order { ORDER_UNKNOWN, BY_TURNS, IN_A_ROW };

struct design {
    int old_count, new_count;
    enum run_order order;
    double share; /* of the error rates that this verdict may use: 1, unless more will follow */
};

enum test { NO_TEST, T_TEST, PERMUTATION_TEST };

enum test test_for(const struct design *design);

/* ---- Many series at once ---- */

enum { MAX_BATCHES = 20 };

struct sample {
    float scores[2 * MAX_BATCHES];
    double strength; /* positive if the new side is higher */
    double p;        /* one-sided, and adjusted for all the samples of its trial */
};

/* `noise` is the least that the series is taken to have, however alike its runs happen to be. */
struct sample sample_of(const struct design *design, const double *series, double noise);

/* Sets each sample's p. */
void run_trial(const struct design *design, struct sample *samples, int count);

/* ---- One series ---- */

/* Each end is wrong at most once in 100 times, less by the design's share. */
struct interval {
    double shift, low, high;
};

struct interval interval_of(const struct design *design, const double *series);

void sort_numbers(double *numbers, int count);
double median_of(const double *numbers, int count);

/* The chance that Student's t is above this. */
double student_tail(double t, int degrees_of_freedom);

#endif
