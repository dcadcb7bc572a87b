#include "jit/origins.h"

#define TRACED_LOCALS 64

/* By opcode, the entries that an instruction takes and gives. Where it depends on an operand, and
 * for shuffles, they are 0. Each line starts with the instruction named beside it. */
/* clang-format off */
static const char taken_entries[] =
    "000000000000000000000"             /* nop */
    "000000000000000000000000022222222" /* iload */
    "121211111222211112222111134343333" /* istore */
    "000000000"                         /* pop */
    "242424242424242424241212232323242424" /* iadd */
    "0111222111222111"                  /* iinc */
    "42244111111222222220001112121"     /* lcmp */
    "0001100000011111111001100";        /* return */
static const char given_entries[] =
    "011111111221112211112"
    "121211111222211112222111112121111"
    "000000000000000000000000000000000"
    "000000000"
    "121212121212121212121212121212121212"
    "0212112122121111"
    "11111000000000000000100000000"
    "0000000000111101100010001";
/* clang-format on */

_Static_assert(sizeof taken_entries == OPCODE_COUNT + 1, "one digit for each opcode");
_Static_assert(sizeof given_entries == OPCODE_COUNT + 1, "one digit for each opcode");

struct state {
    VECTOR(const struct origin *) stack;
    uint64_t assigned; /* By local variable. */
    bool is_reached;
};

struct tracer {
    struct arena *arena;
    const struct bytecode *code;
    struct state *states; /* By block. */
};

struct effect {
    unsigned taken;
    unsigned given;
};

static struct effect effect_of(const struct tracer *tracer, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    struct effect effect = {taken_entries[opcode] - '0', given_entries[opcode] - '0'};
    if (opcode == OP_MULTIANEWARRAY)
        effect.taken = instruction->constant;
    if (opcode < OP_GETSTATIC || opcode > OP_INVOKEDYNAMIC)
        return effect;

    const struct member_ref *ref =
        tracer->code->method->owner->constants[instruction->index].member;
    if (opcode == OP_GETSTATIC || opcode == OP_GETFIELD) {
        effect.given = type_slots(ref->field_type->kind);
    } else if (opcode <= OP_PUTFIELD) {
        effect.taken += type_slots(ref->field_type->kind);
    } else {
        effect.taken = ref->method_type->parameter_slots +
                       (opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC);
        effect.given = type_slots(ref->method_type->result.kind);
    }
    return effect;
}

static const struct origin *take(struct state *state)
{
    return state->stack.count ? VECTOR_POP(state->stack) : NULL;
}

static void shuffle(const struct tracer *tracer, struct state *state, enum opcode opcode)
{
    const struct shuffle *how = bytecode_shuffle(opcode);
    const struct origin *taken[4] = {0};
    for (unsigned i = 0; i < how->taken; i++)
        taken[i] = take(state);
    for (const char *which = how->pushed; *which; which++)
        VECTOR_ADD(tracer->arena, state->stack, taken[*which - '0']);
}

static const struct origin *execute(const struct tracer *tracer, struct state *state,
                                    const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (opcode >= OP_POP && opcode <= OP_SWAP)
        shuffle(tracer, state, opcode);
    uint64_t local = instruction->index < TRACED_LOCALS ? UINT64_C(1) << instruction->index : 0;
    if (opcode >= OP_ISTORE && opcode <= OP_ASTORE)
        state->assigned |= local;

    struct origin *origin = ARENA_NEW(tracer->arena, struct origin, 1);
    origin->instruction = instruction;
    origin->is_parameter = local & ~state->assigned;
    struct effect effect = effect_of(tracer, instruction);
    for (unsigned i = 0; i < effect.taken; i++) {
        origin->operands[1] = origin->operands[0];
        origin->operands[0] = take(state);
    }
    for (unsigned i = 0; i < effect.given; i++)
        VECTOR_ADD(tracer->arena, state->stack,
                   opcode == OP_CHECKCAST ? origin->operands[0] : origin);
    return origin;
}

static void merge(const struct tracer *tracer, const struct state *from,
                  const struct bytecode_block *block)
{
    struct state *to = &tracer->states[block - tracer->code->blocks];
    for (uint32_t i = 0; i < from->stack.count; i++) {
        if (!to->is_reached)
            VECTOR_ADD(tracer->arena, to->stack, from->stack.items[i]);
        else if (i < to->stack.count && to->stack.items[i] != from->stack.items[i])
            to->stack.items[i] = NULL;
    }
    to->assigned |= from->assigned;
    to->is_reached = true;
}

const struct origin *origin_at(struct arena *arena, struct method *method, int bci)
{
    const struct bytecode *code = bytecode_parse(arena, method);
    struct tracer tracer = {arena, code, ARENA_NEW(arena, struct state, code->block_count)};

    /* A block that nothing has led to, such as a handler, starts with a stack of unknowns. */
    for (uint32_t n = 0; n < code->block_count; n++) {
        const struct bytecode_block *block = &code->blocks[n];
        struct state *state = &tracer.states[n];
        for (const struct instruction *each = block->first; each <= block->last; each++) {
            const struct origin *origin = execute(&tracer, state, each);
            if (each->bci == bci)
                return origin;
        }
        for (uint32_t i = 0; i < block->last->target_count; i++) {
            if (block->last->targets[i] > block->last->bci)
                merge(&tracer, state, code->block_at[block->last->targets[i]]);
        }
        if (bytecode_falls_through(block->last->opcode) && n + 1 < code->block_count)
            merge(&tracer, state, block + 1);
    }
    return NULL;
}
