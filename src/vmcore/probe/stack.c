#include "probe/stack.h"

#include "base/text.h"
#include "probe/dispatch.h"
#include "probe/record.h"
#include "probe/ring.h"
#include "probe/subject.h"
#include "probe/watch.h"

/* The frames of freed fibers. Takers take them all, so none can be misled by a reused frame. */
static struct rtt_frame *_Atomic stack_released;

struct rtt_frame *rtt_take_frame(struct rtt_record *record)
{
    struct rtt_frame *frame = record->stacks.spare;
    if (!frame && RTT_GET(stack_released))
        frame = atomic_exchange(&stack_released, NULL);
    if (!frame)
        return rtt_record_alloc(record, sizeof *frame);
    record->stacks.spare = frame->above;
    RTT_IN_ORDER();
    frame->above = NULL;
    return frame;
}

bool rtt_need_bottom(struct rtt_record *record, struct rtt_stack *stack)
{
    struct rtt_frame *bottom = stack->bottom ? NULL : rtt_take_frame(record);
    if (bottom) {
        *bottom = (struct rtt_frame){.tag = RTT_FRAME_BOTTOM,
                                     .stack = stack,
                                     .subject = bottom->subject,
                                     .open_event = bottom->open_event};
        stack->top = bottom;
        RTT_IN_ORDER();
        stack->bottom = bottom;
    }
    return stack->bottom != NULL;
}

void rtt_release_frames(struct rtt_stack *stack)
{
    struct rtt_frame *last = stack->bottom;
    if (!last)
        return;
    while (last->above)
        last = last->above;
    last->above = RTT_GET(stack_released);
    while (!atomic_compare_exchange_weak(&stack_released, &last->above, stack->bottom))
        continue;
}

int rtt_stack_depth(const struct rtt_record *record)
{
    int64_t depth = record->stacks.top->depth + rtt_running_stack(record)->excess;
    return depth < INT32_MAX ? (int)depth : INT32_MAX;
}

static int64_t stack_time(struct rtt_record *record, bool *has_read)
{
    if (!*has_read)
        rtt_advance(record);
    *has_read = true;
    return RTT_GET(record->clock.last_ns);
}

static bool stack_has_other_phase(const struct rtt_frame *frame, int timer)
{
    for (; frame; frame = frame->below)
        if (frame->tag & RTT_FRAME_PHASE && rtt_frame_timer(frame) != timer)
            return true;
    return false;
}

void rtt_check_phase(const struct rtt_record *record, int timer)
{
    if (stack_has_other_phase(record->stacks.top, timer) ||
        stack_has_other_phase(rtt_running_stack(record)->stopwatches, timer))
        rtt_problem(RTT_PHASE_OVERLAP, timer);
}

static const char *stack_copy_text(struct rtt_record *record, const char *text)
{
    text = text ? text : "";
    return rtt_arena_text(&record->arena, text, rtt_cut_length(text, RT_TIMING_MAX_NAME));
}

/* A copy, since the module that holds the original may be unloaded before the report. */
static void stack_keep_location(struct rtt_record *record, int timer,
                                const rt_timing_location *where)
{
    rt_timing_location *copy = rtt_record_alloc(record, sizeof *copy);
    if (!copy)
        return;
    *copy = (rt_timing_location){stack_copy_text(record, where->file),
                                 stack_copy_text(record, where->function), where->line};
    const rt_timing_location *none = NULL;
    if (copy->file && copy->function)
        atomic_compare_exchange_strong(&rtt_timer(timer)->location, &none, copy);
    else
        rtt_problem(RTT_NO_MEMORY, 0);
}

/* The frame above the top, or NULL if the zone has to go without one. */
static struct rtt_frame *stack_next_frame(struct rtt_record *record, int timer)
{
    struct rtt_frame *top = record->stacks.top;
    if (top->depth == RT_TIMING_MAX_DEPTH || top->stack->excess > 0) {
        rtt_problem(top->depth == RT_TIMING_MAX_DEPTH ? RTT_TOO_DEEP : RTT_NO_MEMORY, timer);
        return NULL;
    }
    struct rtt_frame *frame = top->above ? NULL : rtt_take_frame(record);
    if (frame) {
        frame->below = top;
        frame->stack = top->stack;
        frame->depth = top->depth + 1;
        RTT_IN_ORDER();
        top->above = frame;
    }
    return top->above;
}

