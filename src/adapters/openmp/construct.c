#include "construct.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BUCKET_BITS = 12 };

/* Two threads may add the same construct. Rows are found by name, so both feed the same ones. */
static _Atomic(struct construct *) buckets[1 << BUCKET_BITS];

/* No timer of ours has the index 0, which therefore stands for "not made yet". */
struct row {
    const char *name;
    const char *label;
    _Atomic int timer;
};

static struct row total = {.name = "openmp.total", .label = "total OpenMP time"};
static struct row imbalance = {.name = "openmp.imbalance",
                               .label = "total imbalance (CPU time short of the busiest thread)"};
static struct row closing_barrier = {.name = "openmp.closing_barrier",
                                     .label = "waiting at the regions' closing barriers"};
static struct row waits[WAIT_KINDS] = {
    [WAIT_BARRIER] = {.name = "openmp.barrier", .label = "waiting at barriers"},
    [WAIT_TASKWAIT] = {.name = "openmp.taskwait", .label = "waiting at taskwait"},
    [WAIT_TASKGROUP] = {.name = "openmp.taskgroup",
                        .label = "waiting for taskgroups and taskloops"},
    [WAIT_COPYPRIVATE] = {.name = "openmp.copyprivate", .label = "waiting for copyprivate"},
    [WAIT_JOIN] = {.name = "openmp.join", .label = "waiting at closing barriers, and for work"},
};

static const char *const directive_names[] = {
    [DIRECTIVE_PARALLEL] = "parallel",
    [DIRECTIVE_TASK] = "task",
    [DIRECTIVE_TASKLOOP] = "taskloop",
};

static int make_timer(const char *name, const char *label, int parent)
{
    int saved_errno = errno;
    int timer = rt_timing_timer_under(name, label, parent < 0 ? RT_TIMING_NO_TOTAL : parent);
    errno = saved_errno;
    return timer;
}

static int row_timer(struct row *row, int parent)
{
    if (row->timer == 0)
        row->timer = make_timer(row->name, row->label, parent);
    return row->timer;
}

static int total_timer(void)
{
    return row_timer(&total, RT_TIMING_NO_TOTAL);
}

int wait_timer(enum wait wait)
{
    return row_timer(&waits[wait], total_timer());
}

int closing_barrier_timer(void)
{
    return row_timer(&closing_barrier, RT_TIMING_NO_TOTAL);
}

int total_imbalance_timer(void)
{
    return row_timer(&imbalance, RT_TIMING_NO_TOTAL);
}

static int function_timer(const char *what, rt_timing_function function, int parent)
{
    int saved_errno = errno;
    const char *symbol = rt_timing_function_name(function);
    char *name = NULL, *label = NULL;
    if (!symbol || asprintf(&name, "openmp.%s.%s", what, symbol) < 0)
        name = NULL;
    if (!name || asprintf(&label, "%s: %s", what, symbol) < 0)
        label = NULL;
    int timer = label ? make_timer(name, label, parent) : -1;
    free(name);
    free(label);
    errno = saved_errno;
    return timer;
}

int resumed_timer(const struct construct *task)
{
    struct construct *shared = (struct construct *)task;
    if (shared->second_timer == 0)
        shared->second_timer = function_timer("resumed", task->key.function, total_timer());
    return shared->second_timer;
}

static _Atomic(struct construct *) *bucket_of(const struct construct_key *key)
{
    uint64_t mixed = (uintptr_t)key->function + key->priority;
    return &buckets[mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

static bool same_key(const struct construct_key *a, const struct construct_key *b)
{
    return a->function == b->function && a->directive == b->directive &&
           a->priority == b->priority && a->is_undeferred == b->is_undeferred &&
           a->is_untied == b->is_untied;
}

const struct construct *construct_find(const struct construct_key *key)
{
    const struct construct *construct = *bucket_of(key);
    while (construct && !same_key(&construct->key, key))
        construct = construct->next;
    return construct;
}

const struct construct *construct_add(const struct construct_key *key, const char *owner)
{
    struct construct *construct = calloc(1, sizeof *construct);
    if (!construct)
        return NULL;
    construct->key = *key;
    construct->owner = owner;
    construct->timer =
        function_timer(directive_names[key->directive], key->function, total_timer());
    if (key->directive == DIRECTIVE_PARALLEL)
        construct->second_timer =
            function_timer("imbalance", key->function, total_imbalance_timer());

    construct->next = *bucket_of(key);
    while (!atomic_compare_exchange_weak(bucket_of(key), &construct->next, construct))
        continue;
    return construct;
}
