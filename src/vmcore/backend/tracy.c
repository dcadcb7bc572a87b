/* Loads the Tracy module. Tracy's client starts threads and opens a port as soon as it is mapped,
 * so it must stay out of the process until somebody asks for it. */
#include "backend/builtin.h"

#include "base/setting.h"
#include "platform/platform.h"

#include <errno.h>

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
        if (!rtt_setting(switched_on[i]) && !rtt_set_variable(switched_on[i], "1"))
            return false;
    }
    return true;
}

static char tracy_failure[512];

const char *rtt_tracy_failure(void)
{
    return tracy_failure;
}

const rt_timing_backend *rtt_tracy_open(void)
{
    static const char symbol[] = "rtt_tracy_backend";
    if (!tracy_set_defaults())
        return NULL;
    /* The loader's own search comes first, for a build that is not installed, or was moved. */
    const char *failure;
    const rt_timing_backend *backend = rtt_load_symbol(TRACY_MODULE, symbol, &failure);
    if (!backend)
        backend = rtt_load_symbol(RTT_MODULE_DIR "/" TRACY_MODULE, symbol, &failure);
    if (!backend) {
        snprintf(tracy_failure, sizeof tracy_failure, "%s", failure);
        errno = rtt_no_module_error;
    }
    return backend;
}
