/* Reads what clang's symbols do not tell from the machine code: which function a directive stands
 * in, and how many stand before it. The order of first use would change with the program's input.
 * Only x86-64 code is read; elsewhere the counts are 0. */
#ifndef OPENMP_KMP_CODE_H
#define OPENMP_KMP_CODE_H

#include "kmp-names.h"

/* In the name of a region that is known only by a place in the middle of a function. */
#define NAMED_PLACE "omp_region"

/* All zero if it has no symbol. */
struct function {
    const unsigned char *start, *end;
    const char *name;
    size_t name_length; /* less the module and offset that may follow */
};

bool is_outlined(const char *name);

/* The function that hands `code` to libomp, by a call that returns to `place`. */
struct function function_that_starts(const void *code, const void *place);

/* How many of the function's directives come before the one with that code. With -g, those that
 * were inlined from another function than its own do not count. */
int count_outlined_before(const struct function *function, const void *code,
                          const struct kmp_location *location);

/* How many earlier calls in the function go where the one that returns to `place` does. */
int count_calls_before(const struct function *function, const void *place);

#endif
