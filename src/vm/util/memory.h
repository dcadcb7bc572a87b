/* The C heap. The VM cannot go on without its own data, so these end the process with a message
 * where malloc() would return NULL. */
#ifndef VM_UTIL_MEMORY_H
#define VM_UTIL_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define VM_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define VM_NEVER_NULL __attribute__((returns_nonnull))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints "rtvm: " and the message, and exits with status 1. */
_Noreturn void vm_fatal(const char *format, ...) VM_PRINTF(1, 2);

void *vm_calloc(size_t count, size_t size) VM_NEVER_NULL;
void *vm_realloc(void *memory, size_t count, size_t size) VM_NEVER_NULL;

/* Formats into a new string, which the caller frees. */
char *vm_format(const char *format, ...) VM_PRINTF(1, 2) VM_NEVER_NULL;
char *vm_vformat(const char *format, va_list arguments) VM_PRINTF(1, 0) VM_NEVER_NULL;

/* The alignment is a power of two. */
static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

#endif
