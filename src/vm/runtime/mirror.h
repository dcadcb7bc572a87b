/* The java.lang.Class object of a class. */
#ifndef VM_RUNTIME_MIRROR_H
#define VM_RUNTIME_MIRROR_H

#include "classfile/class.h"

/* Makes it on first use; from then on compiled code may load it from `class->mirror`. */
struct object *class_mirror(struct thread *thread, struct class *class);

struct class *mirror_class(const struct object *mirror);

#endif
