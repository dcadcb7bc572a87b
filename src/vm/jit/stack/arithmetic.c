/* Translates constants, arithmetic, conversions and comparisons. */
#include "jit/stack/translator.h"

static struct ir_value *number(struct translator *t, enum ir_kind kind, int value)
{
    union value bits = {.j = 0};
    if (kind == KIND_FLOAT)
        bits.f = (float)value;
    else if (kind == KIND_DOUBLE)
        bits.d = value;
    else
        bits.j = value;
    return ir_constant(t->graph, kind, bits.j);
}

static struct ir_value *small_constant(struct translator *t, const struct instruction *instruction)
{
    int opcode = instruction->opcode;
    if (opcode == OP_ACONST_NULL)
        return number(t, KIND_REF, 0);
    if (opcode <= OP_ICONST_5)
        return number(t, KIND_INT, opcode - OP_ICONST_0);
    if (opcode <= OP_LCONST_1)
        return number(t, KIND_LONG, opcode - OP_LCONST_0);
    if (opcode <= OP_FCONST_2)
        return number(t, KIND_FLOAT, opcode - OP_FCONST_0);
    if (opcode <= OP_DCONST_1)
        return number(t, KIND_DOUBLE, opcode - OP_DCONST_0);
    return number(t, KIND_INT, instruction->constant);
}

static struct ir_value *binary(struct translator *t, enum ir_op op, enum ir_kind kind)
{
    struct ir_value *b = pop(t);
    struct ir_value *a = pop(t);
    if ((op == IR_DIV || op == IR_REM) && !ir_is_floating(kind))
        emit(t, IR_CHECK_ZERO, b, NULL);

    /* Later phases need to know only one way to step by a constant. */
    if (op == IR_SUB && !ir_is_floating(kind) && b->is_constant)
        return compute(t, IR_ADD, kind, a, ir_constant(t->graph, kind, -(uint64_t)b->bits));
    return compute(t, op, kind, a, b);
}

static struct ir_value *convert(struct translator *t, enum opcode opcode)
{
    /* Each of the four kinds converts to the other three, in order. */
    enum ir_kind from = (opcode - OP_I2L) / 3;
    enum ir_kind to = (opcode - OP_I2L) % 3;
    to += to >= from;

    struct ir_value *value = pop(t);
    if (value->is_constant && from == KIND_INT)
        return number(t, to, (int)value->bits);
    return compute(t, IR_CONVERT, to, value, NULL);
}

static struct ir_value *compare(struct translator *t, enum opcode opcode)
{
    struct ir_value *b = pop(t);
    struct ir_insn *insn = emit(t, IR_COMPARE, pop(t), b);
    insn->offset = opcode == OP_FCMPG || opcode == OP_DCMPG ? 1 : -1;
    return give_result(t, insn, KIND_INT);
}

static struct ir_value *evaluate(struct translator *t, enum opcode opcode)
{
    static const enum type_kind narrow_types[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    if (opcode <= OP_DREM)
        return binary(t, IR_ADD + (opcode - OP_IADD) / 4, (opcode - OP_IADD) % 4);
    if (opcode <= OP_DNEG)
        return compute(t, IR_NEG, opcode - OP_INEG, pop(t), NULL);
    if (opcode <= OP_LXOR)
        return binary(t, IR_SHL + (opcode - OP_ISHL) / 2, (opcode - OP_ISHL) % 2);
    if (opcode <= OP_D2F)
        return convert(t, opcode);
    if (opcode <= OP_I2S)
        return narrow(t, pop(t), narrow_types[opcode - OP_I2B]);
    return compare(t, opcode);
}

bool translate_arithmetic(struct translator *t, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (opcode >= OP_ACONST_NULL && opcode <= OP_SIPUSH)
        push(t, small_constant(t, instruction));
    else if (opcode >= OP_IADD && opcode <= OP_DCMPG && opcode != OP_IINC)
        push(t, evaluate(t, opcode));
    else
        return false;
    return true;
}
