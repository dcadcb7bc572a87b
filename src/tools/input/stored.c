#include "input/stored.h"

#include "support.h"

#include <stdlib.h>

void stored_add_run(struct stored_report *report, rt_timing_snapshot *run)
{
    report->runs = grow_array(report->runs, report->run_count, sizeof *report->runs);
    report->runs[report->run_count++] = run;
}

void stored_free(struct stored_report *report)
{
    rt_timing_snapshot_free(report->snapshot);
    for (int i = 0; i < report->run_count; i++)
        rt_timing_snapshot_free(report->runs[i]);
    free(report->runs);
    *report = (struct stored_report){0};
}
