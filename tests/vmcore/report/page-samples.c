#include "page-samples.h"

#include <string.h>

/* Rows of one total that run inside one another, on two paths, with labels that are not names. */
static rt_timing_snapshot *sample_nested(void)
{
    enum { RUN, TOTAL, STACK, PARSE };
    rt_timing_snapshot *snapshot = sample_run(100 * MS, 100 * MS);
    sample_timer(snapshot, "app.run");
    sample_timer(snapshot, "cc.total");
    sample_timer(snapshot, "cc.stack");
    sample_timer(snapshot, "cc.parse");
    int run = sample_zone(snapshot, -1, RUN, 90 * MS, 50 * MS);
    int total = sample_zone(snapshot, run, TOTAL, 40 * MS, 0);
    sample_zone(snapshot, sample_zone(snapshot, total, STACK, 40 * MS, 20 * MS), PARSE, 20 * MS,
                20 * MS);
    sample_zone(snapshot, sample_zone(snapshot, -1, TOTAL, 10 * MS, 0), STACK, 10 * MS, 10 * MS);

    rt_timing_timer_stats *timers = snapshot->timers;
    timers[TOTAL].label = "compiling";
    timers[STACK].label = "analyse_stack";
    timers[PARSE].label = "parse";
    timers[STACK].parent = timers[PARSE].parent = TOTAL;
    timers[STACK].table_ns = 30 * MS;
    rt_timing_subject_stats *subject = rtt_snapshot_subject(snapshot, TOTAL, "Main.analyse()");
    subject->count = 1;
    subject->total_ns = 9 * MS;
    return snapshot;
}

/* As from the HotSpot agent: one subsystem, measured elsewhere, with totals of totals. */
static rt_timing_snapshot *sample_agent(void)
{
    rt_timing_snapshot *snapshot = sample_run(2000 * MS, MS);
    snapshot->totals.process_cpu_ns = 1000 * MS;
    int all = sample_row(snapshot, "jvm.all", NULL, -1, 1000 * MS);
    int jit = sample_row(snapshot, "jvm.jit.total", NULL, all, 600 * MS);
    sample_row(snapshot, "jvm.jit.c2", NULL, jit, 600 * MS);
    sample_row(snapshot, "jvm.gc.total", NULL, all, 300 * MS);
    return snapshot;
}

rt_timing_snapshot *page_sample_named(const char *name)
{
    static const struct sample own[] = {{"nested", sample_nested}, {"agent", sample_agent}};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        if (strcmp(own[i].name, name) == 0)
            return own[i].make();
    }
    return sample_named(name);
}
