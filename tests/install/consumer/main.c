/* Somebody else's program. Without ENABLE_RT_TIMING it needs the header but not the library. */
#include <rt-timing.h>

int main(void)
{
    RT_TIMING_ZONE(rt_timing_timer("consumer.work"));
#ifdef ENABLE_RT_TIMING
    return rt_timing_report(stdout, "json");
#else
    return puts("no probes") < 0;
#endif
}
