/* The native methods of the class library, other than those that are part of the VM itself. */
#ifndef VM_NATIVE_TABLES_H
#define VM_NATIVE_TABLES_H

#include "runtime/native.h"

/* Defines a native_function, whose body sees `thread` and `args` and need not use both. */
#define NATIVE(name)                                                       \
    static union value name(__attribute__((unused)) struct thread *thread, \
                            __attribute__((unused)) union value *args)

#define STRING "Ljava/lang/String;"

extern const struct native character_natives[];
extern const struct native math_natives[];
extern const struct native number_natives[];
extern const struct native posix_natives[];
extern const struct native reflection_natives[];

#endif
