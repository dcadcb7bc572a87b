/* Bytecode, decoded as far as the verifier needs it. */
#ifndef VM_VERIFY_INSTRUCTION_H
#define VM_VERIFY_INSTRUCTION_H

#include "classfile/class.h"
#include "classfile/opcodes.h"
#include "util/bytes.h"

struct instruction {
    enum opcode opcode; /* Short and wide forms are folded: iload_1 is iload, and goto_w is goto. */
    uint32_t offset;
    uint32_t length;
    uint32_t index;        /* A local variable, a pool entry, or the element type of newarray. */
    uint32_t target_count; /* A switch's default counts, and comes first. */
    const uint8_t *bytes;
    const uint8_t *table; /* A switch's operands, after the padding. */
};

/* Returns NULL, or what keeps the bytes at `offset` from being an instruction. */
const char *instruction_decode(struct instruction *instruction, const struct method *method,
                               uint32_t offset);

/* May lie outside the code, until the static checks have passed. */
int64_t instruction_target(const struct instruction *instruction, uint32_t number);

bool instruction_falls_through(const struct instruction *instruction);

#endif
