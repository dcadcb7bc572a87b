/* The row "register allocation": linear scan over intervals with holes.
 *
 * A value keeps one home for its whole life, so no edge needs moves. Since no register survives a
 * call, a value that would be saved and restored more often than it is used stays in the frame.
 * When registers run out, those that gain least for their length give way. */
#include "jit/compilation.h"
#include "jit/intervals.h"
#include "jit/x86_64/abi.h"

#include <math.h>

/* A register is shared by at most this many unfinished intervals, which keeps the scan linear. */
#define MAX_TENANTS 16

struct candidate {
    struct interval *interval;
    const struct range *range; /* The first that the scan has not left behind. */
    double priority;
    struct candidate *next_starting; /* At the same position. */
    struct candidate *next_ending;
};

struct tenants {
    struct candidate *items[MAX_TENANTS];
    unsigned count;
};

struct allocator {
    struct compilation *unit;
    struct candidate **starting; /* By position. */
    struct candidate **ending;
    struct tenants tenants[REGISTER_COUNT];
};

/* The memory accesses that a register would spare, less those that it would cost at calls. */
static double gain(const struct interval *interval)
{
    double saves = fmin(interval->definition_weight, interval->call_weight);
    return interval->use_weight + interval->definition_weight - saves - interval->call_weight;
}

static void sort_intervals(struct allocator *allocator, const struct lifetimes *lifetimes)
{
    struct graph *graph = &allocator->unit->graph;
    allocator->starting = ARENA_NEW(&graph->arena, struct candidate *, lifetimes->position_count);
    allocator->ending = ARENA_NEW(&graph->arena, struct candidate *, lifetimes->position_count + 1);
    for (uint32_t i = 0; i < graph->values.count; i++) {
        struct interval *interval = &lifetimes->intervals[i];
        if (!interval->ranges)
            continue;
        uint32_t start = interval->ranges->from;
        struct candidate *candidate = ARENA_NEW(&graph->arena, struct candidate, 1);
        *candidate = (struct candidate){
            interval, interval->ranges, gain(interval) / sqrt(interval->end - start),
            allocator->starting[start], allocator->ending[interval->end]};
        allocator->starting[start] = allocator->ending[interval->end] = candidate;
    }
}

static bool overlap(const struct range *a, const struct range *b)
{
    while (a && b) {
        if (a->to <= b->from)
            a = a->next;
        else if (b->to <= a->from)
            b = b->next;
        else
            return true;
    }
    return false;
}

/* What it would cost to clear a register for the newcomer. It forgets the tenants that are over. */
static double eviction_cost(struct tenants *tenants, const struct candidate *newcomer)
{
    double cost = 0;
    for (unsigned i = tenants->count; i--;) {
        struct candidate *tenant = tenants->items[i];
        while (tenant->range && tenant->range->to <= newcomer->range->from)
            tenant->range = tenant->range->next;
        if (!tenant->range)
            tenants->items[i] = tenants->items[--tenants->count];
        else if (overlap(tenant->range, newcomer->range))
            cost += tenant->priority;
    }
    return tenants->count < MAX_TENANTS ? cost : INFINITY;
}

static void move_in(struct allocator *allocator, struct candidate *newcomer, int reg)
{
    struct tenants *tenants = &allocator->tenants[reg];
    for (unsigned i = tenants->count; i--;) {
        if (overlap(tenants->items[i]->range, newcomer->range)) {
            tenants->items[i]->interval->value->reg = NO_REGISTER;
            tenants->items[i] = tenants->items[--tenants->count];
        }
    }
    tenants->items[tenants->count++] = newcomer;
    newcomer->interval->value->reg = (int8_t)reg;
}

static void choose_register(struct allocator *allocator, struct candidate *newcomer)
{
    const struct interval *interval = newcomer->interval;
    uint32_t usable =
        ir_is_floating(interval->value->kind) ? FLOATING_REGISTERS : GENERAL_REGISTERS;
    const int wishes[] = {interval->preferred_register,
                          interval->relative ? interval->relative->reg : NO_REGISTER};
    for (unsigned i = 0; i < 2; i++) {
        if (wishes[i] != NO_REGISTER && (usable >> wishes[i] & 1) &&
            eviction_cost(&allocator->tenants[wishes[i]], newcomer) == 0) {
            move_in(allocator, newcomer, wishes[i]);
            return;
        }
    }

    /* From the top down, which leaves the argument registers for last. */
    int best = NO_REGISTER;
    double lowest = newcomer->priority;
    for (int reg = REGISTER_COUNT - 1; reg >= 0 && lowest > 0; reg--) {
        double cost =
            usable >> reg & 1 ? eviction_cost(&allocator->tenants[reg], newcomer) : INFINITY;
        if (cost < lowest) {
            best = reg;
            lowest = cost;
        }
    }
    if (best != NO_REGISTER)
        move_in(allocator, newcomer, best);
}

static void place_pinned_values(struct compilation *unit)
{
    VECTOR_EACH(value, unit->graph.values) {
        if ((*value)->is_pinned && (*value)->kind == KIND_REF)
            (*value)->slot = (int32_t)unit->frame_slots++;
    }
    unit->pinned_roots = unit->frame_slots;
    VECTOR_EACH(value, unit->graph.values) {
        if ((*value)->is_pinned && (*value)->kind != KIND_REF)
            (*value)->slot = (int32_t)unit->frame_slots++;
    }
}

/* A second scan, in which a slot is free again once its interval has ended. */
static void assign_slots(struct allocator *allocator, uint32_t position_count)
{
    struct compilation *unit = allocator->unit;
    VECTOR(int32_t) free_slots = {0};
    for (uint32_t position = 0; position < position_count; position++) {
        for (const struct candidate *each = allocator->ending[position]; each;
             each = each->next_ending) {
            if (each->interval->value->slot != NO_SLOT)
                VECTOR_ADD(&unit->graph.arena, free_slots, each->interval->value->slot);
        }
        for (const struct candidate *each = allocator->starting[position]; each;
             each = each->next_starting) {
            const struct interval *interval = each->interval;
            struct ir_value *value = interval->value;
            if (value->reg != NO_REGISTER && !interval->needs_slot)
                continue;
            value->slot = free_slots.count ? VECTOR_POP(free_slots) : (int32_t)unit->frame_slots++;
            value->is_saved_when_defined =
                value->reg != NO_REGISTER && interval->definition_weight <= interval->call_weight;
        }
    }
}

bool jit_allocate_registers(struct compilation *unit)
{
    struct allocator allocator = {.unit = unit};
    struct lifetimes lifetimes = find_lifetimes(&unit->graph);
    sort_intervals(&allocator, &lifetimes);
    for (uint32_t position = 0; position < lifetimes.position_count; position++) {
        for (struct candidate *each = allocator.starting[position]; each;
             each = each->next_starting) {
            if (each->priority > 0)
                choose_register(&allocator, each);
        }
    }

    place_pinned_values(unit);
    assign_slots(&allocator, lifetimes.position_count);

    /* An even number of slots keeps the stack aligned to 16 bytes. */
    unit->frame_slots += lifetimes.argument_slots;
    unit->frame_slots += unit->frame_slots % 2;
    return true;
}
