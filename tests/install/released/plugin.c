#include "host.h"
#include "rt-timing.h"

#ifdef __cplusplus
extern "C"
#endif
    void
    plugin_work(const struct host *host)
{
    RT_TIMING_ZONE(host->disabled);
    host->spend(1);
    {
        RT_TIMING_ZONE(host->timed);
        host->spend(20);
        RT_TIMING_PUSH(host->disabled);
        host->spend(300);
        RT_TIMING_POP(host->disabled);
    }
}
