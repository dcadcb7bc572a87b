/* The constructs of the program and the kinds of waiting, each with its rows in the report. */
#ifndef OPENMP_CONSTRUCT_H
#define OPENMP_CONSTRUCT_H

#include <rt-timing.h>

#include <stdbool.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define NOINLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* The adapter is loaded at start-up, so its variables can sit at a fixed place in each thread. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

enum directive {
    DIRECTIVE_PARALLEL,
    DIRECTIVE_TEAMS,
    DIRECTIVE_TARGET,
    DIRECTIVE_TASK,
    DIRECTIVE_TASKLOOP
};

enum wait {
    NO_WAIT,
    WAIT_BARRIER,
    WAIT_TASKWAIT,
    WAIT_TASKGROUP,
    WAIT_COPYPRIVATE,
    WAIT_CRITICAL,
    WAIT_ORDERED,
    WAIT_LOCK,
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

/* Where a directive stands in the source. Any part may be NULL. */
struct origin {
    rt_timing_location location;
    const char *number; /* among the directives of its function: "1", or "1.0" for one inside it */
};

struct construct {
    struct construct_key key;
    struct construct *next;
    unsigned clauses;
    unsigned id; /* from WAIT_KINDS up */

    /* For gomp-task.c: what libgomp runs in place of the function, or NULL; and that libgomp. */
    void (*_Atomic stand_in)(void *data);
    const struct runtime *_Atomic runtime;

    struct origin origin;
    int timer; /* negative if it could not be made */
    _Atomic int imbalance_timer;
};

enum { CONSTRUCT_BUCKET_BITS = 12 };
extern _Atomic(struct construct *) construct_buckets[1 << CONSTRUCT_BUCKET_BITS]
    __attribute__((visibility("hidden")));

static inline _Atomic(struct construct *) *construct_bucket(const struct construct_key *key)
{
    uint64_t mixed = (uintptr_t)key->function + key->priority;
    return &construct_buckets[mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CONSTRUCT_BUCKET_BITS)];
}

/* All of a key but its function, in one number that is quick to compare. */
static inline unsigned clauses_of(const struct construct_key *key)
{
    return key->priority << 8 | key->directive << 2 | key->is_undeferred << 1 | key->is_untied;
}

static inline struct construct *construct_find(const struct construct_key *key)
{
    struct construct *construct = *construct_bucket(key);
    while (construct && !LIKELY(construct->key.function == key->function &&
                                construct->clauses == clauses_of(key)))
        construct = construct->next;
    return construct;
}

/* Takes no lock. A construct lasts as long as the process; NULL when memory runs out. */
struct construct *construct_add(const struct construct_key *key, const struct origin *origin);

static inline struct construct *construct_for(const struct construct_key *key)
{
    struct construct *known = construct_find(key);
    return known ? known : construct_add(key, &(struct origin){0});
}

static inline bool is_region(const struct construct *construct)
{
    return construct->key.directive <= DIRECTIVE_TEAMS;
}

static inline int clamp_priority(int priority)
{
    if (priority < 0)
        return 0;
    return priority < RT_TIMING_MAX_PRIORITY ? priority : RT_TIMING_MAX_PRIORITY;
}

/* Adds to the construct's entry among the tasks: one run, or runs that were not timed. */
void construct_record(const struct construct *construct, int64_t cpu_ns);
void construct_estimate(const struct construct *construct, int64_t runs, int64_t cpu_ns,
                        int64_t error_ns);

/* Rows are made at their first use, so that a report has none for what the program never does. */
int total_timer(void);
int wait_timer(enum wait wait);
int closing_barrier_timer(void);
int imbalance_timer(struct construct *region);
int total_imbalance_timer(void);

/* Above 0 while the adapter may call malloc. The program's own may take an OpenMP lock, and timing
 * that would call it again. */
extern PER_THREAD int allocating;

#endif
