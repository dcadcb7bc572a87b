#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>
#include <stdio.h>

/* Each Check program defines this; suite-main.c runs it. */
Suite *test_suite(void);

/* Adds a group of tests. Its time limit only catches a hang, even under a sanitizer or qemu. */
static inline TCase *add_case(Suite *suite, const char *name)
{
    TCase *group = tcase_create(name);
    tcase_set_timeout(group, 300);
    suite_add_tcase(suite, group);
    return group;
}

/* Adds a test of something that only the Linux layer has. On the posix layer it is skipped. */
#ifdef RT_TIMING_POSIX
#define add_linux_test(group, test) \
    ((void)(group), (void)(test), puts("skipped on the posix layer: " #test), fflush(stdout))
#else
#define add_linux_test(group, test) tcase_add_test(group, test)
#endif

#endif
