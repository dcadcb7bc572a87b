/* What sees single zones: the timeline and back ends. */
#include "core.h"
#include "snapshot/snapshot.h"

#include <errno.h>
#include <string.h>

START_TEST(a_full_timeline_counts_what_it_drops)
{
    ck_assert_int_eq(rt_timing_timeline(1000), 0);
    ck_assert_int_ne(rt_timing_timeline(1000), 0);
    for (int i = 0; i < 1000000; i++)
        zone_for(RT_TIMING_1, 1);
    const rt_timing_snapshot *snapshot = look();
    ck_assert_int_eq(snapshot->event_count, 1000);
    ck_assert_int_eq(snapshot->dropped_events, 999000);
    assert_row("temporary.1", 1000000, 1000000, 1000000);
}
END_TEST

START_TEST(a_reset_frees_the_timelines_room)
{
    rt_timing_timeline(10);
    for (int round = 0; round < 3; round++) {
        rt_timing_push(RT_TIMING_2);
        for (int i = 0; i < 50; i++)
            zone_for(RT_TIMING_1, 1);
        ck_assert_int_eq(rt_timing_reset(), 0);
        zone_for(RT_TIMING_3, 4);
        rt_timing_pop(RT_TIMING_2);
        const rt_timing_snapshot *snapshot = look();
        ck_assert_int_eq(snapshot->event_count, 1);
        ck_assert_int_eq(snapshot->events[0].value, 4 * MS);
        ck_assert_int_eq(snapshot->dropped_events, 0);
    }
}
END_TEST

START_TEST(the_timeline_has_tracks_texts_and_counters)
{
    int heap = rt_timing_gauge("heap", RT_TIMING_BYTES), zone = rt_timing_timer("zone");
    rt_timing_fiber *fiber = rt_timing_fiber_new("task");
    rt_timing_timeline(100);
    run_for(1);
    rt_timing_push(zone);
    rt_timing_thread_name("main");
    rt_timing_subject("a subject that fills more than one slot");
    wait_for(2);
    rt_timing_fiber_switch(fiber);
    zone_for(zone, 4);
    rt_timing_gauge_set(heap, 77);
    rt_timing_fiber_free(fiber);
    rt_timing_textf("%d", 42);

    const rt_timing_snapshot *snapshot = look();
    const struct rtt_event *events = snapshot->events;
    ck_assert_int_eq(snapshot->event_count, 3);
    ck_assert_int_eq(events[0].start_ns, 1 * MS);
    ck_assert_int_eq(events[0].duration_ns, 6 * MS);
    ck_assert_int_eq(events[0].value, RT_TIMING_UNKNOWN);
    ck_assert_str_eq(events[0].text, "a subject that fills more than one slot\n42");
    ck_assert_str_eq(snapshot->tracks[events[0].track].name, "main");
    ck_assert_str_eq(snapshot->timers[events[1].what].name, "zone");
    ck_assert_int_eq(events[1].value, 4 * MS);
    ck_assert_str_eq(snapshot->tracks[events[1].track].name, "task");
    ck_assert_int_eq(events[2].kind, RTT_EVENT_COUNTER);
    ck_assert_int_eq(events[2].value, 77);
}
END_TEST

START_TEST(texts_past_the_limit_are_counted)
{
    char text[1000] = "";
    memset(text, 'x', sizeof text - 1);
    rt_timing_timeline(1000);
    rt_timing_push(RT_TIMING_1);
    for (int i = 0; i < RT_TIMING_MAX_TEXTS + 3; i++)
        rt_timing_text(text);
    ck_assert_uint_eq(strlen(look()->events[0].text),
                      RT_TIMING_MAX_TEXTS * (RT_TIMING_MAX_TEXT + 1) - 1);
    ck_assert_int_eq(problems("too-much-text"), 3);
}
END_TEST

static char calls[1000];
static uint64_t last_token;

#define LOG(...) snprintf(calls + strlen(calls), sizeof calls - strlen(calls), __VA_ARGS__)

static uint64_t log_begin(void *data, const rt_timing_zone_info *zone)
{
    LOG("%s<%s#%x ", (const char *)data, zone->name, zone->colour);
    errno = EIO;
    return ++last_token;
}

static void log_end(void *data, int index, uint64_t token)
{
    LOG("%s%s:%d> ", (const char *)data, rt_timing_timer_name(index), (int)token);
}

static void log_text(void *data, uint64_t token, const char *text, size_t length)
{
    LOG("%s%d'%.*s' ", (const char *)data, (int)token, (int)length, text);
}

static void log_counter(void *data, int counter, const char *name, enum rt_timing_unit unit,
                        int64_t value)
{
    LOG("%s%d:%s/%d=%d ", (const char *)data, counter, name, unit, (int)value);
}

static void log_switch(void *data, uint64_t id, const char *name)
{
    LOG("%s[%d %s] ", (const char *)data, (int)id, name ? name : "own");
}

