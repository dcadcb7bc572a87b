// LLVM's time-trace profiler, set as clang's -ftime-trace sets it: a zone under 500 microseconds
// adds to its total and leaves no event.
#include "peer.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/TimeProfiler.h>

__attribute__((constructor)) static void start()
{
    llvm::timeTraceProfilerInitialize(500, "peer");
}

PEER_LOOPS(const llvm::TimeTraceScope zone("zone"), (void)zone)

static double reported_ns(long zones, peer_work *work)
{
    llvm::timeTraceProfilerCleanup();
    start();
    around(zones, work);

    llvm::SmallString<0> text;
    llvm::raw_svector_ostream stream(text);
    llvm::timeTraceProfilerWrite(stream);
    llvm::json::Value trace = llvm::cantFail(llvm::json::parse(text));
    for (const llvm::json::Value &value : *trace.getAsObject()->getArray("traceEvents")) {
        const llvm::json::Object &event = *value.getAsObject();
        if (*event.getString("name") == "Total zone")
            return *event.getNumber("dur") * 1e3;
    }
    return 0;
}

const peer_calls peer = {empty, around, reported_ns};
