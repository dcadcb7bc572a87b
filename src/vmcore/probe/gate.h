/* Entering and leaving a probe. A record's gate is in one of three states:
 *
 *   state   value                       a probe on the record's thread
 *   open    the thread's address        may take its quick way
 *   ajar    that address plus 1         takes its slow way: the counter cannot be used, the stack
 *                                       is past its limit, or the address may be a later thread's
 *   busy    a position on the stack     is dropped, as it has interrupted the probe that stands
 *                                       there; or finds that one abandoned, and recovers
 *
 * So one comparison tells a quick way both that the record is its thread's and that it
 * may enter. */
#ifndef RTT_GATE_H
#define RTT_GATE_H

#include "probe/record.h"

RTT_INLINE void rtt_set_gate(struct rtt_record *record, uintptr_t gate)
{
    RTT_IN_ORDER();
    RTT_PUT(record->gate, gate);
    RTT_IN_ORDER();
}

/* A busy gate lies this far below its probe, since probes that are called from one function stand
 * at slightly different positions. Whatever runs inside a probe is deeper still: by a signal's
 * frame on a quick way, which calls nothing, and by several of our own frames on a slow way. */
enum { RTT_QUICK_MARGIN = 256, RTT_SLOW_MARGIN = 48 };

/* For a quick way that goes on as a slow one. */
RTT_IN_CALLER void rtt_slow_down(struct rtt_record *record)
{
    rtt_set_gate(record, rtt_stack_position() - RTT_SLOW_MARGIN);
}

/* The record, now busy, if its gate is open; or NULL. */
RTT_IN_CALLER struct rtt_record *rtt_enter_quickly(void)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = RTT_PEEK(rtt_thread_slots[rtt_first_slot(address)]);
    if (RTT_UNLIKELY(!record || RTT_GET(record->gate) != address))
        return NULL;
    rtt_set_gate(record, rtt_stack_position() - RTT_QUICK_MARGIN);
    return record;
}

RTT_INLINE void rtt_leave_quickly(struct rtt_record *record)
{
    rtt_set_gate(record, RTT_GET(record->owner.address));
}

/* What the caller knows of a probe that it may find unfinished, beyond where that stands. */
enum rtt_evidence {
    RTT_NO_EVIDENCE,
    RTT_SWITCHING,    /* the host changes stacks, so it may come back to that probe from anywhere */
    RTT_SCOPE_ENDS,   /* a scope that began before that probe is ending */
    RTT_HOST_HAS_LEFT /* the host is unwinding past that probe, or the thread is ending */
};

/* As rtt_enter, and this also checks that an open gate was not left by an earlier thread at the
 * same address. The slow ways that read the clock come here, so that is found within one window. */
struct rtt_record *rtt_enter_from(uintptr_t position, enum rtt_evidence evidence);

/* The calling thread's record, now busy, or NULL if the probe has been counted as dropped. */
RTT_IN_CALLER struct rtt_record *rtt_enter(void)
{
    struct rtt_record *record = rtt_enter_quickly();
    if (RTT_UNLIKELY(!record))
        return rtt_enter_from(rtt_stack_position(), RTT_NO_EVIDENCE);
    rtt_slow_down(record);
    return record;
}

void rtt_leave(struct rtt_record *record);

/* Whether a call from that position has interrupted a probe that is going to finish. */
bool rtt_interrupts_probe(const struct rtt_record *record, uintptr_t position);

/* A handler that asks for the depth may unwind to it, and then return to the probe below. */
void rtt_depth_was_asked(struct rtt_record *record);
enum rtt_evidence rtt_evidence_of_unwind(int depth);

#endif
