/* Verification by type inference (JVMS 4.10.2), for class files without stack maps: frames are
 * merged where paths join, until none changes.
 *
 * A subroutine is analysed once for all its callers. At its ret, the locals that it wrote come
 * from its own frame, and the others from the frame at each jsr. */
#include "verify/verifier.h"

struct inference {
    struct verifier *v;
    uint64_t *pending;   /* A bit for each offset whose frame changed since it was last walked. */
    uint32_t lowest;     /* No word of `pending` before this one has a bit set. */
    uint32_t *ret_of;    /* By the offset of a subroutine: that of its ret, or 0. */
    uint32_t *next_jsr;  /* By the offset of a jsr: 1 + that of the next with its target, or 0. */
    uint32_t *first_jsr; /* By the offset of a subroutine: the head of that list. */
};

static void schedule(struct inference *inference, uint32_t offset)
{
    inference->pending[offset / 64] |= (uint64_t)1 << offset % 64;
    if (offset / 64 < inference->lowest)
        inference->lowest = offset / 64;
}

/* The lowest offset goes first, which settles a loop before what follows it. */
static bool take_pending(struct inference *inference, uint32_t *offset)
{
    for (; inference->lowest * 64 < inference->v->method->code_length; inference->lowest++) {
        uint64_t *word = &inference->pending[inference->lowest];
        if (*word) {
            *offset = inference->lowest * 64 + (uint32_t)__builtin_ctzll(*word);
            *word &= *word - 1;
            return true;
        }
    }
    return false;
}

static struct frame *keep_frame(struct verifier *v, const struct frame *frame)
{
    struct frame *kept = arena_copy(&v->arena, frame, sizeof *frame);
    kept->locals = verifier_keep(v, frame->locals, frame->local_count);
    kept->stack = verifier_keep(v, frame->stack, frame->depth);
    if (frame->written) {
        v->stored_slots += v->method->max_locals / sizeof(vtype);
        kept->written = arena_copy(&v->arena, frame->written, v->method->max_locals + 1);
        kept->subroutines = arena_copy(&v->arena, frame->subroutines,
                                       (frame->subroutine_count + 1) * sizeof(uint16_t));
    }
    return kept;
}

static bool merge_type(struct verifier *v, vtype *into, vtype type)
{
    vtype before = *into;
    if (before != type)
        *into = vtype_merge(v, before, type);
    return *into != before;
}

static bool merge_stack(struct verifier *v, uint32_t target, struct frame *into,
                        const struct frame *frame)
{
    if (into->depth != frame->depth)
        verifier_fail(v, "Inconsistent stack height at offset %u: %u and %u", target, into->depth,
                      frame->depth);
    bool changed = false;
    for (uint32_t i = 0; i < into->depth && !v->failed; i++) {
        vtype before = into->stack[i];
        changed |= merge_type(v, &into->stack[i], frame->stack[i]);
        if (into->stack[i] == VT_TOP)
            verifier_fail(v, "Mismatched stack types at offset %u: %s and %s", target,
                          vtype_display(before).text, vtype_display(frame->stack[i]).text);
    }
    return changed;
}

static bool merge_locals(struct verifier *v, struct frame *into, const struct frame *frame)
{
    bool changed = frame->needs_constructor && !into->needs_constructor;
    into->needs_constructor |= frame->needs_constructor;
    for (uint32_t i = 0; i < into->local_count; i++)
        changed |= merge_type(v, &into->locals[i], frame_local(frame, i));
    return changed;
}

static int find_subroutine(const struct frame *frame, int from, uint32_t entry)
{
    for (int i = from; i < frame->subroutine_count; i++) {
        if (frame->subroutines[i] == entry)
            return i;
    }
    return -1;
}

/* Keeps the subroutines that both frames are inside, and restates `written` in terms of those. */
static bool merge_subroutines(struct verifier *v, struct frame *into, const struct frame *frame)
{
    /* How many of the first N subroutines of each frame are kept. */
    uint8_t ours[MAX_SUBROUTINE_DEPTH + 1] = {0};
    uint8_t theirs[MAX_SUBROUTINE_DEPTH + 1] = {0};
    uint8_t kept = 0;
    for (int i = 0, next = 0; i < into->subroutine_count; i++) {
        int match = find_subroutine(frame, next, into->subroutines[i]);
        if (match >= 0) {
            into->subroutines[kept++] = into->subroutines[i];
            next = match + 1;
            memset(theirs + next, kept, sizeof theirs - (size_t)next);
        }
        ours[i + 1] = kept;
    }
    verifier_spend(v, v->method->max_locals + into->subroutine_count * frame->subroutine_count);
    bool changed = kept != into->subroutine_count;
    into->subroutine_count = kept;

    for (uint32_t i = 0; i < v->method->max_locals; i++) {
        uint8_t a = ours[into->written[i]];
        uint8_t b = theirs[frame->written[i]];
        into->written[i] = a > b ? a : b;
        changed |= b > a;
    }
    return changed;
}

static void merge_frame(struct verifier *v, uint32_t target, const struct frame *frame)
{
    struct frame *into = v->frames[target];
    if (!verifier_spend(v, 1 + frame->depth + (into ? into : frame)->local_count))
        return;
    bool changed = !into;
    if (!into) {
        v->frames[target] = keep_frame(v, frame);
    } else {
        changed |= merge_stack(v, target, into, frame);
        changed |= merge_locals(v, into, frame);
        if (frame->written)
            changed |= merge_subroutines(v, into, frame);
    }
    if (changed)
        schedule(v->inference, target);
}

/* An object could be constructed on one side of a jsr or a ret and still look new on the other. */
static vtype carry_over(vtype type)
{
    return vtype_is(type, VT_UNINITIALIZED) ? VT_TOP : type;
}

