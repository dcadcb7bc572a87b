/* Task times and predictions. Each probe has a quick way, for sound arguments and an entry that is
 * where it was guessed to be, and otherwise starts again on a slow one that does everything.
 *
 * A thread that predicts a task but has never run it, as one that only submits, borrows the average
 * of a thread that has. It keeps that lender for as long as the lender goes on running the task. */
#include "probe/task-table.h"
#include "snapshot/snapshot.h"

#include <errno.h>

enum {
    TASK_KIND_SHIFT = 1,
    TASK_PRIORITY_SHIFT = 4,
    TASK_PREDICTIONS_PER_REVIEW = 16,
    TASK_READ_ATTEMPTS = 1000
};

static _Atomic double task_weight = 0.25;

/* Tells which thread ran a task last, and advances only when a borrower chooses a lender. An entry
 * keeps the era of its latest run in its average's lowest bits, which leaves eleven good digits. */
static _Atomic uint16_t task_era;

int rt_timing_task_weight(double weight)
{
    if (!(weight > 0 && weight <= 1))
        return rtt_fail(EINVAL);
    RTT_PUT(task_weight, weight);
    return 0;
}

RTT_INLINE bool task_is_known_sort(unsigned kind, unsigned type)
{
    return kind <= RT_TIMING_TASK_ASYNC_RUNNING && type <= RT_TIMING_TASK_UNTIED;
}

RTT_INLINE struct rtt_task_key task_key(rt_timing_function function, unsigned priority,
                                        unsigned kind, unsigned type)
{
    return (struct rtt_task_key){(uintptr_t)function, (priority << TASK_PRIORITY_SHIFT) +
                                                          (kind << TASK_KIND_SHIFT) + type};
}

static unsigned task_clamp(int priority)
{
    if (priority < 0)
        return 0;
    return priority < RT_TIMING_MAX_PRIORITY ? priority : RT_TIMING_MAX_PRIORITY;
}

RTT_INLINE uint64_t task_count(const struct rtt_task_entry *entry)
{
    return RTT_PEEK(entry->state) >> RTT_TASK_COUNT_SHIFT;
}

/* The average is kept half a nanosecond high. That rounds it, and keeps it from going denormal. */
RTT_INLINE double task_sample(int64_t cpu_ns)
{
    return (double)cpu_ns + 0.5;
}

RTT_INLINE double task_average(const struct rtt_task_entry *entry)
{
    int64_t bits = RTT_PEEK(entry->average);
    double average;
    memcpy(&average, &bits, sizeof average);
    return average;
}

RTT_INLINE double task_next_average(const struct rtt_task_entry *entry, int64_t cpu_ns)
{
    double average = task_average(entry);
    return average + RTT_GET(task_weight) * (task_sample(cpu_ns) - average);
}

RTT_INLINE void task_put_run(struct rtt_task_entry *entry, uint64_t settled_state, int64_t total_ns,
                             double average)
{
    int64_t bits;
    memcpy(&bits, &average, sizeof bits);
    RTT_PUT(entry->state, settled_state | RTT_TASK_CHANGING);
    RTT_PUT(entry->total_ns, total_ns);
    RTT_PUT(entry->average, (bits & ~(int64_t)UINT16_MAX) | RTT_GET(task_era));
    RTT_PUT(entry->state, settled_state + (1 << RTT_TASK_COUNT_SHIFT));
}

static void task_add_run(struct rtt_record *record, struct rtt_task_key key, int64_t cpu_ns)
{
    struct rtt_task_entry *entry = rtt_task_find(RTT_GET(record->tasks), key);
    if (!entry && !(entry = rtt_task_add(record, key)))
        return;
    if (rtt_task_is(entry, key, RTT_TASK_BORROWING))
        task_put_run(entry, key.class | RTT_TASK_SETTLED, cpu_ns, task_sample(cpu_ns));
    else
        task_put_run(entry, RTT_GET(entry->state), rtt_figure_sum(RTT_GET(entry->total_ns), cpu_ns),
                     task_next_average(entry, cpu_ns));
}

static RTT_NOINLINE void task_record_slowly(struct rtt_task_key key, int64_t cpu_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    task_add_run(record, key, cpu_ns);
    rtt_leave(record);
}

