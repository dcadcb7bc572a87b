/* A hash table from a pair of pointers to a pointer. It has no lock, and never forgets a key. */
#ifndef VM_UTIL_MAP_H
#define VM_UTIL_MAP_H

#include <stddef.h>

struct map_entry {
    const void *first; /* NULL in a free entry. */
    const void *second;
    void *value;
};

/* All zeroes is an empty map. */
struct map {
    struct map_entry *entries;
    size_t capacity;
    size_t count;
};

/* `first` is never NULL; `second` may be. Returns NULL for an unknown key. */
void *map_get(const struct map *map, const void *first, const void *second);

/* The place of the key's value, which is NULL for a new key. Valid until the next call. */
void **map_slot(struct map *map, const void *first, const void *second);

/* Makes room for this many keys in all. */
void map_reserve(struct map *map, size_t count);

void map_free(struct map *map);

#endif
