#include "core.h"

START_TEST(stopwatches_overlap_anything)
{
    rt_timing_start(RT_TIMING_1);
    run_for(1);
    rt_timing_push(RT_TIMING_3);
    rt_timing_start(RT_TIMING_2);
    run_for(2);
    wait_for(10);
    rt_timing_stop(RT_TIMING_1);
    rt_timing_pop(RT_TIMING_3);
    run_for(4);
    look();
    assert_row("temporary.1", 1, 3, 0);
    assert_row("temporary.2", 1, 6, 0);
    assert_row("temporary.3", 1, 2, 2);
    ck_assert_int_eq(row("temporary.1")->wall_ns, 13 * MS);
    ck_assert_int_eq(row("temporary.2")->wall_ns, 16 * MS);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

static void look_up(int depth)
{
    int was_running = rt_timing_cond_start(RT_TIMING_1);
    ck_assert_int_eq(was_running, depth > 0);
    if (depth < 2)
        look_up(depth + 1);
    run_for(1);
    rt_timing_cond_stop(RT_TIMING_1, was_running);
}

START_TEST(a_conditional_start_nests)
{
    look_up(0);
    run_for(9);
    look();
    assert_row("temporary.1", 1, 3, 0);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

START_TEST(stopwatch_misuse_is_counted)
{
    rt_timing_stop(RT_TIMING_1);
    rt_timing_start(RT_TIMING_1);
    run_for(1);
    rt_timing_start(RT_TIMING_1);
    run_for(1);
    rt_timing_stop(RT_TIMING_1);
    for (int i = 0; i <= RT_TIMING_MAX_STOPWATCHES; i++)
        rt_timing_start(numbered_timer("watch.", i));
    look();
    assert_row("temporary.1", 1, 2, 0);
    ck_assert_int_eq(problems("stray-stop"), 1);
    ck_assert_int_eq(problems("double-start"), 1);
    ck_assert_int_eq(problems("too-many-stopwatches"), 1);
}
END_TEST

void add_stopwatches_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "stopwatches");
    tcase_add_test(group, stopwatches_overlap_anything);
    tcase_add_test(group, a_conditional_start_nests);
    tcase_add_test(group, stopwatch_misuse_is_counted);
}
