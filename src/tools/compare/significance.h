/* Tells a change from noise, in all rows at once. */
#ifndef TOOLS_SIGNIFICANCE_H
#define TOOLS_SIGNIFICANCE_H

#include "compare/rows.h"

/* The chance that any row at all is called changed when none is, on a machine of steady speed. It
 * leaves room, under the promised 1 in 20, for one whose speed drifts. */
#define FALSE_ALARM_LEVEL 0.01

enum test { NO_TEST, T_TEST, PERMUTATION_TEST };

/* The first `old_count` runs are the old side, and each side is in the order in which it ran. Times
 * are known only to `resolution_ns`. Gives each row its p-value, two-sided and adjusted for the
 * number of rows, and returns the test that so many runs allow. NO_TEST leaves `p` alone. */
enum test test_rows(const struct rows *rows, int old_count, int64_t resolution_ns, double *p);

/* The chance that Student's t is further from zero than this. */
double student_tail(double t, int degrees_of_freedom);

#endif
