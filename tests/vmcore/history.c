/* The history of a running process. */
#include "core.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

/* "start-end timer=count/total counter:value;" for each span, in milliseconds. */
static const char *spans_of(const rt_timing_snapshot *snapshot)
{
    static char *text;
    size_t size;
    free(text);
    FILE *out = open_memstream(&text, &size);
    const rt_timing_span *span;
    const rt_timing_span_timer *timer;
    for (int at = 0; (span = rt_timing_snapshot_span(snapshot, at)); at++) {
        fprintf(out, "%d-%d", (int)(span->start_ns / MS), (int)(span->end_ns / MS));
        for (int i = 0; (timer = rt_timing_snapshot_span_timer(snapshot, at, i)); i++)
            fprintf(out, " %s=%d/%d", rt_timing_snapshot_timer(snapshot, timer->timer)->name,
                    (int)timer->count, (int)(timer->total_ns / MS));
        for (int i = 0; i < span->counter_count; i++)
            fprintf(out, " %s:%d",
                    rt_timing_snapshot_counter(snapshot, span->counters[i].position)->name,
                    (int)span->counters[i].value);
        fputc(';', out);
    }
    fclose(out);
    return text;
}

START_TEST(spans_have_what_happened_in_them)
{
    int a = rt_timing_timer("a"), items = rt_timing_counter("items", RT_TIMING_COUNT);
    zone_for(a, 1);
    ck_assert_str_eq(spans_of(look()), "");
    ck_assert_int_eq(rt_timing_history(0), 0);
    ck_assert_str_eq(spans_of(look()), "0-1 a=1/1;");
    rt_timing_push(a);
    rt_timing_counter_add(items, 5);
    run_for(2);
    ck_assert_int_eq(rt_timing_end_span(), 0);
    rt_timing_counter_add(items, 1);
    ck_assert_int_eq(rt_timing_end_span(), 0);
    rt_timing_gauge_set(rt_timing_gauge("heap", RT_TIMING_BYTES), 70);
    zone_for(rt_timing_timer("late"), 4);
    rt_timing_pop(a);
    rt_timing_end_span();
    wait_for(8);
    rt_timing_end_span();
    zone_for(RT_TIMING_1, 16);
    ck_assert_str_eq(spans_of(look()), "0-3 a=2/3 items:5;3-7 a=0/4 late=1/4 items:1 heap:70;7-15;"
                                       "15-31 temporary.1=1/16;");
    ck_assert_int_eq(rt_timing_history(1), -1);
    ck_assert_int_eq(errno, EINVAL);
}
END_TEST

static int assert_spans_add_up(const rt_timing_snapshot *snapshot)
{
    int64_t end_ns = 0, count = 0, total_ns = 0;
    const rt_timing_span *span;
    const rt_timing_span_timer *share;
    int at = 0;
    for (; (span = rt_timing_snapshot_span(snapshot, at)); at++, end_ns = span->end_ns) {
        if (span->start_ns != end_ns)
            ck_abort_msg("a gap before span %d", at);
        for (int i = 0; (share = rt_timing_snapshot_span_timer(snapshot, at, i)); i++) {
            count += share->count;
            total_ns += share->total_ns;
        }
    }
    const rt_timing_timer_stats *timer;
    for (int i = 0; (timer = rt_timing_snapshot_timer(snapshot, i)); i++) {
        count -= timer->count;
        total_ns -= timer->total_ns;
    }
    ck_assert_int_eq(count, 0);
    ck_assert_int_eq(total_ns, 0);
    ck_assert_int_eq(end_ns, rt_timing_snapshot_totals(snapshot)->elapsed_ns);
    return at;
}

