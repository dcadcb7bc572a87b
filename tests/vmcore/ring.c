/* The timeline that keeps its last events, or leaves out short zones. */
#include "core.h"
#include "snapshot/snapshot.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

/* A line for each event: "track name@start+duration=value text", in milliseconds. */
static const char *events_of(const rt_timing_snapshot *snapshot)
{
    static char *text;
    size_t size;
    free(text);
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < snapshot->event_count; i++) {
        const struct rtt_event *event = &snapshot->events[i];
        bool is_zone = event->kind == RTT_EVENT_ZONE;
        fprintf(out, "%s %s@%d+%d=%d%s%s;", snapshot->tracks[event->track].name,
                is_zone ? snapshot->timers[event->what].name : snapshot->counters[event->what].name,
                (int)(event->start_ns / MS), (int)(event->duration_ns / MS),
                (int)(is_zone && event->value > 0 ? event->value / MS : event->value),
                event->text ? " " : "", event->text ? event->text : "");
    }
    fclose(out);
    return text;
}

START_TEST(a_ring_keeps_the_end_and_what_is_open)
{
    int outer = rt_timing_timer("outer"), step = rt_timing_timer("step");
    ck_assert_int_eq(rt_timing_timeline_last(3), 0);
    ck_assert_int_ne(rt_timing_timeline(3), 0);
    rt_timing_push(outer);
    rt_timing_thread_name("main");
    rt_timing_subject("12345678");
    for (int i = 0; i < 100000; i++)
        zone_for(step, 1);
    rt_timing_text("and more");
    ck_assert_str_eq(events_of(look()), "main outer@0+100000=-1 12345678\nand more;"
                                        "main step@99997+1=1;main step@99998+1=1;"
                                        "main step@99999+1=1;");
    ck_assert_int_eq(look()->dropped_events, 99997);
    ck_assert_ptr_nonnull(strstr(printed("csv"), "99997"));
    wait_for(5);
    rt_timing_pop(outer);
    ck_assert_str_eq(events_of(look()), "main outer@0+100005=100000 12345678\nand more;"
                                        "main step@99998+1=1;main step@99999+1=1;");
}
END_TEST

START_TEST(a_ring_has_fibers_counters_and_the_longest_texts)
{
    int heap = rt_timing_gauge("heap", RT_TIMING_BYTES), zone = rt_timing_timer("zone");
    rt_timing_timeline_last(1000);
    rt_timing_thread_name("main");
    /* More than there are names for. */
    for (int i = 0; i < 140000; i++) {
        rt_timing_fiber *fiber = rt_timing_fiber_new("old");
        rt_timing_fiber_switch(fiber);
        zone_for(zone, 0);
        rt_timing_fiber_free(fiber);
    }
    run_for(1);
    rt_timing_reset();
    rt_timing_fiber *fiber = rt_timing_fiber_new("task");
    rt_timing_fiber_switch(fiber);
    rt_timing_push(zone);
    rt_timing_push(RT_TIMING_1);
    rt_timing_gauge_set(heap, 77);
    run_for(2);
    rt_timing_fiber_switch(NULL);
    zone_for(zone, 4);
    rt_timing_fiber_free(fiber);
    ck_assert_str_eq(events_of(look()), "main zone@3+4=4;task zone@1+6=2;task temporary.1@1+6=2;"
                                        "task heap@1+0=77;");
    ck_assert_int_eq(look()->dropped_events, 0);

    char text[1000] = "";
    memset(text, 'x', sizeof text - 1);
    rt_timing_reset();
    for (int run = 0; run < 50; run++) {
        RT_TIMING_ZONE(zone);
        for (int i = 0; i < RT_TIMING_MAX_TEXTS; i++)
            rt_timing_text(text);
        run_for(1);
    }
    const rt_timing_snapshot *snapshot = look();
    ck_assert_int_eq(snapshot->event_count + snapshot->dropped_events, 50);
    ck_assert_int_eq(snapshot->events[snapshot->event_count - 1].start_ns, 56 * MS);
    ck_assert_uint_eq(strlen(snapshot->events[0].text),
                      RT_TIMING_MAX_TEXTS * (RT_TIMING_MAX_TEXT + 1) - 1);
}
END_TEST

