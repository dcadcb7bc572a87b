/* libgomp has no tool interface, so the adapter defines its entry points, is loaded before it, and
 * passes each call on. libomp has them too, and a gcc program's regions and tasks are timed in the
 * same way there, since its tool interface would not tell their functions. */
#ifndef OPENMP_GOMP_H
#define OPENMP_GOMP_H

#include "region.h"
#include "runtime.h"

#include <stdatomic.h>

typedef void gomp_body(void *data);
typedef void gomp_copy(void *to, void *from);

int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_num_devices(void);
int omp_in_final(void);

#define UNWRAP(...) __VA_ARGS__

/* Whether barriers and waits for tasks are ours to time, and not the tool's. */
static inline bool should_time_waits(const struct runtime *runtime)
{
    if (LIKELY(!runtime->is_libomp))
        return true;
    /* This starts libomp, which then offers its tool interface, if it has one. */
    REAL(runtime, omp_get_max_threads)();
    return !tool_is_attached;
}

#endif
