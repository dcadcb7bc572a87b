/* From the ring's blocks and open zones to a snapshot's events. */
#include "collect/capture.h"
#include "probe/ring.h"

enum { RINGED_TRIES = 3 };

/* The end of a zone that was open when the copy began. */
static const int64_t RINGED_OPEN = INT64_MAX;

static size_t ringed_size(const int64_t *entry)
{
    return RTT_ENTRY_CELLS + (size_t)(entry[RTT_ENTRY_HEAD] >> RTT_HEAD_TEXT_SHIFT);
}

/* Room for so many more cells, which the caller then counts as used; or NULL. */
static int64_t *ringed_room(struct rtt_ring_copy *copy, size_t cells)
{
    return rtt_make_room(&copy->cells, &copy->room, copy->used + cells, sizeof *copy->cells)
               ? copy->cells + copy->used
               : NULL;
}

/* One that changes while it is read has ended since the copy began, and is found in a block. */
static bool ringed_copy_open(struct rtt_ring_copy *copy, const struct rtt_open_event *event,
                             unsigned era)
{
    int64_t start_ns = RTT_PEEK(event->start_ns), head = RTT_PEEK(event->head);
    if (!head || RTT_PEEK(event->era) != era)
        return true;
    size_t size = ringed_size(&head);
    int64_t *entry = ringed_room(copy, size);
    if (!entry)
        return false;
    memcpy(entry,
           (int64_t[]){head, RTT_PEEK(event->track), start_ns, RINGED_OPEN, RT_TIMING_UNKNOWN},
           RTT_ENTRY_CELLS * sizeof *entry);
    const rtt_cell *text = RTT_PEEK(event->text);
    for (size_t i = RTT_ENTRY_CELLS; i < size; i++)
        entry[i] = RTT_PEEK(text[i - RTT_ENTRY_CELLS]);
    if (RTT_PEEK(event->head) >= head && RTT_PEEK(event->start_ns) == start_ns) {
        copy->used += size;
        copy->count++;
    }
    return true;
}

/* One that is used again while it is read is behind the horizon. */
static bool ringed_copy_block(struct rtt_ring_copy *copy, const struct rtt_block *block,
                              unsigned era)
{
    int64_t uses = RTT_PEEK(block->uses);
    int64_t fill = RTT_PEEK(block->era) == era ? RTT_PEEK(block->fill) : 0;
    int64_t *cells = ringed_room(copy, RTT_BLOCK_CELLS);
    if (!cells)
        return false;
    for (uint32_t i = 0; i < (uint32_t)fill; i++)
        cells[i] = RTT_PEEK(block->cells[i]);
    if (RTT_PEEK(block->uses) == uses) {
        copy->used += (uint32_t)fill;
        copy->count += (size_t)(fill >> 32);
    }
    return true;
}

static bool ringed_copy_held(struct rtt_ring_copy *copy, const struct rtt_held_value *held,
                             int counter)
{
    int64_t track = RTT_PEEK(held->track), at_ns = RTT_PEEK(held->at_ns);
    if (!track)
        return true;
    int64_t *entry = ringed_room(copy, RTT_ENTRY_CELLS);
    if (!entry)
        return false;
    memcpy(entry,
           (int64_t[]){rtt_counter_head(counter), track, at_ns, at_ns, RTT_PEEK(held->value)},
           RTT_ENTRY_CELLS * sizeof *entry);
    copy->used += RTT_ENTRY_CELLS;
    copy->count++;
    return true;
}

static bool ringed_copy_once(struct rtt_ring_copy *copy)
{
    copy->used = copy->count = 0;
    copy->until_ns = rtt_source_wall_time();
    unsigned era = RTT_PEEK(rtt_timeline_era);
    for (const struct rtt_open_event *it = rtt_view_ring().open_events; it; it = it->older)
        if (!ringed_copy_open(copy, it, era))
            return false;
    for (const struct rtt_block *it = rtt_view_ring().blocks; it; it = it->older)
        if (!ringed_copy_block(copy, it, era))
            return false;
    for (int i = 0; RTT_GET(rtt_ring_min_ns) && i < RT_TIMING_MAX_COUNTERS; i++)
        if (!ringed_copy_held(copy, &rtt_view_ring().held[i], i))
            return false;
    copy->horizon_ns = rtt_view_ring().horizon_ns;
    return true;
}