START_TEST(short_zones_and_hot_timers_are_left_out)
{
    int a = rt_timing_timer("a"), hot = rt_timing_timer("hot");
    rt_timing_timer_options(hot, RT_TIMING_NO_TIMELINE);
    ck_assert_int_eq(rt_timing_timeline_min(2 * MS), 0);
    ck_assert_int_eq(_i ? rt_timing_timeline_last(10) : rt_timing_timeline(10), 0);
    rt_timing_thread_name("main");
    for (int i = 0; i < 1000; i++)
        zone_for(a, 1);
    zone_for(hot, 8);
    rt_timing_push(a);
    wait_for(2);
    rt_timing_pop(a);
    ck_assert_int_eq(rt_timing_timeline_timers("+hot,-a"), 0);
    zone_for(a, 4);
    zone_for(hot, 16);
    rt_timing_push(hot);
    run_for(1);
    ck_assert_str_eq(events_of(look()), "main a@1008+2=0;main hot@1014+16=16;");
    ck_assert_int_eq(look()->dropped_events, 0);
}
END_TEST

START_TEST(a_hot_counter_is_thinned_but_keeps_the_values_that_last)
{
    int heap = rt_timing_gauge("heap", RT_TIMING_BYTES);
    rt_timing_timeline_min(10 * MS);
    rt_timing_timeline_last(100);
    rt_timing_thread_name("main");
    for (int ms = 0; ms < 105; ms++) {
        if (ms < 25 || ms >= 100)
            rt_timing_gauge_set(heap, ms);
        run_for(1);
    }
    ck_assert_str_eq(events_of(look()),
                     "main heap@0+0=0;main heap@10+0=10;main heap@20+0=20;"
                     "main heap@24+0=24;main heap@100+0=100;main heap@104+0=104;");
}
END_TEST

static void look_in_child(void)
{
    ck_assert_str_eq(events_of(look()), "");
    zone_for(RT_TIMING_2, 2);
    ck_assert_int_eq(look()->event_count, 1);
    ck_assert_int_eq(look()->dropped_events, 0);
}

START_TEST(without_last_the_first_stay_until_a_reset)
{
    rt_timing_timeline_min(1);
    rt_timing_timeline(2);
    rt_timing_thread_name("main");
    rt_timing_push(RT_TIMING_1);
    for (int i = 0; i < 5000; i++)
        zone_for(RT_TIMING_2, 1);
    rt_timing_pop(RT_TIMING_1);
    ck_assert_str_eq(events_of(look()), "main temporary.1@0+5000=5000;main temporary.2@0+1=1;");
    ck_assert_int_eq(look()->dropped_events, 4999);
    rt_timing_reset();
    rt_timing_push(RT_TIMING_3);
    zone_for(RT_TIMING_2, 4);
    ck_assert_str_eq(events_of(look()), "main temporary.3@5000+4=-1;main temporary.2@5000+4=4;");
    ck_assert_int_eq(look()->dropped_events, 0);
    in_child(look_in_child);
}
END_TEST

START_TEST(a_minimum_comes_too_late_for_a_plain_timeline)
{
    rt_timing_timeline(10);
    ck_assert_int_eq(rt_timing_timeline_min(1), -1);
    ck_assert_int_eq(errno, EBUSY);
    rt_timing_timer_options(RT_TIMING_1, RT_TIMING_NO_TIMELINE);
    zone_for(RT_TIMING_1, 1);
    zone_for(RT_TIMING_2, 1);
    ck_assert_int_eq(look()->event_count, 1);
}
END_TEST

enum { IDLE_THREADS = 100, KEPT = 500 };

static pthread_barrier_t turn;
static atomic_int next_ms;

static void one_numbered_zone(void)
{
    fake.wall_ns = atomic_fetch_add(&next_ms, 1) * MS;
    zone_for(RT_TIMING_1, 1);
}

