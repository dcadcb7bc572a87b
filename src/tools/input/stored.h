/* A report as a file holds it. */
#ifndef TOOLS_STORED_H
#define TOOLS_STORED_H

#include "rt-timing.h"

enum { MAX_RUNS = 10000 };

struct stored_report {
    rt_timing_snapshot *snapshot; /* of several runs, the most typical one */
    rt_timing_snapshot **runs;    /* each run, if there were several */
    int run_count;
};

/* Takes the snapshot over. */
void stored_add_run(struct stored_report *report, rt_timing_snapshot *run);

/* Leaves it empty. */
void stored_free(struct stored_report *report);

#endif
