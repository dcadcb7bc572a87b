#include "kmp-names.h"

#include "account.h"
#include "kmp-code.h"
#include "runtime.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The names that have been given. Two threads may name the same code, and agree. */
struct given {
    struct given *next;
    const void *code;
    char *name;
};

static _Atomic(struct given *) given_names;

/* All NULL without -g. A file's name may hold a semicolon, so this reads from the end. */
static rt_timing_location read_location(const struct kmp_location *location)
{
    enum { FUNCTION, LINE, COLUMN, EMPTY, END, FIELDS };
    char *text = location && location->source ? strdup(location->source) : NULL, *fields[FIELDS];
    int missing = FIELDS;
    for (char *mark; text && missing > 0 && (mark = strrchr(text, ';')) && mark != text;) {
        *mark = '\0';
        fields[--missing] = mark + 1;
    }
    int line = missing == 0 ? (int)strtol(fields[LINE], NULL, 10) : 0;
    if (line > 0)
        return (rt_timing_location){text + 1, fields[FUNCTION], line};
    free(text);
    return (rt_timing_location){0};
}

/* The code of a target directive is "__omp_offloading_DEVICE_INODE_FUNCTION_lLINE". */
static char *without_offloading(const char *name, size_t length)
{
    int start = 0;
    sscanf(name, "__omp_offloading_%*x_%*x_%n", &start); /* NOLINT(cert-err34-c): none is stored */
    const char *end = start ? memrchr(name + start, '_', length - start) : NULL;
    return end ? strndup(name + start, end - name - start) : strndup(name, length);
}

static bool is_taken(const struct given *list, const struct given *wanted)
{
    for (; list; list = list->next) {
        if (list->code != wanted->code && strcmp(list->name, wanted->name) == 0)
            return true;
    }
    return false;
}

/* Static functions of one name, and the instances of a template, are told apart by first use. */
static void give_name(const void *code, const char *kind, const struct origin *origin)
{
    const char *path = extent_of(code).path, *slash = strrchr(path, '/');
    struct given *given = malloc(sizeof *given);
    for (int use = 1; given; use++) {
        char suffix[16] = "";
        if (use > 1)
            snprintf(suffix, sizeof suffix, "~%d", use);
        if (asprintf(&given->name, *path ? "%s.%s.%s%s (%s)" : "%s.%s.%s%s%s",
                     origin->location.function, kind, origin->number, suffix,
                     slash ? slash + 1 : path) < 0)
            break;
        given->code = code;
        given->next = given_names;
        while (!is_taken(given->next, given)) {
            if (atomic_compare_exchange_weak(&given_names, &given->next, given)) {
                rt_timing_name_function((rt_timing_function)code, given->name);
                return;
            }
        }
        free(given->name);
    }
    free(given);
}

/* Finds the directive's function, unless -g has told it, and its number there. */
static void find_origin(struct origin *origin, const void *code,
                        const struct kmp_location *location, const void *place)
{
    struct function holder = function_that_starts(code, place);
    const struct construct *running = running_construct();
    const struct origin *outer =
        is_outlined(holder.name) && running && running->origin.number ? &running->origin : NULL;

    const char **function = &origin->location.function;
    if (!*function && outer)
        *function = outer->location.function;
    else if (!*function && holder.name && !is_outlined(holder.name))
        *function = without_offloading(holder.name, holder.name_length);
    if (!*function)
        return;

    bool is_nested = outer && strcmp(outer->location.function, *function) == 0;
    int rank = code == place ? count_calls_before(&holder, place)
                             : count_outlined_before(&holder, code, location);
    char *number;
    if (asprintf(&number, "%s%s%d", is_nested ? outer->number : "", is_nested ? "." : "", rank) > 0)
        origin->number = number;
}

struct origin kmp_name_code(const void *code, const struct kmp_location *location,
                            const void *place)
{
    int saved_errno = errno;
    allocating++;
    struct origin origin = {.location = read_location(location)};
    const char *symbol = rt_timing_function_name((rt_timing_function)code);
    if (code == place || is_outlined(symbol))
        find_origin(&origin, code, location, place);
    if (origin.number)
        give_name(code,
                  code == place                      ? NAMED_PLACE
                  : strstr(symbol, "omp_task_entry") ? "omp_task_entry"
                                                     : "omp_outlined",
                  &origin);
    allocating--;
    errno = saved_errno;
    return origin;
}
