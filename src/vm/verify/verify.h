/* The checks that stand between a class file and the compiler. Each returns false with an
 * exception pending on the thread. */
#ifndef VM_VERIFY_VERIFY_H
#define VM_VERIFY_VERIFY_H

#include <stdbool.h>
#include <stdint.h>

struct class;
struct method;
struct symbol;
struct thread;

enum attribute_place { IN_CLASS = 1, IN_FIELD = 2, IN_METHOD = 4, IN_CODE = 8 };

/* The format checks of JVMS 4.8 that the parser does not need for its own safety: legal names,
 * legal combinations of flags, duplicate members, and the constant pool's finer rules. The parser
 * calls it in the row load.verify, once the pool, fields and methods are read. Throws
 * ClassFormatError. */
bool verify_format(struct thread *thread, struct class *class);

/* Whether it is a class's name with slashes, or an array's descriptor. This one throws nothing. */
bool verify_is_class_name(const struct symbol *name);

/* The format checks of an attribute that the parser skips, such as Exceptions or Signature. One
 * that the specification does not define in that place passes. Throws ClassFormatError. */
bool verify_attribute(struct thread *thread, const struct class *class, enum attribute_place place,
                      const struct symbol *name, const uint8_t *body, uint32_t length);

/* Verifies the code of every method, in the row jit.typecheck. Call it on a linked class before it
 * is initialised, holding no lock, since it may load (but never links or initialises) other
 * classes. Throws VerifyError, ClassFormatError or the error of a class that failed to load. */
bool verify_class(struct thread *thread, struct class *class);

/* The same for one method, inside the caller's zone; immediate if the method has passed before.
 * The compiler's typecheck phase calls it, which covers the boot loader's classes at no cost for
 * the methods that never run. */
bool verify_method(struct thread *thread, struct method *method);

/* -XX:+CompileAll. Prints its counts and returns the exit status. It runs no Java code. */
int compile_all(struct thread *thread);

#endif
