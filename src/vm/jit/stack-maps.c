/* The row "replacement point generation": at each instruction that may call, which registers must
 * be put into the frame, and which slots then hold references for the collector. */
#include "jit/compilation.h"

struct mapper {
    struct compilation *unit;
    value_vector live;             /* With room for every value. */
    uint32_t *place;               /* By value: one more than its index in `live`, or 0. */
    const struct ir_block **guard; /* By value: the last block whose handlers need it. */
    uint32_t last_roots;
    struct stack_map *unchanged; /* The map of `live`, if that has not changed since. */
};

static void add_live(struct mapper *mapper, struct ir_value *value)
{
    /* A value without a slot is a constant, or never lives through a call. */
    if (value->is_pinned || value->slot == NO_SLOT || mapper->place[value->id])
        return;
    mapper->live.items[mapper->live.count++] = value;
    mapper->place[value->id] = mapper->live.count;
    mapper->unchanged = NULL;
}

static void remove_live(struct mapper *mapper, const struct ir_value *value)
{
    uint32_t place = mapper->place[value->id];
    if (!place)
        return;
    struct ir_value *last = VECTOR_POP(mapper->live);
    mapper->live.items[place - 1] = last;
    mapper->place[last->id] = place;
    mapper->place[value->id] = 0;
    mapper->unchanged = NULL;
}

/* Lists the live references, and the arguments of a call to C, which stay in the frame. A list that
 * equals the one before it is shared. */
static uint32_t list_roots(struct mapper *mapper, const struct ir_insn *c_call)
{
    struct compilation *unit = mapper->unit;
    uint32_t start = unit->roots.count;
    VECTOR_ADD(&unit->graph.arena, unit->roots, 0);
    for (uint32_t i = 0; i < mapper->live.count; i++) {
        if (mapper->live.items[i]->kind == KIND_REF)
            VECTOR_ADD(&unit->graph.arena, unit->roots, mapper->live.items[i]->slot);
    }
    for (unsigned i = 0; c_call && i < c_call->operand_count; i++) {
        if (c_call->operands[i]->kind == KIND_REF)
            VECTOR_ADD(&unit->graph.arena, unit->roots, unit->frame_slots - 1 - i);
    }

    uint32_t *lists = unit->roots.items;
    uint32_t length = unit->roots.count - start;
    lists[start] = length - 1;
    if (start > 0 && memcmp(lists + mapper->last_roots, lists + start, length * sizeof *lists) == 0)
        unit->roots.count = start;
    else
        mapper->last_roots = start;
    return mapper->last_roots;
}

static struct stack_map *map_live(struct mapper *mapper, const struct ir_insn *c_call)
{
    if (mapper->unchanged && !c_call)
        return mapper->unchanged;
    struct arena *arena = &mapper->unit->graph.arena;
    struct stack_map *map = ARENA_NEW(arena, struct stack_map, 1);
    for (uint32_t i = 0; i < mapper->live.count; i++) {
        if (mapper->live.items[i]->reg != NO_REGISTER)
            VECTOR_ADD(arena, map->saved, mapper->live.items[i]);
    }
    map->roots = list_roots(mapper, c_call);
    mapper->unchanged = c_call ? NULL : map;
    return map;
}

static void map_block(struct mapper *mapper, struct ir_block *block)
{
    while (mapper->live.count)
        mapper->place[VECTOR_POP(mapper->live)->id] = 0;
    mapper->unchanged = NULL;
    VECTOR_EACH(landing, block->landings) {
        VECTOR_EACH(value, (*landing)->live_in) {
            add_live(mapper, *value);
            mapper->guard[(*value)->id] = block;
        }
    }

    /* After an instruction that only throws, nothing matters but what the handlers need. */
    struct stack_map *for_handlers = map_live(mapper, NULL);
    VECTOR_EACH(successor, block->successors) {
        VECTOR_EACH(value, (*successor)->live_in)
            add_live(mapper, *value);
    }

    EACH_INSN_BACKWARDS(insn, block) {
        if (ir_is_tracked(insn->result) && mapper->guard[insn->result->id] != block)
            remove_live(mapper, insn->result);
        if (ir_traits[insn->op] & THROWS)
            insn->map = for_handlers;
        else if (ir_traits[insn->op] & (SLOW | CALLS))
            insn->map = map_live(mapper, insn->op == IR_CALL_C ? insn : NULL);
        for (unsigned i = 0; i < insn->operand_count; i++)
            add_live(mapper, insn->operands[i]);
    }
}

bool jit_map_stack(struct compilation *unit)
{
    struct graph *graph = &unit->graph;
    struct mapper mapper = {
        .unit = unit,
        .live.items = ARENA_NEW(&graph->arena, struct ir_value *, graph->values.count),
        .place = ARENA_NEW(&graph->arena, uint32_t, graph->values.count),
        .guard = ARENA_NEW(&graph->arena, const struct ir_block *, graph->values.count),
    };
    EACH_BLOCK(block, graph)
        map_block(&mapper, block);
    return true;
}
