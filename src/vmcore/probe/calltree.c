/* The tree is bounded. A path that does not fit gets a spilled node, which lives only while its
 * zone is open. When that ends, the node's time goes to the rows of the timers that it counted for,
 * and to its parent as "folded", so the flat figures stay exact. */
#include "probe/calltree.h"

#include "probe/row.h"

#include <errno.h>

enum { CALLTREE_MAX_DEPTH = 128, CALLTREE_MAX_PATHS = 1 << 24 };

static atomic_int calltree_path_limit = 4096;

int rt_timing_limit_paths(int paths)
{
    if (paths < 0 || paths > CALLTREE_MAX_PATHS)
        return rtt_fail(EINVAL);
    RTT_PUT(calltree_path_limit, paths);
    return 0;
}

void rtt_plant_tree(struct rtt_record *record, struct rtt_node **first_slots)
{
    record->slots = first_slots;
    record->slot_mask = RTT_FIRST_SLOTS - 1;
    record->last_node = &record->root;
    RTT_PUT(record->root.timer, -1);
    RTT_PUT(record->current, &record->root);
    RTT_PUT(record->node_count, 1);
}

static bool calltree_is_share_of(int timer, int total)
{
    while (timer != total && timer != RT_TIMING_NO_TOTAL)
        timer = rtt_timer(timer)->total;
    return timer == total;
}

/* Works out, once for the path, which figures its time counts for. */
static void calltree_place(struct rtt_node *node, struct rtt_node *parent, int timer)
{
    int family = rtt_timer(timer)->family;
    uint64_t family_bit = (uint64_t)1 << family % 64;
    int previous_holder = -1;
    bool outermost = true;
    for (const struct rtt_node *above = parent; outermost && above->open_families & family_bit;
         above = RTT_GET(above->parent)) {
        int other = RTT_GET(above->timer);
        if (previous_holder < 0 && rtt_timer(other)->family == family)
            previous_holder = RTT_GET(above->holder);
        outermost = other != timer;
    }
    /* Opening a total again takes nothing from the row of it that is open. */
    bool holds = previous_holder < 0 || !calltree_is_share_of(previous_holder, timer);
    RTT_PUT(node->holder, holds ? timer : previous_holder);
    RTT_PUT(node->previous_holder, previous_holder);
    RTT_PUT(node->outermost, outermost);
    RTT_PUT(node->timer, timer);
    RTT_PUT(node->parent, parent);
    node->depth = parent->depth + 1;
    node->open_families = parent->open_families | family_bit;
}

static void calltree_index(struct rtt_record *record, struct rtt_node *node)
{
    unsigned slot = RTT_GET(node->parent)->salt + (unsigned)RTT_GET(node->timer);
    while (record->slots[slot & record->slot_mask])
        slot += RTT_PROBE_STEP;
    record->slots[slot & record->slot_mask] = node;
}

static bool calltree_grow_slots(struct rtt_record *record)
{
    size_t count = 2 * ((size_t)record->slot_mask + 1);
    struct rtt_node **slots = rtt_record_alloc(record, count * sizeof *slots);
    if (!slots)
        return false;
    record->slots = slots;
    record->slot_mask = (unsigned)count - 1;
    for (struct rtt_node *node = RTT_GET(record->root.next); node; node = RTT_GET(node->next))
        calltree_index(record, node);
    return true;
}

static struct rtt_node *calltree_add(struct rtt_record *record, struct rtt_node *parent, int timer)
{
    int id = RTT_GET(record->node_count);
    if ((unsigned)id > record->slot_mask / 3 && !calltree_grow_slots(record))
        return NULL;
    struct rtt_node *node = rtt_record_alloc(record, sizeof *node);
    if (!node)
        return NULL;
    calltree_place(node, parent, timer);
    node->id = id;
    node->salt = (unsigned)id * 2654435761U >> 7;
    calltree_index(record, node);
    RTT_PUT(record->last_node->next, node);
    record->last_node = node;
    RTT_PUT(record->node_count, id + 1);
    return node;
}

static struct rtt_spill *calltree_spill_of(const struct rtt_record *record, int timer)
{
    return RTT_GET(rtt_find_row(record, timer)->spill);
}

