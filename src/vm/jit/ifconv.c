/* The row "if conversion": a branch whose two sides only choose one value becomes a SELECT, which
 * is a conditional move. Both sides are then always computed, so they must be short and harmless.
 */
#include "jit/compilation.h"

#define MAX_ARM_LENGTH 2

/* One side of a branch. Without a block, the branch goes straight to the join. */
struct arm {
    struct ir_block *block;
    struct ir_insn *choice; /* Its last instruction before the jump. */
    struct ir_block *join;
};

static bool is_cheap(const struct ir_insn *insn)
{
    bool is_simple = insn->op == IR_MOVE || insn->op == IR_ADD || insn->op == IR_SUB ||
                     (insn->op >= IR_NEG && insn->op <= IR_XOR) || insn->op == IR_NARROW;
    return is_simple && !ir_is_floating(insn->result->kind);
}

static struct arm find_arm(struct ir_block *block)
{
    struct arm direct = {.join = block};
    struct ir_insn *choice = block->last->previous;
    if (block->predecessors.count != 1 || block->last->op != IR_JUMP || !choice)
        return direct;

    /* All but the choice must define a value that no other path can see. */
    unsigned length = 0;
    for (const struct ir_insn *insn = choice; insn; insn = insn->previous) {
        if (++length > MAX_ARM_LENGTH || !is_cheap(insn) ||
            (insn != choice && !ir_sole_definition(insn->result)))
            return direct;
    }
    return (struct arm){block, choice, block->successors.items[0]};
}

/* Moves the arm in front of the branch, and returns what it would have given to `chosen`. */
static struct ir_value *hoist(struct graph *graph, struct ir_block *head, struct arm arm,
                              struct ir_value *chosen)
{
    if (!arm.block)
        return chosen;
    while (arm.block->first != arm.block->last) {
        struct ir_insn *insn = arm.block->first;
        ir_remove(arm.block, insn);
        if (insn == arm.choice && insn->op == IR_MOVE)
            return insn->operands[0];
        ir_insert(head, head->last, insn);
    }
    return arm.choice->result = ir_new_value(graph, chosen->kind);
}

static bool convert(struct graph *graph, struct ir_block *head)
{
    struct ir_insn *branch = head->last;
    if (branch->op != IR_BRANCH || ir_is_floating(branch->operands[0]->kind))
        return false;
    struct ir_block **targets = head->successors.items;
    struct arm yes = find_arm(targets[0]);
    struct arm no = find_arm(targets[1]);
    if (targets[0] == targets[1] || yes.join != no.join)
        return false;
    struct ir_value *chosen = (yes.block ? yes : no).choice->result;
    if (yes.block && no.block && no.choice->result != chosen)
        return false;

    struct ir_insn *select = ir_new_insn(graph, IR_SELECT, 4);
    select->result = chosen;
    select->condition = branch->condition;
    select->operands[0] = branch->operands[0];
    select->operands[1] = branch->operands[1];
    select->operands[2] = hoist(graph, head, yes, chosen);
    select->operands[3] = hoist(graph, head, no, chosen);
    ir_insert(head, branch, select);

    branch->op = IR_JUMP;
    branch->operand_count = 0;
    targets[0] = yes.join;
    head->successors.count = 1;
    return true;
}

bool jit_convert_ifs(struct compilation *unit)
{
    bool has_changed = false;
    EACH_BLOCK(block, &unit->graph)
        has_changed |= convert(&unit->graph, block);
    if (has_changed)
        ir_connect_blocks(&unit->graph);
    return true;
}
