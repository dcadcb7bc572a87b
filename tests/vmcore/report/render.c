#include "render.h"

#include <stdlib.h>

const char *render(rt_timing_snapshot *snapshot, const char *format)
{
    static char *text;
    size_t length;
    free(text);
    FILE *file = open_memstream(&text, &length);
    ck_assert_int_eq(rt_timing_snapshot_report(snapshot, file, format), 0);
    fclose(file);
    rt_timing_snapshot_free(snapshot);
    return text;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("report");
    add_table_tests(suite);
    add_layout_tests(suite);
    add_marks_tests(suite);
    add_summary_tests(suite);
    add_writing_tests(suite);
    return suite;
}
