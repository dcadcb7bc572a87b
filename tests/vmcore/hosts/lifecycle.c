/* Probes before main, in it, and after it. Written as C99, with the macros as CACAO writes them. */
#define _POSIX_C_SOURCE 200809L
#include <rt-timing.h>
#include <stdlib.h>

static void zone(const char *name)
{
    RT_TIMING_ZONE(rt_timing_timer(name));
    puts(name);
}

__attribute__((constructor)) static void before_main(void)
{
    zone("host.constructor");
}

__attribute__((destructor)) static void after_main(void)
{
    zone("host.destructor");
}

static void at_exit(void)
{
    zone("host.atexit");
}

int main(void)
{
#ifdef ENABLE_RT_TIMING
    struct timespec start, end;
#endif
    atexit(at_exit);
    RT_TIMING_GET_TIME(start)
    zone("late.main");
    RT_TIMING_GET_TIME(end);
    RT_TIMING_TIME_DIFF(start, end, RT_TIMING_JIT_TOTAL)
    return 3;
}
