/* Translates calls: into one instruction for an intrinsic, into the callee's body if that is small,
 * or else into a real call. */
#include "jit/stack/translator.h"
#include "link/resolve.h"
#include "runtime/exception.h"
#include "runtime/native.h"
#include "util/memory.h"
#include "verify/verify.h"

#include <rt-timing.h>

/* Sizes are in bytes of bytecode. A trivial method is smaller than the call that it replaces. */
#define TRIVIAL_SIZE 6
#define MAX_INLINING_DEPTH 7

static const struct budget {
    uint32_t size;
    uint32_t size_lost_per_level;
    uint32_t total;
} for_a_guess = {40, 6, 400}, for_what_has_run = {100, 12, 1500};

struct call {
    const struct method_type *type;
    struct method *method; /* As resolved, or NULL. */
    struct ir_value **arguments;
    unsigned count;
    bool is_dispatched;
};

/* Only the boot loader can define these classes, so the name is enough. */
static const struct intrinsic {
    const char *class_name;
    const char *name;
    const char *descriptor;
    enum ir_op op;
} intrinsics[] = {
    {"java/lang/Math", "sqrt", "(D)D", IR_SQRT},
    {"java/lang/StrictMath", "sqrt", "(D)D", IR_SQRT},
    {"java/lang/Math", "abs", "(D)D", IR_ABS},
    {"java/lang/Math", "abs", "(F)F", IR_ABS},
    {"java/lang/Float", "floatToRawIntBits", "(F)I", IR_BITCAST},
    {"java/lang/Float", "intBitsToFloat", "(I)F", IR_BITCAST},
    {"java/lang/Double", "doubleToRawLongBits", "(D)J", IR_BITCAST},
    {"java/lang/Double", "longBitsToDouble", "(J)D", IR_BITCAST},
};

static bool translate_intrinsic(struct translator *t, const struct member_ref *ref)
{
    if (ref->method_type->parameter_count != 1)
        return false;
    for (const struct intrinsic *each = intrinsics; each < intrinsics + COUNT_OF(intrinsics);
         each++) {
        if (symbol_is(ref->name, each->name) && symbol_is(ref->descriptor, each->descriptor) &&
            symbol_is(ref->class_ref->name, each->class_name)) {
            push(t, compute(t, each->op, ir_kind_of(ref->method_type->result.kind), pop(t), NULL));
            return true;
        }
    }
    return false;
}

static struct ir_value *result_of(struct translator *t, struct ir_insn *call,
                                  const struct method_type *type)
{
    call->type = type->result.kind;
    return call->type == TYPE_VOID ? NULL : give_result(t, call, ir_kind_of(call->type));
}

struct ir_value *call_native(struct translator *t, const struct method *method,
                             native_function *function, struct ir_value **arguments)
{
    struct ir_insn *call = emit_with(t, IR_CALL_C, arguments, ir_argument_count(method));
    call->function = function;
    call->position.bci = -1;
    return result_of(t, call, method->type);
}

static struct ir_value *call_method(struct translator *t, const struct call *call,
                                    struct link *link)
{
    struct ir_insn *insn = emit_with(t, IR_CALL, call->arguments, call->count);
    insn->method = call->method;
    insn->is_dispatched = call->is_dispatched;
    insn->link = link;
    return result_of(t, insn, call->type);
}

/* A recursive method may be inlined into itself, but only once. */
static bool is_recursing(const struct translator *t, const struct method *method)
{
    for (const struct activation *each = t->top; each->caller; each = each->caller) {
        if (each->method == method)
            return true;
    }
    return false;
}

static bool fits(const struct translator *t, uint32_t size, const struct budget *budget)
{
    return size + budget->size_lost_per_level * t->top->depth <= budget->size &&
           t->inlined_bytes + size <= budget->total;
}

