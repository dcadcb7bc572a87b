#include "runtime/exit.h"

#include "gc/heap.h"
#include "timing/timing.h"

#include <stdlib.h>

void vm_exit(struct thread *thread, int status)
{
    heap_freeze(thread);
    fflush(stdout);
    timing_report();
    exit(status);
}
