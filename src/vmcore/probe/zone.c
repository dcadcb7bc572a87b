/* The zone probes. Each has a quick way for a plain zone on a known path, while the counter can be
 * believed. That changes nothing until it is sure to finish; otherwise the probe starts again on
 * its slow way, through stack.c. */
#include "probe/first-use.h"
#include "probe/gate.h"

/* The depth that a dropped push reports: unwinding to it closes nothing. */
enum { ZONE_DROPPED = INT32_MAX };

/* What a scope's variable holds if its zone has no frame to be found by; otherwise it holds a
 * depth. One that a goto has passed over may hold anything, so these are unlike common values. */
enum { ZONE_SCOPE_DROPPED = -0x3d5c1e77, ZONE_SCOPE_EXCESS = -0x3d5c1e79 };

/* A variable that is further up than this from the caller's position is not in its stack frame. */
enum { ZONE_MAX_STACK_FRAME = 8 << 20 };

/* ---- The slow ways ---- */

static RTT_NOINLINE int zone_push_slowly(int index, const rt_timing_location *where,
                                         const void *scope)
{
    struct rtt_record *record = rtt_enter_from(rtt_stack_position(), RTT_NO_EVIDENCE);
    if (!record)
        return scope ? ZONE_SCOPE_DROPPED : ZONE_DROPPED;
    int depth = rtt_stack_depth(record);
    if (!rtt_open_zone(record, index, where, scope, &(bool){false}) && scope)
        depth = ZONE_SCOPE_EXCESS;
    rtt_leave(record);
    return depth;
}

static RTT_NOINLINE void zone_pop_slowly(int index)
{
    struct rtt_record *record = rtt_enter_from(rtt_stack_position(), RTT_NO_EVIDENCE);
    if (!record)
        return;
    const struct rtt_frame *frame = record->stacks.top;
    while (frame->below && rtt_frame_timer(frame) != index)
        frame = frame->below;
    if (frame->stack->excess > 0) {
        rtt_close_zone(record, &(bool){false});
    } else if (!frame->below) {
        rtt_problem(rtt_mode(index) ? RTT_STRAY_POP : RTT_BAD_INDEX, index);
    } else {
        if (frame != record->stacks.top)
            rtt_problem(RTT_MISMATCHED_POP, index);
        rtt_close_to_depth(record, frame->depth - 1, &(bool){false});
    }
    rtt_leave(record);
}

static RTT_NOINLINE void zone_next_slowly(int index)
{
    struct rtt_record *record = rtt_enter_from(rtt_stack_position(), RTT_NO_EVIDENCE);
    if (!record)
        return;
    bool has_read = false;
    const void *scope = record->stacks.top->scope;
    if (rtt_stack_depth(record) == 0)
        rtt_problem(RTT_NO_ZONE, index);
    else
        rtt_close_zone(record, &has_read);
    rtt_open_zone(record, index, NULL, scope, &has_read);
    rtt_leave(record);
}

static RTT_NOINLINE void zone_unwind_slowly(int depth)
{
    if (depth < 0)
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    if (depth < 0 || depth == ZONE_DROPPED)
        return;
    struct rtt_record *record = rtt_enter_from(rtt_stack_position(), rtt_evidence_of_unwind(depth));
    if (!record)
        return;
    rtt_close_to_depth(record, depth, &(bool){false});
    rtt_leave(record);
}

/* The zones above a scope's own were opened inside it and left open, and end with it. But if its
 * variable is in a coroutine's state, they may be those of whoever resumed that. */
static void zone_end_scope(struct rtt_record *record, struct rtt_frame *own, bool may_suspend,
                           bool is_in_coroutine)
{
    if (may_suspend && is_in_coroutine && own != record->stacks.top) {
        rtt_problem(RTT_SCOPE_OUT_OF_TURN, rtt_frame_timer(own));
        rtt_close_out_of_turn(record, own);
        return;
    }
    for (const struct rtt_frame *inner = record->stacks.top; may_suspend && inner != own;
         inner = inner->below)
        if (inner->scope)
            rtt_problem(RTT_SCOPE_OUT_OF_TURN, rtt_frame_timer(inner));
    rtt_close_to_depth(record, own->depth - 1, &(bool){false});
}

static RTT_NOINLINE void zone_end_scope_slowly(const int *scope, bool may_suspend)
{
    if (*scope == ZONE_SCOPE_DROPPED)
        return;
    uintptr_t position = rtt_stack_position();
    struct rtt_record *record = rtt_enter_from(position, RTT_SCOPE_ENDS);
    if (!record)
        return;
    struct rtt_frame *own = record->stacks.top;
    while (own->below && own->scope != scope)
        own = own->below;
    if (*scope == ZONE_SCOPE_EXCESS && own->stack->excess > 0)
        rtt_close_zone(record, &(bool){false});
    else if (own->below)
        zone_end_scope(record, own, may_suspend,
                       (uintptr_t)scope - position > ZONE_MAX_STACK_FRAME);
    else
        rtt_problem(RTT_STRAY_SCOPE, 0);
    rtt_leave(record);
}

