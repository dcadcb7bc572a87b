/* Resolution of symbolic references, with their access checks (JVMS 5.4.3, 5.4.4).
 *
 * It may load classes, and so run Java loaders and collect: hold no lock. It never initialises a
 * class. A result is kept in the class_ref or member_ref, where a compiler may look for it without
 * resolving. On failure the result is NULL, with a LinkageError pending.
 *
 * An `index` is that of a pool entry in `referrer` with a tag that suits the call. */
#ifndef VM_LINK_RESOLVE_H
#define VM_LINK_RESOLVE_H

#include "classfile/class.h"
#include "classfile/opcodes.h"

/* The class is loaded, but perhaps not linked. */
struct class *resolve_class(struct thread *thread, struct class_ref *ref);

/* For `new`: also links the class, and throws InstantiationError if it is abstract. */
struct class *resolve_new(struct thread *thread, struct class_ref *ref);

/* For one of the four field instructions in `user`. The field's owner is linked. It checks that the
 * field is static or not as the instruction needs, and that a final one may be written. */
struct field *resolve_field(struct thread *thread, const struct method *user, uint16_t index,
                            enum opcode opcode);

/* For invokevirtual, invokespecial, invokestatic or invokeinterface. The method's owner is linked.
 * For invokespecial the result is the very method to call; for the virtual two, see
 * method_dispatch(). */
struct method *resolve_method(struct thread *thread, struct class *referrer, uint16_t index,
                              enum opcode opcode);

/* For invokedynamic: a static method with the site's own descriptor, which does what the site does.
 * Its class has no initialiser and counts as initialised. This runs no bootstrap method, and needs
 * no heap. Throws BootstrapMethodError for a bootstrap method that the VM does not know. */
struct method *resolve_call_site(struct thread *thread, struct class *referrer, uint16_t index);

/* For a compiler: the same results, linked, but only if they can be had without loading a class.
 * These never throw, collect or run Java code. NULL means "resolve it when it runs". */
struct class *peek_class(struct thread *thread, struct class_ref *ref);
struct field *peek_field(struct thread *thread, const struct method *user, uint16_t index,
                         enum opcode opcode);
struct method *peek_method(struct thread *thread, struct class *referrer, uint16_t index,
                           enum opcode opcode);

enum dispatch {
    DISPATCH_DIRECT, /* This very method. */
    DISPATCH_VTABLE, /* vtable->methods[dispatch_index] */
    DISPATCH_ITABLE  /* methods[dispatch_index] of the itable entry for the method's owner; if the
                        receiver has no such entry, throw_not_implemented(). */
};

/* How to call a resolved method. It is the same for invokevirtual and invokeinterface: either may
 * resolve to a method of an interface or of a class. */
static inline enum dispatch method_dispatch(const struct method *method)
{
    if (method->dispatch_index < 0 || ((method->flags | method->owner->flags) & ACC_FINAL))
        return DISPATCH_DIRECT;
    return class_is_interface(method->owner) ? DISPATCH_ITABLE : DISPATCH_VTABLE;
}

/* Dispatches in C. NULL, with nothing thrown, if the receiver lacks the method's interface. */
struct method *method_select(const struct vtable *receiver, struct method *method);

/* The method of a class, its superclasses or its interfaces, with no access check; or NULL. */
struct method *class_find_method(const struct class *class, const struct symbol *name,
                                 const struct symbol *descriptor);

#endif
