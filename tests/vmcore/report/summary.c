/* The summary line, its long form, and the numbers that they are made of. */
#include "render.h"
#include "report/number.h"

#include <errno.h>

static int add_role(rt_timing_snapshot *snapshot, unsigned roles, int64_t ns)
{
    int timer = sample_timer(snapshot, "work");
    snapshot->timers[timer].roles = roles;
    sample_zone(snapshot, -1, timer, ns, ns);
    return timer;
}

START_TEST(the_line_has_each_part)
{
    rt_timing_snapshot *snapshot = sample_run(606588000, 600 * MS);
    add_role(snapshot, RT_TIMING_ROLE_GC, 22500000);
    add_role(snapshot, RT_TIMING_ROLE_COMPILATION, 599640000);
    sample_counter(snapshot, "objects", RT_TIMING_ROLE_ALLOCATIONS, 2190000);
    sample_counter(snapshot, "bytes", RT_TIMING_ROLE_BYTES, 122216776);
    ck_assert_str_eq(render(snapshot, "summary"),
                     "0.606588 seconds (2.19 M allocations: 116.555 MiB, 3.75% gc time, "
                     "99.94% compilation time)\n");
}
END_TEST

START_TEST(zero_parts_are_left_out)
{
    rt_timing_snapshot *snapshot = sample_run(100 * MS, 95 * MS);
    add_role(snapshot, RT_TIMING_ROLE_GC, 0);
    sample_counter(snapshot, "objects", RT_TIMING_ROLE_ALLOCATIONS, 0);
    ck_assert_str_eq(render(snapshot, "summary"), "0.100000 seconds\n");
}
END_TEST

START_TEST(sleep_shows_the_cpu_time)
{
    ck_assert_str_eq(render(sample_run(100 * MS, 94 * MS), "summary"),
                     "0.100000 seconds (0.094000 seconds of CPU time)\n");
}
END_TEST

START_TEST(a_share_with_threads_names_its_denominator)
{
    rt_timing_snapshot *snapshot = sample_run(40 * MS, 160 * MS);
    snapshot->totals.threads = 4;
    add_role(snapshot, RT_TIMING_ROLE_COMPILATION, 60 * MS);
    ck_assert_str_eq(render(snapshot, "summary"),
                     "0.040000 seconds (37.50% compilation time, out "
                     "of 0.160000 seconds of CPU time on 4 threads)\n");
}
END_TEST

/* A compile runs from 0 to 30, and a measurement from 10 to 40: it sees no run begin. */
START_TEST(a_window_counts_a_zone_that_began_before_it)
{
    rt_timing_snapshot *snapshot = sample_run(30 * MS, 30 * MS);
    int compile = add_role(snapshot, RT_TIMING_ROLE_COMPILATION, 20 * MS);
    snapshot->timers[compile].count = 0;
    ck_assert_str_eq(render(snapshot, "summary"), "0.030000 seconds (66.67% compilation time)\n");
}
END_TEST

START_TEST(recompilation_is_a_share_of_compilation)
{
    rt_timing_snapshot *snapshot = sample_run(100 * MS, 100 * MS);
    add_role(snapshot, RT_TIMING_ROLE_COMPILATION, 30 * MS);
    add_role(snapshot, RT_TIMING_ROLE_COMPILATION | RT_TIMING_ROLE_RECOMPILATION, 10 * MS);
    sample_counter(snapshot, "objects", RT_TIMING_ROLE_ALLOCATIONS, 1);
    sample_counter(snapshot, "waits", RT_TIMING_ROLE_LOCK_CONFLICTS, 2);
    ck_assert_str_eq(render(snapshot, "summary"),
                     "0.100000 seconds (1 allocation, 2 lock conflicts, 40.00% compilation time: "
                     "25% of which was recompilation)\n");
}
END_TEST

START_TEST(wall_time_is_never_a_share_of_cpu_time)
{
    rt_timing_snapshot *snapshot = sample_run(100 * MS, 100 * MS);
    int pauses = sample_row(snapshot, "pauses", NULL, -1, RT_TIMING_UNKNOWN);
    snapshot->timers[pauses].roles = RT_TIMING_ROLE_GC;
    snapshot->timers[pauses].wall_ns = 7 * MS;
    ck_assert_str_eq(render(snapshot, "summary"),
                     "0.100000 seconds (0.007000 seconds of gc wall time)\n");

    snapshot = sample_named("wall");
    snapshot->timers[0].roles = RT_TIMING_ROLE_GC;
    ck_assert_str_eq(render(snapshot, "summary"),
                     "0.200000 seconds (30.00% gc time, out of 0.100000 seconds of wall time)\n");
}
END_TEST

START_TEST(a_table_from_text_has_a_summary)
{
    ck_assert_str_eq(render(sample_named("cacao"), "summary"),
                     "elapsed time unknown (1.000000 seconds of gc time, 1.000000 seconds of "
                     "compilation time)\n");
}
END_TEST

