#include "core.h"

#include <setjmp.h>
#include <string.h>

static int a, b, c;

static void make_timers(void)
{
    a = rt_timing_timer("a");
    b = rt_timing_timer("b");
    c = rt_timing_timer("c");
}

START_TEST(selves_and_the_rest_make_up_the_run)
{
    run_for(4);
    rt_timing_push(a);
    run_for(40);
    zone_for(b, 20);
    rt_timing_pop(a);
    zone_for(c, 30);
    run_for(6);
    look();
    assert_row("a", 1, 60, 40);
    assert_row("b", 1, 20, 20);
    assert_row("c", 1, 30, 30);
    ck_assert_int_eq(totals()->unattributed_ns, 10 * MS);
    ck_assert_int_eq(path("a/b")->total_ns, 20 * MS);
    ck_assert_ptr_null(path("b"));
}
END_TEST

START_TEST(recursion_is_counted_once)
{
    for (int i = 0; i < 5; i++)
        rt_timing_push(a);
    zone_for(b, 8);
    rt_timing_unwind(0);
    look();
    assert_row("a", 5, 8, 0);
}
END_TEST

START_TEST(waiting_shows_in_wall_time_only)
{
    rt_timing_push(a);
    wait_for(7);
    rt_timing_push(b);
    run_for(2);
    wait_for(30);
    rt_timing_unwind(0);
    zone_for(b, 5);
    look();
    assert_row("b", 2, 7, 7);
    ck_assert_int_eq(row("a")->wall_ns, 39 * MS);
    ck_assert_int_eq(row("a")->self_wall_ns, 7 * MS);
    ck_assert_int_eq(row("b")->wall_ns, 37 * MS);
    ck_assert_int_eq(row("b")->longest_ns, 5 * MS);
}
END_TEST

