/* What copying, merging, subtracting and trimming keep true of a snapshot. */
#include "samples.h"
#include "suite.h"

#include <stdlib.h>

#define SECOND (1000 * MS)

/* ---- Allocations that fail on demand ---- */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

static int failing_allocation; /* counts down; the one that reaches 0 fails */

static bool may_allocate(void)
{
    return failing_allocation == 0 || --failing_allocation > 0;
}

void *__wrap_malloc(size_t size)
{
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size)
{
    return may_allocate() ? __real_realloc(old, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* ---- Helpers ---- */

static int64_t draw(int64_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)((state >> 20) % (uint64_t)limit);
}

static int position_of(const rt_timing_snapshot *snapshot, const char *name)
{
    return (int)(rt_timing_snapshot_find(snapshot, name) - snapshot->timers);
}

static rt_timing_span_timer in_span(const rt_timing_snapshot *snapshot, int span, int timer)
{
    const rt_timing_span_timer *found;
    for (int i = 0; (found = rt_timing_snapshot_span_timer(snapshot, span, i)); i++)
        if (found->timer == timer)
            return *found;
    return (rt_timing_span_timer){0};
}

static int64_t counter_after(const rt_timing_snapshot *snapshot, int counter, int spans)
{
    int64_t value = 0;
    for (int i = 0; i < spans; i++) {
        const rt_timing_span *span = rt_timing_snapshot_span(snapshot, i);
        for (int j = 0; j < span->counter_count; j++)
            if (span->counters[j].position == counter)
                value =
                    span->counters[j].value + (snapshot->counters[counter].is_gauge ? 0 : value);
    }
    return value;
}

static void assert_spans_add_up(const rt_timing_snapshot *snapshot)
{
    int64_t end_ns = 0, cpu_ns = 0;
    bool in_order = true;
    const rt_timing_span *span;
    for (int i = 0; (span = rt_timing_snapshot_span(snapshot, i)); i++) {
        in_order &= span->start_ns >= end_ns && span->end_ns >= span->start_ns;
        end_ns = span->end_ns;
        cpu_ns += span->cpu_ns;
    }
    ck_assert(in_order);
    ck_assert_int_le(snapshot->span_count, RTT_MAX_SPANS);
    ck_assert_int_eq(end_ns, rtt_snapshot_length(snapshot));
    ck_assert_int_eq(cpu_ns, snapshot->totals.cpu_ns);
    for (int timer = 0; timer < snapshot->timer_count; timer++) {
        rt_timing_span_timer sum = {0};
        for (int i = 0; i < snapshot->span_count; i++) {
            rt_timing_span_timer part = in_span(snapshot, i, timer);
            sum.count += part.count;
            sum.self_ns += part.self_ns;
            sum.total_ns += part.total_ns;
            sum.error_ns += part.error_ns;
        }
        ck_assert_int_eq(sum.count, snapshot->timers[timer].count);
        ck_assert_int_eq(sum.self_ns, snapshot->timers[timer].self_ns);
        ck_assert_int_eq(sum.total_ns, snapshot->timers[timer].total_ns);
        ck_assert_int_eq(sum.error_ns, rtt_error_of(&snapshot->timers[timer]));
    }
    for (int i = 0; i < snapshot->counter_count; i++)
        if (!snapshot->counters[i].is_gauge)
            ck_assert_int_eq(counter_after(snapshot, i, snapshot->span_count),
                             snapshot->counters[i].value);
}

static const rt_timing_worst_run *worst_of(const rt_timing_snapshot *snapshot, const char *name)
{
    const rt_timing_worst_run *run;
    for (int i = 0; (run = rt_timing_snapshot_worst_run(snapshot, i)); i++)
        if (run->timer == position_of(snapshot, name))
            break;
    return run;
}

static void add_and_free(rt_timing_snapshot *sum, rt_timing_snapshot *other)
{
    ck_assert_int_eq(rtt_snapshot_merge_into(sum, other), 0);
    rt_timing_snapshot_free(other);
}

static rt_timing_snapshot *subtract_and_free(rt_timing_snapshot *later, rt_timing_snapshot *earlier)
{
    rt_timing_snapshot *change = rt_timing_snapshot_subtract(later, earlier);
    rt_timing_snapshot_free(later);
    rt_timing_snapshot_free(earlier);
    return change;
}

/* A process that is busy in "work" all the time, with spans of that length. */
static rt_timing_snapshot *steady(int64_t started_ns, int64_t span_ns, int spans)
{
    rt_timing_snapshot *snapshot = sample_run(0, 0);
    snapshot->started_ns = started_ns;
    int work = sample_timer(snapshot, "work");
    for (int i = 0; i < spans; i++) {
        sample_zone(snapshot, -1, work, span_ns, span_ns);
        snapshot->totals.elapsed_ns = snapshot->totals.cpu_ns += span_ns;
        rtt_snapshot_continue_history(snapshot, NULL);
    }
    return snapshot;
}

/* ---- History and worst runs ---- */

START_TEST(a_copy_has_the_worst_runs_and_the_history)
{
    rt_timing_snapshot *original = sample_flight(0, 60), *copy = rtt_snapshot_copy(original);
    rt_timing_snapshot_free(original);
    assert_spans_add_up(copy);
    ck_assert_int_eq(copy->span_count, 60);
    ck_assert_int_eq(in_span(copy, 37, position_of(copy, "gc.sweep")).self_ns, 151 * MS);
    ck_assert_int_eq(copy->worst_run_count, 2 * RTT_WORST_RUNS_PER_TIMER);
    const rt_timing_worst_run *run = worst_of(copy, "gc.total");
    ck_assert_int_eq(run->start_ns, 37600 * MS);
    ck_assert_int_eq(run->cpu_ns, 162 * MS);
    ck_assert_str_eq(run->thread, "main");
    ck_assert_str_eq(worst_of(copy, "jit.total")->subject, "Parser.rule0()");
    ck_assert_ptr_null(rt_timing_snapshot_span_timer(copy, 60, 0));
    rt_timing_snapshot_free(copy);
}
END_TEST

START_TEST(a_long_run_keeps_all_its_time_and_its_end_in_detail)
{
    rt_timing_snapshot *snapshot = steady(0, SECOND, 20000);
    assert_spans_add_up(snapshot);
    for (int i = 0; i < snapshot->span_count; i++) {
        const rt_timing_span *span = &snapshot->spans[i].head;
        ck_assert_int_le(span->end_ns - span->start_ns,
                         SECOND + (20000 * SECOND - span->end_ns) / 30);
    }
    rt_timing_snapshot_free(snapshot);
}
END_TEST

START_TEST(many_timers_mean_fewer_spans)
{
    rt_timing_snapshot *snapshot = sample_crowd(1000);
    for (int span = 0; span < 100; span++) {
        for (int i = 0; i < 1000; i++)
            snapshot->timers[i].count++;
        snapshot->totals.elapsed_ns += SECOND;
        ck_assert(rtt_snapshot_continue_history(snapshot, NULL));
    }
    ck_assert_int_eq(snapshot->span_count, RTT_MAX_SPAN_ENTRIES / 1000);
    assert_spans_add_up(snapshot);
    rt_timing_snapshot_free(snapshot);
}
END_TEST

START_TEST(a_history_moves_on_to_a_snapshot_with_other_positions)
{
    rt_timing_snapshot *earlier = steady(0, SECOND, 3), *later = sample_run(4 * SECOND, 4 * SECOND);
    sample_zone(later, -1, sample_timer(later, "new"), 300 * MS, 300 * MS);
    sample_zone(later, -1, sample_timer(later, "work"), 3700 * MS, 3700 * MS);
    later->timers[1].count = 4;
    ck_assert(rtt_snapshot_continue_history(later, earlier));
    rt_timing_snapshot_free(earlier);
    assert_spans_add_up(later);
    ck_assert_int_eq(in_span(later, 0, 1).self_ns, SECOND);
    ck_assert_int_eq(in_span(later, 3, 1).self_ns, 700 * MS);
    rt_timing_snapshot_free(later);
}
END_TEST

START_TEST(a_merge_counts_times_from_the_earlier_start)
{
    rt_timing_snapshot *sum = steady(20 * SECOND, SECOND, 5);
    add_and_free(sum, sample_flight(110 * SECOND, 40));
    add_and_free(sum, sample_flight(10 * SECOND, 8));
    assert_spans_add_up(sum);
    ck_assert_int_eq(rtt_snapshot_start(sum), 10 * SECOND);
    ck_assert_int_eq(rtt_snapshot_length(sum), 140 * SECOND);
    ck_assert_int_eq(sum->span_count, 53);
    ck_assert_int_eq(sum->worst_run_count, 2 * RTT_WORST_RUNS_PER_TIMER);
    const rt_timing_worst_run *run = worst_of(sum, "gc.total");
    ck_assert_int_eq(run->start_ns, 137600 * MS);
    ck_assert_int_eq(run->path[0], position_of(sum, "vm.run"));
    ck_assert_int_eq(run->parts[1].position, position_of(sum, "gc.sweep"));
    ck_assert_int_eq(sum->totals.before_first_probe_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(rt_timing_snapshot_find(sum, "heap.alloc")->error_ns, 48 * MS);
    rt_timing_snapshot_free(sum);
}
END_TEST

START_TEST(the_levels_of_gauges_add_up_in_a_merge)
{
    rt_timing_snapshot *one = sample_flight(0, 10), *sum = sample_flight(3 * SECOND, 10);
    ck_assert_int_eq(rtt_snapshot_merge_into(sum, one), 0);
    ck_assert_int_eq(counter_after(sum, 0, 6), counter_after(one, 0, 6) + counter_after(one, 0, 3));
    ck_assert_int_eq(counter_after(sum, 0, 13), sum->counters[0].value);
    rt_timing_snapshot_free(one);
    rt_timing_snapshot_free(sum);
}
END_TEST

START_TEST(spans_that_do_not_line_up_neither_blur_nor_drift)
{
    rt_timing_snapshot *sum = sample_flight(100 * SECOND, 60);
    for (int i = 1; i <= 100; i++)
        add_and_free(sum, steady(100 * SECOND - i * 400 * MS, SECOND, 100));
    assert_spans_add_up(sum);
    int span = 0;
    while (in_span(sum, span, position_of(sum, "gc.sweep")).self_ns < 151 * MS)
        span++;
    ck_assert_int_eq(sum->spans[span].head.start_ns, 77 * SECOND);
    ck_assert_int_eq(sum->spans[span].head.end_ns, 78 * SECOND);
    rt_timing_snapshot_free(sum);
}
END_TEST

START_TEST(any_merge_adds_up_and_draws_no_false_peak)
{
    for (int round = 0; round < 60; round++) {
        rt_timing_snapshot *sum = steady(draw(100 * SECOND), 1 + draw(SECOND), 1 + (int)draw(700));
        add_and_free(sum, steady(draw(100 * SECOND), 1 + draw(10 * SECOND), 1 + (int)draw(50)));
        assert_spans_add_up(sum);
        bool is_level = true;
        for (const struct rtt_span *span = sum->spans; span < sum->spans + sum->span_count; span++)
            is_level &= span->head.cpu_ns <= 4 * (span->head.end_ns - span->head.start_ns);
        ck_assert(is_level);
        rt_timing_snapshot_free(sum);
    }
}
END_TEST

START_TEST(a_snapshot_without_history_is_one_span_of_a_merge)
{
    rt_timing_snapshot *plain = sample_named("zones"), *flight = sample_flight(0, 5);
    rt_timing_snapshot *sums[] = {rt_timing_snapshot_merge(plain, flight),
                                  rt_timing_snapshot_merge(flight, plain),
                                  rt_timing_snapshot_merge(plain, plain)};
    assert_spans_add_up(sums[0]);
    assert_spans_add_up(sums[1]);
    ck_assert_int_eq(sums[2]->span_count, 0);
    for (int i = 0; i < 3; i++)
        rt_timing_snapshot_free(sums[i]);
    rt_timing_snapshot_free(plain);
    rt_timing_snapshot_free(flight);
}
END_TEST

START_TEST(a_difference_starts_where_the_earlier_snapshot_ends)
{
    rt_timing_snapshot *change =
        subtract_and_free(sample_flight(5 * SECOND, 60), sample_flight(5 * SECOND, 30));
    assert_spans_add_up(change);
    ck_assert_int_eq(rtt_snapshot_start(change), 35 * SECOND);
    ck_assert_int_eq(change->span_count, 30);
    ck_assert_int_eq(worst_of(change, "gc.total")->start_ns, 7600 * MS);
    ck_assert_int_eq(worst_of(change, "jit.total")->start_ns, 24100 * MS);
    ck_assert_int_eq(counter_after(change, 0, 1), 3 * 54 << 20);
    /* The root of 60 ms squared less 30 ms squared. */
    ck_assert_int_eq(rt_timing_snapshot_find(change, "heap.alloc")->error_ns, 51961524);
    ck_assert_int_eq(change->totals.before_first_probe_ns, 0);
    rt_timing_snapshot_free(change);
}
END_TEST

START_TEST(a_difference_cuts_a_span_exactly)
{
    rt_timing_snapshot *change = subtract_and_free(steady(0, SECOND, 4), steady(0, 1300 * MS, 1));
    assert_spans_add_up(change);
    ck_assert_int_eq(change->span_count, 3);
    ck_assert_int_eq(change->spans[0].head.end_ns, 700 * MS);
    ck_assert_int_eq(in_span(change, 0, 0).self_ns, 700 * MS);
    rt_timing_snapshot_free(change);
}
END_TEST

START_TEST(a_difference_of_two_processes_has_no_times)
{
    rt_timing_snapshot *change = subtract_and_free(sample_flight(0, 20), sample_flight(SECOND, 10));
    ck_assert_int_eq(change->span_count + change->worst_run_count, 0);
    rt_timing_snapshot_free(change);
}
END_TEST

START_TEST(pauses_are_ranked_by_wall_time_and_other_runs_by_cpu_time)
{
    rt_timing_snapshot *snapshot = sample_run(SECOND, SECOND);
    sample_timer(snapshot, "work");
    sample_timer(snapshot, "pause");
    snapshot->timers[1].roles = RT_TIMING_ROLE_GC_PAUSE;
    for (int i = 0; i < 40; i++)
        rtt_snapshot_add_worst_run(
            snapshot, &(rt_timing_worst_run){.timer = i % 2, .cpu_ns = i, .wall_ns = 100 - i});
    rtt_snapshot_trim(snapshot);
    ck_assert_int_eq(worst_of(snapshot, "work")[7].cpu_ns, 24);
    ck_assert_int_eq(worst_of(snapshot, "pause")[7].wall_ns, 85);
    rt_timing_snapshot_free(snapshot);
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    rt_timing_snapshot *a = sample_flight(0, 4), *b = sample_flight(0, 6),
                       *c = steady(MS, 3 * SECOND, 3);
    for (int failing = 1, left = 0; left == 0; failing++) {
        failing_allocation = failing;
        rt_timing_snapshot *results[] = {rt_timing_snapshot_merge(a, c),
                                         rt_timing_snapshot_subtract(b, a)};
        left = failing_allocation;
        failing_allocation = 0;
        for (int i = 0; i < 2; i++) {
            ck_assert(results[i] || left == 0);
            if (results[i])
                assert_spans_add_up(results[i]);
            rt_timing_snapshot_free(results[i]);
        }
    }
    rt_timing_snapshot_free(a);
    rt_timing_snapshot_free(b);
    rt_timing_snapshot_free(c);
}
END_TEST

/* ---- Subjects and threads ---- */

START_TEST(no_subject_lacks_more_than_the_floor)
{
    enum { KEYS = 20000 };
    static int64_t truth[KEYS];
    rt_timing_snapshot *sum = sample_named("zones");
    for (int round = 0; round < 12; round++) {
        rt_timing_snapshot *one = sample_named("zones");
        for (int i = 0; i < 3000; i++) {
            char key[16];
            int number = (int)draw(KEYS);
            int64_t ns = 1 + draw(1000) + (number < 50 ? 100000 : 0);
            snprintf(key, sizeof key, "%d", number);
            rtt_snapshot_subject(one, 0, key)->total_ns += ns;
            truth[number] += ns;
        }
        add_and_free(sum, one);
    }
    for (int i = 0; i < sum->subject_count; i++)
        truth[strtol(sum->subjects[i].key, NULL, 10)] -= sum->subjects[i].total_ns;
    int64_t most_ns = 0;
    for (int i = 0; i < KEYS; i++)
        most_ns = truth[i] > most_ns ? truth[i] : most_ns;
    ck_assert_int_gt(most_ns, 0);
    ck_assert_int_le(most_ns, sum->timers[0].subject_floor_ns);
    ck_assert_int_lt(sum->timers[0].subject_floor_ns, 100000);
    rt_timing_snapshot_free(sum);
}
END_TEST

/* 300 threads of 1 ms from that id on, and then one that took `busy_ns`. */
static rt_timing_snapshot *thread_pool(int first_id, int64_t busy_ns)
{
    rt_timing_snapshot *snapshot = sample_run(SECOND, 300 * MS + busy_ns);
    for (int i = 0; i <= 300; i++) {
        rt_timing_thread_stats *thread =
            rtt_snapshot_thread(snapshot, first_id + i, i < 300 ? "idle" : "busy");
        thread->threads = 1;
        thread->cpu_ns = i < 300 ? MS : busy_ns;
    }
    return snapshot;
}

static void assert_threads_add_up(const rt_timing_snapshot *snapshot)
{
    int64_t cpu_ns = 0;
    for (int i = 0; i < snapshot->thread_count; i++)
        cpu_ns += snapshot->threads[i].cpu_ns;
    ck_assert_int_eq(cpu_ns, snapshot->totals.cpu_ns);
    ck_assert_int_le(snapshot->thread_count, RTT_MAX_LISTED_THREADS + 1);
}

START_TEST(the_costliest_threads_are_listed)
{
    rt_timing_snapshot *sum = thread_pool(1, 50 * MS);
    ck_assert(rtt_snapshot_trim(sum));
    ck_assert_str_eq(sum->threads[0].name, "busy");
    ck_assert_int_eq(sum->threads[RTT_MAX_LISTED_THREADS].threads, 45);
    add_and_free(sum, thread_pool(1001, 70 * MS));
    assert_threads_add_up(sum);
    ck_assert_int_eq(sum->threads[0].id, 1301);
    ck_assert_int_eq(sum->threads[1].id, 301);
    rt_timing_snapshot_free(sum);
}
END_TEST

START_TEST(a_difference_never_overstates_a_thread)
{
    rt_timing_snapshot *later = thread_pool(1, 50 * MS), *earlier = thread_pool(1, MS / 2);
    if (_i == 1)
        ck_assert(rtt_snapshot_trim(later) && rtt_snapshot_trim(earlier));
    rt_timing_snapshot *change = subtract_and_free(later, earlier);
    assert_threads_add_up(change);
    ck_assert_str_eq(change->threads[0].name, "busy");
    ck_assert_int_eq(change->threads[0].cpu_ns, _i == 1 ? 49 * MS : 49 * MS + MS / 2);
    rt_timing_snapshot_free(change);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("snapshot");
    TCase *group = tcase_create("values");
    tcase_set_timeout(group, 60);
    tcase_add_test(group, a_copy_has_the_worst_runs_and_the_history);
    tcase_add_test(group, a_long_run_keeps_all_its_time_and_its_end_in_detail);
    tcase_add_test(group, many_timers_mean_fewer_spans);
    tcase_add_test(group, a_history_moves_on_to_a_snapshot_with_other_positions);
    tcase_add_test(group, a_merge_counts_times_from_the_earlier_start);
    tcase_add_test(group, the_levels_of_gauges_add_up_in_a_merge);
    tcase_add_test(group, spans_that_do_not_line_up_neither_blur_nor_drift);
    tcase_add_test(group, any_merge_adds_up_and_draws_no_false_peak);
    tcase_add_test(group, a_snapshot_without_history_is_one_span_of_a_merge);
    tcase_add_test(group, a_difference_starts_where_the_earlier_snapshot_ends);
    tcase_add_test(group, a_difference_cuts_a_span_exactly);
    tcase_add_test(group, a_difference_of_two_processes_has_no_times);
    tcase_add_test(group, pauses_are_ranked_by_wall_time_and_other_runs_by_cpu_time);
    tcase_add_test(group, each_allocation_may_fail);
    tcase_add_test(group, no_subject_lacks_more_than_the_floor);
    tcase_add_test(group, the_costliest_threads_are_listed);
    tcase_add_loop_test(group, a_difference_never_overstates_a_thread, 0, 2);
    suite_add_tcase(suite, group);
    return suite;
}
