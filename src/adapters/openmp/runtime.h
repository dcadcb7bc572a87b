/* Finds the OpenMP runtime that a call would have reached without us. */
#ifndef OPENMP_RUNTIME_H
#define OPENMP_RUNTIME_H

#include "construct.h"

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
    X(GOMP_parallel_start) \
    X(GOMP_parallel_sections_start) \
    X(GOMP_parallel_loop_static_start) \
    X(GOMP_parallel_loop_dynamic_start) \
    X(GOMP_parallel_loop_guided_start) \
    X(GOMP_parallel_loop_runtime_start) \
    X(GOMP_parallel_end) \
    X(GOMP_teams_reg) \
    X(GOMP_target) \
    X(GOMP_target_ext) \
    X(GOMP_barrier) \
    X(GOMP_barrier_cancel) \
    X(GOMP_loop_end) \
    X(GOMP_loop_end_cancel) \
    X(GOMP_sections_end) \
    X(GOMP_sections_end_cancel) \
    X(GOMP_workshare_task_reduction_unregister) \
    X(GOMP_single_copy_start) \
    X(GOMP_single_copy_end) \
    X(GOMP_task) \
    X(GOMP_taskloop) \
    X(GOMP_taskloop_ull) \
    X(GOMP_taskwait) \
    X(GOMP_taskwait_depend) \
    X(GOMP_taskgroup_end) \
    X(GOMP_atomic_start) \
    X(GOMP_critical_start) \
    X(GOMP_critical_name_start) \
    X(GOMP_ordered_start) \
    X(GOMP_loop_ordered_static_next) \
    X(GOMP_loop_ordered_dynamic_next) \
    X(GOMP_loop_ordered_guided_next) \
    X(GOMP_loop_ordered_runtime_next) \
    X(GOMP_loop_ull_ordered_static_next) \
    X(GOMP_loop_ull_ordered_dynamic_next) \
    X(GOMP_loop_ull_ordered_guided_next) \
    X(GOMP_loop_ull_ordered_runtime_next) \
    X(GOMP_doacross_wait) \
    X(GOMP_doacross_ull_wait) \
    X(omp_set_lock) \
    X(omp_set_lock_) \
    X(omp_set_nest_lock) \
    X(omp_set_nest_lock_) \
    X(omp_get_num_devices) \
    X(omp_get_thread_num) \
    X(omp_get_num_threads) \
    X(omp_get_max_threads) \
    X(omp_in_final) \
    X(__kmpc_critical) \
    X(__kmpc_critical_with_hint) \
    X(__kmpc_ordered) \
    X(__kmpc_doacross_wait) \
    X(__kmpc_dispatch_fini_4) \
    X(__kmpc_dispatch_fini_4u) \
    X(__kmpc_dispatch_fini_8) \
    X(__kmpc_dispatch_fini_8u) \
    X(__kmpc_fork_call) \
    X(__kmpc_fork_teams) \
    X(__kmpc_serialized_parallel) \
    X(__kmpc_omp_target_task_alloc) \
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

/* The one that all modules can see, once it has been looked for; its entries may be NULL. */
extern _Atomic(const struct runtime *) global_runtime __attribute__((visibility("hidden")));
const struct runtime *find_runtime(const void *code, enum entry entry);

/* The runtime of the module that holds `code`, which has a call to that entry point. Where there is
 * none, this ends the process as the dynamic linker would have. */
static inline const struct runtime *runtime_for(const void *code, enum entry entry)
{
    const struct runtime *runtime = global_runtime;
    return LIKELY(runtime && runtime->entries[entry]) ? runtime : find_runtime(code, entry);
}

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

/* Set once libomp reports through its tool interface. */
extern _Atomic bool tool_is_attached;

/* These tell the tool what has come to libomp through libgomp's entry points, and is timed there:
 * the region that this thread begins next, and any task whose function it does not know. */
extern PER_THREAD bool is_forking_for_gcc;
extern _Atomic bool has_gcc_tasks;

#endif
