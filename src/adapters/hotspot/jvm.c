/* HotSpot describes its classes and their members to debuggers, in two exported tables. Other
 * exported variables give the layout of those. */
#include "jvm.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void *library;

void *jvm_locate(const void *code)
{
    Dl_info module;
    library = dladdr(code, &module) ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library;
}

static const void *exported(const char *table, const char *suffix)
{
    char name[64];
    snprintf(name, sizeof name, "gHotSpotVM%s%s", table, suffix);
    return library ? dlsym(library, name) : NULL;
}

static void *pointer_at(const void *address)
{
    return address ? *(void *const *)address : NULL;
}

/* A column of the row for a class, or for one of its members; or NULL. */
static const void *find_cell(const char *type, const char *field, const char *column)
{
    const char *table = field ? "Struct" : "Type";
    const char *row = pointer_at(exported(table, "s"));
    const uint64_t *stride = exported(table, "EntryArrayStride");
    const uint64_t *type_at = exported(table, "EntryTypeNameOffset");
    const uint64_t *field_at = exported("Struct", "EntryFieldNameOffset");
    const uint64_t *column_at = exported(table, column);
    if (!row || !stride || !type_at || !field_at || !column_at)
        return NULL;

    for (; pointer_at(row + *type_at); row += *stride) {
        if (strcmp(pointer_at(row + *type_at), type) == 0 &&
            (!field || strcmp(pointer_at(row + *field_at), field) == 0))
            return row + *column_at;
    }
    return NULL;
}

const void *jvm_variable(const char *type, const char *field)
{
    return pointer_at(find_cell(type, field, "EntryAddressOffset"));
}

bool *jvm_switch(const char *name)
{
    const char *flag = pointer_at(jvm_variable("JVMFlag", "flags"));
    const uint64_t *size = find_cell("JVMFlag", NULL, "EntrySizeOffset");
    const uint64_t *name_at = find_cell("JVMFlag", "_name", "EntryOffsetOffset");
    const uint64_t *value_at = find_cell("JVMFlag", "_addr", "EntryOffsetOffset");
    if (!flag || !size || !name_at || !value_at)
        return NULL;

    for (; pointer_at(flag + *name_at); flag += *size) {
        if (strcmp(pointer_at(flag + *name_at), name) == 0)
            return pointer_at(flag + *value_at);
    }
    return NULL;
}
