/* How often a verdict is right, on seeded simulations of noisy runs. */
#include "compare/comparison.h"
#include "input/gcc.h"
#include "snapshot/snapshot.h"
#include "support.h"

/* After support.h, since Check defines a macro `fail`. */
#include "suite.h"

#include <math.h>
#include <stdlib.h>

enum noise {
    SKEWED,   /* each row by itself, with a long tail */
    OUTLIERS, /* now and then a row takes five times as long */
    SHARED,   /* a slow run is slow in every row, by far more than a change that matters */
    KINDS,    /* half of the runs slow a third of the rows by a third, and another by two */
    DRIFTING, /* a run is much like the one before, and the sides do not take turns */
    ROUNDED   /* GCC's hundredths of a second, mostly 0, 1 or 2 */
};

struct scenario {
    int old_runs, new_runs, rows;
    enum noise noise;
    int changed_rows; /* the first ones */
    double factor;
};

enum { MOST_RUNS = 60 };

static unsigned short seed[3] = {7, 8, 9};

static double normal(void)
{
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

/* `level` is the machine's state in this run, and is normal. */
static double draw(enum noise noise, int row, double level)
{
    double usual = 1e5 * (1 + row % 97 * 10);
    switch (noise) {
    case SKEWED:
        return usual * (1 + 0.05 * exp(normal()));
    case OUTLIERS:
        return usual * (1 + 0.02 * normal()) * (erand48(seed) < 0.05 ? 5 : 1);
    case SHARED:
        return usual * exp(0.2 * level + 0.03 * normal());
    case KINDS:
        return usual * (1 + (level > 0) * ((row + 1) % 3) / 3.0) * (1 + 0.02 * normal());
    case DRIFTING:
        return usual * exp(0.03 * level + 0.01 * normal());
    default:
        return floor(erand48(seed) * (1.2 + row % 3)) * GCC_RESOLUTION_NS;
    }
}

static rt_timing_snapshot *simulate_run(const struct scenario *scenario, int run, double level)
{
    bool is_new = run >= scenario->old_runs;
    rt_timing_snapshot *snapshot = must(rtt_snapshot_new());
    snapshot->totals.source = scenario->noise == ROUNDED ? GCC_SOURCE : "tsc";
    snapshot->started_ns =
        scenario->noise == DRIFTING ? run : 2 * (run - is_new * scenario->old_runs) + is_new;
    for (int row = 0; row < scenario->rows; row++) {
        char name[16];
        snprintf(name, sizeof name, "%d", row);
        rt_timing_timer_stats *timer = must(rtt_snapshot_add_timer(snapshot, name, NULL));
        double factor = is_new && row < scenario->changed_rows ? scenario->factor : 1;
        timer->table_ns = timer->self_ns = (int64_t)(draw(scenario->noise, row, level) * factor);
    }
    return snapshot;
}

/* In how many comparisons each held. */
struct tally {
    int first_fails, first_is_cleared, other_changed, other_fails, passes;
};

static void add_up(struct tally *tally, const struct comparison *comparison, int changed_rows)
{
    bool other_changed = false, other_fails = false;
    for (int i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        bool is_first = change->row->owner == 0, is_other = change->row->owner >= changed_rows;
        tally->first_fails += is_first && change->fails;
        tally->first_is_cleared += is_first && !change->fails && change->missing_runs == 0;
        other_changed |= is_other && change->answer == CHANGED;
        other_fails |= is_other && change->fails;
    }
    tally->other_changed += other_changed;
    tally->other_fails += other_fails;
    tally->passes += comparison_outcome(comparison) == PASSED;
}

static struct tally simulate(const struct scenario *scenario, int comparisons)
{
    struct tally tally = {0};
    struct options options = {.thresholds = &(struct threshold){.percent = 5},
                              .threshold_count = 1};
    rt_timing_snapshot *runs[MOST_RUNS];
    struct sides sides = {runs, scenario->old_runs, scenario->new_runs, .share = 1};
    while (comparisons-- > 0) {
        double memory = scenario->noise == DRIFTING ? 0.7 : 0, level = normal();
        for (int run = 0; run < sides.old_count + sides.new_count; run++) {
            level = memory * level + sqrt(1 - memory * memory) * normal();
            runs[run] = simulate_run(scenario, run, level);
        }
        struct comparison comparison;
        ck_assert(comparison_make(&comparison, &sides, &options));
        add_up(&tally, &comparison, scenario->changed_rows);
        comparison_free(&comparison);
        for (int run = 0; run < sides.old_count + sides.new_count; run++)
            rt_timing_snapshot_free(runs[run]);
    }
    return tally;
}

enum { COMPARISONS = 100 };

static const struct scenario same[] = {
    {2, 2, 60, SKEWED, 0, 1},   {3, 3, 1, SKEWED, 0, 1},   {3, 3, 100, SKEWED, 0, 1},
    {3, 3, 60, OUTLIERS, 0, 1}, {3, 3, 60, ROUNDED, 0, 1}, {2, 6, 60, SKEWED, 0, 1},
    {3, 3, 12, KINDS, 0, 1},    {5, 5, 1, OUTLIERS, 0, 1}, {5, 5, 30, OUTLIERS, 0, 1},
    {5, 5, 12, SHARED, 0, 1},   {5, 5, 30, ROUNDED, 0, 1}, {4, 7, 60, OUTLIERS, 0, 1},
    {5, 40, 6, OUTLIERS, 0, 1}, {10, 10, 12, KINDS, 0, 1}, {30, 30, 6, DRIFTING, 0, 1},
    {3, 3, 12, DRIFTING, 0, 1}, {8, 40, 12, SKEWED, 0, 1},
};

START_TEST(identical_programs_raise_at_most_one_alarm_in_twenty)
{
    ck_assert_int_le(simulate(&same[_i], 2 * COMPARISONS).other_changed, 2 * COMPARISONS / 20);
}
END_TEST

static const struct scenario slower[] = {
    {10, 10, 12, SHARED, 1, 1.2},   {10, 10, 60, SHARED, 1, 1.2}, {10, 10, 12, SHARED, 3, 1.2},
    {10, 10, 12, SHARED, 12, 2},    {10, 10, 2, SKEWED, 1, 1.3},  {3, 3, 12, SHARED, 1, 2},
    {10, 10, 12, DRIFTING, 1, 1.2},
};

START_TEST(a_slower_row_fails_whatever_the_machine_does)
{
    struct tally tally = simulate(&slower[_i], COMPARISONS);
    ck_assert_int_ge(tally.first_fails, COMPARISONS * 19 / 20);
    ck_assert_int_le(tally.other_fails, COMPARISONS / 20);
}
END_TEST

START_TEST(a_slower_row_mostly_fails_where_each_kind_of_work_has_its_own_speed)
{
    struct tally tally = simulate(&(struct scenario){10, 10, 12, KINDS, 1, 1.2}, COMPARISONS);
    ck_assert_int_ge(tally.first_fails, COMPARISONS * 17 / 20);
}
END_TEST

static const struct scenario barely_slower[] = {
    {3, 3, 12, SKEWED, 1, 1.06},    {5, 5, 12, OUTLIERS, 1, 1.06},    {10, 10, 12, SKEWED, 1, 1.06},
    {10, 10, 12, SHARED, 12, 1.06}, {10, 10, 12, DRIFTING, 12, 1.06},
};

START_TEST(a_row_just_past_the_threshold_is_not_cleared)
{
    ck_assert_int_le(simulate(&barely_slower[_i], COMPARISONS).first_is_cleared, COMPARISONS / 20);
}
END_TEST

static const struct scenario mostly_faster[] = {
    {10, 10, 12, SKEWED, 11, 0.7},
    {10, 10, 12, SHARED, 6, 0.5},
    {10, 10, 12, KINDS, 8, 0.7},
    {10, 10, 3, SHARED, 2, 0.7},
};

START_TEST(a_row_does_not_fail_because_the_others_got_faster)
{
    ck_assert_int_le(simulate(&mostly_faster[_i], COMPARISONS).other_fails, COMPARISONS / 20);
}
END_TEST

START_TEST(enough_runs_of_the_same_program_pass)
{
    ck_assert_int_ge(simulate(&(struct scenario){30, 30, 6, OUTLIERS, 0, 1}, 20).passes, 19);
}
END_TEST

START_TEST(sides_far_apart_get_the_least_p_that_their_runs_allow)
{
    const struct design design = {5, 5, BY_TURNS, 1};
    struct sample sample = sample_of(&design, (double[]){0, 1, 2, 3, 4, 14, 10, 11, 12, 13}, 0);
    run_trial(&design, &sample, 1);
    ck_assert_double_eq_tol(sample.p, 1.0 / 252, 1e-12);
}
END_TEST

START_TEST(ten_pairs_may_have_an_outlier_at_each_end)
{
    double series[20] = {[10] = -50, 1, 2, 3, 4, 5, 6, 7, 8, 90};
    struct interval interval = interval_of(&(struct design){10, 10, BY_TURNS, 1}, series);
    ck_assert(interval.low == 1 && interval.shift == 4.5 && interval.high == 8);
}
END_TEST

START_TEST(student_tail_agrees_with_the_printed_tables)
{
    ck_assert_double_eq_tol(student_tail(12.706, 1), 0.025, 1e-4);
    ck_assert_double_eq_tol(student_tail(4.303, 2), 0.025, 1e-4);
    ck_assert_double_eq_tol(student_tail(5.841, 3), 0.005, 1e-5);
    ck_assert_double_eq_tol(student_tail(8.610, 4), 0.0005, 1e-6);
    ck_assert_double_eq_tol(student_tail(-2.365, 7), 0.975, 1e-4);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("significance");
    TCase *group = add_case(suite, "significance");
    tcase_add_loop_test(group, identical_programs_raise_at_most_one_alarm_in_twenty, 0,
                        COUNT_OF(same));
    tcase_add_loop_test(group, a_slower_row_fails_whatever_the_machine_does, 0, COUNT_OF(slower));
    tcase_add_loop_test(group, a_row_just_past_the_threshold_is_not_cleared, 0,
                        COUNT_OF(barely_slower));
    tcase_add_loop_test(group, a_row_does_not_fail_because_the_others_got_faster, 0,
                        COUNT_OF(mostly_faster));
    tcase_add_test(group, a_slower_row_mostly_fails_where_each_kind_of_work_has_its_own_speed);
    tcase_add_test(group, enough_runs_of_the_same_program_pass);
    tcase_add_test(group, sides_far_apart_get_the_least_p_that_their_runs_allow);
    tcase_add_test(group, ten_pairs_may_have_an_outlier_at_each_end);
    tcase_add_test(group, student_tail_agrees_with_the_printed_tables);
    return suite;
}
