/* From the timeline's slots to a snapshot's events, in order of their start. */
#include "collect/capture.h"

enum {
    EVENTS_SLOT_BYTES = 8 * RTT_SLOT_CELLS,
    EVENTS_TEXT_BYTES = RT_TIMING_MAX_TEXTS * (RT_TIMING_MAX_TEXT + 1) + EVENTS_SLOT_BYTES + 2
};

/* A slot in use, and where it sorts: by its event's start and slot, each text after its zone. */
struct events_entry {
    int64_t start_ns;
    uint32_t event, slot;
};

struct events_job {
    rt_timing_snapshot *snapshot;
    int first_timer;
    struct rtt_timeline_view timeline;
    char text[EVENTS_TEXT_BYTES];
    size_t count;
    struct events_entry entries[];
};

static int events_compare(const void *left, const void *right)
{
    const struct events_entry *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->event != b->event)
        return a->event < b->event ? -1 : 1;
    if ((a->slot == a->event) != (b->slot == b->event))
        return a->slot == a->event ? -1 : 1;
    return a->slot < b->slot ? -1 : a->slot > b->slot;
}

static void events_list_entries(struct events_job *job)
{
    const struct rtt_timeline_slot *slots = job->timeline.slots;
    for (uint32_t i = 0; i < job->timeline.slot_count; i++) {
        unsigned what = RTT_PEEK(slots[i].what);
        uint32_t event = what >= RTT_SLOT_TEXT ? RTT_PEEK(slots[i].owner) : i;
        if (what != 0 && event < job->timeline.slot_count)
            job->entries[job->count++] =
                (struct events_entry){RTT_PEEK(slots[event].cells[RTT_SLOT_START]), event, i};
    }
    qsort(job->entries, job->count, sizeof *job->entries, events_compare);
}

/* Joins the pieces of text in those entries. Returns false when memory runs out. */
static bool events_join_text(struct events_job *job, size_t from, size_t to, const char **joined)
{
    size_t length = 0;
    for (size_t i = from; i < to && length + EVENTS_SLOT_BYTES + 2 <= sizeof job->text; i++) {
        const struct rtt_timeline_slot *slot = &job->timeline.slots[job->entries[i].slot];
        if (length > 0 && RTT_GET(slot->what) == RTT_SLOT_TEXT)
            job->text[length++] = '\n';
        rtt_peek_text(slot->cells, RTT_SLOT_CELLS, job->text + length);
        length += strlen(job->text + length);
    }
    *joined = length ? rtt_snapshot_text(job->snapshot, job->text) : NULL;
    return *joined || !length;
}

/* Returns false for an event that is newer than the snapshot, or that a reset has made void. */
static bool events_read(const struct events_job *job, const struct events_entry *entry,
                        struct rtt_event *event)
{
    const rt_timing_snapshot *snapshot = job->snapshot;
    const struct rtt_timeline_slot *slot = &job->timeline.slots[entry->slot];
    unsigned what = RTT_GET(slot->what);
    int64_t end_ns = RTT_PEEK(slot->cells[RTT_SLOT_END]);
    *event =
        (struct rtt_event){.kind = what >= RTT_SLOT_COUNTER ? RTT_EVENT_COUNTER : RTT_EVENT_ZONE,
                           .track = (int)RTT_PEEK(slot->owner) - 1,
                           .what = (int)(what & RTT_SLOT_INDEX_MASK),
                           .start_ns = entry->start_ns,
                           .value = RTT_PEEK(slot->cells[RTT_SLOT_VALUE])};
    if (entry->slot != entry->event || what == 0 || what >= RTT_SLOT_TEXT ||
        event->start_ns > snapshot->taken_ns || (unsigned)event->track >= job->timeline.track_count)
        return false;
    if (event->kind == RTT_EVENT_COUNTER)
        return event->what < snapshot->counter_count;
    if (end_ns <= 0 || --end_ns > snapshot->taken_ns) {
        end_ns = snapshot->taken_ns;
        event->value = RT_TIMING_UNKNOWN;
    }
    event->duration_ns = end_ns > event->start_ns ? end_ns - event->start_ns : 0;
    event->what -= job->first_timer;
    return event->what >= 0 && event->what < snapshot->timer_count;
}

static bool events_add(struct events_job *job)
{
    for (size_t i = 0, next; i < job->count; i = next) {
        for (next = i + 1; next < job->count && job->entries[next].event == job->entries[i].event;)
            next++;
        struct rtt_event event;
        if (!events_read(job, &job->entries[i], &event))
            continue;
        struct rtt_event *added = rtt_snapshot_add_event(job->snapshot);
        if (!added || !events_join_text(job, i + 1, next, &event.text))
            return false;
        *added = event;
    }
    return true;
}

static bool events_add_tracks(const struct events_job *job)
{
    for (unsigned i = 0; i < job->timeline.track_count; i++) {
        const struct rtt_timeline_track *from = &job->timeline.tracks[i];
        char name[8 * RTT_NAME_CELLS + 1];
        int64_t id = RTT_PEEK(from->id);
        rtt_peek_text(from->name, RTT_NAME_CELLS, name);
        struct rtt_track *track = rtt_snapshot_add_track(job->snapshot, name);
        if (!track)
            return false;
        track->process = job->snapshot->process;
        track->id = id;
        track->is_fiber = RTT_PEEK(from->is_fiber);
    }
    return true;
}

bool rtt_collect_events(rt_timing_snapshot *snapshot, int first_timer)
{
    struct rtt_timeline_view timeline = rtt_view_timeline();
    if (!timeline.slots)
        return true;
    struct events_job *job = calloc(1, sizeof *job + timeline.slot_count * sizeof *job->entries);
    if (!job)
        return false;
    job->snapshot = snapshot;
    job->first_timer = first_timer;
    job->timeline = timeline;
    events_list_entries(job);
    bool ok = events_add_tracks(job) && events_add(job);
    free(job);
    return ok;
}
