#include "probe/timeline.h"

#include "base/text.h"
#include "probe/stack.h"
#include "snapshot/snapshot.h"

#include <errno.h>
#include <stdlib.h>

enum {
    TIMELINE_MAX_EVENTS = 1 << 26,
    TIMELINE_MAX_TRACKS = 1 << 18,
    TIMELINE_MAX_BLOCK = 256,
    TIMELINE_TEXT_BYTES = 8 * RTT_SLOT_CELLS
};

struct timeline_track {
    rtt_cell id;
    atomic_bool is_fiber;
    rtt_cell name[RTT_NAME_CELLS];
};

static struct rtt_timeline_slot *_Atomic timeline_slots;
static struct timeline_track *timeline_tracks;
static unsigned timeline_capacity;
static atomic_uint timeline_slots_taken, timeline_tracks_taken, timeline_generation_number;

static bool timeline_map(void)
{
    size_t slots = timeline_capacity * sizeof(struct rtt_timeline_slot);
    char *pages = rtt_map_pages(slots + TIMELINE_MAX_TRACKS * sizeof *timeline_tracks);
    if (pages) {
        rtt_expect_to_fill(pages, slots);
        timeline_tracks = (struct timeline_track *)(pages + slots);
    }
    RTT_PUT(timeline_slots_taken, 0);
    RTT_PUT(timeline_tracks_taken, 0);
    RTT_PUT(timeline_slots, (struct rtt_timeline_slot *)pages);
    return pages != NULL;
}

int rtt_timeline_open(int64_t events)
{
    if (events <= 0 || events > TIMELINE_MAX_EVENTS)
        return EINVAL;
    if (rtt_timeline_is_on())
        return EALREADY;
    timeline_capacity = (unsigned)events;
    if (!timeline_map())
        return ENOMEM;
    rtt_add_to_every_mode(RTT_MODE_TIMELINE);
    return 0;
}

int rt_timing_timeline(size_t events)
{
    rtt_lock_registry();
    int error = events > TIMELINE_MAX_EVENTS ? EINVAL : rtt_timeline_open((int64_t)events);
    rtt_unlock_registry();
    return error ? rtt_fail(error) : 0;
}

bool rtt_timeline_is_on(void)
{
    return RTT_PEEK(timeline_slots) != NULL;
}

unsigned rtt_timeline_generation(void)
{
    return RTT_GET(timeline_generation_number);
}

/* The parent's buffer stays mapped: parked fibers point into it. */
void rtt_timeline_forked(void)
{
    atomic_fetch_add(&timeline_generation_number, 1);
    if (rtt_timeline_is_on() && !timeline_map())
        rtt_problem(RTT_NO_MEMORY, 0);
}

/* Takes `count` more of `limit` places, and returns the first, or the limit if none is left. */
static unsigned timeline_take(atomic_uint *taken, unsigned count, unsigned limit)
{
    unsigned first = RTT_GET(*taken) < limit ? atomic_fetch_add(taken, count) : limit;
    return first < limit ? first : limit;
}

/* Small buffers get small blocks, so that little is left unused in the hands of idle threads. */
static bool timeline_take_block(struct rtt_record *record)
{
    unsigned block = timeline_capacity / 1024 + 1;
    block = block < TIMELINE_MAX_BLOCK ? block : TIMELINE_MAX_BLOCK;
    unsigned first = timeline_take(&timeline_slots_taken, block, timeline_capacity);
    unsigned left = timeline_capacity - first;
    record->next_event = RTT_GET(timeline_slots) + first;
    record->end_of_events = record->next_event + (left < block ? left : block);
    return left > 0;
}

static void timeline_name_thread(const struct rtt_record *record, uint32_t track)
{
    for (int i = 0; i < RTT_NAME_CELLS; i++)
        RTT_PUT(timeline_tracks[track - 1].name[i], RTT_GET(record->name[i]));
}

void rtt_timeline_rename_thread(const struct rtt_record *record)
{
    uint32_t track = record->fiber ? record->own.track : record->track;
    if (track)
        timeline_name_thread(record, track);
}

