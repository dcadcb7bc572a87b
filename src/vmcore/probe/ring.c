#include "probe/ring.h"

#include "probe/record.h"

enum {
    RING_MAX_SPARE_BLOCKS = 4096,
    RING_EVENTS_PER_BLOCK = (RTT_BLOCK_CELLS - 1) / RTT_ENTRY_CELLS,
    RING_ONE_TEXT_CELLS = (RT_TIMING_MAX_TEXT + 1) / 8
};

rtt_cell rtt_ring_min_ns;

static struct {
    atomic_uint capacity; /* in events; set last */
    bool keeps_last;
    unsigned blocks, places; /* that hold so many events; in the queue */
    struct rtt_block *pool, *_Atomic *queue;

    rtt_cell full_ns, era_first; /* the head when this era began */
    _Alignas(64) rtt_cell head;
    rtt_cell tail, pool_taken, horizon_ns;
    atomic_uint writers;
    struct rtt_block *_Atomic all_blocks;
    struct rtt_open_event *_Atomic open_events;
    struct rtt_held_value held[RT_TIMING_MAX_COUNTERS];
} ring;

bool rtt_ring_open(unsigned events, bool keeps_last)
{
    ring.keeps_last = keeps_last;
    ring.blocks = events / RING_EVENTS_PER_BLOCK + 1;
    ring.places = ring.blocks + 2 * RING_MAX_SPARE_BLOCKS;
    ring.pool = rtt_map_pages(ring.blocks * sizeof *ring.pool + ring.places * sizeof *ring.queue);
    if (!ring.pool)
        return false;
    rtt_expect_to_fill(ring.pool, ring.blocks * sizeof *ring.pool);
    ring.queue = (void *)(ring.pool + ring.blocks);
    rtt_ring_empty();
    RTT_PUT(ring.capacity, events);
    return true;
}

void rtt_ring_empty(void)
{
    RTT_PUT(ring.era_first, RTT_PEEK(ring.head));
    RTT_PUT(ring.full_ns, INT64_MAX);
    RTT_PUT(ring.horizon_ns, INT64_MIN);
    for (int i = 0; RTT_GET(ring.capacity) && i < RT_TIMING_MAX_COUNTERS; i++) {
        if (RTT_GET(ring.held[i].until_ns)) {
            RTT_PUT(ring.held[i].track, 0);
            RTT_PUT(ring.held[i].until_ns, 0);
        }
    }
}

struct rtt_ring_view rtt_view_ring(void)
{
    struct rtt_ring_view view = {.capacity = RTT_PEEK(ring.capacity)};
    if (!view.capacity)
        return view;
    view.blocks = RTT_PEEK(ring.all_blocks);
    view.open_events = RTT_PEEK(ring.open_events);
    view.held = ring.held;
    view.keeps_last = ring.keeps_last;
    view.horizon_ns = RTT_PEEK(ring.horizon_ns);
    view.full_ns = RTT_PEEK(ring.full_ns);
    return view;
}

int64_t rtt_ring_excess(void)
{
    int64_t events = 0;
    for (const struct rtt_block *block = RTT_PEEK(ring.all_blocks); block; block = block->older)
        if (RTT_PEEK(block->era) == RTT_PEEK(rtt_timeline_era))
            events += RTT_PEEK(block->fill) >> 32;
    return events > RTT_GET(ring.capacity) ? events - RTT_GET(ring.capacity) : 0;
}

/* ---- Blocks ---- */

static struct rtt_block *ring_new_block(struct rtt_record *record)
{
    int64_t place = atomic_fetch_add(&ring.pool_taken, 1);
    struct rtt_block *block =
        place < ring.blocks ? &ring.pool[place] : rtt_record_alloc(record, sizeof *block);
    if (!block)
        return NULL;
    block->older = RTT_GET(ring.all_blocks);
    while (!atomic_compare_exchange_weak(&ring.all_blocks, &block->older, block))
        continue;
    return block;
}

/* NULL if the queue has none to spare, or the thread that is to fill that place stands still. */
static struct rtt_block *ring_take_oldest(void)
{
    unsigned spare = RTT_GET(ring.writers);
    int64_t wanted = ring.blocks + (spare < RING_MAX_SPARE_BLOCKS ? spare : RING_MAX_SPARE_BLOCKS);
    int64_t tail = RTT_PEEK(ring.tail);
    while (tail < RTT_PEEK(ring.era_first) ||
           (ring.keeps_last && RTT_PEEK(ring.head) - tail > wanted))
        if (atomic_compare_exchange_weak(&ring.tail, &tail, tail + 1))
            return atomic_exchange(&ring.queue[tail % ring.places], NULL);
    return NULL;
}

