#include "util/arena.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_CHUNK ((size_t)1024)
#define LARGEST_CHUNK ((size_t)1 << 20)

struct arena_chunk {
    struct arena_chunk *next;
    _Alignas(8) char bytes[];
};

static char *add_chunk(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk = vm_calloc(1, sizeof *chunk + size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->size += size;
    return chunk->bytes;
}

/* Growing by a quarter keeps the unused end small, which matters with an arena for each class. */
static size_t next_chunk_size(const struct arena *arena)
{
    size_t size = align_up(arena->size / 4, SMALLEST_CHUNK) + SMALLEST_CHUNK;
    return size < LARGEST_CHUNK ? size : LARGEST_CHUNK;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    size = align_up(size, 8);
    if (!arena->next || size > (size_t)(arena->end - arena->next)) {
        size_t chunk_size = next_chunk_size(arena);
        if (size > chunk_size / 2)
            return add_chunk(arena, size);
        arena->next = add_chunk(arena, chunk_size);
        arena->end = arena->next + chunk_size;
    }
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void arena_free(struct arena *arena)
{
    for (struct arena_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (struct arena){0};
}
