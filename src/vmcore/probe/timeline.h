/* The timeline: one buffer of fixed size, which threads take a block at a time. It keeps the first
 * events and counts the rest. A zone takes its slot when it begins, so open ones show. One that is
 * to keep its last events, or to leave out short zones, is the ring instead (ring.h).
 *
 * Terms:
 *   track   The line of events of one thread or fiber.
 *   era     The time from one emptying of the buffer, by a reset or a fork, to the next. Blocks,
 *           slots and tracks that were handed out in an earlier era are void. */
#ifndef RTT_TIMELINE_H
#define RTT_TIMELINE_H

#include "probe/stack.h"
#include "probe/thread.h"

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
    atomic_uint owner;              /* its track plus 1, or for text the slot of its zone */
    atomic_uint what;               /* set last */
};

struct rtt_timeline_track {
    rtt_cell id;
    atomic_bool is_fiber;
    rtt_cell name[RTT_NAME_CELLS];
};

/* A record's block. */
struct rtt_timeline_cursor {
    struct rtt_timeline_slot *next, *end;
    uint32_t track; /* the running stack's, plus 1; or 0 if that has to be looked up */
    unsigned era;
    rtt_cell dropped;
    struct rtt_block *block; /* ring.c */
};

extern RTT_LOCAL atomic_uint rtt_timeline_era;

extern RTT_LOCAL atomic_bool rtt_timeline_has_ring;

RTT_INLINE bool rtt_timeline_is_ring(void)
{
    return !RTT_MINIMAL && RTT_PEEK(rtt_timeline_has_ring);
}

/* For these two the caller holds the lock. Opening returns 0 or an errno. */
int rtt_timeline_open(int64_t events);
void rtt_read_timeline_settings(void);

/* Once only. Not for a probe, since a write may wait. */
void rtt_warn_if_timeline_is_full(void);

/* The ring knows a track by a key: twice its id, plus 1 for a fiber. This gives the running
 * stack's, and keeps its name. The names of very many tracks push each other out. */
int64_t rtt_timeline_track_key(struct rtt_record *record);
bool rtt_timeline_name_of(int64_t key, char name[8 * RTT_NAME_CELLS + 1]);

RTT_INLINE bool rtt_timeline_has_room(const struct rtt_timeline_cursor *cursor)
{
    return !RTT_MINIMAL && RTT_LIKELY((uintptr_t)cursor->next < (uintptr_t)cursor->end &&
                                      cursor->track && cursor->era == RTT_GET(rtt_timeline_era));
}

/* Gets a slot and a track ready, or counts an event as dropped. */
bool rtt_timeline_make_room(struct rtt_record *record);

/* These two are as of the clock's last read. */
RTT_INLINE void rtt_timeline_begin(struct rtt_timeline_cursor *cursor,
                                   const struct rtt_clock *clock, struct rtt_frame *frame)
{
    struct rtt_timeline_slot *slot = cursor->next++;
    frame->event = slot;
    frame->event_era = cursor->era;
    RTT_PUT(slot->cells[RTT_SLOT_START], frame->start_ns + RTT_GET(clock->wall_offset));
    RTT_PUT(slot->cells[RTT_SLOT_END], 0);
    RTT_PUT(slot->owner, cursor->track);
    RTT_IN_ORDER();
    frame->tag |= RTT_FRAME_EVENT;
    RTT_PUT(slot->what, RTT_SLOT_ZONE + rtt_frame_timer(frame));
}

RTT_INLINE void rtt_timeline_end(const struct rtt_clock *clock, const struct rtt_frame *frame)
{
    if (RTT_MINIMAL || RTT_UNLIKELY(frame->event_era != RTT_GET(rtt_timeline_era)))
        return;
    int64_t now_ns = RTT_GET(clock->last_ns);
    RTT_PUT(frame->event->cells[RTT_SLOT_VALUE], now_ns - frame->start_ns);
    RTT_PUT(frame->event->cells[RTT_SLOT_END], now_ns + RTT_GET(clock->wall_offset) + 1);
}

void rtt_timeline_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                       size_t length);
void rtt_timeline_counter(struct rtt_record *record, int counter, int64_t value);
void rtt_timeline_new_thread(struct rtt_record *record);
void rtt_timeline_rename_thread(const struct rtt_record *record);

/* What has been handed out so far, for any thread. With no timeline, `slots` is NULL. */
struct rtt_timeline_view {
    const struct rtt_timeline_slot *slots;
    const struct rtt_timeline_track *tracks;
    unsigned slot_count, track_count;
};
struct rtt_timeline_view rtt_view_timeline(void);

/* Begins a new era. A probe that is under way may still write one event of the old. */
void rtt_timeline_empty(void);

#endif
