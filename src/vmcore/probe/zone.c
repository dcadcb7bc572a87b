/* The zone probes. Each has a quick way, which calls nothing and saves no register, for a plain
 * zone on a known path while the counter can be believed. It changes nothing until it is sure to
 * finish, and otherwise starts again in stack.c. */
#include "probe/calltree.h"
#include "probe/stack.h"
#include "probe/timeline.h"
#include "start.h"

/* The depth that a dropped push reports: unwinding to it closes nothing. */
enum { ZONE_DROPPED = INT32_MAX };

static RTT_NOINLINE int zone_push_slowly(int index, const rt_timing_location *where)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return ZONE_DROPPED;
    int depth = rtt_stack_depth(record);
    rtt_open_zone(record, index, where, &(int64_t){RTT_NOT_READ});
    rtt_leave(record);
    return depth;
}

static RTT_NOINLINE void zone_pop_slowly(int index)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    int64_t now_ns = RTT_NOT_READ;
    struct rtt_frame *frame = record->top;
    if (frame->tag & RTT_FRAME_EXCESS) {
        rtt_close_zone(record, &now_ns);
        rtt_leave(record);
        return;
    }
    while (frame > record->bottom && rtt_frame_timer(frame) != index)
        frame--;
    if (frame == record->bottom)
        rtt_problem(rtt_mode(index) ? RTT_STRAY_POP : RTT_BAD_INDEX, index);
    else if (frame != record->top)
        rtt_problem(RTT_MISMATCHED_POP, index);
    while (frame != record->bottom && record->top >= frame)
        rtt_close_zone(record, &now_ns);
    rtt_leave(record);
}

static RTT_NOINLINE void zone_next_slowly(int index)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    int64_t now_ns = RTT_NOT_READ;
    if (record->top == record->bottom)
        rtt_problem(RTT_NO_ZONE, index);
    else
        rtt_close_zone(record, &now_ns);
    rtt_open_zone(record, index, NULL, &now_ns);
    rtt_leave(record);
}

static RTT_NOINLINE void zone_unwind_slowly(int depth)
{
    struct rtt_record *record = depth == ZONE_DROPPED ? NULL : rtt_enter();
    if (!record)
        return;
    if (depth < 0)
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    else
        rtt_close_to_depth(record, depth, &(int64_t){RTT_NOT_READ});
    rtt_leave(record);
}

/* Marks the record busy, if its gate is open. */
RTT_INLINE bool zone_enter(struct rtt_record *record)
{
    if (RTT_UNLIKELY(RTT_GET(record->gate)))
        return false;
    rtt_set_gate(record, RTT_GATE_BUSY);
    return true;
}

RTT_INLINE bool zone_open_timed(struct rtt_record *record, int index, bool with_event)
{
    struct rtt_node *parent = RTT_GET(record->current);
    struct rtt_node *node = rtt_find_child(record, parent, index);
    int64_t now_ns;
    if (RTT_UNLIKELY(!node) || !rtt_clock_predict(&record->clock, &RTT_GET(record->current)->site,
                                                  rtt_read_counter(), &now_ns))
        return false;
    rtt_charge(record, parent, now_ns);
    rtt_bump(&node->count, 1);
    RTT_PUT(record->current, node);
    struct rtt_frame *frame = ++record->top;
    frame->tag = (uint32_t)index;
    frame->start_ns = now_ns;
    if (with_event)
        rtt_timeline_begin(record, frame, index, now_ns);
    return true;
}

RTT_INLINE bool zone_open(struct rtt_record *record, int index)
{
    unsigned mode = rtt_mode(index);
    if (RTT_UNLIKELY(record->top >= record->limit))
        return false;
    if (mode == RTT_MODE_OFF) {
        (++record->top)->tag = (uint32_t)index | RTT_FRAME_UNTIMED;
        return true;
    }
    if (RTT_LIKELY(mode == RTT_MODE_ON))
        return zone_open_timed(record, index, false);
    return mode == (RTT_MODE_ON | RTT_MODE_TIMELINE) && rtt_timeline_has_room(record) &&
           zone_open_timed(record, index, true);
}

