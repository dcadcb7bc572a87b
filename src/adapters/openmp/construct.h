/* The parallel regions, tasks and taskloops of the program, each with its rows in the report. */
#ifndef OPENMP_CONSTRUCT_H
#define OPENMP_CONSTRUCT_H

#include <rt-timing.h>

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

/* The adapter is loaded at start-up, so its variables can sit at a fixed place in each thread. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

enum directive { DIRECTIVE_PARALLEL, DIRECTIVE_TASK, DIRECTIVE_TASKLOOP };

enum wait {
    WAIT_BARRIER,
    WAIT_TASKWAIT,
    WAIT_TASKGROUP,
    WAIT_COPYPRIVATE,
    WAIT_JOIN, /* from a region's closing barrier until the thread is needed again */
    WAIT_KINDS
};

/* A directive whose clauses vary from run to run is one construct for each of their values. */
struct construct_key {
    rt_timing_function function;
    enum directive directive;
    int priority;
    bool is_undeferred;
    bool is_untied;
};

struct construct {
    struct construct_key key;
    struct construct *next;
    const char *owner;        /* the function of the source that it stands in, or NULL */
    int timer;                /* negative if it could not be made */
    _Atomic int second_timer; /* a region's imbalance, or an untied task's later parts */
};

/* Neither takes a lock. A construct lasts as long as the process; NULL when memory runs out. */
const struct construct *construct_find(const struct construct_key *key);
const struct construct *construct_add(const struct construct_key *key, const char *owner);

static inline const struct construct *construct_for(const struct construct_key *key)
{
    const struct construct *known = construct_find(key);
    return known ? known : construct_add(key, NULL);
}

static inline int clamp_priority(int priority)
{
    if (priority < 0)
        return 0;
    return priority < RT_TIMING_MAX_PRIORITY ? priority : RT_TIMING_MAX_PRIORITY;
}

/* Rows are made at their first use, so that a report has none for what the program never does. */
int wait_timer(enum wait wait);
int closing_barrier_timer(void);
int total_imbalance_timer(void);

/* The row of an untied task's later parts. They cannot go to its own, as they are no new runs. */
int resumed_timer(const struct construct *task);

#endif
