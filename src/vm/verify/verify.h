/* The bytecode verifier, which stands between a class and the compiler. Each call returns false
 * with an exception pending on the thread. */
#ifndef VM_VERIFY_VERIFY_H
#define VM_VERIFY_VERIFY_H

#include <stdbool.h>

struct class;
struct method;
struct thread;

/* Verifies the code of every method, in the row jit.typecheck. Call it on a linked class before it
 * is initialised, holding no lock, since it may load (but never links or initialises) other
 * classes. Throws VerifyError, ClassFormatError or the error of a class that failed to load. */
bool verify_class(struct thread *thread, struct class *class);

/* The same for one method, inside the caller's zone; immediate if the method has passed before.
 * The compiler's typecheck phase calls it, which covers the boot loader's classes at no cost for
 * the methods that never run. */
bool verify_method(struct thread *thread, struct method *method);

#endif
