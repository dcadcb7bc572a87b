/* The worst runs of a running process. */
#include "core.h"

#include <string.h>

static int pause_timer, mark, sweep;

static void make_timers(void)
{
    pause_timer = rt_timing_timer("gc");
    mark = rt_timing_timer("mark");
    sweep = rt_timing_timer("sweep");
    rt_timing_timer_role(pause_timer, RT_TIMING_ROLE_GC_PAUSE);
    rt_timing_thread_name("main");
}

static const char *name_at(const rt_timing_snapshot *snapshot, int timer)
{
    return timer == RT_TIMING_FOLDED ? "?" : rt_timing_snapshot_timer(snapshot, timer)->name;
}

static long long in_ms(int64_t ns)
{
    return ns < 0 ? ns : ns / MS;
}

static int64_t part_of(const rt_timing_worst_run *run, int position)
{
    for (int i = 0; i < run->part_count; i++)
        if (run->parts[i].position == position)
            return run->parts[i].value;
    return 0;
}

/* A line for each run: "@start cpu/wall thread path 'subject' part=ms gauge:level". */
static const char *runs_of(const rt_timing_snapshot *snapshot)
{
    static char *text;
    size_t size;
    free(text);
    FILE *out = open_memstream(&text, &size);
    const rt_timing_worst_run *run;
    for (int at = 0; (run = rt_timing_snapshot_worst_run(snapshot, at)); at++) {
        fprintf(out, "@%lld %lld/%lld %s", in_ms(run->start_ns), in_ms(run->cpu_ns),
                in_ms(run->wall_ns), run->thread);
        for (int i = 0; i < run->path_length; i++)
            fprintf(out, "%c%s", i ? '>' : ' ', name_at(snapshot, run->path[i]));
        if (run->subject)
            fprintf(out, " '%s'", run->subject);
        for (int i = 0; rt_timing_snapshot_timer(snapshot, i); i++)
            if (part_of(run, i))
                fprintf(out, " %s=%lld", name_at(snapshot, i), in_ms(part_of(run, i)));
        for (int i = 0; i < run->gauge_count; i++)
            fprintf(out, " %s:%lld",
                    rt_timing_snapshot_counter(snapshot, run->gauges[i].position)->name,
                    (long long)run->gauges[i].value);
        fputc('\n', out);
    }
    fclose(out);
    return text;
}

static void collect(int64_t mark_ms, int64_t sweep_ms)
{
    RT_TIMING_ZONE(pause_timer);
    zone_for(mark, mark_ms);
    zone_for(sweep, sweep_ms);
}

START_TEST(a_run_says_when_where_and_why)
{
    int heap = rt_timing_gauge("heap", RT_TIMING_BYTES), off = rt_timing_timer("off");
    rt_timing_counter_add(rt_timing_counter("no gauge", RT_TIMING_COUNT), 1);
    rt_timing_enable("-off");
    run_for(3);
    rt_timing_push(rt_timing_timer("vm"));
    collect(1, 1);
    rt_timing_push(off);
    rt_timing_push(pause_timer);
    rt_timing_subject("12345678");
    zone_for(mark, 2);
    wait_for(50);
    rt_timing_push(off);
    rt_timing_push(mark);
    zone_for(sweep, 4);
    rt_timing_next(sweep);
    run_for(8);
    rt_timing_unwind(3);
    run_for(16);
    rt_timing_gauge_set(heap, 77);
    rt_timing_unwind(0);
    rt_timing_gauge_set(heap, 1);
    ck_assert_str_eq(runs_of(look()), "@5 30/80 main vm>gc '12345678' mark=6 sweep=8 heap:77\n"
                                      "@3 2/2 main vm>gc mark=1 sweep=1 heap:0\n");
}
END_TEST

static void *collect_on_thread(void *unused)
{
    rt_timing_thread_name("other");
    wait_for(500);
    collect(0, 95);
    return unused;
}

