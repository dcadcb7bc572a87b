/* Attaches the back ends that were built in, by name. */
#include "hooks.h"

#include <errno.h>

int rt_timing_attach_builtin(const char *name)
{
    errno = name ? ENOENT : EINVAL;
    return -1;
}

void rtt_backends_start(void)
{
    if (rtt_setting("RT_TIMING_BACKENDS"))
        rtt_warn("RT_TIMING_BACKENDS: this build has no back end");
}
