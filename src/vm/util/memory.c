#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void vm_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("rtvm: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

static void *or_give_up(void *memory)
{
    if (!memory)
        vm_fatal("there is not enough memory for the virtual machine to continue");
    return memory;
}

void *vm_calloc(size_t count, size_t size)
{
    return or_give_up(calloc(count ? count : 1, size ? size : 1));
}

void *vm_realloc(void *memory, size_t count, size_t size)
{
    return or_give_up(reallocarray(memory, count ? count : 1, size ? size : 1));
}

char *vm_vformat(const char *format, va_list arguments)
{
    char *text;
    return or_give_up(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *vm_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vm_vformat(format, arguments);
    va_end(arguments);
    return text;
}
