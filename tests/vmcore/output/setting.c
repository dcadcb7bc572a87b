#include "base/setting.h"
#include "suite.h"

#include <signal.h>
#include <stdio.h>

static const struct {
    const char *text;
    int64_t ns;
} durations[] = {
    {"2", 2000000000},
    {"0.5", 500000000},
    {" 0,5 S\r", 500000000},
    {".25s", 250000000},
    {"250ms", 250000000},
    {"10 us", 10000},
    {"1m", 60000000000},
    {"1.5h", 5400000000000},
    {"0", 0},
    {"0,250", 250000000},
    {"1,000", -1},
    {"", -1},
    {"ms", -1},
    {"-1", -1},
    {"1x", -1},
    {"1 2", -1},
    {"1e3", -1},
    {"99999999999999999999", -1},
};

START_TEST(durations_read_as_people_type_them)
{
    ck_assert_int_eq(rtt_parse_duration(durations[_i].text), durations[_i].ns);
}
END_TEST

START_TEST(signals_go_by_name_or_number)
{
    char number[16];
    snprintf(number, sizeof number, "%d", SIGUSR2);
    ck_assert_int_eq(rtt_parse_signal(number), SIGUSR2);
    ck_assert_int_eq(rtt_parse_signal("USR1"), SIGUSR1);
    ck_assert_int_eq(rtt_parse_signal(" sigHup "), SIGHUP);
    ck_assert_int_eq(rtt_parse_signal("SIGRTMIN"), SIGRTMIN);
    ck_assert_int_eq(rtt_parse_signal("rtmin+2"), SIGRTMIN + 2);
    ck_assert_int_eq(rtt_parse_signal("RTMAX-1"), SIGRTMAX - 1);
}
END_TEST

static const char *const refused[] = {"",  "KILL", "9",     "SEGV",     "TERM",    "INT",
                                      "0", "-10",  "USR12", "RTMIN+99", "RTMIN-1", "SIG"};

START_TEST(signals_that_cannot_serve_are_refused)
{
    ck_assert_int_eq(rtt_parse_signal(refused[_i]), -1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("output settings");
    TCase *group = add_case(suite, "settings");
    tcase_add_loop_test(group, durations_read_as_people_type_them, 0,
                        sizeof durations / sizeof *durations);
    tcase_add_test(group, signals_go_by_name_or_number);
    tcase_add_loop_test(group, signals_that_cannot_serve_are_refused, 0,
                        sizeof refused / sizeof *refused);
    return suite;
}
