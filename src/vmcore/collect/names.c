/* Names for task functions. They are kept in lists that only grow, at their heads, so there is no
 * lock for a fork to inherit. */
#include "platform/platform.h"
#include "rt-timing.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BUCKET_BITS = 12, NAME_SIZE = RT_TIMING_MAX_NAME / 2 };

struct function_name {
    struct function_name *next;
    uintptr_t address;
    char text[];
};

static _Atomic(struct function_name *) function_names[1 << NAME_BUCKET_BITS];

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

/* A name that another function may have too says where this one is. Long C++ names are cut first,
 * so that what tells them apart always fits. */
static void name_from_place(char *text, size_t size, const struct rtt_place *place)
{
    const char *slash = strrchr(place->module, '/');
    const char *file = slash ? slash + 1 : place->module;
    if (!place->symbol) {
        snprintf(text, size, "%.255s+0x%" PRIxPTR, file, place->offset);
        return;
    }

    char *demangled = rtt_demangle(place->symbol);
    const char *name = demangled ? demangled : place->symbol;
    int room = (int)size / 2;
    bool is_cut = strlen(name) > (size_t)room;
    size_t used = snprintf(text, size, "%.*s", room, name);
    free(demangled);

    if (place->past_symbol)
        used += snprintf(text + used, size - used, "+0x%" PRIxPTR, place->past_symbol);
    if (place->is_ambiguous || is_cut)
        snprintf(text + used, size - used, " (%.255s+0x%" PRIxPTR ")", file, place->offset);
    else if (place->is_private)
        snprintf(text + used, size - used, " (%.255s)", file);
}

const char *rt_timing_function_name(rt_timing_function function)
{
    uintptr_t address = (uintptr_t)function;
    const char *name = name_find(address);
    if (name)
        return name;

    struct rtt_place place;
    /* Not on the stack, which may be small. */
    char *text = rtt_find_function(address, &place) ? malloc(NAME_SIZE) : NULL;
    if (!text) {
        errno = ENOMEM;
        return NULL;
    }
    if (place.module)
        name_from_place(text, NAME_SIZE, &place);
    else
        snprintf(text, NAME_SIZE, "0x%" PRIxPTR, address);
    name = name_add(address, text, false);
    free(text);
    return name;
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
