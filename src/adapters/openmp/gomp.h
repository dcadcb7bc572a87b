/* libgomp has no tool interface, so the adapter defines its entry points, is loaded before it, and
 * passes each call on. These are the signatures that gcc has emitted calls to since 4.9. */
#ifndef OPENMP_GOMP_H
#define OPENMP_GOMP_H

#include "account.h"
#include "runtime.h"

#include <stdatomic.h>

typedef void gomp_body(void *data);
typedef void gomp_copy(void *to, void *from);

int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_in_final(void);

/* Whether calls to this runtime are ours to time. */
static inline bool should_interpose(const struct runtime *runtime)
{
    if (!runtime->is_libomp)
        return true;
    /* This starts libomp, which then offers its tool interface, if it has one. */
    REAL(runtime, omp_get_max_threads)();
    return !tool_is_attached;
}

#endif
