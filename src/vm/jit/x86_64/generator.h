/* What the files of code generation share.
 *
 * An instruction's result may have the same home as one of its operands, so it is written last. */
#ifndef VM_JIT_X86_64_GENERATOR_H
#define VM_JIT_X86_64_GENERATOR_H

#include "jit/compilation.h"
#include "jit/x86_64/assembler.h"
#include "jit/x86_64/stubs.h"
#include "runtime/thread.h"

/* A call of a helper, out of the way at the end of the method. It passes the instruction's
 * operands, and then its link if it has one, and comes back with the result in rax. */
struct slow_path {
    struct label entry;
    struct label resume; /* Left unbound if the helper always throws. */

    /* Of an allocation that does not count: where it tries the cursors, and comes back to. */
    struct label uncounted, taken;

    enum helper helper;
    const struct ir_insn *insn;
    const struct ir_block *block;
};

struct literal {
    struct label label;
    int64_t bits;
};

struct generator {
    struct compilation *unit;
    struct assembler *as;
    const struct ir_block *block;      /* That of the instruction at hand. */
    const struct ir_block *next_block; /* The one that control would fall into. */
    struct label *labels;              /* By block. */
    VECTOR(struct slow_path *) slow_paths;
    VECTOR(struct literal *) literals;
    VECTOR(struct call_site) sites;
};

typedef void emitter(struct generator *gen, const struct ir_insn *insn);

/* operands.c */

/* X86_WIDE or 0, and X86_SINGLE or X86_DOUBLE. */
uint32_t width_of(const struct ir_value *value);
uint32_t precision_of(const struct ir_value *value);

bool is_immediate(const struct ir_value *value);
struct rm slot_of(const struct ir_value *value);

/* These leave the flags alone. They use `scratch` only if the value is not fit as it stands. */
void load_into(struct generator *gen, int reg, const struct ir_value *value);
int in_register(struct generator *gen, const struct ir_value *value, int scratch);
struct rm as_operand(struct generator *gen, const struct ir_value *value, int scratch);
struct rm floating_literal(struct generator *gen, int64_t bits);

void load_from(struct generator *gen, enum ir_kind kind, int reg, struct rm source);
void store_register(struct generator *gen, enum ir_kind kind, int reg, struct rm target);

/* Copies a value of any kind to memory, by way of rdx if need be. */
void store_value(struct generator *gen, const struct ir_value *value, struct rm target);

/* Where to compute a result, and the step that then puts it into its home. */
int result_register(const struct ir_insn *insn, int scratch);
void set_result(struct generator *gen, const struct ir_insn *insn, int reg);

/* Makes all these moves as if at once. By target: its source, or NO_REGISTER. */
void shuffle_registers(struct generator *gen, int8_t sources[REGISTER_COUNT]);

/* calls.c */
emitter emit_call, emit_call_c, emit_throw;
void emit_prologue(struct generator *gen);
struct slow_path *add_slow_path(struct generator *gen, const struct ir_insn *insn,
                                enum helper helper);
void emit_slow_path(struct generator *gen, struct slow_path *path);

/* From a vtable in rax and an interface in rdx to their itable entry in rax. It uses rcx. */
void emit_interface_search(struct assembler *as, struct label *missing);

/* arithmetic.c */
emitter emit_arithmetic, emit_division, emit_shift, emit_unary, emit_convert, emit_narrow,
    emit_bitcast, emit_compare, emit_select;

/* Compares the first two operands, which are no floats, and returns the instruction's condition. */
enum x86_condition emit_integer_test(struct generator *gen, const struct ir_insn *insn);
void emit_floating_test(struct generator *gen, const struct ir_value *a, const struct ir_value *b);

/* objects.c */
emitter emit_memory_load, emit_memory_store, emit_array_length, emit_fence, emit_zero_check,
    emit_bounds_check, emit_store_check, emit_cast_check, emit_instance_of, emit_monitor,
    emit_link_load, emit_poll;

/* The instruction that widens a `type` in a register or in memory to an int. */
uint32_t widening_load(enum type_kind type);

/* allocation.c */
emitter emit_new;

/* The code at `uncounted`, which falls through to the path's entry; and the stub that it calls. */
void emit_second_try(struct generator *gen, struct slow_path *path);
void generate_take_counted(struct assembler *as, bool is_array);

#endif
