/* Encodes x86-64 instructions into a growing buffer. */
#ifndef VM_JIT_X86_64_ASSEMBLER_H
#define VM_JIT_X86_64_ASSEMBLER_H

#include "jit/code.h"
#include "jit/x86_64/abi.h"

/* An opcode is its last byte, with these added to it. */
#define X86_0F 0x100
#define X86_WIDE 0x200  /* The operands have 64 bits. */
#define X86_BYTES 0x400 /* A register operand is a low byte. */
#define X86_LOCK 0xF00000
#define X86_66 0x660000
#define X86_SINGLE 0xF30000
#define X86_DOUBLE 0xF20000

/* Instructions with a register and a register or memory operand. Those named STORE write the
 * latter. The scalar ones need X86_SINGLE or X86_DOUBLE. */
enum x86_opcode {
    X86_MOVSXD = X86_WIDE | 0x63,
    X86_IMUL_IMM32 = 0x69,
    X86_TEST = 0x85,
    X86_STORE_BYTE = X86_BYTES | 0x88,
    X86_STORE = 0x89,
    X86_LOAD = 0x8B,
    X86_LEA = 0x8D,
    X86_SCALAR_LOAD = X86_0F | 0x10,
    X86_SCALAR_STORE = X86_0F | 0x11,
    X86_MOVAPS = X86_0F | 0x28,
    X86_SCALAR_FROM_INT = X86_0F | 0x2A,
    X86_SCALAR_TO_INT = X86_0F | 0x2C,
    X86_UCOMISS = X86_0F | 0x2E,
    X86_CMOV = X86_0F | 0x40, /* Add a condition, here and to X86_SET. */
    X86_SCALAR_SQRT = X86_0F | 0x51,
    X86_ANDPS = X86_0F | 0x54,
    X86_XORPS = X86_0F | 0x57,
    X86_SCALAR_ADD = X86_0F | 0x58,
    X86_SCALAR_MUL = X86_0F | 0x59,
    X86_SCALAR_RESIZE = X86_0F | 0x5A,
    X86_SCALAR_SUB = X86_0F | 0x5C,
    X86_SCALAR_DIV = X86_0F | 0x5E,
    X86_MOVD_TO_XMM = X86_66 | X86_0F | 0x6E,
    X86_MOVD_FROM_XMM = X86_66 | X86_0F | 0x7E,
    X86_SET = X86_BYTES | X86_0F | 0x90,
    X86_IMUL = X86_0F | 0xAF,
    X86_LOCK_CMPXCHG = X86_LOCK | X86_0F | 0xB1,
    X86_MOVZX_BYTE = X86_BYTES | X86_0F | 0xB6,
    X86_MOVZX_WORD = X86_0F | 0xB7,
    X86_MOVSX_BYTE = X86_BYTES | X86_0F | 0xBE,
    X86_MOVSX_WORD = X86_0F | 0xBF,
};

/* Instructions with one operand: an opcode, and above it the digit that extends it. */
#define X86_DIGIT(digit) ((digit) << 24)
enum x86_unary {
    X86_CMP_BYTE_IMM8 = 0x80 | X86_DIGIT(7),
    X86_POP = 0x8F,
    X86_STORE_IMM8 = 0xC6,
    X86_STORE_IMM = 0xC7,
    X86_SHL = 0xD3 | X86_DIGIT(4), /* These three shift by cl. */
    X86_SHR = 0xD3 | X86_DIGIT(5),
    X86_SAR = 0xD3 | X86_DIGIT(7),
    X86_FLD_FLOAT = 0xD9,
    X86_FSTP_FLOAT = 0xD9 | X86_DIGIT(3),
    X86_FLD_DOUBLE = 0xDD,
    X86_FSTP_DOUBLE = 0xDD | X86_DIGIT(3),
    X86_NOT = 0xF7 | X86_DIGIT(2),
    X86_NEG = 0xF7 | X86_DIGIT(3),
    X86_IMUL_RAX = 0xF7 | X86_DIGIT(5),
    X86_IDIV = 0xF7 | X86_DIGIT(7),
    X86_CALL = 0xFF | X86_DIGIT(2),
    X86_JMP = 0xFF | X86_DIGIT(4),
    X86_PUSH = 0xFF | X86_DIGIT(6),
};

