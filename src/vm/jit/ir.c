#include "jit/ir.h"

#define IR_OP_TRAITS(name, traits) traits,
const uint8_t ir_traits[IR_OP_COUNT] = {IR_OPS(IR_OP_TRAITS)};

static struct ir_value *homeless_value(struct graph *graph, enum ir_kind kind)
{
    struct ir_value *value = ARENA_NEW(&graph->arena, struct ir_value, 1);
    value->kind = kind;
    value->reg = NO_REGISTER;
    value->slot = NO_SLOT;
    return value;
}

struct ir_value *ir_new_value(struct graph *graph, enum ir_kind kind)
{
    struct ir_value *value = homeless_value(graph, kind);
    value->id = graph->values.count;
    VECTOR_ADD(&graph->arena, graph->values, value);
    return value;
}

struct ir_value *ir_constant(struct graph *graph, enum ir_kind kind, int64_t bits)
{
    struct ir_value *value = homeless_value(graph, kind);
    value->is_constant = true;
    value->bits = bits;
    if (kind == KIND_INT)
        value->bits = (int32_t)bits;
    if (kind == KIND_FLOAT)
        value->bits = (uint32_t)bits;
    return value;
}

struct ir_insn *ir_new_insn(struct graph *graph, enum ir_op op, unsigned operand_count)
{
    struct ir_insn *insn =
        arena_alloc(&graph->arena, sizeof *insn + operand_count * sizeof *insn->operands);
    insn->op = op;
    insn->operand_count = operand_count;
    insn->operands = (struct ir_value **)(insn + 1);
    return insn;
}

struct ir_insn *ir_new_move(struct graph *graph, struct ir_value *to, struct ir_value *from)
{
    struct ir_insn *move = ir_new_insn(graph, IR_MOVE, 1);
    move->result = to;
    move->operands[0] = from;
    return move;
}

struct ir_block *ir_new_block(struct graph *graph, struct ir_block *after)
{
    struct ir_block *block = ARENA_NEW(&graph->arena, struct ir_block, 1);
    struct ir_block **place = after ? &after->next : &graph->entry;
    block->id = graph->block_count++;
    block->next = *place;
    *place = block;
    return block;
}

void ir_insert(struct ir_block *block, struct ir_insn *before, struct ir_insn *insn)
{
    insn->next = before;
    insn->previous = before ? before->previous : block->last;
    *(insn->previous ? &insn->previous->next : &block->first) = insn;
    *(before ? &before->previous : &block->last) = insn;
}

void ir_remove(struct ir_block *block, struct ir_insn *insn)
{
    *(insn->previous ? &insn->previous->next : &block->first) = insn->next;
    *(insn->next ? &insn->next->previous : &block->last) = insn->previous;
}

static void follow_edges(struct graph *graph, struct ir_block *from, const block_vector *edges,
                         block_vector *pending)
{
    VECTOR_EACH(to, *edges) {
        block_vector *predecessors = &(*to)->predecessors;
        if (predecessors->count == 0 || predecessors->items[predecessors->count - 1] != from)
            VECTOR_ADD(&graph->arena, *predecessors, from);
        if (!(*to)->is_reachable)
            VECTOR_ADD(&graph->arena, *pending, *to);
        (*to)->is_reachable = true;
    }
}

void ir_connect_blocks(struct graph *graph)
{
    EACH_BLOCK(block, graph) {
        block->is_reachable = block == graph->entry;
        block->predecessors.count = 0;
    }

    block_vector pending = {0};
    VECTOR_ADD(&graph->arena, pending, graph->entry);
    while (pending.count) {
        struct ir_block *block = VECTOR_POP(pending);
        follow_edges(graph, block, &block->successors, &pending);
        follow_edges(graph, block, &block->landings, &pending);
    }

    EACH_BLOCK(block, graph) {
        while (block->next && !block->next->is_reachable)
            block->next = block->next->next;
    }
}

block_vector ir_list_blocks(struct graph *graph)
{
    block_vector blocks = {0};
    EACH_BLOCK(block, graph)
        VECTOR_ADD(&graph->arena, blocks, block);
    return blocks;
}

void ir_count_references(struct graph *graph)
{
    VECTOR_EACH(value, graph->values)
        (*value)->definition_count = (*value)->use_count = 0;

    EACH_BLOCK(block, graph) {
        EACH_INSN(insn, block) {
            for (unsigned i = 0; i < insn->operand_count; i++)
                insn->operands[i]->use_count++;
            if (insn->result) {
                insn->result->definition_count++;
                insn->result->definition = insn;
            }
        }
    }
}

enum ir_kind ir_kind_of(enum type_kind type)
{
    switch (type) {
    case TYPE_LONG:
        return KIND_LONG;
    case TYPE_FLOAT:
        return KIND_FLOAT;
    case TYPE_DOUBLE:
        return KIND_DOUBLE;
    case TYPE_REFERENCE:
        return KIND_REF;
    default:
        return KIND_INT;
    }
}

unsigned ir_argument_count(const struct method *method)
{
    return method->type->parameter_count + !(method->flags & ACC_STATIC);
}

enum ir_kind ir_argument_kind(const struct method *method, unsigned index)
{
    unsigned first = !(method->flags & ACC_STATIC);
    return index < first ? KIND_REF : ir_kind_of(method->type->parameters[index - first].kind);
}

enum ir_condition ir_mirror(enum ir_condition condition)
{
    static const enum ir_condition mirrored[] = {COND_EQ, COND_NE, COND_GT,
                                                 COND_LE, COND_LT, COND_GE};
    return mirrored[condition];
}
