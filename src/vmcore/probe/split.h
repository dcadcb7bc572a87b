/* The split of one run among the timers directly inside it, at no cost to those.
 *
 * Terms:
 *   watched  A zone whose timer keeps its worst runs. Its frame has RTT_FRAME_WATCHED.
 *   branch   A node with all below it, and the time that this had when it was last summed.
 *   stale    A branch that may have gained time since. One that is open on the running stack is.
 *   part     What one timer directly inside a watched zone has taken of its run.
 *
 * A watched zone sums its children's branches as it begins. Nothing sums them again while it runs,
 * so what they have gained by its end are its parts. Only stale branches are walked. Fibers share
 * nodes, so a stack that is left takes its gains along, in lists that stay with its frames. Spilled
 * zones have no branches, and add to those lists as they end. */
#ifndef RTT_SPLIT_H
#define RTT_SPLIT_H

#include "probe/stack.h"

struct rtt_part {
    struct rtt_part *next;
    int64_t ns, estimated_ns; /* the second is in the first */
    int timer;
};

/* Of a watched zone or stopwatch. */
struct rtt_open_run {
    int64_t began_ns;       /* wall time */
    int64_t counted_ns;     /* how much of the spilled zone that is open in it its parts have */
    struct rtt_part *parts; /* the first `part_count` are in use */
    int part_count;
    bool lacks_parts; /* memory ran out, or the host jumped out of a change to them */
};

/* By node id. Empty in a record that has never had a watched zone. */
struct rtt_branches {
    struct rtt_branch *all;
    int count, room;
};

/* Gives the frame an open run with no parts; a zone passes its node. False when memory runs out. */
bool rtt_begin_split(struct rtt_record *record, struct rtt_frame *frame,
                     const struct rtt_node *node);

/* Brings a watched zone's parts up to date, and keeps estimates within its time. */
void rtt_finish_split(struct rtt_record *record, const struct rtt_frame *frame, int64_t run_ns);

/* A spilled zone begins; and it has run for so long, which may be said more than once. */
void rtt_begin_spilled_part(const struct rtt_frame *frame);
void rtt_count_spilled_part(struct rtt_record *record, const struct rtt_frame *frame,
                            int64_t run_ns);

/* The running stack is about to be left, or to change its paths; and a stack, whose paths and times
 * are ready, is about to run. */
void rtt_hold_splits(struct rtt_record *record);
void rtt_resume_splits(struct rtt_record *record, const struct rtt_frame *top);

/* Makes the branches that are open on that stack stale. */
void rtt_open_branches(struct rtt_record *record, const struct rtt_frame *top);

#endif
