/* Calls from C into Java code. */
#ifndef VM_RUNTIME_CALL_H
#define VM_RUNTIME_CALL_H

#include "classfile/class.h"

/* `args` is laid out as for a native. Its references need no protection for the call itself, but
 * are stale afterwards. Check exception_pending() before using the result. */

/* Calls exactly this method. A static one's class must be initialised. */
union value call_method(struct thread *thread, struct method *method, union value *args);

/* Calls the method that the receiver, args[0], has of this name. */
union value call_virtual(struct thread *thread, const char *name, const char *descriptor,
                         union value *args);

/* Calls a method that this very class declares, or a constructor of the receiver's class. */
union value call_declared(struct thread *thread, const struct class *class, const char *name,
                          const char *descriptor, union value *args);
void call_constructor(struct thread *thread, const char *descriptor, union value *args);

/* Calls a static method of a boot class, which it loads and initialises if need be. */
union value call_static(struct thread *thread, const char *class_name, const char *name,
                        const char *descriptor, union value *args);

#endif