static RTT_NOINLINE void task_record_odd(rt_timing_function function, int priority, unsigned kind,
                                         unsigned type, int64_t cpu_ns)
{
    if (cpu_ns < 0 || !task_is_known_sort(kind, type))
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    else
        task_record_slowly(task_key(function, task_clamp(priority), kind, type), cpu_ns);
}

RTT_INLINE bool task_record_quickly(struct rtt_task_table *table, struct rtt_task_key key,
                                    int64_t cpu_ns)
{
    if (RTT_UNLIKELY(!table))
        return false;
    struct rtt_task_entry *entry = rtt_task_guess(table, key);
    int64_t total_ns;
    if (RTT_UNLIKELY(!rtt_task_is(entry, key, RTT_TASK_SETTLED) ||
                     __builtin_add_overflow(RTT_GET(entry->total_ns), cpu_ns, &total_ns)))
        return false;
    task_put_run(entry, RTT_GET(entry->state), total_ns, task_next_average(entry, cpu_ns));
    return true;
}

void rt_timing_task_record(rt_timing_function function, int priority, enum rt_timing_task_kind kind,
                           enum rt_timing_task_type type, int64_t cpu_ns)
{
    struct rtt_record *record = rtt_self;
    unsigned gate = RTT_GET(record->gate);
    if (RTT_UNLIKELY(gate & RTT_GATE_SHUT || cpu_ns < 0 ||
                     (unsigned)priority > RT_TIMING_MAX_PRIORITY ||
                     !task_is_known_sort(kind, type))) {
        task_record_odd(function, priority, kind, type, cpu_ns);
        return;
    }
    struct rtt_task_key key = task_key(function, priority, kind, type);
    rtt_set_gate(record, gate | RTT_GATE_BUSY);
    bool is_done = task_record_quickly(RTT_GET(record->tasks), key, cpu_ns);
    rtt_set_gate(record, gate);
    if (RTT_UNLIKELY(!is_done))
        task_record_slowly(key, cpu_ns);
}

/* The entry of the thread that ran the task last, or NULL. Within an era, the most runs decide. */
static const struct rtt_task_entry *task_choose_lender(struct rtt_task_key key)
{
    const struct rtt_task_entry *best = NULL;
    uint16_t era = RTT_GET(task_era), best_age = 0;
    for (const struct rtt_record *record = rtt_records(); record; record = record->next) {
        const struct rtt_task_entry *entry = rtt_task_find(RTT_PEEK(record->tasks), key);
        if (!entry || task_count(entry) == 0)
            continue;
        uint16_t age = era - (uint16_t)RTT_PEEK(entry->average);
        if (!best || age < best_age || (age == best_age && task_count(entry) > task_count(best))) {
            best = entry;
            best_age = age;
        }
    }
    if (best && best_age == 0)
        RTT_PUT(task_era, era + 1);
    return best;
}

/* A borrower's review holds the lender's count at the last one, and below that, the predictions
 * that are left until the next. */
RTT_INLINE const struct rtt_task_entry *task_lender(const struct rtt_task_entry *borrower)
{
    return (const struct rtt_task_entry *)(uintptr_t)RTT_GET(borrower->total_ns);
}

RTT_INLINE bool task_put_off_review(struct rtt_task_entry *borrower)
{
    uint64_t review = RTT_GET(borrower->average);
    if (RTT_UNLIKELY(review % TASK_PREDICTIONS_PER_REVIEW == 0))
        return false;
    RTT_PUT(borrower->average, review - 1);
    return true;
}

/* The entry to predict from, or NULL. */
static const struct rtt_task_entry *task_source(struct rtt_record *record, struct rtt_task_key key)
{
    struct rtt_task_entry *own = rtt_task_find(RTT_GET(record->tasks), key);
    if (own && rtt_task_is(own, key, RTT_TASK_SETTLED))
        return own;
    const struct rtt_task_entry *lender = own ? task_lender(own) : NULL;
    if (lender && task_put_off_review(own))
        return lender;

    if (!lender ||
        task_count(lender) == (uint64_t)RTT_GET(own->average) / TASK_PREDICTIONS_PER_REVIEW)
        lender = task_choose_lender(key);
    if (lender && (own || (own = rtt_task_add(record, key)))) {
        RTT_PUT(own->total_ns, (uintptr_t)lender);
        RTT_PUT(own->average, (task_count(lender) + 1) * TASK_PREDICTIONS_PER_REVIEW - 1);
    }
    return lender;
}

