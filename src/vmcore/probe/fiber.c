/* A running fiber's zones, stopwatches and subjects lie in the thread's record, above the thread's
 * own, so probes need not know of fibers. A parked one holds copies, with the time so far in place
 * of each start, and belongs to no thread. */
#include "base/text.h"
#include "probe/calltree.h"
#include "probe/dispatch.h"
#include "probe/stack.h"
#include "probe/timeline.h"

#include <stdlib.h>

enum { FIBER_INLINE_FRAMES = 8, FIBER_PAGE = 4096 };

struct rt_timing_fiber {
    atomic_bool running; /* hands the rest from one thread to the next */
    uint64_t id;
    uint32_t track;
    unsigned timeline; /* the generation of the timeline that the track is in */

    /* While it is parked: its frames, then its stopwatches, then its subjects. */
    int frame_count, stopwatch_count, subject_count;
    void *parked;
    size_t room;
    struct rtt_frame inline_room[FIBER_INLINE_FRAMES];
    char name[];
};

uint64_t rtt_fiber_id(const rt_timing_fiber *fiber)
{
    return fiber->id;
}

const char *rtt_fiber_name(const rt_timing_fiber *fiber)
{
    return fiber->name;
}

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
    memcpy(fiber->name, name, length);
    fiber->id = atomic_fetch_add(&last_id, 1) + 1;
    fiber->parked = fiber->inline_room;
    fiber->room = sizeof fiber->inline_room;
    return fiber;
}

static void fiber_free_room(rt_timing_fiber *fiber)
{
    if (fiber->parked != fiber->inline_room)
        rtt_unmap_pages(fiber->parked, fiber->room);
}

static bool fiber_make_room(rt_timing_fiber *fiber, size_t size)
{
    if (size <= fiber->room)
        return true;
    size = (2 * size + FIBER_PAGE - 1) / FIBER_PAGE * FIBER_PAGE;
    void *pages = rtt_map_pages(size);
    if (!pages) {
        rtt_problem(RTT_NO_MEMORY, 0);
        return false;
    }
    fiber_free_room(fiber);
    fiber->parked = pages;
    fiber->room = size;
    return true;
}

static struct rtt_stopwatch *fiber_stopwatches(const rt_timing_fiber *fiber)
{
    return (struct rtt_stopwatch *)((struct rtt_frame *)fiber->parked + fiber->frame_count);
}

static struct rtt_open_subject *fiber_subjects(const rt_timing_fiber *fiber)
{
    return (struct rtt_open_subject *)(fiber_stopwatches(fiber) + fiber->stopwatch_count);
}

/* Turns each start into the time so far, or back: the same subtraction does both. */
static void fiber_flip_starts(struct rtt_record *record, int64_t now_ns)
{
    for (struct rtt_frame *frame = record->top; frame > record->bottom; frame--) {
        if (rtt_frame_is_timed(frame))
            frame->start_ns = now_ns - frame->start_ns;
        if (frame->tag & RTT_FRAME_HISTOGRAM)
            frame->start_wait_ns = RTT_GET(record->wait_ns) - frame->start_wait_ns;
    }
}

static void fiber_stand_still(struct rtt_record *record, int64_t now_ns)
{
    rtt_pause_stopwatches(record, now_ns);
    fiber_flip_starts(record, now_ns);
}

static void fiber_go_on(struct rtt_record *record, int64_t now_ns)
{
    fiber_flip_starts(record, now_ns);
    rtt_resume_stopwatches(record, now_ns);
}

static void fiber_cover_own_stack(struct rtt_record *record)
{
    record->own.current = RTT_GET(record->current);
    record->own.top = record->top;
    record->own.track = record->track;
    record->first_stopwatch = record->stopwatch_count;
    record->first_subject = record->subject_count;
    rtt_begin_stack(record, record->top + 1);
    RTT_PUT(record->current, &record->root);
}

static void fiber_uncover_own_stack(struct rtt_record *record)
{
    rtt_begin_stack(record, record->tables->frames);
    record->top = record->own.top;
    record->track = record->own.track;
    record->first_stopwatch = record->first_subject = 0;
    RTT_PUT(record->current, record->own.current);
}

/* Pushes a frame that was open before, here or in another record. It is not counted again. */
static void fiber_reopen(struct rtt_record *record, const struct rtt_frame *saved)
{
    struct rtt_frame *frame = ++record->top;
    *frame = *saved;
    if (!rtt_frame_is_timed(frame))
        return;
    struct rtt_node *node = rtt_descend(record, rtt_frame_timer(frame));
    if (!node) {
        frame->tag = (frame->tag & (UINT32_MAX | RTT_FRAME_SUBJECT)) | RTT_FRAME_UNTIMED;
        return;
    }
    frame->tag = (frame->tag & ~RTT_FRAME_SPILLED) | (node->spilled ? RTT_FRAME_SPILLED : 0);
    RTT_PUT(record->current, node);
}

static void fiber_park(struct rtt_record *record, rt_timing_fiber *fiber, int64_t now_ns)
{
    fiber->frame_count = (int)(record->top - record->bottom);
    fiber->stopwatch_count = record->stopwatch_count - record->first_stopwatch;
    fiber->subject_count = record->subject_count - record->first_subject;
    size_t frames = fiber->frame_count * sizeof(struct rtt_frame);
    size_t stopwatches = fiber->stopwatch_count * sizeof(struct rtt_stopwatch);
    size_t subjects = fiber->subject_count * sizeof(struct rtt_open_subject);
    if (fiber_make_room(fiber, frames + stopwatches + subjects)) {
        fiber_stand_still(record, now_ns);
        memcpy(fiber->parked, record->bottom + 1, frames);
        memcpy(fiber_stopwatches(fiber), &record->tables->stopwatches[record->first_stopwatch],
               stopwatches);
        memcpy(fiber_subjects(fiber), &record->tables->subjects[record->first_subject], subjects);
    } else {
        rtt_empty_stack(record, now_ns);
        fiber->frame_count = fiber->stopwatch_count = fiber->subject_count = 0;
    }
    while (RTT_GET(record->current) != &record->root)
        rtt_ascend(record);
    record->top = record->bottom;
    record->stopwatch_count = record->first_stopwatch;
    record->subject_count = record->first_subject;
    fiber->track = record->track;
    fiber->timeline = rtt_timeline_generation();
}

