/* A fiber is a stack that any thread may run. A parked one belongs to no thread, and its frames
 * hold their time so far. Until the store that changes stacks, a switch alters nothing that the
 * running stack depends on. */
#include "probe/fiber.h"

#include "base/text.h"
#include "probe/dispatch.h"
#include "probe/gate.h"
#include "probe/subject.h"
#include "probe/watch.h"

struct rt_timing_fiber {
    struct rtt_stack stack;
    char name[];
};

rt_timing_fiber *rt_timing_fiber_new(const char *name)
{
    static _Atomic uint64_t last_id;
    name = name ? name : "fiber";
    size_t length = rtt_cut_length(name, RT_TIMING_MAX_TEXT);
    rt_timing_fiber *fiber = calloc(1, sizeof *fiber + length + 1);
    if (!fiber) {
        rtt_problem(RTT_NO_MEMORY, 0);
        return NULL;
    }
    fiber->stack.name = memcpy(fiber->name, name, length);
    fiber->stack.id = atomic_fetch_add(&last_id, 1) + 1;
    return fiber;
}

static void fiber_hold_times(const struct rtt_record *record, struct rtt_frame *frame)
{
    for (; frame; frame = frame->below) {
        frame->run_ns = (int64_t)((uint64_t)RTT_GET(record->clock.last_ns) - frame->start_ns);
        frame->run_wait_ns =
            (int64_t)((uint64_t)RTT_GET(record->account.wait_ns) - frame->start_wait_ns);
    }
}

static void fiber_resume_times(const struct rtt_record *record, struct rtt_frame *frame)
{
    for (; frame; frame = frame->below) {
        frame->start_ns = (int64_t)((uint64_t)RTT_GET(record->clock.last_ns) - frame->run_ns);
        frame->start_wait_ns =
            (int64_t)((uint64_t)RTT_GET(record->account.wait_ns) - frame->run_wait_ns);
    }
}

static void fiber_swap(struct rtt_record *record, struct rtt_stack *to)
{
    struct rtt_stack *from = rtt_running_stack(record);
    from->top = record->stacks.top;
    fiber_hold_times(record, from->top);
    fiber_hold_times(record, from->stopwatches);
    if (to->home != record->tree.root)
        rtt_find_paths(record, to->top);
    fiber_resume_times(record, to->top);
    fiber_resume_times(record, to->stopwatches);
    if (rtt_any_is_watched()) {
        rtt_hold_splits(record);
        rtt_resume_splits(record, to->top);
    }
    rtt_weigh_stack(record, -1);
    record->timeline.track = 0;
    RTT_IN_ORDER();
    record->stacks.top = to->top;
    RTT_PUT(record->tree.current, rtt_innermost_timed(to->top)->node);
    rtt_weigh_stack(record, 1);
}

/* The pointer goes first: once a fiber is let go, another thread may free it. */
void rtt_finish_switch(struct rtt_record *record)
{
    for (int i = 0; i < 2; i++) {
        struct rtt_stack *stack = record->stacks.handed[i];
        record->stacks.handed[i] = NULL;
        RTT_IN_ORDER();
        if (stack && stack != rtt_running_stack(record) && RTT_GET(stack->runner) == record)
            RTT_PUT(stack->runner, NULL);
    }
}

void rtt_switch_stack(struct rtt_record *record, struct rtt_stack *to)
{
    struct rtt_stack *from = rtt_running_stack(record);
    if (to == from)
        return;
    record->stacks.handed[0] = from;
    rtt_send_stack_left(record->stacks.top);
    fiber_swap(record, to);
    rtt_finish_switch(record);
    rtt_send_stack_entered(record->stacks.top, true);
}

static bool fiber_take(struct rtt_record *record, struct rtt_stack *stack)
{
    struct rtt_record *runner = NULL;
    record->stacks.handed[1] = stack;
    if (atomic_compare_exchange_strong(&stack->runner, &runner, record) || runner == record)
        return true;
    record->stacks.handed[1] = NULL;
    rtt_problem(RTT_FIBER_IN_USE, 0);
    return false;
}

void rt_timing_fiber_switch(rt_timing_fiber *to)
{
    struct rtt_record *record = rtt_enter_from(rtt_stack_position(), RTT_SWITCHING);
    if (!record)
        return;
    struct rtt_stack *stack = to ? &to->stack : record->stacks.own;
    if (stack != rtt_running_stack(record) && (!to || fiber_take(record, stack)) &&
        rtt_need_bottom(record, stack)) {
        rtt_advance(record);
        rtt_switch_stack(record, stack);
    }
    rtt_finish_switch(record);
    rtt_leave(record);
}

/* Ends what is open on a fiber that this thread runs or has taken, and parks it. */
static void fiber_wind_up(struct rtt_record *record, struct rtt_stack *stack)
{
    struct rtt_stack *running = rtt_running_stack(record);
    if (running != stack && stack->top == stack->bottom && !stack->stopwatches)
        return;
    rtt_advance(record);
    if (running == stack) {
        rtt_empty_stack(record);
        rtt_switch_stack(record, record->stacks.own);
        return;
    }
    /* Back ends that need nesting saw its zones end when it was left. */
    for (struct rtt_frame *frame = stack->top; frame->below; frame = frame->below)
        frame->tag &= ~rtt_nesting_backends();
    record->stacks.handed[0] = running;
    fiber_swap(record, stack);
    rtt_empty_stack(record);
    fiber_swap(record, running);
}

void rt_timing_fiber_free(rt_timing_fiber *fiber)
{
    struct rtt_record *record = fiber ? rtt_enter() : NULL;
    if (!record)
        return;
    bool is_ours = fiber_take(record, &fiber->stack);
    if (is_ours)
        fiber_wind_up(record, &fiber->stack);
    rtt_finish_switch(record);
    rtt_leave(record);
    if (is_ours) {
        rtt_release_frames(&fiber->stack);
        free(fiber);
    }
}

static void fiber_forget_times(struct rtt_record *record, struct rtt_frame *frame)
{
    for (; frame; frame = frame->below) {
        frame->run_ns = frame->run_wait_ns = 0;
        frame->tag &= ~RTT_FRAME_EVENT;
        if (frame->subject)
            frame->subject->nested_ns = 0;
        if (frame->tag & RTT_FRAME_WATCHED && rtt_begin_split(record, frame, NULL))
            rtt_keep_run_start(record, frame);
    }
}

void rtt_restart_stacks(struct rtt_record *record)
{
    struct rtt_stack *running = rtt_running_stack(record);
    running->top = record->stacks.top;
    for (int i = 0; i < 2; i++) {
        struct rtt_stack *stack = i ? running : record->stacks.own;
        fiber_forget_times(record, stack->top);
        fiber_forget_times(record, stack->stopwatches);
    }
    fiber_resume_times(record, running->top);
    fiber_resume_times(record, running->stopwatches);
    rtt_recover_stack(record);
    rtt_finish_switch(record);
}
