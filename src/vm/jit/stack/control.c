/* Translates the blocks of a method's body and the jumps between them. */
#include "jit/stack/translator.h"

struct block_state *state_of(const struct translator *t, const struct bytecode_block *block)
{
    return &t->top->states[block - t->top->code->blocks];
}

static const struct bytecode_block *block_at(const struct translator *t, int32_t bci)
{
    return t->top->code->block_at[bci];
}

static const struct bytecode_block *next_block(struct translator *t)
{
    const struct bytecode *code = t->top->code;
    if (t->top->current + 1 < code->blocks + code->block_count)
        return t->top->current + 1;
    t->error = "Control flow falls through code end";
    return t->top->current;
}

static bool is_join(const struct bytecode_block *block)
{
    return block->predecessor_count > 1;
}

struct operand_stack copy_stack(struct translator *t, struct operand_stack stack)
{
    stack.entries =
        arena_copy(&t->graph->arena, stack.entries, stack.depth * sizeof *stack.entries);
    return stack;
}

struct ir_block *reach_with(struct translator *t, const struct bytecode_block *block,
                            struct operand_stack stack, const struct return_point *returns)
{
    struct block_state *state = state_of(t, block);
    if (!state->is_reached) {
        state->is_reached = true;
        state->stack = copy_stack(t, stack);
        state->returns = returns;
        VECTOR_ADD(&t->graph->arena, t->top->pending, block);
    }
    return state->start;
}

static struct ir_block *reach(struct translator *t, const struct bytecode_block *block)
{
    return reach_with(t, block, t->top->stack, t->top->returns);
}

void go_to(struct translator *t, const struct bytecode_block *block)
{
    if (is_join(block))
        settle_stack(t, NULL, 0);
    emit_jump(t, reach(t, block));
}

static bool holds(enum ir_condition condition, int64_t a, int64_t b)
{
    const bool answers[] = {a == b, a != b, (a < b), a >= b, (a > b), a <= b};
    return answers[condition];
}

static void branch(struct translator *t, const struct instruction *instruction,
                   enum ir_condition condition, struct ir_value *a, struct ir_value *b)
{
    const struct bytecode_block *taken = block_at(t, instruction->targets[0]);
    const struct bytecode_block *not_taken = next_block(t);
    if (a->is_constant && b->is_constant) {
        go_to(t, holds(condition, a->bits, b->bits) ? taken : not_taken);
        return;
    }

    /* The result of lcmp or fcmp that is only compared with zero need not be made. */
    struct ir_value *operands[] = {a, b};
    struct ir_insn *last = t->block->last;
    bool if_unordered = false;
    if (last && last->op == IR_COMPARE && last->result == a && !a->is_shared && !a->is_variable &&
        b->is_constant && b->bits == 0) {
        memcpy(operands, last->operands, sizeof operands);
        if_unordered = holds(condition, last->offset, 0);
        ir_remove(t->block, last);
    }

    if (is_join(taken) || is_join(not_taken))
        settle_stack(t, operands, 2);
    struct ir_insn *insn = emit_with(t, IR_BRANCH, operands, 2);
    insn->condition = condition;
    insn->if_unordered = if_unordered;
    add_successor(t, reach(t, taken));
    add_successor(t, reach(t, not_taken));
}

static void translate_if(struct translator *t, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (opcode >= OP_IFNULL) {
        branch(t, instruction, opcode - OP_IFNULL, pop(t), ir_constant(t->graph, KIND_REF, 0));
    } else if (opcode <= OP_IFLE) {
        branch(t, instruction, opcode - OP_IFEQ, pop(t), int_constant(t, 0));
    } else {
        struct ir_value *b = pop(t);
        branch(t, instruction, (opcode - OP_IF_ICMPEQ) % 6, pop(t), b);
    }
}

static void translate_switch(struct translator *t, const struct instruction *instruction)
{
    struct ir_value *key = pop(t);
    settle_stack(t, &key, 1);
    emit(t, IR_SWITCH, key, NULL)->keys = instruction->keys;
    for (uint32_t i = 0; i < instruction->target_count; i++)
        add_successor(t, reach(t, block_at(t, instruction->targets[i])));
}

static bool has_one_exit_at_its_end(const struct bytecode *code)
{
    return code->return_count == 1 && code->method->handler_count == 0 &&
           bytecode_is_return(code->blocks[code->block_count - 1].last->opcode);
}

static void translate_return(struct translator *t)
{
    struct activation *top = t->top;
    enum type_kind type = top->method->type->result.kind;
    struct ir_value *value = type == TYPE_VOID ? NULL : narrow(t, pop(t), type);
    if (has_one_exit_at_its_end(top->code)) {
        top->exit = t->block;
        top->result = value;
    } else if (!top->caller && !(top->method->flags & ACC_SYNCHRONIZED)) {
        emit(t, IR_RETURN, value, NULL);
    } else {
        if (value)
            emit_move(t, top->result, value);
        emit_jump(t, top->exit);
    }
}

/* False if the instruction does not end its block. */
static bool translate_jump(struct translator *t, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (opcode == OP_GOTO) {
        go_to(t, block_at(t, instruction->targets[0]));
    } else if (opcode == OP_JSR) {
        translate_jsr(t, instruction);
    } else if (opcode == OP_RET) {
        translate_ret(t, instruction);
    } else if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH) {
        translate_switch(t, instruction);
    } else if (instruction->target_count) {
        translate_if(t, instruction);
    } else if (bytecode_is_return(opcode)) {
        translate_return(t);
    } else if (opcode == OP_ATHROW) {
        struct ir_value *exception = pop(t);
        emit(t, IR_CHECK_NULL, exception, NULL);
        emit(t, IR_THROW, exception, NULL);
    } else {
        return false;
    }
    return true;
}

