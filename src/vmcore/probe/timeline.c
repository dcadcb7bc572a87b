#include "probe/timeline.h"

#include "base/setting.h"
#include "base/text.h"
#include "probe/record.h"
#include "probe/ring.h"

#include <errno.h>
#include <stdlib.h>

enum {
    TIMELINE_MAX_EVENTS = 1 << 26,
    TIMELINE_MAX_TRACKS = 1 << 18,
    TIMELINE_MAX_BLOCK = 256,
    TIMELINE_TEXT_BYTES = 8 * RTT_SLOT_CELLS
};

atomic_uint rtt_timeline_era;
atomic_bool rtt_timeline_has_ring;

static struct rtt_timeline_slot *_Atomic timeline_slots;
static struct rtt_timeline_track *timeline_tracks;
static unsigned timeline_capacity;
static struct rtt_file_state timeline_stderr; /* when it was opened */

/* How many places have been taken, with the era of that count in the upper half. */
static _Atomic uint64_t timeline_slots_taken, timeline_tracks_taken;

static struct rtt_file_state timeline_examine_stderr(void)
{
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    struct rtt_file_state state = rtt_examine(RTT_STDERR);
    rtt_lower_shield(&shield);
    return state;
}

static int timeline_open(int64_t events, bool keeps_last)
{
    RTT_ASSERT(rtt_holds_lock());
    if (events <= 0 || events > TIMELINE_MAX_EVENTS)
        return EINVAL;
    if (timeline_capacity)
        return EALREADY;
    bool is_ring = keeps_last || RTT_GET(rtt_ring_min_ns) > 0;
    size_t slots = is_ring ? 0 : (size_t)events * sizeof(struct rtt_timeline_slot);
    size_t size = slots + TIMELINE_MAX_TRACKS * sizeof *timeline_tracks;
    char *pages = rtt_map_pages(size);
    if (!pages)
        return ENOMEM;
    timeline_tracks = (struct rtt_timeline_track *)(pages + slots);
    if (is_ring && !rtt_ring_open((unsigned)events, keeps_last)) {
        rtt_unmap_pages(pages, size);
        return ENOMEM;
    }
    timeline_capacity = (unsigned)events;
    timeline_stderr = timeline_examine_stderr();
    if (!is_ring) {
        rtt_expect_to_fill(pages, slots);
        RTT_PUT(timeline_slots, (struct rtt_timeline_slot *)pages);
    }
    RTT_PUT(rtt_timeline_has_ring, is_ring);
    rtt_add_to_every_mode(RTT_MODE_TIMELINE);
    return 0;
}

int rtt_timeline_open(int64_t events)
{
    return timeline_open(events, false);
}

static int timeline_open_for_host(size_t events, bool keeps_last)
{
    rtt_lock_registry();
    int error = events > TIMELINE_MAX_EVENTS ? EINVAL : timeline_open((int64_t)events, keeps_last);
    rtt_unlock();
    return error ? rtt_fail(error) : 0;
}

int rt_timing_timeline(size_t events)
{
    return timeline_open_for_host(events, false);
}

int rt_timing_timeline_last(size_t events)
{
    return timeline_open_for_host(events, true);
}

int rt_timing_timeline_min(int64_t wall_ns)
{
    if (wall_ns < 0)
        return rtt_fail(EINVAL);
    rtt_lock_registry();
    bool is_too_late = RTT_GET(timeline_slots) && wall_ns > 0;
    if (!is_too_late)
        RTT_PUT(rtt_ring_min_ns, wall_ns);
    rtt_unlock();
    return is_too_late ? rtt_fail(EBUSY) : 0;
}

/* "last" or "last:N": the number of events, or 0 if N is no number. -1 for any other text. */
static int64_t timeline_parse_last(const char *text)
{
    size_t length = strcspn(text, ":");
    const char *number = text + length + (text[length] != '\0');
    length = rtt_trim(&text, length);
    if (!rtt_spells(text, length, "last"))
        return -1;
    if (!strchr(text, ':'))
        return RTT_DEFAULT_TIMELINE_EVENTS;
    length = rtt_trim(&number, strlen(number));
    return length <= 18 && strspn(number, "0123456789") == length ? strtoll(number, NULL, 10) : 0;
}

