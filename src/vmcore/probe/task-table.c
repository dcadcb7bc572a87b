#include "probe/task-table.h"

enum { TASK_FIRST_PAIR_BITS = 5 };

/* The key's entry, or the free one where it belongs. */
static size_t task_search(const struct rtt_task_table *table, struct rtt_task_key key,
                          bool *is_there)
{
    for (size_t at = rtt_task_home(table, key);; at = (at + 1) & (table->size - 1)) {
        uint64_t state = RTT_PEEK(table->entries[at].state);
        *is_there = (state & RTT_TASK_PHASE_MASK) != RTT_TASK_FREE;
        if (!*is_there || ((state & RTT_TASK_CLASS_MASK) == key.class &&
                           RTT_GET(table->entries[at].function) == key.function))
            return at;
    }
}

struct rtt_task_entry *rtt_task_find(struct rtt_task_table *table, struct rtt_task_key key)
{
    bool is_there = false;
    size_t at = table ? task_search(table, key, &is_there) : 0;
    return is_there ? &table->entries[at] : NULL;
}

static size_t task_place(struct rtt_task_table *table, uintptr_t function, uint64_t state)
{
    bool is_there;
    size_t at =
        task_search(table, (struct rtt_task_key){function, state & RTT_TASK_CLASS_MASK}, &is_there);
    RTT_PUT(table->entries[at].function, function);
    RTT_PUT(table->entries[at].state, state);
    table->used++;
    return at;
}

static void task_copy_all(struct rtt_task_table *table, const struct rtt_task_table *old)
{
    for (size_t from = 0; from < old->size; from++) {
        const struct rtt_task_entry *entry = &old->entries[from];
        uint64_t state = RTT_GET(entry->state);
        if ((state & RTT_TASK_PHASE_MASK) == RTT_TASK_FREE)
            continue;
        size_t to = task_place(table, RTT_GET(entry->function), state);
        RTT_PUT(table->entries[to].total_ns, RTT_GET(entry->total_ns));
        RTT_PUT(table->entries[to].average, RTT_GET(entry->average));
    }
}

/* The thread's table, with room for one more. */
static struct rtt_task_table *task_make_room(struct rtt_record *record)
{
    struct rtt_task_table *old = RTT_GET(record->tasks);
    if (old && old->used < old->size / 3)
        return old;

    size_t size = old ? 2 * old->size : 2 << TASK_FIRST_PAIR_BITS;
    struct rtt_task_table *table =
        rtt_record_alloc(record, sizeof *table + size * sizeof *table->entries);
    if (!table)
        return NULL;
    table->shift = old ? old->shift - 1 : 64 - TASK_FIRST_PAIR_BITS;
    table->size = size;
    if (old)
        task_copy_all(table, old);
    RTT_PUT(record->tasks, table);
    return table;
}

struct rtt_task_entry *rtt_task_add(struct rtt_record *record, struct rtt_task_key key)
{
    struct rtt_task_table *table = task_make_room(record);
    if (!table)
        return NULL;
    return &table->entries[task_place(table, key.function, key.class | RTT_TASK_BORROWING)];
}
