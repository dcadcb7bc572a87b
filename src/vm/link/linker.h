/* Linking (JVMS 5.4.2) and initialisation (JVMS 5.5). Both may run Java code, so call them holding
 * no lock. Both are immediate once done, and return false with an exception pending. */
#ifndef VM_LINK_LINKER_H
#define VM_LINK_LINKER_H

#include "classfile/class.h"

/* Lays out the fields and builds the tables of the class and its supertypes. */
bool class_link(struct thread *thread, struct class *class);

/* Verifies a linked class and its supertypes, unless -Xverify:none is given. The boot loader's
 * classes are left out: they are verified a method at a time, as they are compiled. */
bool class_verify(struct thread *thread, struct class *class);

/* Links, verifies and initialises. It also returns true while this same thread is running the
 * class's initialiser: only class_is_initialized() says that other threads need not wait. */
bool class_initialize(struct thread *thread, struct class *class);

#endif