static bool timeline_take_track(struct rtt_record *record)
{
    unsigned place = timeline_take(&timeline_tracks_taken, 1, TIMELINE_MAX_TRACKS);
    if (place == TIMELINE_MAX_TRACKS)
        return false;
    struct timeline_track *track = &timeline_tracks[place];
    record->track = place + 1;
    if (record->fiber) {
        const char *name = rtt_fiber_name(record->fiber);
        rtt_put_text(track->name, RTT_NAME_CELLS, name,
                     rtt_cut_length(name, sizeof track->name - 1));
        RTT_PUT(track->is_fiber, true);
        RTT_PUT(track->id, (int64_t)rtt_fiber_id(record->fiber));
    } else {
        timeline_name_thread(record, record->track);
        RTT_PUT(track->id, RTT_GET(record->thread_id));
    }
    return true;
}

bool rtt_timeline_make_room(struct rtt_record *record)
{
    if (rtt_timeline_is_on() &&
        (record->next_event != record->end_of_events || timeline_take_block(record)) &&
        (record->track || timeline_take_track(record)))
        return true;
    rtt_bump(&record->dropped_events, 1);
    return false;
}

void rtt_timeline_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                       size_t length)
{
    uintptr_t zone =
        ((uintptr_t)frame->event - (uintptr_t)RTT_GET(timeline_slots)) / sizeof *frame->event;
    if (zone >= timeline_capacity) /* It began before a fork. */
        return;
    for (size_t done = 0; done < length && rtt_timeline_make_room(record);
         done += TIMELINE_TEXT_BYTES) {
        struct rtt_timeline_slot *slot = record->next_event++;
        rtt_put_text(slot->cells, RTT_SLOT_CELLS, text + done, length - done);
        slot->owner = (uint32_t)zone;
        RTT_PUT(slot->what, done ? RTT_SLOT_MORE_TEXT : RTT_SLOT_TEXT);
    }
}

void rtt_timeline_counter(struct rtt_record *record, int counter, int64_t value)
{
    if (!rtt_timeline_make_room(record))
        return;
    int64_t now_ns = rtt_advance(record);
    struct rtt_timeline_slot *slot = record->next_event++;
    RTT_PUT(slot->cells[RTT_SLOT_START], now_ns + RTT_GET(record->clock.wall_offset));
    RTT_PUT(slot->cells[RTT_SLOT_VALUE], value);
    slot->owner = record->track;
    RTT_PUT(slot->what, RTT_SLOT_COUNTER + counter);
}

/* A slot in use, and where it sorts: by its event's start and slot, each text after its zone. */
struct timeline_entry {
    int64_t start_ns;
    uint32_t event, slot;
};

static int timeline_compare(const void *left, const void *right)
{
    const struct timeline_entry *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->event != b->event)
        return a->event < b->event ? -1 : 1;
    if ((a->slot == a->event) != (b->slot == b->event))
        return a->slot == a->event ? -1 : 1;
    return a->slot < b->slot ? -1 : a->slot > b->slot;
}

static size_t timeline_list_entries(struct timeline_entry *entries, unsigned taken)
{
    const struct rtt_timeline_slot *slots = RTT_GET(timeline_slots);
    size_t count = 0;
    for (uint32_t i = 0; i < taken; i++) {
        unsigned what = RTT_PEEK(slots[i].what);
        if (what == 0)
            continue;
        uint32_t event = what >= RTT_SLOT_TEXT ? slots[i].owner : i;
        entries[count++] =
            (struct timeline_entry){RTT_PEEK(slots[event].cells[RTT_SLOT_START]), event, i};
    }
    qsort(entries, count, sizeof *entries, timeline_compare);
    return count;
}

