/* Snapshots with known figures, built without a clock. */
#ifndef TESTS_REPORT_SAMPLES_H
#define TESTS_REPORT_SAMPLES_H

#include "snapshot/snapshot.h"

#define MS INT64_C(1000000)

/* A snapshot of one thread, with these totals. */
rt_timing_snapshot *sample_run(int64_t elapsed_ns, int64_t cpu_ns);

/* Adds a timer that has not run, and returns its position. */
int sample_timer(rt_timing_snapshot *snapshot, const char *name);

/* Adds one run of a zone under the node `parent`, and returns its node. Its wall time is twice its
 * CPU time. */
int sample_zone(rt_timing_snapshot *snapshot, int parent, int timer, int64_t total_ns,
                int64_t self_ns);

/* Adds a timer with a table figure and nothing else, as from a text, and returns its position. */
int sample_row(rt_timing_snapshot *snapshot, const char *name, const char *label, int parent,
               int64_t ns);

void sample_counter(rt_timing_snapshot *snapshot, const char *name, unsigned roles, int64_t value);

/* `count` timers of 100 subsystems, each with one zone. */
rt_timing_snapshot *sample_crowd(int count);

/* A VM's run, with worst runs and a span for each second. */
rt_timing_snapshot *sample_flight(int64_t started_ns, int seconds);

struct sample {
    const char *name;
    rt_timing_snapshot *(*make)(void);
};

/* Ends with a NULL name. */
extern const struct sample samples[];

/* One of those, or "crowd" for 100,000 timers; NULL for any other name. */
rt_timing_snapshot *sample_named(const char *name);

#endif
