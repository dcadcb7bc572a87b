/* Native methods. Each is a native_function:
 *
 *     static union value sqrt_native(struct thread *thread, union value *args)
 *
 * `args` has one entry for each parameter, a long or a double too, after the receiver if there is
 * one. The references in it are roots, which the collector keeps up to date: read `args[n].ref`
 * again after whatever may collect. A native runs as a RUNNING thread (see runtime/thread.h), and
 * fails by leaving an exception pending. */
#ifndef VM_RUNTIME_NATIVE_H
#define VM_RUNTIME_NATIVE_H

#include "classfile/object.h"

#define VOID_VALUE ((union value){.j = 0})
#define INT_VALUE(x) ((union value){.i = (x)})
#define LONG_VALUE(x) ((union value){.j = (x)})
#define FLOAT_VALUE(x) ((union value){.f = (x)})
#define DOUBLE_VALUE(x) ((union value){.d = (x)})
#define REF_VALUE(x) ((union value){.ref = (struct object *)(x)})

/* A table of these ends with an entry of zeroes. */
struct native {
    const char *class_name; /* "java/lang/Math" */
    const char *name;
    const char *descriptor;
    native_function *function;
};

/* The function of a method with ACC_NATIVE, from the tables in vm_settings. Throws
 * UnsatisfiedLinkError if there is none. */
native_function *native_find(struct thread *thread, struct method *method);

#endif