START_TEST(a_long_history_is_bounded_and_adds_up)
{
    static const struct {
        int timers, spans, kept;
    } runs[] = {{2, 1500, 512}, {5000, 40, 8}};
    int first = numbered_timer("t", 0);
    for (int i = 1; i < runs[_i].timers; i++)
        numbered_timer("t", i);
    for (int span = 0; span < runs[_i].spans; span++) {
        rt_timing_end_span();
        for (int i = 0; i < runs[_i].timers; i++)
            zone_for(first + i, 1);
    }
    const rt_timing_snapshot *snapshot = look();
    int kept = assert_spans_add_up(snapshot);
    ck_assert_int_eq(kept, runs[_i].kept);
    const rt_timing_span *span;
    for (int at = 0; (span = rt_timing_snapshot_span(snapshot, at)); at++)
        ck_assert_int_eq(rt_timing_snapshot_span_timer(snapshot, at, 0)->total_ns * runs[_i].timers,
                         span->end_ns - span->start_ns);
    span = rt_timing_snapshot_span(snapshot, kept - 1);
    ck_assert_int_eq(span->end_ns - span->start_ns, runs[_i].timers * MS);
}
END_TEST

static void spans_in_child(void)
{
    zone_for(rt_timing_timer("a"), 3);
    rt_timing_end_span();
    wait_for(1);
    ck_assert_str_eq(spans_of(look()), "0-3 a=1/3;3-4;");
}

START_TEST(spans_follow_resets_measurements_merges_and_forks)
{
    int a = rt_timing_timer("a");
    zone_for(a, 1);
    rt_timing_end_span();
    zone_for(a, 2);
    rt_timing_reset();
    zone_for(a, 4);
    rt_timing_end_span();
    zone_for(a, 8);
    rt_timing_snapshot *earlier = rt_timing_snapshot_take();
    ck_assert_str_eq(spans_of(earlier), "0-4 a=1/4;4-12 a=1/8;");

    rt_timing_measurement *all = rt_timing_measure_begin(RT_TIMING_PROCESS);
    rt_timing_measurement *own = rt_timing_measure_begin(RT_TIMING_THIS_THREAD);
    zone_for(a, 16);
    rt_timing_end_span();
    zone_for(a, 32);
    ck_assert_str_eq(spans_of(look_at(rt_timing_measure_end(own))), "");
    rt_timing_snapshot *change = rt_timing_measure_end(all);
    ck_assert_str_eq(spans_of(change), "0-16 a=1/16;16-48 a=1/32;");
    ck_assert_str_eq(spans_of(look_at(rt_timing_snapshot_merge(earlier, change))),
                     "0-4 a=1/4;4-12 a=1/8;12-28 a=1/16;28-60 a=1/32;");
    rt_timing_snapshot_free(earlier);
    rt_timing_snapshot_free(change);
    in_child(spans_in_child);
}
END_TEST

static atomic_bool must_stop;

static void *probe_and_end_spans(void *timer)
{
    while (!must_stop) {
        zone_for(*(int *)timer, 0);
        rt_timing_end_span();
    }
    return NULL;
}

START_TEST(snapshots_add_up_while_spans_end)
{
    int timer = rt_timing_timer("a");
    ck_assert_int_eq(rt_timing_history(1 * MS), 0);
    pthread_t thread = start_thread(probe_and_end_spans, &timer);
    for (int full = 0; full < 20;) {
        const rt_timing_snapshot *snapshot = look();
        const rt_timing_span_timer *share;
        int64_t count = 0;
        int at = 0;
        for (; rt_timing_snapshot_span(snapshot, at); at++)
            count += (share = rt_timing_snapshot_span_timer(snapshot, at, 0)) ? share->count : 0;
        ck_assert_int_eq(count, row("a")->count);
        full += at == 512;
    }
    must_stop = true;
    pthread_join(thread, NULL);
}
END_TEST

void add_history_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "history");
    tcase_add_test(group, spans_have_what_happened_in_them);
    tcase_add_loop_test(group, a_long_history_is_bounded_and_adds_up, 0, 2);
    tcase_add_test(group, spans_follow_resets_measurements_merges_and_forks);
    tcase_add_test(add_case(suite, "live history"), snapshots_add_up_while_spans_end);
}
