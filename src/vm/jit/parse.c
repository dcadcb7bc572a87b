/* The row "parse": decodes the instructions and finds the basic blocks. */
#include "jit/bytecode.h"
#include "jit/compilation.h"

struct reader {
    struct arena *arena;
    const uint8_t *code;
    uint32_t length;
    uint32_t offset;
    bool is_malformed;
};

static uint32_t read_unsigned(struct reader *reader, unsigned size)
{
    if (reader->offset + size > reader->length) {
        reader->is_malformed = true;
        return 0;
    }
    uint32_t value = 0;
    while (size--)
        value = value << 8 | reader->code[reader->offset++];
    return value;
}

static int32_t read_signed(struct reader *reader, unsigned size)
{
    uint32_t sign = 1U << (8 * size - 1);
    return (int32_t)((read_unsigned(reader, size) ^ sign) - sign);
}

static int32_t read_target(struct reader *reader, const struct instruction *from, unsigned size)
{
    int64_t target = (int64_t)from->bci + read_signed(reader, size);
    if (target >= 0 && target < reader->length)
        return (int32_t)target;
    reader->is_malformed = true;
    return 0;
}

static void decode_jump(struct reader *reader, struct instruction *jump, unsigned size)
{
    jump->target_count = 1;
    jump->targets = ARENA_NEW(reader->arena, int32_t, 1);
    jump->targets[0] = read_target(reader, jump, size);
}

static void decode_switch(struct reader *reader, struct instruction *instruction)
{
    bool is_table = instruction->opcode == OP_TABLESWITCH;
    reader->offset = (reader->offset + 3) & ~3U;
    int32_t fallback = read_target(reader, instruction, 4);
    int64_t low = is_table ? read_signed(reader, 4) : 1;
    int64_t count = read_signed(reader, 4) - low + 1;
    if (count < 0 || count > reader->length / 4) {
        reader->is_malformed = true;
        return;
    }

    instruction->target_count = count + 1;
    instruction->keys = ARENA_NEW(reader->arena, int32_t, count + 1);
    instruction->targets = ARENA_NEW(reader->arena, int32_t, count + 1);
    for (int64_t i = 0; i < count; i++) {
        instruction->keys[i] = is_table ? (int32_t)(low + i) : read_signed(reader, 4);
        instruction->targets[i] = read_target(reader, instruction, 4);
    }
    instruction->targets[count] = fallback;
}

static bool is_store(enum opcode opcode)
{
    return opcode >= OP_ISTORE && opcode <= OP_ASTORE;
}

static bool names_local(enum opcode opcode)
{
    return (opcode >= OP_ILOAD && opcode <= OP_ALOAD) || is_store(opcode) || opcode == OP_IINC ||
           opcode == OP_RET;
}

static void decode_local(struct reader *reader, struct instruction *instruction, unsigned size)
{
    instruction->index = read_unsigned(reader, size);
    if (instruction->opcode == OP_IINC)
        instruction->constant = read_signed(reader, size);
}

static void spell_out(struct instruction *instruction, enum opcode first_short, enum opcode first)
{
    unsigned variant = instruction->opcode - first_short;
    instruction->opcode = first + variant / 4;
    instruction->index = variant % 4;
}

static void decode_operands(struct reader *reader, struct instruction *instruction)
{
    unsigned size = opcode_lengths[instruction->opcode] - 1;
    switch (instruction->opcode) {
    case OP_WIDE:
        instruction->opcode = read_unsigned(reader, 1);
        reader->is_malformed |= !names_local(instruction->opcode);
        decode_local(reader, instruction, 2);
        return;
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH:
        decode_switch(reader, instruction);
        return;
    case OP_GOTO_W:
    case OP_JSR_W:
        instruction->opcode = instruction->opcode == OP_GOTO_W ? OP_GOTO : OP_JSR;
        decode_jump(reader, instruction, size);
        return;
    case OP_BIPUSH:
    case OP_SIPUSH:
    case OP_NEWARRAY:
        instruction->constant = read_signed(reader, size);
        return;
    case OP_LDC:
        instruction->index = read_unsigned(reader, 1);
        return;
    default:
        if (size == 0)
            return;
        instruction->index = read_unsigned(reader, 2);
        instruction->constant = (int32_t)read_unsigned(reader, size - 2);
    }
}

static void decode(struct reader *reader, struct instruction *instruction)
{
    instruction->bci = (int32_t)reader->offset;
    enum opcode opcode = instruction->opcode = read_unsigned(reader, 1);
    if (opcode >= OPCODE_COUNT)
        reader->is_malformed = true;
    else if (names_local(opcode))
        decode_local(reader, instruction, 1);
    else if (opcode >= OP_ILOAD_0 && opcode <= OP_ALOAD_3)
        spell_out(instruction, OP_ILOAD_0, OP_ILOAD);
    else if (opcode >= OP_ISTORE_0 && opcode <= OP_ASTORE_3)
        spell_out(instruction, OP_ISTORE_0, OP_ISTORE);
    else if ((opcode >= OP_IFEQ && opcode <= OP_JSR) || opcode == OP_IFNULL ||
             opcode == OP_IFNONNULL)
        decode_jump(reader, instruction, 2);
    else
        decode_operands(reader, instruction);
}

bool bytecode_falls_through(enum opcode opcode)
{
    return opcode != OP_GOTO && opcode != OP_ATHROW && (opcode < OP_RET || opcode > OP_RETURN);
}

