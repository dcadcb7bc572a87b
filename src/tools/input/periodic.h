/* A process's periodic reports each count from its start, so the last one holds all the others.
 * Within a file they become that one report, with the earlier ones as its history. */
#ifndef TOOLS_PERIODIC_H
#define TOOLS_PERIODIC_H

#include "input/files.h"

#include <jansson.h>

enum { MAX_INTERLEAVED = 256 };

/* Starts zeroed, but for the first two fields. */
struct periodic_reports {
    const struct report_visitor *visitor;
    const char *file;
    rt_timing_snapshot *latest[MAX_INTERLEAVED]; /* of each process, the last seen last */
    int count;
    json_t *passed_on; /* the set of the processes that had to make room */
};

/* Takes the report over, and passes it on to the visitor now or later. A failure has been printed.
 */
bool periodic_add(struct periodic_reports *reports, struct stored_report *report);

/* Passes on the reports that are left, if `ok`, and frees them. */
bool periodic_end(struct periodic_reports *reports, bool ok);

/* Whether `later` is a later report of the same process, with no reset in between. */
bool report_follows(const rt_timing_snapshot *later, const rt_timing_snapshot *earlier);

/* Unless `later` has a history of its own, gives it that of `earlier`, and a span since then. */
void inherit_history(rt_timing_snapshot *later, rt_timing_snapshot *earlier);

#endif
