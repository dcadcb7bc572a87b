#include <rt-timing.h>

void plugin_work(void)
{
    RT_TIMING_ZONE(rt_timing_timer("plugin.work"));
}
