/* Which instruction pushed each entry of the operand stack, for the messages of exceptions. */
#ifndef VM_JIT_ORIGINS_H
#define VM_JIT_ORIGINS_H

#include "jit/bytecode.h"

/* One execution of an instruction, traced back. An origin that is not known is NULL. */
struct origin {
    const struct instruction *instruction;
    const struct origin *operands[2]; /* Those of the two deepest entries that it took. */
    bool is_parameter;                /* It loads a local that has not been assigned to. */
};

/* Traces the instruction at `bci`, following only the jumps that go forwards. NULL if there is
 * none. The code has been compiled, so it is known to be well formed. */
const struct origin *origin_at(struct arena *arena, struct method *method, int bci);

#endif
