/* Translates jsr and ret. A return address is the offset of its jsr, as an int, and a subroutine
 * returns through one switch on it.
 *
 * So a subroutine seems able to return to a caller other than its own. That only makes values live
 * longer, and a reference that is then live where it was never set starts as null. */
#include "jit/stack/translator.h"

#include <stdlib.h>

struct subroutine_call {
    const struct bytecode_block *block; /* It ends with the jsr. */
    const struct return_point *returns;
};

struct subroutine {
    VECTOR(struct subroutine_call) calls;
    struct ir_block *exit; /* These three are set by the first ret. */
    struct ir_value *address;
    struct operand_stack stack;
};

/* A subroutine that is running, in a list that starts with the one called last. */
struct return_point {
    struct subroutine *subroutine;
    int32_t local; /* That holds its address, or -1 while the stack does. */
    const struct return_point *outer;
};

static const struct return_point *new_point(struct translator *t, struct return_point point)
{
    return arena_copy(&t->graph->arena, &point, sizeof point);
}

/* The code after a jsr is translated only once its subroutine is known to return. */
static void return_to(struct translator *t, struct subroutine *subroutine,
                      struct subroutine_call call)
{
    const struct bytecode *code = t->top->code;
    if (call.block + 1 == code->blocks + code->block_count)
        t->error = "Control flow falls through code end";
    else
        reach_with(t, call.block + 1, subroutine->stack, call.returns);
}

void translate_jsr(struct translator *t, const struct instruction *instruction)
{
    struct activation *top = t->top;
    const struct bytecode_block *entry = top->code->block_at[instruction->targets[0]];
    struct block_state *state = state_of(t, entry);
    if (!state->subroutine)
        state->subroutine = ARENA_NEW(&t->graph->arena, struct subroutine, 1);

    struct subroutine_call call = {top->current, top->returns};
    VECTOR_ADD(&t->graph->arena, state->subroutine->calls, call);
    if (state->subroutine->exit)
        return_to(t, state->subroutine, call);

    top->returns = new_point(t, (struct return_point){state->subroutine, -1, top->returns});
    push(t, int_constant(t, instruction->bci));
    go_to(t, entry);
}

void note_return_address(struct translator *t, unsigned index)
{
    /* A point whose address has been stored is shadowed by a later one for the same subroutine. */
    const struct subroutine *stored = NULL;
    const struct return_point *point = t->top->returns;
    for (; point && (point->local >= 0 || point->subroutine == stored); point = point->outer) {
        if (point->local >= 0)
            stored = point->subroutine;
    }
    if (point)
        t->top->returns =
            new_point(t, (struct return_point){point->subroutine, (int32_t)index, t->top->returns});
}

void translate_ret(struct translator *t, const struct instruction *instruction)
{
    const struct return_point *point = t->top->returns;
    while (point && point->local != instruction->index)
        point = point->outer;
    if (!point) {
        t->error = "Illegal return from subroutine";
        return;
    }

    struct subroutine *subroutine = point->subroutine;
    settle_stack(t, NULL, 0);
    if (!subroutine->exit) {
        subroutine->exit = ir_new_block(t->graph, t->block);
        subroutine->address = new_variable(t, KIND_INT);
        subroutine->stack = copy_stack(t, t->top->stack);
        VECTOR_EACH(call, subroutine->calls)
            return_to(t, subroutine, *call);
    }
    emit_move(t, subroutine->address, local(t, instruction->index, KIND_INT));
    emit_jump(t, subroutine->exit);
}

static int compare_calls(const void *a, const void *b)
{
    return ((const struct subroutine_call *)a)->block->last->bci -
           ((const struct subroutine_call *)b)->block->last->bci;
}

static void connect_subroutine(struct translator *t, struct subroutine *subroutine)
{
    qsort(subroutine->calls.items, subroutine->calls.count, sizeof *subroutine->calls.items,
          compare_calls);
    int32_t *keys = ARENA_NEW(&t->graph->arena, int32_t, subroutine->calls.count);
    t->block = subroutine->exit;
    emit(t, IR_SWITCH, subroutine->address, NULL)->keys = keys;

    /* The last call needs no key, since it is the default. */
    VECTOR_EACH(call, subroutine->calls) {
        *keys++ = call->block->last->bci;
        add_successor(t, state_of(t, call->block + 1)->start);
    }
}

void connect_subroutines(struct translator *t)
{
    for (uint32_t i = 0; i < t->top->code->block_count; i++) {
        struct subroutine *subroutine = t->top->states[i].subroutine;
        if (subroutine && subroutine->exit)
            connect_subroutine(t, subroutine);
    }
}