/* Joins the frames at a subroutine's ret and at one jsr. It runs whenever either has changed. */
static void return_to_caller(struct inference *inference, uint32_t entry, uint32_t jsr)
{
    struct verifier *v = inference->v;
    const struct frame *callee = v->frames[inference->ret_of[entry]];
    int level = find_subroutine(callee, 0, entry);
    const struct frame *caller = v->frames[jsr];
    uint32_t next = jsr + opcode_lengths[v->method->code[jsr]];
    if (next == v->method->code_length) {
        verifier_fail(v, "Control flow falls through code end");
        return;
    }

    struct frame *frame = &v->frame;
    frame_assume(v, caller);
    memcpy(frame->stack, callee->stack, callee->depth * sizeof(vtype));
    frame->depth = callee->depth;
    frame->needs_constructor = callee->needs_constructor && caller->needs_constructor;
    frame->local_count = v->method->max_locals;
    for (uint32_t i = 0; i < frame->local_count; i++) {
        bool is_written = callee->written[i] > level;
        frame->locals[i] = carry_over(frame_local(is_written ? callee : caller, i));
        if (is_written)
            frame->written[i] = frame->subroutine_count;
    }
    merge_frame(v, next, frame);
}

static void call_subroutine(struct inference *inference)
{
    struct verifier *v = inference->v;
    struct frame *frame = &v->frame;
    uint32_t entry = (uint32_t)instruction_target(&v->instruction, 0);
    if (find_subroutine(frame, 0, entry) >= 0)
        verifier_fail(v, "Recursive call to the subroutine at offset %u", entry);
    if (frame->subroutine_count == MAX_SUBROUTINE_DEPTH)
        verifier_fail(v, "Subroutines nest over %d deep", MAX_SUBROUTINE_DEPTH);
    if (v->failed)
        return;

    for (uint32_t i = 0; i < frame->local_count; i++)
        frame->locals[i] = carry_over(frame->locals[i]);
    frame->subroutines[frame->subroutine_count++] = (uint16_t)entry;
    frame_push(v, vtype_at(VT_RETURN_ADDRESS, entry));
    merge_frame(v, entry, frame);
    if (inference->ret_of[entry] && !v->failed)
        return_to_caller(inference, entry, v->instruction.offset);
}

static void return_from_subroutine(struct inference *inference)
{
    struct verifier *v = inference->v;
    uint32_t at = v->instruction.offset;
    vtype address = frame_local(&v->frame, v->instruction.index);
    if (!vtype_is(address, VT_RETURN_ADDRESS)) {
        verifier_fail(v, "Bad type in local variable %u: expected a return address, found %s",
                      v->instruction.index, vtype_display(address).text);
        return;
    }
    uint32_t entry = vtype_offset(address);
    if (find_subroutine(&v->frame, 0, entry) < 0)
        verifier_fail(v, "Illegal return from a subroutine that some path is not inside");
    if (inference->ret_of[entry] && inference->ret_of[entry] != at)
        verifier_fail(v, "Multiple returns from the subroutine at offset %u", entry);
    inference->ret_of[entry] = at;

    for (uint32_t link = inference->first_jsr[entry]; link && verifier_spend(v, 1);
         link = inference->next_jsr[link - 1]) {
        if (v->frames[link - 1])
            return_to_caller(inference, entry, link - 1);
    }
}

static void prepare_for_subroutines(struct inference *inference)
{
    struct verifier *v = inference->v;
    uint32_t length = v->method->code_length;
    v->frame.written = ARENA_NEW(&v->arena, uint8_t, v->method->max_locals + 1);
    v->frame.subroutines = ARENA_NEW(&v->arena, uint16_t, MAX_SUBROUTINE_DEPTH + 1);
    inference->ret_of = ARENA_NEW(&v->arena, uint32_t, length);
    inference->next_jsr = ARENA_NEW(&v->arena, uint32_t, length);
    inference->first_jsr = ARENA_NEW(&v->arena, uint32_t, length);

    struct instruction instruction;
    for (uint32_t at = 0; at < length; at += instruction.length) {
        instruction_decode(&instruction, v->method, at);
        if (instruction.opcode == OP_JSR) {
            uint32_t *first = &inference->first_jsr[instruction_target(&instruction, 0)];
            inference->next_jsr[at] = *first;
            *first = at + 1;
        }
    }
}

/* Follows the code from a kept frame as far as the next one. */
static void walk(struct inference *inference, uint32_t at)
{
    struct verifier *v = inference->v;
    frame_assume(v, v->frames[at]);
    do {
        instruction_decode(&v->instruction, v->method, at);
        if (v->instruction.opcode == OP_JSR) {
            verify_handlers(v);
            call_subroutine(inference);
        } else if (v->instruction.opcode == OP_RET) {
            verify_handlers(v);
            return_from_subroutine(inference);
        } else {
            verify_instruction(v);
        }
        if (!verifier_spend(v, 1) || !instruction_falls_through(&v->instruction))
            return;
        at += v->instruction.length;
    } while (!(v->marks[at] & MARK_JOIN));
    merge_frame(v, at, &v->frame);
}

void verify_by_inference(struct verifier *v)
{
    struct inference inference = {.v = v};
    inference.pending = ARENA_NEW(&v->arena, uint64_t, v->method->code_length / 64 + 1);
    if (v->has_subroutines)
        prepare_for_subroutines(&inference);
    v->arrive = merge_frame;
    v->inference = &inference;

    merge_frame(v, 0, &v->frame);
    for (uint32_t at; !v->failed && take_pending(&inference, &at);)
        walk(&inference, at);
    v->inference = NULL;
}
