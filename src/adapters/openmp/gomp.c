/* libgomp's parallel regions and waits. */
#include "gomp.h"

#include <string.h>

/* What the team gets in place of the region's data. */
struct team {
    void *reductions; /* libgomp takes the task reductions from the data's first word */
    gomp_body *body;
    void *data;
    const struct runtime *runtime;
    struct region *region;
};

static void run_member(void *data)
{
    const struct team *team = data;
    member_begin(team->region, REAL(team->runtime, omp_get_thread_num)(),
                 REAL(team->runtime, omp_get_num_threads)());
    team->body(team->data);
    member_arrive(team->region);
}

/* False if this run is not ours to time. */
static bool team_begin(struct team *team, unsigned threads)
{
    if (!should_interpose(team->runtime))
        return false;
    struct construct_key key = {.function = (rt_timing_function)team->body,
                                .directive = DIRECTIVE_PARALLEL};
    if (threads == 0)
        threads = REAL(team->runtime, omp_get_max_threads)();
    team->region = region_begin(construct_for(&key), threads);
    return team->region != NULL;
}

#define UNWRAP(...) __VA_ARGS__

/* An entry point that runs a region, with its parameters after the three that all of them have. */
#define PARALLEL_ENTRY(name, parameters, arguments)                                      \
    EXPORTED void name(gomp_body *body, void *data, unsigned threads, UNWRAP parameters) \
    {                                                                                    \
        const struct runtime *runtime = runtime_for(body, ENTRY_##name);                 \
        struct team team = {.body = body, .data = data, .runtime = runtime};             \
        if (!team_begin(&team, threads)) {                                               \
            REAL(runtime, name)(body, data, threads, UNWRAP arguments);                  \
            return;                                                                      \
        }                                                                                \
        REAL(runtime, name)(run_member, &team, threads, UNWRAP arguments);               \
        region_end(team.region);                                                         \
    }

#define CHUNKED_LOOP_ENTRY(name)                                                        \
    PARALLEL_ENTRY(name, (long start, long end, long step, long chunk, unsigned flags), \
                   (start, end, step, chunk, flags))

#define RUNTIME_LOOP_ENTRY(name)                                            \
    PARALLEL_ENTRY(name, (long start, long end, long step, unsigned flags), \
                   (start, end, step, flags))

PARALLEL_ENTRY(GOMP_parallel, (unsigned flags), (flags))
PARALLEL_ENTRY(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_static)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_dynamic)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_guided)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_nonmonotonic_dynamic)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_nonmonotonic_guided)
RUNTIME_LOOP_ENTRY(GOMP_parallel_loop_runtime)
RUNTIME_LOOP_ENTRY(GOMP_parallel_loop_nonmonotonic_runtime)
RUNTIME_LOOP_ENTRY(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

EXPORTED unsigned GOMP_parallel_reductions(gomp_body *body, void *data, unsigned threads,
                                           unsigned flags)
{
    const struct runtime *runtime = runtime_for(body, ENTRY_GOMP_parallel_reductions);
    struct team team = {.body = body, .data = data, .runtime = runtime};
    if (!team_begin(&team, threads))
        return REAL(runtime, GOMP_parallel_reductions)(body, data, threads, flags);
    memcpy(&team.reductions, data, sizeof team.reductions);
    unsigned size = REAL(runtime, GOMP_parallel_reductions)(run_member, &team, threads, flags);
    region_end(team.region);
    return size;
}

static bool begin_if_ours(const struct runtime *runtime, enum wait wait)
{
    return should_interpose(runtime) && wait_begin(wait);
}

static void end_if_begun(const bool *begun)
{
    if (*begun)
        wait_end();
}

/* An entry point in which the thread waits, and may run tasks meanwhile. */
#define WAIT_ENTRY(result, name, wait, parameters, arguments)                                   \
    EXPORTED result name(UNWRAP parameters)                                                     \
    {                                                                                           \
        const struct runtime *runtime = runtime_for(__builtin_return_address(0), ENTRY_##name); \
        __attribute__((cleanup(end_if_begun), unused)) const bool begun =                       \
            begin_if_ours(runtime, wait);                                                       \
        return REAL(runtime, name)(UNWRAP arguments);                                           \
    }

WAIT_ENTRY(void, GOMP_barrier, WAIT_BARRIER, (void), ())
WAIT_ENTRY(bool, GOMP_barrier_cancel, WAIT_BARRIER, (void), ())
WAIT_ENTRY(void, GOMP_loop_end, WAIT_BARRIER, (void), ())
WAIT_ENTRY(bool, GOMP_loop_end_cancel, WAIT_BARRIER, (void), ())
WAIT_ENTRY(void, GOMP_sections_end, WAIT_BARRIER, (void), ())
WAIT_ENTRY(bool, GOMP_sections_end_cancel, WAIT_BARRIER, (void), ())
WAIT_ENTRY(void *, GOMP_single_copy_start, WAIT_COPYPRIVATE, (void), ())
WAIT_ENTRY(void, GOMP_single_copy_end, WAIT_COPYPRIVATE, (void *data), (data))
WAIT_ENTRY(void, GOMP_taskwait, WAIT_TASKWAIT, (void), ())
WAIT_ENTRY(void, GOMP_taskwait_depend, WAIT_TASKWAIT, (void **depend), (depend))
WAIT_ENTRY(void, GOMP_taskgroup_end, WAIT_TASKGROUP, (void), ())
