#include "fixture.h"

#include "launcher/options.h"

#include <stdlib.h>

#define MAX_WORDS 6
#define COMMAND_LINES 20000

/* Pieces of real options, numbers at the limits, and bytes that no option has. */
static char *random_word(void)
{
    static const char *const starts[] = {
        "-Xmx", "-Xms", "-Xss", "-XX:", "-XX:+", "-XX:+CompileAll",  "-XX:RuntimeTimesFile=",
        "-D",   "-ea",  "-da:", "-cp",  "-jar",  "-Xbootclasspath:", "Main",
        "-",    "",
    };
    static const char *const parts[] = {
        "",
        "",
        "",
        "0",
        "16",
        "1152921504606846976",
        "18446744073709551616",
        "k",
        "M",
        "t",
        "...",
        "a.",
        "%s",
        "\xff",
        "=",
    };
    const char *start = starts[random_below(COUNT_OF(starts))];
    const char *middle = parts[random_below(COUNT_OF(parts))];
    return vm_format("%s%s%s", start, middle, parts[random_below(COUNT_OF(parts))]);
}

static bool is_usable(const struct options *options)
{
    bool has_program = options->main_class || options->is_jar || options->compile_all;
    bool is_boot_on = settings_assertions_on(&options->vm, "a.B", true);
    return has_program && options->vm.class_path && options->max_heap >= (size_t)1 << 20 &&
           options->initial_heap > 0 && options->vm.stack_size > 0 &&
           (!is_boot_on || options->vm.assertions.count > 0);
}

START_TEST(any_command_line_gives_usable_options_or_a_message)
{
    int accepted = 0;
    for (int round = 0; round < COMMAND_LINES; round++) {
        int count = 1 + (int)random_below(MAX_WORDS);
        char **words = vm_calloc((size_t)count, sizeof *words);
        for (int i = 0; i < count; i++)
            words[i] = random_word();
        struct options options = {0};
        char *error = options_parse(&options, count, words);
        if (error ? *error == '\0' : !is_usable(&options))
            ck_abort_msg("round %d, ending in %s", round, words[count - 1]);
        accepted += !error;
        free(error);
        options_free(&options);
        for (int i = 0; i < count; i++)
            free(words[i]);
        free(words);
    }
    ck_assert(accepted > COMMAND_LINES / 20 && accepted < COMMAND_LINES / 2);
}
END_TEST

START_TEST(the_most_specific_assertion_option_wins)
{
    char *words[] = {"rtvm", "-ea:a.b.On", "-da:a.b...", "-ea:a...", "-da", "Main"};
    struct options options = {0};
    ck_assert_ptr_null(options_parse(&options, COUNT_OF(words), words));
    ck_assert(settings_assertions_on(&options.vm, "a.b.On", false));
    ck_assert(!settings_assertions_on(&options.vm, "a.b.c.Off", false));
    ck_assert(settings_assertions_on(&options.vm, "a.bc.On", false));
    ck_assert(!settings_assertions_on(&options.vm, "ab.Off", false));
    options_free(&options);
}
END_TEST

void add_options_tests(Suite *suite)
{
    TCase *group = add_case(suite, "options");
    tcase_add_test(group, any_command_line_gives_usable_options_or_a_message);
    tcase_add_test(group, the_most_specific_assertion_option_wins);
}
