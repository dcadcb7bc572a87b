/* The back ends that configure can build in. */
#ifndef RTT_BACKEND_BUILTIN_H
#define RTT_BACKEND_BUILTIN_H

#include "rt-timing.h"

/* Attaches those that RT_TIMING_BACKENDS names. */
void rtt_backends_start(void);

/* Each readies its profiler and returns its back end, or warns and returns NULL with errno set. */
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
