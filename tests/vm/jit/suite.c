#include "cases.h"
#include "jit/jit.h"

static void start_compiler(void)
{
    if (!jit_initial_entry())
        ck_assert(jit_init(&(struct jit_options){0}));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("jit");
    add_assembler_tests(add_case(suite, "assembler"));

    TCase *phases = add_case(suite, "phases");
    tcase_add_checked_fixture(phases, start_compiler, NULL);
    add_phase_tests(phases);
    return suite;
}
