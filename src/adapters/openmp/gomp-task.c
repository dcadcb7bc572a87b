/* libgomp's tasks, taskloops and target regions. A task runs later and elsewhere, so what we know
 * of it must travel with it. The first constructs each get a function of ours to stand in for their
 * own. For the rest, the data goes into an envelope, which libgomp copies and frees in its place.
 */
#include "gomp.h"

#include <stdlib.h>

enum {
    FLAG_UNTIED = 1 << 0,
    FLAG_FINAL = 1 << 1,
    FLAG_DEPEND = 1 << 3,
    FLAG_PRIORITY = 1 << 4,
    FLAG_IF = 1 << 10,
    FLAG_NOGROUP = 1 << 11,
    FLAG_REDUCTION = 1 << 12,
    FLAG_DETACH = 1 << 13
};

enum { SMALL_PARCEL = 256, STAND_INS = 256 };

static const struct construct *stood_in_for[STAND_INS];

/* Until then no task can be inside a final one, and libgomp need not be asked. */
static _Atomic bool has_final_tasks;

/* libgomp uses the start of a task's data: it stores a detached task's event there, and the two
 * bounds of a taskloop's chunk, which are followed by the loop's reductions. `head` stands in. */
struct envelope {
    unsigned char head[3 * sizeof(uint64_t)];
    const struct construct *construct;
    uint32_t data_offset;
    uint32_t stored_bytes; /* how much of the head libgomp writes */
};

/* What libgomp makes a task from, if the data has a copy function: the data stays where it is. */
struct original {
    struct envelope envelope;
    gomp_copy *copy;
    void *data;
    size_t stored_before_copy;
};

/* The arguments that describe a task's work, first the program's and then ours. */
struct parcel {
    gomp_body *body;
    void *data;
    gomp_copy *copy;
    long size, alignment;
    void *allocated;
    union {
        struct original original;
        _Alignas(max_align_t) unsigned char bytes[SMALL_PARCEL];
    } room;
};

static NOINLINE void run_task(void *data, const struct construct *task)
{
    task_run(data, task);
}

