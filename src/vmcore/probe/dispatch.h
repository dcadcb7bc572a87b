/* Passing probes on to the attached back ends. */
#ifndef RTT_DISPATCH_H
#define RTT_DISPATCH_H

#include "probe/record.h"

/* A set of back ends, as the flags of a frame that has been sent to them. */
#define RTT_EVERY_BACKEND RTT_FRAME_SENT

/* The caller holds the lock. False if there is no room for another. */
bool rtt_add_backend(const rt_timing_backend *backend);

/* Those whose zones must nest on each thread. */
uint64_t rtt_nesting_backends(void);

void rtt_send_begin(struct rtt_frame *frame, uint64_t backends);
void rtt_send_end(const struct rtt_frame *frame, uint64_t backends);
void rtt_send_text(const struct rtt_frame *frame, const char *text, size_t length);
void rtt_send_counter(int counter, const char *name, enum rt_timing_unit unit, int64_t value);

/* Before and after the running stack is changed, or rearranged, given its top frame. */
void rtt_send_stack_left(const struct rtt_frame *top);
void rtt_send_stack_entered(struct rtt_frame *top, bool is_switch);

#endif
