/* Messages, memory and exit statuses of the command. */
#ifndef TOOLS_SUPPORT_H
#define TOOLS_SUPPORT_H

#include "rt-timing.h"

#include <stdbool.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum { STATUS_OK = 0, STATUS_SLOWER = 1, STATUS_TROUBLE = 2 };

/* One line on stderr, after "rt-timing: ". `fail` returns false, for its caller to return. */
void notice(const char *format, ...) RT_TIMING_PRINTF(1, 2);
bool fail(const char *format, ...) RT_TIMING_PRINTF(1, 2);

/* The command, unlike the library, has no host to protect: without memory it ends. */
_Noreturn void out_of_memory(void);

static inline void *must(const void *allocated)
{
    if (!allocated)
        out_of_memory();
    return (void *)allocated;
}

/* For a call that can fail only for lack of memory. */
static inline void succeed(bool has_succeeded)
{
    if (!has_succeeded)
        out_of_memory();
}

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Zeroed. */
void *new_array(size_t count, size_t size);

/* Makes room for one more in an array that has only ever grown by this call. */
void *grow_array(void *array, size_t count, size_t size);

char *new_text(const char *format, ...) RT_TIMING_PRINTF(1, 2);

/* CLOCK_MONOTONIC. */
int64_t now_ns(void);

#endif