/* A busy thread may go round the ring while this one is off the CPU. */
bool rtt_copy_ring(struct rtt_ring_copy *copy)
{
    for (int tries = 0; tries < RINGED_TRIES && rtt_view_ring().capacity; tries++) {
        int64_t horizon_ns = rtt_view_ring().horizon_ns;
        if (!ringed_copy_once(copy))
            return false;
        if (copy->horizon_ns == horizon_ns ||
            copy->horizon_ns < horizon_ns / 2 + copy->until_ns / 2)
            break;
    }
    return true;
}

/* ---- Choosing and ordering the entries ---- */

static int ringed_compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int ringed_depth(const int64_t *entry)
{
    return (uint16_t)(entry[RTT_ENTRY_HEAD] >> RTT_HEAD_DEPTH_SHIFT);
}

/* Entries of one block lie in the order of their writing, which settles ties. */
static int ringed_by_start(const void *left, const void *right)
{
    const int64_t *a = *(int64_t *const *)left, *b = *(int64_t *const *)right;
    int order = ringed_compare(a[RTT_ENTRY_START], b[RTT_ENTRY_START]);
    order = order ? order : ringed_depth(a) - ringed_depth(b);
    order = order ? order : ringed_compare(a[RTT_ENTRY_END], b[RTT_ENTRY_END]);
    return order ? order : (a > b) - (a < b);
}

/* Threads come before fibers. */
static int ringed_by_track(const void *left, const void *right)
{
    const int64_t *a = *(int64_t *const *)left, *b = *(int64_t *const *)right;
    int order = ringed_compare(a[RTT_ENTRY_TRACK] & 1, b[RTT_ENTRY_TRACK] & 1);
    order = order ? order : ringed_compare(a[RTT_ENTRY_TRACK], b[RTT_ENTRY_TRACK]);
    return order ? order : ringed_by_start(left, right);
}

static int ringed_latest_first(const void *left, const void *right)
{
    const int64_t *a = *(int64_t *const *)left, *b = *(int64_t *const *)right;
    int order = ringed_compare(b[RTT_ENTRY_END], a[RTT_ENTRY_END]);
    return order ? order : (b > a) - (b < a);
}

/* Lists the entries as of the moment at which the copy began, and counts those that it cuts. */
static size_t ringed_choose(const struct rtt_ring_copy *copy, int64_t **entries, int64_t *dropped)
{
    struct rtt_ring_view ring = rtt_view_ring();
    int64_t min_ns = RTT_GET(rtt_ring_min_ns);
    size_t count = 0, kept = 0, ended = 0;
    for (int64_t *entry = copy->cells; entry < copy->cells + copy->used;
         entry += ringed_size(entry)) {
        int64_t start_ns = entry[RTT_ENTRY_START];
        if (entry[RTT_ENTRY_END] > copy->until_ns)
            entry[RTT_ENTRY_END] = RINGED_OPEN;
        if (entry[RTT_ENTRY_END] < copy->horizon_ns)
            ++*dropped;
        else if (entry[RTT_ENTRY_END] != RINGED_OPEN ||
                 (start_ns <= copy->until_ns - min_ns && start_ns < ring.full_ns))
            entries[count++] = entry;
    }
    if (count > ring.capacity)
        qsort(entries, count, sizeof *entries,
              ring.keeps_last ? ringed_latest_first : ringed_by_start);
    for (size_t i = 0; i < count; i++)
        if (entries[i][RTT_ENTRY_END] == RINGED_OPEN || ended++ < ring.capacity)
            entries[kept++] = entries[i];
    *dropped += (int64_t)(count - kept);
    qsort(entries, kept, sizeof *entries, ringed_by_track);
    return kept;
}

