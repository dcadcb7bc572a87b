/* For LD_PRELOAD: makes the system look like a guest's, as these variables say.
 *
 *   GUEST_CURRENT, GUEST_AVAILABLE  the kernel's lists of clock sources
 *   GUEST_STEP_NS                   the step in which a thread's CPU clock moves
 *   GUEST_CALL_NS                   what a read of that clock takes */
#undef _FORTIFY_SOURCE
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : 0;
}

static long long as_ns(const struct timespec *time)
{
    return time->tv_sec * 1000000000LL + time->tv_nsec;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    static int (*next)(clockid_t, struct timespec *);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "clock_gettime");
    int result = next(clock, now);
    if (result != 0 || clock != CLOCK_THREAD_CPUTIME_ID)
        return result;
    for (long long end = as_ns(now) + setting("GUEST_CALL_NS"); as_ns(now) < end;)
        next(clock, now);
    long long step = setting("GUEST_STEP_NS");
    if (step)
        now->tv_nsec -= (long)(now->tv_nsec % step);
    return 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int open(const char *path, int flags, ...)
{
    const char *names = strstr(path, "/current_clocksource")     ? getenv("GUEST_CURRENT")
                        : strstr(path, "/available_clocksource") ? getenv("GUEST_AVAILABLE")
                                                                 : NULL;
    int ends[2];
    if (names && pipe(ends) == 0) {
        dprintf(ends[1], "%s\n", names);
        close(ends[1]);
        return ends[0];
    }
    va_list arguments;
    va_start(arguments, flags);
    int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return openat(AT_FDCWD, path, flags, mode);
}