/* ---- The quick ways ----
 *
 * Each step either opens the gate again or ends in a call of the next, which the compiler makes a
 * jump. So the cheapest cases, which come first, pay for none of the registers of the
 * later ones. */

RTT_INLINE bool zone_charge(struct rtt_record *record, struct rtt_node *node, int64_t *now_ns)
{
    if (!rtt_clock_predict(&record->clock, &node->site, rtt_read_counter(), now_ns))
        return false;
    rtt_charge(record, node, *now_ns);
    return true;
}

/* Returns the depth below the frame. */
RTT_INLINE int zone_put_frame(struct rtt_record *record, struct rtt_frame *frame, uint64_t tag,
                              struct rtt_node *node)
{
    frame->tag = tag;
    frame->node = node;
    RTT_IN_ORDER();
    record->stacks.top = frame;
    return frame->depth - 1;
}

static RTT_NOINLINE int zone_give_up_push(int index, const rt_timing_location *where,
                                          struct rtt_record *record)
{
    const void *scope = record->stacks.top->above->scope;
    rtt_leave_quickly(record);
    return zone_push_slowly(index, where, scope);
}

RTT_INLINE int zone_open_timed(int index, const rt_timing_location *where,
                               struct rtt_record *record, struct rtt_node *node, bool with_event)
{
    struct rtt_node *outer = RTT_GET(record->tree.current);
    int64_t now_ns;
    if (RTT_UNLIKELY(!zone_charge(record, outer, &now_ns)))
        return zone_give_up_push(index, where, record);
    struct rtt_frame *frame = record->stacks.top->above;
    rtt_bump(&node->count, 1);
    frame->outer = outer;
    frame->start_ns = now_ns;
    int depth = zone_put_frame(record, frame, (uint32_t)index, node);
    RTT_PUT(record->tree.current, node);
    if (with_event)
        rtt_timeline_begin(&record->timeline, &record->clock, frame);
    rtt_leave_quickly(record);
    return depth;
}

static RTT_NOINLINE int zone_open_plain(int index, const rt_timing_location *where,
                                        struct rtt_record *record, struct rtt_node *node)
{
    return zone_open_timed(index, where, record, node, false);
}

static RTT_NOINLINE int zone_open_otherwise(int index, const rt_timing_location *where,
                                            struct rtt_record *record, struct rtt_node *node)
{
    unsigned mode = rtt_mode(index);
    if (mode & RTT_MODE_SAMPLED &&
        rtt_times_run(&node->schedule, &RTT_GET(record->tree.current)->schedule,
                      RTT_GET(node->count)))
        mode &= ~RTT_MODE_SAMPLED;
    if (mode == RTT_MODE_ON)
        return zone_open_plain(index, where, record, node);
    if (mode == (RTT_MODE_ON | RTT_MODE_TIMELINE) && rtt_timeline_has_room(&record->timeline))
        return zone_open_timed(index, where, record, node, true);
    return zone_give_up_push(index, where, record);
}

RTT_INLINE int zone_push(int index, const rt_timing_location *where, const void *scope)
{
    struct rtt_record *record = rtt_enter_quickly();
    if (!record)
        return zone_push_slowly(index, where, scope);
    struct rtt_frame *frame = record->stacks.top->above;
    struct rtt_node *node = record->stacks.top->node;
    if (RTT_UNLIKELY(!frame)) {
        rtt_leave_quickly(record);
        return zone_push_slowly(index, where, scope);
    }
    frame->scope = scope;
    unsigned mode = rtt_mode(index);
    if (mode != RTT_MODE_OFF) {
        node = rtt_find_child(&record->tree, node, index);
        if (RTT_UNLIKELY(!node))
            return zone_give_up_push(index, where, record);
        if (mode == RTT_MODE_ON)
            return zone_open_plain(index, where, record, node);
        if (RTT_UNLIKELY(!(mode & RTT_MODE_SAMPLED) ||
                         !rtt_skips_run(&node->schedule, &RTT_GET(record->tree.current)->schedule)))
            return zone_open_otherwise(index, where, record, node);
        rtt_bump(&node->schedule.skipped, 1);
    }
    int depth = zone_put_frame(record, frame, (uint32_t)index | RTT_FRAME_UNTIMED, node);
    rtt_leave_quickly(record);
    return depth;
}

void rt_timing_push(int index)
{
    zone_push(index, NULL, NULL);
}

