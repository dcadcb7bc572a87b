#include "kmp-names.h"

#include "account.h"
#include "kmp.h"
#include "runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
enum { IS_X86_64 = true };
#else
enum { IS_X86_64 = false };
#endif

static bool is_outlined(const char *name)
{
    return name && name[0] == '.';
}

static char *function_in_source(const struct kmp_location *location)
{
    const char *file = location && location->source ? strchr(location->source, ';') : NULL;
    const char *function = file ? strchr(file + 1, ';') : NULL;
    if (!function++ || strncmp(function, "unknown;", strlen("unknown;")) == 0)
        return NULL;
    return strndup(function, strcspn(function, ";"));
}

/* The target of the x86 call that returns to `place`, or NULL. A function that ends in a directive
 * jumps to libomp, so the place is then in its caller, just after the call to it. */
static const void *called_before(const unsigned char *place)
{
    enum { CALL = 0xe8, CALL_SIZE = 5 };
    struct extent code = extent_of(place);
    if (!IS_X86_64 || !extent_holds(&code, place - CALL_SIZE) || place[-CALL_SIZE] != CALL)
        return NULL;
    int32_t distance;
    memcpy(&distance, place - sizeof distance, sizeof distance);
    return extent_holds(&code, place + distance) ? place + distance : NULL;
}

static const char *name_of(const void *code)
{
    return rt_timing_function_name((rt_timing_function)code);
}

static char *function_of_place(const void *place)
{
    const void *called = called_before(place);
    const char *name = called ? name_of(called) : NULL;
    if (!name || strstr(name, "+0x")) /* no function, but the linker's stub for libomp's */
        name = name_of(place);
    if (!name)
        return NULL;

    /* Outlined code is run by its own construct, from libomp. */
    if (strstr(name, ".omp_") || kmp_is_libomp(place)) {
        const struct construct *running = running_construct();
        return running && running->owner ? strdup(running->owner) : NULL;
    }
    const char *offset = strstr(name, "+0x");
    return offset ? strndup(name, offset - name) : strdup(name);
}

const char *kmp_name_code(rt_timing_function code, const struct kmp_location *location,
                          const void *place)
{
    int saved_errno = errno;
    char *owner = function_in_source(location);
    if (!owner)
        owner = function_of_place(place);

    const char *name = rt_timing_function_name(code);
    char *joined;
    if (owner && is_outlined(name) && asprintf(&joined, "%s%s", owner, name) >= 0) {
        rt_timing_name_function(code, joined);
        free(joined);
    }
    errno = saved_errno;
    return owner;
}
