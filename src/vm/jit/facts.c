/* Proves that checks pass, by walking backwards from each along every path until something settles
 * the matter: a definition, an earlier check, or the branch that led there.
 *
 * A walk that comes round a loop to where it has been assumes what it set out to prove, which is
 * induction over the iterations. For `for (i = 0; i < a.length; i++) a[i]` the branch gives
 * i < a.length. That i >= 0 holds at `i = 0` and survives `i++`, which cannot overflow since the
 * branch gives i < something.
 *
 * Each proof has a budget of steps, so the whole takes time linear in the number of checks. */
#include "jit/facts.h"

#define MAX_NESTING 5
#define STEPS_OUTSIDE_LOOPS 40
#define STEPS_FOR_NULL_IN_LOOPS 200
#define STEPS_FOR_BOUNDS_IN_LOOPS 1000

enum property { NON_NULL, NON_NEGATIVE, BELOW_MAX_INT, BELOW_LENGTH, AT_MOST_LENGTH };

struct claim {
    enum property property;
    const struct ir_value *value;
    const struct ir_value *array; /* For the two properties of a length. */
};

enum verdict { UNPROVEN, PROVEN, LOOK_FURTHER };

/* The moment just before an instruction. */
struct point {
    const struct ir_block *block;
    const struct ir_insn *insn;
};

/* A proof may need others, each a level deeper. */
struct level {
    uint32_t *visited; /* By block: the last proof that reached its start. */
    VECTOR(const struct ir_block *) pending;
};

struct prover {
    struct graph *graph;
    struct level levels[MAX_NESTING];
    unsigned nesting;
    uint32_t proof_count;
    int steps_left;
};

static bool prove(struct prover *prover, struct claim claim, struct point point);

static struct claim about(struct claim claim, const struct ir_value *value, enum property property)
{
    return (struct claim){property, value, property >= BELOW_LENGTH ? claim.array : NULL};
}

static bool follows_from_allocation(struct claim claim, const struct ir_insn *allocation)
{
    if (!allocation || allocation->op != IR_NEW_ARRAY)
        return false;
    const struct ir_value *length = allocation->operands[1];
    if (length->is_constant && claim.value->is_constant)
        return claim.value->bits + (claim.property == BELOW_LENGTH) <= length->bits;
    return claim.property == AT_MOST_LENGTH && claim.value == length;
}

static bool follows_from_result(struct claim claim, const struct ir_insn *definition)
{
    if (claim.property == NON_NULL)
        return definition->is_non_null;
    if (definition->op == IR_ARRAY_LENGTH)
        return claim.property == NON_NEGATIVE ||
               (claim.property == AT_MOST_LENGTH && definition->operands[0] == claim.array);
    return claim.property == NON_NEGATIVE && definition->op == IR_AND &&
           definition->operands[1]->is_constant && definition->operands[1]->bits >= 0;
}

/* What holds of values that never change holds everywhere. */
static bool always_holds(struct claim claim)
{
    const struct ir_value *value = claim.value;
    const struct ir_insn *definition = ir_sole_definition(value);
    if (!definition && !value->is_constant)
        return false;
    if (claim.array) {
        const struct ir_insn *array_definition = ir_sole_definition(claim.array);
        return array_definition && (follows_from_allocation(claim, array_definition) ||
                                    (definition && follows_from_result(claim, definition)));
    }
    if (definition)
        return follows_from_result(claim, definition);
    if (claim.property == NON_NULL)
        return false;
    return claim.property == NON_NEGATIVE ? value->bits >= 0 : value->bits < INT32_MAX;
}

/* The claim is about the result of `base + step`, at that addition. */
static enum verdict judge_step(struct prover *prover, struct claim claim, struct point point)
{
    const struct ir_value *base = point.insn->operands[0];
    int64_t step = point.insn->operands[1]->bits;
    bool is_rising = claim.property == NON_NEGATIVE;
    if (is_rising ? step != 1 : step >= 0)
        return UNPROVEN;

    /* The sum must not wrap around. */
    if (!prove(prover, about(claim, base, is_rising ? BELOW_MAX_INT : NON_NEGATIVE), point))
        return UNPROVEN;
    if (claim.property == BELOW_MAX_INT)
        return PROVEN;
    if (base == claim.value)
        return LOOK_FURTHER;
    return prove(prover, about(claim, base, is_rising ? NON_NEGATIVE : AT_MOST_LENGTH), point);
}

static enum verdict judge_insn(struct prover *prover, struct claim claim, struct point point)
{
    const struct ir_insn *insn = point.insn;
    if (insn->result == claim.value) {
        if (insn->op == IR_MOVE)
            return prove(prover, about(claim, insn->operands[0], claim.property), point);
        if (insn->op == IR_ADD && insn->operands[1]->is_constant)
            return judge_step(prover, claim, point);
        return follows_from_result(claim, insn);
    }
    if (claim.array && insn->result == claim.array)
        return follows_from_allocation(claim, insn);
    if (insn->op == IR_CHECK_NULL && insn->operands[0] == claim.value)
        return PROVEN;
    if (insn->op != IR_CHECK_BOUNDS || (claim.array && claim.array != insn->operands[0]))
        return LOOK_FURTHER;
    const struct ir_value *index = insn->operands[1];
    bool is_covered = index->is_constant && claim.value->is_constant && claim.array &&
                      claim.value->bits <= index->bits;
    return index == claim.value || is_covered ? PROVEN : LOOK_FURTHER;
}

