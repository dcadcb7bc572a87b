/* One thread's tasks. Only that thread writes its table, and any thread may read it. A table that
 * has filled up is replaced and then never changes again, so a pointer to an entry is always safe
 * to follow, though the entry may have stopped moving with its task.
 *
 * With many functions the cost of a search is its cache misses and mispredicted branches. So an
 * entry is one cache line, and most are in the place that their hash points to. */
#ifndef RTT_TASK_TABLE_H
#define RTT_TASK_TABLE_H

#include "probe/record.h"

/* A class is, from the bottom: the type, the kind, the priority, a bit that keeps it from 0, and
 * what the entry sums. */
enum {
    RTT_TASK_KIND_SHIFT = 1,
    RTT_TASK_PRIORITY_SHIFT = 4,
    RTT_TASK_IN_USE = 1 << 14,
    RTT_TASK_SUM_SHIFT = 15
};

/* An entry has no room for estimates, so each of their figures is the total of an entry apart. */
enum rtt_task_sum { RTT_TASK_TIMED, RTT_TASK_UNTIMED_RUNS, RTT_TASK_ESTIMATE, RTT_TASK_ERROR };

struct rtt_task_key {
    uintptr_t function;
    unsigned class;
};

struct rtt_task_entry {
    _Alignas(64) rtt_cell total_ns[RTT_LATCH_CELLS(1)]; /* the latch's version counts the runs */
    _Atomic double average_ns;
    _Atomic uintptr_t function;
    atomic_uint class; /* set last */
    atomic_uint era;   /* of its latest run */

    /* While it has no run: the entry of another thread that it predicts from, or NULL. */
    const struct rtt_task_entry *lender;
    uint32_t lender_runs; /* at the last review, modulo 2^32 */
    int predictions_to_review;
};

struct rtt_task_table {
    unsigned shift; /* from a hash to its place */
    size_t size, used;
    struct rtt_task_entry entries[];
};

/* Where the search for a key begins. */
RTT_INLINE size_t rtt_task_home(const struct rtt_task_table *table, struct rtt_task_key key)
{
    uint64_t mixed = key.function + ((uint64_t)key.class << 32);
    return (size_t)(mixed * UINT64_C(0x9e3779b97f4a7c15) >> table->shift);
}

/* NULL if it is not there, or `table` is NULL. */
RTT_INLINE struct rtt_task_entry *rtt_task_find(struct rtt_task_table *table,
                                                struct rtt_task_key key)
{
    if (RTT_UNLIKELY(!table))
        return NULL;
    for (size_t at = rtt_task_home(table, key);; at = (at + 1) & (table->size - 1)) {
        struct rtt_task_entry *entry = &table->entries[at];
        unsigned class = RTT_PEEK(entry->class);
        if (RTT_LIKELY(class == key.class && RTT_GET(entry->function) == key.function))
            return entry;
        if (!class)
            return NULL;
    }
}

RTT_INLINE int64_t rtt_task_runs(const struct rtt_task_entry *entry)
{
    return RTT_PEEK(entry->total_ns[0]);
}

/* Adds a key that the calling thread's table lacks. That may replace the table. NULL when memory
 * runs out. */
struct rtt_task_entry *rtt_task_add(struct rtt_record *record, struct rtt_task_key key);

#endif
