#include "base/arena.h"

#include "base/cell.h"

struct rtt_arena_block {
    size_t used;
};

enum { ARENA_BLOCK_BYTES = 256 << 10, ARENA_LINE = 64 };

void *rtt_arena_alloc(struct rtt_arena *arena, size_t size)
{
    if (size > ARENA_BLOCK_BYTES / 4)
        return rtt_map_pages(size);
    struct rtt_arena_block *block = arena->block;
    if (!block || block->used + ARENA_LINE + size > ARENA_BLOCK_BYTES) {
        block = rtt_map_pages(ARENA_BLOCK_BYTES);
        if (!block)
            return NULL;
        block->used = sizeof *block;
        atomic_signal_fence(memory_order_release); /* Another thread may fork between the stores. */
        arena->block = block;
    }
    size_t alignment = size % ARENA_LINE == 0 ? ARENA_LINE : sizeof(int64_t);
    size_t start = (block->used + alignment - 1) & ~(alignment - 1);
    block->used = start + size;
    return (char *)block + start;
}

const char *rtt_arena_text(struct rtt_arena *arena, const char *text, size_t length)
{
    char *copy = rtt_arena_alloc(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}
