/* Reports from the files that the user named. "-" is standard input, and a folder stands for the
 * reports in it and in its subfolders, but for hidden ones, in the order of their names: 9 before
 * 10. */
#ifndef TOOLS_FILES_H
#define TOOLS_FILES_H

#include "input/stored.h"

#include <stdbool.h>

/* Each returns false to stop, having said why. `report` takes over what it wants of its argument,
 * and `end_file` may be NULL. */
struct report_visitor {
    bool (*report)(void *data, struct stored_report *report, const char *file);
    bool (*end_file)(void *data);
    void *data;
};

/* From now on a damaged report is left out, with a warning, and all such are counted. Call this
 * once for --skip-damaged, before any command runs. */
void skip_damaged_reports(void);

/* A failure has been printed, and so has a count of what was skipped. */
bool visit_reports(char *const *paths, int count, const struct report_visitor *visitor);

/* Reports added up one at a time. Starts zeroed. Its runs are kept while it has only one report. */
struct report_sum {
    struct stored_report report;
    long count;
};

bool sum_add(struct report_sum *sum, struct stored_report *report, const char *file);
bool sum_files(struct report_sum *sum, char *const *paths, int count);

#endif
