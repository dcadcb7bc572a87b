/* The C functions behind the slow paths of compiled code. Each takes the thread and up to two
 * words, and fails by leaving an exception pending. */
#ifndef VM_JIT_HELPERS_H
#define VM_JIT_HELPERS_H

#include "classfile/object.h"

enum helper {
    HELPER_THROW, /* The exception. */
    HELPER_NULL_POINTER,
    HELPER_DIVISION_BY_ZERO,
    HELPER_STACK_OVERFLOW,
    HELPER_OUT_OF_BOUNDS,   /* The array and the index. */
    HELPER_NOT_IMPLEMENTED, /* The receiver and the interface. */
    HELPER_CHECK_STORE,     /* The array and the element. */
    HELPER_CHECK_CAST,      /* The object and the link. */
    HELPER_INSTANCE_OF,     /* The same. */
    HELPER_NEW,             /* The class. */
    HELPER_NEW_ARRAY,       /* The class and the length. */
    HELPER_LOCK,            /* The object. */
    HELPER_UNLOCK,          /* The object. */
    HELPER_LINK,            /* The link. */
    HELPER_POLL,
    HELPER_COUNT
};

uintptr_t helper_address(enum helper helper);

/* For multianewarray. It takes the class, the number of dimensions, and their lengths. */
native_function helper_new_multi_array;

#endif
