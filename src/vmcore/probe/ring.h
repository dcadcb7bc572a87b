/* The timeline that keeps its last events, or leaves out short zones. Either needs a zone's end, so
 * here a zone is written when it has ended. Until then it shows in room that stays with its frame.
 *
 * Each record fills a block of its own, puts it at the head of a queue, and takes the one at the
 * tail for its next. So no two threads ever write one block, however long either stands still. The
 * queue has a block to spare for each writer, since one that a slow thread hands in is
 * mostly old. */
#ifndef RTT_RING_H
#define RTT_RING_H

#include "probe/timeline.h"

/* The cells of an entry. Its texts follow, each in whole cells and with its closing NUL. */
enum {
    RTT_ENTRY_HEAD,
    RTT_ENTRY_TRACK, /* its key */
    RTT_ENTRY_START,
    RTT_ENTRY_END,
    RTT_ENTRY_VALUE,
    RTT_ENTRY_CELLS
};

/* A head has a slot's `what` in its lower half, then the depth, then the number of text cells. */
enum { RTT_HEAD_DEPTH_SHIFT = 32, RTT_HEAD_TEXT_SHIFT = 48, RTT_BLOCK_CELLS = 1020 };

struct rtt_block {
    rtt_cell uses; /* changes before its cells are written again */
    rtt_cell fill; /* its entries in the upper half, and their cells in the lower */
    atomic_uint era;
    struct rtt_block *older; /* in the list of all */
    rtt_cell cells[RTT_BLOCK_CELLS];
};

struct rtt_open_event {
    rtt_cell head; /* 0 unless its zone is open */
    rtt_cell track, start_ns;
    rtt_cell *_Atomic text;
    atomic_uint era;
    unsigned text_room;
    struct rtt_open_event *older; /* in the list of all */
};

/* A counter's latest value, if that came within the minimum of the last one written. It is written
 * too if it then lasts for the minimum. */
struct rtt_held_value {
    rtt_cell track; /* 0 if none is held */
    rtt_cell at_ns, value;
    rtt_cell until_ns; /* values are held until then */
};

/* It sorts inside any zone that begins at the same time. */
static inline int64_t rtt_counter_head(int counter)
{
    return (int64_t)(RT_TIMING_MAX_DEPTH + 1) << RTT_HEAD_DEPTH_SHIFT |
           (RTT_SLOT_COUNTER + counter);
}

/* The caller holds the lock. False when memory runs out. */
bool rtt_ring_open(unsigned events, bool keeps_last);
void rtt_ring_empty(void);

/* Zones that are shorter than this, in wall time, are left out, and counters are thinned out. */
extern RTT_LOCAL rtt_cell rtt_ring_min_ns;

/* Gives the frame its room. False when memory runs out. */
bool rtt_ring_make_room(struct rtt_record *record, struct rtt_frame *frame);

/* These are as of the clock's last read. */
void rtt_ring_begin(struct rtt_record *record, struct rtt_frame *frame);
void rtt_ring_end(struct rtt_record *record, const struct rtt_frame *frame);
void rtt_ring_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                   size_t length);
void rtt_ring_counter(struct rtt_record *record, int counter, int64_t value);

/* For any thread. With no ring, `capacity` is 0. */
struct rtt_ring_view {
    const struct rtt_block *blocks;
    const struct rtt_open_event *open_events;
    const struct rtt_held_value *held; /* by counter */
    unsigned capacity;
    bool keeps_last;
    int64_t horizon_ns; /* every event that has made way ended by then */
    int64_t full_ns;    /* events that began from then on have been dropped */
};
struct rtt_ring_view rtt_view_ring(void);

/* How many more events it holds than it was asked to. A snapshot cuts them. */
int64_t rtt_ring_excess(void);

#endif
