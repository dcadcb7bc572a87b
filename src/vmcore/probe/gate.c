#include "probe/gate.h"

/* What handlers have done since the gate became busy. */
enum { GATE_ASKED_DEPTH = 1, GATE_SWITCHED_STACKS = 2 };

static bool gate_is_busy(const struct rtt_record *record)
{
    return (RTT_GET(record->gate) & ~(uintptr_t)1) != RTT_GET(record->owner.address);
}

/* Whatever runs inside a probe, a handler or a callback, is deeper on the stack or on the stack for
 * signals. A call from anywhere else shows that the host has jumped out of the probe. */
bool rtt_interrupts_probe(const struct rtt_record *record, uintptr_t position)
{
    return gate_is_busy(record) &&
           (position < RTT_GET(record->gate) || RTT_GET(record->doubts) & GATE_SWITCHED_STACKS ||
            rtt_is_on_signal_stack());
}

void rtt_depth_was_asked(struct rtt_record *record)
{
    atomic_fetch_or(&record->doubts, GATE_ASKED_DEPTH);
}

enum rtt_evidence rtt_evidence_of_unwind(int depth)
{
    const struct rtt_record *record = rtt_own_record();
    if (!record)
        return RTT_NO_EVIDENCE;
    int open = rtt_stack_depth(record);
    bool is_handlers_own =
        depth > open || (depth == open && RTT_GET(record->doubts) & GATE_ASKED_DEPTH);
    return is_handlers_own ? RTT_NO_EVIDENCE : RTT_HOST_HAS_LEFT;
}

static bool gate_must_drop(struct rtt_record *record, uintptr_t position,
                           enum rtt_evidence evidence)
{
    if (evidence == RTT_HOST_HAS_LEFT ||
        (evidence == RTT_SCOPE_ENDS && !(RTT_GET(record->doubts) & GATE_SWITCHED_STACKS)) ||
        !rtt_interrupts_probe(record, position))
        return false;
    if (evidence == RTT_SWITCHING)
        atomic_fetch_or(&record->doubts, GATE_SWITCHED_STACKS);
    rtt_problem(RTT_PROBE_DROPPED, 0);
    return true;
}

struct rtt_record *rtt_enter_from(uintptr_t position, enum rtt_evidence evidence)
{
    struct rtt_record *record = rtt_own_record();
    bool was_busy = record && gate_is_busy(record);
    if (RTT_UNLIKELY(was_busy) && gate_must_drop(record, position, evidence))
        return NULL;
    if (RTT_UNLIKELY(!record) && !(record = rtt_claim_record(position)))
        return NULL;
    rtt_set_gate(record, position - RTT_SLOW_MARGIN);
    RTT_PUT(record->doubts, 0);
    if (RTT_UNLIKELY(rtt_is_left_by_fork(record)))
        return rtt_begin_in_child(record);
    if (RTT_UNLIKELY(!RTT_GET(record->owner.is_settled)))
        rtt_settle_in(record);
    else if (RTT_UNLIKELY(was_busy))
        rtt_recover(record);
    return record;
}

void rtt_leave(struct rtt_record *record)
{
    RTT_ASSERT(rtt_innermost_timed(record->stacks.top)->node == RTT_GET(record->tree.current));
    bool is_ajar = record->owner.avoids_quick_ways || rtt_running_stack(record)->excess > 0;
    rtt_set_gate(record, RTT_GET(record->owner.address) + is_ajar);
}
