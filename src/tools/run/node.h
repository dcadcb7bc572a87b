/* From the trace and the account that a Node process has left to its report. */
#ifndef TOOLS_NODE_H
#define TOOLS_NODE_H

#include "rt-timing.h"

/* Removes its files. NULL if it has left none that are whole. */
rt_timing_snapshot *node_take_report(const char *folder, const char *key);

#endif
