#ifndef RTT_COUNTER_H
#define RTT_COUNTER_H

#include "probe/record.h"

/* Adds every counter, in the order of their indexes: the sums of one record, or of all for NULL. */
bool rtt_counters_collect(rt_timing_snapshot *snapshot, const struct rtt_record *only);

/* Each gauge's peak starts again from its level. */
void rtt_forget_peaks(void);

void rtt_counters_forked(void);

#endif