START_TEST(the_eight_worst_of_all_threads_stay)
{
    for (int i = 0; i < 100; i++) {
        fake.wall_ns = 1000 * MS * i;
        collect(i * 37 % 100, 0);
    }
    on_thread(collect_on_thread, NULL);
    ck_assert_str_eq(runs_of(look()),
                     "@27000 99/99 main gc mark=99\n@54000 98/98 main gc mark=98\n"
                     "@81000 97/97 main gc mark=97\n@8000 96/96 main gc mark=96\n"
                     "@500 95/95 other gc sweep=95\n@35000 95/95 main gc mark=95\n"
                     "@62000 94/94 main gc mark=94\n@89000 93/93 main gc mark=93\n");
}
END_TEST

START_TEST(timers_are_chosen_by_option_and_by_name)
{
    ck_assert_int_eq(rt_timing_timer_options(mark, RT_TIMING_WORST_RUNS), 0);
    collect(1, 2);
    ck_assert_int_eq(rt_timing_keep_worst("-all,+sweep"), 0);
    collect(4, 8);
    ck_assert_str_eq(runs_of(look()), "@0 3/3 main gc mark=1 sweep=2\n@0 1/1 main gc>mark\n"
                                      "@7 8/8 main gc>sweep\n");
    ck_assert_ptr_null(row("sweep")->histogram);
    ck_assert_int_eq(rt_timing_percentile(row("gc")->histogram, 100), 12 * MS);
}
END_TEST

START_TEST(runs_that_are_no_zones_leave_the_rest_unknown)
{
    rt_timing_keep_worst("mark");
    rt_timing_push(rt_timing_timer("vm"));
    run_for(1);
    rt_timing_start(pause_timer);
    run_for(2);
    wait_for(4);
    rt_timing_push(sweep);
    rt_timing_stop(pause_timer);
    struct timespec from, to;
    rt_timing_gettime(&from);
    run_for(8);
    rt_timing_gettime(&to);
    run_for(16);
    rt_timing_time_diff(&from, &to, mark);
    rt_timing_unwind(0);
    wait_for(69);
    rt_timing_add(pause_timer, RT_TIMING_UNKNOWN, 30 * MS, 1);
    rt_timing_add(pause_timer, 500 * MS, 500 * MS, 2);
    rt_timing_add(pause_timer, 1 * MS, 900 * MS, 1);
    rt_timing_add(pause_timer, RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN, 1);
    ck_assert_str_eq(runs_of(look()), "@-1 1/900 main gc\n@70 -1/30 main gc\n@1 2/6 main vm>gc\n"
                                      "@7 8/-1 main vm>sweep>mark\n");
}
END_TEST

START_TEST(an_added_run_has_the_subject_given_just_before)
{
    char long_key[400] = "";
    memset(long_key, 'k', sizeof long_key - 1);
    rt_timing_add_subject(pause_timer, "inner", 1 * MS);
    rt_timing_add_subject(pause_timer, "outer", 8 * MS);
    rt_timing_add(pause_timer, 9 * MS, 9 * MS, 1);
    rt_timing_add(pause_timer, 7 * MS, 7 * MS, 1);
    rt_timing_add_subject(pause_timer, "inner", 2 * MS);
    rt_timing_add_subject(pause_timer, long_key, 1 * MS);
    rt_timing_add(pause_timer, 3 * MS, 3 * MS, 1);
    rt_timing_add_subject(pause_timer, NULL, 1);
    rt_timing_add_subject(pause_timer, "negative", -1);

    const rt_timing_snapshot *snapshot = look();
    long_key[RT_TIMING_MAX_TEXT] = '\0';
    ck_assert_str_eq(rt_timing_snapshot_worst_run(snapshot, 0)->subject, "outer");
    ck_assert_ptr_null(rt_timing_snapshot_worst_run(snapshot, 1)->subject);
    ck_assert_str_eq(rt_timing_snapshot_worst_run(snapshot, 2)->subject, long_key);
    const rt_timing_subject_stats *inner = rt_timing_snapshot_subject(snapshot, 0);
    ck_assert_str_eq(inner->key, "inner");
    ck_assert_int_eq(inner->count, 2);
    ck_assert_int_eq(inner->total_ns, 3 * MS);
    ck_assert_ptr_null(rt_timing_snapshot_subject(snapshot, 3));
    ck_assert_int_eq(rt_timing_snapshot_problem(snapshot, 0)->count, 2);
}
END_TEST