/* Given that `claim.value condition other` holds at the point. */
static bool follows_from_comparison(struct prover *prover, struct claim claim, struct point point,
                                    enum ir_condition condition, const struct ir_value *other)
{
    switch (claim.property) {
    case NON_NULL:
        return condition == COND_NE && other->is_constant;
    case NON_NEGATIVE:
        return (condition == COND_GE || condition == COND_GT) &&
               prove(prover, about(claim, other, NON_NEGATIVE), point);
    default:
        if (condition == COND_LE)
            return prove(prover, about(claim, other, claim.property), point);
        return condition == COND_LT && (claim.property == BELOW_MAX_INT ||
                                        prove(prover, about(claim, other, AT_MOST_LENGTH), point));
    }
}

static bool follows_from_edge(struct prover *prover, struct claim claim,
                              const struct ir_block *from, const struct ir_block *to)
{
    const struct ir_insn *branch = from->last;
    if (branch->op != IR_BRANCH || from->successors.items[0] == from->successors.items[1])
        return false;
    enum ir_condition condition =
        from->successors.items[0] == to ? branch->condition : ir_negate(branch->condition);
    struct point point = {from, branch};
    if (branch->operands[0] == claim.value)
        return follows_from_comparison(prover, claim, point, condition, branch->operands[1]);
    return branch->operands[1] == claim.value &&
           follows_from_comparison(prover, claim, point, ir_mirror(condition), branch->operands[0]);
}

/* Looks back through one block. If it settles nothing, the ways into it are left pending. */
static bool search_block(struct prover *prover, struct claim claim, struct point point,
                         uint32_t proof)
{
    while ((point.insn = point.insn->previous)) {
        enum verdict verdict =
            --prover->steps_left < 0 ? UNPROVEN : judge_insn(prover, claim, point);
        if (verdict != LOOK_FURTHER)
            return verdict == PROVEN;
    }

    /* An exception may come from anywhere in a block, before any of its checks. */
    const struct ir_block *block = point.block;
    if (block == prover->graph->entry || block->is_landing)
        return false;
    struct level *level = &prover->levels[prover->nesting - 1];
    if (level->visited[block->id] == proof)
        return true;
    level->visited[block->id] = proof;
    VECTOR_EACH(from, block->predecessors) {
        if (--prover->steps_left < 0)
            return false;
        if (!follows_from_edge(prover, claim, *from, block))
            VECTOR_ADD(&prover->graph->arena, level->pending, *from);
    }
    return true;
}

static bool prove(struct prover *prover, struct claim claim, struct point point)
{
    if (always_holds(claim))
        return true;
    if (prover->nesting == MAX_NESTING || (claim.value->is_constant && !claim.array))
        return false;

    struct level *level = &prover->levels[prover->nesting++];
    uint32_t proof = ++prover->proof_count;
    level->pending.count = 0;
    bool holds = search_block(prover, claim, point, proof);
    while (holds && level->pending.count) {
        const struct ir_block *block = VECTOR_POP(level->pending);
        holds = search_block(prover, claim, (struct point){block, block->last}, proof);
    }
    prover->nesting--;
    return holds;
}

static bool always_passes(struct prover *prover, struct point point)
{
    struct ir_value **operands = point.insn->operands;
    bool is_in_loop = point.block->loop_depth > 0;
    switch (point.insn->op) {
    case IR_CHECK_ZERO:
        return operands[0]->is_constant && operands[0]->bits != 0;
    case IR_CHECK_NULL:
        prover->steps_left = is_in_loop ? STEPS_FOR_NULL_IN_LOOPS : STEPS_OUTSIDE_LOOPS;
        return prove(prover, (struct claim){NON_NULL, operands[0], NULL}, point);
    case IR_CHECK_BOUNDS:
        prover->steps_left = is_in_loop ? STEPS_FOR_BOUNDS_IN_LOOPS : STEPS_OUTSIDE_LOOPS;
        return prove(prover, (struct claim){BELOW_LENGTH, operands[1], operands[0]}, point) &&
               prove(prover, (struct claim){NON_NEGATIVE, operands[1], NULL}, point);
    default:
        return false;
    }
}

void remove_redundant_checks(struct graph *graph)
{
    struct prover prover = {.graph = graph};
    for (unsigned i = 0; i < MAX_NESTING; i++)
        prover.levels[i].visited = ARENA_NEW(&graph->arena, uint32_t, graph->block_count);

    /* A redundant check stays until the end, since it shortens the proofs of later ones. */
    EACH_BLOCK(block, graph) {
        EACH_INSN(insn, block)
            insn->is_redundant = always_passes(&prover, (struct point){block, insn});
    }
    EACH_BLOCK(block, graph) {
        EACH_INSN(insn, block) {
            if (insn->is_redundant)
                ir_remove(block, insn);
        }
    }
}
