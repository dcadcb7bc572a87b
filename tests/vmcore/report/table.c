#include "render.h"

START_TEST(cacao_rows_have_their_layout_and_groups)
{
    const char *text = render(sample_named("cacao"), "table");
    ck_assert_ptr_eq(strstr(text, "        1000 usec   0% checks at beginning\n"), text);
    assert_contains(text, "        9000 usec   1% codegen\n"
                          "     1000000 usec      total compile time\n"
                          "\n"
                          "       11000 usec   1% link: resolve superclass/superinterfaces\n");
    ck_assert_str_eq(strstr(text, "       56000"), "       56000 usec      replacement\n"
                                                   "\n"
                                                   "       57000 usec      temporary timer 1\n"
                                                   "       58000 usec      temporary timer 2\n"
                                                   "       59000 usec      temporary timer 3\n"
                                                   "       60000 usec      temporary timer 4\n"
                                                   "\n");
    int lines = 0;
    for (const char *at = text; *at; at++)
        lines += *at == '\n';
    ck_assert_int_eq(lines, RT_TIMING_N + 9);
}
END_TEST

START_TEST(a_disabled_subsystem_leaves_no_gap)
{
    rt_timing_snapshot *snapshot = sample_named("cacao");
    snapshot->timers[RT_TIMING_REPLACE].enabled = false;
    snapshot->timers[sample_timer(snapshot, "off.row")].enabled = false;
    const char *text = render(snapshot, "table");
    assert_contains(text, "collection time\n\n       57000 usec");
    ck_assert_str_eq(strstr(text, "timer 4"), "timer 4\n\n");
}
END_TEST

START_TEST(shares_round_as_printf_does_and_times_are_cut)
{
    rt_timing_snapshot *snapshot = rtt_snapshot_new();
    sample_row(snapshot, "a.eighth", "eighth", 2, 1999);
    sample_row(snapshot, "a.all", "all", 2, 8 * 1999);
    sample_row(snapshot, "a.total", "total", -1, 8 * 1999);
    sample_row(snapshot, "b.row", "row", 4, 5000);
    sample_row(snapshot, "b.total", "never fed", -1, 0);
    ck_assert_str_eq(render(snapshot, "table"), "           1 usec  12% eighth\n"
                                                "          15 usec 100% all\n"
                                                "          15 usec      total\n"
                                                "\n"
                                                "           5 usec   0% row\n"
                                                "           0 usec      never fed\n"
                                                "\n");
}
END_TEST

START_TEST(own_timers_are_grouped_by_subsystem)
{
    static const char *const names[] = {"vm.run", "start", "gc.mark", "vm.call",
                                        "gc",     "x y.z", "vm.run"};
    rt_timing_snapshot *snapshot = rtt_snapshot_new();
    for (int i = 0; i < 7; i++)
        sample_row(snapshot, names[i], names[i], -1, i * 1000);
    ck_assert_str_eq(render(snapshot, "table"), "           0 usec      vm.run\n"
                                                "           3 usec      vm.call\n"
                                                "           6 usec      vm.run#2\n"
                                                "\n"
                                                "           1 usec      start\n"
                                                "           5 usec      x y.z\n"
                                                "\n"
                                                "           2 usec      gc.mark\n"
                                                "           4 usec      gc\n"
                                                "\n");
}
END_TEST

START_TEST(unknown_and_wall_figures_say_so)
{
    ck_assert_str_eq(render(sample_named("added"), "table"),
                     "       20000 usec  25% first tier\n"
                     "       60000 usec  75% second tier\n"
                     "       80000 usec      compilers\n"
                     "\n"
                     "       10000 usec  25% parsing (wall)\n"
                     "       40000 usec      loading (wall)\n"
                     "\n"
                     "           - usec      not measured\n"
                     "\n");
}
END_TEST

START_TEST(a_subtotal_ends_a_block)
{
    rt_timing_snapshot *snapshot = rtt_snapshot_new();
    int all = sample_row(snapshot, "vm.all", "all", -1, 4000);
    int gc = sample_row(snapshot, "vm.gc", "gc", all, 2000);
    int pauses = sample_row(snapshot, "vm.pauses", "pauses", gc, 1000);
    snapshot->timers[pauses].roles = RT_TIMING_ROLE_GC_PAUSE;
    snapshot->timers[pauses].count = 2;
    rtt_snapshot_histogram(snapshot, pauses, true)->longest_ns = 700;
    ck_assert_str_eq(render(snapshot, "table"),
                     "           1 usec  50% pauses (2 pauses, longest 700 ns)\n"
                     "           2 usec  50% gc\n"
                     "\n"
                     "           4 usec      all\n"
                     "\n");
}
END_TEST

START_TEST(totals_in_a_ring_are_each_printed)
{
    const char *text = render(sample_named("ring"), "table");
    assert_contains(text, "ring.a\n");
    assert_contains(text, "ring.b\n");
    assert_contains(text, "ring.self\n");
}
END_TEST

void add_table_tests(Suite *suite)
{
    TCase *group = add_case(suite, "table");
    tcase_add_test(group, cacao_rows_have_their_layout_and_groups);
    tcase_add_test(group, a_disabled_subsystem_leaves_no_gap);
    tcase_add_test(group, shares_round_as_printf_does_and_times_are_cut);
    tcase_add_test(group, own_timers_are_grouped_by_subsystem);
    tcase_add_test(group, unknown_and_wall_figures_say_so);
    tcase_add_test(group, a_subtotal_ends_a_block);
    tcase_add_test(group, totals_in_a_ring_are_each_printed);
}
