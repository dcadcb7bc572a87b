/* Code for arithmetic, conversions and comparisons, with Java's results at the edges. */
#include "jit/x86_64/generator.h"

static unsigned bits_of(const struct ir_value *value)
{
    return width_of(value) ? 64 : 32;
}

static bool is_power_of_two(uint64_t value)
{
    return value && (value & (value - 1)) == 0;
}

static void clear(struct assembler *as, int reg)
{
    if (reg >= XMM0)
        x86_op(as, X86_XORPS, reg, x86_register(reg));
    else
        x86_alu(as, ALU_XOR, 0, reg, x86_register(reg));
}

static void multiply_by_immediate(struct generator *gen, int reg, const struct ir_value *a,
                                  int64_t factor)
{
    if (factor > 0 && is_power_of_two(factor)) {
        load_into(gen, reg, a);
        x86_shift(gen->as, width_of(a) | X86_SHL, reg, __builtin_ctzll(factor));
        return;
    }
    x86_op(gen->as, width_of(a) | X86_IMUL_IMM32, reg, as_operand(gen, a, RAX));
    x86_raw(gen->as, factor, 4);
}

static void combine_integers(struct generator *gen, enum ir_op op, int reg,
                             const struct ir_value *a, const struct ir_value *b)
{
    static const enum x86_alu alu[IR_OP_COUNT] = {[IR_ADD] = ALU_ADD,
                                                  [IR_SUB] = ALU_SUB,
                                                  [IR_AND] = ALU_AND,
                                                  [IR_OR] = ALU_OR,
                                                  [IR_XOR] = ALU_XOR};
    uint32_t width = width_of(a);
    if (op == IR_MUL && is_immediate(b)) {
        multiply_by_immediate(gen, reg, a, b->bits);
        return;
    }
    if (op == IR_ADD && a->reg != NO_REGISTER && a->reg != reg &&
        (is_immediate(b) || b->reg != NO_REGISTER)) {
        x86_op(gen->as, width | X86_LEA, reg, x86_indexed(a->reg, b->reg, 1, (int32_t)b->bits));
        return;
    }

    load_into(gen, reg, a);
    if (op == IR_MUL)
        x86_op(gen->as, width | X86_IMUL, reg, as_operand(gen, b, RCX));
    else if (is_immediate(b))
        x86_alu_immediate(gen->as, alu[op], width, x86_register(reg), (int32_t)b->bits);
    else
        x86_alu(gen->as, alu[op], width, reg, as_operand(gen, b, RCX));
}

void emit_arithmetic(struct generator *gen, const struct ir_insn *insn)
{
    static const uint32_t scalar[IR_OP_COUNT] = {[IR_ADD] = X86_SCALAR_ADD,
                                                 [IR_SUB] = X86_SCALAR_SUB,
                                                 [IR_MUL] = X86_SCALAR_MUL,
                                                 [IR_DIV] = X86_SCALAR_DIV};
    const struct ir_value *a = insn->operands[0];
    const struct ir_value *b = insn->operands[1];
    bool is_floating = ir_is_floating(insn->result->kind);
    int scratch = is_floating ? XMM15 : RAX;
    int reg = result_register(insn, scratch);
    if (insn->op != IR_SUB && insn->op != IR_DIV && (b->reg == reg || a->is_constant)) {
        a = insn->operands[1];
        b = insn->operands[0];
    }
    if (b->reg == reg && a != b)
        reg = scratch;

    if (is_floating) {
        load_into(gen, reg, a);
        x86_op(gen->as, precision_of(a) | scalar[insn->op], reg, as_operand(gen, b, XMM14));
    } else {
        combine_integers(gen, insn->op, reg, a, b);
    }
    set_result(gen, insn, reg);
}

