/* clang calls the code that it moves out of a function ".omp_outlined..7" or ".omp_task_entry..9",
 * with a number that counts all unnamed things of the file, strings too. This names it as gcc does:
 * by its function, and its place among that function's directives. */
#ifndef OPENMP_KMP_NAMES_H
#define OPENMP_KMP_NAMES_H

#include "construct.h"

/* The first argument of libomp's entry points. */
struct kmp_location {
    int32_t reserved[4];
    const char *source; /* ";file;function;line;column;;", where the program was built with -g */
};

/* Names the code of a directive, whose call to libomp returns to `place`. If the code is not known
 * it is that place too. `location` may be NULL. The texts of the result last for ever. */
struct origin kmp_name_code(const void *code, const struct kmp_location *location,
                            const void *place);

#endif
