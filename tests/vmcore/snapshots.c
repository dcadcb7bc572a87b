/* Snapshots as values, the reset, and measurements. */
#include "core.h"
#include "snapshot/snapshot.h"

#include <errno.h>
#include <string.h>

static void task(void)
{
}

static void do_some_of_everything(int64_t ms)
{
    RT_TIMING_ZONE(rt_timing_timer("outer"));
    rt_timing_subjectf("took %d", (int)ms);
    zone_for(rt_timing_timer("inner"), ms);
    rt_timing_counter_add(rt_timing_counter("items", RT_TIMING_COUNT), ms);
    rt_timing_gauge_set(rt_timing_gauge("level", RT_TIMING_COUNT), ms);
    rt_timing_task_record(task, 0, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, ms * MS);
    rt_timing_stop(rt_timing_timer("inner"));
}

START_TEST(subtracting_and_merging_undo_each_other)
{
    do_some_of_everything(9);
    zone_for(rt_timing_timer("early"), 1);
    rt_timing_snapshot *earlier = rt_timing_snapshot_take();
    do_some_of_everything(4);
    rt_timing_snapshot *later = rt_timing_snapshot_take();

    const rt_timing_snapshot *change = look_at(rt_timing_snapshot_subtract(later, earlier));
    assert_row("outer", 1, 4, 0);
    ck_assert_int_eq(row("inner")->longest_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(path("outer/inner")->self_ns, 4 * MS);
    ck_assert_ptr_null(path("early"));
    ck_assert_ptr_null(subject_row("took 9"));
    ck_assert_int_eq(counter_row("items")->value, 4);
    ck_assert_int_eq(counter_row("level")->value, -5);
    ck_assert_int_eq(rt_timing_snapshot_task(change, 0)->total_ns, 4 * MS);
    ck_assert_int_eq(rt_timing_snapshot_thread(change, 0)->cpu_ns, 4 * MS);
    ck_assert_int_eq(problems("stray-stop"), 1);

    const rt_timing_snapshot *sum = look_at(rt_timing_snapshot_merge(earlier, change));
    rt_timing_snapshot_free(earlier);
    rt_timing_snapshot_free(later);
    assert_row("outer", 2, 13, 0);
    ck_assert_int_eq(totals()->cpu_ns, 14 * MS);
    ck_assert_int_eq(path("outer/inner")->count, 2);
    ck_assert_int_eq(subject_row("took 4")->total_ns, 4 * MS);
    ck_assert_int_eq(counter_row("items")->value, 13);
    ck_assert_int_eq(rt_timing_snapshot_task(sum, 0)->count, 2);
    ck_assert_int_eq(problems("stray-stop"), 2);
}
END_TEST

START_TEST(cpu_time_and_wall_time_are_never_combined)
{
    rt_timing_snapshot *wall = rt_timing_snapshot_take();
    wall->totals.clock = "wall";
    ck_assert_ptr_null(rt_timing_snapshot_merge(look(), wall));
    ck_assert_int_eq(errno, EINVAL);
    ck_assert_ptr_null(rt_timing_snapshot_subtract(wall, look()));
    rt_timing_snapshot_free(wall);
}
END_TEST

START_TEST(a_hosts_timer_is_not_taken_for_the_cacao_row)
{
    zone_for(rt_timing_timer("gc.mark"), 3);
    rt_timing_snapshot *own_only = rt_timing_snapshot_take();
    zone_for(RT_TIMING_GC_MARK, 50);
    rt_timing_snapshot *both = rt_timing_snapshot_take();
    look_at(rt_timing_snapshot_subtract(both, own_only));
    assert_row("gc.mark", 1, 50, 50);
    assert_row("gc.mark#2", 0, 0, 0);
    look_at(rt_timing_snapshot_merge(own_only, both));
    assert_row("gc.mark", 2, 6, 6);
    assert_row("gc.mark#2", 1, 50, 50);
    rt_timing_snapshot_free(own_only);
    rt_timing_snapshot_free(both);
}
END_TEST

START_TEST(merging_keeps_only_the_costliest_subjects)
{
    zone_for(rt_timing_timer("compile"), 1);
    rt_timing_snapshot *sum = rt_timing_snapshot_take();
    for (int i = 0; i < 10000; i++) {
        char key[32];
        snprintf(key, sizeof key, "file%d", i);
        rt_timing_snapshot *one = rtt_snapshot_new();
        rtt_snapshot_add_timer(one, "compile", NULL);
        rtt_snapshot_subject(one, 0, key)->total_ns = i == 17 ? MS : i;
        int error = rtt_snapshot_merge_into(sum, one);
        rt_timing_snapshot_free(one);
        ck_assert_int_eq(error, 0);
    }
    ck_assert_int_lt(look_at(sum)->subject_count, 5000);
    ck_assert_int_eq(subject_row("file17")->total_ns, MS);
}
END_TEST

START_TEST(a_reset_starts_again_inside_open_zones)
{
    do_some_of_everything(9);
    rt_timing_gauge_set(rt_timing_gauge("level", RT_TIMING_COUNT), 2);
    rt_timing_push(RT_TIMING_1);
    run_for(5);
    ck_assert_int_eq(rt_timing_reset(), 0);
    do_some_of_everything(4);
    rt_timing_pop(RT_TIMING_1);
    look();
    assert_row("inner", 1, 4, 4);
    assert_row("temporary.1", 0, 4, 0);
    ck_assert_int_eq(row("inner")->longest_ns, 4 * MS);
    ck_assert_int_eq(counter_row("level")->value, 4);
    ck_assert_int_eq(counter_row("level")->peak, 4);
    ck_assert_int_eq(totals()->elapsed_ns, 4 * MS);
    ck_assert_int_eq(problems(NULL), 1);
}
END_TEST

START_TEST(a_measurement_takes_its_part_of_an_open_zone)
{
    rt_timing_timer_role(RT_TIMING_JIT_TOTAL, RT_TIMING_ROLE_COMPILATION);
    rt_timing_push(RT_TIMING_JIT_TOTAL);
    run_for(10);
    rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_THIS_THREAD);
    run_for(20);
    rt_timing_pop(RT_TIMING_JIT_TOTAL);
    run_for(10);
    char line[200];
    rt_timing_summary(look_at(rt_timing_measure_end(measurement)), NULL, line, sizeof line);
    ck_assert_int_eq(row("jit.total")->total_ns, 20 * MS);
    ck_assert_str_eq(line, "0.030000 seconds (66.67% compilation time)");
}
END_TEST

