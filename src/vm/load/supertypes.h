/* The step of defining a class that loads what it extends and implements (JVMS 5.3.5). */
#ifndef VM_LOAD_SUPERTYPES_H
#define VM_LOAD_SUPERTYPES_H

#include "classfile/class.h"

/* Sets `super`, `depth` and `interfaces`, of which there are `class->interface_count`. `super` is
 * NULL for Object. */
bool load_supertypes(struct thread *thread, struct class *class, const struct symbol *super,
                     const struct symbol *const *interfaces);

#endif
