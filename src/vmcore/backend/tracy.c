/* Loads the Tracy module. Tracy's client starts threads and opens a port as soon as it is mapped,
 * so it must stay out of the process until somebody asks for it. */
#include "backend/builtin.h"

#include "base/setting.h"
#include "base/warn.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#define TRACY_MODULE "rt-timing-tracy.so"

/* The client takes its settings from the environment alone. A user's own value stays. */
static bool tracy_set_defaults(void)
{
    static const char *const switched_on[] = {
        "TRACY_ONLY_LOCALHOST",     /* whoever connects can read the process's memory */
        "TRACY_ONLY_IPV4",          /* or loopback means ::1, and the viewer tries 127.0.0.1 */
        "TRACY_NO_SYS_TRACE",       /* or it sets up perf events and tracing in the kernel */
        "TRACY_NO_INVARIANT_CHECK", /* or it ends the host on a CPU with no invariant TSC */
    };
    for (size_t i = 0; i < sizeof switched_on / sizeof *switched_on; i++) {
        if (!rtt_setting(switched_on[i]) && setenv(switched_on[i], "1", 1) != 0)
            return false;
    }
    return true;
}

const rt_timing_backend *rtt_tracy_open(void)
{
    if (!tracy_set_defaults())
        return NULL;
    /* The loader's own search comes first, for a build that is not installed, or was moved. */
    void *module = dlopen(TRACY_MODULE, RTLD_NOW | RTLD_LOCAL);
    if (!module)
        module = dlopen(RTT_MODULE_DIR "/" TRACY_MODULE, RTLD_NOW | RTLD_LOCAL);
    const rt_timing_backend *backend = module ? dlsym(module, "rtt_tracy_backend") : NULL;
    if (!backend) {
        rtt_warn("%s", dlerror());
        errno = ELIBACC;
    }
    return backend;
}
