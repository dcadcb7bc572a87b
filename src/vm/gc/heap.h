/* The Java heap: one range of addresses, filled from the bottom and compacted when it is full. */
#ifndef VM_GC_HEAP_H
#define VM_GC_HEAP_H

#include "runtime/thread.h"

/* Kept back until an OutOfMemoryError, for its stack trace and its handler. */
#define HEAP_RESERVE ((size_t)128 << 10)

struct heap_usage {
    size_t used;
    size_t size; /* What may be used before the next collection. */
    size_t max;
};

/* Reserves the addresses. With `collect_always`, every allocation collects, and every collection
 * moves all objects and overwrites their old places, so that a stale pointer shows at once. */
bool heap_init(size_t initial_size, size_t max_size, bool collect_always);

/* Returns `size` zeroed bytes, and as a rule gives the thread a new buffer too. It collects if it
 * must, and throws OutOfMemoryError if that does not help. */
void *heap_allocate(struct thread *thread, size_t size);

/* System.gc() */
void heap_collect(struct thread *thread);

struct heap_usage heap_usage(struct thread *thread);

/* For a timed block, whose line has the counts: keeps them from now on, if the run does not yet. */
void heap_start_counting(struct thread *thread);

/* At exit: leaves all other threads stopped for good. */
void heap_freeze(struct thread *thread);

#endif
