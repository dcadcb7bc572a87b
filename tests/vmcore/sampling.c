/* Sampled timers, and the error and bound of every estimate. */
#include "core.h"

enum { RUNS = 200000 };

static int outer, hot, inside;

static void make_timers(void)
{
    outer = rt_timing_timer("outer");
    hot = rt_timing_timer("hot");
    inside = rt_timing_timer("inside");
    ck_assert_int_eq(rt_timing_timer_options(hot, RT_TIMING_SAMPLED), 0);
}

static int64_t pass(int64_t ns)
{
    fake.cpu_ns += ns;
    fake.wall_ns += ns;
    return ns;
}

static int64_t zone_of(int timer, int64_t ns)
{
    RT_TIMING_ZONE(timer);
    return pass(ns);
}

START_TEST(even_runs_are_estimated_exactly_in_their_place)
{
    rt_timing_push(outer);
    for (int i = 0; i < RUNS; i++) {
        zone_of(hot, 200);
        pass(50);
    }
    rt_timing_pop(outer);
    ck_assert_int_lt(fake.reads, RUNS / 4);
    look();
    ck_assert_int_eq(row("hot")->count, RUNS);
    ck_assert_int_eq(row("hot")->total_ns, 200LL * RUNS);
    ck_assert_int_gt(row("hot")->estimated_ns, 180LL * RUNS);
    ck_assert_int_eq(row("hot")->error_ns, 0);
    ck_assert_int_eq(row("hot")->longest_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(row("hot")->wall_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(path("outer/hot")->self_ns, 200LL * RUNS);
    ck_assert_int_eq(path("outer/hot")->estimated_ns, row("hot")->estimated_ns);
    ck_assert_int_eq(row("outer")->self_ns, 50LL * RUNS);
    ck_assert_int_eq(row("outer")->estimated_ns, 0);
}
END_TEST

static int64_t run_length(int load, int run, uint64_t *seed)
{
    switch (load) {
    case 0:
        return 200 + draw(seed, 2000);
    case 1: /* a refill, at a period that could keep out of step with the bursts */
        return run % 33 ? 200 : 5000;
    case 2: /* a cold start */
        return run < 500 ? 5000 : 200;
    case 3:
        return run < RUNS / 2 ? 200 : 900;
    default:
        return draw(seed, 100) ? 200 : 10000;
    }
}

START_TEST(uneven_runs_are_within_a_tenth_and_within_their_error)
{
    uint64_t seed = _i;
    int64_t true_ns = 0;
    for (int i = 0; i < RUNS; i++) {
        true_ns += zone_of(hot, run_length(_i % 5, i, &seed));
        pass(1000);
    }
    look();
    int64_t off_ns = llabs(row("hot")->total_ns - true_ns);
    ck_assert_int_lt(off_ns, true_ns / 10);
    ck_assert_int_le(off_ns, 3 * row("hot")->error_ns / 2);
    ck_assert_int_lt(row("hot")->error_ns, true_ns / 5);
}
END_TEST

START_TEST(a_rare_long_zone_inside_is_timed_and_not_multiplied)
{
    for (int i = 1; i <= RUNS; i++) {
        RT_TIMING_ZONE(hot);
        pass(200);
        if (i % 1000 == 0)
            zone_for(inside, 1);
    }
    look();
    assert_row("inside", 200, 200, 200);
    ck_assert_int_eq(path("hot/inside")->count, 200);
    ck_assert_int_eq(row("hot")->self_ns, 200LL * RUNS);
    ck_assert_int_eq(row("hot")->total_ns, totals()->cpu_ns);
}
END_TEST

START_TEST(sampled_zones_nest_and_a_long_one_is_timed)
{
    rt_timing_timer_options(outer, RT_TIMING_SAMPLED);
    rt_timing_timer_options(inside, RT_TIMING_SAMPLED);
    RT_TIMING_ZONE(outer);
    for (int i = 0; i < RUNS; i++) {
        RT_TIMING_ZONE(hot);
        pass(200);
        zone_of(inside, 300);
        zone_of(inside, 300);
    }
    ck_assert_int_lt(fake.reads, RUNS);
    look();
    ck_assert_int_eq(row("outer")->estimated_ns, 0);
    ck_assert_int_eq(row("hot")->self_ns, 200LL * RUNS);
    ck_assert_int_eq(path("outer/hot/inside")->self_ns, 600LL * RUNS);
}
END_TEST

/* Only the runs that read the clock take any time, so every sample misleads. */
START_TEST(an_estimate_never_exceeds_the_zone_around_it)
{
    pass(50 * MS);
    rt_timing_push(outer);
    for (int i = 0; i < RUNS; i++) {
        long reads = fake.reads;
        RT_TIMING_ZONE(hot);
        pass(fake.reads > reads ? 500 : 0);
    }
    rt_timing_sample_add(inside, 9000);
    rt_timing_pop(outer);
    rt_timing_sample_skip(inside, RUNS);
    look();
    ck_assert_int_eq(row("hot")->total_ns, row("outer")->total_ns);
    ck_assert_int_eq(row("inside")->total_ns, row("outer")->total_ns);
    ck_assert_int_ge(row("inside")->error_ns, 9000LL * RUNS - row("outer")->total_ns);
}
END_TEST

START_TEST(skipped_runs_with_no_sample_have_no_known_time)
{
    rt_timing_sample_skip(inside, 5);
    look();
    ck_assert_int_eq(row("inside")->count, 5);
    ck_assert_int_eq(row("inside")->total_ns, RT_TIMING_UNKNOWN);
}
END_TEST

START_TEST(zones_that_need_every_run_get_it)
{
    if (_i == 0)
        rt_timing_timer_options(hot, RT_TIMING_HISTOGRAM);
    for (int i = 0; i < 5000; i++) {
        RT_TIMING_ZONE(hot);
        if (_i == 1)
            rt_timing_subject("subject");
        pass(_i == 2 ? 50000 : 200);
    }
    look();
    ck_assert_int_eq(row("hot")->estimated_ns, 0);
    ck_assert_int_eq(row("hot")->total_ns, totals()->cpu_ns);
}
END_TEST

START_TEST(the_setting_chooses_timers_and_the_real_clock_agrees)
{
    setenv("RT_TIMING_SAMPLE", "Heap, -heap.grow", 1);
    int alloc = rt_timing_timer("heap.alloc"), grow = rt_timing_timer("heap.grow");
    rt_timing_push(RT_TIMING_1);
    for (int i = 0; i < RUNS; i++)
        zone_of(i % 2 ? alloc : grow, 0);
    rt_timing_pop(RT_TIMING_1);
    look();
    ck_assert_int_eq(row("heap.alloc")->count, RUNS / 2);
    ck_assert_int_gt(row("heap.alloc")->error_ns, 0);
    ck_assert_int_eq(row("heap.grow")->error_ns, 0);
    ck_assert_int_le(row("heap.alloc")->total_ns, row("temporary.1")->total_ns);
}
END_TEST

void add_sampling_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "sampling");
    tcase_add_checked_fixture(group, make_timers, NULL);
    tcase_add_test(group, even_runs_are_estimated_exactly_in_their_place);
    tcase_add_loop_test(group, uneven_runs_are_within_a_tenth_and_within_their_error, 0, 10);
    tcase_add_test(group, a_rare_long_zone_inside_is_timed_and_not_multiplied);
    tcase_add_test(group, sampled_zones_nest_and_a_long_one_is_timed);
    tcase_add_test(group, an_estimate_never_exceeds_the_zone_around_it);
    tcase_add_test(group, skipped_runs_with_no_sample_have_no_known_time);
    tcase_add_loop_test(group, zones_that_need_every_run_get_it, 0, 3);
    tcase_add_test(add_case(suite, "sampling, live"),
                   the_setting_chooses_timers_and_the_real_clock_agrees);
}
