/* Making objects. Each function may collect, and returns NULL with an exception pending. */
#ifndef VM_GC_ALLOC_H
#define VM_GC_ALLOC_H

#include "classfile/class.h"

/* The class is linked and not abstract; the caller sees to its initialisation. */
struct object *object_new(struct thread *thread, struct class *class);

/* These take the class of the array, not of its elements, and link it if need be. They throw
 * NegativeArraySizeException. `lengths` starts with the outermost dimension. */
struct array *array_new(struct thread *thread, struct class *array_class, int32_t length);
struct array *array_new_multi(struct thread *thread, struct class *array_class, int dimensions,
                              const int32_t *lengths);

/* These take the type of the elements. A NULL component stands for a load that has just failed. */
struct array *array_new_of(struct thread *thread, struct class *component, int32_t length);
struct array *array_new_primitive(struct thread *thread, enum type_kind element, int32_t length);

/* A shallow copy of an object or an array. */
struct object *object_clone(struct thread *thread, struct object *original);

#endif
