/* The compilers' own reports, as rows of a build's. */
#ifndef TOOLS_CC_PASSES_H
#define TOOLS_CC_PASSES_H

#include "cc/record.h"
#include "rt-timing.h"

struct passes {
    rt_timing_snapshot *build;
    int compile_row, compile_node; /* what they are parts of */
    const char *top;               /* the folder that names are relative to */
    int64_t cpu_ns;                /* of those that are in the call tree */
};

/* The compiler's total for each source that it reported on, in order. */
struct totals {
    int64_t *ns;
    int count;
};

/* Adds the reports in a record's folder. The caller frees the totals. */
struct totals passes_add(struct passes *passes, const char *path, const struct record *record);

/* One name for a file, from whichever folder it was named: relative to `top` if it is in there. The
 * caller frees it. */
char *file_name(const char *top, const char *folder, const char *path);

#endif
