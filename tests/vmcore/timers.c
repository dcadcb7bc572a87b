/* Making timers, and switching them. */
#include "core.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#define PASSES(X)                                             \
    X(PASS_FOLD, "pass.fold", "constant folding", PASS_LOCAL) \
    X(PASS_LOCAL, "pass.local", "local passes", PASS_ALL)     \
    X(PASS_INLINE, "pass.inline", NULL, PASS_ALL)             \
    X(PASS_ALL, "pass.all", "all passes", RT_TIMING_NO_TOTAL)

enum { PASSES(RT_TIMING_ENUM) PASS_COUNT };
static const rt_timing_def passes[] = {PASSES(RT_TIMING_DEF)};

START_TEST(two_libraries_can_each_bring_a_table)
{
    int first = rt_timing_register(passes, PASS_COUNT);
    int second = rt_timing_register(passes, PASS_COUNT);
    ck_assert_int_eq(first, RT_TIMING_N);
    ck_assert_int_eq(second, first + PASS_COUNT);
    ck_assert_int_eq(rt_timing_timer("pass.inline"), first + PASS_INLINE);
    zone_for(first + PASS_FOLD, 2);
    zone_for(second + PASS_FOLD, 5);
    const rt_timing_snapshot *snapshot = look();
    ck_assert_int_eq(row("pass.all")->table_ns, 2 * MS);
    ck_assert_int_eq(row("pass.all#2")->table_ns, 5 * MS);
    ck_assert_str_eq(row("pass.fold#2")->label, "constant folding");
    ck_assert_str_eq(rt_timing_snapshot_timer(snapshot, row("pass.fold#2")->parent)->name,
                     "pass.local#2");
}
END_TEST

START_TEST(no_row_exceeds_a_total_that_has_a_total)
{
    int base = rt_timing_register(passes, PASS_COUNT);
    int dead = rt_timing_timer_under("pass.dead", "dead code", base + PASS_LOCAL);
    rt_timing_push(base + PASS_FOLD);
    zone_for(base + PASS_LOCAL, 1);
    zone_for(base + PASS_INLINE, 4);
    zone_for(dead, 2);
    rt_timing_pop(base + PASS_FOLD);
    look();
    ck_assert_int_eq(row("pass.fold")->table_ns, 1 * MS);
    ck_assert_int_eq(row("pass.local")->table_ns, 3 * MS);
    ck_assert_int_eq(row("pass.all")->table_ns, 7 * MS);
}
END_TEST

START_TEST(a_bad_table_or_name_is_refused_whole)
{
    const rt_timing_def loop[] = {{"a", NULL, 1}, {"b", NULL, 0}};
    const rt_timing_def outside[] = {{"a", NULL, RT_TIMING_NO_TOTAL}, {"b", NULL, 2}};
    static char long_name[RT_TIMING_MAX_NAME + 2];
    memset(long_name, 'x', sizeof long_name - 1);
    ck_assert_int_lt(rt_timing_register(loop, 2), 0);
    ck_assert_int_lt(rt_timing_register(outside, 2), 0);
    ck_assert_int_lt(rt_timing_register(NULL, 2), 0);
    ck_assert_int_lt(rt_timing_timer(NULL), 0);
    ck_assert_int_lt(rt_timing_timer(""), 0);
    ck_assert_int_lt(rt_timing_timer_under("c", NULL, 999), 0);
    ck_assert_int_lt(rt_timing_timer(long_name), 0);
    ck_assert_int_eq(errno, ENAMETOOLONG);
    ck_assert_int_eq(rt_timing_timer(long_name + 1), RT_TIMING_N);
}
END_TEST

START_TEST(a_hosts_own_name_stays_its_own)
{
    char name[] = "gc.mark";
    int own = rt_timing_timer(name);
    name[0] = 'x';
    ck_assert_int_ge(own, RT_TIMING_N);
    zone_for(own, 3);
    ck_assert_ptr_null(rt_timing_snapshot_timer(look(), 1));
    assert_row("gc.mark", 1, 3, 3);
    zone_for(RT_TIMING_GC_MARK, 1);
    look();
    assert_row("gc.mark", 1, 1, 1);
    assert_row("gc.mark#2", 1, 3, 3);
}
END_TEST

START_TEST(a_hosts_row_may_even_have_a_cacao_label)
{
    const rt_timing_def table[] = {{"jit.parse", "parse", 1},
                                   {"jit.all", "all", RT_TIMING_NO_TOTAL}};
    zone_for(rt_timing_register(table, 2), 3);
    ck_assert_str_eq(printed("table"),
                     "        3000 usec 100% parse\n        3000 usec      all\n\n");
    ck_assert_ptr_nonnull(strstr(printed("json"), "\"own\""));
    rt_timing_snapshot *own_only = rt_timing_snapshot_take();
    zone_for(RT_TIMING_JIT_PARSE, 5);
    ck_assert_ptr_nonnull(strstr(printed("table"), "3000 usec 100% parse#2\n"));
    look_at(rt_timing_snapshot_subtract(look(), own_only));
    rt_timing_snapshot_free(own_only);
    assert_row("jit.parse", 1, 5, 5);
}
END_TEST

enum { MANY = 100000 };

static void *use_many_timers(void *unused)
{
    for (int i = 0; i < MANY; i++)
        zone_for(numbered_timer("many.", i), 1);
    return unused;
}

