/* The tools of translation: instructions, the operand stack and the local variables. */
#include "jit/stack/translator.h"

/* Variables past this many stay in the frame, which bounds the size of every live set. */
#define TRACKED_VARIABLES 256

/* Deeper entries hold a copy of a local and not the variable, so a store need not look at them. */
#define ALIASING_DEPTH 32

struct ir_insn *emit_with(struct translator *t, enum ir_op op, struct ir_value **operands,
                          unsigned count)
{
    struct ir_insn *insn = ir_new_insn(t->graph, op, count);
    for (unsigned i = 0; i < count; i++)
        insn->operands[i] = operands[i];
    insn->position = t->position;
    ir_insert(t->block, NULL, insn);
    return insn;
}

struct ir_insn *emit(struct translator *t, enum ir_op op, struct ir_value *a, struct ir_value *b)
{
    return emit_with(t, op, (struct ir_value *[]){a, b}, (a != NULL) + (b != NULL));
}

struct ir_value *give_result(struct translator *t, struct ir_insn *insn, enum ir_kind kind)
{
    return insn->result = ir_new_value(t->graph, kind);
}

struct ir_value *compute(struct translator *t, enum ir_op op, enum ir_kind kind, struct ir_value *a,
                         struct ir_value *b)
{
    return give_result(t, emit(t, op, a, b), kind);
}

struct ir_value *emit_load(struct translator *t, enum type_kind type, struct ir_value *base,
                           struct ir_value *index, unsigned scale, int32_t offset)
{
    struct ir_insn *load = emit(t, IR_LOAD, base, index ? index : int_constant(t, 0));
    load->type = type;
    load->scale = scale;
    load->offset = offset;
    return give_result(t, load, ir_kind_of(type));
}

void emit_move(struct translator *t, struct ir_value *to, struct ir_value *from)
{
    emit(t, IR_MOVE, from, NULL)->result = to;
}

/* Spares the move if the last instruction made `from`, and nothing else will read it. */
static void assign(struct translator *t, struct ir_value *to, struct ir_value *from)
{
    struct ir_insn *last = t->block->last;
    if (last && last->result == from && !from->is_variable && !from->is_shared)
        last->result = to;
    else if (to != from)
        emit_move(t, to, from);
}

static struct ir_value *copy_of(struct translator *t, struct ir_value *value)
{
    return compute(t, IR_MOVE, value->kind, value, NULL);
}

void add_successor(struct translator *t, struct ir_block *to)
{
    VECTOR_ADD(&t->graph->arena, t->block->successors, to);
}

void emit_jump(struct translator *t, struct ir_block *to)
{
    emit(t, IR_JUMP, NULL, NULL);
    add_successor(t, to);
}

struct ir_block *add_block(struct translator *t, struct ir_block *after)
{
    struct ir_block *block = ir_new_block(t->graph, after);
    block->landings = t->block->landings;
    block->is_cold = t->block->is_cold;
    return block;
}

struct ir_value *new_variable(struct translator *t, enum ir_kind kind)
{
    struct ir_value *variable = ir_new_value(t->graph, kind);
    variable->is_variable = true;
    return variable;
}

struct ir_value *int_constant(struct translator *t, int32_t value)
{
    return ir_constant(t->graph, KIND_INT, value);
}

struct ir_value *address_constant(struct translator *t, const void *address)
{
    return ir_constant(t->graph, KIND_LONG, (int64_t)(uintptr_t)address);
}

/* Whether the last instruction made the value, and it cannot be out of the type's range. */
static bool was_made_as(const struct translator *t, const struct ir_value *value,
                        enum type_kind type)
{
    const struct ir_insn *last = t->block->last;
    return last && last->result == value && last->type == type;
}

struct ir_value *narrow(struct translator *t, struct ir_value *value, enum type_kind type)
{
    if (type_size(type) >= 4 || was_made_as(t, value, type))
        return value;
    if (value->is_constant && value->bits >= 0 && value->bits <= (type == TYPE_BOOLEAN ? 1 : 127))
        return value;
    if (type == TYPE_BOOLEAN)
        return compute(t, IR_AND, KIND_INT, value, int_constant(t, 1));
    struct ir_insn *insn = emit(t, IR_NARROW, value, NULL);
    insn->type = type;
    return give_result(t, insn, KIND_INT);
}

