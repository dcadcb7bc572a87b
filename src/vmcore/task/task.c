/* Task times and predictions. Each thread has a hash table of its own, which others may read at any
 * time: an entry never moves or goes away, and a table that is full is replaced, not changed.
 *
 * A thread that predicts a task but has never run it, as one that only submits, borrows the average
 * of a thread that has. It keeps that lender for as long as the lender goes on running the task. */
#include "hooks.h"
#include "probe/record.h"
#include "snapshot/snapshot.h"

#include <errno.h>

enum {
    TASK_FIRST_SLOT_BITS = 6,
    TASK_PREDICTIONS_PER_REVIEW = 16,
    TASK_READ_ATTEMPTS = 1000,
    TASK_TYPES = RT_TIMING_TASK_UNTIED + 1,
    TASK_KINDS = RT_TIMING_TASK_ASYNC_RUNNING + 1
};

struct task_key {
    rt_timing_function function;
    unsigned class; /* priority, kind and type */
};

struct task_entry {
    _Alignas(64) rt_timing_function function;
    unsigned class;
    atomic_uint era; /* of its latest run */
    rtt_cell steps;  /* twice its runs, and odd while one is being added */
    rtt_cell total_ns;
    _Atomic double average; /* plus one half, which rounds it and keeps it from going denormal */

    const struct task_entry *lender; /* these three are in use while it has no run */
    int64_t lender_steps;
    int until_review;
};

struct rtt_task_table {
    unsigned bits;
    size_t used;
    struct task_entry *_Atomic slots[];
};

static _Atomic double task_weight = 0.25;

/* Tells which thread ran a task last. It advances only when a borrower's lender has stopped. */
static atomic_uint task_era;

int rt_timing_task_weight(double weight)
{
    if (!(weight > 0 && weight <= 1))
        return rtt_fail(EINVAL);
    RTT_PUT(task_weight, weight);
    return 0;
}

RTT_INLINE bool task_make_key(struct task_key *key, rt_timing_function function, int priority,
                              unsigned kind, unsigned type)
{
    if (RTT_UNLIKELY(kind >= TASK_KINDS || type >= TASK_TYPES)) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
        return false;
    }
    if (RTT_UNLIKELY((unsigned)priority > RT_TIMING_MAX_PRIORITY))
        priority = priority < 0 ? 0 : RT_TIMING_MAX_PRIORITY;
    *key = (struct task_key){function, (priority * TASK_KINDS + kind) * TASK_TYPES + type};
    return true;
}

/* The slot that holds the key, or the empty one where it belongs. */
RTT_INLINE size_t task_slot(const struct rtt_task_table *table, struct task_key key,
                            struct task_entry **entry)
{
    uint64_t mixed = (uintptr_t)key.function + ((uint64_t)key.class << 32);
    size_t slot = mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - table->bits);
    for (;; slot = (slot + 1) & (((size_t)1 << table->bits) - 1)) {
        *entry = RTT_PEEK(table->slots[slot]);
        if (RTT_LIKELY(!*entry ||
                       ((*entry)->function == key.function && (*entry)->class == key.class)))
            return slot;
    }
}

RTT_INLINE struct task_entry *task_find(const struct rtt_record *record, struct task_key key)
{
    const struct rtt_task_table *table = RTT_PEEK(record->tasks);
    struct task_entry *entry = NULL;
    if (RTT_LIKELY(table))
        task_slot(table, key, &entry);
    return entry;
}

static void task_place(struct rtt_task_table *table, struct task_entry *entry)
{
    struct task_entry *none;
    size_t slot = task_slot(table, (struct task_key){entry->function, entry->class}, &none);
    RTT_PUT(table->slots[slot], entry);
    table->used++;
}

/* The thread's table, with room for one more. It stays under a third full, as a collision costs a
 * mispredicted branch and a slot only a pointer. */
static struct rtt_task_table *task_make_room(struct rtt_record *record)
{
    struct rtt_task_table *old = RTT_GET(record->tasks);
    size_t old_slots = old ? (size_t)1 << old->bits : 0;
    if (old && 3 * (old->used + 1) <= old_slots)
        return old;

    unsigned bits = old ? old->bits + 1 : TASK_FIRST_SLOT_BITS;
    struct rtt_task_table *table =
        rtt_record_alloc(record, sizeof *table + (sizeof *table->slots << bits));
    if (!table)
        return NULL;
    table->bits = bits;
    for (size_t slot = 0; slot < old_slots; slot++) {
        struct task_entry *entry = RTT_GET(old->slots[slot]);
        if (entry)
            task_place(table, entry);
    }
    RTT_PUT(record->tasks, table);
    return table;
}

static RTT_NOINLINE struct task_entry *task_add(struct rtt_record *record, struct task_key key)
{
    struct rtt_task_table *table = task_make_room(record);
    struct task_entry *entry = table ? rtt_record_alloc(record, sizeof *entry) : NULL;
    if (!entry)
        return NULL;
    entry->function = key.function;
    entry->class = key.class;
    task_place(table, entry);
    return entry;
}

