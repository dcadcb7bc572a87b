/* The rows new.object, new.array and gc.alloc.
 *
 * Nearly every allocation is a bump of the thread's pointer, which costs far less than a probe. So
 * each is counted in exactly one of three ways. One that needs a new buffer is a zone. After some
 * of those the buffer's limit is lowered, so that a later one comes here and is timed as a sample.
 * All others, here or in compiled code, only add one to a count in the thread. */
#include "gc/alloc.h"

#include "gc/finalizer.h"
#include "gc/heap.h"
#include "link/linker.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "timing/timing.h"

#define REFILLS_PER_SAMPLE 8
#define RUNS_PER_SAMPLE 3
#define SAMPLE_DISTANCE_BITS 13

/* In nanoseconds. A sample beyond it was interrupted, and would be multiplied by thousands. */
#define LONGEST_SAMPLE 50

#define MAX_ARRAY_LENGTH (INT32_MAX - 2)

static inline struct object *bump(struct thread *thread, size_t size)
{
    thread->alloc_top += size;
    return (struct object *)(thread->alloc_top - size);
}

static inline struct object *with_header(struct object *object, const struct vtable *vtable,
                                         int32_t length)
{
    object->vtable = (uint32_t)(uintptr_t)vtable;
    if (vtable->element_size)
        ((struct array *)object)->length = length;
    return object;
}

static int row_of(const struct vtable *vtable)
{
    return vtable->element_size ? RT_TIMING_NEW_ARRAY : RT_TIMING_NEW_OBJECT;
}

/* These two time the instructions of an inline allocation, with and without the header. */
__attribute__((noinline)) static int64_t time_bump(struct thread *thread, size_t size)
{
    int64_t begin = TIMING_SAMPLE_BEGIN();
    bump(thread, size);
    return TIMING_SAMPLE_LENGTH(begin);
}

__attribute__((noinline)) static int64_t time_new(struct thread *thread,
                                                  const struct vtable *vtable, size_t size)
{
    int64_t begin = TIMING_SAMPLE_BEGIN();
    bump(thread, size)->vtable = (uint32_t)(uintptr_t)vtable;
    return TIMING_SAMPLE_LENGTH(begin);
}

static void record_sample(int row, int64_t nanoseconds)
{
    if (nanoseconds > -LONGEST_SAMPLE && nanoseconds < LONGEST_SAMPLE)
        TIMING_SAMPLE_ADD(row, nanoseconds);
    else
        TIMING_SAMPLE_SKIP(row, 1);
}

/* The allocations that a sample stands for run in hot code. This code is cold, which alone costs
 * twenty times as much as the work, so the same allocation is made a few times over and the last
 * one counts. */
static struct object *allocate_sample(struct thread *thread, const struct vtable *vtable,
                                      int32_t length, size_t size)
{
    uint8_t *start = thread->alloc_top;
    int64_t bump_time = 0;
    int64_t new_time = 0;
    for (int run = 0; run < RUNS_PER_SAMPLE; run++) {
        thread->alloc_top = start;
        bump_time = time_bump(thread, size);
        thread->alloc_top = start;
        new_time = time_new(thread, vtable, size);
    }
    record_sample(RT_TIMING_GC_ALLOC, bump_time);
    record_sample(row_of(vtable), new_time);
    TIMING_COUNT(COUNTER_ALLOCATIONS, 1);
    thread->alloc_limit = thread->alloc_end;
    return with_header((struct object *)start, vtable, length);
}

/* At a scattered distance, so that a loop which makes several objects in turn has each sampled. */
static void schedule_sample(struct thread *thread)
{
    size_t distance = (thread->refills * UINT32_C(0x9e3779b9)) >> (32 - SAMPLE_DISTANCE_BITS);
    if (distance < (size_t)(thread->alloc_end - thread->alloc_top))
        thread->alloc_limit = thread->alloc_top + distance;
}

static struct object *allocate_from_heap(struct thread *thread, const struct vtable *vtable,
                                         int32_t length, size_t size)
{
    RT_TIMING_ZONE(row_of(vtable));
    struct object *object = heap_allocate(thread, size);
    if (!object)
        return NULL;
    if (VM_HAS_PROBES && thread->refills++ % REFILLS_PER_SAMPLE == 0)
        schedule_sample(thread);
    return with_header(object, vtable, length);
}

static inline struct object *allocate(struct thread *thread, const struct vtable *vtable,
                                      int32_t length, size_t size)
{
    if (size <= (size_t)(thread->alloc_limit - thread->alloc_top)) {
        *(vtable->element_size ? &thread->inline_arrays : &thread->inline_objects) += VM_HAS_PROBES;
        return with_header(bump(thread, size), vtable, length);
    }
    if (size <= (size_t)(thread->alloc_end - thread->alloc_top))
        return allocate_sample(thread, vtable, length, size);
    return allocate_from_heap(thread, vtable, length, size);
}

struct object *object_new(struct thread *thread, struct class *class)
{
    const struct vtable *vtable = class->vtable;
    struct object *object = allocate(thread, vtable, 0, vtable->instance_size);
    if (object && vtable->has_finalizer && !finalizer_watch(thread, object))
        return NULL;
    return object;
}

static bool check_length(struct thread *thread, int32_t length)
{
    if (length < 0)
        return throw_error(thread, "java/lang/NegativeArraySizeException", "%d", length);
    return length <= MAX_ARRAY_LENGTH || throw_error(thread, "java/lang/OutOfMemoryError",
                                                     "Requested array size exceeds VM limit");
}

struct array *array_new(struct thread *thread, struct class *array_class, int32_t length)
{
    if (!check_length(thread, length) || !class_link(thread, array_class))
        return NULL;
    const struct vtable *vtable = array_class->vtable;
    return (struct array *)allocate(thread, vtable, length,
                                    array_size(vtable->element_size, (size_t)length));
}

struct array *array_new_of(struct thread *thread, struct class *component, int32_t length)
{
    struct class *array_class = component ? class_array_of(thread, component) : NULL;
    return array_class ? array_new(thread, array_class, length) : NULL;
}

struct array *array_new_primitive(struct thread *thread, enum type_kind element, int32_t length)
{
    return array_new_of(thread, class_primitive(element), length);
}

static struct array *new_dimensions(struct thread *thread, struct class *array_class,
                                    int dimensions, const int32_t *lengths)
{
    struct array *array = array_new(thread, array_class, lengths[0]);
    if (!array || dimensions == 1)
        return array;
    PROTECT(thread, array);
    for (int32_t i = 0; i < lengths[0]; i++) {
        struct array *row =
            new_dimensions(thread, array_class->component, dimensions - 1, lengths + 1);
        if (!row)
            return NULL;
        ARRAY_ELEMENTS(array, struct array *)[i] = row;
    }
    return array;
}

struct array *array_new_multi(struct thread *thread, struct class *array_class, int dimensions,
                              const int32_t *lengths)
{
    for (int i = 0; i < dimensions; i++) {
        if (lengths[i] < 0 && !check_length(thread, lengths[i]))
            return NULL;
    }
    return new_dimensions(thread, array_class, dimensions, lengths);
}

struct object *object_clone(struct thread *thread, struct object *original)
{
    PROTECT(thread, original);
    struct class *class = object_class(original);
    struct object *copy =
        class_is_array(class)
            ? (struct object *)array_new(thread, class, ((struct array *)original)->length)
            : object_new(thread, class);
    if (copy)
        memcpy(copy + 1, original + 1, object_size(original) - sizeof *copy);
    return copy;
}