static void attach_log(int nested)
{
    const rt_timing_backend backend = {sizeof backend, "",          log_begin,  log_end,
                                       log_text,       log_counter, log_switch, nested};
    ck_assert_int_eq(rt_timing_attach(&backend), 0);
}

START_TEST(a_back_end_sees_what_began_after_it_came)
{
    int a = rt_timing_timer("a"), hot = rt_timing_timer("hot");
    int counter = rt_timing_counter("n", RT_TIMING_BYTES);
    rt_timing_timer_options(hot, RT_TIMING_NOT_SENT);
    rt_timing_timer_colour(a, 0xff8000);
    rt_timing_counter_add(counter, 5);
    rt_timing_push(a);
    attach_log(0);
    errno = 0;
    rt_timing_push(a);
    ck_assert_int_eq(errno, 0);
    rt_timing_text("hi");
    zone_for(hot, 1);
    rt_timing_counter_add(counter, 2);
    rt_timing_unwind(0);
    rt_timing_send("+hot,-a");
    zone_for(a, 1);
    zone_for(hot, 1);
    ck_assert_str_eq(calls, "<a#ff8000 1'hi' 0:n/1=7 a:1> <hot#0 hot:2> ");
}
END_TEST

START_TEST(a_back_end_may_ask_for_nested_zones)
{
    static const char *const expected[] = {"<a#0 [1 f] <b#0 [0 own] b:2> a:1> ",
                                           "<a#0 a:1> [1 f] <b#0 b:2> [0 own] <a#0 a:3> "};
    attach_log(_i);
    rt_timing_fiber *fiber = rt_timing_fiber_new("f");
    rt_timing_push(rt_timing_timer("a"));
    rt_timing_fiber_switch(fiber);
    rt_timing_push(rt_timing_timer("b"));
    rt_timing_fiber_switch(NULL);
    rt_timing_fiber_free(fiber);
    rt_timing_unwind(0);
    ck_assert_str_eq(calls, expected[_i]);
}
END_TEST

static uint64_t probe_from_back_end(void *data, const rt_timing_zone_info *zone)
{
    (void)data;
    zone_for(zone->index, 0);
    return 0;
}

/* These end in a jump to the probe, so it stands as near to the outer one as any can. */
static void probe_from_end(void *data, int index, uint64_t token)
{
    (void)data, (void)token;
    rt_timing_push(index);
}

static void probe_from_counter(void *data, int counter, const char *name, enum rt_timing_unit unit,
                               int64_t value)
{
    (void)data, (void)counter, (void)name, (void)unit, (void)value;
    rt_timing_push(RT_TIMING_2);
}

static void probe_from_switch(void *data, uint64_t id, const char *name)
{
    (void)data, (void)id, (void)name;
    rt_timing_push(RT_TIMING_2);
}

START_TEST(no_callback_is_taken_for_a_jump)
{
    const rt_timing_backend backend = {.size = sizeof backend,
                                       .zone_end = probe_from_end,
                                       .counter = probe_from_counter,
                                       .fiber_switch = probe_from_switch};
    rt_timing_attach(&backend);
    zone_for(RT_TIMING_1, 1);
    rt_timing_counter_add(rt_timing_counter("items", RT_TIMING_COUNT), 1);
    rt_timing_gauge_set(rt_timing_gauge("level", RT_TIMING_COUNT), 1);
    rt_timing_fiber *fiber = rt_timing_fiber_new("fiber");
    rt_timing_fiber_switch(fiber);
    rt_timing_fiber_free(fiber);
    look();
    ck_assert_int_eq(problems("probe-dropped"), 5);
    ck_assert_int_eq(rt_timing_depth(), 0);
}
END_TEST

START_TEST(a_probe_inside_a_probe_is_dropped)
{
    const rt_timing_backend backend = {.size = sizeof backend, .zone_begin = probe_from_back_end};
    for (int i = 0; i < RT_TIMING_MAX_BACKENDS; i++)
        ck_assert_int_eq(rt_timing_attach(&backend), 0);
    ck_assert_int_ne(rt_timing_attach(&backend), 0);
    zone_for(RT_TIMING_1, 3);
    look();
    assert_row("temporary.1", 1, 3, 3);
    ck_assert_int_eq(problems("probe-dropped"), RT_TIMING_MAX_BACKENDS);
}
END_TEST

void add_observers_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "observers");
    tcase_add_loop_test(group, a_back_end_may_ask_for_nested_zones, 0, 2);
    tcase_add_test(group, a_full_timeline_counts_what_it_drops);
    tcase_add_test(group, a_reset_frees_the_timelines_room);
    tcase_add_test(group, the_timeline_has_tracks_texts_and_counters);
    tcase_add_test(group, texts_past_the_limit_are_counted);
    tcase_add_test(group, a_back_end_sees_what_began_after_it_came);
    tcase_add_test(group, no_callback_is_taken_for_a_jump);
    tcase_add_test(group, a_probe_inside_a_probe_is_dropped);
}
