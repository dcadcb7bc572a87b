/* The prologue, calls, and the slow paths that call the runtime. */
#include "jit/link.h"
#include "jit/x86_64/generator.h"

/* A frame this small fits into the reserve below the thread's limit. */
#define SMALL_FRAME 1024

static int32_t stack_offset(unsigned position)
{
    return (int32_t)((position - REGISTER_ARGUMENT_COUNT) * sizeof(union value));
}

static void receive_parameters(struct generator *gen)
{
    int8_t sources[REGISTER_COUNT];
    memset(sources, NO_REGISTER, sizeof sources);
    const struct ir_insn *first = gen->unit->graph.entry->first;
    for (const struct ir_insn *insn = first; insn->op == IR_PARAMETER; insn = insn->next) {
        const struct ir_value *value = insn->result;
        int source = abi_register_at(insn->offset);
        if (source == NO_REGISTER)
            continue;
        if (value->reg != NO_REGISTER)
            sources[value->reg] = (int8_t)source;
        if (value->reg == NO_REGISTER || value->is_saved_when_defined)
            store_register(gen, value->kind, source, slot_of(value));
    }
    shuffle_registers(gen, sources);

    for (const struct ir_insn *insn = first; insn->op == IR_PARAMETER; insn = insn->next) {
        if (abi_register_at(insn->offset) != NO_REGISTER)
            continue;
        int reg = result_register(insn, RAX);
        load_from(gen, insn->result->kind, reg,
                  x86_at(RBP, (int32_t)sizeof(struct frame) + stack_offset(insn->offset)));
        set_result(gen, insn, reg);
    }
}

/* Both of its exits come before the frame exists, so the stubs see a call from our caller. */
void emit_prologue(struct generator *gen)
{
    struct assembler *as = gen->as;
    const struct compilation *unit = gen->unit;
    uint32_t frame_size = unit->frame_slots * sizeof(union value);
    if (frame_size > SMALL_FRAME)
        x86_op(as, X86_WIDE | X86_LEA, RCX, x86_at(RSP, -(int32_t)frame_size));
    x86_alu(as, ALU_CMP, X86_WIDE, frame_size > SMALL_FRAME ? RCX : RSP, X86_THREAD(stack_limit));
    x86_jump_far(as, CC_B, stubs.helpers[HELPER_STACK_OVERFLOW]);

    if (unit->could_improve && unit->generation < FINAL_GENERATION) {
        x86_load_immediate(as, RCX, (int64_t)(uintptr_t)&unit->code->calls_left);
        x86_alu_immediate(as, ALU_SUB, 0, x86_at(RCX, 0), 1);
        x86_jump_far(as, CC_S, stubs.compile);
    }
    x86_open_frame(as, frame_size);
    receive_parameters(gen);
}

static void save_registers(struct generator *gen, const struct ir_insn *insn)
{
    VECTOR_EACH(value, insn->map->saved) {
        if (!(*value)->is_saved_when_defined)
            store_register(gen, (*value)->kind, (*value)->reg, slot_of(*value));
    }
}

static void restore_registers(struct generator *gen, const struct ir_insn *insn)
{
    VECTOR_EACH(value, insn->map->saved)
        load_from(gen, (*value)->kind, (*value)->reg, slot_of(*value));
}

/* Describes the call that has just been written. */
static void add_site(struct generator *gen, const struct ir_insn *insn)
{
    struct call_site site = {.scope = insn->position.scope,
                             .bci = insn->position.bci,
                             .return_offset = gen->as->size,
                             .roots = insn->map->roots,
                             .is_guarded = gen->block->landings.count > 0};
    VECTOR_ADD(gen->as->arena, gen->sites, site);
}

struct slow_path *add_slow_path(struct generator *gen, const struct ir_insn *insn,
                                enum helper helper)
{
    struct slow_path *path = ARENA_NEW(gen->as->arena, struct slow_path, 1);
    *path = (struct slow_path){.helper = helper, .insn = insn, .block = gen->block};
    VECTOR_ADD(gen->as->arena, gen->slow_paths, path);
    return path;
}

static void pass_operands(struct generator *gen, const struct ir_insn *insn)
{
    if (insn->operand_count > 1)
        load_into(gen, RDX, insn->operands[1]);
    if (insn->operand_count > 0)
        load_into(gen, RSI, insn->operands[0]);
    if (insn->link)
        x86_load_immediate(gen->as, insn->operand_count ? RDX : RSI,
                           (int64_t)(uintptr_t)insn->link);
}

static void call_helper(struct generator *gen, const struct ir_insn *insn, enum helper helper)
{
    if (insn->op == IR_CALL) {
        /* The call has saved what it must, and left the interface in rdx. */
        x86_move(gen->as, RSI, RECEIVER_REGISTER);
    } else {
        save_registers(gen, insn);
        if (insn->op != IR_CHECK_NULL && insn->op != IR_CHECK_ZERO)
            pass_operands(gen, insn);
    }
    x86_call_far(gen->as, stubs.helpers[helper]);
    add_site(gen, insn);
}

void emit_slow_path(struct generator *gen, struct slow_path *path)
{
    gen->block = path->block;
    x86_bind(gen->as, &path->entry);
    call_helper(gen, path->insn, path->helper);
    if (path->resume.is_bound) {
        restore_registers(gen, path->insn);
        x86_jump(gen->as, CC_ALWAYS, &path->resume);
    }
}

void emit_throw(struct generator *gen, const struct ir_insn *insn)
{
    call_helper(gen, insn, HELPER_THROW);
}

