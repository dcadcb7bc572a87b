#include "base/arena.h"

#include "base/cell.h"

struct rtt_arena_block {
    size_t size, used;
};

enum { ARENA_FIRST_BYTES = 64 << 10, ARENA_MOST_BYTES = 16 << 20, ARENA_LINE = 64 };

/* Blocks grow, so that the number of mappings rises more slowly than the memory in them. */
static struct rtt_arena_block *arena_grow(struct rtt_arena *arena, size_t needed)
{
    size_t size = arena->block ? 2 * arena->block->size : ARENA_FIRST_BYTES;
    size = size < ARENA_MOST_BYTES ? size : ARENA_MOST_BYTES;
    size = size < needed + ARENA_LINE ? needed + ARENA_LINE : size;
    struct rtt_arena_block *block = rtt_map_pages(size);
    if (!block)
        return NULL;
    *block = (struct rtt_arena_block){size, sizeof *block};
    RTT_IN_ORDER();
    arena->block = block;
    return block;
}

void *rtt_arena_alloc(struct rtt_arena *arena, size_t size)
{
    struct rtt_arena_block *block = arena->block;
    if (!block || block->used + ARENA_LINE + size > block->size)
        block = arena_grow(arena, size);
    if (!block)
        return NULL;
    size_t alignment = size % ARENA_LINE == 0 ? ARENA_LINE : sizeof(int64_t);
    size_t start = (block->used + alignment - 1) & ~(alignment - 1);
    block->used = start + size;
    RTT_IN_ORDER();
    return (char *)block + start;
}

const char *rtt_arena_text(struct rtt_arena *arena, const char *text, size_t length)
{
    char *copy = rtt_arena_alloc(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}
