/* The class cache: which class each loader means by each name, and the loading constraints that
 * make two loaders agree on a name (JVMS 5.3.4). Any thread may use it. */
#ifndef VM_LOAD_CACHE_H
#define VM_LOAD_CACHE_H

#include "load/loader.h"

/* Records the loader's answer for the class's name, and returns the answer that stands: an earlier
 * one wins. Returns NULL, with a LinkageError pending, if it would break a constraint. */
struct class *cache_store(struct thread *thread, struct loader *loader, struct class *class);

/* Demands that two loaders agree, now and later, on the classes that a member's type names. */
bool cache_constrain_type(struct thread *thread, const struct type *type, struct loader *first,
                          struct loader *second);
bool cache_constrain_method(struct thread *thread, const struct method_type *type,
                            struct loader *first, struct loader *second);

#endif