/* clang-format off */
#define SIXTEEN(X, high) \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7) \
    X(high##8) X(high##9) X(high##a) X(high##b) X(high##c) X(high##d) X(high##e) X(high##f)
#define EACH_STAND_IN(X) \
    SIXTEEN(X, 0x0) SIXTEEN(X, 0x1) SIXTEEN(X, 0x2) SIXTEEN(X, 0x3) \
    SIXTEEN(X, 0x4) SIXTEEN(X, 0x5) SIXTEEN(X, 0x6) SIXTEEN(X, 0x7) \
    SIXTEEN(X, 0x8) SIXTEEN(X, 0x9) SIXTEEN(X, 0xa) SIXTEEN(X, 0xb) \
    SIXTEEN(X, 0xc) SIXTEEN(X, 0xd) SIXTEEN(X, 0xe) SIXTEEN(X, 0xf)
#define DEFINE_STAND_IN(n) static void stand_in_##n(void *data) { run_task(data, stood_in_for[n]); }
#define LIST_STAND_IN(n) stand_in_##n,

EACH_STAND_IN(DEFINE_STAND_IN)
static gomp_body *const stand_ins[STAND_INS] = {EACH_STAND_IN(LIST_STAND_IN)};
/* clang-format on */

/* NULL once all are taken. */
static gomp_body *stand_in_for(struct construct *construct, const struct runtime *runtime)
{
    static atomic_uint taken;
    unsigned number = !construct->stand_in && taken < STAND_INS ? taken++ : STAND_INS;
    if (number < STAND_INS) {
        stood_in_for[number] = construct;
        construct->runtime = runtime;
        construct->stand_in = stand_ins[number];
    }
    return construct->stand_in;
}

static void open_envelope(void *argument)
{
    const struct envelope *envelope = argument;
    void *data = (char *)argument + envelope->data_offset;
    if (envelope->stored_bytes)
        memcpy(data, envelope->head, envelope->stored_bytes);
    run_task(data, envelope->construct);
}

static void copy_task(void *to, void *from)
{
    const struct original *original = from;
    if (original->stored_before_copy)
        memcpy(original->data, original->envelope.head, original->stored_before_copy);
    memcpy(to, &original->envelope, sizeof original->envelope);
    original->copy((char *)to + original->envelope.data_offset, original->data);
}

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* Plain data is copied in here. A copy function of ours would do, but given one, libgomp builds all
 * the chunks of a long taskloop on the stack at once. */
static void *enclose(struct parcel *parcel, const struct envelope *envelope, size_t alignment)
{
    size_t size = envelope->data_offset + parcel->size;
    unsigned char *bytes = parcel->room.bytes;
    if (size > sizeof parcel->room.bytes || alignment > _Alignof(max_align_t))
        bytes = parcel->allocated = aligned_alloc(alignment, round_up(size, alignment));
    if (!bytes)
        return NULL;
    memcpy(bytes, envelope, sizeof *envelope);
    if (parcel->data)
        memcpy(bytes + envelope->data_offset, parcel->data, parcel->size);
    return bytes;
}

/* Leaves the parcel as it was when memory runs out, and the task then runs untimed. */
static void wrap(struct parcel *parcel, const struct runtime *runtime,
                 const struct construct_key *key, size_t stored_bytes)
{
    if (runtime->is_libomp && !has_gcc_tasks)
        has_gcc_tasks = true;
    struct construct *construct = construct_for(key);
    if (!construct)
        return;
    if (stand_in_for(construct, runtime)) {
        parcel->body = construct->stand_in;
        return;
    }

    size_t alignment = _Alignof(struct envelope);
    if ((size_t)parcel->alignment > alignment)
        alignment = parcel->alignment;
    struct envelope envelope = {
        .construct = construct,
        .data_offset = round_up(sizeof envelope, alignment),
        .stored_bytes = parcel->data ? stored_bytes : 0,
    };
    if (parcel->copy) {
        /* An event is stored in the original, and a chunk's bounds in the copy. */
        size_t before = key->directive == DIRECTIVE_TASK ? envelope.stored_bytes : 0;
        envelope.stored_bytes -= before;
        parcel->room.original = (struct original){envelope, parcel->copy, parcel->data, before};
        parcel->data = &parcel->room.original;
        parcel->copy = copy_task;
    } else {
        void *enclosed = enclose(parcel, &envelope, alignment);
        if (!enclosed)
            return;
        parcel->data = enclosed;
    }
    parcel->body = open_envelope;
    parcel->size += envelope.data_offset;
    parcel->alignment = (long)alignment;
}

static void describe(struct parcel *parcel, gomp_body *body, void *data, gomp_copy *copy, long size,
                     long alignment)
{
    parcel->body = body;
    parcel->data = data;
    parcel->copy = copy;
    parcel->size = size;
    parcel->alignment = alignment;
    parcel->allocated = NULL;
}

static bool is_in_final(const struct runtime *runtime, unsigned flags)
{
    if (flags & FLAG_FINAL && !has_final_tasks)
        has_final_tasks = true;
    return has_final_tasks && REAL(runtime, omp_in_final)();
}

static inline struct construct_key task_key(gomp_body *body, bool may_defer, unsigned flags,
                                            int priority)
{
    return (struct construct_key){
        .function = (rt_timing_function)body,
        .directive = DIRECTIVE_TASK,
        .priority = flags & FLAG_PRIORITY ? clamp_priority(priority) : 0,
        .is_undeferred = !may_defer,
        .is_untied = flags & FLAG_UNTIED,
    };
}

EXPORTED void GOMP_task(gomp_body *body, void *data, gomp_copy *copy, long size, long alignment,
                        bool may_defer, unsigned flags, void **depend, int priority, void *event);

static NOINLINE void create_task(gomp_body *body, void *data, gomp_copy *copy, long size,
                                 long alignment, bool may_defer, unsigned flags, void **depend,
                                 int priority, void *event)
{
    const struct runtime *runtime = runtime_for(body, ENTRY_GOMP_task);
    bool is_included = is_in_final(runtime, flags);
    struct construct_key key = task_key(body, may_defer && !is_included, flags, priority);
    struct parcel parcel;
    describe(&parcel, body, data, copy, size, alignment);
    wrap(&parcel, runtime, &key, flags & FLAG_DETACH ? sizeof(void *) : 0);

    /* The creator of an undeferred task waits for the tasks that it depends on. */
    bool waits = !may_defer && flags & FLAG_DEPEND && should_time_waits(runtime) &&
                 wait_begin(WAIT_TASKWAIT, true);
    REAL(runtime, GOMP_task)
    (parcel.body, parcel.data, parcel.copy, parcel.size, parcel.alignment, may_defer, flags, depend,
     priority, event);
    if (waits)
        wait_end();
    free(parcel.allocated);
}

/* Older compilers pass fewer arguments, and never set the flags that make the others count. */
void GOMP_task(gomp_body *body, void *data, gomp_copy *copy, long size, long alignment,
               bool may_defer, unsigned flags, void **depend, int priority, void *event)
{
    bool is_plain =
        !(flags & (FLAG_FINAL | FLAG_DEPEND | FLAG_PRIORITY | FLAG_DETACH)) && !has_final_tasks;
    struct construct_key key = task_key(body, may_defer, flags & FLAG_UNTIED, 0);
    const struct construct *known = LIKELY(is_plain) ? construct_find(&key) : NULL;
    gomp_body *stand_in = LIKELY(known) ? known->stand_in : NULL;
    if (LIKELY(stand_in)) {
        REAL(known->runtime, GOMP_task)
        (stand_in, data, copy, size, alignment, may_defer, flags, NULL, 0, NULL);
    } else {
        create_task(body, data, copy, size, alignment, may_defer, flags, depend, priority, event);
    }
    /* No tail call: that would write the arguments that are missing, in the caller's frame. */
    __asm__ volatile("");
}

/* Returns whether it began the wait for the loop's tasks, which libgomp does within the call. */
static bool wrap_loop(struct parcel *parcel, const struct runtime *runtime, unsigned flags,
                      int priority, size_t bound_size)
{
    struct construct_key key = {
        .function = (rt_timing_function)parcel->body,
        .directive = DIRECTIVE_TASKLOOP,
        .priority = clamp_priority(priority),
        .is_undeferred = is_in_final(runtime, flags) || !(flags & FLAG_IF),
        .is_untied = flags & FLAG_UNTIED,
    };
    const char *data = parcel->data;
    size_t bounds = 2 * bound_size;
    wrap(parcel, runtime, &key, bounds);
    if (parcel->body == open_envelope && flags & FLAG_REDUCTION)
        memcpy((char *)parcel->data + bounds, data + bounds, sizeof(void *));
    return !(flags & FLAG_NOGROUP) && should_time_waits(runtime) &&
           wait_begin(WAIT_TASKGROUP, true);
}

#define TASKLOOP_ENTRY(name, bound)                                                               \
    EXPORTED void name(gomp_body *body, void *data, gomp_copy *copy, long size, long alignment,   \
                       unsigned flags, unsigned long tasks, int priority, bound start, bound end, \
                       bound step)                                                                \
    {                                                                                             \
        const struct runtime *runtime = runtime_for(body, ENTRY_##name);                          \
        struct parcel parcel;                                                                     \
        describe(&parcel, body, data, copy, size, alignment);                                     \
        bool waits = wrap_loop(&parcel, runtime, flags, priority, sizeof(bound));                 \
        REAL(runtime, name)                                                                       \
        (parcel.body, parcel.data, parcel.copy, parcel.size, parcel.alignment, flags, tasks,      \
         priority, start, end, step);                                                             \
        if (waits)                                                                                \
            wait_end();                                                                           \
        free(parcel.allocated);                                                                   \
    }

TASKLOOP_ENTRY(GOMP_taskloop, long)
TASKLOOP_ENTRY(GOMP_taskloop_ull, unsigned long long)

/* With no device the host runs the body, perhaps later as a task. With one, libgomp finds the
 * device's code by the body's address, which must then stay; the call is timed in its place. */
static bool begin_target(gomp_body **body, const struct runtime *runtime, bool may_defer)
{
    struct construct_key key = {.function = (rt_timing_function)*body,
                                .directive = DIRECTIVE_TARGET,
                                .is_undeferred = !may_defer};
    struct construct *construct = construct_for(&key);
    if (!construct)
        return false;
    if (REAL(runtime, omp_get_num_devices)() > 0 || !stand_in_for(construct, runtime))
        return task_begin(construct, true) != NULL;
    *body = construct->stand_in;
    return false;
}

EXPORTED void GOMP_target_ext(int device, gomp_body *body, size_t count, void **addresses,
                              size_t *sizes, unsigned short *kinds, unsigned flags, void **depend,
                              void **arguments)
{
    enum { TARGET_NOWAIT = 1 << 0 };
    const struct runtime *runtime = runtime_for(body, ENTRY_GOMP_target_ext);
    bool waits = depend && !(flags & TARGET_NOWAIT) && wait_begin(WAIT_TASKWAIT, true);
    bool is_timed = begin_target(&body, runtime, flags & TARGET_NOWAIT);
    REAL(runtime, GOMP_target_ext)
    (device, body, count, addresses, sizes, kinds, flags, depend, arguments);
    if (is_timed)
        task_end(0);
    if (waits)
        wait_end();
}

/* Before gcc 6. */
EXPORTED void GOMP_target(int device, gomp_body *body, const void *unused, size_t count,
                          void **addresses, size_t *sizes, unsigned char *kinds)
{
    const struct runtime *runtime = runtime_for(body, ENTRY_GOMP_target);
    bool is_timed = begin_target(&body, runtime, false);
    REAL(runtime, GOMP_target)(device, body, unused, count, addresses, sizes, kinds);
    if (is_timed)
        task_end(0);
}
