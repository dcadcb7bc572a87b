/* Names for task functions. Names and modules are kept in lists that only grow, at their heads, so
 * there is no lock for a fork to inherit. Two threads may add the same thing; that only wastes it.
 */
#include "platform/linux-symbols.h"
#include "rt-timing.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* There only if the host has a C++ runtime, and only then are there names that need it. */
extern char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status)
    __attribute__((weak));

enum { NAME_BUCKET_BITS = 12 };

struct function_name {
    struct function_name *next;
    uintptr_t address;
    char text[];
};

struct named_module {
    struct named_module *next;
    uintptr_t base;
    bool is_program;
    struct rtt_symbols symbols;
    char path[];
};

struct module_search {
    uintptr_t address;
    const struct named_module *found;
    bool out_of_memory;
};

static _Atomic(struct function_name *) function_names[1 << NAME_BUCKET_BITS];
static _Atomic(struct named_module *) named_modules;

static _Atomic(struct function_name *) *name_bucket(uintptr_t address)
{
    return &function_names[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - NAME_BUCKET_BITS)];
}

static const char *name_find(uintptr_t address)
{
    for (struct function_name *name = *name_bucket(address); name; name = name->next) {
        if (name->address == address)
            return name->text;
    }
    return NULL;
}

/* A host's name goes in front of any other. A symbol's never hides one that came meanwhile. */
static const char *name_add(uintptr_t address, const char *text, bool replaces)
{
    size_t size = strlen(text) + 1;
    struct function_name *name = malloc(sizeof *name + size);
    if (!name)
        return NULL;
    name->address = address;
    memcpy(name->text, text, size);
    name->next = *name_bucket(address);
    do {
        const char *known = replaces ? NULL : name_find(address);
        if (known) {
            free(name);
            return known;
        }
    } while (!atomic_compare_exchange_weak(name_bucket(address), &name->next, name));
    return name->text;
}

static const struct named_module *module_add(const struct dl_phdr_info *info, const char *path,
                                             bool is_program)
{
    char program[PATH_MAX] = "";
    const char *shown = path;
    if (is_program && readlink(path, program, sizeof program - 1) > 0)
        shown = program;

    size_t size = strlen(shown) + 1;
    struct named_module *module = malloc(sizeof *module + size);
    if (!module || !rtt_symbols_read(&module->symbols, path, info)) {
        free(module);
        return NULL;
    }
    module->base = info->dlpi_addr;
    module->is_program = is_program;
    memcpy(module->path, shown, size);
    module->next = named_modules;
    while (!atomic_compare_exchange_weak(&named_modules, &module->next, module))
        continue;
    return module;
}

static const struct named_module *module_for(const struct dl_phdr_info *info, bool is_program)
{
    for (const struct named_module *module = named_modules; module; module = module->next) {
        if (module->base == info->dlpi_addr &&
            (is_program ? module->is_program : strcmp(module->path, info->dlpi_name) == 0))
            return module;
    }
    return module_add(info, is_program ? "/proc/self/exe" : info->dlpi_name, is_program);
}

/* The table is read in here, since the module cannot be unloaded until this returns. */
static int module_visit(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct module_search *search = data;
    if (!rtt_module_holds(info, search->address - info->dlpi_addr, 1))
        return 0;
    search->found = module_for(info, (uintptr_t)info->dlpi_phdr == getauxval(AT_PHDR));
    search->out_of_memory = !search->found;
    return 1;
}

/* A name that another function may have too says where this one is. Long C++ names are cut first,
 * so that what tells them apart always fits. */
static void name_from_symbol(char *text, size_t size, const struct named_module *module,
                             uintptr_t offset)
{
    const char *slash = strrchr(module->path, '/');
    const char *file = slash ? slash + 1 : module->path;
    const struct rtt_symbol *symbol = rtt_symbols_find(&module->symbols, offset);
    if (!symbol) {
        snprintf(text, size, "%.255s+0x%" PRIxPTR, file, offset);
        return;
    }

    char *demangled = NULL;
    if (__cxa_demangle && strncmp(symbol->name, "_Z", 2) == 0)
        demangled = __cxa_demangle(symbol->name, NULL, NULL, NULL);
    const char *name = demangled ? demangled : symbol->name;
    int room = (int)size / 2;
    bool is_cut = strlen(name) > (size_t)room;
    size_t used = snprintf(text, size, "%.*s", room, name);
    free(demangled);

    if (offset != symbol->start)
        used += snprintf(text + used, size - used, "+0x%" PRIxPTR, offset - symbol->start);
    if (symbol->is_ambiguous || is_cut)
        snprintf(text + used, size - used, " (%.255s+0x%" PRIxPTR ")", file, offset);
    else if (symbol->is_local && !module->is_program)
        snprintf(text + used, size - used, " (%.255s)", file);
}

const char *rt_timing_function_name(rt_timing_function function)
{
    struct module_search search = {.address = (uintptr_t)function};
    const char *name = name_find(search.address);
    if (name)
        return name;

    dl_iterate_phdr(module_visit, &search);
    if (search.out_of_memory) {
        errno = ENOMEM;
        return NULL;
    }
    char text[RT_TIMING_MAX_NAME / 2];
    if (search.found)
        name_from_symbol(text, sizeof text, search.found, search.address - search.found->base);
    else
        snprintf(text, sizeof text, "0x%" PRIxPTR, search.address);
    return name_add(search.address, text, false);
}

int rt_timing_name_function(rt_timing_function function, const char *name)
{
    if (!name || !*name || strlen(name) > RT_TIMING_MAX_NAME) {
        errno = EINVAL;
        return -1;
    }
    const char *known = name_find((uintptr_t)function);
    if (known && strcmp(known, name) == 0)
        return 0;
    return name_add((uintptr_t)function, name, true) ? 0 : -1;
}
