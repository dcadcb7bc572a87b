/* libgomp's tasks and taskloops. A task runs later and elsewhere, so what we know of it must travel
 * with it: its data goes into an envelope, which libgomp copies and frees as it would the data. */
#include "gomp.h"

#include <stdlib.h>
#include <string.h>

enum {
    FLAG_UNTIED = 1 << 0,
    FLAG_PRIORITY = 1 << 4,
    FLAG_IF = 1 << 10,
    FLAG_NOGROUP = 1 << 11,
    FLAG_REDUCTION = 1 << 12,
    FLAG_DETACH = 1 << 13
};

enum { SMALL_PARCEL = 256 };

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

static void run_task(void *argument)
{
    const struct envelope *envelope = argument;
    const struct construct *task = envelope->construct;
    void *data = (char *)argument + envelope->data_offset;
    if (envelope->stored_bytes)
        memcpy(data, envelope->head, envelope->stored_bytes);

    bool timed = task_begin(task, task->timer) != NULL;
    ((gomp_body *)task->key.function)(data);
    if (timed)
        task_record(task, task_end());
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
static void wrap(struct parcel *parcel, const struct construct_key *key, size_t stored_bytes)
{
    size_t alignment = _Alignof(struct envelope);
    if ((size_t)parcel->alignment > alignment)
        alignment = parcel->alignment;
    struct envelope envelope = {
        .construct = construct_for(key),
        .data_offset = round_up(sizeof envelope, alignment),
        .stored_bytes = parcel->data ? stored_bytes : 0,
    };
    if (!envelope.construct)
        return;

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
    parcel->body = run_task;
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

/* Older compilers pass fewer arguments, and never set the flags that make the others count. */
EXPORTED void GOMP_task(gomp_body *body, void *data, gomp_copy *copy, long size, long alignment,
                        bool may_defer, unsigned flags, void **depend, int priority, void *event)
{
    const struct runtime *runtime = runtime_for(body, ENTRY_GOMP_task);
    if (!should_interpose(runtime)) {
        REAL(runtime, GOMP_task)
        (body, data, copy, size, alignment, may_defer, flags, depend, priority, event);
        return;
    }
    struct construct_key key = {
        .function = (rt_timing_function)body,
        .directive = DIRECTIVE_TASK,
        .priority = flags & FLAG_PRIORITY ? clamp_priority(priority) : 0,
        .is_undeferred = !may_defer || REAL(runtime, omp_in_final)(),
        .is_untied = flags & FLAG_UNTIED,
    };
    struct parcel parcel;
    describe(&parcel, body, data, copy, size, alignment);
    wrap(&parcel, &key, flags & FLAG_DETACH ? sizeof(void *) : 0);
    REAL(runtime, GOMP_task)
    (parcel.body, parcel.data, parcel.copy, parcel.size, parcel.alignment, may_defer, flags, depend,
     priority, event);
    free(parcel.allocated);
}

/* Returns whether it began the wait for the loop's tasks, which libgomp does within the call. */
static bool wrap_loop(struct parcel *parcel, const struct runtime *runtime, unsigned flags,
                      int priority, size_t bound_size)
{
    struct construct_key key = {
        .function = (rt_timing_function)parcel->body,
        .directive = DIRECTIVE_TASKLOOP,
        .priority = clamp_priority(priority),
        .is_undeferred = !(flags & FLAG_IF) || REAL(runtime, omp_in_final)(),
        .is_untied = flags & FLAG_UNTIED,
    };
    const char *data = parcel->data;
    size_t bounds = 2 * bound_size;
    wrap(parcel, &key, bounds);
    if (parcel->body == run_task && flags & FLAG_REDUCTION)
        memcpy((char *)parcel->data + bounds, data + bounds, sizeof(void *));
    return !(flags & FLAG_NOGROUP) && wait_begin(WAIT_TASKGROUP);
}

#define TASKLOOP_ENTRY(name, bound)                                                               \
    EXPORTED void name(gomp_body *body, void *data, gomp_copy *copy, long size, long alignment,   \
                       unsigned flags, unsigned long tasks, int priority, bound start, bound end, \
                       bound step)                                                                \
    {                                                                                             \
        const struct runtime *runtime = runtime_for(body, ENTRY_##name);                          \
        struct parcel parcel;                                                                     \
        describe(&parcel, body, data, copy, size, alignment);                                     \
        bool waits = should_interpose(runtime) &&                                                 \
                     wrap_loop(&parcel, runtime, flags, priority, sizeof(bound));                 \
        REAL(runtime, name)                                                                       \
        (parcel.body, parcel.data, parcel.copy, parcel.size, parcel.alignment, flags, tasks,      \
         priority, start, end, step);                                                             \
        if (waits)                                                                                \
            wait_end();                                                                           \
        free(parcel.allocated);                                                                   \
    }

TASKLOOP_ENTRY(GOMP_taskloop, long)
TASKLOOP_ENTRY(GOMP_taskloop_ull, unsigned long long)
