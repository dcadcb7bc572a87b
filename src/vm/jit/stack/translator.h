/* Stack analysis runs the bytecode over a stack of IR values instead of numbers, which gives every
 * entry a type and a name. This header is private to its files.
 *
 * Loading a local pushes the variable itself, and a constant pushes itself, so neither costs an
 * instruction. Where paths join, the stack moves into one variable for each depth and kind. */
#ifndef VM_JIT_STACK_TRANSLATOR_H
#define VM_JIT_STACK_TRANSLATOR_H

#include "jit/bytecode.h"
#include "jit/compilation.h"
#include "jit/link.h"

/* As in the specification, a long or a double takes two entries. The upper one is NULL. */
struct operand_stack {
    struct ir_value **entries;
    uint32_t depth;
};

struct block_state {
    struct ir_block *start;
    struct operand_stack stack; /* On entry, as is the next. */
    const struct return_point *returns;
    struct ir_block *landing;      /* If it is a handler. */
    struct subroutine *subroutine; /* If it starts one. */
    bool is_reached;
};

/* A method being translated: the compiled one, or one inlined into it. */
struct activation {
    struct method *method;
    const struct bytecode *code;
    struct activation *caller;
    const struct inline_scope *scope;
    unsigned depth;
    bool is_in_loop; /* Whether the call is. */

    struct ir_value **locals; /* By index and kind; made on first use. */
    struct ir_value **joins;  /* By depth and kind; the same. */
    struct operand_stack stack;

    struct block_state *states; /* By bytecode block. */
    VECTOR(const struct bytecode_block *) pending;
    const struct bytecode_block *current;
    const struct return_point *returns; /* The subroutines that a ret could leave. */
    block_vector outer_landings;        /* Those that guard the whole body. */

    struct ir_block *exit; /* Where the code goes on after a return. */
    struct ir_value *result;
};

struct translator {
    struct compilation *unit;
    struct graph *graph;
    struct activation *top;
    struct ir_block *block; /* The one being filled. */
    struct position position;
    uint32_t inlined_bytes;
    uint64_t stack_load; /* The depth of the stack, summed over the instructions so far. */
    const char *error;   /* Only unverified code has any. */
};

/* What waits on the stack costs something at each block and call that it waits through. */
#define MAX_STACK_LOAD (64 << 20)

static inline bool must_stop(const struct translator *t)
{
    return t->error || t->stack_load > MAX_STACK_LOAD;
}

/* builder.c */

/* Appends an instruction. The operands may be NULL, from the last one backwards. */
struct ir_insn *emit(struct translator *t, enum ir_op op, struct ir_value *a, struct ir_value *b);
struct ir_insn *emit_with(struct translator *t, enum ir_op op, struct ir_value **operands,
                          unsigned count);
struct ir_value *give_result(struct translator *t, struct ir_insn *insn, enum ir_kind kind);
struct ir_value *compute(struct translator *t, enum ir_op op, enum ir_kind kind, struct ir_value *a,
                         struct ir_value *b);
struct ir_value *emit_load(struct translator *t, enum type_kind type, struct ir_value *base,
                           struct ir_value *index, unsigned scale, int32_t offset);
void emit_move(struct translator *t, struct ir_value *to, struct ir_value *from);
void emit_jump(struct translator *t, struct ir_block *to);
void add_successor(struct translator *t, struct ir_block *to);

/* A block that follows `after`, under the handlers of the current one. */
struct ir_block *add_block(struct translator *t, struct ir_block *after);

struct ir_value *new_variable(struct translator *t, enum ir_kind kind);
struct ir_value *int_constant(struct translator *t, int32_t value);
struct ir_value *address_constant(struct translator *t, const void *address);

/* What is left of an int when it is stored or returned as `type`. */
struct ir_value *narrow(struct translator *t, struct ir_value *value, enum type_kind type);

void push(struct translator *t, struct ir_value *value);
struct ir_value *pop(struct translator *t);
void shuffle_stack(struct translator *t, enum opcode opcode);

struct ir_value *local(struct translator *t, unsigned index, enum ir_kind kind);
void increment_local(struct translator *t, unsigned index, int32_t step);
void store_local(struct translator *t, unsigned index, struct ir_value *value);

/* Moves the stack into the variables that a join expects. The caller may hold up to two values that
 * it has popped, which are kept out of harm's way. */
void settle_stack(struct translator *t, struct ir_value **held, unsigned held_count);

/* control.c */

/* Translates a body, from the current block on, and makes the block after its returns the current
 * one. The caller has filled in the activation's first six fields. Returns the result, if any. */
struct ir_value *translate_body(struct translator *t, struct activation *activation,
                                struct ir_value **arguments);

struct block_state *state_of(const struct translator *t, const struct bytecode_block *block);
struct operand_stack copy_stack(struct translator *t, struct operand_stack stack);

/* Has a block translated, unless it has been. The stack must be settled if the block is a join. */
struct ir_block *reach_with(struct translator *t, const struct bytecode_block *block,
                            struct operand_stack stack, const struct return_point *returns);
void go_to(struct translator *t, const struct bytecode_block *block);

/* subroutines.c */
void translate_jsr(struct translator *t, const struct instruction *instruction);
void translate_ret(struct translator *t, const struct instruction *instruction);
void note_return_address(struct translator *t, unsigned index);
void connect_subroutines(struct translator *t);

/* Each translates the instruction and returns true if it is of its sort. */
bool translate_arithmetic(struct translator *t, const struct instruction *instruction);
bool translate_object_access(struct translator *t, const struct instruction *instruction);
bool translate_call(struct translator *t, const struct instruction *instruction);

/* calls.c */
struct ir_value *call_native(struct translator *t, const struct method *method,
                             native_function *function, struct ir_value **arguments);

/* resolution.c: what is known as we compile. NULL means that the code must link it as it runs. */
struct class *known_class(struct translator *t, const struct instruction *instruction);
struct class *known_array_class(struct translator *t, struct class *component);
struct field *known_field(struct translator *t, const struct instruction *instruction);
struct method *known_method(struct translator *t, const struct instruction *instruction);

/* The instruction's constant, or NULL, as an error, if it has none of these two tags. */
const struct constant *constant_of(struct translator *t, const struct instruction *instruction,
                                   enum constant_tag tag, enum constant_tag other_tag);

struct link *new_link(struct translator *t, enum link_kind kind,
                      const struct instruction *instruction);
struct ir_value *emit_link(struct translator *t, struct link *link);
void ensure_initialized(struct translator *t, struct class *class);

static inline bool is_in_loop(const struct translator *t)
{
    return t->top->is_in_loop || t->top->current->is_in_loop;
}

#endif
