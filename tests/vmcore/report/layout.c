/* The tree, the flat report and the tasks. */
#include "render.h"

START_TEST(the_tree_is_indented_and_costliest_first)
{
    ck_assert_str_eq(render(sample_named("zones"), "tree"),
                     "Where the time went, 200.000 ms elapsed\n"
                     "    total ms  share      self ms  share      count      wall ms  timer\n"
                     "      60.000  60.0%       40.000  40.0%          1      120.000  parse\n"
                     "      20.000  20.0%       20.000  20.0%          1       40.000    lookup\n"
                     "      30.000  30.0%       30.000  30.0%          1       60.000  emit\n"
                     "      10.000  10.0%       10.000  10.0%          -            -  "
                     "[unattributed]\n"
                     "\n"
                     "Shares are of 100.000 ms, the CPU time of the timed threads.\n"
                     "Clock: thread-cpu (CPU time, summed over threads), source: tsc.\n");
}
END_TEST

START_TEST(tiny_rows_fold_unless_they_wait)
{
    rt_timing_snapshot *snapshot = sample_named("zones");
    sample_zone(snapshot, -1, sample_timer(snapshot, "speck"), 1000, 1000);
    sample_zone(snapshot, -1, sample_timer(snapshot, "mote"), 2000, 2000);
    int sleep = sample_zone(snapshot, -1, sample_timer(snapshot, "sleep"), 500, 500);
    snapshot->nodes[sleep].wall_ns = 50 * MS;
    const char *text = render(snapshot, "tree");
    assert_contains(text, "50.000  sleep\n");
    assert_contains(text, "0.003   0.0%          2        0.006  [2 tiny rows]\n");
    assert_lacks(text, "speck");
}
END_TEST

START_TEST(a_single_tiny_row_keeps_its_name)
{
    rt_timing_snapshot *snapshot = sample_named("zones");
    sample_zone(snapshot, -1, sample_timer(snapshot, "speck"), 1000, 1000);
    const char *text = render(snapshot, "tree");
    assert_contains(text, "0.002  speck\n");
    assert_lacks(text, "tiny");
}
END_TEST

START_TEST(recursion_through_another_timer_is_collapsed)
{
    rt_timing_snapshot *snapshot = sample_run(90 * MS, 90 * MS);
    int import = sample_timer(snapshot, "import"), run = sample_timer(snapshot, "run");
    for (int level = 30, node = -1; level > 0; level--) {
        node = sample_zone(snapshot, node, import, level * (3 * MS), MS);
        node = sample_zone(snapshot, node, run, level * (3 * MS) - MS, 2 * MS);
    }
    snapshot->timers[import].total_ns = snapshot->timers[import].table_ns = 90 * MS;
    snapshot->timers[run].total_ns = snapshot->timers[run].table_ns = 89 * MS;
    const char *text = render(snapshot, "tree");
    assert_contains(
        text,
        "timer\n"
        "      90.000 100.0%       30.000  33.3%         30      180.000  import  (recursive)\n"
        "      60.000  66.7%       60.000  66.7%         30      120.000    run\n"
        "       0.000");
    assert_lacks(text, "Timed apart");
}
END_TEST

START_TEST(the_overview_adds_up_to_the_whole_run)
{
    rt_timing_snapshot *snapshot = sample_run(90 * MS, 90 * MS);
    int jit = sample_zone(snapshot, -1, sample_timer(snapshot, "jit.total"), 60 * MS, 10 * MS);
    sample_zone(snapshot, jit, sample_timer(snapshot, "load"), 30 * MS, 30 * MS);
    sample_zone(snapshot, jit, sample_timer(snapshot, "jit.parse"), 20 * MS, 20 * MS);
    snapshot->totals.before_first_probe_ns = 9 * MS + 9000;
    ck_assert_str_eq(
        render(snapshot, "overview"),
        "Self time by subsystem, 90.000 ms elapsed\n"
        "   30.000 ms  33.4%  ##########                      jit\n"
        "   30.000 ms  33.3%  ##########                      load\n"
        "   20.991 ms  23.3%  #######                         [unattributed]\n"
        "    9.009 ms  10.0%  ###                             [before the first probe]\n"
        "Shares are of 90.000 ms, the CPU time of the timed threads.\n");
    assert_contains(render(sample_crowd(2000), "overview"), "[92 smaller subsystems]\n");
    assert_contains(render(sample_named("cacao"), "overview"), "may overlap");
}
END_TEST

START_TEST(a_worst_run_says_when_where_and_why)
{
    assert_contains(render(sample_named("flight"), "worst"),
                    "gc.total, by wall time; it ran 16 times in all\n"
                    "       start          wall          CPU  thread: path\n"
                    "    37.600 s    324.000 ms   162.000 ms  main: vm.run > gc.total\n"
                    "                             151.000 ms   93.2% gc.sweep\n"
                    "                              10.000 ms    6.2% gc.mark\n"
                    "                               1.000 ms    0.6% [itself]\n"
                    "                                         heap.used = 122.000 MiB\n");
    assert_contains(render(sample_named("flight"), "worst"), "  subject: Parser.rule0()\n");
    ck_assert_str_eq(render(sample_named("zones"), "worst"), "The report holds no worst runs.\n");
}
END_TEST

START_TEST(a_crowd_of_tiny_rows_shows_its_first)
{
    const char *text = render(sample_crowd(2000), "tree");
    assert_contains(text, "  group0.timer0\n");
    assert_contains(text, "[1980 tiny rows]");
}
END_TEST

START_TEST(paths_past_the_bound_are_marked)
{
    assert_contains(render(sample_named("deep"), "tree"), "[other paths]");
}
END_TEST

