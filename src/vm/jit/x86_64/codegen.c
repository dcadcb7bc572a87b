/* The row "codegen": lays the blocks out, writes the jumps between them, and installs the code. */
#include "jit/x86_64/generator.h"
#include "runtime/exception.h"

#define LOOP_ALIGNMENT 16
#define MAX_REPEATED_TEST 6 /* In instructions. */
#define MAX_LINEAR_CASES 3
#define MAX_TABLE_ENTRIES_PER_CASE 4

static void emit_instructions(struct generator *gen, const struct ir_block *block);

static bool only_jumps(const struct ir_block *block)
{
    return block->first->op == IR_JUMP && block->predecessors.count > 0;
}

/* A block that only jumps gets no code. Every loop has a poll, so a chain of them ends. */
static struct ir_block *destination(struct ir_block *block)
{
    struct ir_block *end = block;
    while (only_jumps(end))
        end = end->successors.items[0];
    while (block != end) {
        struct ir_block *next = block->successors.items[0];
        block->successors.items[0] = end;
        block = next;
    }
    return end;
}

static struct ir_block *successor(const struct generator *gen, uint32_t index)
{
    return destination(gen->block->successors.items[index]);
}

static struct label *label_of(const struct generator *gen, const struct ir_block *block)
{
    return &gen->labels[block->id];
}

static void jump_to(struct generator *gen, const struct ir_block *block)
{
    if (block != gen->next_block)
        x86_jump(gen->as, CC_ALWAYS, label_of(gen, block));
}

static bool is_short_test(const struct ir_block *block)
{
    return block->last->op == IR_BRANCH &&
           block->last->number - block->first->number < MAX_REPEATED_TEST;
}

/* A value has the same home everywhere, so a jump back to a loop's test can be a copy of it. */
static void emit_goto(struct generator *gen, const struct ir_insn *insn)
{
    (void)insn;
    const struct ir_block *target = successor(gen, 0);
    if (!gen->block->is_cold && label_of(gen, target)->is_bound && is_short_test(target))
        emit_instructions(gen, target);
    else
        jump_to(gen, target);
}

static void branch_to(struct generator *gen, enum x86_condition condition,
                      const struct ir_block *yes, const struct ir_block *no)
{
    bool is_inverted =
        yes == gen->next_block || (no != gen->next_block && no->loop_depth > yes->loop_depth);
    x86_jump(gen->as, condition ^ is_inverted, label_of(gen, is_inverted ? no : yes));
    jump_to(gen, is_inverted ? yes : no);
}

static void emit_branch(struct generator *gen, const struct ir_insn *insn)
{
    if (!ir_is_floating(insn->operands[0]->kind)) {
        branch_to(gen, emit_integer_test(gen, insn), successor(gen, 0), successor(gen, 1));
        return;
    }

    /* Turn it into a test that a NaN fails: equal, above, or above or equal. */
    enum ir_condition condition = insn->if_unordered ? ir_negate(insn->condition) : insn->condition;
    const struct ir_block *yes = successor(gen, insn->if_unordered);
    const struct ir_block *no = successor(gen, !insn->if_unordered);
    bool is_mirrored = condition == COND_LT || condition == COND_LE;
    emit_floating_test(gen, insn->operands[is_mirrored], insn->operands[!is_mirrored]);
    if (condition == COND_EQ) {
        x86_jump(gen->as, CC_P, label_of(gen, no));
        branch_to(gen, CC_E, yes, no);
    } else {
        branch_to(gen, condition == COND_LT || condition == COND_GT ? CC_A : CC_AE, yes, no);
    }
}

/* The cases from `first` up to `past` of a switch whose key is in eax. */
struct cases {
    const int32_t *keys;
    uint32_t first;
    uint32_t past;
    struct label *fallback;
};

static int64_t span_of(struct cases cases)
{
    return (int64_t)cases.keys[cases.past - 1] - cases.keys[cases.first] + 1;
}