/* SSE has no remainder. The x87's is exact, as Java's is, but may take several rounds. */
static void floating_remainder(struct generator *gen, const struct ir_insn *insn)
{
    enum { FPREM = 0xF8D9, FNSTSW_AX = 0xE0DF, FSTP_ST1 = 0xD9DD, INCOMPLETE = 0x400 };
    struct assembler *as = gen->as;
    bool is_double = insn->result->kind == KIND_DOUBLE;
    struct rm red_zone = x86_at(RSP, -8);
    for (int i = 1; i >= 0; i--) {
        store_value(gen, insn->operands[i], red_zone);
        x86_unary(as, is_double ? X86_FLD_DOUBLE : X86_FLD_FLOAT, red_zone);
    }

    struct label again = {0};
    x86_bind(as, &again);
    x86_raw(as, FPREM, 2);
    x86_raw(as, FNSTSW_AX, 2);
    x86_alu_immediate(as, ALU_AND, 0, x86_register(RAX), INCOMPLETE);
    x86_jump(as, CC_NE, &again);
    x86_raw(as, FSTP_ST1, 2);

    int reg = result_register(insn, XMM15);
    x86_unary(as, is_double ? X86_FSTP_DOUBLE : X86_FSTP_FLOAT, red_zone);
    load_from(gen, insn->result->kind, reg, red_zone);
    set_result(gen, insn, reg);
}

/* idiv would trap on the smallest number over -1, where Java wraps around. */
static void divide_by_variable(struct generator *gen, const struct ir_insn *insn)
{
    enum { CDQ = 0x99, CQO = 0x9948 };
    struct assembler *as = gen->as;
    uint32_t width = width_of(insn->result);
    struct rm divisor = as_operand(gen, insn->operands[1], RCX);
    load_into(gen, RAX, insn->operands[0]);
    x86_alu_immediate(as, ALU_CMP, width, divisor, -1);
    uint32_t ordinary = x86_skip(as, CC_NE);
    x86_unary(as, width | X86_NEG, x86_register(RAX));
    clear(as, RDX);
    uint32_t done = x86_skip(as, CC_ALWAYS);

    x86_land(as, ordinary);
    x86_raw(as, width ? CQO : CDQ, width ? 2 : 1);
    x86_unary(as, width | X86_IDIV, divisor);
    x86_land(as, done);
    set_result(gen, insn, insn->op == IR_DIV ? RAX : RDX);
}

/* The quotient of `dividend` and a magnitude above 1, rounded towards zero, into rdx. The
 * multiplier is that of Granlund and Montgomery's "Division by invariant integers". */
static void quotient_by_magnitude(struct assembler *as, unsigned bits, int dividend,
                                  uint64_t magnitude)
{
    uint32_t width = bits == 64 ? X86_WIDE : 0;
    unsigned log = 64 - __builtin_clzll(magnitude - 1);
    if (is_power_of_two(magnitude)) {
        x86_move(as, RDX, dividend);
        x86_shift(as, width | X86_SAR, RDX, bits - 1);
        x86_shift(as, width | X86_SHR, RDX, bits - log);
        x86_alu(as, ALU_ADD, width, RDX, x86_register(dividend));
        x86_shift(as, width | X86_SAR, RDX, log);
        return;
    }

    __extension__ typedef unsigned __int128 uint128;
    x86_load_immediate(as, RAX, (int64_t)(((uint128)1 << (bits + log - 1)) / magnitude + 1));
    if (bits == 64) {
        x86_unary(as, X86_WIDE | X86_IMUL_RAX, x86_register(dividend));
        x86_alu(as, ALU_ADD, X86_WIDE, RDX, x86_register(dividend));
        x86_shift(as, X86_WIDE | X86_SAR, RDX, log - 1);
    } else {
        x86_op(as, X86_MOVSXD, RDX, x86_register(dividend));
        x86_op(as, X86_WIDE | X86_IMUL, RDX, x86_register(RAX));
        x86_shift(as, X86_WIDE | X86_SAR, RDX, bits + log - 1);
    }
    x86_move(as, RAX, dividend);
    x86_shift(as, width | X86_SAR, RAX, bits - 1);
    x86_alu(as, ALU_SUB, width, RDX, x86_register(RAX));
}

static void divide_by_constant(struct generator *gen, const struct ir_insn *insn, int64_t divisor)
{
    struct assembler *as = gen->as;
    uint32_t width = width_of(insn->result);
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    int dividend = in_register(gen, insn->operands[0], RCX);
    quotient_by_magnitude(as, bits_of(insn->result), dividend, magnitude);
    if (insn->op == IR_DIV) {
        if (divisor < 0)
            x86_unary(as, width | X86_NEG, x86_register(RDX));
        set_result(gen, insn, RDX);
        return;
    }

    if (is_power_of_two(magnitude)) {
        x86_shift(as, width | X86_SHL, RDX, __builtin_ctzll(magnitude));
    } else {
        x86_load_immediate(as, RAX, (int64_t)magnitude);
        x86_op(as, width | X86_IMUL, RDX, x86_register(RAX));
    }
    int reg = result_register(insn, RAX);
    x86_move(as, reg, dividend);
    x86_alu(as, ALU_SUB, width, reg, x86_register(RDX));
    set_result(gen, insn, reg);
}

