/* Precise mark-compact collection. Only the heap calls this, with all other threads stopped. */
#ifndef VM_GC_COLLECTOR_H
#define VM_GC_COLLECTOR_H

#include "runtime/thread.h"

/* Zeroed addresses that take memory only once they are touched; NULL if there are too few. */
void *reserve_memory(size_t size);

bool collector_init(size_t max_heap_size);

/* Moves the live objects among the `size` bytes at `base` to `destination`, in their order and with
 * no gaps, and returns their size. The destination is `base` or lies apart. */
size_t collector_run(struct thread *threads, uint8_t *base, size_t size, uint8_t *destination);

#endif
