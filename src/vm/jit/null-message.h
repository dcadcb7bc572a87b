#ifndef VM_JIT_NULL_MESSAGE_H
#define VM_JIT_NULL_MESSAGE_H

#include "runtime/thread.h"

/* Throws NullPointerException for the instruction at which the thread's innermost frame stands,
 * saying, as `java` does, what it could not do and what was null. */
void throw_explained_null_pointer(struct thread *thread);

#endif
