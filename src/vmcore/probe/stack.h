/* Stacks of zones, with every feature. zone.c has the quick ways for the common case.
 *
 * Every push makes a frame, even that of a disabled or bad timer, so a pop always finds its own
 * whatever was switched in between. A stack keeps the frames that it has used, linked above its
 * top, and one store to the record's `top` opens a zone, closes one, or changes stacks. */
#ifndef RTT_STACK_H
#define RTT_STACK_H

#include "probe/calltree.h"
#include "rt-timing.h"

/* The flags in the upper half of a frame's tag. A zone with none takes the quick way out. */
#define RTT_FRAME_BOTTOM ((uint64_t)1 << 32)  /* no zone; it counts as timed, on the root */
#define RTT_FRAME_UNTIMED ((uint64_t)1 << 33) /* disabled, bad, or skipped by sampling */
#define RTT_FRAME_WARM_UP ((uint64_t)1 << 34) /* a burst of samples follows it */
#define RTT_FRAME_SPILLED ((uint64_t)1 << 35)
#define RTT_FRAME_EVENT ((uint64_t)1 << 36)
#define RTT_FRAME_HISTOGRAM ((uint64_t)1 << 37)
#define RTT_FRAME_PHASE ((uint64_t)1 << 38)
#define RTT_FRAME_USAGE ((uint64_t)1 << 39)
#define RTT_FRAME_SUBJECT ((uint64_t)1 << 40)
#define RTT_FRAME_WATCHED ((uint64_t)1 << 41) /* its timer keeps its worst runs */
#define RTT_FRAME_IN_RING ((uint64_t)1 << 42)
#define RTT_FRAME_SENT_TO(backend) ((uint64_t)1 << (44 + (backend)))
#define RTT_FRAME_SENT (RTT_FRAME_SENT_TO(RT_TIMING_MAX_BACKENDS) - RTT_FRAME_SENT_TO(0))
#define RTT_FRAME_ONE_TEXT ((uint64_t)1 << 56) /* the top byte counts its texts */

/* An open zone, or a running stopwatch, which uses only the tag, `below` and the times. */
struct rtt_frame {
    _Alignas(64) uint64_t tag; /* the timer's index, and flags */
    struct rtt_node *node;     /* where the paths of zones inside it begin */
    struct rtt_frame *above, *below;
    struct rtt_node *outer; /* if it is timed: the node that is current again after it */
    int64_t start_ns;
    const void *scope; /* the variable of the RT_TIMING_ZONE that opened it, or NULL */
    int depth;

    unsigned event_era;
    union { /* a process has one kind of timeline */
        struct rtt_timeline_slot *event;
        struct rtt_open_event *open_event; /* room that stays with the frame, or NULL */
    };
    struct rtt_stack *stack;
    int64_t start_wait_ns;
    int64_t run_ns, run_wait_ns; /* so far, when its stack was last left */
    const rt_timing_location *location;
    struct rtt_open_subject *subject; /* room that stays with the frame, or NULL */
    uint64_t tokens[RT_TIMING_MAX_BACKENDS];
    struct rtt_node *anchor; /* these two if it is spilled */
    struct rtt_credit credit;
};

struct rtt_stack {
    struct rtt_frame *bottom; /* made when the stack first runs, or NULL */
    struct rtt_frame *top;    /* when it was last left */
    struct rtt_frame *stopwatches;
    int64_t excess;              /* zones that are open above the top, and have no frames */
    const struct rtt_node *home; /* the root of the tree that its frames' nodes are in, or NULL */
    struct rtt_record *_Atomic runner; /* hands a fiber's stack from one thread to the next */
    uint32_t track;                    /* in the timeline, plus 1; or 0 */
    unsigned track_era;
    uint64_t id;      /* 0 for a thread's own */
    const char *name; /* NULL for a thread's own */
};

struct rtt_stacks {
    struct rtt_frame *top; /* of the running stack */
    struct rtt_stack *own;
    struct rtt_frame *spare;     /* frames that no stack has, linked by `above` */
    struct rtt_stack *handed[2]; /* the stacks of a switch that is under way */
};

#define rtt_running_stack(record) ((record)->stacks.top->stack)

RTT_INLINE int rtt_frame_timer(const struct rtt_frame *frame)
{
    return (int)(uint32_t)frame->tag;
}

RTT_INLINE bool rtt_frame_is_timed(const struct rtt_frame *frame)
{
    return !(frame->tag & (RTT_FRAME_BOTTOM | RTT_FRAME_UNTIMED));
}

/* That frame or the nearest below it that is timed, or the bottom. */
static inline struct rtt_frame *rtt_innermost_timed(struct rtt_frame *frame)
{
    while (frame->tag & RTT_FRAME_UNTIMED)
        frame = frame->below;
    return frame;
}

/* For all of these the calling thread is inside a probe, and they act on the running stack. */

/* NULL when memory runs out. */
struct rtt_frame *rtt_take_frame(struct rtt_record *record);

/* Gives a stack its bottom frame, unless it has one. False when memory runs out. */
bool rtt_need_bottom(struct rtt_record *record, struct rtt_stack *stack);

/* Passes the frames of an empty stack that is about to be freed on to any thread. */
void rtt_release_frames(struct rtt_stack *stack);

int rtt_stack_depth(const struct rtt_record *record);

/* These read the clock if they need it and `*has_read` is false, and then set that. Opening gives
 * false for a zone that has no frame. */
bool rtt_open_zone(struct rtt_record *record, int timer, const rt_timing_location *where,
                   const void *scope, bool *has_read);
void rtt_close_zone(struct rtt_record *record, bool *has_read);
void rtt_close_to_depth(struct rtt_record *record, int depth, bool *has_read);

/* Ends one zone, and leaves those above it open. */
void rtt_close_out_of_turn(struct rtt_record *record, struct rtt_frame *frame);

/* Ends all zones and stopwatches, as of the last clock read. */
void rtt_empty_stack(struct rtt_record *record);

/* Counts a problem if another phase is open. */
void rtt_check_phase(const struct rtt_record *record, int timer);

/* Finds this record's nodes and meters for a stack, whose top frame is `top`. */
void rtt_find_paths(struct rtt_record *record, struct rtt_frame *top);

/* Starts (1) or stops (-1) all the meters that the running stack calls for. */
void rtt_weigh_stack(const struct rtt_record *record, int change);

void rtt_recover_stack(struct rtt_record *record);

/* stopwatch.c: ends the stopwatch that `*link` points to, as of the last clock read. */
void rtt_end_stopwatch(struct rtt_record *record, struct rtt_frame **link);

#endif
