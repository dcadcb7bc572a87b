/* Finds the OpenMP runtime that a call would have reached without us. */
#ifndef OPENMP_RUNTIME_H
#define OPENMP_RUNTIME_H

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
#define RUNTIME_ENTRIES(X) \
    X(GOMP_parallel) \
    X(GOMP_parallel_reductions) \
    X(GOMP_parallel_sections) \
    X(GOMP_parallel_loop_static) \
    X(GOMP_parallel_loop_dynamic) \
    X(GOMP_parallel_loop_guided) \
    X(GOMP_parallel_loop_runtime) \
    X(GOMP_parallel_loop_nonmonotonic_dynamic) \
    X(GOMP_parallel_loop_nonmonotonic_guided) \
    X(GOMP_parallel_loop_nonmonotonic_runtime) \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime) \
    X(GOMP_barrier) \
    X(GOMP_barrier_cancel) \
    X(GOMP_loop_end) \
    X(GOMP_loop_end_cancel) \
    X(GOMP_sections_end) \
    X(GOMP_sections_end_cancel) \
    X(GOMP_single_copy_start) \
    X(GOMP_single_copy_end) \
    X(GOMP_task) \
    X(GOMP_taskloop) \
    X(GOMP_taskloop_ull) \
    X(GOMP_taskwait) \
    X(GOMP_taskwait_depend) \
    X(GOMP_taskgroup_end) \
    X(omp_get_thread_num) \
    X(omp_get_num_threads) \
    X(omp_get_max_threads) \
    X(omp_in_final) \
    X(__kmpc_fork_call) \
    X(__kmpc_omp_task_alloc) \
    X(__kmpc_omp_task_begin_if0) \
    X(__kmpc_omp_task_complete_if0)
/* clang-format on */

#define RUNTIME_ENUM(name) ENTRY_##name,
enum entry { RUNTIME_ENTRIES(RUNTIME_ENUM) ENTRY_COUNT };

struct runtime {
    void (*entries[ENTRY_COUNT])(void);
    bool is_libomp; /* which has libgomp's entry points too */
};

/* The runtime's own definition of a function that is declared here. */
#define REAL(runtime, name) ((__typeof__(&(name)))(runtime)->entries[ENTRY_##name])

/* The runtime of the module that holds `code`, which has a call to that entry point. Where there is
 * none, this ends the process as the dynamic linker would have. */
const struct runtime *runtime_for(const void *code, enum entry entry);

/* A segment of a loaded module. The program's own has an empty path. */
struct extent {
    uintptr_t start, size;
    const char *path;
};

struct extent extent_of(const void *code);

static inline bool extent_holds(const struct extent *extent, const void *code)
{
    return (uintptr_t)code - extent->start < extent->size;
}

/* Set once libomp reports through its tool interface; its libgomp entry points are then let be. */
extern _Atomic bool tool_is_attached;

#endif
