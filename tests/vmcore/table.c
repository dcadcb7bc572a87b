/* The CACAO interface. */
#include "core.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

static void stamp_for(int index, int64_t ns)
{
    struct timespec start, end;
    RT_TIMING_GET_TIME(start)
    fake.cpu_ns += ns;
    RT_TIMING_GET_TIME(end);
    RT_TIMING_TIME_DIFF(start, end, index)
}

static int count_lines(const char *text)
{
    int lines = 0;
    for (; (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}

START_TEST(the_table_has_its_layout)
{
    stamp_for(RT_TIMING_JIT_PARSE, 1500);
    stamp_for(RT_TIMING_JIT_TOTAL, 6000);
    stamp_for(RT_TIMING_4, 12 * MS);
    const char *table = printed(NULL);
    ck_assert_ptr_eq(strstr(table, "           0 usec   0% checks at beginning\n"
                                   "           1 usec  25% parse\n"),
                     table);
    ck_assert_ptr_nonnull(strstr(table, "           6 usec      total compile time\n\n"
                                        "           0 usec   0% link: resolve super"));
    ck_assert_str_eq(strstr(table, "       12000"), "       12000 usec      temporary timer 4\n\n");
    ck_assert_int_eq(count_lines(table), 60 + 9);
}
END_TEST

START_TEST(disabled_subsystems_leave_the_table)
{
    ck_assert_int_eq(rt_timing_enable("-replace,-gc"), 0);
    stamp_for(RT_TIMING_GC_MARK, MS);
    ck_assert_int_eq(count_lines(printed(NULL)), 60 - 8 + 7);
    rt_timing_enable("+gc");
    ck_assert_ptr_nonnull(strstr(printed(NULL), " 0 usec   0% gc: marking phase"));
}
END_TEST

START_TEST(sums_keep_their_nanoseconds)
{
    for (int i = 0; i < 1000000; i++)
        stamp_for(RT_TIMING_NEW_OBJECT, 400);
    ck_assert_ptr_nonnull(strstr(printed(NULL), " 400000 usec      builtin_new time"));
    look();
    assert_row("new.object", 1000000, 400, 0);
    ck_assert_int_eq(row("new.object")->wall_ns, RT_TIMING_UNKNOWN);
}
END_TEST

START_TEST(a_stamp_feeds_its_own_row_only)
{
    stamp_for(RT_TIMING_JIT_PARSE, 3 * MS);
    look();
    ck_assert_int_eq(row("jit.parse")->table_ns, 3 * MS);
    ck_assert_int_eq(row("jit.total")->table_ns, 0);
}
END_TEST

START_TEST(differences_borrow_from_the_seconds)
{
    struct timespec a = {1, 999999000}, b = {3, 1500};
    ck_assert_int_eq(rt_timing_diff_usec(&a, &b), 1000002);
    ck_assert_int_eq(rt_timing_diff_usec(&b, &a), -1000002);
}
END_TEST

START_TEST(misuse_is_counted_and_changes_no_sum)
{
    struct timespec a = {5, 0}, b = {6, 0}, unset = {LONG_MIN, LONG_MAX};
    const int bad[] = {-1, RT_TIMING_N, RT_TIMING_MAX_TIMERS, INT_MIN, INT_MAX};
    for (int i = 0; i < 5; i++)
        rt_timing_time_diff(&a, &b, bad[i]);
    rt_timing_time_diff(&a, &b, RT_TIMING_1);
    rt_timing_time_diff(&b, &a, RT_TIMING_1);
    rt_timing_time_diff(&a, &unset, RT_TIMING_1);
    rt_timing_time_diff(NULL, &a, RT_TIMING_1);
    rt_timing_gettime(NULL);
    look();
    assert_row("temporary.1", 1, 1000, 0);
    ck_assert_int_eq(problems("bad-index"), 5);
    ck_assert_int_eq(problems("negative-interval"), 2);
    ck_assert_int_eq(problems("bad-argument"), 2);
    ck_assert_ptr_nonnull(strstr(printed(NULL), "which no timer has: -1"));
    ck_assert_ptr_nonnull(strstr(printed(NULL), "interval: temporary.1"));
}
END_TEST

START_TEST(a_clock_that_steps_back_gives_zero)
{
    run_for(1000);
    rt_timing_push(RT_TIMING_1);
    stamp_for(RT_TIMING_2, -10 * MS);
    rt_timing_pop(RT_TIMING_1);
    look();
    assert_row("temporary.1", 1, 0, 0);
    assert_row("temporary.2", 1, 0, 0);
}
END_TEST

START_TEST(a_failing_clock_stands_still_and_is_named)
{
    zone_for(RT_TIMING_1, 2);
    fake.fails = true;
    errno = EDOM;
    zone_for(RT_TIMING_1, 5);
    stamp_for(RT_TIMING_2, MS);
    ck_assert_int_eq(errno, EDOM);
    fake.fails = false;
    look();
    assert_row("temporary.1", 2, 2, 2);
    ck_assert_int_eq(problems("clock-failed"), 4);
}
END_TEST

START_TEST(added_figures_may_be_unknown_and_never_wrap)
{
    rt_timing_add(RT_TIMING_1, 5 * MS, 7 * MS, 2);
    rt_timing_add(RT_TIMING_2, -1, 7 * MS, -1);
    rt_timing_add(RT_TIMING_3, INT64_MAX, 0, 1);
    rt_timing_add(RT_TIMING_3, INT64_MAX, 0, 1);
    look();
    assert_row("temporary.1", 2, 5, 0);
    ck_assert_int_eq(row("temporary.1")->longest_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(row("temporary.2")->wall_ns, 7 * MS);
    ck_assert_int_eq(row("temporary.2")->total_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(row("temporary.2")->count, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(row("temporary.3")->total_ns, INT64_MAX);
}
END_TEST

START_TEST(a_load_inside_a_load_is_counted_once)
{
    rt_timing_push(RT_TIMING_LOAD_TOTAL);
    zone_for(RT_TIMING_LOAD_CPOOL, 2);
    rt_timing_push(RT_TIMING_LOAD_SETUP);
    run_for(1);
    rt_timing_push(RT_TIMING_LOAD_TOTAL);
    zone_for(RT_TIMING_LOAD_CPOOL, 3);
    run_for(1);
    zone_for(RT_TIMING_LOAD_SETUP, 2);
    rt_timing_unwind(1);
    run_for(1);
    rt_timing_pop(RT_TIMING_LOAD_TOTAL);
    look();
    ck_assert_int_eq(row("load.total")->table_ns, 10 * MS);
    ck_assert_int_eq(row("load.cpool")->table_ns, 5 * MS);
    ck_assert_int_eq(row("load.setup")->table_ns, 4 * MS);
    assert_row("load.setup", 2, 7, 3);
}
END_TEST

START_TEST(a_total_gets_its_rows_time_without_a_push)
{
    rt_timing_push(RT_TIMING_JIT_PARSE);
    zone_for(RT_TIMING_LINK_OFFSETS, 3);
    zone_for(RT_TIMING_GC_ALLOC, 2);
    zone_for(RT_TIMING_JIT_CODEGEN, 4);
    rt_timing_pop(RT_TIMING_JIT_PARSE);
    look();
    ck_assert_int_eq(row("jit.total")->table_ns, 9 * MS);
    ck_assert_int_eq(row("jit.parse")->table_ns, 5 * MS);
    ck_assert_int_eq(row("link.total")->table_ns, 3 * MS);
    ck_assert_int_eq(row("gc.alloc")->table_ns, 2 * MS);
    ck_assert_int_eq(row("gc.total")->table_ns, 0);
}
END_TEST

START_TEST(a_total_that_is_never_pushed_has_its_rows_time)
{
    rt_timing_timer_role(RT_TIMING_GC_TOTAL, RT_TIMING_ROLE_GC_PAUSE);
    rt_timing_push(RT_TIMING_GC_MARK);
    run_for(3);
    wait_for(4);
    rt_timing_next(RT_TIMING_GC_COMPACT);
    run_for(2);
    rt_timing_pop(RT_TIMING_GC_COMPACT);
    look();
    assert_row("gc.total", RT_TIMING_UNKNOWN, 5, 0);
    ck_assert_int_eq(row("gc.total")->wall_ns, 9 * MS);
    ck_assert_int_eq(row("gc.total")->longest_ns, RT_TIMING_UNKNOWN);
    assert_row("jit.total", 0, 0, 0);

    rt_timing_reset();
    zone_for(RT_TIMING_GC_TOTAL, 1);
    look();
    assert_row("gc.total", 1, 1, 1);
}
END_TEST

void add_table_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "table");
    tcase_add_test(group, the_table_has_its_layout);
    tcase_add_test(group, disabled_subsystems_leave_the_table);
    tcase_add_test(group, sums_keep_their_nanoseconds);
    tcase_add_test(group, a_stamp_feeds_its_own_row_only);
    tcase_add_test(group, differences_borrow_from_the_seconds);
    tcase_add_test(group, misuse_is_counted_and_changes_no_sum);
    tcase_add_test(group, a_clock_that_steps_back_gives_zero);
    tcase_add_test(group, a_failing_clock_stands_still_and_is_named);
    tcase_add_test(group, added_figures_may_be_unknown_and_never_wrap);
    tcase_add_test(group, a_load_inside_a_load_is_counted_once);
    tcase_add_test(group, a_total_that_is_never_pushed_has_its_rows_time);
    tcase_add_test(group, a_total_gets_its_rows_time_without_a_push);
}
