#include "probe/timeline.h"

#include "base/text.h"
#include "probe/record.h"

#include <errno.h>

enum {
    TIMELINE_MAX_EVENTS = 1 << 26,
    TIMELINE_MAX_TRACKS = 1 << 18,
    TIMELINE_MAX_BLOCK = 256,
    TIMELINE_TEXT_BYTES = 8 * RTT_SLOT_CELLS
};

atomic_uint rtt_timeline_era;

static struct rtt_timeline_slot *_Atomic timeline_slots;
static struct rtt_timeline_track *timeline_tracks;
static unsigned timeline_capacity;

/* How many places have been taken, with the era of that count in the upper half. */
static _Atomic uint64_t timeline_slots_taken, timeline_tracks_taken;

int rtt_timeline_open(int64_t events)
{
    RTT_ASSERT(rtt_holds_lock());
    if (events <= 0 || events > TIMELINE_MAX_EVENTS)
        return EINVAL;
    if (RTT_GET(timeline_slots))
        return EALREADY;
    size_t slots = (size_t)events * sizeof(struct rtt_timeline_slot);
    char *pages = rtt_map_pages(slots + TIMELINE_MAX_TRACKS * sizeof *timeline_tracks);
    if (!pages)
        return ENOMEM;
    rtt_expect_to_fill(pages, slots);
    timeline_capacity = (unsigned)events;
    timeline_tracks = (struct rtt_timeline_track *)(pages + slots);
    RTT_PUT(timeline_slots, (struct rtt_timeline_slot *)pages);
    rtt_add_to_every_mode(RTT_MODE_TIMELINE);
    return 0;
}

int rt_timing_timeline(size_t events)
{
    rtt_lock_registry();
    int error = events > TIMELINE_MAX_EVENTS ? EINVAL : rtt_timeline_open((int64_t)events);
    rtt_unlock();
    return error ? rtt_fail(error) : 0;
}

void rtt_timeline_empty(void)
{
    atomic_fetch_add(&rtt_timeline_era, 1);
}

static unsigned timeline_count(uint64_t taken, unsigned era)
{
    return taken >> 32 == era ? (uint32_t)taken : 0;
}

/* Takes `count` more of `limit` places, and returns the first, or the limit if none is left. */
static unsigned timeline_take(_Atomic uint64_t *taken, unsigned era, unsigned count, unsigned limit)
{
    for (uint64_t seen = RTT_PEEK(*taken);;) {
        unsigned first = timeline_count(seen, era);
        if (first >= limit || era != RTT_PEEK(rtt_timeline_era))
            return limit;
        if (atomic_compare_exchange_weak(taken, &seen, (uint64_t)era << 32 | (first + count)))
            return first;
    }
}

struct rtt_timeline_view rtt_view_timeline(void)
{
    struct rtt_timeline_view view = {.slots = RTT_PEEK(timeline_slots)};
    if (!view.slots)
        return view;
    unsigned era = RTT_PEEK(rtt_timeline_era),
             slots = timeline_count(RTT_PEEK(timeline_slots_taken), era);
    view.slot_count = slots < timeline_capacity ? slots : timeline_capacity;
    view.tracks = timeline_tracks;
    view.track_count = timeline_count(RTT_PEEK(timeline_tracks_taken), era);
    return view;
}

/* Small buffers get small blocks, so that little is left unused in the hands of idle threads. */
static bool timeline_take_block(struct rtt_timeline_cursor *cursor)
{
    unsigned block = timeline_capacity / 1024 + 1;
    block = block < TIMELINE_MAX_BLOCK ? block : TIMELINE_MAX_BLOCK;
    unsigned first = timeline_take(&timeline_slots_taken, cursor->era, block, timeline_capacity);
    unsigned count = timeline_capacity - first < block ? timeline_capacity - first : block;
    struct rtt_timeline_slot *slots = RTT_GET(timeline_slots) + first;
    for (unsigned i = 0; cursor->era > 0 && i < count; i++)
        RTT_PUT(slots[i].what, 0);
    cursor->end = NULL;
    RTT_IN_ORDER();
    cursor->next = slots;
    RTT_IN_ORDER();
    cursor->end = slots + count;
    return count > 0;
}