static void push_entry(struct translator *t, struct ir_value *entry)
{
    struct operand_stack *stack = &t->top->stack;
    if (stack->depth < t->top->method->max_stack) {
        bool is_hidden_alias = entry && entry->is_variable && stack->depth >= ALIASING_DEPTH;
        stack->entries[stack->depth++] = is_hidden_alias ? copy_of(t, entry) : entry;
    } else {
        t->error = "Operand stack overflow";
    }
}

static struct ir_value *pop_entry(struct translator *t)
{
    struct operand_stack *stack = &t->top->stack;
    if (stack->depth)
        return stack->entries[--stack->depth];
    t->error = "Operand stack underflow";
    return int_constant(t, 0);
}

void push(struct translator *t, struct ir_value *value)
{
    push_entry(t, value);
    if (value->kind == KIND_LONG || value->kind == KIND_DOUBLE)
        push_entry(t, NULL);
}

struct ir_value *pop(struct translator *t)
{
    struct ir_value *value = NULL;
    while (!value)
        value = pop_entry(t);
    return value;
}

void shuffle_stack(struct translator *t, enum opcode opcode)
{
    const struct shuffle *how = bytecode_shuffle(opcode);
    struct ir_value *taken[4] = {0};
    for (unsigned i = 0; i < how->taken; i++) {
        taken[i] = pop_entry(t);
        if (taken[i])
            taken[i]->is_shared = true;
    }
    for (const char *which = how->pushed; *which; which++)
        push_entry(t, taken[*which - '0']);
}

static struct ir_value *variable_in(struct translator *t, struct ir_value **table, unsigned index,
                                    enum ir_kind kind)
{
    struct ir_value **place = &table[index * KIND_COUNT + kind];
    if (!*place) {
        *place = new_variable(t, kind);
        (*place)->is_pinned = index >= TRACKED_VARIABLES;
    }
    return *place;
}

struct ir_value *local(struct translator *t, unsigned index, enum ir_kind kind)
{
    return variable_in(t, t->top->locals, index, kind);
}

/* Gives the stack its own copy of a variable that is about to change. */
static void detach(struct translator *t, struct ir_value *variable)
{
    struct operand_stack *stack = &t->top->stack;
    for (uint32_t i = 0; i < stack->depth && i < ALIASING_DEPTH; i++) {
        if (stack->entries[i] == variable)
            stack->entries[i] = copy_of(t, variable);
    }
}

void store_local(struct translator *t, unsigned index, struct ir_value *value)
{
    struct ir_value *variable = local(t, index, value->kind);
    detach(t, variable);
    assign(t, variable, value);
}

void increment_local(struct translator *t, unsigned index, int32_t step)
{
    struct ir_value *variable = local(t, index, KIND_INT);
    detach(t, variable);
    emit(t, IR_ADD, variable, int_constant(t, step))->result = variable;
}

static bool is_settled(struct translator *t, uint32_t depth)
{
    struct ir_value *entry = t->top->stack.entries[depth];
    return !entry || entry == t->top->joins[depth * KIND_COUNT + entry->kind];
}

void settle_stack(struct translator *t, struct ir_value **held, unsigned held_count)
{
    struct operand_stack *stack = &t->top->stack;
    unsigned unsettled = 0;
    for (uint32_t i = 0; i < stack->depth; i++)
        unsettled += !is_settled(t, i);
    if (unsettled == 0)
        return;

    /* Only a shuffle puts a join's variable at another depth, where one of the moves could
     * overwrite it before it is read, and a shuffle marks what it moves. */
    for (unsigned i = 0; i < held_count; i++) {
        if (held[i]->is_variable && held[i]->is_shared)
            held[i] = copy_of(t, held[i]);
    }
    for (uint32_t i = 0; i < stack->depth; i++) {
        if (!is_settled(t, i) && stack->entries[i]->is_variable && stack->entries[i]->is_shared)
            stack->entries[i] = copy_of(t, stack->entries[i]);
    }

    for (uint32_t i = stack->depth; i--;) {
        if (is_settled(t, i))
            continue;
        struct ir_value *join = variable_in(t, t->top->joins, i, stack->entries[i]->kind);
        if (held_count)
            emit_move(t, join, stack->entries[i]);
        else
            assign(t, join, stack->entries[i]);
        stack->entries[i] = join;
    }
}