RTT_INLINE int task_give(const struct rtt_task_entry *source, int64_t *cpu_ns)
{
    double average = task_average(source);
    if (RTT_LIKELY(cpu_ns))
        *cpu_ns = RTT_LIKELY(average < (double)INT64_MAX) ? (int64_t)average : INT64_MAX;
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

static RTT_NOINLINE int task_predict_odd(rt_timing_function function, int priority, unsigned kind,
                                         unsigned type, int64_t *cpu_ns)
{
    if (task_is_known_sort(kind, type))
        return task_predict_slowly(task_key(function, task_clamp(priority), kind, type), cpu_ns);
    rtt_problem(RTT_BAD_ARGUMENT, 0);
    return 0;
}

/* The entry to predict from, if that takes no search and no review. */
RTT_INLINE const struct rtt_task_entry *task_quick_source(struct rtt_task_table *table,
                                                          struct rtt_task_key key)
{
    if (RTT_UNLIKELY(!table))
        return NULL;
    struct rtt_task_entry *own = rtt_task_guess(table, key);
    if (rtt_task_is(own, key, RTT_TASK_SETTLED))
        return own;
    return rtt_task_is(own, key, RTT_TASK_BORROWING) && task_put_off_review(own) ? task_lender(own)
                                                                                 : NULL;
}

int rt_timing_task_predict(rt_timing_function function, int priority, enum rt_timing_task_kind kind,
                           enum rt_timing_task_type type, int64_t *cpu_ns)
{
    struct rtt_record *record = rtt_self;
    unsigned gate = RTT_GET(record->gate);
    if (RTT_UNLIKELY(gate & RTT_GATE_SHUT || (unsigned)priority > RT_TIMING_MAX_PRIORITY ||
                     !task_is_known_sort(kind, type)))
        return task_predict_odd(function, priority, kind, type, cpu_ns);

    struct rtt_task_key key = task_key(function, priority, kind, type);
    rtt_set_gate(record, gate | RTT_GATE_BUSY);
    const struct rtt_task_entry *source = task_quick_source(RTT_GET(record->tasks), key);
    rtt_set_gate(record, gate);
    return RTT_LIKELY(source) ? task_give(source, cpu_ns) : task_predict_slowly(key, cpu_ns);
}

/* An entry's state and the sum that goes with it. A writer that stays stopped between the two, as
 * under a debugger, is not waited for. */
static uint64_t task_read(const struct rtt_task_entry *entry, int64_t *total_ns)
{
    for (int attempt = 0;; attempt++) {
        uint64_t state = RTT_PEEK(entry->state);
        *total_ns = RTT_PEEK(entry->total_ns);
        bool is_whole =
            (state & RTT_TASK_PHASE_MASK) != RTT_TASK_CHANGING && RTT_PEEK(entry->state) == state;
        if (is_whole || attempt == TASK_READ_ATTEMPTS)
            return state;
        if (attempt >= TASK_READ_ATTEMPTS / 2)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

static bool task_collect_entry(const struct rtt_task_entry *entry, rt_timing_snapshot *snapshot)
{
    int64_t total_ns;
    uint64_t state = task_read(entry, &total_ns);
    int64_t count = (int64_t)(state >> RTT_TASK_COUNT_SHIFT);
    if (count == 0)
        return true;
    const char *name = rt_timing_function_name((rt_timing_function)RTT_GET(entry->function));
    if (!name)
        return false;
    unsigned class = state & RTT_TASK_CLASS_MASK;
    rt_timing_task_stats *task = rtt_snapshot_task(
        snapshot, name, (int)(class >> TASK_PRIORITY_SHIFT),
        class % (1 << TASK_PRIORITY_SHIFT) >> TASK_KIND_SHIFT, class % (1 << TASK_KIND_SHIFT));
    if (!task)
        return false;
    task->count = rtt_figure_sum(task->count, count);
    task->total_ns = rtt_figure_sum(task->total_ns, total_ns);
    return true;
}

bool rtt_tasks_collect(const struct rtt_task_table *table, rt_timing_snapshot *snapshot)
{
    for (size_t at = 0; at < table->size; at++) {
        if (!task_collect_entry(&table->entries[at], snapshot))
            return false;
    }
    return true;
}