/* It sleeps through many laps with a block that is nearly full, and then hands that in. */
static void *idle_between_zones(void *unused)
{
    for (int i = 0; i < 202; i++)
        one_numbered_zone();
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    one_numbered_zone();
    one_numbered_zone();
    return unused;
}

static void assert_last_are_kept(void)
{
    const rt_timing_snapshot *snapshot = look();
    int first = next_ms - KEPT;
    bool seen[KEPT] = {0};
    ck_assert_int_eq(snapshot->event_count, KEPT);
    ck_assert_int_eq(snapshot->dropped_events, first);
    for (int i = 0; i < KEPT; i++) {
        int64_t at = snapshot->events[i].start_ns / MS - first;
        ck_assert(at >= 0 && at < KEPT && !seen[at]);
        seen[at] = true;
    }
}

START_TEST(idle_threads_neither_hold_the_ring_up_nor_leave_gaps)
{
    pthread_t threads[IDLE_THREADS];
    rt_timing_timeline_last(KEPT);
    pthread_barrier_init(&turn, NULL, IDLE_THREADS + 1);
    for (int i = 0; i < IDLE_THREADS; i++)
        threads[i] = start_thread(idle_between_zones, NULL);
    pthread_barrier_wait(&turn);
    for (int i = 0; i < 100000; i++)
        one_numbered_zone();
    assert_last_are_kept();
    pthread_barrier_wait(&turn);
    for (int i = 0; i < IDLE_THREADS; i++)
        pthread_join(threads[i], NULL);
    fake.wall_ns = next_ms * MS;
    assert_last_are_kept();
}
END_TEST

static atomic_bool must_stop;

/* Each zone's subject has its number twice, so that a torn one shows. */
static void *write_numbered_zones(void *timer)
{
    for (long number = 0; !must_stop; number++) {
        RT_TIMING_ZONE(*(int *)timer);
        rt_timing_subjectf("%ld %ld", number, number);
    }
    return NULL;
}

static void assert_whole(const char *text, long *number)
{
    char *rest;
    *number = strtol(text, &rest, 10);
    ck_assert_int_eq(strtol(rest, NULL, 10), *number);
}

START_TEST(snapshots_of_busy_threads_have_whole_events_and_no_gaps)
{
    int timer = rt_timing_timer("busy");
    rt_timing_keep_worst("busy");
    rt_timing_timeline_last(2000);
    pthread_t threads[] = {start_thread(write_numbered_zones, &timer),
                           start_thread(write_numbered_zones, &timer)};
    for (int laps = 0; laps < 20;) {
        const rt_timing_snapshot *snapshot = look();
        long number = 0, before = 0;
        for (int i = 0, track = -1; i < snapshot->event_count; i++, before = number) {
            const struct rtt_event *event = &snapshot->events[i];
            if (event->value == RT_TIMING_UNKNOWN)
                continue;
            assert_whole(event->text, &number);
            ck_assert(event->track != track || number == before + 1);
            track = event->track;
        }
        for (int i = 0; i < snapshot->worst_run_count; i++)
            assert_whole(snapshot->worst_runs[i].subject, &number);
        laps += snapshot->dropped_events > 0 && snapshot->event_count > 0;
    }
    must_stop = true;
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
END_TEST

void add_ring_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "ring");
    tcase_add_test(group, a_ring_keeps_the_end_and_what_is_open);
    tcase_add_test(group, a_ring_has_fibers_counters_and_the_longest_texts);
    tcase_add_loop_test(group, short_zones_and_hot_timers_are_left_out, 0, 2);
    tcase_add_test(group, a_hot_counter_is_thinned_but_keeps_the_values_that_last);
    tcase_add_test(group, without_last_the_first_stay_until_a_reset);
    tcase_add_test(group, a_minimum_comes_too_late_for_a_plain_timeline);
    tcase_add_test(group, idle_threads_neither_hold_the_ring_up_nor_leave_gaps);
    tcase_add_test(add_case(suite, "live ring"),
                   snapshots_of_busy_threads_have_whole_events_and_no_gaps);
}
