/* A record's call tree.
 *
 * Terms:
 *   family   The timers whose chains of totals end in the same one.
 *   holder   Of a family's timers that are open on a path, the one that gets the table's time.
 *   spill    The tree is bounded. A zone whose path does not fit spills, as do all inside it. It is
 *            charged to its timer's spill node, which is on no path. Meters take its other times.
 *   anchor   The deepest real node under a spilled zone.
 *   fold     To show all that spilled under an anchor as one child of it. */
#ifndef RTT_CALLTREE_H
#define RTT_CALLTREE_H

#include "clock/model.h"
#include "probe/meter.h"
#include "probe/sampling.h"

struct rtt_frame;

/* What is charged to the innermost zone. Wall time is CPU time plus waiting. Asking is the part of
 * the CPU time that went to asking the kernel for the time. */
enum rtt_charge { RTT_CPU, RTT_WAIT, RTT_USER, RTT_SYSTEM, RTT_BYTES, RTT_ASKING, RTT_CHARGES };

/* Which figures the time of a path counts for. */
struct rtt_credit {
    const struct rtt_credit *above;
    uint64_t families; /* a bit for each family on the path, modulo 64 */
    int timer;
    int holder, holder_above; /* in its timer's family, here and on the parent's path; or -1 */
    uint16_t depth;
    bool is_outermost; /* its timer is nowhere above it */
};

/* The sums of rt_timing_estimate. */
enum { RTT_GIVEN_RUNS, RTT_GIVEN_NS, RTT_GIVEN_ERROR_NS, RTT_GIVEN_FIGURES };

/* Only the cells, `folded` and `given` change once a node is in the tree. */
struct rtt_node {
    _Alignas(64) struct rtt_node *parent; /* NULL for the root and for a spill node */
    int timer;                            /* -1 for the root */
    unsigned salt;                        /* where its children start in the hash table */
    rtt_cell count, longest_ns;           /* of its timed runs */
    rtt_cell self[RTT_CHARGES];
    struct rtt_site site;
    struct rtt_schedule schedule;

    struct rtt_credit credit;
    struct rtt_meter *_Atomic folded;
    rtt_cell folded_count;
    rtt_cell continued;      /* those of its runs that went on with an earlier one */
    rtt_cell *_Atomic given; /* a latch, or NULL */
    int id;                  /* from 0 up, in the order of making */
    struct rtt_node *older;
};

struct rtt_tree {
    struct rtt_node *_Atomic current;
    struct rtt_node **slots; /* the nodes, hashed by parent and timer */
    unsigned slot_mask;
    int repeat_paths; /* nodes of timers that had one already */
    struct rtt_node *root, *_Atomic newest;
};

/* Timers with consecutive indexes fill consecutive slots. A long odd step leaves such a
 * run soon. */
enum { RTT_SLOT_STEP = 40503 };

static inline bool rtt_is_spill_node(const struct rtt_node *node)
{
    return !node->parent && node->timer >= 0;
}

/* Gives the record a tree that has only its root. False when memory runs out. */
bool rtt_plant_tree(struct rtt_record *record);

/* The node for `timer` under `parent`, or NULL if the tree has none. */
RTT_INLINE struct rtt_node *rtt_find_child(const struct rtt_tree *tree,
                                           const struct rtt_node *parent, int timer)
{
    for (unsigned slot = parent->salt + (unsigned)timer;; slot += RTT_SLOT_STEP) {
        struct rtt_node *node = tree->slots[slot & tree->slot_mask];
        if (RTT_UNLIKELY(!node) || RTT_LIKELY(node->timer == timer && node->parent == parent))
            return node;
    }
}

/* Finds or makes the node for a frame, from its timer and the frames below it. If that is a spill
 * node, this also sets the frame's credit and anchor. NULL when memory runs out. */
struct rtt_node *rtt_descend(struct rtt_record *record, struct rtt_frame *frame);

/* Starts (1) or stops (-1) the meters of a spilled frame. */
void rtt_weigh_spill(const struct rtt_record *record, const struct rtt_frame *frame, int change);

#endif
