// LLVM's Timer, which is behind -time-passes.
#include "peer.h"

#include <llvm/Support/Timer.h>

// Never destroyed, since it would print its report then.
static llvm::Timer &timer = *new llvm::Timer("zone", "zone");

PEER_LOOPS(timer.startTimer(), timer.stopTimer())

static double reported_ns(long zones, peer_work *work)
{
    timer.clear();
    around(zones, work);
    return timer.getTotalTime().getProcessTime() * 1e9;
}

const peer_calls peer = {empty, around, reported_ns};
