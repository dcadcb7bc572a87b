/* Getting values from their homes and back. */
#include "jit/x86_64/generator.h"

static uint32_t width_of_kind(enum ir_kind kind)
{
    return kind == KIND_INT || kind == KIND_FLOAT ? 0 : X86_WIDE;
}

static uint32_t precision_of_kind(enum ir_kind kind)
{
    return kind == KIND_FLOAT ? X86_SINGLE : X86_DOUBLE;
}

uint32_t width_of(const struct ir_value *value)
{
    return width_of_kind(value->kind);
}

uint32_t precision_of(const struct ir_value *value)
{
    return precision_of_kind(value->kind);
}

bool is_immediate(const struct ir_value *value)
{
    return value->is_constant && (x86_fits_32(value->bits) || !width_of(value));
}

struct rm slot_of(const struct ir_value *value)
{
    return x86_at(RBP, -(value->slot + 1) * (int32_t)sizeof(union value));
}

struct rm floating_literal(struct generator *gen, int64_t bits)
{
    struct literal *literal = ARENA_NEW(gen->as->arena, struct literal, 1);
    literal->bits = bits;
    VECTOR_ADD(gen->as->arena, gen->literals, literal);
    return x86_at_label(&literal->label);
}

void load_from(struct generator *gen, enum ir_kind kind, int reg, struct rm source)
{
    uint32_t opcode =
        reg >= XMM0 ? precision_of_kind(kind) | X86_SCALAR_LOAD : width_of_kind(kind) | X86_LOAD;
    x86_op(gen->as, opcode, reg, source);
}

void store_register(struct generator *gen, enum ir_kind kind, int reg, struct rm target)
{
    uint32_t opcode =
        reg >= XMM0 ? precision_of_kind(kind) | X86_SCALAR_STORE : width_of_kind(kind) | X86_STORE;
    x86_op(gen->as, opcode, reg, target);
}

void load_into(struct generator *gen, int reg, const struct ir_value *value)
{
    if (value->reg != NO_REGISTER)
        x86_move(gen->as, reg, value->reg);
    else if (!value->is_constant)
        load_from(gen, value->kind, reg, slot_of(value));
    else if (reg < XMM0)
        x86_load_immediate(gen->as, reg, width_of(value) ? value->bits : (uint32_t)value->bits);
    else if (value->bits == 0)
        x86_op(gen->as, X86_XORPS, reg, x86_register(reg));
    else
        load_from(gen, value->kind, reg, floating_literal(gen, value->bits));
}

int in_register(struct generator *gen, const struct ir_value *value, int scratch)
{
    if (value->reg != NO_REGISTER)
        return value->reg;
    load_into(gen, scratch, value);
    return scratch;
}

struct rm as_operand(struct generator *gen, const struct ir_value *value, int scratch)
{
    if (value->is_constant && ir_is_floating(value->kind))
        return floating_literal(gen, value->bits);
    if (!value->is_constant && value->reg == NO_REGISTER)
        return slot_of(value);
    return x86_register(in_register(gen, value, scratch));
}

void store_value(struct generator *gen, const struct ir_value *value, struct rm target)
{
    if (is_immediate(value)) {
        x86_unary(gen->as, width_of(value) | X86_STORE_IMM, target);
        x86_raw(gen->as, value->bits, 4);
    } else {
        store_register(gen, value->kind, in_register(gen, value, RDX), target);
    }
}

int result_register(const struct ir_insn *insn, int scratch)
{
    return insn->result->reg != NO_REGISTER ? insn->result->reg : scratch;
}

void set_result(struct generator *gen, const struct ir_insn *insn, int reg)
{
    const struct ir_value *result = insn->result;
    if (result->reg != NO_REGISTER)
        x86_move(gen->as, result->reg, reg);
    if (result->reg == NO_REGISTER || result->is_saved_when_defined)
        store_register(gen, result->kind, reg, slot_of(result));
}

/* Fills the target, after first filling those that still want its old value. */
static void fill(struct generator *gen, int8_t *sources, int target, uint32_t in_progress)
{
    for (int other = 0; other < REGISTER_COUNT; other++) {
        if (sources[other] != target || other == target)
            continue;
        if (in_progress >> other & 1) {
            sources[other] = target >= XMM0 ? XMM15 : RAX;
            x86_move(gen->as, sources[other], target);
        } else {
            fill(gen, sources, other, in_progress | 1U << target);
        }
    }
    x86_move(gen->as, target, sources[target]);
    sources[target] = NO_REGISTER;
}

void shuffle_registers(struct generator *gen, int8_t sources[REGISTER_COUNT])
{
    for (int target = 0; target < REGISTER_COUNT; target++) {
        if (sources[target] != NO_REGISTER && sources[target] != target)
            fill(gen, sources, target, 0);
    }
}
