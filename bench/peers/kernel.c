/* The CACAO method: the kernel's thread clock, read at each end. */
#include "peer.h"

static int64_t total_ns;

PEER_LOOPS(int64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID),
           total_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start)

static double reported_ns(long zones, peer_work *work)
{
    total_ns = 0;
    around(zones, work);
    return (double)total_ns;
}

const struct peer_calls peer = {empty, around, reported_ns};