enum x86_alu { ALU_ADD, ALU_OR, ALU_SBB = 3, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP };

/* Flipping bit 0 negates one, except for CC_ALWAYS. */
/* clang-format off */
enum x86_condition {
    CC_O, CC_NO, CC_B, CC_AE, CC_E, CC_NE, CC_BE, CC_A,
    CC_S, CC_NS, CC_P, CC_NP, CC_L, CC_GE, CC_LE, CC_G, CC_ALWAYS
};
/* clang-format on */

/* All zeroes is a label that is not yet bound. */
struct label {
    uint32_t offset;
    uint32_t last_reference; /* Just past a field that waits for it, and holds the one before. */
    bool is_bound;
};

/* A register, a place in memory, or the data at a label. */
struct rm {
    bool is_register;
    int8_t base;
    int8_t index;
    uint8_t scale;
    int32_t displacement;
    struct label *label; /* No immediate may follow such an operand. */
};

struct assembler {
    struct arena *arena;
    uint8_t *bytes;
    uint32_t size;
    uint32_t capacity;
    VECTOR(uint32_t) relocations;
};

static inline struct rm x86_register(int reg)
{
    return (struct rm){.is_register = true, .base = (int8_t)reg, .index = NO_REGISTER};
}

static inline struct rm x86_indexed(int base, int index, unsigned scale, int32_t displacement)
{
    return (struct rm){false, (int8_t)base, (int8_t)index, (uint8_t)scale, displacement, NULL};
}

static inline struct rm x86_at(int base, int32_t displacement)
{
    return x86_indexed(base, NO_REGISTER, 1, displacement);
}

static inline struct rm x86_at_label(struct label *label)
{
    return (struct rm){.index = NO_REGISTER, .label = label};
}

#define X86_FIELD(base, type, field) x86_at(base, (int32_t)offsetof(type, field))
#define X86_THREAD(field) X86_FIELD(THREAD_REGISTER, struct thread, field)

static inline bool x86_fits_32(int64_t value)
{
    return value == (int32_t)value;
}

/* The lowest `size` bytes of `value`: an immediate, data, or an instruction with no operand. */
void x86_raw(struct assembler *as, uint64_t value, unsigned size);

void x86_op(struct assembler *as, uint32_t opcode, int reg, struct rm rm);
void x86_unary(struct assembler *as, uint32_t opcode, struct rm rm);

/* `width` is X86_WIDE or 0. */
void x86_alu(struct assembler *as, enum x86_alu op, uint32_t width, int reg, struct rm rm);
void x86_alu_immediate(struct assembler *as, enum x86_alu op, uint32_t width, struct rm rm,
                       int32_t value);
void x86_shift(struct assembler *as, uint32_t opcode, int reg, unsigned count);

/* Neither changes the flags. A move copies the whole register, to one of its own class. */
void x86_load_immediate(struct assembler *as, int reg, int64_t value);
void x86_move(struct assembler *as, int to, int from);

/* Sets the flags by whether the byte is zero. */
void x86_test_flag(struct assembler *as, struct rm flag);

void x86_open_frame(struct assembler *as, uint32_t size);
void x86_close_frame(struct assembler *as);
void x86_return(struct assembler *as);
void x86_trap(struct assembler *as);

void x86_bind(struct assembler *as, struct label *label);
void x86_jump(struct assembler *as, enum x86_condition condition, struct label *label);

/* A 32-bit field that holds the distance from its own end to the label. */
void x86_distance(struct assembler *as, struct label *label);

/* A jump over fewer than 128 bytes, as far as the x86_land() that is given its result. */
uint32_t x86_skip(struct assembler *as, enum x86_condition condition);
void x86_land(struct assembler *as, uint32_t skip);

/* To an address in the code heap. */
void x86_call_far(struct assembler *as, const uint8_t *target);
void x86_jump_far(struct assembler *as, enum x86_condition condition, const uint8_t *target);

/* Pads with instructions that do nothing. */
void x86_align(struct assembler *as, unsigned alignment);

struct code_image x86_image(const struct assembler *as);

#endif