START_TEST(a_long_path_loses_its_middle)
{
    rt_timing_push(sweep);
    for (int i = 0; i < 300; i++)
        rt_timing_push(mark);
    collect(1, 2);
    const rt_timing_snapshot *snapshot = look();
    const rt_timing_worst_run *run = rt_timing_snapshot_worst_run(snapshot, 0);
    ck_assert_int_eq(run->path_length, 128);
    for (int i = 0; i < 128; i++)
        ck_assert_str_eq(name_at(snapshot, run->path[i]), i == 0     ? "sweep"
                                                          : i == 64  ? "?"
                                                          : i == 127 ? "gc"
                                                                     : "mark");
    ck_assert_ptr_nonnull(strstr(runs_of(snapshot), ">gc mark=1 sweep=2\n"));
}
END_TEST

START_TEST(a_sampled_part_is_its_estimate)
{
    rt_timing_timer_options(mark, RT_TIMING_SAMPLED);
    for (int run = 1; run <= 2; run++) {
        RT_TIMING_ZONE(pause_timer);
        for (int i = 0; i < 10000 * run; i++) {
            RT_TIMING_ZONE(mark);
            fake.cpu_ns += 100;
            fake.wall_ns += 100;
        }
        run_for(1);
    }
    ck_assert_str_eq(runs_of(look()), "@2 3/3 main gc mark=2\n@0 2/2 main gc mark=1\n");
    ck_assert_int_gt(row("mark")->estimated_ns, 0);
}
END_TEST

static void collect_in_child(void)
{
    ck_assert_str_eq(runs_of(look()), "");
    zone_for(sweep, 2);
    rt_timing_pop(pause_timer);
    const rt_timing_worst_run *run = rt_timing_snapshot_worst_run(look(), 0);
    ck_assert_int_eq(run->start_ns, 0);
    ck_assert_int_eq(run->cpu_ns, 2 * MS);
    ck_assert_int_eq(run->part_count, 1);
    ck_assert_int_eq(run->parts[0].value, 2 * MS);
}

START_TEST(runs_follow_resets_measurements_merges_and_forks)
{
    for (int i = 0; i < 10; i++)
        collect(100, 0);
    rt_timing_push(pause_timer);
    run_for(500);
    rt_timing_reset();
    rt_timing_pop(pause_timer);
    ck_assert_str_eq(runs_of(look()), "");
    run_for(1);
    collect(2, 0);
    rt_timing_snapshot *earlier = rt_timing_snapshot_take();
    ck_assert_str_eq(runs_of(earlier), "@1 2/2 main gc mark=2\n");

    rt_timing_measurement *own = rt_timing_measure_begin(RT_TIMING_THIS_THREAD);
    rt_timing_measurement *all = rt_timing_measure_begin(RT_TIMING_PROCESS);
    run_for(4);
    collect(0, 8);
    ck_assert_str_eq(runs_of(look_at(rt_timing_measure_end(own))), "@4 8/8 main gc sweep=8\n");
    ck_assert_str_eq(runs_of(look_at(rt_timing_measure_end(all))), "@4 8/8 main gc sweep=8\n");
    rt_timing_snapshot *change = rt_timing_snapshot_subtract(look(), earlier);
    ck_assert_str_eq(runs_of(change), "@4 8/8 main gc sweep=8\n");
    ck_assert_str_eq(runs_of(look_at(rt_timing_snapshot_merge(earlier, change))),
                     "@7 8/8 main gc sweep=8\n@1 2/2 main gc mark=2\n");
    rt_timing_snapshot_free(earlier);
    rt_timing_snapshot_free(change);

    rt_timing_push(pause_timer);
    zone_for(mark, 16);
    in_child(collect_in_child);
}
END_TEST

/* ---- Random schedules, against a model that follows every zone ---- */

enum { TIMERS = 5, FIBERS = 3, DEPTH = 7, STEPS = 150, TURNS = 12 };

struct model_run {
    int timer;
    int64_t start_ns, cpu_ns, parts[TIMERS];
};

