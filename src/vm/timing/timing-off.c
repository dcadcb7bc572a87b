/* What is left of timing.c in a build without probes. */
#include "timing/timing.h"

void timing_init(void)
{
}

char *timing_configure(const struct report_request *request)
{
    if (!request->prints_table && !request->format && !request->path)
        return NULL;
    return vm_format("This rtvm was built without probes, so it has no run times to report. To get "
                     "them, configure with --enable-rt-timing and build it again.");
}

bool timing_will_show_counts(void)
{
    return false;
}

void timing_start_counts(void)
{
}

void timing_begin_program(void)
{
}

void timing_report(void)
{
}