/* A block's last cell holds the end of its latest entry. */
static void ring_clear_block(struct rtt_record *record, struct rtt_block *block, unsigned era)
{
    int64_t events = RTT_GET(block->era) == era ? RTT_GET(block->fill) >> 32 : 0;
    int64_t end_ns = RTT_GET(block->cells[RTT_BLOCK_CELLS - 1]), horizon_ns = INT64_MIN;
    while (events > 0 && horizon_ns < end_ns &&
           !atomic_compare_exchange_weak(&ring.horizon_ns, &horizon_ns, end_ns))
        continue;
    RTT_PUT(block->fill, 0);
    RTT_PUT(block->era, era);
    rtt_bump(&block->uses, 1);
    rtt_bump(&record->timeline.dropped, events);
}

/* A ring that keeps its first events goes on taking the zones that were open when it filled. */
static bool ring_hand_in(struct rtt_record *record, struct rtt_block **next)
{
    struct rtt_block *full = record->timeline.block;
    int64_t filled = RTT_PEEK(ring.head) - RTT_PEEK(ring.era_first) + 1, never = INT64_MAX;
    if (!ring.keeps_last && filled >= ring.blocks)
        atomic_compare_exchange_strong(&ring.full_ns, &never, rtt_last_wall_time(record));
    if (!ring.keeps_last && filled > ring.blocks + RING_MAX_SPARE_BLOCKS)
        return false;
    record->timeline.block = NULL;
    RTT_IN_ORDER();
    *next = atomic_exchange(&ring.queue[atomic_fetch_add(&ring.head, 1) % ring.places], full);
    return true;
}

/* An empty block of this era, or NULL. */
static RTT_NOINLINE struct rtt_block *ring_next_block(struct rtt_record *record, unsigned era)
{
    struct rtt_block *block = record->timeline.block;
    if (!block)
        atomic_fetch_add(&ring.writers, 1);
    else if (RTT_GET(block->era) == era && !ring_hand_in(record, &block))
        return NULL;
    if (!block && !(block = ring_take_oldest()) && !(block = ring_new_block(record)))
        return NULL;
    ring_clear_block(record, block, era);
    return record->timeline.block = block;
}

static void ring_append(struct rtt_record *record, const int64_t *entry, const rtt_cell *text)
{
    struct rtt_block *block = record->timeline.block;
    unsigned era = RTT_PEEK(rtt_timeline_era);
    unsigned size = RTT_ENTRY_CELLS + (unsigned)(entry[RTT_ENTRY_HEAD] >> RTT_HEAD_TEXT_SHIFT);
    if (RTT_UNLIKELY(entry[RTT_ENTRY_START] >= RTT_GET(ring.full_ns)))
        block = NULL;
    else if (RTT_UNLIKELY(!block || RTT_GET(block->era) != era ||
                          (uint32_t)RTT_GET(block->fill) + size >= RTT_BLOCK_CELLS))
        block = ring_next_block(record, era);
    if (RTT_UNLIKELY(!block)) {
        rtt_bump(&record->timeline.dropped, 1);
        return;
    }
    rtt_cell *cells = &block->cells[(uint32_t)RTT_GET(block->fill)];
    for (unsigned i = 0; i < RTT_ENTRY_CELLS; i++)
        RTT_PUT(cells[i], entry[i]);
    for (unsigned i = RTT_ENTRY_CELLS; text && i < size; i++)
        RTT_PUT(cells[i], RTT_GET(text[i - RTT_ENTRY_CELLS]));
    RTT_PUT(block->cells[RTT_BLOCK_CELLS - 1], entry[RTT_ENTRY_END]);
    rtt_bump(&block->fill, (int64_t)1 << 32 | size);
}

/* ---- Events ---- */

bool rtt_ring_make_room(struct rtt_record *record, struct rtt_frame *frame)
{
    if (RTT_LIKELY(frame->open_event))
        return true;
    struct rtt_open_event *event = rtt_record_alloc(record, sizeof *event);
    if (!event)
        return false;
    event->older = RTT_GET(ring.open_events);
    while (!atomic_compare_exchange_weak(&ring.open_events, &event->older, event))
        continue;
    frame->open_event = event;
    return true;
}

