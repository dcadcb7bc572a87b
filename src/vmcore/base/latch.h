/* The library's one sequence lock, for a few figures that must change together. It keeps two copies
 * of them: its one writer fills the spare copy, and then makes that the valid one by a single
 * store. So a writer that is stopped, or jumped out of, leaves nothing half done, and nobody waits
 * for it.
 *
 * A latch is an array of cells: its version, which counts the writes, and then the copies. */
#ifndef RTT_LATCH_H
#define RTT_LATCH_H

#include "base/cell.h"

#define RTT_LATCH_CELLS(width) (1 + 2 * (width))

/* Copies the figures out and returns their version. A reader on another thread then asks
 * rtt_latch_moved. */
RTT_INLINE int64_t rtt_latch_get(const rtt_cell *latch, int width, int64_t *figures)
{
    int64_t version = RTT_PEEK(latch[0]);
    const rtt_cell *copy = &latch[1 + (version & 1) * width];
#pragma GCC unroll 3
    for (int i = 0; i < width; i++)
        figures[i] = RTT_PEEK(copy[i]);
    return version;
}

RTT_INLINE void rtt_latch_put(rtt_cell *latch, int width, const int64_t *figures)
{
    int64_t version = RTT_GET(latch[0]) + 1;
    rtt_cell *copy = &latch[1 + (version & 1) * width];
#pragma GCC unroll 3
    for (int i = 0; i < width; i++)
        RTT_PUT(copy[i], figures[i]);
    RTT_PUT(latch[0], version);
}

/* Whether to read again. A latch fits in a cache line, so a reader soon outruns even a busy writer.
 * The limit only bounds the loop: past it, the figures may be of neighbouring versions. */
static inline bool rtt_latch_moved(const rtt_cell *latch, int64_t version, int *tries)
{
    return RTT_PEEK(latch[0]) != version && ++*tries < 10000;
}

static inline int64_t rtt_latch_read(const rtt_cell *latch, int width, int64_t *figures)
{
    int64_t version;
    int tries = 0;
    do
        version = rtt_latch_get(latch, width, figures);
    while (rtt_latch_moved(latch, version, &tries));
    return version;
}

#endif
