/* Apart from the rest, so that only a build with a module links the loader. */
#include "platform/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#ifdef ELIBACC
const int rtt_no_module_error = ELIBACC;
#else
const int rtt_no_module_error = ENOENT;
#endif

const void *rtt_load_symbol(const char *module, const char *symbol, const char **failure)
{
    void *loaded = dlopen(module, RTLD_NOW | RTLD_LOCAL);
    const void *address = loaded ? dlsym(loaded, symbol) : NULL;
    if (!address)
        *failure = dlerror();
    return address;
}

bool rtt_set_variable(const char *name, const char *value)
{
    return setenv(name, value, 1) == 0;
}