static struct {
    uint64_t random;
    int first_timer, depths[FIBERS], ended;
    int64_t wall_ns;
    rt_timing_fiber *fibers[FIBERS];
    struct model_run open[FIBERS][DEPTH], runs[STEPS * TURNS];
} model;

static void model_step(int fiber)
{
    struct model_run *open = model.open[fiber];
    int *depth = &model.depths[fiber];
    if (*depth < DEPTH && (*depth == 0 || draw(&model.random, 2))) {
        int timer = (int)draw(&model.random, TIMERS);
        open[(*depth)++] = (struct model_run){.timer = timer, .start_ns = fake.wall_ns};
        rt_timing_push(model.first_timer + timer);
    } else {
        model.runs[model.ended++] = open[--*depth];
        rt_timing_pop(model.first_timer + open[*depth].timer);
    }
    int64_t ms = 1 + draw(&model.random, 1000);
    run_for(ms);
    for (int i = 0; i < *depth; i++) {
        open[i].cpu_ns += ms * MS;
        if (i + 1 < *depth)
            open[i].parts[open[i + 1].timer] += ms * MS;
    }
}

static void *model_take_turn(void *unused)
{
    fake.wall_ns = model.wall_ns;
    for (int step = 0, fiber = 0; step < STEPS; step++) {
        if (step == 0 || draw(&model.random, 6) == 0) {
            fiber = (int)draw(&model.random, FIBERS);
            rt_timing_fiber_switch(model.fibers[fiber]);
        }
        model_step(fiber);
    }
    rt_timing_fiber_switch(NULL);
    model.wall_ns = fake.wall_ns;
    return unused;
}

static void model_check(const rt_timing_worst_run *run, int rank, int first_position)
{
    const struct model_run *same = model.runs;
    while (same < model.runs + model.ended - 1 && same->start_ns != run->start_ns)
        same++;
    ck_assert_int_eq(run->start_ns, same->start_ns);
    ck_assert_int_eq(run->cpu_ns, same->cpu_ns);
    for (int timer = 0; timer < TIMERS; timer++)
        ck_assert_int_eq(part_of(run, first_position + timer), same->parts[timer]);
    int worse = 0;
    for (int i = 0; i < model.ended; i++)
        worse += model.runs[i].timer == same->timer && model.runs[i].cpu_ns > same->cpu_ns;
    ck_assert_int_le(worse, rank);
}

START_TEST(parts_are_exact_under_recursion_spilling_and_fibers)
{
    model.random = (uint64_t)_i;
    rt_timing_limit_paths((int[]){0, 10, 60, 4096}[_i % 4]);
    model.first_timer = numbered_timer("t", 0);
    for (int i = 1; i < TIMERS; i++)
        numbered_timer("t", i);
    rt_timing_keep_worst("t0,t1,t2");
    for (int i = 0; i < FIBERS; i++)
        model.fibers[i] = rt_timing_fiber_new("fiber");
    for (int turn = 0; turn < TURNS; turn++) {
        if (turn % 2)
            on_thread(model_take_turn, NULL);
        else
            model_take_turn(NULL);
    }
    const rt_timing_snapshot *snapshot = look();
    for (int i = 0; i < 3 * 8; i++) {
        ck_assert_ptr_nonnull(rt_timing_snapshot_worst_run(snapshot, i));
        model_check(rt_timing_snapshot_worst_run(snapshot, i), i % 8,
                    model.first_timer - RT_TIMING_N);
    }
}
END_TEST

void add_worst_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "worst");
    tcase_add_checked_fixture(group, make_timers, NULL);
    tcase_add_test(group, a_run_says_when_where_and_why);
    tcase_add_test(group, the_eight_worst_of_all_threads_stay);
    tcase_add_test(group, timers_are_chosen_by_option_and_by_name);
    tcase_add_test(group, runs_that_are_no_zones_leave_the_rest_unknown);
    tcase_add_test(group, an_added_run_has_the_subject_given_just_before);
    tcase_add_test(group, a_long_path_loses_its_middle);
    tcase_add_test(group, a_sampled_part_is_its_estimate);
    tcase_add_test(group, runs_follow_resets_measurements_merges_and_forks);
    tcase_add_loop_test(group, parts_are_exact_under_recursion_spilling_and_fibers, 0, 16);
}
