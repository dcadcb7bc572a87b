/* Loading the adapters into a program that was built without us. */
#ifndef TOOLS_ADAPTERS_H
#define TOOLS_ADAPTERS_H

#include "input/files.h"
#include "options.h"

/* The path of a file that is installed with the adapters, to be freed; or NULL. */
char *installed_file(const char *name);

/* Sets the environment for the adapters that the options ask for. `scratch` is a folder that lasts
 * as long as the runs. A failure has been printed. */
bool adapters_prepare(const struct options *options, const char *scratch);

/* As scratch_collect, once the program has ended, and with what the adapters have left beside the
 * reports. `run_ns` is the CPU time that the kernel charged to the run. The caller frees the sum
 * either way. */
bool adapters_collect(const struct options *options, int64_t run_ns, struct report_sum *sum);

/* Whether each of them has left its rows in the snapshot, which may be NULL. If not, says why. */
bool adapters_worked(const struct options *options, const rt_timing_snapshot *snapshot);

#endif