static bool is_worth_inlining(struct translator *t, const struct call *call)
{
    uint32_t size = call->method->code_length;
    if (t->block->is_cold || t->top->depth >= MAX_INLINING_DEPTH)
        return false;
    if (size <= TRIVIAL_SIZE && !call->is_dispatched)
        return true;
    if (!fits(t, size, &for_what_has_run))
        return false;

    /* Each of these is a sign that the call is hot. One alone is worth only a small guess. */
    int signs = is_in_loop(t) + (t->unit->generation > 0) + (call->method->compiled != NULL);
    if (signs >= 2 || (is_in_loop(t) && fits(t, size, &for_a_guess)))
        return true;
    t->unit->could_improve = true;
    return false;
}

static bool passes_verifier(struct translator *t, struct method *method)
{
    if (!t->unit->verifies || method->verified)
        return true;
    RT_TIMING_ZONE(RT_TIMING_JIT_TYPECHECK);
    if (verify_method(t->unit->thread, method))
        return true;
    exception_clear(t->unit->thread);
    return false;
}

/* The callee's code if it is to be inlined, else NULL. */
static const struct bytecode *code_to_inline(struct translator *t, const struct call *call)
{
    struct method *method = call->method;
    if (!method->code || method->handler_count || (method->flags & ACC_SYNCHRONIZED) ||
        is_recursing(t, method) || !is_worth_inlining(t, call) || !passes_verifier(t, method))
        return NULL;

    RT_TIMING_ZONE(RT_TIMING_JIT_PARSE);
    const struct bytecode *code = bytecode_parse(&t->graph->arena, method);
    return code && !code->has_subroutines ? code : NULL;
}

static const struct inline_scope *new_scope(const struct translator *t, struct method *method)
{
    struct inline_scope scope = {method, t->position.scope, t->position.bci};
    return code_data_copy(&scope, sizeof scope);
}

static struct ir_value *inline_body(struct translator *t, const struct call *call,
                                    const struct bytecode *code)
{
    struct activation activation = {.method = call->method,
                                    .code = code,
                                    .caller = t->top,
                                    .scope = new_scope(t, call->method),
                                    .depth = t->top->depth + 1,
                                    .is_in_loop = is_in_loop(t)};
    t->inlined_bytes += call->method->code_length;
    return translate_body(t, &activation, call->arguments);
}

/* A call that has a quicker way, most of the time. */
struct shortcut {
    struct ir_block *join;
    struct ir_value *result;
};

/* Makes the real call if `a condition b`, and otherwise goes on in a new block. */
static struct shortcut begin_shortcut(struct translator *t, const struct call *call,
                                      struct ir_value *a, enum ir_condition condition,
                                      struct ir_value *b)
{
    struct ir_block *quick = add_block(t, t->block);
    struct ir_block *slow = add_block(t, quick);
    struct shortcut shortcut = {add_block(t, slow), NULL};
    emit(t, IR_BRANCH, a, b)->condition = condition;
    add_successor(t, slow);
    add_successor(t, quick);

    t->block = slow;
    slow->is_cold = true;
    shortcut.result = call_method(t, call, NULL);
    if (shortcut.result)
        shortcut.result->is_variable = true;
    emit_jump(t, shortcut.join);
    t->block = quick;
    return shortcut;
}

static struct ir_value *end_shortcut(struct translator *t, struct shortcut shortcut,
                                     struct ir_value *result)
{
    if (shortcut.result)
        emit_move(t, shortcut.result, result);
    emit_jump(t, shortcut.join);
    t->block = shortcut.join;
    return shortcut.result;
}

static struct ir_value *load_from_vtable(struct translator *t, const struct call *call,
                                         int32_t offset)
{
    struct ir_value *vtable =
        emit_load(t, TYPE_INT, call->arguments[0], NULL, 1, offsetof(struct object, vtable));
    return emit_load(t, TYPE_LONG, vtable, NULL, 1, offset);
}

/* Inlines a method that could be overridden, behind a test that the receiver has not done so. */
static struct ir_value *inline_guarded(struct translator *t, const struct call *call,
                                       const struct bytecode *code)
{
    struct ir_value *selected = load_from_vtable(t, call, (int32_t)link_table_offset(call->method));
    struct shortcut shortcut =
        begin_shortcut(t, call, selected, COND_NE, address_constant(t, call->method));
    return end_shortcut(t, shortcut, inline_body(t, call, code));
}

