/* Verification by type checking (JVMS 4.10.1): one pass, against the declared frames. */
#include "verify/verifier.h"

static void match_slot(struct verifier *v, uint32_t target, const char *place, uint32_t index,
                       vtype found, vtype declared)
{
    if (found != declared && !vtype_is_assignable(v, found, declared))
        verifier_fail(v, "Inconsistent stackmap frame at offset %u: %s %u should be %s, but is %s",
                      target, place, index, vtype_display(declared).text,
                      vtype_display(found).text);
}

static void match_frame(struct verifier *v, uint32_t target, const struct frame *frame)
{
    const struct frame *declared = v->frames[target];
    if (!declared) {
        verifier_fail(v, "Expecting a stackmap frame at branch target %u", target);
        return;
    }
    if (frame->depth != declared->depth)
        verifier_fail(v, "Inconsistent stackmap frame at offset %u: the stack has %u slots, not %u",
                      target, frame->depth, declared->depth);
    if (frame->needs_constructor && !declared->needs_constructor)
        verifier_fail(v, "Inconsistent stackmap frame at offset %u: it drops uninitialized this",
                      target);

    verifier_spend(v, declared->local_count + declared->depth);
    for (uint32_t i = 0; i < declared->local_count && !v->failed; i++)
        match_slot(v, target, "local", i, frame_local(frame, i), declared->locals[i]);
    for (uint32_t i = 0; i < declared->depth && !v->failed; i++)
        match_slot(v, target, "stack slot", i, frame->stack[i], declared->stack[i]);
}

void verify_by_type_checking(struct verifier *v)
{
    v->arrive = match_frame;
    verify_read_stack_map(v);

    bool is_fallen_into = true;
    for (uint32_t at = 0; at < v->method->code_length && !v->failed; at += v->instruction.length) {
        instruction_decode(&v->instruction, v->method, at);
        if (v->frames[at]) {
            if (is_fallen_into)
                match_frame(v, at, &v->frame);
            frame_assume(v, v->frames[at]);
        } else if (!is_fallen_into) {
            verifier_fail(v, "Expecting a stackmap frame after an unconditional branch");
        }
        verify_instruction(v);
        is_fallen_into = instruction_falls_through(&v->instruction);
    }
}