void emit_division(struct generator *gen, const struct ir_insn *insn)
{
    const struct ir_value *divisor = insn->operands[1];
    if (ir_is_floating(insn->result->kind))
        (insn->op == IR_DIV ? emit_arithmetic : floating_remainder)(gen, insn);
    else if (divisor->is_constant && (divisor->bits < -1 || divisor->bits > 1))
        divide_by_constant(gen, insn, divisor->bits);
    else
        divide_by_variable(gen, insn);
}

/* The processor masks the count as Java does. */
void emit_shift(struct generator *gen, const struct ir_insn *insn)
{
    static const uint32_t shifts[] = {X86_SHL, X86_SAR, X86_SHR};
    uint32_t opcode = width_of(insn->result) | shifts[insn->op - IR_SHL];
    const struct ir_value *count = insn->operands[1];
    int reg = result_register(insn, RAX);
    if (!count->is_constant)
        load_into(gen, RCX, count);
    load_into(gen, reg, insn->operands[0]);
    if (count->is_constant)
        x86_shift(gen->as, opcode, reg, count->bits & (bits_of(insn->result) - 1));
    else
        x86_unary(gen->as, opcode, x86_register(reg));
    set_result(gen, insn, reg);
}

void emit_unary(struct generator *gen, const struct ir_insn *insn)
{
    const struct ir_value *result = insn->result;
    int reg = result_register(insn, ir_is_floating(result->kind) ? XMM15 : RAX);
    load_into(gen, reg, insn->operands[0]);
    if (reg < XMM0) {
        x86_unary(gen->as, width_of(result) | X86_NEG, x86_register(reg));
    } else if (insn->op == IR_SQRT) {
        x86_op(gen->as, precision_of(result) | X86_SCALAR_SQRT, reg, x86_register(reg));
    } else {
        uint64_t sign = UINT64_C(1) << (bits_of(result) - 1);
        bool is_neg = insn->op == IR_NEG;
        load_from(gen, result->kind, XMM14,
                  floating_literal(gen, (int64_t)(is_neg ? sign : ~sign)));
        x86_op(gen->as, is_neg ? X86_XORPS : X86_ANDPS, reg, x86_register(XMM14));
    }
    set_result(gen, insn, reg);
}

static uint32_t unordered_compare(const struct ir_value *value)
{
    return X86_UCOMISS | (value->kind == KIND_DOUBLE ? X86_66 : 0);
}

/* The processor gives the smallest integer for whatever does not fit. Java wants that only for
 * negative numbers: the largest for positive ones, and 0 for NaN. */
static void truncate_floating(struct generator *gen, const struct ir_insn *insn, int reg)
{
    struct assembler *as = gen->as;
    const struct ir_value *value = insn->operands[0];
    uint32_t width = width_of(insn->result);
    int source = in_register(gen, value, XMM15);
    x86_op(as, precision_of(value) | width | X86_SCALAR_TO_INT, reg, x86_register(source));
    x86_alu_immediate(as, ALU_CMP, width, x86_register(reg), 1);
    uint32_t fits = x86_skip(as, CC_NO);

    clear(as, XMM14);
    x86_op(as, unordered_compare(value), XMM14, x86_register(source));
    uint32_t negative = x86_skip(as, CC_A);
    x86_unary(as, width | X86_NOT, x86_register(reg));
    uint32_t positive = x86_skip(as, CC_NP);
    clear(as, reg);
    x86_land(as, fits);
    x86_land(as, negative);
    x86_land(as, positive);
}

void emit_convert(struct generator *gen, const struct ir_insn *insn)
{
    const struct ir_value *from = insn->operands[0];
    const struct ir_value *to = insn->result;
    int reg = result_register(insn, ir_is_floating(to->kind) ? XMM15 : RAX);
    if (ir_is_floating(to->kind) && ir_is_floating(from->kind)) {
        load_into(gen, reg, from);
        x86_op(gen->as, precision_of(from) | X86_SCALAR_RESIZE, reg, x86_register(reg));
    } else if (ir_is_floating(to->kind)) {
        clear(gen->as, reg); /* Else the result would wait for the register's old contents. */
        x86_op(gen->as, precision_of(to) | width_of(from) | X86_SCALAR_FROM_INT, reg,
               as_operand(gen, from, RAX));
    } else if (ir_is_floating(from->kind)) {
        truncate_floating(gen, insn, reg);
    } else {
        x86_op(gen->as, to->kind == KIND_LONG ? X86_MOVSXD : X86_LOAD, reg,
               as_operand(gen, from, RAX));
    }
    set_result(gen, insn, reg);
}

