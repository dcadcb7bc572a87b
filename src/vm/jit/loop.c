/* The row "loop": finds the loops, which tell the register allocator what is hot, puts a safepoint
 * in each, and removes the checks that their conditions make redundant. */
#include "jit/compilation.h"
#include "jit/facts.h"
#include "jit/variables.h"

struct node {
    struct ir_block *block;
    uint32_t number;          /* In the order of the depth-first search, from 1. */
    uint32_t last_descendant; /* The highest number below it in the search tree. */
    uint32_t next_edge;
    bool is_header;
    struct node *header;    /* Of the innermost loop around it, other than its own. */
    struct node *outermost; /* The same for the outermost loop found so far: a union-find link. */
};

typedef VECTOR(struct node *) node_vector;

struct search {
    struct graph *graph;
    struct node *nodes; /* By block. */
    node_vector preorder;
    node_vector postorder;
};

static struct ir_block *edge_target(const struct ir_block *block, uint32_t edge)
{
    if (edge < block->successors.count)
        return block->successors.items[edge];
    edge -= block->successors.count;
    return edge < block->landings.count ? block->landings.items[edge] : NULL;
}

static void discover(struct search *search, struct ir_block *block, node_vector *path)
{
    struct node *node = &search->nodes[block->id];
    node->block = block;
    VECTOR_ADD(&search->graph->arena, search->preorder, node);
    VECTOR_ADD(&search->graph->arena, *path, node);
    node->number = search->preorder.count;
}

static void number_blocks(struct search *search)
{
    node_vector path = {0};
    discover(search, search->graph->entry, &path);
    while (path.count) {
        struct node *node = path.items[path.count - 1];
        struct ir_block *target = edge_target(node->block, node->next_edge++);
        if (!target) {
            node->last_descendant = search->preorder.count;
            VECTOR_ADD(&search->graph->arena, search->postorder, node);
            path.count--;
        } else if (!search->nodes[target->id].number) {
            discover(search, target, &path);
        }
    }
}

static bool is_under(const struct node *node, const struct node *ancestor)
{
    return node->number >= ancestor->number && node->number <= ancestor->last_descendant;
}

static struct node *outermost(struct node *node)
{
    for (; node->outermost; node = node->outermost) {
        if (node->outermost->outermost)
            node->outermost = node->outermost->outermost;
    }
    return node;
}

/* Walks backwards from the edges that return to the header. Inner loops have been collapsed into
 * their own headers by now. A way in that passes the header by is ignored. */
static void gather_loop(struct search *search, struct node *header, node_vector *pending)
{
    VECTOR_ADD(&search->graph->arena, *pending, header);
    while (pending->count) {
        const struct ir_block *block = VECTOR_POP(*pending)->block;
        VECTOR_EACH(from, block->predecessors) {
            struct node *member = outermost(&search->nodes[(*from)->id]);
            if (!is_under(member, header))
                continue;
            header->is_header = true;
            if (member != header) {
                member->header = member->outermost = header;
                VECTOR_ADD(&search->graph->arena, *pending, member);
            }
        }
    }
}

static bool is_entered_only_from_cold(const struct search *search, const struct node *node)
{
    VECTOR_EACH(from, node->block->predecessors) {
        if (!(*from)->is_cold && !is_under(&search->nodes[(*from)->id], node))
            return false;
    }
    return node->block != search->graph->entry;
}

/* The entry and a landing must first take what they are given in registers. */
static void add_poll(struct graph *graph, struct ir_block *block)
{
    struct ir_insn *before =
        block->is_landing || block == graph->entry ? block->last : block->first;
    struct ir_insn *poll = ir_new_insn(graph, IR_POLL, 0);
    poll->position = before->position;
    ir_insert(block, before, poll);
}

static bool makes_calls(const struct graph *graph)
{
    EACH_BLOCK(block, graph) {
        EACH_INSN(insn, block) {
            if (insn->op == IR_CALL)
                return true;
        }
    }
    return false;
}

bool jit_optimise_loops(struct compilation *unit)
{
    struct graph *graph = &unit->graph;
    struct search search = {graph,
                            .nodes = ARENA_NEW(&graph->arena, struct node, graph->block_count)};
    number_blocks(&search);

    node_vector pending = {0};
    for (uint32_t i = search.preorder.count; i--;)
        gather_loop(&search, search.preorder.items[i], &pending);

    while (search.postorder.count) {
        struct node *node = VECTOR_POP(search.postorder);
        node->block->loop_depth =
            node->is_header + (node->header ? node->header->block->loop_depth : 0);
        node->block->is_cold |= is_entered_only_from_cold(&search, node);
        if (node->is_header)
            add_poll(graph, node->block);
    }

    /* Recursion can keep a thread from a safepoint for as long as a loop can. */
    if (makes_calls(graph))
        add_poll(graph, graph->entry);

    remove_redundant_checks(graph);
    remove_dead_code(graph);
    return true;
}
