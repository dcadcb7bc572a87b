/* The false alarms and the power of diff's test, on seeded simulations of noisy runs. */
#include "compare/significance.h"
#include "input/gcc.h"
#include "suite.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

enum noise {
    SKEWED,   /* each row by itself, with a long tail */
    OUTLIERS, /* now and then a row takes five times as long */
    SHARED,   /* a slow run is slow in every row */
    DRIFTING, /* the same, and a run is much like the one before */
    ROUNDED   /* GCC's hundredths of a second, mostly 0, 1 or 2 */
};

static const struct scenario {
    int old_runs, new_runs, rows;
    enum noise noise;
} scenarios[] = {
    {2, 2, 60, SKEWED},    {3, 3, 1, SKEWED},    {3, 3, 200, SKEWED},    {3, 3, 60, OUTLIERS},
    {3, 3, 60, ROUNDED},   {2, 6, 60, SKEWED},   {4, 4, 60, SKEWED},     {5, 5, 1, OUTLIERS},
    {5, 5, 300, OUTLIERS}, {5, 5, 60, SHARED},   {5, 5, 60, ROUNDED},    {4, 7, 60, OUTLIERS},
    {5, 40, 20, OUTLIERS}, {10, 10, 60, SKEWED}, {30, 30, 20, DRIFTING},
};

static unsigned short seed[3] = {7, 8, 9};

static double normal(void)
{
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

static int64_t draw(enum noise noise, int row, double run_factor)
{
    double usual = 1e5 * (1 + row % 97 * 10);
    switch (noise) {
    case SKEWED:
        return (int64_t)(usual * (1 + 0.05 * exp(normal())));
    case OUTLIERS:
        return (int64_t)(usual * (1 + 0.02 * normal()) * (erand48(seed) < 0.05 ? 5 : 1));
    case SHARED:
    case DRIFTING:
        return (int64_t)(usual * run_factor * (1 + 0.01 * normal()));
    default:
        return (int64_t)(erand48(seed) * (1.2 + row % 3)) * GCC_RESOLUTION_NS;
    }
}

/* Makes the first row of the new side `slowdown` times as slow, and counts the comparisons in which
 * that row, and in which any other, is called changed. */
static void simulate(const struct scenario *scenario, double slowdown, int comparisons,
                     int *first_alarms, int *other_alarms)
{
    struct rows rows = {.rows = new_array(scenario->rows, sizeof *rows.rows),
                        .count = scenario->rows,
                        .run_count = scenario->old_runs + scenario->new_runs};
    double *p = new_array(rows.count, sizeof *p);
    rows.figures = new_array(rows.count, rows.run_count * sizeof *rows.figures);
    for (int i = 0; i < rows.count; i++)
        rows.rows[i].times = rows.figures + (size_t)i * rows.run_count;

    *first_alarms = *other_alarms = 0;
    while (comparisons-- > 0) {
        double memory = scenario->noise == DRIFTING ? 0.7 : 0, level = normal();
        for (int run = 0; run < rows.run_count; run++) {
            level = memory * level + sqrt(1 - memory * memory) * normal();
            double factor = exp(0.03 * level);
            for (int i = 0; i < rows.count; i++)
                rows.rows[i].times[run] = draw(scenario->noise, i, factor);
            if (run >= scenario->old_runs)
                rows.rows[0].times[run] = (int64_t)((double)rows.rows[0].times[run] * slowdown);
        }
        int64_t resolution_ns = scenario->noise == ROUNDED ? GCC_RESOLUTION_NS : 1000;
        ck_assert(test_rows(&rows, scenario->old_runs, resolution_ns, p) != NO_TEST);
        bool other = false;
        for (int i = slowdown != 1; i < rows.count; i++)
            other |= p[i] <= FALSE_ALARM_LEVEL;
        *first_alarms += p[0] <= FALSE_ALARM_LEVEL;
        *other_alarms += other;
    }
    free(p);
    rows_free(&rows);
}

START_TEST(identical_programs_raise_at_most_one_alarm_in_twenty)
{
    enum { COMPARISONS = 1000 };
    int first, any;
    simulate(&scenarios[_i], 1, COMPARISONS, &first, &any);
    ck_assert_int_le(any, COMPARISONS / 20);
}
END_TEST

static const struct {
    struct scenario scenario;
    double slowdown;
} slowdowns[] = {
    {{3, 3, 60, SHARED}, 2},
    {{5, 5, 60, SHARED}, 1.2},
    {{10, 10, 20, SHARED}, 1.15},
};

START_TEST(one_slower_row_is_found_among_many)
{
    enum { COMPARISONS = 200 };
    int found, others;
    simulate(&slowdowns[_i].scenario, slowdowns[_i].slowdown, COMPARISONS, &found, &others);
    ck_assert_int_ge(found, COMPARISONS * 9 / 10);
    ck_assert_int_le(others, COMPARISONS / 20);
}
END_TEST

START_TEST(sides_far_apart_get_the_least_p_that_their_runs_allow)
{
    int64_t times[] = {100000, 101000, 102000, 103000, 104000,
                       204000, 200000, 201000, 202000, 203000};
    struct rows rows = {.rows = &(struct row){.times = times}, .count = 1, .run_count = 10};
    double p;
    ck_assert_int_eq(test_rows(&rows, 5, 1, &p), PERMUTATION_TEST);
    ck_assert_double_eq_tol(p, 2.0 / 252, 1e-12);
    ck_assert_int_eq(test_rows(&rows, 1, 1, &p), NO_TEST);
}
END_TEST

START_TEST(student_tail_agrees_with_the_printed_tables)
{
    ck_assert_double_eq_tol(student_tail(12.706, 1), 0.05, 1e-4);
    ck_assert_double_eq_tol(student_tail(4.303, 2), 0.05, 1e-4);
    ck_assert_double_eq_tol(student_tail(5.841, 3), 0.01, 1e-5);
    ck_assert_double_eq_tol(student_tail(8.610, 4), 0.001, 1e-6);
    ck_assert_double_eq_tol(student_tail(-2.365, 7), 0.05, 1e-4);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("significance");
    TCase *group = add_case(suite, "significance");
    tcase_add_loop_test(group, identical_programs_raise_at_most_one_alarm_in_twenty, 0,
                        COUNT_OF(scenarios));
    tcase_add_loop_test(group, one_slower_row_is_found_among_many, 0, COUNT_OF(slowdowns));
    tcase_add_test(group, sides_far_apart_get_the_least_p_that_their_runs_allow);
    tcase_add_test(group, student_tail_agrees_with_the_printed_tables);
    return suite;
}
