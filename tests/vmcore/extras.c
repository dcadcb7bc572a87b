/* Counters, histograms, subjects and samples. */
#include "core.h"

#include <string.h>

static void *allocate_on_thread(void *counter)
{
    rt_timing_counter_add(*(int *)counter, 7);
    return NULL;
}

START_TEST(counters_add_up_and_gauges_keep_their_peak)
{
    int bytes = rt_timing_counter("allocated", RT_TIMING_BYTES);
    int heap = rt_timing_gauge("heap", RT_TIMING_BYTES);
    ck_assert_int_eq(rt_timing_counter("allocated", RT_TIMING_BYTES), bytes);
    ck_assert_int_lt(rt_timing_gauge("allocated", RT_TIMING_BYTES), 0);
    rt_timing_counter_add(bytes, 5);
    on_thread(allocate_on_thread, &bytes);
    rt_timing_gauge_set(heap, 90);
    rt_timing_counter_add(heap, 10);
    rt_timing_counter_add(heap, -60);
    rt_timing_gauge_set(bytes, 1);
    rt_timing_counter_add(2, 1);
    look();
    ck_assert_int_eq(counter_row("allocated")->value, 12);
    ck_assert_int_eq(counter_row("heap")->value, 40);
    ck_assert_int_eq(counter_row("heap")->peak, 100);
    ck_assert_int_eq(problems("bad-counter"), 2);
}
END_TEST

START_TEST(bytes_go_to_the_innermost_zone)
{
    int bytes = rt_timing_counter("allocated", RT_TIMING_BYTES);
    ck_assert_int_eq(rt_timing_counter_role(bytes, RT_TIMING_ROLE_BYTES), 0);
    rt_timing_counter_add(bytes, 1);
    rt_timing_push(RT_TIMING_1);
    look();
    ck_assert_int_eq(row("temporary.1")->bytes, RT_TIMING_UNKNOWN);
    rt_timing_columns(RT_TIMING_COLUMN_BYTES);
    rt_timing_counter_add(bytes, 20);
    rt_timing_push(RT_TIMING_2);
    rt_timing_counter_add(bytes, 300);
    look();
    ck_assert_int_eq(row("temporary.1")->bytes, 20);
    ck_assert_int_eq(row("temporary.2")->bytes, 300);
    ck_assert_int_eq(totals()->bytes, 321);
}
END_TEST

static void *run_1_to_50_after(void *first)
{
    for (int ms = 1; ms <= 50; ms++)
        zone_for(RT_TIMING_1, *(int *)first + ms);
    return NULL;
}

static void assert_near(int64_t ns, int64_t ms)
{
    ck_assert_int_le(llabs(ns - ms * MS), ms * MS * 32 / 1000);
}

START_TEST(histograms_merge_over_threads)
{
    rt_timing_timer_options(RT_TIMING_1, RT_TIMING_HISTOGRAM);
    ck_assert_int_ne(rt_timing_timer_options(RT_TIMING_1, RT_TIMING_WALL_HISTOGRAM), 0);
    run_1_to_50_after(&(int){0});
    on_thread(run_1_to_50_after, &(int){50});
    look();
    const rt_timing_histogram *histogram = row("temporary.1")->histogram;
    assert_near(rt_timing_percentile(histogram, 0), 1);
    assert_near(rt_timing_percentile(histogram, 50), 50);
    assert_near(rt_timing_percentile(histogram, 99), 99);
    ck_assert_int_eq(rt_timing_percentile(histogram, 100), 100 * MS);
    ck_assert_int_eq(rt_timing_percentile(row("temporary.2")->histogram, 50), RT_TIMING_UNKNOWN);
}
END_TEST

START_TEST(a_pause_is_wall_time)
{
    rt_timing_timer_role(RT_TIMING_GC_TOTAL, RT_TIMING_ROLE_GC_PAUSE);
    rt_timing_push(RT_TIMING_GC_TOTAL);
    run_for(1);
    wait_for(8);
    rt_timing_pop(RT_TIMING_GC_TOTAL);
    rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_PROCESS);
    rt_timing_add(RT_TIMING_GC_TOTAL, -1, 4 * MS, 1);
    look_at(rt_timing_measure_end(measurement));
    assert_near(rt_timing_percentile(row("gc.total")->histogram, 100), 4);
    look();
    ck_assert_int_eq(rt_timing_percentile(row("gc.total")->histogram, 100), 9 * MS);
}
END_TEST

static void work_on(const char *prefix, int number, int64_t ms)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_TOTAL);
    RT_TIMING_SUBJECT("%s%d", prefix, number);
    run_for(ms);
}

