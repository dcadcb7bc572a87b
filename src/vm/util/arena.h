/* Memory that is given out piece by piece and freed all at once. An arena has no lock. */
#ifndef VM_UTIL_ARENA_H
#define VM_UTIL_ARENA_H

#include <stddef.h>

/* All zeroes is an empty arena. */
struct arena {
    struct arena_chunk *chunks;
    char *next;
    char *end;
    size_t size; /* The bytes in all chunks. */
};

/* Returns zeroed memory, aligned to 8 bytes. Never NULL: see vm_calloc(). */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

#endif
