/* The state of the verifier while it is at one method.
 *
 * After the static checks, one of two drivers walks the code: the type checker, which is told the
 * frame at each branch target, or type inference, which works those frames out. They share the
 * rules of the instructions, and differ in what they do where control arrives: see `arrive`.
 *
 * The first failure sticks. Every operation stays safe after it and reports nothing more, so a
 * rule is written straight through, and only loops look at `failed`. */
#ifndef VM_VERIFY_VERIFIER_H
#define VM_VERIFY_VERIFIER_H

#include "runtime/exception.h"
#include "verify/instruction.h"
#include "verify/types.h"

/* A method of 64 KiB can ask for frames of many gigabytes, or for hours of merging them. */
#define MAX_STORED_SLOTS ((uint64_t)1 << 25)
#define MAX_STEPS ((uint64_t)1 << 29)
#define MAX_SUBROUTINE_DEPTH 255

struct frame {
    vtype *locals;
    vtype *stack;
    uint32_t local_count; /* The locals from here on are VT_TOP. */
    uint32_t depth;
    bool needs_constructor; /* `this` may still be uninitialised. */

    /* Only inference uses these, in a method with jsr. */
    uint8_t subroutine_count;
    uint16_t *subroutines; /* Those that every path is inside, outermost first. */
    uint8_t *written;      /* By local: how many of those, from the outermost, have written it. */
};

enum mark {
    MARK_INSTRUCTION = 1,
    MARK_TRY_START = 2,
    MARK_JOIN = 4 /* Inference keeps a frame here: a target, a handler, a jsr or a ret. */
};

struct verifier {
    struct thread *thread;
    const struct method *method;
    struct class *class;
    const struct known_names *known;
    vtype this_type;

    uint8_t *marks; /* By offset, the end of the code included. */
    bool has_subroutines;
    struct instruction instruction; /* `bytes` is NULL while the verifier is at none. */
    struct frame frame;             /* Has room for max_locals and max_stack. */
    bool locals_changed;            /* Since the handlers last saw them. */

    /* Control goes to `target` with `frame`. */
    void (*arrive)(struct verifier *v, uint32_t target, const struct frame *frame);
    struct frame **frames; /* By offset: declared or inferred, or NULL. */
    struct inference *inference;

    struct arena arena;
    uint64_t stored_slots;
    uint64_t steps;
    bool failed;
};

/* verifier.c. These throw VerifyError and ClassFormatError, and add where the verifier is. */
void verifier_fail(struct verifier *v, const char *format, ...) VM_PRINTF(2, 3);
void verifier_malformed(struct verifier *v, const char *format, ...) VM_PRINTF(2, 3);

/* Counts work against MAX_STEPS. Returns false once the verifier has failed, for any reason. */
bool verifier_spend(struct verifier *v, uint64_t steps);

/* A copy that lives as long as the verifier, or NULL past MAX_STORED_SLOTS. */
vtype *verifier_keep(struct verifier *v, const vtype *types, uint32_t count);

/* static-checks.c: JVMS 4.9.1, on all the code, reachable or not. It fills in `marks`. */
void verify_static_constraints(struct verifier *v);

/* frame.c: the current frame. A long or a double is pushed, popped and stored whole. */
void frame_enter_method(struct verifier *v);
void frame_assume(struct verifier *v, const struct frame *frame);
void frame_push(struct verifier *v, vtype type);
vtype frame_pop_slot(struct verifier *v);
vtype frame_pop(struct verifier *v, vtype expected);
void frame_reject_operand(struct verifier *v, const char *expected, vtype found);
void frame_store(struct verifier *v, uint32_t index, vtype type);
void frame_replace(struct verifier *v, vtype old, vtype new);

static inline vtype frame_local(const struct frame *frame, uint32_t index)
{
    return index < frame->local_count ? frame->locals[index] : VT_TOP;
}

/* rules.c: applies the current instruction, other than jsr and ret, to the current frame. Control
 * arrives at the handlers that cover it and at its branch targets. */
void verify_instruction(struct verifier *v);
void verify_handlers(struct verifier *v);

/* member-rules.c */
void verify_field_access(struct verifier *v);
void verify_invocation(struct verifier *v);

/* stack-map.c: fills `frames` from the StackMapTable, given the method's first frame. */
void verify_read_stack_map(struct verifier *v);

/* type-check.c and inference.c: the two drivers. */
void verify_by_type_checking(struct verifier *v);
void verify_by_inference(struct verifier *v);

#endif
