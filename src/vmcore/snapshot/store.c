#include "snapshot/store.h"

#include "base/text.h"

#include <stdlib.h>

struct rtt_store_block {
    struct rtt_store_block *next;
    size_t size, used;
    int64_t data[];
};

enum { STORE_FIRST_BLOCK_BYTES = 96, STORE_BLOCK_BYTES = 4000, STORE_MAX_ENTRIES = 1 << 28 };

#define STORE_SHAPE(array, count)                                                 \
    {                                                                             \
        offsetof(rt_timing_snapshot, array), offsetof(rt_timing_snapshot, count), \
            sizeof *((rt_timing_snapshot *)NULL)->array                           \
    }

/* Where each list's array and count are in a snapshot. */
static const struct store_shape {
    size_t array, count, entry_size;
} store_shapes[RTT_LISTS] = {
    [RTT_LIST_TIMERS] = STORE_SHAPE(timers, timer_count),
    [RTT_LIST_NODES] = STORE_SHAPE(nodes, node_count),
    [RTT_LIST_COUNTERS] = STORE_SHAPE(counters, counter_count),
    [RTT_LIST_SUBJECTS] = STORE_SHAPE(subjects, subject_count),
    [RTT_LIST_THREADS] = STORE_SHAPE(threads, thread_count),
    [RTT_LIST_TASKS] = STORE_SHAPE(tasks, task_count),
    [RTT_LIST_PROBLEMS] = STORE_SHAPE(problems, problem_count),
    [RTT_LIST_TRACKS] = STORE_SHAPE(tracks, track_count),
    [RTT_LIST_EVENTS] = STORE_SHAPE(events, event_count),
    [RTT_LIST_WORST_RUNS] = STORE_SHAPE(worst_runs, worst_run_count),
    [RTT_LIST_SPANS] = STORE_SHAPE(spans, span_count),
    [RTT_LIST_RANGES] = STORE_SHAPE(ranges, range_count),
};

static void *store_block_alloc(struct rtt_store_block **blocks, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    struct rtt_store_block *block = *blocks;
    if (!block || block->size - block->used < size) {
        size_t room = block ? 4 * block->size : STORE_FIRST_BLOCK_BYTES;
        room = room < STORE_BLOCK_BYTES ? room : STORE_BLOCK_BYTES;
        room = room > size ? room : size;
        block = malloc(sizeof *block + room);
        if (!block)
            return NULL;
        *block = (struct rtt_store_block){.next = *blocks, .size = room};
        *blocks = block;
    }
    block->used += size;
    return (char *)block->data + block->used - size;
}

