/* `rt-timing cc`, the compiler launcher, and the report of a build.
 *
 * A launcher only leaves a record: what it ran, what that cost, and the compiler's own report,
 * unread. `run` reads all records at the end, so a compile is not kept waiting and no file is lost
 * in a sum of trimmed reports. */
#ifndef TOOLS_CC_H
#define TOOLS_CC_H

#include "input/files.h"
#include "report/report.h"

/* `argv` begins with the compiler and ends with NULL. Returns the compiler's exit status. */
int command_cc(char **argv);

/* Has the launchers that this process starts, however indirectly, keep their records in a hidden
 * part of that folder. */
void build_begin(const char *folder);

/* Adds the report of those records, if there are any. A failure has been printed. */
bool build_collect(const char *folder, struct report_sum *sum);

/* Whether the report has a build in it; and the default form of such a report. */
bool has_build(const rt_timing_snapshot *snapshot);
void write_build(struct rtt_report *report);

#endif
