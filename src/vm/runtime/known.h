/* The classes and fields of the class library that the VM itself uses. */
#ifndef VM_RUNTIME_KNOWN_H
#define VM_RUNTIME_KNOWN_H

#include "classfile/class.h"

struct known {
    struct class *string;
    struct class *class;
    struct class *throwable;
    struct class *thread;
    struct class *class_loader;
    struct class *char_array;

    /* Offsets of fields. */
    uint32_t string_value;
    uint32_t class_vm_class;
    uint32_t class_class_loader;
    uint32_t throwable_message;
    uint32_t throwable_cause;
    uint32_t throwable_cause_is_set;
    uint32_t throwable_backtrace;
    uint32_t thread_vm_thread;
    uint32_t thread_status;
    uint32_t thread_interrupted;
    uint32_t thread_name;
    uint32_t loader_vm_loader;

    /* Made in advance, for when there is no room to make it. */
    struct object *out_of_memory;
};

/* The launcher fills it in. All zeroes under CompileAll, which has no heap and may have another
 * class library. */
extern struct known known;

#endif
