/* Telling the user, or the host, that something went wrong. */
#ifndef RTT_WARN_H
#define RTT_WARN_H

#include "rt-timing.h"

/* One line on stderr, after "rt-timing: ", with control characters escaped. It never allocates,
 * raises no signal, and gives the line up if stderr has no room for a quarter of a second. */
void rtt_warn(const char *format, ...) RT_TIMING_PRINTF(1, 2);

/* Sets errno and returns -1, for a public call that fails. */
int rtt_fail(int error);

#endif
