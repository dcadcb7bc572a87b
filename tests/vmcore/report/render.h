#ifndef TESTS_REPORT_RENDER_H
#define TESTS_REPORT_RENDER_H

#include "samples.h"
#include "suite.h"

#include <string.h>

/* The report, which lasts until the next call. Frees the snapshot. */
const char *render(rt_timing_snapshot *snapshot, const char *format);

#define assert_contains(text, part) \
    ck_assert_msg(strstr((text), (part)), "no \"%s\" in:\n%.2000s", (part), (text))
#define assert_lacks(text, part) \
    ck_assert_msg(!strstr((text), (part)), "\"%s\" is in:\n%.2000s", (part), (text))

void add_table_tests(Suite *suite);
void add_layout_tests(Suite *suite);
void add_marks_tests(Suite *suite);
void add_summary_tests(Suite *suite);
void add_writing_tests(Suite *suite);

#endif