const struct shuffle *bytecode_shuffle(enum opcode opcode)
{
    static const struct shuffle shuffles[] = {{1, ""},      {2, ""},       {1, "00"},
                                              {2, "010"},   {3, "0210"},   {2, "1010"},
                                              {3, "10210"}, {4, "103210"}, {2, "01"}};
    return &shuffles[opcode - OP_POP];
}

typedef VECTOR(struct instruction) instruction_vector;

/* Returns, by offset, whether a block must start there. */
static bool *find_leaders(struct arena *arena, const struct method *method,
                          const instruction_vector *instructions)
{
    bool *is_leader = ARENA_NEW(arena, bool, method->code_length + 1);
    bool follows_jump = true;
    VECTOR_EACH(instruction, *instructions) {
        is_leader[instruction->bci] |= follows_jump;
        for (uint32_t i = 0; i < instruction->target_count; i++)
            is_leader[instruction->targets[i]] = true;
        follows_jump = instruction->target_count || !bytecode_falls_through(instruction->opcode);
    }
    for (unsigned i = 0; i < method->handler_count; i++) {
        const struct exception_handler *handler = &method->handlers[i];
        is_leader[handler->start] = is_leader[handler->end] = is_leader[handler->handler] = true;
    }
    return is_leader;
}

/* False if a block would start in the middle of an instruction. */
static bool cut_blocks(struct arena *arena, struct bytecode *code,
                       const instruction_vector *instructions)
{
    uint32_t length = code->method->code_length;
    const bool *is_leader = find_leaders(arena, code->method, instructions);
    uint32_t leader_count = 0;
    for (uint32_t bci = 0; bci < length; bci++)
        leader_count += is_leader[bci];

    code->blocks = ARENA_NEW(arena, struct bytecode_block, leader_count);
    code->block_at = ARENA_NEW(arena, struct bytecode_block *, length);
    VECTOR_EACH(instruction, *instructions) {
        if (is_leader[instruction->bci]) {
            code->block_at[instruction->bci] = &code->blocks[code->block_count];
            code->blocks[code->block_count++].first = instruction;
        }
        code->blocks[code->block_count - 1].last = instruction;
    }
    return code->block_count == leader_count;
}

static void count_edges(struct bytecode *code)
{
    code->blocks[0].predecessor_count = 1;
    int32_t loop_start = INT32_MAX;
    for (uint32_t n = code->block_count; n--;) {
        struct bytecode_block *block = &code->blocks[n];
        const struct instruction *last = block->last;
        for (uint32_t i = 0; i < last->target_count; i++) {
            code->block_at[last->targets[i]]->predecessor_count++;
            if (last->targets[i] < loop_start)
                loop_start = last->targets[i];
        }
        block->is_in_loop = loop_start <= block->first->bci;
        if (bytecode_falls_through(last->opcode) && n + 1 < code->block_count)
            block[1].predecessor_count += last->opcode == OP_JSR ? 2 : 1;
        code->return_count += bytecode_is_return(last->opcode);
        code->has_subroutines |= last->opcode == OP_JSR || last->opcode == OP_RET;
    }
}

static void attach_handlers(struct arena *arena, struct bytecode *code)
{
    for (uint16_t i = 0; i < code->method->handler_count; i++) {
        const struct exception_handler *handler = &code->method->handlers[i];
        code->block_at[handler->handler]->predecessor_count += 2;
        for (struct bytecode_block *block = code->block_at[handler->start];
             block < code->blocks + code->block_count && block->first->bci < handler->end; block++)
            VECTOR_ADD(arena, block->handlers, i);
    }
}

static void survey_locals(struct arena *arena, struct bytecode *code,
                          const instruction_vector *instructions)
{
    code->local_count = code->method->type->parameter_slots + 1;
    VECTOR_EACH(instruction, *instructions) {
        if (names_local(instruction->opcode) && instruction->index >= code->local_count)
            code->local_count = instruction->index + 1;
    }
    code->is_assigned = ARENA_NEW(arena, bool, code->local_count);
    VECTOR_EACH(instruction, *instructions) {
        if (is_store(instruction->opcode) || instruction->opcode == OP_IINC)
            code->is_assigned[instruction->index] = true;
    }
}

struct bytecode *bytecode_parse(struct arena *arena, struct method *method)
{
    struct reader reader = {.arena = arena, .code = method->code, .length = method->code_length};
    instruction_vector instructions = {.capacity = reader.length / 2 + 1};
    instructions.items = ARENA_NEW(arena, struct instruction, instructions.capacity);
    do {
        struct instruction instruction = {0};
        decode(&reader, &instruction);
        VECTOR_ADD(arena, instructions, instruction);
    } while (!reader.is_malformed && reader.offset < reader.length);

    struct bytecode *code = ARENA_NEW(arena, struct bytecode, 1);
    code->method = method;
    if (reader.is_malformed || !cut_blocks(arena, code, &instructions))
        return NULL;
    count_edges(code);
    attach_handlers(arena, code);
    survey_locals(arena, code, &instructions);
    return code;
}

bool jit_parse(struct compilation *unit)
{
    if (!unit->method->code)
        return true;
    unit->bytecode = bytecode_parse(&unit->graph.arena, unit->method);
    return unit->bytecode || jit_refuse(unit, "Malformed instruction or jump");
}
