/* clang calls the code that it moves out of a function ".omp_outlined." or ".omp_task_entry.",
 * whichever function that was. These put the function's name in front, as gcc's names have it. */
#ifndef OPENMP_KMP_NAMES_H
#define OPENMP_KMP_NAMES_H

#include "construct.h"

/* The first argument of libomp's entry points. */
struct kmp_location {
    int32_t reserved[4];
    const char *source; /* ";file;function;line;column;;", where the program was built with -g */
};

/* Names the code of a directive, whose call to libomp returns to `place`; `location` may be NULL.
 * Returns the function that the directive stands in, for ever, or NULL if that is not known. */
const char *kmp_name_code(rt_timing_function code, const struct kmp_location *location,
                          const void *place);

#endif
