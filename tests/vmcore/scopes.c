/* A scope closes its own zone, and never its caller's. */
#include "core.h"

static int caller, own, inner;

static void make_timers(void)
{
    caller = rt_timing_timer("caller");
    own = rt_timing_timer("own");
    inner = rt_timing_timer("inner");
}

/* What the end of a scope does after a goto past its beginning, whatever its variable then holds.
 */
START_TEST(a_scope_that_never_began_closes_nothing)
{
    static const int leftovers[] = {0, 1, 2, -1, INT32_MAX, INT32_MIN};
    int variable = leftovers[_i];
    RT_TIMING_ZONE(caller);
    rt_timing_push(inner);
    rt_timing_scope_end_(&variable, 0);
    run_for(3);
    ck_assert_int_eq(rt_timing_depth(), 2);
    look();
    assert_row("inner", 1, 3, 3);
    ck_assert_int_eq(problems("stray-scope"), 1);
}
END_TEST

/* A static variable stands for one in a coroutine's state. */
START_TEST(a_coroutine_ends_its_zone_under_those_of_its_resumer)
{
    static int variable;
    rt_timing_limit_paths(_i ? 0 : 100);
    zone_for(caller, 0);
    zone_for(inner, 0);
    variable = rt_timing_scope_begin_(own, NULL, &variable);
    run_for(1);
    {
        RT_TIMING_ZONE(caller);
        rt_timing_push(inner);
        run_for(2);
        rt_timing_scope_end_(&variable, 1);
        ck_assert_int_eq(rt_timing_depth(), 2);
        run_for(4);
        rt_timing_pop(inner);
        run_for(8);
    }
    run_for(16);
    look();
    assert_row("own", 1, 3, 1);
    assert_row("caller", 2, 14, 8);
    assert_row("inner", 2, 6, 6);
    ck_assert_int_eq(row("caller")->longest_ns, 14 * MS);
    ck_assert_int_eq(rt_timing_depth(), 0);
    ck_assert_int_eq(problems("scope-out-of-turn"), 1);
    ck_assert_int_eq(problems(NULL), 1);
}
END_TEST

START_TEST(a_coroutine_that_is_left_suspended_in_a_scope_is_named)
{
    static int in_coroutine;
    int on_stack = rt_timing_scope_begin_(caller, NULL, &on_stack);
    in_coroutine = rt_timing_scope_begin_(own, NULL, &in_coroutine);
    rt_timing_scope_end_(&on_stack, 1);
    rt_timing_push(inner);
    rt_timing_scope_end_(&in_coroutine, 1);
    ck_assert_str_eq(rt_timing_innermost(), "inner");
    look();
    ck_assert_int_eq(problems("scope-out-of-turn"), 1);
    ck_assert_int_eq(problems("stray-scope"), 1);
}
END_TEST

static void recurse(int levels)
{
    RT_TIMING_ZONE(own);
    if (levels > 1)
        recurse(levels - 1);
    else
        rt_timing_push(inner);
}

START_TEST(scopes_past_the_depth_limit_stay_balanced)
{
    recurse(RT_TIMING_MAX_DEPTH + 5);
    ck_assert_int_eq(rt_timing_depth(), 0);
    look();
    ck_assert_int_eq(problems("too-deep"), 6);
    ck_assert_int_eq(problems(NULL), 6);
}
END_TEST

void add_scopes_tests(Suite *suite)
{
    TCase *group = add_faked_case(suite, "scopes");
    tcase_add_checked_fixture(group, make_timers, NULL);
    tcase_add_loop_test(group, a_scope_that_never_began_closes_nothing, 0, 6);
    tcase_add_loop_test(group, a_coroutine_ends_its_zone_under_those_of_its_resumer, 0, 2);
    tcase_add_test(group, a_coroutine_that_is_left_suspended_in_a_scope_is_named);
    tcase_add_test(group, scopes_past_the_depth_limit_stay_balanced);
}