static bool calltree_prepare_spill(struct rtt_record *record, int timer)
{
    struct rtt_row *row = rtt_row(record, timer);
    if (row && !RTT_GET(row->spill))
        RTT_PUT(row->spill, rtt_record_alloc(record, sizeof(struct rtt_spill)));
    return row && RTT_GET(row->spill);
}

static struct rtt_node *calltree_add_spilled(struct rtt_record *record, struct rtt_node *parent,
                                             int timer)
{
    if (!RTT_GET(record->spilled))
        RTT_PUT(record->spilled, rtt_record_alloc(record, RTT_STACK_FRAMES * sizeof *parent));
    if (!RTT_GET(record->spilled))
        return NULL;
    int count = RTT_GET(record->spilled_count);
    struct rtt_node *node = &RTT_GET(record->spilled)[count];
    node->spilled = true;
    calltree_place(node, parent, timer);
    int previous_holder = RTT_GET(node->previous_holder);
    if (!calltree_prepare_spill(record, timer) ||
        (previous_holder >= 0 && !calltree_prepare_spill(record, previous_holder)))
        return NULL;
    RTT_PUT(record->spilled_count, count + 1);
    return node;
}

struct rtt_node *rtt_descend(struct rtt_record *record, int timer)
{
    struct rtt_node *parent = RTT_GET(record->current);
    if (parent->spilled || parent->depth >= CALLTREE_MAX_DEPTH)
        return calltree_add_spilled(record, parent, timer);
    struct rtt_node *node = rtt_find_child(record, parent, timer);
    if (node)
        return node;

    /* A timer's first path is free: it takes no more memory than its spilled figures would. */
    uint8_t *paths = &record->tables->has_path[timer / 8], bit = 1 << timer % 8;
    bool is_repeat = *paths & bit;
    if (is_repeat && record->repeat_paths >= RTT_GET(calltree_path_limit))
        return calltree_add_spilled(record, parent, timer);
    node = calltree_add(record, parent, timer);
    if (node) {
        record->repeat_paths += is_repeat;
        *paths |= bit;
    }
    return node;
}

static int64_t calltree_drain(rtt_cell *cell)
{
    int64_t value = RTT_GET(*cell);
    RTT_PUT(*cell, 0);
    return value;
}

static void calltree_fold(struct rtt_record *record, struct rtt_node *node, struct rtt_node *parent)
{
    int timer = RTT_GET(node->timer), previous_holder = RTT_GET(node->previous_holder);
    struct rtt_spill *spill = calltree_spill_of(record, timer);
    int64_t total_ns = RTT_GET(node->self[RTT_CPU]) + calltree_drain(&node->folded_ns);
    int64_t wait_ns = RTT_GET(node->self[RTT_WAIT]) + calltree_drain(&node->folded_wait_ns);
    int64_t count = calltree_drain(&node->count);
    for (int charge = 0; charge < RTT_CHARGES; charge++)
        rtt_bump(&spill->self[charge], calltree_drain(&node->self[charge]));
    rtt_bump(&spill->count, count);
    rtt_raise(&rtt_find_row(record, timer)->longest_ns, calltree_drain(&node->longest_ns));
    if (RTT_GET(node->outermost)) {
        rtt_bump(&spill->total_ns, total_ns);
        rtt_bump(&spill->total_wait_ns, wait_ns);
    }
    rtt_bump(&calltree_spill_of(record, RTT_GET(node->holder))->held_ns, total_ns);
    if (previous_holder >= 0)
        rtt_bump(&calltree_spill_of(record, previous_holder)->held_ns, -total_ns);
    rtt_bump(&parent->folded_ns, total_ns);
    rtt_bump(&parent->folded_wait_ns, wait_ns);
    rtt_bump(&parent->folded_count, count + calltree_drain(&node->folded_count));
}

void rtt_ascend(struct rtt_record *record)
{
    struct rtt_node *node = RTT_GET(record->current), *parent = RTT_GET(node->parent);
    RTT_PUT(record->current, parent);
    if (!node->spilled)
        return;
    rtt_turn_version(&record->spill_version);
    calltree_fold(record, node, parent);
    RTT_PUT(record->spilled_count, RTT_GET(record->spilled_count) - 1);
    rtt_turn_version(&record->spill_version);
}
