#include "core.h"

static void *finish_task(void *fiber)
{
    run_for(100);
    rt_timing_fiber_switch(fiber);
    run_for(4);
    rt_timing_stop(RT_TIMING_2);
    rt_timing_pop(RT_TIMING_1);
    return NULL;
}

START_TEST(a_parked_fiber_gains_nothing_and_may_move)
{
    rt_timing_fiber *fiber = rt_timing_fiber_new("task");
    rt_timing_fiber_switch(fiber);
    rt_timing_push(RT_TIMING_1);
    rt_timing_subject("request");
    rt_timing_start(RT_TIMING_2);
    run_for(3);
    rt_timing_fiber_switch(NULL);
    run_for(50);
    on_thread(finish_task, fiber);
    rt_timing_fiber_free(fiber);
    look();
    assert_row("temporary.1", 1, 7, 7);
    assert_row("temporary.2", 1, 7, 0);
    ck_assert_int_eq(row("temporary.1")->longest_ns, 7 * MS);
    ck_assert_int_eq(row("temporary.1")->wall_ns, 7 * MS);
    ck_assert_int_eq(subject_row("request")->total_ns, 7 * MS);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

START_TEST(the_resumers_zones_stand_still)
{
    rt_timing_fiber *fiber = rt_timing_fiber_new(NULL);
    rt_timing_push(RT_TIMING_1);
    run_for(1);
    rt_timing_fiber_switch(fiber);
    ck_assert_int_eq(rt_timing_depth(), 0);
    ck_assert_ptr_null(rt_timing_innermost());
    rt_timing_push(RT_TIMING_2);
    run_for(10);
    rt_timing_fiber_free(fiber);
    run_for(2);
    rt_timing_pop(RT_TIMING_1);
    look();
    assert_row("temporary.1", 1, 3, 3);
    ck_assert_int_eq(row("temporary.1")->longest_ns, 3 * MS);
    ck_assert_int_eq(path("temporary.2")->total_ns, 10 * MS);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

START_TEST(a_deep_fiber_freed_while_parked_keeps_its_time)
{
    rt_timing_fiber *fiber = rt_timing_fiber_new("deep");
    rt_timing_fiber_switch(fiber);
    for (int i = 0; i < 1000; i++)
        rt_timing_push(RT_TIMING_1);
    run_for(6);
    rt_timing_fiber_switch(NULL);
    run_for(50);
    rt_timing_fiber_free(fiber);
    rt_timing_fiber_free(NULL);
    look();
    assert_row("temporary.1", 1000, 6, 6);
    ck_assert_int_eq(row("temporary.1")->longest_ns, 6 * MS);
}
END_TEST

static void *take_running_fiber(void *fiber)
{
    rt_timing_fiber_switch(fiber);
    rt_timing_fiber_free(fiber);
    return NULL;
}

START_TEST(a_running_fiber_cannot_be_taken)
{
    rt_timing_fiber *fiber = rt_timing_fiber_new("mine");
    rt_timing_fiber_switch(fiber);
    rt_timing_push(RT_TIMING_1);
    on_thread(take_running_fiber, fiber);
    run_for(2);
    rt_timing_fiber_free(fiber);
    look();
    assert_row("temporary.1", 1, 2, 2);
    ck_assert_int_eq(problems("fiber-in-use"), 2);
}
END_TEST

void add_fibers_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "fibers");
    tcase_add_test(group, a_parked_fiber_gains_nothing_and_may_move);
    tcase_add_test(group, the_resumers_zones_stand_still);
    tcase_add_test(group, a_deep_fiber_freed_while_parked_keeps_its_time);
    tcase_add_test(group, a_running_fiber_cannot_be_taken);
}
