/* A meter sums the time in which something is open that has no node to charge: a stopwatch, or
 * zones that did not fit the tree. It holds a base and a weight, and stands for
 *
 *     base + weight * the record's time
 *
 * So it runs with no further writes, a snapshot can include it, and a change makes no jump
 * in it. */
#ifndef RTT_METER_H
#define RTT_METER_H

#include "base/latch.h"

struct rtt_record;

enum { RTT_METER_CPU, RTT_METER_WAIT, RTT_METER_WEIGHT, RTT_METER_FIGURES };

struct rtt_meter {
    _Alignas(64) rtt_cell figures[RTT_LATCH_CELLS(RTT_METER_FIGURES)];
    struct rtt_meter *next;
};

/* Makes `*meter` unless it exists. False when memory runs out. */
bool rtt_need_meter(struct rtt_record *record, struct rtt_meter *_Atomic *meter);

/* Adds to its weight, as of the record's last clock read: 1 starts it and -1 stops it. */
void rtt_weigh_meter(const struct rtt_record *record, struct rtt_meter *meter, int64_t change);

void rtt_stop_all_meters(const struct rtt_record *record);

#endif