static void fiber_unpark(struct rtt_record *record, const rt_timing_fiber *fiber)
{
    for (int i = 0; i < fiber->frame_count; i++)
        fiber_reopen(record, (const struct rtt_frame *)fiber->parked + i);
    memcpy(&record->tables->stopwatches[record->stopwatch_count], fiber_stopwatches(fiber),
           fiber->stopwatch_count * sizeof(struct rtt_stopwatch));
    record->stopwatch_count += fiber->stopwatch_count;
    memcpy(&record->tables->subjects[record->subject_count], fiber_subjects(fiber),
           fiber->subject_count * sizeof(struct rtt_open_subject));
    record->subject_count += fiber->subject_count;
    record->track = fiber->timeline == rtt_timeline_generation() ? fiber->track : 0;
}

static void fiber_swap(struct rtt_record *record, rt_timing_fiber *to, int64_t now_ns)
{
    if (record->fiber) {
        fiber_park(record, record->fiber, now_ns);
    } else {
        fiber_stand_still(record, now_ns);
        fiber_cover_own_stack(record);
    }
    record->fiber = to;
    if (to)
        fiber_unpark(record, to);
    else
        fiber_uncover_own_stack(record);
    fiber_go_on(record, now_ns);
}

void rtt_switch_stack(struct rtt_record *record, rt_timing_fiber *to, int64_t now_ns)
{
    rt_timing_fiber *left = record->fiber;
    if (to == left)
        return;
    rtt_send_stack_left(record);
    fiber_swap(record, to, now_ns);
    if (left)
        RTT_PUT(left->running, false);
    rtt_send_stack_entered(record);
}

static bool fiber_take(rt_timing_fiber *fiber)
{
    bool taken = !atomic_exchange(&fiber->running, true);
    if (!taken)
        rtt_problem(RTT_FIBER_IN_USE, 0);
    return taken;
}

static int64_t fiber_read_clock(struct rtt_record *record)
{
    int64_t now_ns = rtt_advance(record);
    rtt_charge_usage(record);
    return now_ns;
}

void rt_timing_fiber_switch(rt_timing_fiber *to)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    if (to != record->fiber && (!to || fiber_take(to)))
        rtt_switch_stack(record, to, fiber_read_clock(record));
    rtt_leave(record);
}

/* Ends what is open on a fiber that this thread runs or has taken, and parks it. */
static void fiber_wind_up(struct rtt_record *record, rt_timing_fiber *fiber)
{
    int64_t now_ns = fiber_read_clock(record);
    rt_timing_fiber *running = record->fiber;
    if (running == fiber) {
        rtt_empty_stack(record, now_ns);
        rtt_switch_stack(record, NULL, now_ns);
        return;
    }
    fiber_swap(record, fiber, now_ns);
    rtt_send_stack_dropped(record);
    rtt_empty_stack(record, now_ns);
    fiber_swap(record, running, now_ns);
}

void rt_timing_fiber_free(rt_timing_fiber *fiber)
{
    struct rtt_record *record = fiber ? rtt_enter() : NULL;
    if (!record)
        return;
    bool is_ours = fiber == record->fiber || fiber_take(fiber);
    if (is_ours && (fiber == record->fiber || fiber->frame_count || fiber->stopwatch_count))
        fiber_wind_up(record, fiber);
    rtt_leave(record);
    if (is_ours) {
        fiber_free_room(fiber);
        free(fiber);
    }
}

static void fiber_inherit_frames(struct rtt_record *record, const struct rtt_frame *bottom,
                                 const struct rtt_frame *top)
{
    for (const struct rtt_frame *frame = bottom + 1; frame <= top; frame++) {
        struct rtt_frame fresh = *frame;
        fresh.tag &= ~RTT_FRAME_EVENT;
        if (rtt_frame_is_timed(frame))
            fresh.start_ns = fresh.start_wait_ns = 0;
        fiber_reopen(record, &fresh);
    }
}

void rtt_inherit_stacks(struct rtt_record *record, const struct rtt_record *old)
{
    int64_t now_ns = rtt_advance(record);
    fiber_inherit_frames(record, old->tables->frames, old->fiber ? old->own.top : old->top);
    if (old->fiber) {
        fiber_cover_own_stack(record);
        fiber_inherit_frames(record, old->bottom, old->top);
    }
    record->fiber = old->fiber;
    record->first_stopwatch = old->first_stopwatch;
    record->stopwatch_count = old->stopwatch_count;
    for (int i = 0; i < old->stopwatch_count; i++) {
        const struct rtt_stopwatch *stopwatch = &old->tables->stopwatches[i];
        record->tables->stopwatches[i] =
            (struct rtt_stopwatch){.timer = stopwatch->timer, .mode = stopwatch->mode};
    }
    record->first_subject = old->first_subject;
    record->subject_count = old->subject_count;
    for (int i = 0; i < old->subject_count; i++) {
        record->tables->subjects[i] = old->tables->subjects[i];
        record->tables->subjects[i].nested_ns = 0;
    }
    fiber_go_on(record, now_ns);
}
