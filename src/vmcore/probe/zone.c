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
    struct rtt_record *record = rtt_enter();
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
    struct rtt_record *record = rtt_enter();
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
    struct rtt_record *record = rtt_enter();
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
static void zone_end_scope(struct rtt_record *record, struct rtt_frame *own, bool is_in_coroutine)
{
    if (is_in_coroutine && own != record->stacks.top) {
        rtt_problem(RTT_SCOPE_OUT_OF_TURN, rtt_frame_timer(own));
        rtt_close_out_of_turn(record, own);
    } else {
        rtt_close_to_depth(record, own->depth - 1, &(bool){false});
    }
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
        zone_end_scope(record, own,
                       may_suspend && (uintptr_t)scope - position > ZONE_MAX_STACK_FRAME);
    else
        rtt_problem(RTT_STRAY_SCOPE, 0);
    rtt_leave(record);
}

/* ---- The quick ways ---- */

RTT_INLINE bool zone_charge(struct rtt_record *record, struct rtt_node *node, int64_t *now_ns)
{
    if (!rtt_clock_predict(&record->clock, &node->site, rtt_read_counter(), now_ns))
        return false;
    rtt_charge(record, node, *now_ns);
    return true;
}

RTT_INLINE void zone_put_frame(struct rtt_record *record, struct rtt_frame *frame, uint64_t tag,
                               struct rtt_node *node)
{
    frame->tag = tag;
    frame->node = node;
    RTT_IN_ORDER();
    record->stacks.top = frame;
}

RTT_INLINE bool zone_open_timed(struct rtt_record *record, struct rtt_frame *frame, int index,
                                struct rtt_node *node)
{
    struct rtt_node *outer = RTT_GET(record->tree.current);
    int64_t now_ns;
    if (RTT_UNLIKELY(!node) || !zone_charge(record, outer, &now_ns))
        return false;
    rtt_bump(&node->count, 1);
    frame->outer = outer;
    frame->start_ns = now_ns;
    zone_put_frame(record, frame, (uint32_t)index, node);
    RTT_PUT(record->tree.current, node);
    return true;
}

RTT_INLINE bool zone_open(struct rtt_record *record, int index, const void *scope)
{
    unsigned mode = rtt_mode(index);
    struct rtt_frame *frame = record->stacks.top->above;
    struct rtt_node *parent = record->stacks.top->node;
    if (RTT_UNLIKELY(!frame))
        return false;
    frame->scope = scope;
    if (mode == RTT_MODE_OFF) {
        zone_put_frame(record, frame, (uint32_t)index | RTT_FRAME_UNTIMED, parent);
        return true;
    }
    struct rtt_node *node = rtt_find_child(&record->tree, parent, index);
    if (mode & RTT_MODE_SAMPLED && RTT_LIKELY(node)) {
        const struct rtt_schedule *outer = &RTT_GET(record->tree.current)->schedule;
        if (RTT_LIKELY(rtt_skips_run(&node->schedule, outer))) {
            rtt_bump(&node->schedule.skipped, 1);
            zone_put_frame(record, frame, (uint32_t)index | RTT_FRAME_UNTIMED, node);
            return true;
        }
        if (rtt_times_run(&node->schedule, outer, RTT_GET(node->count)))
            mode &= ~RTT_MODE_SAMPLED;
    }
    if (RTT_LIKELY(mode == RTT_MODE_ON))
        return zone_open_timed(record, frame, index, node);
    if (mode != (RTT_MODE_ON | RTT_MODE_TIMELINE) || !rtt_timeline_has_room(&record->timeline) ||
        !zone_open_timed(record, frame, index, node))
        return false;
    rtt_timeline_begin(&record->timeline, &record->clock, frame);
    return true;
}

/* `flags` is the top frame's tag with the expected timer taken out of it. */
RTT_INLINE bool zone_close(struct rtt_record *record, struct rtt_frame *frame, uint64_t flags)
{
    if (flags != RTT_FRAME_UNTIMED) {
        struct rtt_node *node = frame->node;
        int64_t now_ns;
        if (RTT_UNLIKELY(flags & ~RTT_FRAME_EVENT) || !zone_charge(record, node, &now_ns))
            return false;
        rtt_raise(&node->longest_ns, now_ns - frame->start_ns);
        if (RTT_UNLIKELY(flags))
            rtt_timeline_end(&record->clock, frame);
        RTT_PUT(record->tree.current, frame->outer);
    }
    record->stacks.top = frame->below;
    return true;
}

RTT_INLINE bool zone_close_top(struct rtt_record *record)
{
    return zone_close(record, record->stacks.top, record->stacks.top->tag & ~(uint64_t)UINT32_MAX);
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

/* Opens the gate again, and passes on whether the quick way was taken. */
RTT_INLINE bool zone_leave(struct rtt_record *record, uintptr_t address, bool is_done)
{
    rtt_set_gate(record, address);
    return RTT_LIKELY(is_done);
}

/* ---- The probes ---- */

void rt_timing_push(int index)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = rtt_enter_quickly(address);
    if (!record || !zone_leave(record, address, zone_open(record, index, NULL)))
        zone_push_slowly(index, NULL, NULL);
}

int rt_timing_push_at(int index, const rt_timing_location *where)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = rtt_enter_quickly(address);
    if (!record || !zone_leave(record, address, zone_open(record, index, NULL)))
        return zone_push_slowly(index, where, NULL);
    return record->stacks.top->depth - 1;
}

int rt_timing_scope_begin_(int index, const rt_timing_location *where, void *scope)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = rtt_enter_quickly(address);
    if (!record || !zone_leave(record, address, zone_open(record, index, scope)))
        return zone_push_slowly(index, where, scope);
    return 0;
}

void rt_timing_pop(int index)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = rtt_enter_quickly(address);
    if (!record || !zone_leave(record, address,
                               zone_close(record, record->stacks.top,
                                          record->stacks.top->tag ^ (uint32_t)index)))
        zone_pop_slowly(index);
}

void rt_timing_unwind(int depth)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = rtt_enter_quickly(address);
    if (!record ||
        !zone_leave(record, address,
                    RTT_LIKELY(record->stacks.top->depth - 1 == depth) && zone_close_top(record)))
        zone_unwind_slowly(depth);
}

void rt_timing_scope_end_(void *scope, int may_suspend)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = rtt_enter_quickly(address);
    if (!record ||
        !zone_leave(record, address,
                    RTT_LIKELY(record->stacks.top->scope == scope) && zone_close_top(record)))
        zone_end_scope_slowly(scope, may_suspend);
}

void rt_timing_next(int index)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *record = rtt_enter_quickly(address);
    if (!record || !zone_leave(record, address, zone_replace(record, index)))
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
