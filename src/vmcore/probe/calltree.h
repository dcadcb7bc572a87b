/* A record's call tree. */
#ifndef RTT_CALLTREE_H
#define RTT_CALLTREE_H

#include "probe/record.h"

/* Timers with consecutive indexes fill consecutive slots; a long odd step leaves such a run soon.
 */
enum { RTT_FIRST_SLOTS = 128, RTT_PROBE_STEP = 40503 };

void rtt_plant_tree(struct rtt_record *record, struct rtt_node **first_slots);

/* The node for `timer` under `parent`, or NULL if the tree has none. */
RTT_INLINE struct rtt_node *rtt_find_child(const struct rtt_record *record,
                                           const struct rtt_node *parent, int timer)
{
    for (unsigned slot = parent->salt + (unsigned)timer;; slot += RTT_PROBE_STEP) {
        struct rtt_node *node = record->slots[slot & record->slot_mask];
        if (RTT_UNLIKELY(!node) ||
            RTT_LIKELY(RTT_GET(node->timer) == timer && RTT_GET(node->parent) == parent))
            return node;
    }
}

/* Finds or makes the node for `timer` under the current one; NULL when memory runs out. The caller
 * makes it current. */
struct rtt_node *rtt_descend(struct rtt_record *record, int timer);

/* Makes the current node's parent current. */
void rtt_ascend(struct rtt_record *record);

#endif
