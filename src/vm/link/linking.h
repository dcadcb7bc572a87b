/* What the steps of linking share. They run under the linker's lock, and so must not load a class
 * or touch the Java heap. */
#ifndef VM_LINK_LINKING_H
#define VM_LINK_LINKING_H

#include "classfile/class.h"

struct linkage {
    struct thread *thread;
    struct class *class;
    struct arena scratch;
    uint32_t vtable_length;
    struct method **overriders; /* For each inherited slot, the method that takes it, or NULL. */
    struct list interfaces;     /* All superinterfaces. */
    struct method ***selected;  /* For each of those, what its methods mean in this class. */
    struct itable_entry *itable;
};

/* vtable.c */
bool compute_vtable_length(struct linkage *linkage);
bool fill_vtable(struct linkage *linkage);
bool set_finalizer(struct linkage *linkage);
bool set_subclass_indices(struct linkage *linkage);

/* itable.c */
bool handle_abstract_methods(struct linkage *linkage);
bool compute_itable(struct linkage *linkage);
bool fill_itable(struct linkage *linkage);

/* The maximally specific method of this name among the interfaces (JVMS 5.4.3.3), one with code if
 * there is any; or NULL. Sets `is_ambiguous` if several have code. */
struct method *most_specific_method(const struct list *interfaces, const struct symbol *name,
                                    const struct symbol *descriptor, bool *is_ambiguous);

/* layout.c */
bool set_field_offsets(struct linkage *linkage);

static inline bool method_is_virtual(const struct method *method)
{
    return !(method->flags & (ACC_STATIC | ACC_PRIVATE)) && method->name->text[0] != '<';
}

#endif