RTT_INLINE void task_add_run(struct task_entry *entry, int64_t cpu_ns)
{
    int64_t steps = RTT_GET(entry->steps);
    double sample = (double)cpu_ns + 0.5;
    double average = RTT_LIKELY(steps > 0) ? RTT_GET(entry->average) : sample;
    RTT_PUT(entry->average, average + RTT_GET(task_weight) * (sample - average));
    RTT_PUT(entry->era, RTT_GET(task_era));

    RTT_PUT(entry->steps, steps + 1);
    RTT_PUT(entry->total_ns, rtt_figure_sum(RTT_GET(entry->total_ns), cpu_ns));
    RTT_PUT(entry->steps, steps + 2);
}

void rt_timing_task_record(rt_timing_function function, int priority, enum rt_timing_task_kind kind,
                           enum rt_timing_task_type type, int64_t cpu_ns)
{
    struct rtt_record *record = rtt_enter();
    if (RTT_UNLIKELY(!record))
        return;
    struct task_key key;
    if (RTT_UNLIKELY(cpu_ns < 0)) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    } else if (task_make_key(&key, function, priority, kind, type)) {
        struct task_entry *entry = task_find(record, key);
        if (RTT_UNLIKELY(!entry))
            entry = task_add(record, key);
        if (RTT_LIKELY(entry))
            task_add_run(entry, cpu_ns);
    }
    rtt_leave(record);
}

/* The entry of the thread that ran the task last, or NULL. Within an era, the most runs decide. */
static const struct task_entry *task_choose_lender(struct task_key key)
{
    const struct task_entry *best = NULL;
    for (const struct rtt_record *record = rtt_records(); record; record = record->next) {
        const struct task_entry *entry = task_find(record, key);
        if (!entry || RTT_PEEK(entry->steps) == 0)
            continue;
        int newer = best ? (int)(RTT_PEEK(entry->era) - RTT_PEEK(best->era)) : 1;
        if (newer > 0 || (newer == 0 && RTT_PEEK(entry->steps) > RTT_PEEK(best->steps)))
            best = entry;
    }
    return best;
}

/* The entry to predict from, for a thread that has none yet or whose lender is due for review. */
static RTT_NOINLINE const struct task_entry *
task_borrow(struct rtt_record *record, struct task_entry *own, struct task_key key)
{
    const struct task_entry *lender = own ? own->lender : NULL;
    if (!lender || RTT_PEEK(lender->steps) == own->lender_steps) {
        lender = task_choose_lender(key);
        if (lender && RTT_PEEK(lender->era) == RTT_GET(task_era))
            atomic_fetch_add_explicit(&task_era, 1, memory_order_relaxed);
    }
    if (lender && !own)
        own = task_add(record, key);
    if (lender && own) {
        own->lender = lender;
        own->lender_steps = RTT_PEEK(lender->steps);
        own->until_review = TASK_PREDICTIONS_PER_REVIEW;
    }
    return lender;
}

RTT_INLINE const struct task_entry *task_source(struct rtt_record *record, struct task_key key)
{
    struct task_entry *own = task_find(record, key);
    if (RTT_LIKELY(own && RTT_GET(own->steps) > 0))
        return own;
    return own && --own->until_review > 0 ? own->lender : task_borrow(record, own, key);
}

int rt_timing_task_predict(rt_timing_function function, int priority, enum rt_timing_task_kind kind,
                           enum rt_timing_task_type type, int64_t *cpu_ns)
{
    struct rtt_record *record = rtt_enter();
    if (RTT_UNLIKELY(!record))
        return 0;
    struct task_key key;
    const struct task_entry *source =
        task_make_key(&key, function, priority, kind, type) ? task_source(record, key) : NULL;
    if (source && cpu_ns) {
        double average = RTT_PEEK(source->average);
        *cpu_ns = average < (double)INT64_MAX ? (int64_t)average : INT64_MAX;
    }
    rtt_leave(record);
    return source != NULL;
}

/* A count and the sum that goes with it. A writer that stays stopped between the two, as under a
 * debugger, is not waited for. */
static int64_t task_read_runs(const struct task_entry *entry, int64_t *total_ns)
{
    for (int attempt = 0;; attempt++) {
        int64_t steps = RTT_PEEK(entry->steps);
        *total_ns = RTT_PEEK(entry->total_ns);
        if ((steps % 2 == 0 && RTT_PEEK(entry->steps) == steps) || attempt == TASK_READ_ATTEMPTS)
            return steps / 2;
        if (attempt >= TASK_READ_ATTEMPTS / 2)
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
}

static bool task_collect_entry(const struct task_entry *entry, rt_timing_snapshot *snapshot)
{
    int64_t total_ns, count = task_read_runs(entry, &total_ns);
    if (count == 0)
        return true;
    const char *name = rt_timing_function_name(entry->function);
    if (!name)
        return false;
    rt_timing_task_stats *task =
        rtt_snapshot_task(snapshot, name, (int)(entry->class / TASK_TYPES / TASK_KINDS),
                          entry->class / TASK_TYPES % TASK_KINDS, entry->class % TASK_TYPES);
    if (!task)
        return false;
    task->count = rtt_figure_sum(task->count, count);
    task->total_ns = rtt_figure_sum(task->total_ns, total_ns);
    return true;
}

bool rtt_tasks_collect(const struct rtt_task_table *table, rt_timing_snapshot *snapshot)
{
    for (size_t slot = 0; slot < (size_t)1 << table->bits; slot++) {
        const struct task_entry *entry = RTT_PEEK(table->slots[slot]);
        if (entry && !task_collect_entry(entry, snapshot))
            return false;
    }
    return true;
}