static void *work_elsewhere(void *unused)
{
    zone_for(RT_TIMING_1, 100);
    return unused;
}

START_TEST(measurements_overlap_and_keep_to_their_scope)
{
    rt_timing_measurement *thread = rt_timing_measure_begin(RT_TIMING_THIS_THREAD);
    zone_for(RT_TIMING_1, 1);
    rt_timing_measurement *process = rt_timing_measure_begin(RT_TIMING_PROCESS);
    on_thread(work_elsewhere, NULL);
    zone_for(RT_TIMING_1, 2);
    wait_for(30);
    look_at(rt_timing_measure_end(thread));
    assert_row("temporary.1", 2, 3, 3);
    ck_assert_int_eq(totals()->elapsed_ns, 33 * MS);
    zone_for(RT_TIMING_1, 4);
    look_at(rt_timing_measure_end(process));
    assert_row("temporary.1", 3, 106, 106);
    ck_assert_int_eq(totals()->threads, 2);
    ck_assert_ptr_null(rt_timing_measure_end(NULL));
}
END_TEST

START_TEST(threads_past_the_listed_ones_are_summed)
{
    for (int i = 0; i < RTT_MAX_LISTED_THREADS + 10; i++)
        on_thread(work_elsewhere, NULL);
    const rt_timing_thread_stats *others =
        rt_timing_snapshot_thread(look(), RTT_MAX_LISTED_THREADS);
    ck_assert_int_eq(others->threads, 10);
    ck_assert_int_eq(others->cpu_ns, 1000 * MS);
}
END_TEST

