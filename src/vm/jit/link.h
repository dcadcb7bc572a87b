/* Lazy linking. Code is never patched: an instruction that could not be resolved when it was
 * compiled reads what it needs from a cell, and calls link_resolve() while that holds 0. */
#ifndef VM_JIT_LINK_H
#define VM_JIT_LINK_H

#include "classfile/class.h"
#include "classfile/opcodes.h"

/* What the value is. */
enum link_kind {
    LINK_FIELD,       /* The offset of a field, or the address of a static one. */
    LINK_METHOD,      /* A resolved method. */
    LINK_CLASS,       /* The class that an instruction makes or tests for. */
    LINK_CONSTANT,    /* The address of what an ldc pushes. */
    LINK_MIRROR,      /* The address of the java.lang.Class of the user's own class. */
    LINK_INITIALIZED, /* `class`, once that is initialised. */
};

struct link {
    _Atomic(uintptr_t) value;

    enum link_kind kind;
    enum opcode opcode;
    uint16_t index;      /* In the user's constant pool. */
    struct method *user; /* Whose instruction it is. */
    struct class *class;

    /* These are set before the value is. */
    atomic_bool is_volatile;
    atomic_uint table_offset;          /* Of the method in its table; unused if that is none. */
    _Atomic(struct class *) interface; /* Whose table it is; NULL for the vtable. */
    atomic_bool is_dispatched;

    atomic_uint last_instance; /* The vtable that last passed a type test. */
};

/* Returns the value, or 0 with an exception pending. It is not kept while the class that it needs
 * is still being initialised, since other threads must wait for that. */
uintptr_t link_resolve(struct thread *thread, struct link *link);

/* The place of a dispatched method in the vtable, or in its interface's list of methods. */
static inline uint32_t link_table_offset(const struct method *method)
{
    size_t start = class_is_interface(method->owner) ? 0 : offsetof(struct vtable, methods);
    return start + method->dispatch_index * sizeof(struct method *);
}

#endif
