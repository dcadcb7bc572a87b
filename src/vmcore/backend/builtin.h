/* The back ends that configure can build in. */
#ifndef RTT_BACKEND_BUILTIN_H
#define RTT_BACKEND_BUILTIN_H

#include "rt-timing.h"

/* Readies the profilers that RT_TIMING_BACKENDS names, and attaches them if the library has
 * started. Call it without the lock, where allocating is safe: at load, and after the first use. */
void rtt_backends_prepare(void);

/* Once, at the library's first use, with the lock held. Attaches those that are ready, and never
 * allocates. */
void rtt_backends_start(void);

/* Each readies its profiler and returns its back end. Only Tracy's can fail: it returns NULL with
 * errno set, and then rtt_tracy_failure says why. */
const char *rtt_tracy_failure(void);
const rt_timing_backend *rtt_tracy_open(void);
const rt_timing_backend *rtt_itt_open(void);
const rt_timing_backend *rtt_nvtx_open(void);
const rt_timing_backend *rtt_usdt_open(void);

/* What a profiler with no notion of fibers is told at a switch. */
__attribute__((unused)) static inline const char *rtt_fiber_label(uint64_t id, const char *name)
{
    if (id == 0)
        return "back to the thread";
    return name && *name ? name : "unnamed fiber";
}

#endif