RTT_INLINE bool zone_close_timed(struct rtt_record *record, bool with_event)
{
    int64_t now_ns;
    if (!rtt_clock_predict(&record->clock, &RTT_GET(record->current)->site, rtt_read_counter(),
                           &now_ns))
        return false;
    struct rtt_node *node = RTT_GET(record->current);
    struct rtt_frame *frame = record->top--;
    rtt_charge(record, node, now_ns);
    rtt_raise(&node->longest_ns, now_ns - frame->start_ns);
    RTT_PUT(record->current, RTT_GET(node->parent));
    if (with_event)
        rtt_timeline_end(record, frame, now_ns);
    return true;
}

/* `flags` is the top frame's tag with the expected timer taken out of it. */
RTT_INLINE bool zone_close(struct rtt_record *record, uint64_t flags)
{
    if (flags == RTT_FRAME_UNTIMED) {
        record->top--;
        return true;
    }
    if (RTT_LIKELY(flags == 0))
        return zone_close_timed(record, false);
    return flags == RTT_FRAME_EVENT && zone_close_timed(record, true);
}

RTT_INLINE int zone_push(int index, const rt_timing_location *where)
{
    struct rtt_record *record = rtt_self;
    if (zone_enter(record)) {
        bool done = zone_open(record, index);
        int depth = (int)(record->top - record->bottom) - 1;
        rtt_set_gate(record, 0);
        if (RTT_LIKELY(done))
            return depth;
    }
    return zone_push_slowly(index, where);
}

void(rt_timing_push)(int index)
{
    zone_push(index, NULL);
}

int rt_timing_push_at(int index, const rt_timing_location *where)
{
    return zone_push(index, where);
}

void(rt_timing_pop)(int index)
{
    struct rtt_record *record = rtt_self;
    if (zone_enter(record)) {
        bool done = zone_close(record, record->top->tag ^ (uint32_t)index);
        rtt_set_gate(record, 0);
        if (RTT_LIKELY(done))
            return;
    }
    zone_pop_slowly(index);
}

void rt_timing_unwind(int depth)
{
    struct rtt_record *record = rtt_self;
    if (zone_enter(record)) {
        bool done = RTT_LIKELY(record->top - record->bottom == (int64_t)depth + 1) &&
                    zone_close(record, record->top->tag & ~(uint64_t)UINT32_MAX);
        rtt_set_gate(record, 0);
        if (RTT_LIKELY(done))
            return;
    }
    zone_unwind_slowly(depth);
}

void rt_timing_leave_(int entry)
{
    rt_timing_unwind(~entry / (int)sizeof(struct rtt_frame));
}

RTT_INLINE bool zone_replace(struct rtt_record *record, int index)
{
    struct rtt_frame *frame = record->top;
    if (RTT_UNLIKELY(frame->tag > UINT32_MAX || rtt_mode(index) != RTT_MODE_ON))
        return false;
    struct rtt_node *old = RTT_GET(record->current);
    struct rtt_node *node = rtt_find_child(record, RTT_GET(old->parent), index);
    int64_t now_ns;
    if (RTT_UNLIKELY(!node) || !rtt_clock_predict(&record->clock, &RTT_GET(record->current)->site,
                                                  rtt_read_counter(), &now_ns))
        return false;
    rtt_charge(record, old, now_ns);
    rtt_raise(&old->longest_ns, now_ns - frame->start_ns);
    rtt_bump(&node->count, 1);
    RTT_PUT(record->current, node);
    frame->tag = (uint32_t)index;
    frame->start_ns = now_ns;
    return true;
}

void rt_timing_next(int index)
{
    struct rtt_record *record = rtt_self;
    if (zone_enter(record)) {
        bool done = zone_replace(record, index);
        rtt_set_gate(record, 0);
        if (RTT_LIKELY(done))
            return;
    }
    zone_next_slowly(index);
}

int rt_timing_depth(void)
{
    const struct rtt_record *record = rtt_self;
    unsigned gate = RTT_GET(record->gate);
    if ((gate & RTT_GATE_SHUT) == RTT_GATE_NOTE)
        rtt_leave(rtt_enter());
    if (record->tables)
        return rtt_stack_depth(record);
    rtt_start();
    return 0;
}

/* A crash may have interrupted a probe. The current node is right at every instruction of one. */
const char *rt_timing_innermost(void)
{
    const struct rtt_node *node = RTT_GET(rtt_self->current);
    return node ? rt_timing_timer_name(RTT_GET(node->timer)) : NULL;
}
