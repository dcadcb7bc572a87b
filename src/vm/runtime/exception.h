/* Errors in C code. A function that fails leaves an exception pending on the thread, and returns
 * NULL or false; nothing jumps through C frames.
 *
 * Throwing only notes a class name and a message, so it needs no heap, moves no object and may be
 * done under a lock. The object is made when Java code is about to see it. */
#ifndef VM_RUNTIME_EXCEPTION_H
#define VM_RUNTIME_EXCEPTION_H

#include "runtime/thread.h"
#include "util/memory.h"

/* `class_name` is a literal such as "java/lang/VerifyError", and `format` may be NULL for no
 * message. It replaces any pending exception. Every throw_ function returns false. */
bool throw_error(struct thread *thread, const char *class_name, const char *format, ...)
    VM_PRINTF(3, 4);
bool throw_object(struct thread *thread, struct object *exception);

/* Throws an error whose cause is the pending exception. Unlike the others, it may collect. */
bool throw_with_cause(struct thread *thread, const char *class_name, const char *message);

/* The errors of instructions, in the words that `java` uses. */
bool throw_null_pointer(struct thread *thread);
bool throw_division_by_zero(struct thread *thread);
bool throw_stack_overflow(struct thread *thread);
bool throw_array_index(struct thread *thread, int32_t index, int32_t length);
bool throw_array_store(struct thread *thread, const struct class *stored);
bool throw_class_cast(struct thread *thread, const struct class *class, const struct class *target);
bool throw_abstract_method(struct thread *thread, const struct method *method);
bool throw_not_implemented(struct thread *thread, const struct class *class,
                           const struct class *interface);

static inline bool exception_pending(const struct thread *thread)
{
    return thread->has_exception;
}

/* Clears the pending exception and returns its object, never NULL. Making one may
 * collect, so the thread's frames must be walkable; they become the stack trace. */
struct object *exception_take(struct thread *thread);
void exception_clear(struct thread *thread);

/* The pending exception's class, with slashes, and its message ("" if it has none), valid until it
 * is cleared. Neither runs Java code. */
const char *exception_class_name(struct thread *thread);
const char *exception_message(struct thread *thread);

/* Whether an exception is pending that is an instance of this boot class. */
bool exception_is(struct thread *thread, const char *class_name);

#endif
