/* What the formats say of estimates, unknown figures, costly probes and sums of processes. */
#include "render.h"

#include <stdlib.h>

enum { EMIT, PARSE, LOOKUP };

/* The zones, where all of lookup's 20 ms is an estimate, good to 1 ms. */
static rt_timing_snapshot *sampled(void)
{
    rt_timing_snapshot *snapshot = sample_named("zones");
    snapshot->timers[LOOKUP].estimated_ns = snapshot->nodes[2].estimated_ns = 20 * MS;
    snapshot->timers[LOOKUP].error_ns = MS;
    snapshot->timers[LOOKUP].roles = RT_TIMING_ROLE_GC;
    return snapshot;
}

static const char *const estimates[][2] = {
    {"table", " lookup (estimate) +/-5.0%\n"},
    {"tree", "    lookup  (estimate) +/-5.0%\n"},
    {"flat", "(   -)  (estimate) +/-5.0%\n"},
    {"long", "20.00%  (estimate) +/-5.0%\n"},
    {"summary", "20.00% gc time (estimate) +/-5.0%"},
    {"overview", "  lookup  (estimate) +/-5.0%\n"},
    {"overview", "  parse  (estimate) +/-2.5%\n"},
    {"json", "\"estimated_ns\": 20000000, \"error_ns\": 1000000,"},
    {"csv", "\"thread-cpu\",,1000000,,\n"},
    {"prometheus", "} 0.001000000\n"},
    {"folded", "# From samples: lookup (estimate) +/-5.0%."},
    {"trace", "From samples: lookup (estimate) +/-5.0%."},
};

START_TEST(an_estimate_is_marked_with_its_error)
{
    const char *text = render(sampled(), estimates[_i][0]);
    assert_contains(text, estimates[_i][1]);
    assert_lacks(text, "Timed apart");
}
END_TEST

START_TEST(the_marks_of_cacao_rows_follow_the_table)
{
    char *plain = strdup(render(sample_named("cacao"), "table"));
    rt_timing_snapshot *snapshot = sample_named("cacao");
    rt_timing_timer_stats *parse = &snapshot->timers[RT_TIMING_JIT_PARSE];
    parse->estimated_ns = parse->table_ns;
    parse->error_ns = parse->table_ns / 10;
    const char *text = render(snapshot, "table");
    ck_assert_mem_eq(text, plain, strlen(plain));
    ck_assert_str_eq(text + strlen(plain), "From samples: parse (estimate) +/-10.0%.\n");
    free(plain);
}
END_TEST

static const char *const unknown_times[][2] = {
    {"table", "- usec      hot (time unknown)\n"},
    {"tree", "  -      -            -      -          7            -  hot  (time unknown)\n"},
    {"flat", "hot ran 7 times, but its time is unknown."},
    {"overview", "hot ran 7 times, but its time is unknown."},
    {"folded", "hot ran 7 times, but its time is unknown."},
    {"summary", "(gc time unknown"},
    {"long", "gc time:                      unknown\n"},
};

START_TEST(a_timer_that_ran_for_an_unknown_time_says_so)
{
    rt_timing_snapshot *snapshot = sample_named("zones");
    rt_timing_timer_stats *hot = rtt_snapshot_add_timer(snapshot, "hot", NULL);
    hot->count = 7;
    hot->roles = RT_TIMING_ROLE_GC;
    rtt_snapshot_add_path(snapshot, &(rt_timing_node_stats){-1, 3, 7, -1, -1, -1, 0});
    assert_contains(render(snapshot, unknown_times[_i][0]), unknown_times[_i][1]);
}
END_TEST

static rt_timing_snapshot *with_total_never_pushed(void)
{
    rt_timing_snapshot *snapshot = sample_named("zones");
    int inner = sample_timer(snapshot, "inner"), outer = sample_timer(snapshot, "outer");
    for (int i = inner; i <= outer; i++) {
        rt_timing_timer_stats *total = &snapshot->timers[i];
        total->total_ns = total->table_ns = 30 * MS;
        total->wall_ns = 60 * MS;
        total->count = RT_TIMING_UNKNOWN;
    }
    snapshot->timers[EMIT].parent = inner;
    snapshot->timers[inner].parent = outer;
    snapshot->timers[outer].roles = RT_TIMING_ROLE_GC_PAUSE;
    rtt_snapshot_histogram(snapshot, outer, true);
    return snapshot;
}

START_TEST(a_total_that_is_never_pushed_has_unknown_pauses)
{
    assert_contains(render(with_total_never_pushed(), "long"),
                    "gc pauses:                    unknown\n"
                    "  time in pauses:           60.000 ms  (wall)\n"
                    "  longest pause:              unknown\n");
    assert_contains(render(with_total_never_pushed(), "table"),
                    "outer (number of pauses unknown)\n");
    assert_lacks(render(with_total_never_pushed(), "tree"), "Timed apart");
}
END_TEST