static void timeline_name_thread(const struct rtt_record *record, uint32_t track)
{
    for (int i = 0; i < RTT_NAME_CELLS; i++)
        RTT_PUT(timeline_tracks[track - 1].name[i], RTT_GET(record->owner.name[i]));
}

void rtt_timeline_rename_thread(const struct rtt_record *record)
{
    const struct rtt_stack *own = record->stacks.own;
    if (own->track && own->track_era == RTT_GET(rtt_timeline_era))
        timeline_name_thread(record, own->track);
}

void rtt_timeline_new_thread(struct rtt_record *record)
{
    record->timeline.track = record->stacks.own->track = 0;
}

static bool timeline_find_track(struct rtt_record *record)
{
    struct rtt_stack *stack = rtt_running_stack(record);
    unsigned era = record->timeline.era;
    if (!stack->track || stack->track_era != era) {
        unsigned place = timeline_take(&timeline_tracks_taken, era, 1, TIMELINE_MAX_TRACKS);
        if (place == TIMELINE_MAX_TRACKS)
            return false;
        struct rtt_timeline_track *track = &timeline_tracks[place];
        if (stack->name)
            rtt_put_text(track->name, RTT_NAME_CELLS, stack->name,
                         rtt_cut_length(stack->name, sizeof track->name - 1));
        else
            timeline_name_thread(record, place + 1);
        RTT_PUT(track->is_fiber, stack->name != NULL);
        RTT_PUT(track->id, stack->name ? (int64_t)stack->id : RTT_GET(record->owner.id));
        stack->track = place + 1;
        RTT_IN_ORDER();
        stack->track_era = era;
    }
    record->timeline.track = stack->track;
    return true;
}

bool rtt_timeline_make_room(struct rtt_record *record)
{
    struct rtt_timeline_cursor *cursor = &record->timeline;
    unsigned era = RTT_PEEK(rtt_timeline_era);
    if (cursor->era != era) {
        cursor->end = NULL;
        cursor->track = 0;
        RTT_IN_ORDER();
        cursor->era = era;
    }
    if (((uintptr_t)cursor->next < (uintptr_t)cursor->end || timeline_take_block(cursor)) &&
        (cursor->track || timeline_find_track(record)))
        return true;
    rtt_bump(&cursor->dropped, 1);
    return false;
}

void rtt_timeline_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                       size_t length)
{
    for (size_t done = 0; done < length && rtt_timeline_make_room(record) &&
                          frame->event_era == record->timeline.era;
         done += TIMELINE_TEXT_BYTES) {
        struct rtt_timeline_slot *slot = record->timeline.next++;
        rtt_put_text(slot->cells, RTT_SLOT_CELLS, text + done, length - done);
        RTT_PUT(slot->owner, (unsigned)(frame->event - RTT_GET(timeline_slots)));
        RTT_PUT(slot->what, done ? RTT_SLOT_MORE_TEXT : RTT_SLOT_TEXT);
    }
}

void rtt_timeline_counter(struct rtt_record *record, int counter, int64_t value)
{
    if (!rtt_timeline_make_room(record))
        return;
    int64_t now_ns = rtt_advance_at(record, (const void *)(uintptr_t)counter, true);
    struct rtt_timeline_slot *slot = record->timeline.next++;
    RTT_PUT(slot->cells[RTT_SLOT_START], now_ns + RTT_GET(record->clock.wall_offset));
    RTT_PUT(slot->cells[RTT_SLOT_VALUE], value);
    RTT_PUT(slot->owner, record->timeline.track);
    RTT_PUT(slot->what, RTT_SLOT_COUNTER + counter);
}
