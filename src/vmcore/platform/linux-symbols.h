/* The functions in a loaded module's symbol table. The dynamic linker knows only the exported ones,
 * and task functions are mostly static, so the table is read from the module's file. */
#ifndef RTT_SYMBOLS_H
#define RTT_SYMBOLS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rtt_symbol {
    uintptr_t start; /* from the module's load address */
    size_t size;
    const char *name;
    bool is_local;
    bool is_ambiguous; /* another function of the module has this name */
};

struct rtt_symbols {
    struct rtt_symbol *functions; /* by address */
    size_t count;
    char *names;
};

/* False only when memory runs out. A file that is missing, damaged, or not the one that was loaded
 * gives an empty table. */
bool rtt_symbols_read(struct rtt_symbols *symbols, const char *path,
                      const struct dl_phdr_info *module);
void rtt_symbols_free(struct rtt_symbols *symbols);

/* The function that holds that offset, or NULL. */
const struct rtt_symbol *rtt_symbols_find(const struct rtt_symbols *symbols, uintptr_t offset);

/* Whether those bytes, counted from the load address, are in one of the module's segments. */
bool rtt_module_holds(const struct dl_phdr_info *module, uintptr_t offset, size_t size);

#endif