/* Leaves the method of a linked call in rdx. */
static void pass_arguments(struct generator *gen, const struct ir_insn *call)
{
    const struct ir_value *wanted[REGISTER_COUNT] = {0};
    struct argument_cursor cursor = {0};
    for (unsigned i = 0; i < abi_argument_count(call); i++) {
        unsigned position = abi_next_position(&cursor, call->operands[i]->kind);
        if (position < REGISTER_ARGUMENT_COUNT)
            wanted[abi_register_at(position)] = call->operands[i];
        else
            store_value(gen, call->operands[i], x86_at(RSP, stack_offset(position)));
    }
    if (call->link)
        wanted[RDX] = call->operands[call->operand_count - 1];

    int8_t sources[REGISTER_COUNT];
    for (int reg = 0; reg < REGISTER_COUNT; reg++)
        sources[reg] = wanted[reg] ? wanted[reg]->reg : NO_REGISTER;
    shuffle_registers(gen, sources);
    for (int reg = 0; reg < REGISTER_COUNT; reg++) {
        if (wanted[reg] && wanted[reg]->reg == NO_REGISTER)
            load_into(gen, reg, wanted[reg]);
    }
}

void emit_interface_search(struct assembler *as, struct label *missing)
{
    struct label next = {0};
    x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_FIELD(RAX, struct vtable, itable));
    x86_alu_immediate(as, ALU_SUB, X86_WIDE, x86_register(RAX), sizeof(struct itable_entry));
    x86_bind(as, &next);
    x86_alu_immediate(as, ALU_ADD, X86_WIDE, x86_register(RAX), sizeof(struct itable_entry));
    x86_op(as, X86_WIDE | X86_LOAD, RCX, X86_FIELD(RAX, struct itable_entry, interface));
    x86_op(as, X86_WIDE | X86_TEST, RCX, x86_register(RCX));
    x86_jump(as, CC_E, missing);
    x86_alu(as, ALU_CMP, X86_WIDE, RCX, x86_register(RDX));
    x86_jump(as, CC_NE, &next);
}

static void select_known_method(struct generator *gen, const struct ir_insn *call)
{
    struct assembler *as = gen->as;
    const struct method *method = call->method;
    if (!call->is_dispatched) {
        x86_load_immediate(as, RAX, (int64_t)(uintptr_t)method);
        return;
    }
    x86_op(as, X86_LOAD, RAX, X86_FIELD(RECEIVER_REGISTER, struct object, vtable));
    if (class_is_interface(method->owner)) {
        x86_load_immediate(as, RDX, (int64_t)(uintptr_t)method->owner);
        emit_interface_search(as, &add_slow_path(gen, call, HELPER_NOT_IMPLEMENTED)->entry);
        x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_FIELD(RAX, struct itable_entry, methods));
    }
    x86_op(as, X86_WIDE | X86_LOAD, RAX, x86_at(RAX, (int32_t)link_table_offset(method)));
}

/* Leaves the callee, or a link for the dispatching stub, in rax, and what to call in rcx. */
static void select_linked_method(struct generator *gen, const struct ir_insn *call)
{
    struct assembler *as = gen->as;
    uint32_t dispatched = 0;
    if (call->is_dispatched) {
        x86_load_immediate(as, RAX, (int64_t)(uintptr_t)call->link);
        x86_load_immediate(as, RCX, (int64_t)(uintptr_t)stubs.dispatch);
        x86_test_flag(as, X86_FIELD(RAX, struct link, is_dispatched));
        dispatched = x86_skip(as, CC_NE);
    }
    x86_move(as, RAX, RDX);
    x86_op(as, X86_WIDE | X86_LOAD, RCX, X86_FIELD(RAX, struct method, entry));
    if (dispatched)
        x86_land(as, dispatched);
}

void emit_call(struct generator *gen, const struct ir_insn *insn)
{
    save_registers(gen, insn);
    pass_arguments(gen, insn);
    (insn->link ? select_linked_method : select_known_method)(gen, insn);
    x86_unary(gen->as, X86_CALL,
              insn->link ? x86_register(RCX) : X86_FIELD(RAX, struct method, entry));
    add_site(gen, insn);

    bool is_floating = insn->result && ir_is_floating(insn->result->kind);
    if (is_floating)
        x86_move(gen->as, XMM15, XMM0);
    restore_registers(gen, insn);
    if (insn->result)
        set_result(gen, insn, is_floating ? XMM15 : RAX);
}

void emit_call_c(struct generator *gen, const struct ir_insn *insn)
{
    struct assembler *as = gen->as;
    save_registers(gen, insn);
    for (unsigned i = 0; i < insn->operand_count; i++)
        store_value(gen, insn->operands[i], x86_at(RSP, (int32_t)(i * sizeof(union value))));
    x86_move(as, RSI, RSP);
    x86_load_immediate(as, RAX, (int64_t)(uintptr_t)insn->function);
    x86_call_far(as, stubs.call_c);
    add_site(gen, insn);
    restore_registers(gen, insn);
    if (!insn->result)
        return;

    /* A union value comes back in rax, whatever it holds, and its unused bytes are not defined. */
    bool is_floating = ir_is_floating(insn->result->kind);
    int reg = result_register(insn, is_floating ? XMM15 : RAX);
    x86_op(as, width_of(insn->result) | (is_floating ? X86_MOVD_TO_XMM : X86_LOAD), reg,
           x86_register(RAX));
    set_result(gen, insn, reg);
}
