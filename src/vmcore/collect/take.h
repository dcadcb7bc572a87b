#ifndef RTT_TAKE_H
#define RTT_TAKE_H

#include "rt-timing.h"

/* As rt_timing_snapshot_take, with the CACAO rows whether or not they have been fed. */
rt_timing_snapshot *rtt_take_with_cacao_rows(void);

/* Keeps snapshots of the process from being taken. Comes before the registry's lock. */
void rtt_lock_snapshots(void);
void rtt_unlock_snapshots(void);

void rtt_snapshots_forked(void);

#endif
