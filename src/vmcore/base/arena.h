/* Memory that is never freed and never comes from malloc, which a probe may have interrupted. */
#ifndef RTT_ARENA_H
#define RTT_ARENA_H

#include <stddef.h>

/* All zero is an empty arena. One thread at a time may use it. */
struct rtt_arena {
    struct rtt_arena_block *block;
};

/* Zeroed memory, on a cache line's boundary if it is a whole number of lines; NULL if none. */
void *rtt_arena_alloc(struct rtt_arena *arena, size_t size);
const char *rtt_arena_text(struct rtt_arena *arena, const char *text, size_t length);

#endif
