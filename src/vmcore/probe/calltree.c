#include "probe/calltree.h"

#include "probe/record.h"

#include <errno.h>

enum { CALLTREE_FIRST_SLOTS = 256, CALLTREE_MAX_DEPTH = 128, CALLTREE_MAX_PATHS = 1 << 24 };

static atomic_int calltree_path_limit = 4096;

int rt_timing_limit_paths(int paths)
{
    if (paths < 0 || paths > CALLTREE_MAX_PATHS)
        return rtt_fail(EINVAL);
    RTT_PUT(calltree_path_limit, paths);
    return 0;
}

bool rtt_plant_tree(struct rtt_record *record)
{
    struct calltree_seed {
        struct rtt_node root, *slots[CALLTREE_FIRST_SLOTS];
    } *seed = rtt_record_alloc(record, sizeof *seed);
    if (!seed)
        return false;
    seed->root.timer = -1;
    record->tree = (struct rtt_tree){.current = &seed->root,
                                     .slots = seed->slots,
                                     .slot_mask = CALLTREE_FIRST_SLOTS - 1,
                                     .root = &seed->root,
                                     .newest = &seed->root};
    return true;
}

static bool calltree_is_share_of(int timer, int total)
{
    while (timer != total && timer != RT_TIMING_NO_TOTAL)
        timer = rtt_timer(timer)->total;
    return timer == total;
}

static struct rtt_credit calltree_credit(const struct rtt_credit *parent, int timer)
{
    int family = rtt_timer(timer)->family;
    uint64_t family_bit = (uint64_t)1 << family % 64;
    struct rtt_credit credit = {.above = parent,
                                .families = parent->families | family_bit,
                                .timer = timer,
                                .holder_above = -1,
                                .depth = parent->depth + 1,
                                .is_outermost = true};
    for (const struct rtt_credit *above = parent;
         credit.is_outermost && above->families & family_bit; above = above->above) {
        if (credit.holder_above < 0 && rtt_timer(above->timer)->family == family)
            credit.holder_above = above->holder;
        credit.is_outermost = above->timer != timer;
    }
    /* Opening a total again takes nothing from the row of it that is open. */
    bool holds = credit.holder_above < 0 || !calltree_is_share_of(credit.holder_above, timer);
    credit.holder = holds ? timer : credit.holder_above;
    return credit;
}

static void calltree_index(struct rtt_node **slots, unsigned mask, struct rtt_node *node)
{
    unsigned slot = node->parent->salt + (unsigned)node->timer;
    while (slots[slot & mask])
        slot += RTT_SLOT_STEP;
    slots[slot & mask] = node;
}

/* A node that a jump keeps out of the slots is only made again, and snapshots add the two. */
static bool calltree_grow_slots(struct rtt_record *record)
{
    struct rtt_tree *tree = &record->tree;
    unsigned mask = 2 * tree->slot_mask + 1;
    struct rtt_node **slots = rtt_record_alloc(record, ((size_t)mask + 1) * sizeof *slots);
    if (!slots)
        return false;
    for (struct rtt_node *node = RTT_GET(tree->newest); node; node = node->older)
        if (node->parent)
            calltree_index(slots, mask, node);
    RTT_IN_ORDER();
    tree->slots = slots;
    RTT_IN_ORDER();
    tree->slot_mask = mask;
    return true;
}

/* With no parent, it is a spill node. */
static struct rtt_node *calltree_add(struct rtt_record *record, struct rtt_node *parent, int timer)
{
    struct rtt_tree *tree = &record->tree;
    struct rtt_node *older = RTT_GET(tree->newest);
    if ((unsigned)older->id >= tree->slot_mask / 3 && !calltree_grow_slots(record))
        return NULL;
    struct rtt_node *node = rtt_record_alloc(record, sizeof *node);
    if (!node)
        return NULL;
    node->parent = parent;
    node->timer = timer;
    node->older = older;
    node->id = older->id + 1;
    node->salt = (unsigned)node->id * 2654435761U >> 7;
    if (parent)
        node->credit = calltree_credit(&parent->credit, timer);
    RTT_PUT(tree->newest, node);
    RTT_IN_ORDER();
    if (parent)
        calltree_index(tree->slots, tree->slot_mask, node);
    return node;
}

static bool calltree_need_held_meter(struct rtt_record *record, int timer)
{
    struct rtt_row *row = rtt_row(record, timer);
    return row && rtt_need_meter(record, &row->spilled_held);
}

static struct rtt_node *calltree_spill(struct rtt_record *record, struct rtt_frame *frame,
                                       int timer)
{
    const struct rtt_frame *below = frame->below;
    if (rtt_is_spill_node(below->node)) {
        below = rtt_innermost_timed(frame->below);
        frame->anchor = below->anchor;
        frame->credit = calltree_credit(&below->credit, timer);
    } else {
        frame->anchor = below->node;
        frame->credit = calltree_credit(&below->node->credit, timer);
    }
    const struct rtt_credit *credit = &frame->credit;
    struct rtt_row *row = rtt_row(record, timer);
    if (!row || !rtt_need_meter(record, &row->spilled_total) ||
        !rtt_need_meter(record, &frame->anchor->folded) ||
        !calltree_need_held_meter(record, credit->holder) ||
        (credit->holder_above >= 0 && !calltree_need_held_meter(record, credit->holder_above)))
        return NULL;
    if (!row->spill_node)
        row->spill_node = calltree_add(record, NULL, timer);
    return row->spill_node;
}

struct rtt_node *rtt_descend(struct rtt_record *record, struct rtt_frame *frame)
{
    int timer = rtt_frame_timer(frame);
    struct rtt_node *parent = frame->below->node;
    if (rtt_is_spill_node(parent) || parent->credit.depth >= CALLTREE_MAX_DEPTH)
        return calltree_spill(record, frame, timer);
    struct rtt_node *node = rtt_find_child(&record->tree, parent, timer);
    if (node)
        return node;

    /* A timer's first path is free: it takes no more memory than its spill node would. */
    bool is_repeat = rtt_mark_has_path(record, timer);
    if (is_repeat && record->tree.repeat_paths >= RTT_GET(calltree_path_limit))
        return calltree_spill(record, frame, timer);
    record->tree.repeat_paths += is_repeat;
    return calltree_add(record, parent, timer);
}

void rtt_weigh_spill(const struct rtt_record *record, const struct rtt_frame *frame, int change)
{
    const struct rtt_credit *credit = &frame->credit;
    const struct rtt_rows *rows = &record->rows;
    if (credit->above == &frame->anchor->credit)
        rtt_weigh_meter(record, RTT_GET(frame->anchor->folded), change);
    if (credit->is_outermost)
        rtt_weigh_meter(record, RTT_GET(rtt_find_row(rows, credit->timer)->spilled_total), change);
    if (credit->holder == credit->holder_above)
        return;
    rtt_weigh_meter(record, RTT_GET(rtt_find_row(rows, credit->holder)->spilled_held), change);
    if (credit->holder_above >= 0)
        rtt_weigh_meter(record, RTT_GET(rtt_find_row(rows, credit->holder_above)->spilled_held),
                        -change);
}
