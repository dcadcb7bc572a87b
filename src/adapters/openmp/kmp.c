#include "kmp.h"

#include "account.h"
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
    struct origin origin;
    bool has_priority;
    _Atomic enum directive directive;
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
static PER_THREAD struct forking {
    const struct kmp_location *location;
    const void *place, *body;
} forking;

void kmp_start(const void *runtime_code)
{
    libomp = extent_of(runtime_code);
}

static bool kmp_is_libomp(const void *code)
{
    return extent_holds(&libomp, code);
}

static rt_timing_function note_fork(const struct kmp_location *location, const void *place,
                                    const void *body, enum entry entry)
{
    forking = (struct forking){location, place, body};
    return runtime_for(body, entry)->entries[entry];
}

/* These two are called by fork-call.S. */
rt_timing_function kmp_note_fork(const struct kmp_location *location, const void *place,
                                 const void *body)
{
    return note_fork(location, place, body, ENTRY___kmpc_fork_call);
}

rt_timing_function kmp_note_teams(const struct kmp_location *location, const void *place,
                                  const void *body)
{
    return note_fork(location, place, body, ENTRY___kmpc_fork_teams);
}

/* A region with a false `if`. The program runs its body itself, so that is known by its place. */
EXPORTED void __kmpc_serialized_parallel(const struct kmp_location *location, int32_t thread)
{
    const void *place = __builtin_return_address(0);
    const struct runtime *runtime = runtime_for(place, ENTRY___kmpc_serialized_parallel);
    if (!kmp_is_libomp(place))
        forking = (struct forking){location, place, place};
    REAL(runtime, __kmpc_serialized_parallel)(location, thread);
    forking.place = NULL;
}

struct construct *kmp_region_construct(const void *place, enum directive directive)
{
    struct forking fork = forking;
    forking.place = NULL;
    bool is_noted = fork.place && (fork.place == place || fork.place == fork.body);
    if (!is_noted)
        fork = (struct forking){NULL, place, place};
    /* Outlined code that ends in a directive jumps to libomp, so its place is there too. */
    if (kmp_is_libomp(fork.body) && (is_noted || !running_construct()))
        return NULL;

    struct construct_key key = {.function = (rt_timing_function)fork.body, .directive = directive};
    struct construct *known = construct_find(&key);
    if (known)
        return known;
    struct origin origin = kmp_name_code(fork.body, fork.location, fork.place);
    return construct_add(&key, &origin);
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
    function->directive = DIRECTIVE_TASK;
    function->origin = kmp_name_code(routine, location, place);

    _Atomic(struct task_function *) *bucket = &functions[(uintptr_t)routine % ENTRY_BUCKETS];
    function->next = *bucket;
    do {
        struct task_function *known = find_function(routine);
        if (known) {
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

static void note_task(const struct runtime *runtime, void *location, int32_t thread, int32_t flags,
                      kmp_routine *routine, const void *place)
{
    if (!tool_is_attached || !kmp_is_libomp(runtime->entries[ENTRY___kmpc_omp_task_alloc]))
        return;
    if (descriptor_distance == 0)
        measure_distance(runtime, location, thread);
    last_allocated = find_function(routine);
    if (!last_allocated)
        last_allocated = add_function(routine, flags, location, place);
}

struct descriptor *__kmpc_omp_task_alloc(void *location, int32_t thread, int32_t flags, size_t size,
                                         size_t shared_size, kmp_routine *routine)
{
    const void *place = __builtin_return_address(0);
    const struct runtime *runtime = runtime_for(place, ENTRY___kmpc_omp_task_alloc);
    note_task(runtime, location, thread, flags, routine, place);
    return REAL(runtime, __kmpc_omp_task_alloc)(location, thread, flags, size, shared_size,
                                                routine);
}

EXPORTED struct descriptor *__kmpc_omp_target_task_alloc(void *location, int32_t thread,
                                                         int32_t flags, size_t size,
                                                         size_t shared_size, kmp_routine *routine,
                                                         int64_t device)
{
    const void *place = __builtin_return_address(0);
    const struct runtime *runtime = runtime_for(place, ENTRY___kmpc_omp_target_task_alloc);
    note_task(runtime, location, thread, flags, routine, place);
    kmp_note_directive(DIRECTIVE_TARGET);
    return REAL(runtime, __kmpc_omp_target_task_alloc)(location, thread, flags, size, shared_size,
                                                       routine, device);
}

void kmp_note_directive(enum directive directive)
{
    if (last_allocated && last_allocated->directive != directive)
        last_allocated->directive = directive;
}

const struct construct *kmp_task_construct(const void *tool_data, struct construct_key key)
{
    if (measuring_task) {
        descriptor_distance = (const char *)measuring_task - (const char *)tool_data;
        return NULL;
    }
    ptrdiff_t distance = descriptor_distance;
    const struct descriptor *task = (const void *)((const char *)tool_data + distance);
    const struct task_function *function = distance ? find_function(task->routine) : NULL;
    if (!function) {
        /* libomp splits a long taskloop with tasks of its own. */
        bool is_libomps = distance && kmp_is_libomp(task->routine);
        return is_libomps || has_gcc_tasks ? NULL : construct_for(&key);
    }

    key.function = (rt_timing_function)function->routine;
    key.directive = function->directive;
    key.priority = function->has_priority ? clamp_priority(task->data[1].priority) : 0;
    const struct construct *known = construct_find(&key);
    return known ? known : construct_add(&key, &function->origin);
}