START_TEST(stamps_beside_zones_are_shown_apart_but_recursion_is_not)
{
    enum { EMIT, PARSE };
    rt_timing_snapshot *snapshot = sample_named("zones");
    snapshot->timers[EMIT].total_ns += 5 * MS;
    snapshot->nodes[2].timer = PARSE;
    const char *apart = strstr(render(snapshot, "tree"), "Timed apart");
    assert_contains(apart, "      35.000  35.0%");
    assert_lacks(apart, "parse");
}
END_TEST

START_TEST(a_table_makes_a_tree)
{
    const char *text = render(sample_named("cacao"), "tree");
    assert_contains(text, "955.000  16.9%          -            -  jit.total\n"
                          "       9.000   0.2%        9.000   0.2%          -            -    "
                          "jit.codegen\n");
    assert_contains(text, "the sum of the top rows");
    assert_contains(text, "top rows may overlap");
}
END_TEST

START_TEST(added_time_is_a_share_of_the_process)
{
    const char *text = render(sample_named("added"), "tree");
    assert_contains(text, "      80.000  40.0%");
    assert_contains(text,
                    "           -      -            -      -          -       40.000  vm.load");
    assert_contains(text, "Shares are of 200.000 ms, the CPU time of the process.");
}
END_TEST

static const char *const detailed_formats[] = {"tree", "flat", "long"};

START_TEST(details_follow_the_timers)
{
    const char *text = render(sample_named("full"), detailed_formats[_i]);
    assert_contains(text, "  (about 10% probe cost)\n");
    assert_contains(text, "  (estimate)\n");
    assert_contains(text, "       10 ns        30 ns        30 ns          1  emit  (wall)\n");
    assert_contains(text, "75.0%          1  parse: Main.java\n      15.000");
    assert_contains(text, "   4.000 KiB    8.000 KiB  heap\n          -7");
    assert_contains(text, "      70.000       60.000         40  main\n      30.000");
    assert_contains(text, "2.500 ms          4  sort_chunk  (priority 3, deferred, untied)\n");
    assert_contains(text, "dropped 999 events");
}
END_TEST

START_TEST(flat_has_the_layout_of_gcc)
{
    assert_contains(
        render(sample_named("gcc"), "flat"),
        "\nTime variable                                   usr           sys          wall"
        "           mem\n"
        " phase parsing                      :   3.00 (100%)   1.00 (100%)   8.00 (100%)"
        "   100M (100%)\n"
        " |name lookup                       :   0.60 ( 20%)   0.20 ( 20%)   1.60 ( 20%)"
        "  4105k (  4%)\n"
        " parser                             :   2.70 ( 90%)   0.75 ( 75%)   6.90 ( 86%)"
        "    75M ( 75%)\n"
        " preprocessing                      :   0.30 ( 10%)   0.25 ( 25%)   1.10 ( 14%)"
        "  2304  (  0%)\n"
        " TOTAL                              :   3.00          1.00          8.00      "
        "    100M\n");
}
END_TEST

START_TEST(flat_adds_up_and_leaves_unknown_columns_empty)
{
    const char *text = render(sample_named("zones"), "flat");
    assert_contains(text, ":   0.04 ( 40%)      - (   -)   0.08 ( 40%)     -  (   -)\n emit");
    assert_contains(text, "]                     :   0.01 ( 10%)      - (   -)   0.02 ( 10%)");
    assert_contains(text, ":   0.10             -          0.20            - \n");
}
END_TEST

START_TEST(flat_never_shows_wall_time_as_cpu_time)
{
    assert_contains(
        render(sample_named("wall"), "flat"),
        " parse                              :      - (   -)      - (   -)   0.04 ( 40%)");
}
END_TEST

START_TEST(tasks_are_blocks)
{
    const char *text = render(sample_named("tasks"), "tasks");
    ck_assert_ptr_eq(strstr(text, "Function: sort_chunk\n"
                                  "Priority: 3\n"
                                  "Kind: deferred\n"
                                  "Type: untied\n"
                                  "Number: 4\n"
                                  "Sum: 10000.000 usec\n"
                                  "Mean: 2500.000 usec\n"
                                  "\n"
                                  "Function: libwork.so+0x1f20\n"),
                     text);
    assert_contains(render(sample_named("zones"), "tasks"), "No tasks were recorded.\n");
}
END_TEST

void add_layout_tests(Suite *suite)
{
    TCase *group = add_case(suite, "layout");
    tcase_add_test(group, the_tree_is_indented_and_costliest_first);
    tcase_add_test(group, tiny_rows_fold_unless_they_wait);
    tcase_add_test(group, a_single_tiny_row_keeps_its_name);
    tcase_add_test(group, recursion_through_another_timer_is_collapsed);
    tcase_add_test(group, the_overview_adds_up_to_the_whole_run);
    tcase_add_test(group, a_worst_run_says_when_where_and_why);
    tcase_add_test(group, a_crowd_of_tiny_rows_shows_its_first);
    tcase_add_test(group, paths_past_the_bound_are_marked);
    tcase_add_test(group, stamps_beside_zones_are_shown_apart_but_recursion_is_not);
    tcase_add_test(group, a_table_makes_a_tree);
    tcase_add_test(group, added_time_is_a_share_of_the_process);
    tcase_add_loop_test(group, details_follow_the_timers, 0, 3);
    tcase_add_test(group, flat_has_the_layout_of_gcc);
    tcase_add_test(group, flat_adds_up_and_leaves_unknown_columns_empty);
    tcase_add_test(group, flat_never_shows_wall_time_as_cpu_time);
    tcase_add_test(group, tasks_are_blocks);
}