/* All that may be slow comes before the clock is read, to keep it out of the zone. */
static void stack_start_timing(struct rtt_record *record, struct rtt_node *node, unsigned mode,
                               uint64_t flags, bool *has_read)
{
    struct rtt_frame *frame = record->stacks.top;
    int timer = rtt_frame_timer(frame);
    if (frame->location && !RTT_GET(rtt_timer(timer)->location))
        stack_keep_location(record, timer, frame->location);
    if (mode & RTT_MODE_PHASE)
        rtt_check_phase(record, timer);
    if (mode & RTT_MODE_SENT)
        rtt_send_begin(frame, RTT_EVERY_BACKEND);
    flags |= (rtt_is_spill_node(node) ? RTT_FRAME_SPILLED : 0) |
             (mode & RTT_MODE_HISTOGRAM ? RTT_FRAME_HISTOGRAM : 0) |
             (mode & RTT_MODE_PHASE ? RTT_FRAME_PHASE : 0) |
             (mode & RTT_MODE_USAGE ? RTT_FRAME_USAGE : 0);
    if (mode & RTT_MODE_HISTOGRAM && rtt_is_watched(timer) && rtt_begin_split(record, frame, node))
        flags |= RTT_FRAME_WATCHED;
    bool has_event =
        mode & RTT_MODE_TIMELINE && (rtt_timeline_is_ring() ? rtt_ring_make_room(record, frame)
                                                            : rtt_timeline_make_room(record));

    frame->start_ns = stack_time(record, has_read);
    frame->start_wait_ns = RTT_GET(record->account.wait_ns);
    if (flags & RTT_FRAME_WATCHED)
        rtt_keep_run_start(record, frame);
    frame->outer = RTT_GET(record->tree.current);
    frame->node = node;
    rtt_bump(&node->count, 1);
    RTT_IN_ORDER();
    frame->tag = (frame->tag & ~RTT_FRAME_UNTIMED) | flags;
    RTT_PUT(record->tree.current, node);
    if (flags & RTT_FRAME_SPILLED) {
        rtt_bump(&frame->anchor->folded_count, 1);
        rtt_begin_spilled_part(frame);
        rtt_weigh_spill(record, frame, 1);
    }
    if (has_event && rtt_timeline_is_ring())
        rtt_ring_begin(record, frame);
    else if (has_event)
        rtt_timeline_begin(&record->timeline, &record->clock, frame);
}

bool rtt_open_zone(struct rtt_record *record, int timer, const rt_timing_location *where,
                   const void *scope, bool *has_read)
{
    unsigned mode = rtt_mode(timer);
    if (!mode)
        rtt_problem(RTT_BAD_INDEX, timer);
    struct rtt_frame *frame = stack_next_frame(record, timer);
    if (!frame) {
        rtt_running_stack(record)->excess++;
        return false;
    }
    frame->tag = (uint32_t)timer | RTT_FRAME_UNTIMED;
    frame->node = frame->below->node;
    frame->scope = scope;
    frame->location = where;
    RTT_IN_ORDER();
    record->stacks.top = frame;

    struct rtt_node *node = mode & RTT_MODE_ON ? rtt_descend(record, frame) : NULL;
    if (!node)
        return true;
    enum rtt_run run = mode & RTT_MODE_SAMPLED && !rtt_is_spill_node(node)
                           ? rtt_plan_run(record, node)
                           : RTT_RUN_TIMED;
    if (run == RTT_RUN_SKIPPED) {
        rtt_bump(&node->schedule.skipped, 1);
        frame->node = node;
    } else {
        stack_start_timing(record, node, mode, run == RTT_RUN_WARM_UP ? RTT_FRAME_WARM_UP : 0,
                           has_read);
    }
    return true;
}

/* The flags go first: after a jump out of here, the run must not be counted a second time. */
static void stack_end_run(struct rtt_record *record, struct rtt_frame *frame)
{
    uint64_t flags = frame->tag;
    int64_t run_ns = RTT_GET(record->clock.last_ns) - frame->start_ns;
    rtt_raise(&frame->node->longest_ns, run_ns);
    if (flags & RTT_FRAME_EVENT)
        rtt_timeline_end(&record->clock, frame);
    if (flags & RTT_FRAME_IN_RING)
        rtt_ring_end(record, frame);
    frame->tag &= ~(RTT_FRAME_HISTOGRAM | RTT_FRAME_SUBJECT | RTT_FRAME_WATCHED);
    RTT_IN_ORDER();
    if (flags & RTT_FRAME_HISTOGRAM)
        rtt_count_run(record, rtt_frame_timer(frame), run_ns,
                      run_ns + RTT_GET(record->account.wait_ns) - frame->start_wait_ns);
    if (flags & RTT_FRAME_WATCHED)
        rtt_offer_zone(record, frame, flags);
    if (flags & RTT_FRAME_SPILLED && rtt_any_is_watched())
        rtt_count_spilled_part(record, frame, run_ns);
    if (flags & RTT_FRAME_SUBJECT)
        rtt_end_subject(record, frame, run_ns);
    if (flags & RTT_FRAME_WARM_UP)
        rtt_begin_burst(frame->node);
}

