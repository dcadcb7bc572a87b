/* Liveness, one value at a time: from each use, walk backwards until a definition. Unlike iteration
 * over bit sets, this never looks at a block where the value is dead. */
#include "jit/ir.h"

struct occurrences {
    block_vector defined_in;
    block_vector needed_by; /* The blocks that use the value before they define it. */
};

static bool ends_with(const block_vector *blocks, const struct ir_block *block)
{
    return blocks->count && blocks->items[blocks->count - 1] == block;
}

static void note_occurrences(struct graph *graph, struct ir_block *block, struct occurrences *all)
{
    EACH_INSN(insn, block) {
        for (unsigned i = 0; i < insn->operand_count; i++) {
            if (!ir_is_tracked(insn->operands[i]))
                continue;
            struct occurrences *used = &all[insn->operands[i]->id];
            if (!ends_with(&used->defined_in, block) && !ends_with(&used->needed_by, block))
                VECTOR_ADD(&graph->arena, used->needed_by, block);
        }
        if (ir_is_tracked(insn->result) && !ends_with(&all[insn->result->id].defined_in, block))
            VECTOR_ADD(&graph->arena, all[insn->result->id].defined_in, block);
    }
}

/* `defines` holds, for each block, the latest value found to be defined there. */
static void spread(struct graph *graph, struct ir_value *value, struct occurrences *own,
                   const struct ir_value **defines)
{
    VECTOR_EACH(block, own->defined_in)
        defines[(*block)->id] = value;

    while (own->needed_by.count) {
        struct ir_block *block = VECTOR_POP(own->needed_by);
        if (block->live_in.count && block->live_in.items[block->live_in.count - 1] == value)
            continue;
        VECTOR_ADD(&graph->arena, block->live_in, value);

        /* An exception may leave a guarded block before its definition has run. */
        VECTOR_EACH(from, block->predecessors) {
            if (block->is_landing || defines[(*from)->id] != value)
                VECTOR_ADD(&graph->arena, own->needed_by, *from);
        }
    }
}

void ir_find_liveness(struct graph *graph)
{
    struct occurrences *all = ARENA_NEW(&graph->arena, struct occurrences, graph->values.count);
    EACH_BLOCK(block, graph) {
        block->live_in.count = 0;
        note_occurrences(graph, block, all);
    }

    const struct ir_value **defines =
        ARENA_NEW(&graph->arena, const struct ir_value *, graph->block_count);
    VECTOR_EACH(value, graph->values)
        spread(graph, *value, &all[(*value)->id], defines);
}
