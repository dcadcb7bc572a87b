/* Task times and predictions. Each probe has a quick way, for sound arguments and an entry that
 * exists, and otherwise starts again on a slow one that does everything.
 *
 * A thread that predicts a task but has never run it, as one that only submits, borrows the average
 * of a thread that has. It keeps that lender for as long as the lender goes on running the task. */
#include "probe/gate.h"
#include "probe/task-table.h"

#include <errno.h>

enum { TASK_PREDICTIONS_PER_REVIEW = 16 };

static _Atomic double task_weight = 0.25;

/* Tells which thread ran a task last. It advances only when a borrower chooses a lender, so that
 * runs need not write to a line that all threads share. */
static atomic_uint task_era;

int rt_timing_task_weight(double weight)
{
    if (!(weight > 0 && weight <= 1))
        return rtt_fail(EINVAL);
    RTT_PUT(task_weight, weight);
    return 0;
}

RTT_INLINE bool task_is_known_sort(unsigned kind, unsigned type)
{
    return RTT_LIKELY(kind <= RT_TIMING_TASK_ASYNC_RUNNING && type <= RT_TIMING_TASK_UNTIED);
}

RTT_INLINE struct rtt_task_key task_key(rt_timing_function function, int priority, unsigned kind,
                                        unsigned type)
{
    if (RTT_UNLIKELY((unsigned)priority > RT_TIMING_MAX_PRIORITY))
        priority = priority < 0 ? 0 : RT_TIMING_MAX_PRIORITY;
    return (struct rtt_task_key){(uintptr_t)function, RTT_TASK_IN_USE +
                                                          (priority << RTT_TASK_PRIORITY_SHIFT) +
                                                          (kind << RTT_TASK_KIND_SHIFT) + type};
}

/* The average is kept half a nanosecond high. That rounds it, and keeps it from going denormal. */
RTT_INLINE void task_add_run(struct rtt_task_entry *entry, int64_t cpu_ns)
{
    int64_t total_ns, runs = rtt_latch_get(entry->total_ns, 1, &total_ns);
    double run_ns = (double)cpu_ns + 0.5, average_ns = RTT_GET(entry->average_ns);
    RTT_PUT(entry->average_ns,
            RTT_LIKELY(runs) ? average_ns + RTT_GET(task_weight) * (run_ns - average_ns) : run_ns);
    RTT_PUT(entry->era, RTT_GET(task_era));
    rtt_latch_put(entry->total_ns, 1, &(int64_t){rtt_capped_sum(total_ns, cpu_ns)});
}

static RTT_NOINLINE void task_record_slowly(struct rtt_task_key key, int64_t cpu_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_task_entry *entry = rtt_task_find(RTT_GET(record->tasks), key);
    if (entry || (entry = rtt_task_add(record, key)))
        task_add_run(entry, cpu_ns);
    rtt_leave(record);
}

void rt_timing_task_record(rt_timing_function function, int priority, enum rt_timing_task_kind kind,
                           enum rt_timing_task_type type, int64_t cpu_ns)
{
    if (RTT_UNLIKELY(cpu_ns < 0) || !task_is_known_sort(kind, type)) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
        return;
    }
    struct rtt_task_key key = task_key(function, priority, kind, type);
    struct rtt_record *record = rtt_enter_quickly();
    struct rtt_task_entry *entry = record ? rtt_task_find(RTT_GET(record->tasks), key) : NULL;
    if (RTT_LIKELY(entry))
        task_add_run(entry, cpu_ns);
    if (RTT_LIKELY(record))
        rtt_leave_quickly(record);
    if (RTT_UNLIKELY(!entry))
        task_record_slowly(key, cpu_ns);
}