/* ---- Adding them ---- */

/* A zone that ends during the copy is found both open and in a block. */
static bool ringed_is_repeat(const int64_t *entry, const int64_t *before)
{
    return entry[RTT_ENTRY_END] == RINGED_OPEN &&
           entry[RTT_ENTRY_TRACK] == before[RTT_ENTRY_TRACK] &&
           entry[RTT_ENTRY_START] == before[RTT_ENTRY_START] &&
           ringed_depth(entry) == ringed_depth(before) &&
           before[RTT_ENTRY_END] > before[RTT_ENTRY_START];
}

/* Makes lines of the entry's texts, in place. NULL if it has none. */
static const char *ringed_join_texts(int64_t *entry)
{
    char *first = (char *)(entry + RTT_ENTRY_CELLS), *end = (char *)(entry + ringed_size(entry));
    char *to = first;
    for (const char *from = first; from < end;) {
        size_t length = strnlen(from, (size_t)(end - from) - 1);
        memmove(to, from, length);
        to += length;
        *to++ = '\n';
        from += (length / 8 + 1) * 8;
    }
    if (to == first)
        return NULL;
    to[-1] = '\0';
    return first;
}

static bool ringed_add_track(rt_timing_snapshot *snapshot, int64_t key)
{
    char name[8 * RTT_NAME_CELLS + 1];
    bool is_named = rtt_timeline_name_of(key, name), is_fiber = key & 1;
    struct rtt_track *track = rtt_snapshot_add_track(snapshot, is_named   ? name
                                                               : is_fiber ? "fiber"
                                                                          : "thread");
    if (track)
        *track = (struct rtt_track){track->name, snapshot->process, key / 2, is_fiber};
    return track != NULL;
}

static bool ringed_add_event(rt_timing_snapshot *snapshot, int first_timer, int64_t *entry,
                             int64_t until_ns)
{
    bool is_zone = (uint32_t)entry[RTT_ENTRY_HEAD] < RTT_SLOT_COUNTER;
    bool is_open = entry[RTT_ENTRY_END] == RINGED_OPEN;
    int what = (int)(entry[RTT_ENTRY_HEAD] & RTT_SLOT_INDEX_MASK) - (is_zone ? first_timer : 0);
    if (what < 0 || what >= (is_zone ? snapshot->timer_count : snapshot->counter_count))
        return true;
    struct rtt_event *event = rtt_snapshot_add_event(snapshot);
    if (!event)
        return false;
    const char *text = ringed_join_texts(entry);
    *event =
        (struct rtt_event){.kind = is_zone ? RTT_EVENT_ZONE : RTT_EVENT_COUNTER,
                           .track = snapshot->track_count - 1,
                           .what = what,
                           .start_ns = entry[RTT_ENTRY_START],
                           .duration_ns = rtt_or_zero((is_open ? until_ns : entry[RTT_ENTRY_END]) -
                                                      entry[RTT_ENTRY_START]),
                           .value = is_open ? RT_TIMING_UNKNOWN : entry[RTT_ENTRY_VALUE],
                           .text = text ? rtt_snapshot_text(snapshot, text) : NULL};
    return event->text || !text;
}

bool rtt_collect_ring(rt_timing_snapshot *snapshot, int first_timer,
                      const struct rtt_ring_copy *copy)
{
    if (copy->count == 0)
        return true;
    int64_t **entries = calloc(copy->count, sizeof *entries);
    if (!entries)
        return false;
    size_t count = ringed_choose(copy, entries, &snapshot->dropped_events);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        int64_t key = entries[i][RTT_ENTRY_TRACK];
        if (i == 0 || key != entries[i - 1][RTT_ENTRY_TRACK])
            ok = ringed_add_track(snapshot, key);
        if (ok && (i == 0 || !ringed_is_repeat(entries[i], entries[i - 1])))
            ok = ringed_add_event(snapshot, first_timer, entries[i], copy->until_ns);
    }
    free(entries);
    return ok;
}