START_TEST(the_call_returns_as_snprintf_does)
{
    rt_timing_snapshot *snapshot = sample_run(MS, MS);
    char line[32];
    ck_assert_int_eq(rt_timing_summary(snapshot, "load", line, sizeof line), 22);
    ck_assert_str_eq(line, "load: 0.001000 seconds");
    ck_assert_int_eq(rt_timing_summary(snapshot, NULL, line, 6), 16);
    ck_assert_str_eq(line, "0.001");
    ck_assert_int_eq(rt_timing_summary(snapshot, "", NULL, 0), 16);
    ck_assert_int_eq(rt_timing_summary(NULL, "load", line, sizeof line), -1);
    ck_assert_int_eq(errno, EINVAL);
    ck_assert_str_eq(line, "");
    rt_timing_snapshot_free(snapshot);
}
END_TEST

START_TEST(the_long_form_has_every_role)
{
    rt_timing_snapshot *snapshot = sample_run(100 * MS, 100 * MS);
    int gc = add_role(snapshot, RT_TIMING_ROLE_GC | RT_TIMING_ROLE_GC_PAUSE, 10 * MS);
    snapshot->timers[gc].count = 3;
    rtt_snapshot_histogram(snapshot, gc, true)->longest_ns = 9 * MS;
    add_role(snapshot, RT_TIMING_ROLE_GC_MARK, 6 * MS);
    add_role(snapshot, RT_TIMING_ROLE_GC_SWEEP, 3 * MS);
    add_role(snapshot, RT_TIMING_ROLE_GC_SAFEPOINT, 1000);
    sample_counter(snapshot, "full", RT_TIMING_ROLE_FULL_GC, 2);
    sample_counter(snapshot, "heap limit", RT_TIMING_ROLE_FULL_GC_REASON, 2);
    sample_counter(snapshot, "asked for", RT_TIMING_ROLE_FULL_GC_REASON, 0);
    sample_counter(snapshot, "bytes", RT_TIMING_ROLE_BYTES, 2048);
    assert_contains(render(snapshot, "long"),
                    "0.100000 seconds (2.000 KiB allocated, 10.00% gc time)\n"
                    "elapsed time:              100.000 ms\n"
                    "CPU time:                  100.000 ms\n"
                    "gc time:                    10.000 ms   10.00%\n"
                    "  mark:                      6.000 ms    6.00%\n"
                    "  sweep:                     3.000 ms    3.00%\n"
                    "gc pauses:                          3\n"
                    "  time in pauses:           20.000 ms  (wall)\n"
                    "  longest pause:             9.000 ms  (wall)\n"
                    "time to safepoint:           2.000 us  (wall)\n"
                    "full collections:                   2\n"
                    "  heap limit:                       2\n"
                    "bytes allocated:                 2048\n");
}
END_TEST

static void assert_number(struct rtt_number number, const char *text)
{
    ck_assert_str_eq(number.text, text);
}

START_TEST(numbers_round_into_the_next_unit)
{
    assert_number(rtt_decimal(999999500, RTT_SECOND, 6), "1.000000");
    assert_number(rtt_decimal(INT64_MAX, RTT_SECOND, 9), "9223372036.854775807");
    assert_number(rtt_decimal(INT64_MIN, 1, 0), "-9223372036854775808");
    assert_number(rtt_quantity(999), "999");
    assert_number(rtt_quantity(999994), "999.99 k");
    assert_number(rtt_quantity(999995), "1.00 M");
    assert_number(rtt_duration(999999500), "1.000 s");
    assert_number(rtt_size(1023), "1023 bytes");
    assert_number(rtt_size(-1536), "-1.500 KiB");
    assert_number(rtt_share(5, 0, 1), "0.0%");
    assert_number(rtt_share(RT_TIMING_UNKNOWN, 5, 1), "-");
}
END_TEST

void add_summary_tests(Suite *suite)
{
    TCase *group = add_case(suite, "summary");
    tcase_add_test(group, the_line_has_each_part);
    tcase_add_test(group, zero_parts_are_left_out);
    tcase_add_test(group, sleep_shows_the_cpu_time);
    tcase_add_test(group, a_share_with_threads_names_its_denominator);
    tcase_add_test(group, a_window_counts_a_zone_that_began_before_it);
    tcase_add_test(group, recompilation_is_a_share_of_compilation);
    tcase_add_test(group, wall_time_is_never_a_share_of_cpu_time);
    tcase_add_test(group, a_table_from_text_has_a_summary);
    tcase_add_test(group, the_call_returns_as_snprintf_does);
    tcase_add_test(group, the_long_form_has_every_role);
    tcase_add_test(group, numbers_round_into_the_next_unit);
}
