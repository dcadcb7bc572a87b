/* The registers of x86-64, and how compiled code uses them.
 *
 * No register survives a call. Arguments go in the registers below, by class, and the rest at the
 * bottom of the caller's frame, 8 bytes each. The callee's struct method is in rax. A result comes
 * back in rax or xmm0. An int in a register always has zeroes in its upper half. */
#ifndef VM_JIT_X86_64_ABI_H
#define VM_JIT_X86_64_ABI_H

#include "jit/ir.h"

/* clang-format off */
enum reg {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM14 = XMM0 + 14, XMM15, REGISTER_COUNT
};
/* clang-format on */

#define THREAD_REGISTER R15
#define RECEIVER_REGISTER RDI

/* Code generation keeps rax, rcx, rdx, xmm14 and xmm15 for itself. */
#define GENERAL_REGISTERS (1U << RBX | 1U << RSI | 1U << RDI | 0x7FU << R8)
#define FLOATING_REGISTERS (0x3FFFU << XMM0)

#define GENERAL_ARGUMENT_COUNT 6
#define FLOATING_ARGUMENT_COUNT 8
#define REGISTER_ARGUMENT_COUNT (GENERAL_ARGUMENT_COUNT + FLOATING_ARGUMENT_COUNT)

/* The arguments of one call, counted so far. */
struct argument_cursor {
    unsigned general;
    unsigned floating;
    unsigned stack;
};

/* Places the next argument. Positions from REGISTER_ARGUMENT_COUNT up are words on the stack. */
static inline unsigned abi_next_position(struct argument_cursor *cursor, enum ir_kind kind)
{
    if (ir_is_floating(kind) && cursor->floating < FLOATING_ARGUMENT_COUNT)
        return GENERAL_ARGUMENT_COUNT + cursor->floating++;
    if (!ir_is_floating(kind) && cursor->general < GENERAL_ARGUMENT_COUNT)
        return cursor->general++;
    return REGISTER_ARGUMENT_COUNT + cursor->stack++;
}

/* NO_REGISTER for a position on the stack. */
static inline int abi_register_at(unsigned position)
{
    static const int8_t general[GENERAL_ARGUMENT_COUNT] = {RDI, RSI, R8, R9, R10, R11};
    if (position >= REGISTER_ARGUMENT_COUNT)
        return NO_REGISTER;
    return position < GENERAL_ARGUMENT_COUNT ? general[position]
                                             : XMM0 + (int)position - GENERAL_ARGUMENT_COUNT;
}

/* The operands of a call that the callee gets. */
static inline unsigned abi_argument_count(const struct ir_insn *call)
{
    return call->operand_count - (call->link != NULL);
}

#endif
