/* One thread's tasks. Only that thread writes its table, and any thread may read it. A table that
 * has filled up is replaced and then never changes again, so a pointer to an entry is always safe
 * to follow, though the entry may have stopped moving with its task.
 *
 * With many functions the cost of a search is its cache misses and mispredicted branches. So two
 * entries share a cache line, and nineteen in twenty are in the pair that their hash points to. */
#ifndef RTT_TASK_TABLE_H
#define RTT_TASK_TABLE_H

#include "probe/record.h"

/* An entry's `state` holds, from the bottom: its class, its phase, and the number of its runs. */
enum {
    RTT_TASK_CLASS_MASK = (1 << 14) - 1,
    RTT_TASK_FREE = 0 << 14,
    RTT_TASK_BORROWING = 1 << 14, /* it has no run, and predicts from another thread's entry */
    RTT_TASK_SETTLED = 2 << 14,
    RTT_TASK_CHANGING = 3 << 14, /* its count and sum may not agree */
    RTT_TASK_PHASE_MASK = 3 << 14,
    RTT_TASK_COUNT_SHIFT = 16
};

struct rtt_task_key {
    uintptr_t function;
    unsigned class; /* priority, kind and type */
};

struct rtt_task_entry {
    _Atomic uintptr_t function;
    _Alignas(8) _Atomic uint64_t state;
    rtt_cell total_ns; /* while it borrows: the lender's address */
    rtt_cell average;  /* a double, and an era; while it borrows: when to review the lender */
};

struct rtt_task_table {
    unsigned shift; /* from a hash to its pair */
    size_t size, used;
    _Alignas(64) struct rtt_task_entry entries[];
};

/* The first entry of the pair in which the search for a key begins. */
RTT_INLINE size_t rtt_task_home(const struct rtt_task_table *table, struct rtt_task_key key)
{
    uint64_t mixed = key.function + ((uint64_t)key.class << 32);
    return 2 * (size_t)(mixed * UINT64_C(0x9e3779b97f4a7c15) >> table->shift);
}

/* For the table's owner: the one place where the key's entry most likely is. */
RTT_INLINE struct rtt_task_entry *rtt_task_guess(struct rtt_task_table *table,
                                                 struct rtt_task_key key)
{
    struct rtt_task_entry *pair = &table->entries[rtt_task_home(table, key)];
    return pair + (RTT_GET(pair->function) != key.function);
}

RTT_INLINE bool rtt_task_is(const struct rtt_task_entry *entry, struct rtt_task_key key,
                            unsigned phase)
{
    return RTT_LIKELY((uint16_t)RTT_GET(entry->state) == (uint16_t)(key.class | phase)) &&
           RTT_LIKELY(RTT_GET(entry->function) == key.function);
}

/* NULL if it is not there, or `table` is NULL. */
struct rtt_task_entry *rtt_task_find(struct rtt_task_table *table, struct rtt_task_key key);

/* Adds a key that the calling thread's table lacks, as borrowing from nobody. That may replace the
 * table. NULL when memory runs out. */
struct rtt_task_entry *rtt_task_add(struct rtt_record *record, struct rtt_task_key key);

/* Adds a table, which its thread may be writing. */
bool rtt_tasks_collect(const struct rtt_task_table *table, rt_timing_snapshot *snapshot);

#endif
