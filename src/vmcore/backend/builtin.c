/* Attaches the back ends that were built in, by name. */
#include "backend/builtin.h"

#include "base/setting.h"
#include "base/warn.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#ifndef RTT_WITH_TRACY
#define rtt_tracy_open NULL
#endif
#ifndef RTT_WITH_ITT
#define rtt_itt_open NULL
#endif
#ifndef RTT_WITH_NVTX
#define rtt_nvtx_open NULL
#endif
#ifndef RTT_WITH_USDT
#define rtt_usdt_open NULL
#endif

static struct builtin {
    const char *name;
    const rt_timing_backend *(*open)(void); /* NULL if configure left it out */
    atomic_bool claimed;
} builtins[] = {
    {.name = "tracy", .open = rtt_tracy_open},
    {.name = "itt", .open = rtt_itt_open},
    {.name = "nvtx", .open = rtt_nvtx_open},
    {.name = "usdt", .open = rtt_usdt_open},
};

static struct builtin *builtin_named(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        if (strlen(builtins[i].name) == length && strncasecmp(builtins[i].name, name, length) == 0)
            return &builtins[i];
    }
    return NULL;
}

/* The host and RT_TIMING_BACKENDS may both ask for one, and it must not see each zone twice. */
static int builtin_attach_once(struct builtin *builtin)
{
    if (atomic_exchange(&builtin->claimed, true))
        return 0;
    const rt_timing_backend *backend = builtin->open();
    if (backend && rt_timing_attach(backend) == 0)
        return 0;
    atomic_store(&builtin->claimed, false);
    return -1;
}

int rt_timing_attach_builtin(const char *name)
{
    struct builtin *builtin = name ? builtin_named(name, strlen(name)) : NULL;
    if (builtin && builtin->open)
        return builtin_attach_once(builtin);
    errno = builtin ? ENOTSUP : EINVAL;
    return -1;
}

static void builtin_attach_or_warn(const char *name, size_t length)
{
    struct builtin *builtin = builtin_named(name, length);
    if (!builtin)
        rtt_warn("RT_TIMING_BACKENDS: \"%.*s\" is not one of tracy, itt, nvtx and usdt",
                 (int)length, name);
    else if (!builtin->open)
        rtt_warn("RT_TIMING_BACKENDS: this build of rt-timing was configured without --enable-%s",
                 builtin->name);
    else if (builtin_attach_once(builtin) != 0)
        rtt_warn("RT_TIMING_BACKENDS: %s is not attached: %s", builtin->name, strerror(errno));
}

void rtt_backends_start(void)
{
    static const char separators[] = ",;: \t\r\n";
    const char *list = rtt_setting("RT_TIMING_BACKENDS");
    if (!list)
        return;
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        size_t length = strcspn(list, separators);
        builtin_attach_or_warn(list, length);
        list += length;
    }
}