START_TEST(threads_make_the_same_many_timers)
{
    pthread_t other = start_thread(use_many_timers, NULL);
    use_many_timers(NULL);
    pthread_join(other, NULL);
    ck_assert_ptr_null(rt_timing_snapshot_timer(look(), MANY));
    assert_row("many.0", 2, 2, 2);
    assert_row("many.99999", 2, 2, 2);
    ck_assert_int_eq(totals()->unattributed_ns, 0);
}
END_TEST

START_TEST(a_list_reads_as_people_type_it)
{
    static const char *const lists[] = {"-gc,-jit,+jit.parse",  " - GC , -Jit,, + JIT.Parse \r\n",
                                        "-gc -jit +jit.parse",  "-gc;-jit;jit.parse",
                                        "-all,link,+jit.parse", "-*\n+link\n+jit.parse"};
    ck_assert_int_eq(rt_timing_enable(lists[_i]), 0);
    ck_assert(!rt_timing_is_enabled(RT_TIMING_GC_ALLOC));
    ck_assert(!rt_timing_is_enabled(RT_TIMING_JIT_LOOP));
    ck_assert(rt_timing_is_enabled(RT_TIMING_JIT_PARSE));
    ck_assert(rt_timing_is_enabled(RT_TIMING_LINK_TOTAL));
    ck_assert(!rt_timing_is_enabled(rt_timing_timer("GC.later")));
}
END_TEST

START_TEST(a_name_is_matched_whole)
{
    int spaced = rt_timing_timer("name look-up"), longer = rt_timing_timer("gcc.x");
    ck_assert_int_eq(rt_timing_enable("-gc,-name look-up"), 0);
    ck_assert(!rt_timing_is_enabled(spaced));
    ck_assert(rt_timing_is_enabled(longer));
    ck_assert_int_ne(rt_timing_enable("-"), 0);
    ck_assert_int_ne(rt_timing_enable(NULL), 0);
}
END_TEST

START_TEST(an_unknown_name_fails_and_still_waits_for_its_timer)
{
    ck_assert_int_ne(rt_timing_enable("-later,-jit"), 0);
    ck_assert_int_eq(errno, ENOENT);
    ck_assert(!rt_timing_is_enabled(RT_TIMING_JIT_LOOP));
    ck_assert(!rt_timing_is_enabled(rt_timing_timer("later.one")));
    ck_assert_int_eq(rt_timing_enable("+all"), 0);
    ck_assert(rt_timing_is_enabled(rt_timing_timer("later.two")));
}
END_TEST

START_TEST(any_list_is_survived)
{
    static const char *const pieces[] = {"+",  "-",   ",", ";",     " ",    "\n",   ".", "jit",
                                         "GC", "all", "*", "parse", "\xff", "%s%n", "\""};
    uint64_t seed = 7;
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    for (int round = 0; round < 3000; round++) {
        char *list = calloc(1, 100);
        for (size_t left = draw(&seed, 16), length = 0; left > 0; left--)
            length +=
                sprintf(list + length, "%s", pieces[draw(&seed, sizeof pieces / sizeof *pieces)]);
        rt_timing_enable(list);
        free(list);
    }
    rt_timing_enable("+all,-gc");
    ck_assert(rt_timing_is_enabled(RT_TIMING_JIT_PARSE));
    ck_assert(!rt_timing_is_enabled(RT_TIMING_GC_MARK));
}
END_TEST

START_TEST(phases_are_checked)
{
    int parse = rt_timing_timer("phase.parse"), emit = rt_timing_timer("phase.emit");
    rt_timing_timer_options(parse, RT_TIMING_PHASE);
    rt_timing_timer_options(emit, RT_TIMING_PHASE);
    zone_for(parse, 5);
    zone_for(emit, 5);
    look();
    ck_assert_int_eq(problems(NULL), 0);
    rt_timing_start(parse);
    zone_for(emit, 5);
    rt_timing_stop(parse);
    look();
    ck_assert_int_eq(problems("phase-overlap"), 1);
    ck_assert_int_eq(problems("phases-exceed-whole"), 1);
}
END_TEST

START_TEST(strict_mode_stops_at_the_faulty_call)
{
    rt_timing_strict(1);
    zone_for(RT_TIMING_1, 1);
    rt_timing_pop(RT_TIMING_1);
}
END_TEST

void add_timers_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "timers");
    tcase_add_loop_test(group, a_list_reads_as_people_type_it, 0, 6);
    tcase_add_test_raise_signal(group, strict_mode_stops_at_the_faulty_call, SIGABRT);
    tcase_add_test(group, two_libraries_can_each_bring_a_table);
    tcase_add_test(group, no_row_exceeds_a_total_that_has_a_total);
    tcase_add_test(group, a_bad_table_or_name_is_refused_whole);
    tcase_add_test(group, a_hosts_own_name_stays_its_own);
    tcase_add_test(group, a_hosts_row_may_even_have_a_cacao_label);
    tcase_add_test(group, threads_make_the_same_many_timers);
    tcase_add_test(group, a_name_is_matched_whole);
    tcase_add_test(group, an_unknown_name_fails_and_still_waits_for_its_timer);
    tcase_add_test(group, any_list_is_survived);
    tcase_add_test(group, phases_are_checked);
}
