/* A figure that one thread writes and any thread may read. With a single writer an update needs no
 * locked instruction; the atomic type only keeps a reader from seeing half of one. */
#ifndef RTT_CELL_H
#define RTT_CELL_H

#include "platform/platform.h"

#include <stdatomic.h>
#include <string.h>

/* For any atomic object: the writer's own read, its write, and another thread's read. */
#define RTT_GET(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define RTT_PUT(object, value) atomic_store_explicit(&(object), value, memory_order_release)
#define RTT_PEEK(object) atomic_load_explicit(&(object), memory_order_acquire)

/* The stores before this are made before those after it, as a signal handler or a fork
 * sees them. */
#define RTT_IN_ORDER() atomic_signal_fence(memory_order_seq_cst)

typedef _Atomic int64_t rtt_cell;

RTT_INLINE void rtt_bump(rtt_cell *cell, int64_t amount)
{
    RTT_PUT(*cell, (int64_t)((uint64_t)RTT_GET(*cell) + (uint64_t)amount));
}

/* Adds figures that are not negative, and stops at the largest instead of wrapping. */
RTT_INLINE int64_t rtt_capped_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return RTT_UNLIKELY(__builtin_add_overflow(a, b, &sum)) ? INT64_MAX : sum;
}

RTT_INLINE void rtt_raise(rtt_cell *cell, int64_t value)
{
    if (RTT_UNLIKELY(value > RTT_GET(*cell)))
        RTT_PUT(*cell, value);
}

/* Text that another thread may read is kept in cells too, eight bytes in each. */
static inline void rtt_put_text(rtt_cell *cells, size_t count, const char *text, size_t length)
{
    for (size_t at = 0; at < count * 8 && at <= length; at += 8) {
        int64_t word = 0;
        if (length - at >= 8)
            memcpy(&word, text + at, 8);
        else
            memcpy(&word, text + at, length - at);
        RTT_PUT(cells[at / 8], word);
    }
}

/* `text` has room for 8 * count + 1 bytes. */
static inline void rtt_peek_text(const rtt_cell *cells, size_t count, char *text)
{
    text[0] = '\0';
    for (size_t i = 0; i < count; i++) {
        int64_t word = RTT_PEEK(cells[i]);
        memcpy(text + 8 * i, &word, 8);
        text[8 * i + 8] = '\0';
        if (memchr(&word, 0, 8))
            return;
    }
}

#endif
