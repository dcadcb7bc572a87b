/* Attaches the back ends that were built in, by name. */
#include "backend/builtin.h"

#include "base/setting.h"
#include "base/text.h"
#include "base/warn.h"
#include "probe/dispatch.h"

#include <errno.h>

#ifndef RTT_WITH_TRACY
#define rtt_tracy_open NULL
#define rtt_tracy_failure() ""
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
    const rt_timing_backend *(*open)(void);   /* NULL if configure left it out */
    const rt_timing_backend *_Atomic backend; /* once it is ready */
    atomic_int error;                         /* why it is not, until that has been told */
    atomic_bool is_wanted;                    /* by RT_TIMING_BACKENDS, at the first use */
    atomic_bool is_opened, has_failed, is_attached;
} builtins[] = {
    {.name = "tracy", .open = rtt_tracy_open},
    {.name = "itt", .open = rtt_itt_open},
    {.name = "nvtx", .open = rtt_nvtx_open},
    {.name = "usdt", .open = rtt_usdt_open},
};

static struct builtin *builtin_named(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        if (rtt_spells(name, length, builtins[i].name))
            return &builtins[i];
    }
    return NULL;
}

/* Behind the shield, so that a profiler's threads start with the host's signals blocked. */
static void builtin_open_once(struct builtin *builtin)
{
    if (atomic_exchange(&builtin->is_opened, true))
        return;
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    atomic_store(&builtin->backend, builtin->open());
    atomic_store(&builtin->error, builtin->backend ? 0 : errno);
    atomic_store(&builtin->has_failed, !builtin->backend);
    rtt_lower_shield(&shield);
}

/* The host and RT_TIMING_BACKENDS may both ask for one, and it must not see each zone twice. One
 * that is not ready yet is left to whoever readies it. Returns 0 or an errno value. */
static int builtin_attach_once(struct builtin *builtin, bool has_lock)
{
    int error = atomic_exchange(&builtin->error, 0);
    if (error) {
        if (*rtt_tracy_failure())
            rtt_warn("%s", rtt_tracy_failure());
        return error;
    }
    const rt_timing_backend *backend = atomic_load(&builtin->backend);
    if (!backend || atomic_exchange(&builtin->is_attached, true))
        return 0;
    if (has_lock ? rtt_add_backend(backend) : rt_timing_attach(backend) == 0)
        return 0;
    atomic_store(&builtin->is_attached, false);
    return ENOSPC;
}

int rt_timing_attach_builtin(const char *name)
{
    struct builtin *builtin = name ? builtin_named(name, strlen(name)) : NULL;
    if (!builtin || !builtin->open)
        return rtt_fail(builtin ? ENOTSUP : EINVAL);
    /* The host's own call tries again what has failed before. */
    if (atomic_exchange(&builtin->has_failed, false))
        atomic_store(&builtin->is_opened, false);
    builtin_open_once(builtin);
    int error = builtin_attach_once(builtin, false);
    return error ? rtt_fail(error) : 0;
}

static void builtin_attach_or_warn(struct builtin *builtin, bool has_lock)
{
    int error = builtin_attach_once(builtin, has_lock);
    if (error)
        rtt_warn("RT_TIMING_BACKENDS: %s is not attached: %s", builtin->name,
                 rtt_error_text(error));
}

static void builtin_for_each_named(void (*visit)(const char *name, size_t length))
{
    static const char separators[] = ",;: \t\r\n";
    const char *list = rtt_setting("RT_TIMING_BACKENDS");
    if (!list)
        return;
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        size_t length = strcspn(list, separators);
        visit(list, length);
        list += length;
    }
}

static void builtin_prepare(const char *name, size_t length)
{
    struct builtin *builtin = builtin_named(name, length);
    if (!builtin || !builtin->open || atomic_load(&builtin->is_opened))
        return;
    builtin_open_once(builtin);
    if (atomic_load(&builtin->is_wanted))
        builtin_attach_or_warn(builtin, false);
}

static void builtin_start(const char *name, size_t length)
{
    struct builtin *builtin = builtin_named(name, length);
    if (!builtin)
        rtt_warn("RT_TIMING_BACKENDS: \"%.*s\" is not one of tracy, itt, nvtx and usdt",
                 (int)length, name);
    else if (!builtin->open)
        rtt_warn("RT_TIMING_BACKENDS: this build of rt-timing was configured without --enable-%s",
                 builtin->name);
    else if (!atomic_exchange(&builtin->is_wanted, true))
        builtin_attach_or_warn(builtin, true);
}

void rtt_backends_prepare(void)
{
    builtin_for_each_named(builtin_prepare);
}

void rtt_backends_start(void)
{
    builtin_for_each_named(builtin_start);
}
