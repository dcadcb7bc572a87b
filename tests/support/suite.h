#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>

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

#endif
