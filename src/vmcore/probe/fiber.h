/* Changing the stack that a thread runs. The calling thread is inside a probe. */
#ifndef RTT_FIBER_H
#define RTT_FIBER_H

#include "probe/record.h"

/* As of the last clock read. `to` is the thread's own, or one that it has taken. */
void rtt_switch_stack(struct rtt_record *record, struct rtt_stack *to);

/* Lets go of the fibers of a switch, but for the one that runs. */
void rtt_finish_switch(struct rtt_record *record);

/* After a fork: what is open on the record's stacks began at its last clock read. */
void rtt_restart_stacks(struct rtt_record *record);

#endif