static void emit_jump_table(struct generator *gen, struct cases cases)
{
    struct assembler *as = gen->as;
    struct label table = {0};
    x86_alu_immediate(as, ALU_SUB, 0, x86_register(RAX), cases.keys[cases.first]);
    x86_alu_immediate(as, ALU_CMP, 0, x86_register(RAX), (int32_t)span_of(cases));
    x86_jump(as, CC_AE, cases.fallback);
    x86_op(as, X86_WIDE | X86_LEA, RCX, x86_at_label(&table));
    x86_op(as, X86_WIDE | X86_LEA, RCX, x86_indexed(RCX, RAX, 4, 4));
    x86_op(as, X86_MOVSXD, RAX, x86_at(RCX, -4));
    x86_alu(as, ALU_ADD, X86_WIDE, RAX, x86_register(RCX));
    x86_unary(as, X86_JMP, x86_register(RAX));
    x86_trap(as); /* Keeps the processor from decoding the table. */

    x86_bind(as, &table);
    int64_t key = cases.keys[cases.first];
    for (uint32_t i = cases.first; i < cases.past; i++, key++) {
        for (; key < cases.keys[i] && key < cases.keys[cases.past - 1]; key++)
            x86_distance(as, cases.fallback);
        x86_distance(as, label_of(gen, successor(gen, i)));
    }
}

static void emit_cases(struct generator *gen, struct cases cases)
{
    struct assembler *as = gen->as;
    uint32_t count = cases.past - cases.first;
    if (count <= MAX_LINEAR_CASES) {
        for (uint32_t i = cases.first; i < cases.past; i++) {
            x86_alu_immediate(as, ALU_CMP, 0, x86_register(RAX), cases.keys[i]);
            x86_jump(as, CC_E, label_of(gen, successor(gen, i)));
        }
        x86_jump(as, CC_ALWAYS, cases.fallback);
    } else if (span_of(cases) > 0 && span_of(cases) <= count * MAX_TABLE_ENTRIES_PER_CASE) {
        emit_jump_table(gen, cases);
    } else {
        uint32_t middle = cases.first + count / 2;
        struct label upper_half = {0};
        x86_alu_immediate(as, ALU_CMP, 0, x86_register(RAX), cases.keys[middle]);
        x86_jump(as, CC_GE, &upper_half);
        emit_cases(gen, (struct cases){cases.keys, cases.first, middle, cases.fallback});
        x86_bind(as, &upper_half);
        emit_cases(gen, (struct cases){cases.keys, middle, cases.past, cases.fallback});
    }
}

static void emit_switch(struct generator *gen, const struct ir_insn *insn)
{
    uint32_t count = gen->block->successors.count - 1;
    load_into(gen, RAX, insn->operands[0]);
    emit_cases(gen, (struct cases){insn->keys, 0, count, label_of(gen, successor(gen, count))});
}

static void emit_return(struct generator *gen, const struct ir_insn *insn)
{
    if (insn->operand_count)
        load_into(gen, ir_is_floating(insn->operands[0]->kind) ? XMM0 : RAX, insn->operands[0]);
    x86_close_frame(gen->as);
    x86_return(gen->as);
}

/* Whatever threw has put the values that the handler needs into the frame. */
static void emit_catch(struct generator *gen, const struct ir_insn *insn)
{
    VECTOR_EACH(value, gen->block->live_in) {
        if ((*value)->reg != NO_REGISTER)
            load_from(gen, (*value)->kind, (*value)->reg, slot_of(*value));
    }
    set_result(gen, insn, RAX);
}

static void emit_copy(struct generator *gen, const struct ir_insn *insn)
{
    const struct ir_value *source = insn->operands[0];
    if (insn->result->reg == NO_REGISTER)
        store_value(gen, source, slot_of(insn->result));
    else
        set_result(gen, insn, in_register(gen, source, insn->result->reg));
}

static void emit_unreachable(struct generator *gen, const struct ir_insn *insn)
{
    (void)insn;
    x86_trap(gen->as);
}

