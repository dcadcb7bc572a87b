// Tracy's inline C++ zone, with no viewer connected: the events wait in the client's queue.
#include "peer.h"

#include <tracy/Tracy.hpp>

PEER_LOOPS(ZoneScopedN("zone"), (void)0)

// Only the viewer can read a zone back. This is the clock that stamps its two ends.
static double reported_ns(long zones, peer_work *work)
{
    return ns_by_counter(tracy::Profiler::GetTime, zones, work);
}

const peer_calls peer = {empty, around, reported_ns};