void rt_timing_task_estimate(rt_timing_function function, int priority,
                             enum rt_timing_task_kind kind, enum rt_timing_task_type type,
                             int64_t runs, int64_t cpu_ns, int64_t error_ns)
{
    if (RTT_MINIMAL || runs < 0 || cpu_ns < 0 || error_ns < 0 || !task_is_known_sort(kind, type)) {
        rtt_problem(RTT_MINIMAL ? RTT_NOT_BUILT : RTT_BAD_ARGUMENT, 0);
        return;
    }
    const int64_t figures[] = {
        [RTT_TASK_UNTIMED_RUNS] = runs, [RTT_TASK_ESTIMATE] = cpu_ns, [RTT_TASK_ERROR] = error_ns};
    for (unsigned sum = RTT_TASK_UNTIMED_RUNS; sum <= RTT_TASK_ERROR; sum++) {
        struct rtt_task_key key = task_key(function, priority, kind, type);
        key.class += sum << RTT_TASK_SUM_SHIFT;
        task_record_slowly(key, figures[sum]);
    }
}

/* The entry of the thread that ran the task last, or NULL. Within an era, the most runs decide. */
static const struct rtt_task_entry *task_choose_lender(struct rtt_task_key key)
{
    const struct rtt_task_entry *best = NULL;
    unsigned era = RTT_GET(task_era), best_age = 0;
    for (const struct rtt_record *record = rtt_records(); record; record = record->next) {
        const struct rtt_task_entry *entry = rtt_task_find(RTT_PEEK(record->tasks), key);
        if (!entry || rtt_task_runs(entry) == 0)
            continue;
        unsigned age = era - RTT_PEEK(entry->era);
        if (!best || age < best_age ||
            (age == best_age && rtt_task_runs(entry) > rtt_task_runs(best))) {
            best = entry;
            best_age = age;
        }
    }
    if (best && best_age == 0)
        RTT_PUT(task_era, era + 1);
    return best;
}

/* The entry to predict from, if that takes no review; or NULL. */
RTT_INLINE const struct rtt_task_entry *task_ready_source(struct rtt_task_entry *own)
{
    if (RTT_UNLIKELY(!own) || rtt_task_runs(own) > 0)
        return own;
    if (RTT_UNLIKELY(own->predictions_to_review == 0))
        return NULL;
    own->predictions_to_review--;
    return own->lender;
}

static const struct rtt_task_entry *task_source(struct rtt_record *record, struct rtt_task_key key)
{
    struct rtt_task_entry *own = rtt_task_find(RTT_GET(record->tasks), key);
    const struct rtt_task_entry *source = task_ready_source(own);
    if (source)
        return source;
    source = own ? own->lender : NULL;
    if (!source || (uint32_t)rtt_task_runs(source) == own->lender_runs)
        source = task_choose_lender(key);
    if (source && (own || (own = rtt_task_add(record, key)))) {
        own->lender = source;
        own->lender_runs = (uint32_t)rtt_task_runs(source);
        own->predictions_to_review = TASK_PREDICTIONS_PER_REVIEW - 1;
    }
    return source;
}

RTT_INLINE int task_give(const struct rtt_task_entry *source, int64_t *cpu_ns)
{
    double average_ns = RTT_PEEK(source->average_ns);
    if (RTT_LIKELY(cpu_ns))
        *cpu_ns = RTT_LIKELY(average_ns < (double)INT64_MAX) ? (int64_t)average_ns : INT64_MAX;
    return 1;
}

static RTT_NOINLINE int task_predict_slowly(struct rtt_task_key key, int64_t *cpu_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return 0;
    const struct rtt_task_entry *source = task_source(record, key);
    rtt_leave(record);
    return source ? task_give(source, cpu_ns) : 0;
}

int rt_timing_task_predict(rt_timing_function function, int priority, enum rt_timing_task_kind kind,
                           enum rt_timing_task_type type, int64_t *cpu_ns)
{
    if (!task_is_known_sort(kind, type)) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
        return 0;
    }
    struct rtt_task_key key = task_key(function, priority, kind, type);
    struct rtt_record *record = rtt_enter_quickly();
    if (!record)
        return task_predict_slowly(key, cpu_ns);
    const struct rtt_task_entry *source =
        task_ready_source(rtt_task_find(RTT_GET(record->tasks), key));
    rtt_leave_quickly(record);
    return RTT_LIKELY(source) ? task_give(source, cpu_ns) : task_predict_slowly(key, cpu_ns);
}
