/* The layout of objects. A reference is a plain pointer, and the collector moves objects: see
 * PROTECT in runtime/thread.h. */
#ifndef VM_CLASSFILE_OBJECT_H
#define VM_CLASSFILE_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct class;
struct method;
struct thread;

#define OBJECT_ALIGNMENT 8
#define ARRAY_DATA_OFFSET 16
#define DISPLAY_LENGTH 8

/* Fields follow the header, each aligned to its size. A new object is all zeroes but `vtable`. */
struct object {
    uint32_t vtable;          /* An address: all vtables lie below 2 GiB. */
    _Atomic(uint32_t) status; /* The lock and the identity hash: see runtime/monitor.h. */
};

struct array {
    struct object header;
    int32_t length;
    _Alignas(8) uint8_t data[];
};

_Static_assert(offsetof(struct array, data) == ARRAY_DATA_OFFSET, "compiled code relies on it");

/* A Java value. Boolean, byte, char and short are widened to `i`. */
union value {
    int32_t i;
    int64_t j;
    float f;
    double d;
    struct object *ref;
    struct array *array;
};

/* A native method: see runtime/native.h. */
typedef union value native_function(struct thread *thread, union value *args);

/* Is given the place of a reference, which may hold NULL, and may change it. */
typedef void root_visitor(struct object **root, void *context);

/* Gives the address that an object will have after this collection, or NULL if it is dead. */
typedef struct object *object_forwarder(struct object *object);

/* How one class implements one interface. */
struct itable_entry {
    const struct class *interface;
    struct method **methods; /* By dispatch_index. Those missing are abstract, never NULL. */
};

/* What the objects of a class share. Calls go through `methods[index]->entry`, so that compiling a
 * method changes one cell and no table. */
struct vtable {
    struct class *class;

    /* display[d] is the superclass of depth d, the class itself included, or NULL. So for a target
     * that is neither an interface nor an array, and less deep than DISPLAY_LENGTH, instanceof is
     * `display[target->depth] == target`. */
    const struct class *display[DISPLAY_LENGTH];

    /* Every superinterface, direct or not. An entry with a NULL interface ends the list. */
    const struct itable_entry *itable;

    struct class *component; /* Of an array, else NULL. */
    uint32_t instance_size;  /* Aligned, with the header. In an array: ARRAY_DATA_OFFSET. */
    uint8_t element_size;    /* 0 unless it is an array. */
    bool has_reference_elements;
    bool has_finalizer; /* Then only object_new() may make an instance. */
    uint32_t reference_count;
    const uint32_t *reference_offsets; /* Of all reference fields, the inherited ones too. */

    uint32_t method_count;
    struct method *methods[];
};

static inline struct vtable *object_vtable(const struct object *object)
{
    return (struct vtable *)(uintptr_t)object->vtable;
}

static inline struct class *object_class(const struct object *object)
{
    return object_vtable(object)->class;
}

/* Both are lvalues or pointers into the heap, and so good only until the next collection. */
#define OBJECT_FIELD(object, type, offset) (*(type *)((char *)(object) + (offset)))
#define ARRAY_ELEMENTS(array, type) ((type *)(void *)(array)->data)

static inline size_t array_size(size_t element_size, size_t length)
{
    size_t size = ARRAY_DATA_OFFSET + element_size * length;
    return (size + OBJECT_ALIGNMENT - 1) & ~(size_t)(OBJECT_ALIGNMENT - 1);
}

static inline size_t object_size(const struct object *object)
{
    const struct vtable *vtable = object_vtable(object);
    if (vtable->element_size == 0)
        return vtable->instance_size;
    return array_size(vtable->element_size, (size_t)((const struct array *)object)->length);
}

#endif
