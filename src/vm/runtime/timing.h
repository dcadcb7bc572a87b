/* The VM's own timers and counters, beside the rows of the table. Without ENABLE_RT_TIMING the
 * macros expand to nothing, and rtvm refers to nothing in the library. */
#ifndef VM_RUNTIME_TIMING_H
#define VM_RUNTIME_TIMING_H

#include <rt-timing.h>
#include <stdint.h>

enum vm_counter {
    COUNTER_CODE_SIZE,
    COUNTER_CLASSES,
    COUNTER_ALLOCATIONS,
    COUNTER_ALLOCATED_BYTES,
    COUNTER_HEAP_USED,
    COUNTER_HEAP_SIZE,
    COUNTER_LOCK_CONFLICTS,
    VM_COUNTER_COUNT
};

#ifdef ENABLE_RT_TIMING
#define VM_HAS_PROBES 1
void timing_count(enum vm_counter counter, int64_t amount);
#define TIMING_COUNT(counter, amount) timing_count(counter, (int64_t)(amount))
#else
#define VM_HAS_PROBES 0
#define TIMING_COUNT(counter, amount) ((void)(amount))
#endif

/* Wall time in nanoseconds since the VM started, for the lines of -verbose and the like. */
int64_t vm_uptime(void);

#endif
