#include "probe/task-table.h"

enum { TASK_FIRST_BITS = 5 };

static struct rtt_task_entry *task_free_place(struct rtt_task_table *table, struct rtt_task_key key)
{
    size_t at = rtt_task_home(table, key);
    while (RTT_GET(table->entries[at].class))
        at = (at + 1) & (table->size - 1);
    table->used++;
    return &table->entries[at];
}

/* The thread's table, with room for one more. */
static struct rtt_task_table *task_make_room(struct rtt_record *record)
{
    struct rtt_task_table *old = RTT_GET(record->tasks);
    if (old && old->used < old->size / 3)
        return old;

    size_t size = old ? 2 * old->size : 1 << TASK_FIRST_BITS;
    struct rtt_task_table *table =
        rtt_record_alloc(record, sizeof *table + size * sizeof *table->entries);
    if (!table)
        return NULL;
    table->shift = old ? old->shift - 1 : 64 - TASK_FIRST_BITS;
    table->size = size;
    for (size_t at = 0; old && at < old->size; at++) {
        const struct rtt_task_entry *entry = &old->entries[at];
        struct rtt_task_key key = {RTT_GET(entry->function), RTT_GET(entry->class)};
        if (key.class)
            *task_free_place(table, key) = *entry;
    }
    RTT_PUT(record->tasks, table);
    return table;
}

struct rtt_task_entry *rtt_task_add(struct rtt_record *record, struct rtt_task_key key)
{
    struct rtt_task_table *table = task_make_room(record);
    if (!table)
        return NULL;
    struct rtt_task_entry *entry = task_free_place(table, key);
    RTT_PUT(entry->function, key.function);
    RTT_PUT(entry->class, key.class);
    return entry;
}
