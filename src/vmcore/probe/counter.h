/* Counters, which each record sums, and gauges, which have one level for the process. */
#ifndef RTT_COUNTER_H
#define RTT_COUNTER_H

#include "base/cell.h"
#include "rt-timing.h"

struct rtt_record;

enum { RTT_COUNTERS_PER_CHUNK = 128 };

struct rtt_counter_sums {
    rtt_cell *_Atomic chunks[RT_TIMING_MAX_COUNTERS / RTT_COUNTERS_PER_CHUNK];
};

/* A counter's figures now: the sum of one record, or of all for NULL. False past the last one. */
bool rtt_read_counter_stats(int counter, const struct rtt_record *only,
                            rt_timing_counter_stats *stats);

/* The first gauge past that index, and its level; or -1. */
int rtt_next_gauge(int after, int64_t *level);

/* Each gauge's peak starts again from its level. */
void rtt_forget_peaks(void);

void rtt_counters_forked(void);

#endif
