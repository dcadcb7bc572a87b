/* The rows new.object and new.array.
 *
 * Nearly every allocation is a bump of the thread's pointer, here or in compiled code. That costs
 * far less than a probe, so it is at most counted, and its time is its caller's. One that needs the
 * heap is a zone. */
#include "gc/alloc.h"

#include "gc/finalizer.h"
#include "gc/heap.h"
#include "link/linker.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "timing/timing.h"

#define MAX_ARRAY_LENGTH (INT32_MAX - 2)

static inline struct object *with_header(struct object *object, const struct vtable *vtable,
                                         int32_t length)
{
    object->vtable = (uint32_t)(uintptr_t)vtable;
    if (vtable->element_size)
        ((struct array *)object)->length = length;
    return object;
}

static struct object *allocate_from_heap(struct thread *thread, const struct vtable *vtable,
                                         int32_t length, size_t size)
{
    RT_TIMING_ZONE(vtable->element_size ? RT_TIMING_NEW_ARRAY : RT_TIMING_NEW_OBJECT);
    struct object *object = heap_allocate(thread, size);
    return object ? with_header(object, vtable, length) : NULL;
}

static inline struct object *allocate(struct thread *thread, const struct vtable *vtable,
                                      int32_t length, size_t size)
{
    struct object *object = buffer_take(&thread->buffer, size, vtable->element_size != 0);
    return object ? with_header(object, vtable, length)
                  : allocate_from_heap(thread, vtable, length, size);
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
