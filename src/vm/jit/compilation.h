/* One run of the compiler, and its phases in order. Each phase is a row of the table, and returns
 * false with an exception pending. */
#ifndef VM_JIT_COMPILATION_H
#define VM_JIT_COMPILATION_H

#include "jit/code.h"
#include "jit/ir.h"

/* The last time that a method is compiled; the first is 0. */
#define FINAL_GENERATION 2

struct compilation {
    struct thread *thread;
    struct method *method;
    unsigned generation;
    bool verifies;

    native_function *native; /* From the checks, if the method is native. */
    struct bytecode *bytecode;

    /* From stack analysis. */
    struct graph graph;
    struct ir_block **landings; /* As in struct jit_code; NULL where no exception can arrive. */
    bool could_improve;         /* Compiling again may link or inline more. */

    /* From register allocation. Slots count down from the frame pointer. */
    uint32_t frame_slots;
    uint32_t pinned_roots;

    VECTOR(uint32_t) roots; /* The stack maps, as in struct jit_code. */
    struct jit_code *code;
};

bool jit_check(struct compilation *unit);
bool jit_typecheck(struct compilation *unit);
bool jit_parse(struct compilation *unit);
bool jit_analyse_stack(struct compilation *unit);
bool jit_optimise_loops(struct compilation *unit);
bool jit_convert_ifs(struct compilation *unit);
bool jit_allocate_registers(struct compilation *unit);
bool jit_map_stack(struct compilation *unit);
bool jit_generate_code(struct compilation *unit);

/* Throws VerifyError and returns false, for broken code that the verifier was not asked about. */
bool jit_refuse(struct compilation *unit, const char *reason);

/* Throws InternalError and returns false, for code past a limit that keeps compiling quick. */
bool jit_refuse_size(struct compilation *unit, const char *reason);

#endif
