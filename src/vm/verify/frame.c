/* The operand stack and the local variables at the current instruction. */
#include "verify/verifier.h"

/* The parser has checked that the arguments fit. */
void frame_enter_method(struct verifier *v)
{
    const struct method *method = v->method;
    bool has_this = !(method->flags & ACC_STATIC);
    struct frame *frame = &v->frame;
    frame->locals = ARENA_NEW(&v->arena, vtype, method->max_locals + method->max_stack + 1);
    frame->stack = frame->locals + method->max_locals;
    frame->needs_constructor = method->name == v->known->init && v->class->super;
    if (has_this)
        frame_store(v, 0, frame->needs_constructor ? VT_UNINITIALIZED_THIS : v->this_type);
    for (unsigned i = 0; i < method->type->parameter_count; i++)
        frame_store(v, frame->local_count, vtype_of(&method->type->parameters[i]));
}

void frame_assume(struct verifier *v, const struct frame *frame)
{
    struct frame *current = &v->frame;
    memcpy(current->locals, frame->locals, frame->local_count * sizeof(vtype));
    memcpy(current->stack, frame->stack, frame->depth * sizeof(vtype));
    current->local_count = frame->local_count;
    current->depth = frame->depth;
    current->needs_constructor = frame->needs_constructor;
    if (frame->written) {
        memcpy(current->written, frame->written, v->method->max_locals);
        memcpy(current->subroutines, frame->subroutines,
               frame->subroutine_count * sizeof(uint16_t));
        current->subroutine_count = frame->subroutine_count;
    }
    v->locals_changed = true;
    verifier_spend(v, frame->local_count + frame->depth);
}

void frame_push(struct verifier *v, vtype type)
{
    struct frame *frame = &v->frame;
    if (frame->depth + 1 + vtype_is_wide(type) > v->method->max_stack) {
        verifier_fail(v, "Operand stack overflow: max_stack is %u", v->method->max_stack);
        return;
    }
    frame->stack[frame->depth++] = type;
    if (vtype_is_wide(type))
        frame->stack[frame->depth++] = VT_HALF;
}

vtype frame_pop_slot(struct verifier *v)
{
    if (v->frame.depth > 0)
        return v->frame.stack[--v->frame.depth];
    verifier_fail(v, "Operand stack underflow");
    return VT_TOP;
}

void frame_reject_operand(struct verifier *v, const char *expected, vtype found)
{
    if (found == VT_HALF)
        found = frame_pop_slot(v);
    verifier_fail(v, "Bad type on operand stack: expected %s, found %s", expected,
                  vtype_display(found).text);
}

/* On the stack, a long or a double is always right below its VT_HALF. */
vtype frame_pop(struct verifier *v, vtype expected)
{
    vtype found = frame_pop_slot(v);
    if (found == VT_HALF)
        found = frame_pop_slot(v);
    if (found != expected && !vtype_is_assignable(v, found, expected))
        frame_reject_operand(v, vtype_display(expected).text, found);
    return found;
}

static void set_local(struct verifier *v, uint32_t index, vtype type)
{
    struct frame *frame = &v->frame;
    if (index > frame->local_count)
        verifier_spend(v, index - frame->local_count);
    while (frame->local_count <= index)
        frame->locals[frame->local_count++] = VT_TOP;
    v->locals_changed |= frame->locals[index] != type || frame->written;
    frame->locals[index] = type;
    if (frame->written)
        frame->written[index] = frame->subroutine_count;
}

void frame_store(struct verifier *v, uint32_t index, vtype type)
{
    if (index > 0 && vtype_is_wide(frame_local(&v->frame, index - 1)))
        set_local(v, index - 1, VT_TOP);
    set_local(v, index, type);
    if (vtype_is_wide(type))
        set_local(v, index + 1, VT_HALF);
}

void frame_replace(struct verifier *v, vtype old, vtype new)
{
    struct frame *frame = &v->frame;
    for (uint32_t i = 0; i < frame->local_count; i++) {
        if (frame->locals[i] == old)
            set_local(v, i, new);
    }
    for (uint32_t i = 0; i < frame->depth; i++) {
        if (frame->stack[i] == old)
            frame->stack[i] = new;
    }
    verifier_spend(v, frame->local_count + frame->depth);
}
