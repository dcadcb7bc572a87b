/* What the readers of GCC's text and of its SARIF share. */
#ifndef TOOLS_GCC_H
#define TOOLS_GCC_H

#include "rt-timing.h"

#include <stdbool.h>

#define GCC_SOURCE "gcc-time-report"

/* GCC prints hundredths of a second, and leaves out the rows that round to none. */
enum { GCC_RESOLUTION_NS = 10000000 };

/* Any may be unknown, but not both the user and the wall time. */
struct gcc_figures {
    int64_t user_ns, system_ns, wall_ns, bytes;
};

struct gcc_child;

struct gcc_report {
    rt_timing_snapshot *report; /* NULL once it is finished or dropped */
    int last_timer;             /* the row that child rows belong to, or -1 */
    struct gcc_child *children;
    int child_count;
};

bool gcc_is_phase(const char *name);

struct gcc_report gcc_new_report(void);
void gcc_add_row(struct gcc_report *gcc, const char *name, const struct gcc_figures *figures);
void gcc_add_child(struct gcc_report *gcc, const char *name, const struct gcc_figures *figures);
rt_timing_snapshot *gcc_finish(struct gcc_report *gcc, const struct gcc_figures *total);
void gcc_drop(struct gcc_report *gcc);

#endif