static const char *advice(int64_t probe_ns, const char *name, const char *format)
{
    rt_timing_snapshot *snapshot = sampled();
    snapshot->timers[EMIT].name = name;
    snapshot->timers[EMIT].count = 100000;
    snapshot->timers[EMIT].probe_ns = probe_ns;
    snapshot->timers[PARSE].count = 200;
    snapshot->timers[PARSE].probe_ns = 4000;
    return render(snapshot, format);
}

START_TEST(costly_probes_name_the_timers_to_sample)
{
    assert_contains(
        advice(5 * MS, "emit", "tree"),
        "Probes took about 5% of the run. To lower that, set RT_TIMING_SAMPLE=emit,lookup\n");
    assert_contains(advice(5 * MS, "$(emit)", "table"), "RT_TIMING_SAMPLE='$(emit),lookup'\n");
    assert_lacks(advice(5 * MS, "it's", "table"), "RT_TIMING_SAMPLE");
    assert_lacks(advice(19 * MS / 10, "emit", "tree"), "RT_TIMING_SAMPLE");
}
END_TEST

START_TEST(timers_that_cannot_be_sampled_get_no_such_advice)
{
    rt_timing_snapshot *snapshot = sample_named("zones");
    rt_timing_timer_stats *timer =
        _i == 0 ? rtt_snapshot_add_timer(snapshot, "emit", NULL) : &snapshot->timers[EMIT];
    timer->name = "dear";
    timer->self_ns = 10 * MS;
    timer->estimated_ns = 0;
    timer->count = 100000;
    timer->probe_ns = 5 * MS;
    if (_i == 1)
        rtt_snapshot_subject(snapshot, EMIT, "main")->total_ns = MS;
    if (_i == 2)
        rtt_snapshot_histogram(snapshot, EMIT, true);
    const char *text = render(snapshot, "table");
    assert_lacks(text, "RT_TIMING_SAMPLE");
    assert_contains(text, "Probes took about 5% of the run, 5.000 ms of it in dear.\n");
}
END_TEST

START_TEST(only_subjects_above_the_floor_are_listed)
{
    static const char *const formats[] = {"tree", "flat", "long", "csv", "prometheus", "json"};
    rt_timing_snapshot *snapshot = sample_named("zones");
    rtt_snapshot_subject(snapshot, PARSE, "doubtful")->total_ns = MS - 1;
    rtt_snapshot_subject(snapshot, PARSE, "surely")->total_ns = MS;
    snapshot->timers[PARSE].subject_floor_ns = MS;
    const char *text = render(snapshot, formats[_i]);
    const char *minor = strstr(text, "minor_subjects"), *doubtful = strstr(text, "doubtful");
    assert_contains(text, "surely");
    ck_assert(minor ? doubtful > minor : !doubtful);
}
END_TEST

static rt_timing_snapshot *three_processes(void)
{
    rt_timing_snapshot *sum = sample_named("zones"), *slower = sample_named("slower");
    rt_timing_snapshot *two = rt_timing_snapshot_merge(sum, slower);
    ck_assert_int_eq(rtt_snapshot_merge_into(sum, two), 0);
    rt_timing_snapshot_free(slower);
    rt_timing_snapshot_free(two);
    return sum;
}

START_TEST(a_sum_gives_the_least_mean_and_most)
{
    static const char *const formats[] = {"table", "tree", "flat", "long"};
    const char *text = render(three_processes(), formats[_i]);
    assert_contains(text, "In each of the 3 processes\n");
    assert_contains(text, "   20.000 ms    25.000 ms    35.000 ms  lookup\n");
    assert_contains(text, "        0 ns    20.000 ms    30.000 ms  emit\n");
    assert_lacks(text, "elapsed");
}
END_TEST

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

void add_marks_tests(Suite *suite)
{
    TCase *group = add_case(suite, "marks");
    tcase_add_loop_test(group, an_estimate_is_marked_with_its_error, 0, COUNT_OF(estimates));
    tcase_add_test(group, the_marks_of_cacao_rows_follow_the_table);
    tcase_add_loop_test(group, a_timer_that_ran_for_an_unknown_time_says_so, 0,
                        COUNT_OF(unknown_times));
    tcase_add_test(group, a_total_that_is_never_pushed_has_unknown_pauses);
    tcase_add_test(group, costly_probes_name_the_timers_to_sample);
    tcase_add_loop_test(group, timers_that_cannot_be_sampled_get_no_such_advice, 0, 3);
    tcase_add_loop_test(group, only_subjects_above_the_floor_are_listed, 0, 6);
    tcase_add_loop_test(group, a_sum_gives_the_least_mean_and_most, 0, 4);
}
