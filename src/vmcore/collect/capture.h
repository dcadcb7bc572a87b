/* A capture is a copy of the records' figures, made while their threads run on. Turning it into a
 * snapshot is a separate step, which a measurement puts off until its end. */
#ifndef RTT_CAPTURE_H
#define RTT_CAPTURE_H

#include "probe/row.h"

/* A node of some record's tree. Each comes after its parent. */
struct rtt_captured_node {
    int parent; /* -1 for a root */
    int timer, holder, previous_holder;
    bool outermost, spilled;
    int64_t count, longest_ns;
    int64_t self[RTT_CHARGES];
    int64_t folded_ns, folded_wait_ns, folded_count;
};

/* A row of some record. */
struct rtt_captured_row {
    int timer;
    unsigned unknown;
    int64_t count, cpu_ns, wall_ns, longest_ns, estimated_ns, probes;
    int64_t spilled_self[RTT_CHARGES];
    int64_t spilled_count, spilled_ns, spilled_wait_ns, spilled_held_ns;
    rt_timing_histogram *histogram; /* or NULL */
};

struct rtt_capture {
    /* Has all that does not refer to timers. */
    rt_timing_snapshot *snapshot;
    /* Has only subjects, whose timers are indexes and not yet positions. */
    rt_timing_snapshot *subjects;

    struct rtt_captured_node *nodes;
    struct rtt_captured_row *rows;
    size_t node_count, node_room, row_count, row_room;
};

/* Of one record, or of the process for NULL. On failure there is nothing to free. */
bool rtt_capture(struct rtt_capture *capture, const struct rtt_record *only);
void rtt_capture_free(struct rtt_capture *capture);

bool rtt_capture_feeds_cacao(const struct rtt_capture *capture);

/* Frees the capture and gives its snapshot, with the timers from `first_timer` on, or NULL. */
rt_timing_snapshot *rtt_derive(struct rtt_capture *capture, int first_timer);

#endif
