/* The timeline: one buffer of fixed size, which threads take a block at a time. It keeps the first
 * events and counts the rest. A zone takes its slot when it begins, so open ones show. */
#ifndef RTT_TIMELINE_H
#define RTT_TIMELINE_H

#include "probe/record.h"

/* Room for events when a timeline is asked for with no size. */
enum { RTT_DEFAULT_TIMELINE_EVENTS = 1 << 20 };

/* A slot's `what` is one of these, plus a timer's or counter's index. */
enum {
    RTT_SLOT_ZONE = 1 << 24,
    RTT_SLOT_COUNTER = 2 << 24,
    RTT_SLOT_TEXT = 3 << 24,
    RTT_SLOT_MORE_TEXT = 4 << 24,
    RTT_SLOT_INDEX_MASK = (1 << 24) - 1
};

enum { RTT_SLOT_START, RTT_SLOT_END, RTT_SLOT_VALUE, RTT_SLOT_CELLS };

struct rtt_timeline_slot {
    rtt_cell cells[RTT_SLOT_CELLS]; /* or text; the end is stored plus 1, so 0 means open */
    uint32_t owner;                 /* its track plus 1, or for text the slot of its zone */
    atomic_uint what;               /* set last */
};

/* The caller holds the registry's lock, or is starting the library. Returns 0 or an errno. */
int rtt_timeline_open(int64_t events);

bool rtt_timeline_is_on(void);

/* Changes when tracks and slots handed out earlier have lost their meaning. */
unsigned rtt_timeline_generation(void);

RTT_INLINE bool rtt_timeline_has_room(const struct rtt_record *record)
{
    return RTT_LIKELY(record->next_event != record->end_of_events && record->track);
}

/* Gets a slot and a track ready, or counts an event as dropped. */
bool rtt_timeline_make_room(struct rtt_record *record);

RTT_INLINE void rtt_timeline_begin(struct rtt_record *record, struct rtt_frame *frame, int timer,
                                   int64_t now_ns)
{
    struct rtt_timeline_slot *slot = record->next_event++;
    frame->event = slot;
    frame->tag |= RTT_FRAME_EVENT;
    RTT_PUT(slot->cells[RTT_SLOT_START], now_ns + RTT_GET(record->clock.wall_offset));
    slot->owner = record->track;
    RTT_PUT(slot->what, RTT_SLOT_ZONE + timer);
}

RTT_INLINE void rtt_timeline_end(const struct rtt_record *record, const struct rtt_frame *frame,
                                 int64_t now_ns)
{
    struct rtt_timeline_slot *slot = frame->event;
    RTT_PUT(slot->cells[RTT_SLOT_VALUE], now_ns - frame->start_ns);
    RTT_PUT(slot->cells[RTT_SLOT_END], now_ns + RTT_GET(record->clock.wall_offset) + 1);
}

void rtt_timeline_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                       size_t length);
void rtt_timeline_counter(struct rtt_record *record, int counter, int64_t value);
void rtt_timeline_rename_thread(const struct rtt_record *record);

/* Adds the events, as of the snapshot's taken_ns. Its first timer has the index `first_timer`. */
bool rtt_timeline_collect(rt_timing_snapshot *snapshot, int first_timer);

void rtt_timeline_forked(void);

#endif
