/* rt-timing, as a shared library with its default settings, nested in another zone. */
#include "peer.h"

#include <rt-timing.h>

static int timer;

__attribute__((constructor)) static void start(void)
{
    timer = rt_timing_timer("zone");
    rt_timing_push(rt_timing_timer("outer"));
}

PEER_LOOPS(rt_timing_push(timer), rt_timing_pop(timer))

static double reported_ns(long zones, peer_work *work)
{
    rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_THIS_THREAD);
    around(zones, work);
    rt_timing_snapshot *change = rt_timing_measure_end(measurement);
    double total_ns = change ? (double)rt_timing_snapshot_find(change, "zone")->total_ns : 0;
    rt_timing_snapshot_free(change);
    return total_ns;
}

const struct peer_calls peer = {empty, around, reported_ns};