static const char *store_block_text(struct rtt_store_block **blocks, const char *text)
{
    if (!*text)
        return "";
    size_t size = strlen(text) + 1;
    char *copy = store_block_alloc(blocks, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static void store_free_blocks(struct rtt_store_block *block)
{
    while (block) {
        struct rtt_store_block *next = block->next;
        free(block);
        block = next;
    }
}

void *rtt_store_alloc(rt_timing_snapshot *snapshot, size_t size)
{
    void *memory = store_block_alloc(&snapshot->store->blocks, size);
    return memory ? memset(memory, 0, size) : NULL;
}

const char *rtt_snapshot_text(rt_timing_snapshot *snapshot, const char *text)
{
    return store_block_text(&snapshot->store->blocks, text);
}

static char *store_array(const rt_timing_snapshot *snapshot, enum rtt_list list)
{
    char *array;
    memcpy(&array, (const char *)snapshot + store_shapes[list].array, sizeof array);
    return array;
}

static uint32_t store_hash(struct rtt_key key)
{
    return (uint32_t)rtt_hash_number(rtt_hash_text(key.text, strlen(key.text)), key.number);
}

int rtt_store_find(const rt_timing_snapshot *snapshot, enum rtt_list list, struct rtt_key key)
{
    const struct rtt_store_list *index = &snapshot->store->lists[list];
    if (!index->buckets)
        return -1;
    uint32_t hash = store_hash(key);
    for (int at = index->buckets[hash & (index->capacity - 1)]; at >= 0;) {
        const struct rtt_store_entry *entry = &index->entries[at];
        if (entry->hash == hash && entry->key.number == key.number &&
            strcmp(entry->key.text, key.text) == 0)
            return at;
        at = entry->next;
    }
    return -1;
}

static void store_link(struct rtt_store_list *index, int position)
{
    int *bucket = &index->buckets[index->entries[position].hash & (index->capacity - 1)];
    index->entries[position].next = *bucket;
    *bucket = position;
}

static bool store_grow_index(struct rtt_store_list *index, int capacity)
{
    struct rtt_store_entry *entries = realloc(index->entries, capacity * sizeof *entries);
    if (!entries)
        return false;
    index->entries = entries;
    int *buckets = malloc(capacity * sizeof *buckets);
    if (!buckets)
        return false;
    memset(buckets, -1, capacity * sizeof *buckets);
    free(index->buckets);
    index->buckets = buckets;
    int count = index->capacity;
    index->capacity = capacity;
    for (int i = 0; i < count; i++)
        store_link(index, i);
    return true;
}

static bool store_grow(rt_timing_snapshot *snapshot, enum rtt_list list, bool has_keys)
{
    struct rtt_store_list *index = &snapshot->store->lists[list];
    size_t entry_size = store_shapes[list].entry_size;
    int capacity = index->capacity ? 2 * index->capacity : 8;
    if (capacity > STORE_MAX_ENTRIES || (size_t)capacity > SIZE_MAX / 2 / entry_size)
        return false;
    char *array = realloc(store_array(snapshot, list), capacity * entry_size);
    if (!array)
        return false;
    memcpy((char *)snapshot + store_shapes[list].array, &array, sizeof array);
    if (has_keys)
        return store_grow_index(index, capacity);
    index->capacity = capacity;
    return true;
}

int rtt_store_append(rt_timing_snapshot *snapshot, enum rtt_list list, struct rtt_key *key)
{
    const struct store_shape *shape = &store_shapes[list];
    struct rtt_store_list *index = &snapshot->store->lists[list];
    int *count = (int *)((char *)snapshot + shape->count);
    if (*count == index->capacity && !store_grow(snapshot, list, key != NULL))
        return -1;
    if (key) {
        key->text = store_block_text(&index->text, key->text);
        if (!key->text)
            return -1;
        index->entries[*count] = (struct rtt_store_entry){.key = *key, .hash = store_hash(*key)};
        store_link(index, *count);
    }
    memset(store_array(snapshot, list) + *count * shape->entry_size, 0, shape->entry_size);
    return (*count)++;
}

const char *rtt_store_list_text(rt_timing_snapshot *snapshot, enum rtt_list list, const char *text)
{
    return store_block_text(&snapshot->store->lists[list].text, text);
}

struct rtt_taken_list rtt_store_take_list(rt_timing_snapshot *snapshot, enum rtt_list list)
{
    int *count = (int *)((char *)snapshot + store_shapes[list].count);
    struct rtt_taken_list taken = {store_array(snapshot, list), *count,
                                   snapshot->store->lists[list]};
    const char *none = NULL;
    memcpy((char *)snapshot + store_shapes[list].array, &none, sizeof none);
    *count = 0;
    snapshot->store->lists[list] = (struct rtt_store_list){0};
    return taken;
}

void rtt_store_free_taken(struct rtt_taken_list *taken)
{
    free(taken->entries);
    free(taken->index.buckets);
    free(taken->index.entries);
    store_free_blocks(taken->index.text);
}

rt_timing_snapshot *rtt_snapshot_new(void)
{
    struct {
        rt_timing_snapshot snapshot;
        struct rtt_store store;
    } *both = calloc(1, sizeof *both);
    if (!both)
        return NULL;
    rt_timing_snapshot *snapshot = &both->snapshot;
    snapshot->store = &both->store;
    snapshot->process = snapshot->taken_ns = RT_TIMING_UNKNOWN;
    snapshot->started_ns = snapshot->length_ns = RT_TIMING_UNKNOWN;
    snapshot->totals = (rt_timing_totals){.clock = "thread-cpu",
                                          .source = "unknown",
                                          .elapsed_ns = RT_TIMING_UNKNOWN,
                                          .cpu_ns = RT_TIMING_UNKNOWN,
                                          .unattributed_ns = RT_TIMING_UNKNOWN,
                                          .process_cpu_ns = RT_TIMING_UNKNOWN,
                                          .user_ns = RT_TIMING_UNKNOWN,
                                          .system_ns = RT_TIMING_UNKNOWN,
                                          .bytes = RT_TIMING_UNKNOWN,
                                          .threads = RT_TIMING_UNKNOWN,
                                          .processes = 1,
                                          .before_first_probe_ns = RT_TIMING_UNKNOWN};
    return snapshot;
}

void rtt_snapshot_free(rt_timing_snapshot *snapshot)
{
    if (!snapshot)
        return;
    for (int i = 0; i < snapshot->worst_run_count; i++)
        rtt_free_worst_run(&snapshot->worst_runs[i]);
    for (int i = 0; i < snapshot->span_count; i++)
        rtt_free_span(&snapshot->spans[i]);
    for (int list = 0; list < RTT_LISTS; list++) {
        struct rtt_taken_list taken = rtt_store_take_list(snapshot, list);
        rtt_store_free_taken(&taken);
    }
    store_free_blocks(snapshot->store->blocks);
    free(snapshot);
}

void rt_timing_snapshot_free(rt_timing_snapshot *snapshot)
{
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    rtt_snapshot_free(snapshot);
    rtt_restore_signals(&mask);
}