START_TEST(a_subject_leaves_out_those_inside_it)
{
    rt_timing_push(RT_TIMING_LOAD_TOTAL);
    rt_timing_subject("renamed");
    rt_timing_subject("Child");
    zone_for(RT_TIMING_LOAD_CPOOL, 4);
    work_on("Parent", 1, 6);
    rt_timing_pop(RT_TIMING_LOAD_TOTAL);
    rt_timing_subject("no zone");
    look();
    ck_assert_int_eq(subject_row("Child")->total_ns, 4 * MS);
    ck_assert_int_eq(subject_row("Parent1")->total_ns, 6 * MS);
    ck_assert_ptr_null(subject_row("renamed"));
    ck_assert_int_eq(problems("no-zone"), 1);
}
END_TEST

START_TEST(the_costliest_subjects_outlast_any_number_of_others)
{
    for (int i = 0; i < 50000; i++) {
        work_on("cheap", i, 2);
        if (i > 1000 && i % 10 == 0)
            work_on("frequent", 0, 1);
        if (i == 500)
            work_on("once", 0, 9);
    }
    ck_assert_ptr_null(rt_timing_snapshot_subject(look(), 128));
    ck_assert_int_eq(subject_row("once0")->total_ns, 9 * MS);
    ck_assert_int_ge(row("load.total")->subject_floor_ns, 2 * MS);
    ck_assert_int_gt(subject_row("frequent0")->count, 4800);
    ck_assert_int_eq(subject_row("frequent0")->total_ns, subject_row("frequent0")->count * MS);
}
END_TEST

START_TEST(a_long_subject_is_cut_between_characters)
{
    char key[400] = "";
    for (int i = 0; i < 150; i++)
        memcpy(key + 2 * i, "\xc3\xa9", 3);
    work_on(key, 0, 1);
    key[254] = '\0';
    look();
    ck_assert_ptr_nonnull(subject_row(key));
}
END_TEST

START_TEST(samples_give_exact_counts_and_a_marked_estimate)
{
    for (int ms = 1; ms <= 3; ms += 2) {
        int64_t begin = rt_timing_sample_begin();
        run_for(ms);
        rt_timing_sample_end(RT_TIMING_NEW_OBJECT, begin);
        run_for(99 * ms);
        rt_timing_sample_skip(RT_TIMING_NEW_OBJECT, 99);
    }
    zone_for(RT_TIMING_NEW_OBJECT, 50);
    look();
    assert_row("new.object", 201, 100 * 1 + 100 * 2 + 50, 50);
    ck_assert_int_eq(row("new.object")->estimated_ns, 300 * MS);
    ck_assert_int_eq(row("new.object")->longest_ns, RT_TIMING_UNKNOWN);
}
END_TEST

START_TEST(rows_that_divide_the_process_have_self_time)
{
    int part = rt_timing_timer("part");
    rt_timing_timer_options(part, RT_TIMING_ADDS_TO_SELF);
    zone_for(RT_TIMING_JIT_PARSE, 2);
    run_for(5);
    rt_timing_add(part, 3 * MS, RT_TIMING_UNKNOWN, 1);
    look();
    assert_row("part", 1, 3, 3);
    ck_assert_int_eq(row("part")->self_wall_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(totals()->cpu_ns, 7 * MS);
    ck_assert_int_eq(totals()->unattributed_ns, 2 * MS);
    ck_assert_int_eq(totals()->threads, 1);

    rt_timing_add(part, 10 * MS, RT_TIMING_UNKNOWN, 1);
    look();
    assert_row("part", 2, 13, 13);
    ck_assert_int_eq(totals()->cpu_ns, 15 * MS);
    ck_assert_int_eq(totals()->unattributed_ns, 0);
    ck_assert_int_eq(totals()->threads, RT_TIMING_UNKNOWN);
}
END_TEST

void add_extras_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "extras");
    tcase_add_test(group, counters_add_up_and_gauges_keep_their_peak);
    tcase_add_test(group, bytes_go_to_the_innermost_zone);
    tcase_add_test(group, histograms_merge_over_threads);
    tcase_add_test(group, a_pause_is_wall_time);
    tcase_add_test(group, a_subject_leaves_out_those_inside_it);
    tcase_add_test(group, the_costliest_subjects_outlast_any_number_of_others);
    tcase_add_test(group, a_long_subject_is_cut_between_characters);
    tcase_add_test(group, samples_give_exact_counts_and_a_marked_estimate);
    tcase_add_test(group, rows_that_divide_the_process_have_self_time);
}