void emit_narrow(struct generator *gen, const struct ir_insn *insn)
{
    int reg = result_register(insn, RAX);
    x86_op(gen->as, widening_load(insn->type), reg, as_operand(gen, insn->operands[0], RAX));
    set_result(gen, insn, reg);
}

void emit_bitcast(struct generator *gen, const struct ir_insn *insn)
{
    const struct ir_value *from = insn->operands[0];
    bool is_to_floating = ir_is_floating(insn->result->kind);
    int reg = result_register(insn, is_to_floating ? XMM15 : RAX);
    if (is_to_floating)
        x86_op(gen->as, width_of(from) | X86_MOVD_TO_XMM, reg, as_operand(gen, from, RAX));
    else
        x86_op(gen->as, width_of(from) | X86_MOVD_FROM_XMM, in_register(gen, from, XMM15),
               x86_register(reg));
    set_result(gen, insn, reg);
}

static void compare_integers(struct generator *gen, const struct ir_value *a,
                             const struct ir_value *b)
{
    uint32_t width = width_of(a);
    if (is_immediate(b) && b->bits == 0 && a->reg != NO_REGISTER) {
        x86_op(gen->as, width | X86_TEST, a->reg, x86_register(a->reg));
    } else if (is_immediate(b)) {
        x86_alu_immediate(gen->as, ALU_CMP, width, as_operand(gen, a, RAX), (int32_t)b->bits);
    } else {
        int left = in_register(gen, a, RAX);
        x86_alu(gen->as, ALU_CMP, width, left, as_operand(gen, b, RCX));
    }
}

enum x86_condition emit_integer_test(struct generator *gen, const struct ir_insn *insn)
{
    static const enum x86_condition signed_conditions[] = {CC_E, CC_NE, CC_L, CC_GE, CC_G, CC_LE};
    bool is_mirrored = insn->operands[0]->is_constant;
    compare_integers(gen, insn->operands[is_mirrored], insn->operands[!is_mirrored]);
    return signed_conditions[is_mirrored ? ir_mirror(insn->condition) : insn->condition];
}

/* Sets the flags as for unsigned numbers. With a NaN, it is "below", "equal" and "parity". */
void emit_floating_test(struct generator *gen, const struct ir_value *a, const struct ir_value *b)
{
    int left = in_register(gen, a, XMM15);
    x86_op(gen->as, unordered_compare(a), left, as_operand(gen, b, XMM14));
}

void emit_compare(struct generator *gen, const struct ir_insn *insn)
{
    struct assembler *as = gen->as;
    bool is_floating = ir_is_floating(insn->operands[0]->kind);

    /* A NaN is "below", so to make it give 1, compare the other way round and negate. */
    bool is_reversed = is_floating && insn->offset > 0;
    (is_floating ? emit_floating_test : compare_integers)(gen, insn->operands[is_reversed],
                                                          insn->operands[!is_reversed]);
    x86_load_immediate(as, RAX, 0);
    x86_load_immediate(as, RCX, 0);
    x86_op(as, X86_SET + (is_floating ? CC_A : CC_G), 0, x86_register(is_reversed ? RCX : RAX));
    x86_op(as, X86_SET + (is_floating ? CC_B : CC_L), 0, x86_register(is_reversed ? RAX : RCX));
    x86_alu(as, ALU_SUB, 0, RAX, x86_register(RCX));
    set_result(gen, insn, RAX);
}

void emit_select(struct generator *gen, const struct ir_insn *insn)
{
    enum x86_condition condition = emit_integer_test(gen, insn);
    int reg = result_register(insn, RAX);
    bool is_inverted = insn->operands[2]->reg == reg;
    load_into(gen, reg, insn->operands[3 - is_inverted]);
    x86_op(gen->as, width_of(insn->result) | (X86_CMOV + (condition ^ is_inverted)), reg,
           as_operand(gen, insn->operands[2 + is_inverted], RCX));
    set_result(gen, insn, reg);
}