void rtt_close_zone(struct rtt_record *record, bool *has_read)
{
    struct rtt_frame *frame = record->stacks.top;
    if (frame->stack->excess > 0) {
        frame->stack->excess--;
        return;
    }
    RTT_ASSERT(frame->below);
    if (rtt_frame_is_timed(frame)) {
        stack_time(record, has_read);
        stack_end_run(record, frame);
        if (frame->tag & RTT_FRAME_SPILLED)
            rtt_weigh_spill(record, frame, -1);
        RTT_PUT(record->tree.current, frame->outer);
    }
    if (frame->tag & RTT_FRAME_SENT)
        rtt_send_end(frame, RTT_EVERY_BACKEND);
    RTT_IN_ORDER();
    record->stacks.top = frame->below;
}

void rtt_close_to_depth(struct rtt_record *record, int depth, bool *has_read)
{
    while (rtt_stack_depth(record) > depth)
        rtt_close_zone(record, has_read);
}

void rtt_close_out_of_turn(struct rtt_record *record, struct rtt_frame *frame)
{
    rtt_advance(record);
    rtt_hold_splits(record);
    rtt_send_stack_left(record->stacks.top);
    frame->tag &= ~rtt_nesting_backends();
    if (rtt_frame_is_timed(frame))
        stack_end_run(record, frame);
    rtt_send_end(frame, RTT_EVERY_BACKEND);
    rtt_weigh_stack(record, -1);
    frame->stack->home = NULL;
    RTT_IN_ORDER();
    frame->above->below = frame->below;
    RTT_IN_ORDER();
    rtt_recover_stack(record);
    rtt_resume_splits(record, record->stacks.top);
    frame->above = record->stacks.spare;
    RTT_IN_ORDER();
    record->stacks.spare = frame;
    rtt_send_stack_entered(record->stacks.top, false);
}

void rtt_empty_stack(struct rtt_record *record)
{
    struct rtt_stack *stack = rtt_running_stack(record);
    while (stack->stopwatches)
        rtt_end_stopwatch(record, &stack->stopwatches);
    stack->excess = 0;
    rtt_close_to_depth(record, 0, &(bool){true});
}

static void stack_stop_timing(struct rtt_frame *frame)
{
    frame->tag = (frame->tag & (UINT32_MAX | RTT_FRAME_SENT)) | RTT_FRAME_UNTIMED;
}

void rtt_find_paths(struct rtt_record *record, struct rtt_frame *top)
{
    struct rtt_stack *stack = top->stack;
    stack->home = NULL;
    RTT_IN_ORDER();
    for (struct rtt_frame *frame = top; frame->below; frame = frame->below)
        frame->below->above = frame;
    struct rtt_node *outer = stack->bottom->node = record->tree.root;
    for (struct rtt_frame *frame = stack->bottom; frame != top;) {
        frame = frame->above;
        struct rtt_node *node = rtt_frame_is_timed(frame) ? rtt_descend(record, frame) : NULL;
        frame->node = node ? node : frame->below->node;
        frame->outer = outer;
        frame->tag &= ~(RTT_FRAME_SPILLED | RTT_FRAME_WARM_UP);
        if (!node)
            stack_stop_timing(frame);
        else if (rtt_is_spill_node(outer = node))
            frame->tag |= RTT_FRAME_SPILLED;
    }
    for (struct rtt_frame *frame = stack->bottom->above; frame; frame = frame->above)
        frame->depth = frame->below->depth + 1;
    for (struct rtt_frame *stopwatch = stack->stopwatches; stopwatch;
         stopwatch = stopwatch->below) {
        if (!rtt_frame_is_timed(stopwatch))
            continue;
        struct rtt_row *row = rtt_row(record, rtt_frame_timer(stopwatch));
        if (!row || !rtt_need_meter(record, &row->stopwatch))
            stack_stop_timing(stopwatch);
    }
    RTT_IN_ORDER();
    stack->home = record->tree.root;
}

void rtt_weigh_stack(const struct rtt_record *record, int change)
{
    if (!record->meters)
        return;
    for (const struct rtt_frame *frame = record->stacks.top; frame->below; frame = frame->below)
        if (frame->tag & RTT_FRAME_SPILLED)
            rtt_weigh_spill(record, frame, change);
    for (const struct rtt_frame *it = rtt_running_stack(record)->stopwatches; it; it = it->below)
        if (rtt_frame_is_timed(it))
            rtt_weigh_meter(record,
                            RTT_GET(rtt_find_row(&record->rows, rtt_frame_timer(it))->stopwatch),
                            change);
}

void rtt_recover_stack(struct rtt_record *record)
{
    struct rtt_frame *top = record->stacks.top;
    rtt_stop_all_meters(record);
    rtt_find_paths(record, top);
    RTT_PUT(record->tree.current, rtt_innermost_timed(top)->node);
    rtt_weigh_stack(record, 1);
    rtt_open_branches(record, top);
    record->timeline.track = 0;
}
