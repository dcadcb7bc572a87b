/* The native methods of the class library. The VM calls them only through these tables, which the
 * launcher hands to it. */
#ifndef VM_NATIVE_TABLES_H
#define VM_NATIVE_TABLES_H

#include "runtime/native.h"

/* Defines a native_function, whose body sees `thread` and `args` and need not use both. */
#define NATIVE(name)                                                       \
    static union value name(__attribute__((unused)) struct thread *thread, \
                            __attribute__((unused)) union value *args)

#define STRING "Ljava/lang/String;"

extern const struct native character_natives[];
extern const struct native class_natives[];
extern const struct native math_natives[];
extern const struct native number_natives[];
extern const struct native object_natives[];
extern const struct native posix_natives[];
extern const struct native reflection_natives[];
extern const struct native system_natives[];
extern const struct native thread_natives[];
extern const struct native throwable_natives[];
extern const struct native timing_natives[];

/* All of these, ending with NULL. */
extern const struct native *const native_tables[];

#endif