void rtt_ring_begin(struct rtt_record *record, struct rtt_frame *frame)
{
    struct rtt_open_event *event = frame->open_event;
    RTT_PUT(event->head, 0);
    RTT_PUT(event->track, rtt_timeline_track_key(record));
    RTT_PUT(event->start_ns, rtt_last_wall_time(record));
    RTT_PUT(event->era, RTT_PEEK(rtt_timeline_era));
    RTT_IN_ORDER();
    frame->tag |= RTT_FRAME_IN_RING;
    RTT_PUT(event->head, (int64_t)frame->depth << RTT_HEAD_DEPTH_SHIFT |
                             (RTT_SLOT_ZONE + rtt_frame_timer(frame)));
}

/* The head goes first: after a jump out of here, the zone must not be written a second time. */
void rtt_ring_end(struct rtt_record *record, const struct rtt_frame *frame)
{
    struct rtt_open_event *event = frame->open_event;
    const int64_t entry[RTT_ENTRY_CELLS] = {RTT_GET(event->head), RTT_GET(event->track),
                                            RTT_GET(event->start_ns), rtt_last_wall_time(record),
                                            RTT_GET(record->clock.last_ns) - frame->start_ns};
    RTT_PUT(event->head, 0);
    int64_t min_ns = RTT_GET(rtt_ring_min_ns);
    if (entry[RTT_ENTRY_HEAD] && RTT_GET(event->era) == RTT_GET(rtt_timeline_era) &&
        (!min_ns || entry[RTT_ENTRY_END] - entry[RTT_ENTRY_START] >= min_ns))
        ring_append(record, entry, RTT_GET(event->text));
}

static bool ring_grow_text(struct rtt_record *record, struct rtt_open_event *event, unsigned used)
{
    unsigned room = event->text_room ? 2 * event->text_room : RING_ONE_TEXT_CELLS;
    rtt_cell *text = rtt_record_alloc(record, room * sizeof *text);
    if (!text)
        return false;
    for (unsigned i = 0; i < used; i++)
        RTT_PUT(text[i], RTT_GET(RTT_GET(event->text)[i]));
    RTT_PUT(event->text, text);
    RTT_IN_ORDER();
    event->text_room = room;
    return true;
}

void rtt_ring_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                   size_t length)
{
    struct rtt_open_event *event = frame->open_event;
    unsigned used = (unsigned)(RTT_GET(event->head) >> RTT_HEAD_TEXT_SHIFT);
    unsigned cells = (unsigned)length / 8 + 1;
    if (length == 0 || !RTT_GET(event->head) ||
        (used + cells > event->text_room && !ring_grow_text(record, event, used)))
        return;
    rtt_put_text(RTT_GET(event->text) + used, cells, text, length);
    rtt_bump(&event->head, (int64_t)cells << RTT_HEAD_TEXT_SHIFT);
}

static void ring_append_counter(struct rtt_record *record, int counter, int64_t track,
                                int64_t at_ns, int64_t value)
{
    ring_append(record, (int64_t[]){rtt_counter_head(counter), track, at_ns, at_ns, value}, NULL);
}

/* Threads that change one counter at once may mix up values that are less than the
 * minimum apart. */
void rtt_ring_counter(struct rtt_record *record, int counter, int64_t value)
{
    struct rtt_held_value *held = &ring.held[counter];
    int64_t now_ns = rtt_last_wall_time(record), min_ns = RTT_GET(rtt_ring_min_ns);
    int64_t track = rtt_timeline_track_key(record);
    if (min_ns && now_ns < RTT_GET(held->until_ns)) {
        RTT_PUT(held->at_ns, now_ns);
        RTT_PUT(held->value, value);
        RTT_PUT(held->track, track);
        return;
    }
    int64_t held_track = RTT_GET(held->track) ? atomic_exchange(&held->track, 0) : 0;
    if (held_track && now_ns - RTT_GET(held->at_ns) >= min_ns)
        ring_append_counter(record, counter, held_track, RTT_GET(held->at_ns),
                            RTT_GET(held->value));
    if (min_ns)
        RTT_PUT(held->until_ns, rtt_capped_sum(now_ns, min_ns));
    ring_append_counter(record, counter, track, now_ns, value);
}