static bool translate_move(struct translator *t, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    unsigned index = instruction->index;
    if (opcode >= OP_ILOAD && opcode <= OP_ALOAD) {
        push(t, local(t, index, opcode - OP_ILOAD));
    } else if (opcode >= OP_ISTORE && opcode <= OP_ASTORE) {
        struct ir_value *value = pop(t);
        if (opcode == OP_ASTORE && value->kind == KIND_INT)
            note_return_address(t, index);
        store_local(t, index, value);
    } else if (opcode == OP_IINC) {
        increment_local(t, index, instruction->constant);
    } else if (opcode >= OP_POP && opcode <= OP_SWAP) {
        shuffle_stack(t, opcode);
    } else {
        return opcode == OP_NOP;
    }
    return true;
}

/* Exceptions arrive in a block of their own, since a handler may also be jumped to. */
static struct ir_block *landing_for(struct translator *t, uint16_t entry)
{
    const struct bytecode_block *handler = block_at(t, t->top->method->handlers[entry].handler);
    struct block_state *state = state_of(t, handler);
    if (!state->landing) {
        t->block = state->landing = ir_new_block(t->graph, state[-(state > t->top->states)].start);
        t->block->is_landing = t->block->is_cold = true;
        t->top->stack.depth = 0;
        struct ir_insn *arrival = emit(t, IR_CATCH, NULL, NULL);
        arrival->is_non_null = true;
        push(t, give_result(t, arrival, KIND_REF));
        go_to(t, handler);
    }
    return t->unit->landings[entry] = state->landing;
}

static block_vector landings_for(struct translator *t, const struct bytecode_block *block)
{
    if (block->handlers.count == 0)
        return t->top->outer_landings;
    block_vector landings = {0};
    VECTOR_EACH(entry, block->handlers) {
        struct ir_block *landing = landing_for(t, *entry);
        VECTOR_ADD(&t->graph->arena, landings, landing);
    }
    VECTOR_EACH(landing, t->top->outer_landings)
        VECTOR_ADD(&t->graph->arena, landings, *landing);
    return landings;
}

static void translate_block(struct translator *t, const struct bytecode_block *block)
{
    struct activation *top = t->top;
    struct block_state *state = state_of(t, block);
    top->current = block;
    top->returns = state->returns;
    state->start->landings = landings_for(t, block);
    state->start->is_cold = block->last->opcode == OP_ATHROW;
    t->block = state->start;
    top->stack.depth = state->stack.depth;
    for (uint32_t i = 0; i < state->stack.depth; i++)
        top->stack.entries[i] = state->stack.entries[i];

    for (const struct instruction *each = block->first; each <= block->last && !must_stop(t);
         each++) {
        t->position = (struct position){top->scope, each->bci};
        t->stack_load += top->stack.depth;
        if (translate_jump(t, each))
            return;
        if (!translate_move(t, each) && !translate_arithmetic(t, each) &&
            !translate_call(t, each) && !translate_object_access(t, each))
            t->error = "Bad instruction";
    }
    if (!must_stop(t))
        go_to(t, next_block(t));
}

/* A parameter that the body never assigns to is just another name for its argument. */
static void bind_parameters(struct translator *t, struct ir_value **arguments)
{
    struct activation *top = t->top;
    unsigned index = 0;
    for (unsigned i = 0; i < ir_argument_count(top->method); i++) {
        enum ir_kind kind = arguments[i]->kind;
        arguments[i]->is_shared = true;
        if (index >= top->code->local_count)
            t->error = "Bad type on operand stack";
        else if (top->code->is_assigned[index])
            emit_move(t, local(t, index, kind), arguments[i]);
        else
            top->locals[index * KIND_COUNT + kind] = arguments[i];
        index += kind == KIND_LONG || kind == KIND_DOUBLE ? 2 : 1;
    }
}

/* Makes the blocks in the order of the bytecode. The first goes on in the current one if it can. */
static void lay_out_blocks(struct translator *t)
{
    struct activation *top = t->top;
    bool continues = top->caller && !is_join(top->code->blocks);
    struct ir_block *last = t->block;
    for (uint32_t i = 0; i < top->code->block_count; i++)
        top->states[i].start = last = i == 0 && continues ? last : add_block(t, last);

    top->exit = add_block(t, last);
    if (top->method->type->result.kind != TYPE_VOID)
        top->result = new_variable(t, ir_kind_of(top->method->type->result.kind));

    struct ir_block *first = reach(t, top->code->blocks);
    if (!continues)
        emit_jump(t, first);
}

struct ir_value *translate_body(struct translator *t, struct activation *activation,
                                struct ir_value **arguments)
{
    struct arena *arena = &t->graph->arena;
    const struct bytecode *code = activation->code;
    unsigned max_stack = activation->method->max_stack;
    activation->locals = ARENA_NEW(arena, struct ir_value *, code->local_count * KIND_COUNT);
    activation->joins = ARENA_NEW(arena, struct ir_value *, max_stack * KIND_COUNT);
    activation->stack.entries = ARENA_NEW(arena, struct ir_value *, max_stack + 1);
    activation->states = ARENA_NEW(arena, struct block_state, code->block_count);
    activation->outer_landings = t->block->landings;

    struct position position = t->position;
    t->top = activation;
    bind_parameters(t, arguments);
    lay_out_blocks(t);
    while (activation->pending.count && !must_stop(t))
        translate_block(t, VECTOR_POP(activation->pending));
    if (code->has_subroutines && !must_stop(t))
        connect_subroutines(t);

    t->top = activation->caller;
    t->block = activation->exit;
    t->position = position;
    return activation->result;
}
