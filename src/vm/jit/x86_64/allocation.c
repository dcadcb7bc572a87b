/* Allocation from the thread's buffer, in the two ways that gc/buffer.h describes. Each leaves the
 * new memory in rax. */
#include "jit/x86_64/generator.h"

/* The step of a larger object would not fit into an instruction. */
#define LARGEST_INLINE_OBJECT (INT32_MAX >> CURSOR_COUNT_BITS)

/* The vtable of what the instruction makes, or NULL if only the runtime may make it. */
static const struct vtable *inline_vtable(const struct ir_insn *insn)
{
    const struct class *class = (const struct class *)insn->operands[0]->bits;
    if (!class || !class_is_linked(class))
        return NULL;
    const struct vtable *vtable = class->vtable;
    return vtable->has_finalizer || vtable->instance_size > LARGEST_INLINE_OBJECT ? NULL : vtable;
}

/* At `path->uncounted`, the size is rdx - rax. */
static void take_uncounted(struct assembler *as, const struct vtable *vtable, int length,
                           struct slow_path *path)
{
    x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_THREAD(buffer.top));
    if (vtable->element_size) {
        x86_op(as, X86_WIDE | X86_LEA, RDX,
               x86_indexed(RAX, length, vtable->element_size,
                           ARRAY_DATA_OFFSET + OBJECT_ALIGNMENT - 1));
        x86_alu_immediate(as, ALU_AND, X86_WIDE, x86_register(RDX), -OBJECT_ALIGNMENT);
    } else {
        x86_op(as, X86_WIDE | X86_LEA, RDX, x86_at(RAX, (int32_t)vtable->instance_size));
    }
    x86_alu(as, ALU_CMP, X86_WIDE, RDX, X86_THREAD(buffer.end));
    x86_jump(as, CC_A, VM_HAS_PROBES ? &path->uncounted : &path->entry);
    x86_op(as, X86_WIDE | X86_STORE, RDX, X86_THREAD(buffer.top));
    x86_bind(as, &path->taken);
}

/* The cursor is in rax, and its next value in rdx. When the two cursors meet exactly, their counts
 * decide the comparison, and either answer is safe. */
static void commit_object(struct assembler *as, struct label *full)
{
    x86_alu(as, ALU_CMP, X86_WIDE, RDX, X86_THREAD(buffer.array_cursor));
    x86_jump(as, CC_A, full);
    x86_op(as, X86_WIDE | X86_STORE, RDX, X86_THREAD(buffer.object_cursor));
    x86_shift(as, X86_WIDE | X86_SHR, RAX, CURSOR_COUNT_BITS);
}

/* The cursor's next value is in rax, and may be negative. */
static void commit_array(struct assembler *as, struct label *full)
{
    x86_alu(as, ALU_CMP, X86_WIDE, RAX, X86_THREAD(buffer.object_cursor));
    x86_jump(as, CC_L, full);
    x86_op(as, X86_WIDE | X86_STORE, RAX, X86_THREAD(buffer.array_cursor));
    x86_shift(as, X86_WIDE | X86_SHR, RAX, CURSOR_COUNT_BITS);
}

static void take_counted_object(struct assembler *as, const struct vtable *vtable,
                                struct label *full)
{
    x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_THREAD(buffer.object_cursor));
    x86_op(as, X86_WIDE | X86_LEA, RDX, x86_at(RAX, (int32_t)CURSOR_STEP(vtable->instance_size)));
    commit_object(as, full);
}

static void take_counted_array(struct assembler *as, const struct vtable *vtable, int length,
                               struct label *full)
{
    x86_op(as, X86_WIDE | X86_IMUL_IMM32, RDX, x86_register(length));
    x86_raw(as, (uint64_t) - (vtable->element_size << CURSOR_COUNT_BITS), 4);
    x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_THREAD(buffer.array_cursor));
    x86_op(as, X86_WIDE | X86_LEA, RAX,
           x86_indexed(RAX, RDX, 1, (int32_t)CURSOR_STEP(-ARRAY_DATA_OFFSET)));
    if (vtable->element_size < OBJECT_ALIGNMENT)
        x86_alu_immediate(as, ALU_AND, X86_WIDE, x86_register(RAX),
                          ~((OBJECT_ALIGNMENT - 1) << CURSOR_COUNT_BITS));
    commit_array(as, full);
}

static void allocate_inline(struct generator *gen, const struct vtable *vtable,
                            struct slow_path *path)
{
    struct assembler *as = gen->as;
    bool is_array = vtable->element_size != 0;
    int length = is_array ? in_register(gen, path->insn->operands[1], RCX) : NO_REGISTER;
    if (is_array) {
        x86_op(as, X86_TEST, length, x86_register(length));
        x86_jump(as, CC_S, &path->entry);
    }

    if (!timing_keeps_counts())
        take_uncounted(as, vtable, length, path);
    else if (is_array)
        take_counted_array(as, vtable, length, &path->entry);
    else
        take_counted_object(as, vtable, &path->entry);

    x86_unary(as, X86_STORE_IMM, X86_FIELD(RAX, struct object, vtable));
    x86_raw(as, (uintptr_t)vtable, 4);
    if (is_array)
        x86_op(as, X86_STORE, length, X86_FIELD(RAX, struct array, length));
}

void emit_new(struct generator *gen, const struct ir_insn *insn)
{
    struct slow_path *path =
        add_slow_path(gen, insn, insn->op == IR_NEW_ARRAY ? HELPER_NEW_ARRAY : HELPER_NEW);
    const struct vtable *vtable = inline_vtable(insn);
    if (vtable)
        allocate_inline(gen, vtable, path);
    else
        x86_jump(gen->as, CC_ALWAYS, &path->entry);
    x86_bind(gen->as, &path->resume);
    set_result(gen, insn, RAX);
}

void emit_second_try(struct generator *gen, struct slow_path *path)
{
    x86_bind(gen->as, &path->uncounted);
    x86_call_far(gen->as, stubs.take_counted[path->insn->op == IR_NEW_ARRAY]);
    x86_jump(gen->as, CC_NE, &path->taken);
}

void generate_take_counted(struct assembler *as, bool is_array)
{
    struct label full = {0};
    x86_alu(as, ALU_SUB, X86_WIDE, RDX, x86_register(RAX));
    x86_shift(as, X86_WIDE | X86_SHL, RDX, CURSOR_COUNT_BITS);
    if (is_array) {
        x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_THREAD(buffer.array_cursor));
        x86_alu(as, ALU_SUB, X86_WIDE, RAX, x86_register(RDX));
        x86_alu_immediate(as, ALU_ADD, X86_WIDE, x86_register(RAX), 1);
        commit_array(as, &full);
    } else {
        x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_THREAD(buffer.object_cursor));
        x86_op(as, X86_WIDE | X86_LEA, RDX, x86_indexed(RAX, RDX, 1, 1));
        commit_object(as, &full);
    }
    x86_return(as);

    x86_bind(as, &full);
    x86_alu(as, ALU_XOR, 0, RAX, x86_register(RAX));
    x86_return(as);
}