START_TEST(next_reads_the_clock_once)
{
    {
        RT_TIMING_ZONE(a);
        run_for(1);
        long reads = fake.reads;
        rt_timing_next(b);
        ck_assert_int_eq(fake.reads, reads + 1);
        run_for(2);
    }
    ck_assert_int_eq(rt_timing_depth(), 0);
    look();
    assert_row("a", 1, 1, 1);
    assert_row("b", 1, 2, 2);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

START_TEST(a_longjmp_is_unwound)
{
    static jmp_buf back;
    static int depth;
    rt_timing_push(a);
    depth = rt_timing_depth();
    if (!setjmp(back)) {
        run_for(2);
        rt_timing_push(b);
        run_for(3);
        longjmp(back, 1);
    }
    rt_timing_unwind(depth);
    run_for(4);
    rt_timing_pop(a);
    look();
    assert_row("a", 1, 9, 6);
    assert_row("b", 1, 3, 3);
    ck_assert_int_eq(rt_timing_depth(), 0);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

START_TEST(a_stray_pop_is_named_and_harmless)
{
    rt_timing_pop(a);
    zone_for(a, 5);
    look();
    assert_row("a", 1, 5, 5);
    ck_assert_int_eq(problems(NULL), 1);
    ck_assert_ptr_nonnull(strstr(printed("table"), "not open: a"));
}
END_TEST

START_TEST(a_mismatched_pop_unwinds_to_its_zone)
{
    rt_timing_push(a);
    rt_timing_push(b);
    rt_timing_push(c);
    run_for(1);
    rt_timing_pop(b);
    ck_assert_int_eq(rt_timing_depth(), 1);
    rt_timing_pop(c);
    ck_assert_str_eq(rt_timing_innermost(), "a");
    look();
    ck_assert_int_eq(problems("mismatched-pop"), 1);
    ck_assert_int_eq(problems("stray-pop"), 1);
}
END_TEST

START_TEST(a_bad_zone_keeps_the_stack_balanced)
{
    rt_timing_push(a);
    rt_timing_push(-1);
    run_for(3);
    rt_timing_pop(-1);
    rt_timing_pop(a);
    look();
    assert_row("a", 1, 3, 3);
    ck_assert_int_eq(problems(NULL), 1);
}
END_TEST

START_TEST(a_disabled_zone_reads_no_clock)
{
    rt_timing_enable("-a");
    long reads = fake.reads;
    for (int i = 0; i < 1000; i++) {
        zone_for(a, 1);
        rt_timing_start(a);
        rt_timing_stop(a);
    }
    ck_assert_int_eq(fake.reads, reads);
    look();
    assert_row("a", 0, 0, 0);
}
END_TEST

START_TEST(switching_an_open_zone_is_no_misuse)
{
    rt_timing_push(a);
    rt_timing_enable("-a");
    rt_timing_push(a);
    run_for(1);
    rt_timing_enable("+a");
    rt_timing_pop(a);
    run_for(2);
    rt_timing_enable("-a");
    rt_timing_pop(a);
    run_for(4);
    look();
    assert_row("a", 1, 3, 3);
    ck_assert_int_eq(problems(NULL), 0);
    ck_assert_int_eq(rt_timing_depth(), 0);
}
END_TEST

START_TEST(a_report_includes_open_zones_and_changes_nothing)
{
    rt_timing_push(a);
    run_for(7);
    look();
    assert_row("a", 1, 7, 7);
    run_for(1);
    rt_timing_pop(a);
    look();
    assert_row("a", 1, 8, 8);
    ck_assert_int_eq(row("a")->longest_ns, 8 * MS);
}
END_TEST

START_TEST(zones_past_the_depth_limit_are_counted_and_balanced)
{
    enum { DEPTH = RT_TIMING_MAX_DEPTH + 100 };
    for (int i = 0; i < DEPTH; i++) {
        rt_timing_push(a);
        run_for(1);
    }
    ck_assert_int_eq(rt_timing_depth(), DEPTH);
    for (int i = 0; i < DEPTH; i++)
        rt_timing_pop(a);
    zone_for(b, 2);
    look();
    assert_row("a", RT_TIMING_MAX_DEPTH, DEPTH, DEPTH);
    ck_assert_int_eq(path("b")->total_ns, 2 * MS);
    ck_assert_int_eq(problems("too-deep"), 100);
    ck_assert_int_eq(problems(NULL), 100);
}
END_TEST

START_TEST(paths_past_the_bound_fold_and_flat_figures_stay_exact)
{
    rt_timing_limit_paths(0);
    zone_for(b, 1);
    rt_timing_push(a);
    rt_timing_push(b);
    run_for(2);
    zone_for(a, 4);
    zone_for(c, 8);
    for (int ended = 0; ended < 2; ended++) {
        look();
        assert_row("a", 2, 14, 4);
        assert_row("b", 2, 15, 3);
        assert_row("c", 1, 8, 8);
        ck_assert_ptr_null(path("a/b"));
        ck_assert_int_eq(path("a/?")->total_ns, 14 * MS);
        ck_assert_int_eq(path("a/?")->count, 3);
        rt_timing_unwind(0);
    }
}
END_TEST

START_TEST(a_zone_says_where_it_is)
{
    ck_assert_ptr_null(rt_timing_innermost());
    const int line = __LINE__ + 1;
    RT_TIMING_ZONE(a);
    look();
    ck_assert_int_eq(row("a")->location.line, line);
    ck_assert_str_eq(row("a")->location.file, __FILE__);
    ck_assert_str_eq(row("a")->location.function, __func__);
    ck_assert_ptr_null(row("b")->location.file);
}
END_TEST

static void *compile_for_15_of_40(void *unused)
{
    run_for(10);
    zone_for(a, 15);
    run_for(15);
    return unused;
}

START_TEST(shares_are_of_all_threads_time)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = start_thread(compile_for_15_of_40, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    const rt_timing_snapshot *snapshot = look();
    assert_row("a", 4, 60, 60);
    ck_assert_int_eq(totals()->cpu_ns, 160 * MS);
    ck_assert_int_eq(totals()->threads, 4);
    ck_assert_int_eq(rt_timing_snapshot_thread(snapshot, 3)->unattributed_ns, 25 * MS);
    ck_assert_ptr_nonnull(strstr(printed("tree"), "37.5%"));
}
END_TEST

static void *meet_inside_a_zone(void *barrier)
{
    rt_timing_push(a);
    pthread_barrier_wait(barrier);
    run_for(10);
    return NULL;
}

START_TEST(two_threads_share_a_timer_and_may_end_inside_it)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t other = start_thread(meet_inside_a_zone, &barrier);
    on_thread(meet_inside_a_zone, &barrier);
    pthread_join(other, NULL);
    on_thread(compile_for_15_of_40, NULL);
    look();
    assert_row("a", 3, 35, 35);
    ck_assert_ptr_null(path("a/a"));
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

static void go_on_in_child(void)
{
    run_for(2);
    rt_timing_stop(c);
    rt_timing_pop(b);
    run_for(1);
    look();
    assert_row("a", 0, 3, 1);
    assert_row("b", 0, 2, 2);
    assert_row("c", 0, 2, 0);
    ck_assert_int_eq(totals()->cpu_ns, 3 * MS);
    ck_assert_int_eq(totals()->threads, 1);
    ck_assert_int_eq(problems(NULL), 0);
}

START_TEST(a_forked_child_starts_from_zero_with_its_zones_open)
{
    on_thread(compile_for_15_of_40, NULL);
    rt_timing_pop(a);
    rt_timing_push(a);
    rt_timing_push(b);
    rt_timing_start(c);
    run_for(50);
    in_child(go_on_in_child);
    look();
    assert_row("b", 1, 50, 50);
}
END_TEST

void add_zones_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "zones");
    tcase_add_checked_fixture(group, make_timers, NULL);
    tcase_add_test(group, selves_and_the_rest_make_up_the_run);
    tcase_add_test(group, recursion_is_counted_once);
    tcase_add_test(group, waiting_shows_in_wall_time_only);
    tcase_add_test(group, next_reads_the_clock_once);
    tcase_add_test(group, a_longjmp_is_unwound);
    tcase_add_test(group, a_stray_pop_is_named_and_harmless);
    tcase_add_test(group, a_mismatched_pop_unwinds_to_its_zone);
    tcase_add_test(group, a_bad_zone_keeps_the_stack_balanced);
    tcase_add_test(group, a_disabled_zone_reads_no_clock);
    tcase_add_test(group, switching_an_open_zone_is_no_misuse);
    tcase_add_test(group, a_report_includes_open_zones_and_changes_nothing);
    tcase_add_test(group, zones_past_the_depth_limit_are_counted_and_balanced);
    tcase_add_test(group, paths_past_the_bound_fold_and_flat_figures_stay_exact);
    tcase_add_test(group, a_zone_says_where_it_is);
    tcase_add_test(group, shares_are_of_all_threads_time);
    tcase_add_test(group, two_threads_share_a_timer_and_may_end_inside_it);
    tcase_add_test(group, a_forked_child_starts_from_zero_with_its_zones_open);
}
