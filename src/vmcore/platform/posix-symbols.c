/* Finds a function by asking the dynamic linker, for builds without the ELF reader. */
#include "platform/platform.h"

#if !RTT_LINUX || RTT_MINIMAL

#include <dlfcn.h>
#include <errno.h>

/* Darwin's also names static functions, of which a module may have two with one name. */
#ifdef __APPLE__
enum { POSIX_SYMBOLS_MAY_REPEAT = true };
#else
enum { POSIX_SYMBOLS_MAY_REPEAT = false };
#endif

bool rtt_find_function(uintptr_t address, struct rtt_place *place)
{
    int saved = errno;
    Dl_info info;
    *place = (struct rtt_place){0};
    if (dladdr((const void *)address, &info)) {
        place->module = info.dli_fname;
        place->offset = address - (uintptr_t)info.dli_fbase;
        /* A symbol that is only near may be that of another function. */
        place->symbol = (uintptr_t)info.dli_saddr == address ? info.dli_sname : NULL;
        place->is_ambiguous = POSIX_SYMBOLS_MAY_REPEAT;
    }
    errno = saved;
    return true;
}

#endif
