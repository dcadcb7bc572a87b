#include "kmp.h"

#include "kmp-names.h"
#include "runtime.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { FLAG_TIED = 0x01, FLAG_PRIORITY = 0x20 };
enum { ENTRY_BUCKETS = 1021 };

struct descriptor;
typedef int32_t kmp_routine(int32_t thread, struct descriptor *task);

struct descriptor {
    void *shared;
    kmp_routine *routine;
    int32_t part;
    union {
        int32_t priority;
        void *destructors;
    } data[2];
};

/* What the compiler has said of a task function. */
struct task_function {
    struct task_function *next;
    kmp_routine *routine;
    const char *owner;
    bool has_priority;
    _Atomic bool is_taskloop;
};

void __kmpc_omp_task_begin_if0(void *location, int32_t thread, struct descriptor *task);
void __kmpc_omp_task_complete_if0(void *location, int32_t thread, struct descriptor *task);
EXPORTED struct descriptor *__kmpc_omp_task_alloc(void *location, int32_t thread, int32_t flags,
                                                  size_t size, size_t shared_size,
                                                  kmp_routine *routine);

static _Atomic(struct task_function *) functions[ENTRY_BUCKETS];
static struct extent libomp;

/* From the tool's data of a task to its descriptor: libomp keeps both in one block. 0: not known.
 */
static _Atomic ptrdiff_t descriptor_distance;

static PER_THREAD struct task_function *last_allocated;
static PER_THREAD const struct descriptor *measuring_task;

/* The region that this thread is about to begin. */
static PER_THREAD struct {
    const struct kmp_location *location;
    const void *place;
    rt_timing_function body;
} forking;

void kmp_start(const void *runtime_code)
{
    libomp = extent_of(runtime_code);
}

bool kmp_is_libomp(const void *code)
{
    return extent_holds(&libomp, code);
}

/* Called by fork-call.S. */
rt_timing_function kmp_note_fork(const struct kmp_location *location, const void *place,
                                 rt_timing_function body)
{
    forking.location = location;
    forking.place = place;
    forking.body = body;
    return runtime_for(body, ENTRY___kmpc_fork_call)->entries[ENTRY___kmpc_fork_call];
}

const struct construct *kmp_region_construct(const void *place)
{
    bool has_body = forking.place == place;
    forking.place = NULL;
    struct construct_key key = {.function = has_body ? forking.body : (rt_timing_function)place,
                                .directive = DIRECTIVE_PARALLEL};
    const struct construct *known = construct_find(&key);
    if (known)
        return known;
    return construct_add(&key,
                         kmp_name_code(key.function, has_body ? forking.location : NULL, place));
}

static struct task_function *find_function(kmp_routine *routine)
{
    struct task_function *function = functions[(uintptr_t)routine % ENTRY_BUCKETS];
    while (function && function->routine != routine)
        function = function->next;
    return function;
}

static struct task_function *add_function(kmp_routine *routine, int32_t flags,
                                          const struct kmp_location *location, const void *place)
{
    struct task_function *function = calloc(1, sizeof *function);
    if (!function)
        return NULL;
    function->routine = routine;
    function->has_priority = flags & FLAG_PRIORITY;
    function->owner = kmp_name_code((rt_timing_function)routine, location, place);

    _Atomic(struct task_function *) *bucket = &functions[(uintptr_t)routine % ENTRY_BUCKETS];
    function->next = *bucket;
    do {
        struct task_function *known = find_function(routine);
        if (known) {
            free((char *)function->owner);
            free(function);
            return known;
        }
    } while (!atomic_compare_exchange_weak(bucket, &function->next, function));
    return function;
}

/* The distance differs from build to build of libomp. An empty, undeferred task shows it. */
static void measure_distance(const struct runtime *runtime, void *location, int32_t thread)
{
    struct descriptor *task =
        REAL(runtime, __kmpc_omp_task_alloc)(location, thread, FLAG_TIED, sizeof *task, 0, NULL);
    measuring_task = task;
    REAL(runtime, __kmpc_omp_task_begin_if0)(location, thread, task);
    REAL(runtime, __kmpc_omp_task_complete_if0)(location, thread, task);
    measuring_task = NULL;
}

struct descriptor *__kmpc_omp_task_alloc(void *location, int32_t thread, int32_t flags, size_t size,
                                         size_t shared_size, kmp_routine *routine)
{
    const void *place = __builtin_return_address(0);
    const struct runtime *runtime = runtime_for(place, ENTRY___kmpc_omp_task_alloc);
    if (tool_is_attached && kmp_is_libomp(runtime->entries[ENTRY___kmpc_omp_task_alloc])) {
        if (descriptor_distance == 0)
            measure_distance(runtime, location, thread);
        last_allocated = find_function(routine);
        if (!last_allocated)
            last_allocated = add_function(routine, flags, location, place);
    }
    return REAL(runtime, __kmpc_omp_task_alloc)(location, thread, flags, size, shared_size,
                                                routine);
}

void kmp_note_taskloop(void)
{
    if (last_allocated && !last_allocated->is_taskloop)
        last_allocated->is_taskloop = true;
}

const struct construct *kmp_task_construct(const void *tool_data, struct construct_key key)
{
    if (measuring_task) {
        descriptor_distance = (const char *)measuring_task - (const char *)tool_data;
        return NULL;
    }
    if (descriptor_distance == 0)
        return construct_for(&key);

    const struct descriptor *task = (const void *)((const char *)tool_data + descriptor_distance);
    const struct task_function *function = find_function(task->routine);
    if (!function) /* libomp splits a long taskloop with tasks of its own */
        return kmp_is_libomp(task->routine) ? NULL : construct_for(&key);

    key.function = (rt_timing_function)function->routine;
    key.directive = function->is_taskloop ? DIRECTIVE_TASKLOOP : DIRECTIVE_TASK;
    key.priority = function->has_priority ? clamp_priority(task->data[1].priority) : 0;
    const struct construct *known = construct_find(&key);
    return known ? known : construct_add(&key, function->owner);
}
