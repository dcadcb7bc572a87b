/* A method's bytecode as the parse phase leaves it: decoded, and cut into basic blocks. */
#ifndef VM_JIT_BYTECODE_H
#define VM_JIT_BYTECODE_H

#include "classfile/class.h"
#include "classfile/opcodes.h"
#include "jit/vector.h"

/* Short and wide forms are spelt out: iload_1 is OP_ILOAD with index 1, goto_w is OP_GOTO. */
struct instruction {
    enum opcode opcode;
    int32_t bci;
    uint16_t index;   /* Of a local variable or a constant. */
    int32_t constant; /* The immediate operand. */
    int32_t *keys;
    int32_t *targets; /* As offsets. A switch has one for each key, and then its default. */
    uint32_t target_count;
};

struct bytecode_block {
    const struct instruction *first;
    const struct instruction *last;
    uint32_t predecessor_count; /* The method's entry counts as one, exceptions as several. */
    bool is_in_loop;            /* Some backward jump spans it. */
    VECTOR(uint16_t) handlers;  /* The entries of the exception table that cover it. */
};

struct bytecode {
    struct method *method;
    struct bytecode_block *blocks;
    uint32_t block_count;
    struct bytecode_block **block_at; /* By offset; NULL where none starts. */
    bool *is_assigned;                /* By local variable. */
    uint32_t local_count;             /* Those that the code or the parameters use. */
    uint32_t return_count;
    bool has_subroutines;
};

/* NULL if the code is malformed, which the verifier would have said. */
struct bytecode *bytecode_parse(struct arena *arena, struct method *method);

/* Whether execution may go on with the next instruction. After a jsr it does, by way of a ret. */
bool bytecode_falls_through(enum opcode opcode);

/* What an instruction from pop to swap does: it takes some entries, and pushes those that the
 * digits name, where 0 was the top one. */
struct shuffle {
    unsigned taken;
    const char *pushed;
};

const struct shuffle *bytecode_shuffle(enum opcode opcode);

static inline bool bytecode_is_return(enum opcode opcode)
{
    return opcode >= OP_IRETURN && opcode <= OP_RETURN;
}

#endif
