/* Code for what touches the heap: loads and stores, their checks, type tests, allocation, locks. */
#include "jit/link.h"
#include "jit/x86_64/generator.h"
#include "timing/timing.h"

uint32_t widening_load(enum type_kind type)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return X86_MOVZX_BYTE;
    case TYPE_BYTE:
        return X86_MOVSX_BYTE;
    case TYPE_CHAR:
        return X86_MOVZX_WORD;
    default:
        return X86_MOVSX_WORD;
    }
}

/* It may use rax and rcx. */
static struct rm address_of(struct generator *gen, const struct ir_insn *insn)
{
    int base = in_register(gen, insn->operands[0], RAX);
    const struct ir_value *index = insn->operands[1];
    int64_t displacement = insn->offset + index->bits * insn->scale;
    if (index->is_constant && x86_fits_32(displacement))
        return x86_at(base, (int32_t)displacement);
    return x86_indexed(base, in_register(gen, index, RCX), insn->scale, insn->offset);
}

void emit_memory_load(struct generator *gen, const struct ir_insn *insn)
{
    struct rm address = address_of(gen, insn);
    int reg = result_register(insn, RAX);
    if (type_size(insn->type) < 4)
        x86_op(gen->as, widening_load(insn->type), reg, address);
    else
        load_from(gen, insn->result->kind, reg, address);
    set_result(gen, insn, reg);
}

void emit_memory_store(struct generator *gen, const struct ir_insn *insn)
{
    struct rm address = address_of(gen, insn);
    const struct ir_value *value = insn->operands[2];
    unsigned size = type_size(insn->type);
    if (size >= 4) {
        store_value(gen, value, address);
    } else if (size == 1 && value->is_constant) {
        x86_unary(gen->as, X86_STORE_IMM8, address);
        x86_raw(gen->as, value->bits, 1);
    } else {
        x86_op(gen->as, size == 1 ? X86_STORE_BYTE : X86_66 | X86_STORE,
               in_register(gen, value, RDX), address);
    }
}

static struct rm length_of(struct generator *gen, const struct ir_value *array)
{
    return X86_FIELD(in_register(gen, array, RAX), struct array, length);
}

static struct rm vtable_of(int object)
{
    return X86_FIELD(object, struct object, vtable);
}

void emit_array_length(struct generator *gen, const struct ir_insn *insn)
{
    int reg = result_register(insn, RAX);
    x86_op(gen->as, X86_LOAD, reg, length_of(gen, insn->operands[0]));
    set_result(gen, insn, reg);
}

/* Of all reorderings the processor makes only one: a later load may pass a store. */
void emit_fence(struct generator *gen, const struct ir_insn *insn)
{
    uint32_t not_volatile = 0;
    if (insn->link) {
        x86_load_immediate(gen->as, RAX, (int64_t)(uintptr_t)&insn->link->is_volatile);
        x86_test_flag(gen->as, x86_at(RAX, 0));
        not_volatile = x86_skip(gen->as, CC_E);
    }
    x86_alu_immediate(gen->as, ALU_ADD, X86_LOCK, x86_at(RSP, -64), 0);
    if (not_volatile)
        x86_land(gen->as, not_volatile);
}

/* Jumps if the value is zero or null, and otherwise returns the register that holds it. */
static int jump_if_zero(struct generator *gen, const struct ir_value *value, int scratch,
                        struct label *label)
{
    int reg = in_register(gen, value, scratch);
    x86_op(gen->as, width_of(value) | X86_TEST, reg, x86_register(reg));
    x86_jump(gen->as, CC_E, label);
    return reg;
}

void emit_zero_check(struct generator *gen, const struct ir_insn *insn)
{
    enum helper helper = insn->op == IR_CHECK_NULL ? HELPER_NULL_POINTER : HELPER_DIVISION_BY_ZERO;
    jump_if_zero(gen, insn->operands[0], RAX, &add_slow_path(gen, insn, helper)->entry);
}

/* Compared without sign, a negative index is above any length. */
void emit_bounds_check(struct generator *gen, const struct ir_insn *insn)
{
    const struct ir_value *index = insn->operands[1];
    struct rm length = length_of(gen, insn->operands[0]);
    if (index->is_constant)
        x86_alu_immediate(gen->as, ALU_CMP, 0, length, (int32_t)index->bits);
    else
        x86_alu(gen->as, ALU_CMP, 0, in_register(gen, index, RCX), length);
    x86_jump(gen->as, index->is_constant ? CC_BE : CC_AE,
             &add_slow_path(gen, insn, HELPER_OUT_OF_BOUNDS)->entry);
}

void emit_store_check(struct generator *gen, const struct ir_insn *insn)
{
    struct assembler *as = gen->as;
    struct slow_path *path = add_slow_path(gen, insn, HELPER_CHECK_STORE);
    int element = jump_if_zero(gen, insn->operands[1], RAX, &path->resume);
    x86_op(as, X86_LOAD, RAX, vtable_of(element));
    x86_op(as, X86_LOAD, RDX, vtable_of(in_register(gen, insn->operands[0], RDX)));
    x86_op(as, X86_WIDE | X86_LOAD, RDX, X86_FIELD(RDX, struct vtable, component));

    /* The component is among the element's superclasses, or else among its interfaces. */
    x86_op(as, X86_LOAD, RCX, X86_FIELD(RDX, struct class, depth));
    x86_alu_immediate(as, ALU_AND, 0, x86_register(RCX), DISPLAY_LENGTH - 1);
    x86_alu(as, ALU_CMP, X86_WIDE, RDX,
            x86_indexed(RAX, RCX, sizeof(void *), offsetof(struct vtable, display)));
    uint32_t is_subclass = x86_skip(as, CC_E);
    emit_interface_search(as, &path->entry);
    x86_land(as, is_subclass);
    x86_bind(as, &path->resume);
}

