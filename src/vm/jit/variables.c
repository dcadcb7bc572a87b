#include "jit/variables.h"

/* A web is a set of definitions and the uses that they reach. Its nodes are the definitions of a
 * variable, and the variable at the start of each block where it is live. */
struct webs {
    struct graph *graph;
    uint32_t *parent;           /* By node: a forest, for union and find. */
    uint32_t *first_node;       /* By block: that of its first live variable. */
    uint32_t *current;          /* By value: its node at the point that a walk has come to. */
    struct ir_block **guard;    /* By value: the last block whose handlers need it. */
    struct ir_value **value_of; /* By root node. */
    uint32_t next_node;
};

static bool is_split(const struct ir_value *value)
{
    return ir_is_tracked(value) && value->is_variable;
}

static uint32_t find_root(struct webs *webs, uint32_t node)
{
    uint32_t *parent = webs->parent;
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

static void flow_into(struct webs *webs, const block_vector *targets)
{
    VECTOR_EACH(target, *targets) {
        for (uint32_t i = 0; i < (*target)->live_in.count; i++) {
            const struct ir_value *value = (*target)->live_in.items[i];
            if (is_split(value))
                webs->parent[find_root(webs, webs->first_node[(*target)->id] + i)] =
                    find_root(webs, webs->current[value->id]);
        }
    }
}

static void enter_block(struct webs *webs, struct ir_block *block)
{
    for (uint32_t i = 0; i < block->live_in.count; i++)
        webs->current[block->live_in.items[i]->id] = webs->first_node[block->id] + i;
    VECTOR_EACH(landing, block->landings) {
        VECTOR_EACH(value, (*landing)->live_in)
            webs->guard[(*value)->id] = block;
    }
}

/* A handler may see any definition in the block, so those of what it needs stay in one web. */
static bool starts_node(const struct webs *webs, const struct ir_block *block,
                        const struct ir_value *result)
{
    return is_split(result) && webs->guard[result->id] != block;
}

static void join_webs(struct webs *webs, struct ir_block *block)
{
    enter_block(webs, block);
    flow_into(webs, &block->landings);
    EACH_INSN(insn, block) {
        if (starts_node(webs, block, insn->result))
            webs->current[insn->result->id] = webs->next_node++;
    }
    flow_into(webs, &block->successors);
}

static struct ir_value *renamed(struct webs *webs, struct ir_value *variable)
{
    if (!is_split(variable))
        return variable;
    struct ir_value **value = &webs->value_of[find_root(webs, webs->current[variable->id])];
    if (!*value)
        *value = ir_new_value(webs->graph, variable->kind);
    return *value;
}

static void rename_block(struct webs *webs, struct ir_block *block)
{
    enter_block(webs, block);
    EACH_INSN(insn, block) {
        for (unsigned i = 0; i < insn->operand_count; i++)
            insn->operands[i] = renamed(webs, insn->operands[i]);
        if (starts_node(webs, block, insn->result))
            webs->current[insn->result->id] = webs->next_node++;
        insn->result = renamed(webs, insn->result);
    }
}

/* Verified code sets what it reads. But a path through a subroutine or a handler that cannot be
 * taken may say otherwise, and the collector must not find garbage then. */
static void zero_what_is_unset(struct webs *webs)
{
    struct graph *graph = webs->graph;
    struct ir_insn *body = graph->entry->first;
    while (body->op == IR_PARAMETER)
        body = body->next;

    enter_block(webs, graph->entry);
    VECTOR_EACH(value, graph->entry->live_in) {
        struct ir_value *zero = ir_constant(graph, (*value)->kind, 0);
        ir_insert(graph->entry, body, ir_new_move(graph, renamed(webs, *value), zero));
    }
    VECTOR_EACH(value, graph->values) {
        if ((*value)->is_pinned && (*value)->kind == KIND_REF)
            ir_insert(graph->entry, body,
                      ir_new_move(graph, *value, ir_constant(graph, KIND_REF, 0)));
    }
}

void split_variables(struct graph *graph)
{
    ir_find_liveness(graph);
    struct webs webs = {
        .graph = graph,
        .first_node = ARENA_NEW(&graph->arena, uint32_t, graph->block_count),
        .current = ARENA_NEW(&graph->arena, uint32_t, graph->values.count),
        .guard = ARENA_NEW(&graph->arena, struct ir_block *, graph->values.count),
    };
    uint32_t live_count = 0;
    uint32_t definition_count = 0;
    EACH_BLOCK(block, graph) {
        webs.first_node[block->id] = live_count;
        live_count += block->live_in.count;
        EACH_INSN(insn, block)
            definition_count += is_split(insn->result);
    }
    uint32_t node_count = live_count + definition_count;
    webs.parent = ARENA_NEW(&graph->arena, uint32_t, node_count);
    webs.value_of = ARENA_NEW(&graph->arena, struct ir_value *, node_count);
    for (uint32_t node = 0; node < node_count; node++)
        webs.parent[node] = node;

    /* Both walks meet the definitions in the same order, and so give them the same nodes. */
    webs.next_node = live_count;
    EACH_BLOCK(block, graph)
        join_webs(&webs, block);
    webs.next_node = live_count;
    EACH_BLOCK(block, graph)
        rename_block(&webs, block);
    zero_what_is_unset(&webs);
}

/* If both have one definition, the original's dominates the copy's, which dominates the use. So the
 * original cannot be defined anew between the copy and the use. */
static struct ir_value *original_of(struct ir_value *value)
{
    for (struct ir_insn *move; (move = ir_sole_definition(value)) && move->op == IR_MOVE;) {
        struct ir_value *source = move->operands[0];
        if (!source->is_constant && !ir_sole_definition(source))
            break;
        value = source;
    }
    return value;
}

void propagate_copies(struct graph *graph)
{
    ir_count_references(graph);
    EACH_BLOCK(block, graph) {
        EACH_INSN(insn, block) {
            for (unsigned i = 0; i < insn->operand_count; i++)
                insn->operands[i] = original_of(insn->operands[i]);
        }
    }
}

void remove_dead_code(struct graph *graph)
{
    ir_count_references(graph);
    for (block_vector blocks = ir_list_blocks(graph); blocks.count;) {
        struct ir_block *block = VECTOR_POP(blocks);
        EACH_INSN_BACKWARDS(insn, block) {
            if (!(ir_traits[insn->op] & PURE) || !ir_is_tracked(insn->result) ||
                insn->result->use_count)
                continue;
            ir_remove(block, insn);
            for (unsigned i = 0; i < insn->operand_count; i++)
                insn->operands[i]->use_count--;
        }
    }
}
