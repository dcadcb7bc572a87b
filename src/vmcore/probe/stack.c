/* Every push makes a frame, even that of a disabled or bad timer, so a pop always finds its own
 * whatever was switched in between. The timed frames, from the bottom up, are the path from the
 * tree's root to the current node. */
#include "probe/stack.h"

#include "base/text.h"
#include "probe/calltree.h"
#include "probe/dispatch.h"
#include "probe/row.h"
#include "probe/subject.h"
#include "probe/timeline.h"

void rtt_begin_stack(struct rtt_record *record, struct rtt_frame *bottom)
{
    bottom->tag = RTT_FRAME_BOTTOM;
    record->top = record->bottom = bottom;
    record->limit = bottom + RT_TIMING_MAX_DEPTH;
}

int rtt_stack_depth(const struct rtt_record *record)
{
    int depth = (int)(record->top - record->bottom);
    if (!(record->top->tag & RTT_FRAME_EXCESS))
        return depth;
    int64_t with_excess = depth - 1 + record->top->start_ns;
    return with_excess < INT32_MAX ? (int)with_excess : INT32_MAX;
}

static int64_t stack_time(struct rtt_record *record, int64_t *now_ns)
{
    if (*now_ns == RTT_NOT_READ) {
        *now_ns = rtt_advance(record);
        rtt_charge_usage(record);
    }
    return *now_ns;
}

void rtt_check_phase(const struct rtt_record *record, int timer)
{
    bool overlaps = false;
    for (const struct rtt_frame *frame = record->top; frame > record->bottom; frame--)
        overlaps |= frame->tag & RTT_FRAME_PHASE && rtt_frame_timer(frame) != timer;
    for (int i = record->first_stopwatch; i < record->stopwatch_count; i++) {
        const struct rtt_stopwatch *stopwatch = &record->tables->stopwatches[i];
        overlaps |= stopwatch->mode & RTT_MODE_PHASE && stopwatch->timer != timer;
    }
    if (overlaps)
        rtt_problem(RTT_PHASE_OVERLAP, timer);
}

static const char *stack_copy_text(struct rtt_record *record, const char *text)
{
    text = text ? text : "";
    return rtt_arena_text(&record->arena, text, rtt_cut_length(text, RT_TIMING_MAX_NAME));
}

/* A copy, since the module that holds the original may be unloaded before the report. */
static void stack_note_location(struct rtt_record *record, int timer,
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

static void stack_open_excess(struct rtt_record *record, int timer)
{
    rtt_problem(RTT_TOO_DEEP, timer);
    if (record->top == record->limit)
        *++record->top = (struct rtt_frame){.tag = RTT_FRAME_EXCESS};
    record->top->start_ns++;
}

void rtt_open_untimed_zone(struct rtt_record *record, int timer)
{
    if (record->top >= record->limit)
        stack_open_excess(record, timer);
    else
        (++record->top)->tag = (uint32_t)timer | RTT_FRAME_UNTIMED;
}

void rtt_open_zone(struct rtt_record *record, int timer, const rt_timing_location *where,
                   int64_t *now_ns)
{
    unsigned mode = rtt_mode(timer);
    if (!mode)
        rtt_problem(RTT_BAD_INDEX, timer);
    bool is_timed = mode & RTT_MODE_ON && record->top < record->limit;
    struct rtt_node *node = is_timed ? rtt_descend(record, timer) : NULL;
    if (!node) {
        rtt_open_untimed_zone(record, timer);
        return;
    }
    struct rtt_frame *frame = record->top + 1;
    frame->tag = (uint32_t)timer;

    /* All that may be slow comes before the clock is read, to keep it out of the zone. */
    frame->location = where;
    if (where && !RTT_GET(rtt_timer(timer)->location))
        stack_note_location(record, timer, where);
    if (mode & RTT_MODE_PHASE)
        rtt_check_phase(record, timer);
    if (mode & RTT_MODE_SENT)
        rtt_send_begin(frame, RTT_EVERY_BACKEND);
    frame->tag |= (node->spilled ? RTT_FRAME_SPILLED : 0) |
                  (mode & RTT_MODE_HISTOGRAM ? RTT_FRAME_HISTOGRAM : 0) |
                  (mode & RTT_MODE_PHASE ? RTT_FRAME_PHASE : 0) |
                  (mode & RTT_MODE_USAGE ? RTT_FRAME_USAGE : 0);
    bool has_event = mode & RTT_MODE_TIMELINE && rtt_timeline_make_room(record);

    frame->start_ns = stack_time(record, now_ns);
    frame->start_wait_ns = RTT_GET(record->wait_ns);
    if (has_event)
        rtt_timeline_begin(record, frame, timer, frame->start_ns);
    rtt_bump(&node->count, 1);
    RTT_PUT(record->current, node);
    record->top = frame;
}

static void stack_close_timed(struct rtt_record *record, struct rtt_frame *frame, int64_t now_ns)
{
    int64_t run_ns = now_ns - frame->start_ns;
    rtt_raise(&RTT_GET(record->current)->longest_ns, run_ns);
    rtt_ascend(record);
    if (frame->tag & RTT_FRAME_EVENT)
        rtt_timeline_end(record, frame, now_ns);
    if (frame->tag & RTT_FRAME_HISTOGRAM)
        rtt_note_run(record, rtt_frame_timer(frame), run_ns,
                     run_ns + RTT_GET(record->wait_ns) - frame->start_wait_ns);
    if (frame->tag & RTT_FRAME_SUBJECT)
        rtt_end_subject(record, run_ns);
    if (frame->tag & RTT_FRAME_SENT)
        rtt_send_end(frame, RTT_EVERY_BACKEND);
}

void rtt_close_zone(struct rtt_record *record, int64_t *now_ns)
{
    struct rtt_frame *frame = record->top;
    if (frame->tag & RTT_FRAME_EXCESS && --frame->start_ns > 0)
        return;
    if (rtt_frame_is_timed(frame))
        stack_close_timed(record, frame, stack_time(record, now_ns));
    else if (frame->tag & RTT_FRAME_SUBJECT) /* It lost its node when its fiber moved. */
        record->subject_count--;
    record->top = frame - 1;
}

void rtt_close_to_depth(struct rtt_record *record, int depth, int64_t *now_ns)
{
    for (int open = rtt_stack_depth(record); open > depth; open = rtt_stack_depth(record))
        rtt_close_zone(record, now_ns);
}

void rtt_empty_stack(struct rtt_record *record, int64_t now_ns)
{
    rtt_end_stopwatches(record, now_ns);
    rtt_close_to_depth(record, 0, &now_ns);
}
