#include "util/map.h"

#include "util/memory.h"

#include <stdint.h>
#include <stdlib.h>

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define FIRST_CAPACITY 32

/* The key's entry, or the free one where it belongs. */
static struct map_entry *probe(const struct map *map, const void *first, const void *second)
{
    uint64_t hash = ((uintptr_t)first * GOLDEN_RATIO + (uintptr_t)second) * GOLDEN_RATIO;
    for (size_t i = hash >> 32;; i++) {
        struct map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->first || (entry->first == first && entry->second == second))
            return entry;
    }
}

void map_reserve(struct map *map, size_t count)
{
    if (count * 4 <= map->capacity * 3)
        return;
    struct map old = *map;
    map->capacity = FIRST_CAPACITY;
    while (count * 4 > map->capacity * 3)
        map->capacity *= 2;
    map->entries = vm_calloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].first)
            *probe(map, old.entries[i].first, old.entries[i].second) = old.entries[i];
    }
    free(old.entries);
}

void *map_get(const struct map *map, const void *first, const void *second)
{
    return map->count ? probe(map, first, second)->value : NULL;
}

void **map_slot(struct map *map, const void *first, const void *second)
{
    map_reserve(map, map->count + 1);
    struct map_entry *entry = probe(map, first, second);
    if (!entry->first) {
        *entry = (struct map_entry){first, second, NULL};
        map->count++;
    }
    return &entry->value;
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}
