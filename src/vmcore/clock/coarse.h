/* The model for a CPU clock that moves in steps of milliseconds, as gVisor's does. */
#ifndef RTT_CLOCK_COARSE_H
#define RTT_CLOCK_COARSE_H

#include "clock/trust.h"

/* Returns the CPU time to give to the stretch's last gap. */
int64_t rtt_coarse_gap(struct rtt_clock *clock, const struct rtt_stretch *stretch,
                       const struct rtt_reading *reading);

#endif
