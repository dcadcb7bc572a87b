/* The entry points in which a thread waits. libomp tells its tool of barriers and of waits for
 * tasks, but not always of the end of a wait for a lock, so those are timed here on both. */
#include "gomp.h"

#include <dlfcn.h>
#include <stdarg.h>

static inline void end_if_begun(const enum wait *begun)
{
    if (*begun == WAIT_BARRIER)
        barrier_end();
    else if (*begun != NO_WAIT)
        wait_end();
}

/* An entry point in which the thread may run tasks meanwhile. */
#define WAIT_ENTRY(result, name, kind, parameters, arguments)                                   \
    EXPORTED result name(UNWRAP parameters)                                                     \
    {                                                                                           \
        const struct runtime *runtime = runtime_for(__builtin_return_address(0), ENTRY_##name); \
        __attribute__((cleanup(end_if_begun), unused)) const enum wait begun =                  \
            should_time_waits(runtime) && wait_begin(kind, true) ? (kind) : NO_WAIT;            \
        return REAL(runtime, name)(UNWRAP arguments);                                           \
    }

WAIT_ENTRY(void, GOMP_barrier, WAIT_BARRIER, (void), ())
WAIT_ENTRY(bool, GOMP_barrier_cancel, WAIT_BARRIER, (void), ())
WAIT_ENTRY(void, GOMP_loop_end, WAIT_BARRIER, (void), ())
WAIT_ENTRY(bool, GOMP_loop_end_cancel, WAIT_BARRIER, (void), ())
WAIT_ENTRY(void, GOMP_sections_end, WAIT_BARRIER, (void), ())
WAIT_ENTRY(bool, GOMP_sections_end_cancel, WAIT_BARRIER, (void), ())
WAIT_ENTRY(void, GOMP_workshare_task_reduction_unregister, WAIT_BARRIER, (bool cancelled),
           (cancelled))
WAIT_ENTRY(void *, GOMP_single_copy_start, WAIT_COPYPRIVATE, (void), ())
WAIT_ENTRY(void, GOMP_single_copy_end, WAIT_COPYPRIVATE, (void *data), (data))
WAIT_ENTRY(void, GOMP_taskwait, WAIT_TASKWAIT, (void), ())
WAIT_ENTRY(void, GOMP_taskwait_depend, WAIT_TASKWAIT, (void **depend), (depend))
WAIT_ENTRY(void, GOMP_taskgroup_end, WAIT_TASKGROUP, (void), ())

/* Only inside a region or task. A wait inside a wait is libomp calling itself. */
static inline enum wait begin_turn(enum wait wait, bool is_new_run)
{
    bool is_timed = !allocating && top_frame() && top_frame()->tally->construct;
    return is_timed && wait_begin(wait, is_new_run) ? wait : NO_WAIT;
}

/* Finding a runtime may call malloc, so a call from there takes the next definition if it can. */
#define FIND_TURN(name)                                                     \
    __typeof__(&(name)) real = allocating ? dlsym(RTLD_NEXT, #name) : NULL; \
    if (LIKELY(!real))                                                      \
    real = REAL(runtime_for(__builtin_return_address(0), ENTRY_##name), name)

/* An entry point in which the thread waits for its turn. */
#define TURN_ENTRY(result, name, kind, is_new_run, parameters, arguments)      \
    EXPORTED result name(UNWRAP parameters)                                    \
    {                                                                          \
        FIND_TURN(name);                                                       \
        __attribute__((cleanup(end_if_begun), unused)) const enum wait begun = \
            begin_turn(kind, is_new_run);                                      \
        return real(UNWRAP arguments);                                         \
    }

#define LOCK_ENTRY(name) TURN_ENTRY(void, name, WAIT_LOCK, true, (void *lock), (lock))

LOCK_ENTRY(omp_set_lock)
LOCK_ENTRY(omp_set_lock_)
LOCK_ENTRY(omp_set_nest_lock)
LOCK_ENTRY(omp_set_nest_lock_)
TURN_ENTRY(void, GOMP_atomic_start, WAIT_CRITICAL, true, (void), ())
TURN_ENTRY(void, GOMP_critical_start, WAIT_CRITICAL, true, (void), ())
TURN_ENTRY(void, GOMP_critical_name_start, WAIT_CRITICAL, true, (void **lock), (lock))
TURN_ENTRY(void, __kmpc_critical, WAIT_CRITICAL, true, (void *location, int32_t thread, void *lock),
           (location, thread, lock))
TURN_ENTRY(void, __kmpc_critical_with_hint, WAIT_CRITICAL, true,
           (void *location, int32_t thread, void *lock, uint32_t hint),
           (location, thread, lock, hint))
TURN_ENTRY(void, GOMP_ordered_start, WAIT_ORDERED, true, (void), ())
TURN_ENTRY(void, __kmpc_ordered, WAIT_ORDERED, true, (void *location, int32_t thread),
           (location, thread))
TURN_ENTRY(void, __kmpc_doacross_wait, WAIT_ORDERED, true,
           (void *location, int32_t thread, const int64_t *sink), (location, thread, sink))

/* An iteration that skips its ordered section waits for its turn all the same, at its end. */
#define NEXT_CHUNK_ENTRY(name) \
    TURN_ENTRY(bool, name, WAIT_ORDERED, false, (void *start, void *end), (start, end))
#define ITERATION_END_ENTRY(name)                                                 \
    TURN_ENTRY(void, name, WAIT_ORDERED, false, (void *location, int32_t thread), \
               (location, thread))

NEXT_CHUNK_ENTRY(GOMP_loop_ordered_static_next)
NEXT_CHUNK_ENTRY(GOMP_loop_ordered_dynamic_next)
NEXT_CHUNK_ENTRY(GOMP_loop_ordered_guided_next)
NEXT_CHUNK_ENTRY(GOMP_loop_ordered_runtime_next)
NEXT_CHUNK_ENTRY(GOMP_loop_ull_ordered_static_next)
NEXT_CHUNK_ENTRY(GOMP_loop_ull_ordered_dynamic_next)
NEXT_CHUNK_ENTRY(GOMP_loop_ull_ordered_guided_next)
NEXT_CHUNK_ENTRY(GOMP_loop_ull_ordered_runtime_next)
ITERATION_END_ENTRY(__kmpc_dispatch_fini_4)
ITERATION_END_ENTRY(__kmpc_dispatch_fini_4u)
ITERATION_END_ENTRY(__kmpc_dispatch_fini_8)
ITERATION_END_ENTRY(__kmpc_dispatch_fini_8u)

/* These take an index for each loop of the nest, and only the runtime knows how many those are. So
 * more are passed on than any nest has; the rest are the caller's stack, and are never used. */
enum { MOST_LOOPS = 33 };
#define FOUR(at) rest[at], rest[(at) + 1], rest[(at) + 2], rest[(at) + 3]
#define DOACROSS_ENTRY(name, type)                                                                \
    EXPORTED void name(type first, ...)                                                           \
    {                                                                                             \
        type rest[MOST_LOOPS - 1];                                                                \
        va_list arguments;                                                                        \
        va_start(arguments, first);                                                               \
        for (int i = 0; i < MOST_LOOPS - 1; i++)                                                  \
            rest[i] = va_arg(arguments, type);                                                    \
        va_end(arguments);                                                                        \
        FIND_TURN(name);                                                                          \
        enum wait begun = begin_turn(WAIT_ORDERED, true);                                         \
        real(first, FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)); \
        end_if_begun(&begun);                                                                     \
    }

DOACROSS_ENTRY(GOMP_doacross_wait, long)
DOACROSS_ENTRY(GOMP_doacross_ull_wait, unsigned long long)
