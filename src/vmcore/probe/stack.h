/* The running stack of zones, stopwatches and subjects, with every feature. zone.c has the quick
 * ways through for the common case. For all of these the record is busy. */
#ifndef RTT_STACK_H
#define RTT_STACK_H

#include "probe/record.h"

/* In place of a time: the clock is read if it is needed, and then only once. */
enum { RTT_NOT_READ = -1 };

/* Makes `bottom` the bottom of an empty running stack. */
void rtt_begin_stack(struct rtt_record *record, struct rtt_frame *bottom);

int rtt_stack_depth(const struct rtt_record *record);
void rtt_open_zone(struct rtt_record *record, int timer, const rt_timing_location *where,
                   int64_t *now_ns);
void rtt_open_untimed_zone(struct rtt_record *record, int timer);
void rtt_close_zone(struct rtt_record *record, int64_t *now_ns);
void rtt_close_to_depth(struct rtt_record *record, int depth, int64_t *now_ns);

/* Ends all its zones and stopwatches. */
void rtt_empty_stack(struct rtt_record *record, int64_t now_ns);

/* Counts a problem if another phase is open on the running stack. */
void rtt_check_phase(const struct rtt_record *record, int timer);

/* stopwatch.c: for the running stack's stopwatches. */
void rtt_pause_stopwatches(struct rtt_record *record, int64_t now_ns);
void rtt_resume_stopwatches(struct rtt_record *record, int64_t now_ns);
void rtt_end_stopwatches(struct rtt_record *record, int64_t now_ns);

/* fiber.c: leaves the running stack for that of `to`, which the caller has marked as running. */
void rtt_switch_stack(struct rtt_record *record, rt_timing_fiber *to, int64_t now_ns);

/* After a fork: opens in a new record, from now, what is open in the old. */
void rtt_inherit_stacks(struct rtt_record *record, const struct rtt_record *old);

uint64_t rtt_fiber_id(const rt_timing_fiber *fiber);
const char *rtt_fiber_name(const rt_timing_fiber *fiber);

#endif