static bool has_no_subtypes(const struct class *class)
{
    while (class_is_array(class))
        class = class->component;
    return class_is_primitive(class) || (class->flags & ACC_FINAL);
}

/* Falls through if the object, which is not null, is an instance of the link's class. Otherwise it
 * jumps to `no`, or to `unsure` if only the runtime can tell. */
static void test_instance(struct generator *gen, const struct link *link, int object,
                          struct label *no, struct label *unsure)
{
    struct assembler *as = gen->as;
    const struct class *class = link->class;
    if (class && class_is_linked(class) && has_no_subtypes(class)) {
        x86_alu_immediate(as, ALU_CMP, 0, vtable_of(object), (int32_t)(uintptr_t) class->vtable);
        x86_jump(as, CC_NE, no);
        return;
    }

    x86_op(as, X86_LOAD, RAX, vtable_of(object));
    if (class && class_is_array(class) && !class_is_primitive(class->component)) {
        x86_test_flag(as, X86_FIELD(RAX, struct vtable, has_reference_elements));
        x86_jump(as, CC_E, no);
        if (!class->component->super)
            return;
    }
    if (!class || class_is_array(class) || class->depth >= DISPLAY_LENGTH) {
        x86_load_immediate(as, RDX, (int64_t)(uintptr_t)&link->last_instance);
        x86_alu(as, ALU_CMP, 0, RAX, x86_at(RDX, 0));
        x86_jump(as, CC_NE, unsure);
        return;
    }

    x86_load_immediate(as, RDX, (int64_t)(uintptr_t) class);
    if (class_is_interface(class)) {
        emit_interface_search(as, no);
        return;
    }
    x86_alu(as, ALU_CMP, X86_WIDE, RDX,
            x86_at(RAX, (int32_t)(offsetof(struct vtable, display) + class->depth * sizeof class)));
    x86_jump(as, CC_NE, no);
}

void emit_cast_check(struct generator *gen, const struct ir_insn *insn)
{
    struct slow_path *path = add_slow_path(gen, insn, HELPER_CHECK_CAST);
    int object = jump_if_zero(gen, insn->operands[0], RAX, &path->resume);
    test_instance(gen, insn->link, object, &path->entry, &path->entry);
    x86_bind(gen->as, &path->resume);
}

void emit_instance_of(struct generator *gen, const struct ir_insn *insn)
{
    struct assembler *as = gen->as;
    struct slow_path *path = add_slow_path(gen, insn, HELPER_INSTANCE_OF);
    struct label no = {0};
    test_instance(gen, insn->link, jump_if_zero(gen, insn->operands[0], RAX, &no), &no,
                  &path->entry);
    x86_load_immediate(as, RAX, 1);
    x86_jump(as, CC_ALWAYS, &path->resume);
    x86_bind(as, &no);
    x86_load_immediate(as, RAX, 0);
    x86_bind(as, &path->resume);
    x86_op(as, X86_LOAD, RAX, x86_register(RAX)); /* C leaves the upper half undefined. */
    set_result(gen, insn, RAX);
}

void emit_monitor(struct generator *gen, const struct ir_insn *insn)
{
    struct assembler *as = gen->as;
    bool is_lock = insn->op == IR_LOCK;
    struct slow_path *path = add_slow_path(gen, insn, is_lock ? HELPER_LOCK : HELPER_UNLOCK);
    int object = in_register(gen, insn->operands[0], RCX);
    x86_load_immediate(as, is_lock ? RAX : RDX, 0);
    x86_op(as, X86_LOAD, is_lock ? RDX : RAX, X86_THREAD(thin_lock));
    x86_op(as, X86_LOCK_CMPXCHG, RDX, X86_FIELD(object, struct object, status));
    x86_jump(as, CC_NE, &path->entry);
    x86_bind(as, &path->resume);
}

void emit_link_load(struct generator *gen, const struct ir_insn *insn)
{
    struct slow_path *path = add_slow_path(gen, insn, HELPER_LINK);
    x86_load_immediate(gen->as, RAX, (int64_t)(uintptr_t)&insn->link->value);
    x86_op(gen->as, X86_WIDE | X86_LOAD, RAX, x86_at(RAX, 0));
    x86_op(gen->as, X86_WIDE | X86_TEST, RAX, x86_register(RAX));
    x86_jump(gen->as, CC_E, &path->entry);
    x86_bind(gen->as, &path->resume);
    set_result(gen, insn, RAX);
}

void emit_poll(struct generator *gen, const struct ir_insn *insn)
{
    struct slow_path *path = add_slow_path(gen, insn, HELPER_POLL);
    x86_test_flag(gen->as, X86_THREAD(safepoint_requested));
    x86_jump(gen->as, CC_NE, &path->entry);
    x86_bind(gen->as, &path->resume);
}