static pthread_barrier_t all_alive;

static void *work_for(void *ms)
{
    zone_for(RT_TIMING_1, (intptr_t)ms);
    pthread_barrier_wait(&all_alive);
    return NULL;
}

/* The threads live one after another, or all at once. */
START_TEST(the_costliest_threads_are_listed)
{
    enum { THREADS = 301 };
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_alive, NULL, _i ? THREADS : 1);
    for (intptr_t i = 0; i < THREADS; i++) {
        threads[i] = start_thread(work_for, (void *)(intptr_t)(i == (_i ? 0 : 290) ? 900 : 1));
        if (!_i)
            pthread_join(threads[i], NULL);
    }
    for (int i = 0; _i && i < THREADS; i++)
        pthread_join(threads[i], NULL);
    const rt_timing_snapshot *snapshot = look();
    int64_t busy = 0, sum_ns = 0;
    for (int i = 0; i < snapshot->thread_count; i++) {
        busy += snapshot->threads[i].id != 0 && snapshot->threads[i].cpu_ns == 900 * MS;
        sum_ns += snapshot->threads[i].cpu_ns;
    }
    ck_assert_int_eq(busy, 1);
    ck_assert_int_eq(sum_ns, 1200 * MS);
}
END_TEST

START_TEST(a_threads_measurement_has_only_the_timers_that_it_used)
{
    static const rt_timing_def table[] = {{"pass.one", NULL, 1},
                                          {"pass.all", NULL, RT_TIMING_NO_TOTAL}};
    rt_timing_register(table, 2);
    int second = rt_timing_register(table, 2);
    for (int i = 0; i < 2000; i++)
        numbered_timer("unused.", i);
    rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_THIS_THREAD);
    zone_for(second, 3);
    ck_assert_int_eq(look_at(rt_timing_measure_end(measurement))->timer_count, 4);
    assert_row("pass.one#2", 1, 3, 3);
    ck_assert_int_eq(row("pass.all#2")->table_ns, 3 * MS);
    assert_row("unused.1999", 0, 0, 0);
    assert_row("jit.total", 0, 0, 0);
}
END_TEST

static void hand_over(void *ms)
{
    rt_timing_add(RT_TIMING_1, *(int *)ms * MS, -1, 1);
}

START_TEST(a_collector_runs_before_each_snapshot_until_removed)
{
    int ms = 3;
    ck_assert_int_eq(rt_timing_on_snapshot(hand_over, &ms), 0);
    look();
    look();
    rt_timing_on_snapshot(NULL, &ms);
    look();
    assert_row("temporary.1", 2, 6, 0);
}
END_TEST

void add_snapshots_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "snapshots");
    tcase_add_test(group, subtracting_and_merging_undo_each_other);
    tcase_add_test(group, cpu_time_and_wall_time_are_never_combined);
    tcase_add_test(group, a_hosts_timer_is_not_taken_for_the_cacao_row);
    tcase_add_test(group, merging_keeps_only_the_costliest_subjects);
    tcase_add_test(group, a_reset_starts_again_inside_open_zones);
    tcase_add_test(group, a_measurement_takes_its_part_of_an_open_zone);
    tcase_add_test(group, measurements_overlap_and_keep_to_their_scope);
    tcase_add_test(group, threads_past_the_listed_ones_are_summed);
    tcase_add_loop_test(group, the_costliest_threads_are_listed, 0, 2);
    tcase_add_test(group, a_threads_measurement_has_only_the_timers_that_it_used);
    tcase_add_test(group, a_collector_runs_before_each_snapshot_until_removed);
}