static bool is_get_class(const struct method *method)
{
    return !method->owner->super && symbol_is(method->name, "getClass");
}

/* Only the first call for a class has to make the answer. */
static struct ir_value *inline_get_class(struct translator *t, const struct call *call)
{
    struct ir_value *class = load_from_vtable(t, call, offsetof(struct vtable, class));
    struct ir_value *mirror =
        emit_load(t, TYPE_REFERENCE, class, NULL, 1, offsetof(struct class, mirror));
    return end_shortcut(
        t, begin_shortcut(t, call, mirror, COND_EQ, ir_constant(t->graph, KIND_REF, 0)), mirror);
}

/* A native method needs no frame of its own. Looking one up only pays where the call is hot. */
static bool can_inline_native(struct translator *t, const struct call *call)
{
    struct method *method = call->method;
    if (call->is_dispatched || (method->flags & (ACC_NATIVE | ACC_SYNCHRONIZED)) != ACC_NATIVE)
        return false;
    if (!method->native && is_in_loop(t) && !native_find(t->unit->thread, method))
        exception_clear(t->unit->thread);
    return method->native != NULL;
}

static struct ir_value *inline_native(struct translator *t, const struct call *call)
{
    struct position position = t->position;
    t->position.scope = new_scope(t, call->method);
    struct ir_value *result = call_native(t, call->method, call->method->native, call->arguments);
    t->position = position;
    return result;
}

static struct ir_value *call_resolved(struct translator *t, const struct call *call)
{
    if (is_get_class(call->method))
        return inline_get_class(t, call);
    if (can_inline_native(t, call))
        return inline_native(t, call);
    if (call->is_dispatched && class_is_interface(call->method->owner))
        return call_method(t, call, NULL);

    const struct bytecode *code = code_to_inline(t, call);
    if (!code)
        return call_method(t, call, NULL);
    return call->is_dispatched ? inline_guarded(t, call, code) : inline_body(t, call, code);
}

static struct ir_value *invoke(struct translator *t, const struct instruction *instruction,
                               const struct method_type *type)
{
    enum opcode opcode = instruction->opcode;
    bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
    struct call call = {.type = type,
                        .method = known_method(t, instruction),
                        .count = type->parameter_count + has_receiver,
                        .is_dispatched = has_receiver && opcode != OP_INVOKESPECIAL};
    call.arguments = ARENA_NEW(&t->graph->arena, struct ir_value *, call.count + 1);
    for (unsigned i = call.count; i--;)
        call.arguments[i] = pop(t);

    struct link *link = call.method ? NULL : new_link(t, LINK_METHOD, instruction);
    struct ir_value *linked = link ? emit_link(t, link) : NULL;
    if (has_receiver)
        emit(t, IR_CHECK_NULL, call.arguments[0], NULL);
    if (!call.method) {
        call.arguments[call.count++] = linked;
        return call_method(t, &call, link);
    }

    if (opcode == OP_INVOKESTATIC)
        ensure_initialized(t, call.method->owner);
    call.is_dispatched &= method_dispatch(call.method) != DISPATCH_DIRECT;
    return call_resolved(t, &call);
}

bool translate_call(struct translator *t, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (opcode < OP_INVOKEVIRTUAL || opcode > OP_INVOKEDYNAMIC)
        return false;
    const struct constant *ref =
        opcode == OP_INVOKEDYNAMIC
            ? constant_of(t, instruction, CONSTANT_INVOKE_DYNAMIC, CONSTANT_INVOKE_DYNAMIC)
            : constant_of(t, instruction, CONSTANT_METHODREF, CONSTANT_INTERFACE_METHODREF);
    if (!ref || (opcode == OP_INVOKESTATIC && translate_intrinsic(t, ref->member)))
        return true;

    struct ir_value *result = invoke(t, instruction, ref->member->method_type);
    if (result)
        push(t, result);
    return true;
}
