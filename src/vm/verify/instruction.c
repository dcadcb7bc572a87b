#include "verify/instruction.h"

static const char cut_off[] = "The code ends inside this instruction";

static bool is_between(int opcode, enum opcode first, enum opcode last)
{
    return opcode >= (int)first && opcode <= (int)last;
}

static const char *decode_wide(struct instruction *instruction, uint32_t room)
{
    if (room < 4)
        return cut_off;
    uint8_t opcode = instruction->bytes[1];
    if (!is_between(opcode, OP_ILOAD, OP_ALOAD) && !is_between(opcode, OP_ISTORE, OP_ASTORE) &&
        opcode != OP_IINC && opcode != OP_RET)
        return "Bad wide instruction";
    instruction->opcode = opcode;
    instruction->index = read_be16(instruction->bytes + 2);
    instruction->length = opcode == OP_IINC ? 6 : 4;
    return instruction->length > room ? cut_off : NULL;
}

static const char *decode_switch(struct instruction *instruction, uint32_t room)
{
    bool is_table = instruction->opcode == OP_TABLESWITCH;
    uint32_t padded = 4 - instruction->offset % 4;
    uint32_t header = padded + (is_table ? 12 : 8);
    if (header > room)
        return cut_off;

    const uint8_t *table = instruction->bytes + padded;
    int64_t cases = read_be32(table + 4);
    if (is_table)
        cases = read_be32(table + 8) - cases + 1;
    if (cases < (is_table ? 1 : 0))
        return is_table ? "The low key is above the high key" : "Negative number of cases";
    int64_t length = header + cases * (is_table ? 4 : 8);
    if (length > room)
        return cut_off;
    instruction->table = table;
    instruction->length = (uint32_t)length;
    instruction->target_count = (uint32_t)cases + 1;
    return NULL;
}

static void fold_form(struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (is_between(opcode, OP_ILOAD_0, OP_ALOAD_3)) {
        instruction->opcode = OP_ILOAD + (opcode - OP_ILOAD_0) / 4;
        instruction->index = (opcode - OP_ILOAD_0) % 4;
    } else if (is_between(opcode, OP_ISTORE_0, OP_ASTORE_3)) {
        instruction->opcode = OP_ISTORE + (opcode - OP_ISTORE_0) / 4;
        instruction->index = (opcode - OP_ISTORE_0) % 4;
    } else if (opcode == OP_GOTO_W || opcode == OP_JSR_W) {
        instruction->opcode = opcode == OP_GOTO_W ? OP_GOTO : OP_JSR;
    }
}

const char *instruction_decode(struct instruction *instruction, const struct method *method,
                               uint32_t offset)
{
    const uint8_t *bytes = method->code + offset;
    uint32_t room = method->code_length - offset;
    *instruction = (struct instruction){.opcode = bytes[0], .offset = offset, .bytes = bytes};
    if (bytes[0] >= OPCODE_COUNT)
        return "Bad instruction";
    if (bytes[0] == OP_WIDE)
        return decode_wide(instruction, room);
    if (bytes[0] == OP_TABLESWITCH || bytes[0] == OP_LOOKUPSWITCH)
        return decode_switch(instruction, room);

    instruction->length = opcode_lengths[bytes[0]];
    if (instruction->length > room)
        return cut_off;
    if (instruction->length == 2 || bytes[0] == OP_IINC)
        instruction->index = bytes[1];
    else if (instruction->length > 2)
        instruction->index = read_be16(bytes + 1);
    instruction->target_count = is_between(bytes[0], OP_IFEQ, OP_JSR) || bytes[0] >= OP_IFNULL;
    fold_form(instruction);
    return NULL;
}

static int32_t displacement(const struct instruction *instruction, size_t number)
{
    if (!instruction->table) {
        const uint8_t *operand = instruction->bytes + 1;
        return instruction->length == 5 ? read_be32(operand) : (int16_t)read_be16(operand);
    }
    if (number == 0)
        return read_be32(instruction->table);
    size_t stride = instruction->opcode == OP_TABLESWITCH ? 4 : 8;
    return read_be32(instruction->table + 12 + (number - 1) * stride);
}

int64_t instruction_target(const struct instruction *instruction, uint32_t number)
{
    return (int64_t)instruction->offset + displacement(instruction, number);
}

bool instruction_falls_through(const struct instruction *instruction)
{
    return !is_between(instruction->opcode, OP_GOTO, OP_RETURN) && instruction->opcode != OP_ATHROW;
}