/* The prologue has seen to the parameters. */
static emitter *const emitters[IR_OP_COUNT] = {
    [IR_MOVE] = emit_copy,
    [IR_ADD] = emit_arithmetic,
    [IR_SUB] = emit_arithmetic,
    [IR_MUL] = emit_arithmetic,
    [IR_DIV] = emit_division,
    [IR_REM] = emit_division,
    [IR_NEG] = emit_unary,
    [IR_SHL] = emit_shift,
    [IR_SHR] = emit_shift,
    [IR_USHR] = emit_shift,
    [IR_AND] = emit_arithmetic,
    [IR_OR] = emit_arithmetic,
    [IR_XOR] = emit_arithmetic,
    [IR_SQRT] = emit_unary,
    [IR_ABS] = emit_unary,
    [IR_CONVERT] = emit_convert,
    [IR_NARROW] = emit_narrow,
    [IR_BITCAST] = emit_bitcast,
    [IR_COMPARE] = emit_compare,
    [IR_SELECT] = emit_select,
    [IR_LOAD] = emit_memory_load,
    [IR_STORE] = emit_memory_store,
    [IR_ARRAY_LENGTH] = emit_array_length,
    [IR_FENCE] = emit_fence,
    [IR_CHECK_NULL] = emit_zero_check,
    [IR_CHECK_ZERO] = emit_zero_check,
    [IR_CHECK_BOUNDS] = emit_bounds_check,
    [IR_CHECK_STORE] = emit_store_check,
    [IR_CHECK_CAST] = emit_cast_check,
    [IR_INSTANCE_OF] = emit_instance_of,
    [IR_NEW] = emit_new,
    [IR_NEW_ARRAY] = emit_new,
    [IR_LOCK] = emit_monitor,
    [IR_UNLOCK] = emit_monitor,
    [IR_LINK] = emit_link_load,
    [IR_POLL] = emit_poll,
    [IR_CALL] = emit_call,
    [IR_CALL_C] = emit_call_c,
    [IR_CATCH] = emit_catch,
    [IR_JUMP] = emit_goto,
    [IR_BRANCH] = emit_branch,
    [IR_SWITCH] = emit_switch,
    [IR_RETURN] = emit_return,
    [IR_THROW] = emit_throw,
    [IR_UNREACHABLE] = emit_unreachable,
};

static void emit_instructions(struct generator *gen, const struct ir_block *block)
{
    gen->block = block;
    EACH_INSN(insn, block) {
        if (emitters[insn->op])
            emitters[insn->op](gen, insn);
    }
}

/* Cold blocks go last, out of the way of the others. */
static block_vector order_blocks(struct graph *graph)
{
    block_vector order = {0};
    for (int is_cold = 0; is_cold <= 1; is_cold++) {
        EACH_BLOCK(block, graph) {
            if (block->is_cold == is_cold && !only_jumps(block))
                VECTOR_ADD(&graph->arena, order, block);
        }
    }
    return order;
}

static void emit_method(struct generator *gen)
{
    emit_prologue(gen);
    block_vector order = order_blocks(&gen->unit->graph);
    for (uint32_t i = 0; i < order.count; i++) {
        const struct ir_block *block = order.items[i];
        if (block->loop_depth && !block->is_cold && block->first->op == IR_POLL)
            x86_align(gen->as, LOOP_ALIGNMENT);
        x86_bind(gen->as, label_of(gen, block));
        gen->next_block = i + 1 < order.count ? order.items[i + 1] : NULL;
        emit_instructions(gen, block);
    }

    VECTOR_EACH(path, gen->slow_paths) {
        bool has_second_try = (*path)->uncounted.last_reference != 0;
        if (has_second_try)
            emit_second_try(gen, *path);
        if (has_second_try || (*path)->entry.last_reference)
            emit_slow_path(gen, *path);
    }
    VECTOR_EACH(literal, gen->literals) {
        x86_align(gen->as, sizeof(int64_t));
        x86_bind(gen->as, &(*literal)->label);
        x86_raw(gen->as, (*literal)->bits, sizeof(int64_t));
    }
}

static const uint32_t *landing_offsets(const struct generator *gen)
{
    unsigned count = gen->unit->method->handler_count + 1;
    uint32_t *offsets = code_data(count * sizeof *offsets);
    for (unsigned i = 0; i < count; i++) {
        if (gen->unit->landings[i])
            offsets[i] = label_of(gen, gen->unit->landings[i])->offset;
    }
    return offsets;
}

bool jit_generate_code(struct compilation *unit)
{
    struct assembler as = {.arena = &unit->graph.arena};
    struct generator gen = {unit, &as,
                            .labels = ARENA_NEW(as.arena, struct label, unit->graph.block_count)};
    struct jit_code *code = unit->code = code_data(sizeof *code);
    emit_method(&gen);

    code->method = unit->method;
    code->generation = unit->generation;
    code->sites = code_data_copy(gen.sites.items, gen.sites.count * sizeof *code->sites);
    code->site_count = gen.sites.count;
    code->roots = code_data_copy(unit->roots.items, unit->roots.count * sizeof *code->roots);
    code->pinned_roots = unit->pinned_roots;
    code->landings = landing_offsets(&gen);

    struct code_image image = x86_image(&as);
    return code_install(&image, code) ||
           throw_error(unit->thread, "java/lang/OutOfMemoryError", "No room for compiled code");
}