int rt_timing_push_at(int index, const rt_timing_location *where)
{
    return zone_push(index, where, NULL);
}

int rt_timing_scope_begin_(int index, const rt_timing_location *where, void *scope)
{
    return zone_push(index, where, scope);
}

static RTT_NOINLINE void zone_close_slowly(struct rtt_record *record)
{
    rtt_slow_down(record);
    rtt_close_zone(record, &(bool){false});
    rtt_leave(record);
}

RTT_INLINE void zone_close_timed(struct rtt_record *record, struct rtt_frame *frame,
                                 bool with_event)
{
    struct rtt_node *node = frame->node;
    int64_t now_ns;
    if (RTT_UNLIKELY(!zone_charge(record, node, &now_ns))) {
        zone_close_slowly(record);
        return;
    }
    rtt_raise(&node->longest_ns, now_ns - frame->start_ns);
    if (with_event)
        rtt_timeline_end(&record->clock, frame);
    RTT_PUT(record->tree.current, frame->outer);
    record->stacks.top = frame->below;
    rtt_leave_quickly(record);
}

static RTT_NOINLINE void zone_close_otherwise(struct rtt_record *record, struct rtt_frame *frame)
{
    if (frame->tag >> 32 == RTT_FRAME_EVENT >> 32)
        zone_close_timed(record, frame, true);
    else
        zone_close_slowly(record);
}

/* The top frame is the one to close. */
RTT_INLINE void zone_close(struct rtt_record *record, struct rtt_frame *frame)
{
    uint32_t flags = frame->tag >> 32;
    if (flags == RTT_FRAME_UNTIMED >> 32) {
        record->stacks.top = frame->below;
        rtt_leave_quickly(record);
    } else if (RTT_LIKELY(flags == 0)) {
        zone_close_timed(record, frame, false);
    } else {
        zone_close_otherwise(record, frame);
    }
}

void rt_timing_pop(int index)
{
    struct rtt_record *record = rtt_enter_quickly();
    if (RTT_LIKELY(record && rtt_frame_timer(record->stacks.top) == index &&
                   record->stacks.top->below)) {
        zone_close(record, record->stacks.top);
        return;
    }
    if (record)
        rtt_leave_quickly(record);
    zone_pop_slowly(index);
}

void rt_timing_unwind(int depth)
{
    struct rtt_record *record = rtt_enter_quickly();
    if (RTT_LIKELY(record && record->stacks.top->depth - 1 == depth && depth >= 0)) {
        zone_close(record, record->stacks.top);
        return;
    }
    if (record)
        rtt_leave_quickly(record);
    zone_unwind_slowly(depth);
}

void rt_timing_scope_end_(void *scope, int may_suspend)
{
    struct rtt_record *record = rtt_enter_quickly();
    if (RTT_LIKELY(record && record->stacks.top->scope == scope)) {
        zone_close(record, record->stacks.top);
        return;
    }
    if (record)
        rtt_leave_quickly(record);
    zone_end_scope_slowly(scope, may_suspend);
}

RTT_INLINE bool zone_replace(struct rtt_record *record, int index)
{
    struct rtt_frame *frame = record->stacks.top;
    if (RTT_UNLIKELY(frame->tag > UINT32_MAX || rtt_mode(index) != RTT_MODE_ON))
        return false;
    struct rtt_node *old = frame->node,
                    *node = rtt_find_child(&record->tree, frame->below->node, index);
    int64_t now_ns;
    if (RTT_UNLIKELY(!node) || !zone_charge(record, old, &now_ns))
        return false;
    rtt_raise(&old->longest_ns, now_ns - frame->start_ns);
    rtt_bump(&node->count, 1);
    frame->start_ns = now_ns;
    frame->node = node;
    frame->tag = (uint32_t)index;
    RTT_PUT(record->tree.current, node);
    return true;
}

void rt_timing_next(int index)
{
    struct rtt_record *record = rtt_enter_quickly();
    bool is_done = record && zone_replace(record, index);
    if (RTT_LIKELY(record))
        rtt_leave_quickly(record);
    if (RTT_UNLIKELY(!is_done))
        zone_next_slowly(index);
}

int rt_timing_depth(void)
{
    struct rtt_record *record = rtt_own_record();
    if (!record) {
        rtt_start_in_probe();
        return 0;
    }
    if (rtt_interrupts_probe(record, rtt_stack_position()))
        rtt_depth_was_asked(record);
    return RTT_GET(record->owner.is_settled) ? rtt_stack_depth(record) : 0;
}

/* A crash may have interrupted a probe. The top frame is whole at every instruction of one. */
const char *rt_timing_innermost(void)
{
    const struct rtt_record *record = rtt_own_record();
    return record ? rt_timing_timer_name(record->stacks.top->node->timer) : NULL;
}
