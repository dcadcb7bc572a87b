/* The private folder in which the program's processes leave their reports. It goes at exit. Each
 * run has a folder of its own in it, so that a straggler of one cannot count in the next. */
#ifndef TOOLS_SCRATCH_H
#define TOOLS_SCRATCH_H

#include "input/files.h"

/* Returns its path, or NULL after saying why. */
const char *scratch_create(void);

/* For an end that is no exit. */
void scratch_remove(void);

/* Makes the folder of a new run, removes the last one's, and points RT_TIMING_OUTPUT at it. */
bool scratch_begin_run(void);

/* Adds up what the run has left so far, which may be nothing. */
bool scratch_collect(struct report_sum *sum);

#endif
