/* The library has no init call, so whichever call comes first must start all of it. start.c defines
 * these two, and they are the only calls that go from a layer to one above it. */
#ifndef RTT_FIRST_USE_H
#define RTT_FIRST_USE_H

#include <stdbool.h>

/* For a call that may allocate. */
void rtt_start(void);

/* For a probe. False if it is the start itself that led to this probe. */
bool rtt_start_in_probe(void);

#endif