void rtt_read_timeline_settings(void)
{
    static const char expected[] =
        "on, off or a number of events, with last: before it to keep the end";
    const char *min = rtt_setting("RT_TIMING_TIMELINE_MIN"),
               *text = rtt_setting("RT_TIMING_TIMELINE");
    if (min && rtt_parse_duration(min) < 0)
        rtt_warn("RT_TIMING_TIMELINE_MIN=%s is ignored: give a time, such as 100us or 2ms", min);
    else if (min)
        RTT_PUT(rtt_ring_min_ns, rtt_parse_duration(min));
    int64_t last = text ? timeline_parse_last(text) : -1;
    if (last == 0)
        rtt_warn("RT_TIMING_TIMELINE=%s is ignored: it takes %s", text, expected);
    int64_t events = last >= 0 ? last : rtt_setting_amount("RT_TIMING_TIMELINE", 1, expected);
    /* People write 1 for "on". */
    if (events == 1 && last < 0)
        events = RTT_DEFAULT_TIMELINE_EVENTS;
    int error = events ? timeline_open(events, last > 0) : 0;
    if (error)
        rtt_warn("RT_TIMING_TIMELINE is ignored: %s", error == ENOMEM ? "out of memory"
                                                      : error == ENOTSUP
                                                          ? "this is the minimal build"
                                                          : "the limit is 67108864 events");
}

/* The host may have closed stderr, and have a file of its own under that number. */
void rtt_warn_if_timeline_is_full(void)
{
    static atomic_bool has_warned;
    if (!(RTT_PEEK(rtt_common_mode) & RTT_MODE_TIMELINE) || rtt_view_ring().keeps_last ||
        RTT_GET(has_warned))
        return;
    int64_t dropped = rtt_ring_excess();
    for (const struct rtt_record *record = rtt_records(); record; record = record->next)
        dropped += RTT_PEEK(record->timeline.dropped);
    if (dropped > 0 && !atomic_exchange(&has_warned, true) &&
        rtt_same_file(timeline_examine_stderr(), timeline_stderr))
        rtt_warn("the timeline is full and drops new events; RT_TIMING_TIMELINE=last:N keeps the "
                 "end, and RT_TIMING_TIMELINE_MIN=100us leaves out short zones");
}

void rtt_timeline_empty(void)
{
    atomic_fetch_add(&rtt_timeline_era, 1);
    rtt_ring_empty();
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

static void timeline_name_fiber(struct rtt_timeline_track *track, const char *name)
{
    rtt_put_text(track->name, RTT_NAME_CELLS, name, rtt_cut_length(name, sizeof track->name - 1));
}

/* In a ring's table, `id` holds the key. A NULL name is that of the record's thread. */
static void timeline_name_key(const struct rtt_record *record, int64_t key, const char *name)
{
    struct rtt_timeline_track *track = &timeline_tracks[key % TIMELINE_MAX_TRACKS];
    if (RTT_GET(track->id) == key && name)
        return;
    if (RTT_GET(track->id) != key)
        RTT_PUT(track->id, 0);
    if (name)
        timeline_name_fiber(track, name);
    else
        timeline_name_thread(record, key % TIMELINE_MAX_TRACKS + 1);
    RTT_PUT(track->id, key);
}

int64_t rtt_timeline_track_key(struct rtt_record *record)
{
    const struct rtt_stack *stack = rtt_running_stack(record);
    int64_t key = stack->name ? 2 * (int64_t)stack->id + 1 : 2 * (int64_t)RTT_GET(record->owner.id);
    if (RTT_UNLIKELY(!record->timeline.track))
        timeline_name_key(record, key, stack->name);
    record->timeline.track = 1;
    return key;
}

bool rtt_timeline_name_of(int64_t key, char name[8 * RTT_NAME_CELLS + 1])
{
    const struct rtt_timeline_track *track = &timeline_tracks[key % TIMELINE_MAX_TRACKS];
    bool was_there = RTT_PEEK(track->id) == key;
    rtt_peek_text(track->name, RTT_NAME_CELLS, name);
    return was_there && RTT_PEEK(track->id) == key;
}

void rtt_timeline_rename_thread(const struct rtt_record *record)
{
    if (rtt_timeline_is_ring() && RTT_GET(record->owner.id))
        timeline_name_key(record, 2 * (int64_t)RTT_GET(record->owner.id), NULL);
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
            timeline_name_fiber(track, stack->name);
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
    if (!rtt_timeline_is_ring() && !rtt_timeline_make_room(record))
        return;
    int64_t now_ns = rtt_advance_at(record, (const void *)(uintptr_t)counter, true);
    if (rtt_timeline_is_ring()) {
        rtt_ring_counter(record, counter, value);
        return;
    }
    struct rtt_timeline_slot *slot = record->timeline.next++;
    RTT_PUT(slot->cells[RTT_SLOT_START], now_ns + RTT_GET(record->clock.wall_offset));
    RTT_PUT(slot->cells[RTT_SLOT_VALUE], value);
    RTT_PUT(slot->owner, record->timeline.track);
    RTT_PUT(slot->what, RTT_SLOT_COUNTER + counter);
}
