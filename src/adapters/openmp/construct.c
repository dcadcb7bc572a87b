#include "construct.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Two threads may add the same construct. Rows are found by name, so both feed the same ones. */
_Atomic(struct construct *) construct_buckets[1 << CONSTRUCT_BUCKET_BITS];

PER_THREAD int allocating;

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
    [WAIT_CRITICAL] = {.name = "openmp.critical", .label = "waiting to enter critical sections"},
    [WAIT_ORDERED] = {.name = "openmp.ordered", .label = "waiting for a turn in ordered loops"},
    [WAIT_LOCK] = {.name = "openmp.lock", .label = "waiting for locks"},
    [WAIT_JOIN] = {.name = "openmp.join", .label = "waiting at closing barriers, and for work"},
};

static const char *const directive_names[] = {
    [DIRECTIVE_PARALLEL] = "parallel", [DIRECTIVE_TEAMS] = "teams",
    [DIRECTIVE_TARGET] = "target",     [DIRECTIVE_TASK] = "task",
    [DIRECTIVE_TASKLOOP] = "taskloop",
};

static int make_timer(const char *name, const char *label, int parent)
{
    int saved_errno = errno;
    allocating++;
    int timer = rt_timing_timer_under(name, label, parent < 0 ? RT_TIMING_NO_TOTAL : parent);
    allocating--;
    errno = saved_errno;
    return timer;
}

static int row_timer(struct row *row, int parent)
{
    if (row->timer == 0)
        row->timer = make_timer(row->name, row->label, parent);
    return row->timer;
}

int total_timer(void)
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

static int construct_timer(const char *what, const struct construct *construct, int parent)
{
    const rt_timing_location *location = &construct->origin.location;
    const char *symbol = rt_timing_function_name(construct->key.function);
    const char *slash = location->file ? strrchr(location->file, '/') : NULL;
    char *name = NULL, *label = NULL;
    if (!symbol || asprintf(&name, "openmp.%s.%s", what, symbol) < 0)
        return -1;
    int length = location->file ? asprintf(&label, "%s: %s (%s:%d)", what, symbol,
                                           slash ? slash + 1 : location->file, location->line)
                                : asprintf(&label, "%s: %s", what, symbol);
    int timer = length < 0 ? -1 : make_timer(name, label, parent);
    free(name);
    if (length >= 0)
        free(label);
    return timer;
}

struct construct *construct_add(const struct construct_key *key, const struct origin *origin)
{
    static atomic_uint next_id = WAIT_KINDS;
    int saved_errno = errno;
    allocating++;
    struct construct *construct = calloc(1, sizeof *construct);
    if (construct) {
        construct->key = *key;
        construct->clauses = clauses_of(key);
        construct->id = next_id++;
        construct->origin = *origin;
        construct->timer =
            construct_timer(directive_names[key->directive], construct, total_timer());
        construct->next = *construct_bucket(key);
        while (!atomic_compare_exchange_weak(construct_bucket(key), &construct->next, construct))
            continue;
    }
    allocating--;
    errno = saved_errno;
    return construct;
}

int imbalance_timer(struct construct *region)
{
    if (region->imbalance_timer == 0) {
        int saved_errno = errno;
        allocating++;
        region->imbalance_timer = construct_timer("imbalance", region, total_imbalance_timer());
        allocating--;
        errno = saved_errno;
    }
    return region->imbalance_timer;
}

static enum rt_timing_task_kind kind_of(const struct construct *construct)
{
    if (is_region(construct))
        return RT_TIMING_TASK_IMPLICIT;
    return construct->key.is_undeferred ? RT_TIMING_TASK_UNDEFERRED : RT_TIMING_TASK_DEFERRED;
}

static enum rt_timing_task_type type_of(const struct construct *construct)
{
    return construct->key.is_untied ? RT_TIMING_TASK_UNTIED : RT_TIMING_TASK_TIED;
}

void construct_record(const struct construct *construct, int64_t cpu_ns)
{
    rt_timing_task_record(construct->key.function, construct->key.priority, kind_of(construct),
                          type_of(construct), cpu_ns);
}

void construct_estimate(const struct construct *construct, int64_t runs, int64_t cpu_ns,
                        int64_t error_ns)
{
    rt_timing_task_estimate(construct->key.function, construct->key.priority, kind_of(construct),
                            type_of(construct), runs, cpu_ns, error_ns);
}
