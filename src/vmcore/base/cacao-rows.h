/* The CACAO table's rows as data, which both the timers and the snapshots need. */
#ifndef RTT_CACAO_ROWS_H
#define RTT_CACAO_ROWS_H

#include "rt-timing.h"

extern const rt_timing_def rtt_cacao_table[RT_TIMING_N];

#endif