/* Joins the pieces of text in these entries. Returns false when memory runs out. */
static bool timeline_collect_text(rt_timing_snapshot *snapshot,
                                  const struct timeline_entry *entries, size_t count,
                                  const char **joined)
{
    char text[RT_TIMING_MAX_TEXTS * (RT_TIMING_MAX_TEXT + 1) + TIMELINE_TEXT_BYTES + 2];
    size_t length = 0;
    for (size_t i = 0; i < count && length + TIMELINE_TEXT_BYTES + 2 <= sizeof text; i++) {
        const struct rtt_timeline_slot *slot = &RTT_GET(timeline_slots)[entries[i].slot];
        if (length > 0 && RTT_GET(slot->what) == RTT_SLOT_TEXT)
            text[length++] = '\n';
        rtt_peek_text(slot->cells, RTT_SLOT_CELLS, text + length);
        length += strlen(text + length);
    }
    *joined = length ? rtt_snapshot_text(snapshot, text) : NULL;
    return *joined || !length;
}

/* Returns false for an event that is newer than the snapshot. */
static bool timeline_read_event(const rt_timing_snapshot *snapshot, int first_timer,
                                const struct timeline_entry *entry, struct rtt_event *event)
{
    const struct rtt_timeline_slot *slot = &RTT_GET(timeline_slots)[entry->slot];
    unsigned what = RTT_GET(slot->what);
    int64_t end_ns = RTT_PEEK(slot->cells[RTT_SLOT_END]) - 1;
    *event =
        (struct rtt_event){.kind = what >= RTT_SLOT_COUNTER ? RTT_EVENT_COUNTER : RTT_EVENT_ZONE,
                           .track = (int)slot->owner - 1,
                           .what = (int)(what & RTT_SLOT_INDEX_MASK),
                           .start_ns = entry->start_ns,
                           .value = RTT_PEEK(slot->cells[RTT_SLOT_VALUE])};
    if (entry->slot != entry->event || event->start_ns > snapshot->taken_ns ||
        event->track >= snapshot->track_count)
        return false;
    if (event->kind == RTT_EVENT_COUNTER)
        return event->what < snapshot->counter_count;
    if (end_ns < 0 || end_ns > snapshot->taken_ns) {
        end_ns = snapshot->taken_ns;
        event->value = RT_TIMING_UNKNOWN;
    }
    event->duration_ns = end_ns > event->start_ns ? end_ns - event->start_ns : 0;
    event->what -= first_timer;
    return event->what >= 0 && event->what < snapshot->timer_count;
}

static bool timeline_collect_events(rt_timing_snapshot *snapshot, int first_timer,
                                    const struct timeline_entry *entries, size_t count)
{
    for (size_t i = 0, next; i < count; i = next) {
        for (next = i + 1; next < count && entries[next].event == entries[i].event;)
            next++;
        struct rtt_event event;
        if (!timeline_read_event(snapshot, first_timer, &entries[i], &event))
            continue;
        struct rtt_event *added = rtt_snapshot_add_event(snapshot);
        if (!added || !timeline_collect_text(snapshot, entries + i + 1, next - i - 1, &event.text))
            return false;
        *added = event;
    }
    return true;
}

static bool timeline_collect_tracks(rt_timing_snapshot *snapshot)
{
    unsigned count = RTT_PEEK(timeline_tracks_taken);
    for (unsigned i = 0; i < count && i < TIMELINE_MAX_TRACKS; i++) {
        char name[8 * RTT_NAME_CELLS + 1];
        int64_t id = RTT_PEEK(timeline_tracks[i].id);
        rtt_peek_text(timeline_tracks[i].name, RTT_NAME_CELLS, name);
        struct rtt_track *track = rtt_snapshot_add_track(snapshot, name);
        if (!track)
            return false;
        track->process = snapshot->process;
        track->id = id;
        track->is_fiber = RTT_PEEK(timeline_tracks[i].is_fiber);
    }
    return true;
}

bool rtt_timeline_collect(rt_timing_snapshot *snapshot, int first_timer)
{
    if (!rtt_timeline_is_on())
        return true;
    snapshot->has_timeline = true;
    unsigned taken = RTT_PEEK(timeline_slots_taken);
    taken = taken < timeline_capacity ? taken : timeline_capacity;
    struct timeline_entry *entries = calloc(taken + 1, sizeof *entries);
    size_t count = entries ? timeline_list_entries(entries, taken) : 0;
    bool ok = entries && timeline_collect_tracks(snapshot) &&
              timeline_collect_events(snapshot, first_timer, entries, count);
    free(entries);
    return ok;
}
