/* Interned names in modified UTF-8: two symbols are equal when they are the same pointer. They live
 * for ever, and any thread may make one. */
#ifndef VM_UTIL_SYMBOL_H
#define VM_UTIL_SYMBOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct symbol {
    uint32_t hash;
    uint32_t length;
    char text[]; /* Ends with a NUL, and holds no other. */
};

const struct symbol *symbol_intern(const char *text, size_t length);
const struct symbol *symbol_of(const char *text);

static inline bool symbol_is(const struct symbol *symbol, const char *text)
{
    return strcmp(symbol->text, text) == 0;
}

#endif
