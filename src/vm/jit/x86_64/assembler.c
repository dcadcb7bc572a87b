#include "jit/x86_64/assembler.h"

#include <assert.h>

#define FIRST_CAPACITY 1024

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
enum { MOD_NONE = 0x00, MOD_DISP8 = 0x40, MOD_DISP32 = 0x80, MOD_REGISTER = 0xC0 };

static bool fits_8(int64_t value)
{
    return value == (int8_t)value;
}

static void grow(struct assembler *as)
{
    as->capacity = as->capacity ? as->capacity * 2 : FIRST_CAPACITY;
    uint8_t *larger = arena_alloc(as->arena, as->capacity);
    as->bytes = as->size ? memcpy(larger, as->bytes, as->size) : larger;
}

void x86_raw(struct assembler *as, uint64_t value, unsigned size)
{
    if (as->size + sizeof value > as->capacity)
        grow(as);
    memcpy(as->bytes + as->size, &value, sizeof value);
    as->size += size;
}

static void put(struct assembler *as, unsigned byte)
{
    x86_raw(as, byte, 1);
}

static bool is_extended(int reg)
{
    return reg != NO_REGISTER && (reg & 8);
}

static void put_memory_operand(struct assembler *as, unsigned reg_field, struct rm rm)
{
    /* As a base, the encoding of rsp and r12 asks for an index byte, and that of rbp and r13 for a
     * displacement. */
    unsigned base = rm.base & 7;
    unsigned mod = fits_8(rm.displacement) ? MOD_DISP8 : MOD_DISP32;
    if (rm.displacement == 0 && base != RBP)
        mod = MOD_NONE;
    if (rm.index == NO_REGISTER && base != RSP) {
        put(as, mod | reg_field | base);
    } else {
        unsigned index = rm.index == NO_REGISTER ? RSP : rm.index & 7;
        put(as, mod | reg_field | RSP);
        put(as, (unsigned)__builtin_ctz(rm.scale) << 6 | index << 3 | base);
    }
    if (mod != MOD_NONE)
        x86_raw(as, (uint32_t)rm.displacement, mod == MOD_DISP8 ? 1 : 4);
}

void x86_op(struct assembler *as, uint32_t opcode, int reg, struct rm rm)
{
    if (opcode >> 16 & 0xFF)
        put(as, opcode >> 16 & 0xFF);

    /* Without a prefix, the low bytes of rsi and rdi would mean dh and bh. */
    unsigned rex = (opcode & X86_WIDE ? REX_W : 0) | (is_extended(reg) ? REX_R : 0) |
                   (is_extended(rm.index) ? REX_X : 0) | (is_extended(rm.base) ? REX_B : 0);
    if (rex || ((opcode & X86_BYTES) && (reg >= RSP || (rm.is_register && rm.base >= RSP))))
        put(as, REX | rex);
    if (opcode & X86_0F)
        put(as, 0x0F);
    put(as, opcode & 0xFF);

    unsigned reg_field = (reg & 7) << 3;
    if (rm.is_register) {
        put(as, MOD_REGISTER | reg_field | (rm.base & 7));
    } else if (rm.label) {
        put(as, MOD_NONE | reg_field | RBP);
        x86_distance(as, rm.label);
    } else {
        put_memory_operand(as, reg_field, rm);
    }
}

void x86_unary(struct assembler *as, uint32_t opcode, struct rm rm)
{
    x86_op(as, opcode, (int)(opcode >> 24), rm);
}

void x86_alu(struct assembler *as, enum x86_alu op, uint32_t width, int reg, struct rm rm)
{
    x86_op(as, width | op << 3 | 3, reg, rm);
}

void x86_alu_immediate(struct assembler *as, enum x86_alu op, uint32_t width, struct rm rm,
                       int32_t value)
{
    x86_op(as, width | (fits_8(value) ? 0x83 : 0x81), op, rm);
    x86_raw(as, (uint32_t)value, fits_8(value) ? 1 : 4);
}

void x86_shift(struct assembler *as, uint32_t opcode, int reg, unsigned count)
{
    x86_unary(as, (opcode & ~0xFFU) | 0xC1, x86_register(reg));
    put(as, count);
}

void x86_load_immediate(struct assembler *as, int reg, int64_t value)
{
    bool is_wide = value != (uint32_t)value;
    if (is_wide && x86_fits_32(value)) {
        x86_unary(as, X86_WIDE | X86_STORE_IMM, x86_register(reg));
        x86_raw(as, value, 4);
        return;
    }
    if (is_wide || is_extended(reg))
        put(as, REX | (is_wide ? REX_W : 0) | (is_extended(reg) ? REX_B : 0));
    put(as, 0xB8 | (reg & 7));
    x86_raw(as, value, is_wide ? 8 : 4);
}

void x86_move(struct assembler *as, int to, int from)
{
    if (to != from)
        x86_op(as, to >= XMM0 ? X86_MOVAPS : X86_WIDE | X86_LOAD, to, x86_register(from));
}

void x86_test_flag(struct assembler *as, struct rm flag)
{
    x86_unary(as, X86_CMP_BYTE_IMM8, flag);
    put(as, 0);
}

void x86_open_frame(struct assembler *as, uint32_t size)
{
    put(as, 0x50 | RBP);
    x86_move(as, RBP, RSP);
    if (size)
        x86_alu_immediate(as, ALU_SUB, X86_WIDE, x86_register(RSP), (int32_t)size);
}

void x86_close_frame(struct assembler *as)
{
    put(as, 0xC9);
}

void x86_return(struct assembler *as)
{
    put(as, 0xC3);
}

void x86_trap(struct assembler *as)
{
    x86_raw(as, 0x0B0F, 2);
}

void x86_bind(struct assembler *as, struct label *label)
{
    label->is_bound = true;
    label->offset = as->size;
    for (uint32_t end = label->last_reference; end;) {
        uint32_t distance = label->offset - end;
        uint8_t *field = as->bytes + end - sizeof distance;
        memcpy(&end, field, sizeof end);
        memcpy(field, &distance, sizeof distance);
    }
}

void x86_distance(struct assembler *as, struct label *label)
{
    x86_raw(as, label->is_bound ? label->offset - (as->size + 4) : label->last_reference, 4);
    label->last_reference = as->size;
}

static void put_short_jump(struct assembler *as, enum x86_condition condition, int64_t distance)
{
    put(as, condition == CC_ALWAYS ? 0xEB : 0x70 | condition);
    put(as, (uint8_t)distance);
}

static void put_long_jump_opcode(struct assembler *as, enum x86_condition condition)
{
    if (condition != CC_ALWAYS)
        put(as, 0x0F);
    put(as, condition == CC_ALWAYS ? 0xE9 : 0x80 | condition);
}

void x86_jump(struct assembler *as, enum x86_condition condition, struct label *label)
{
    int64_t distance = (int64_t)label->offset - (as->size + 2);
    if (label->is_bound && fits_8(distance)) {
        put_short_jump(as, condition, distance);
        return;
    }
    put_long_jump_opcode(as, condition);
    x86_distance(as, label);
}

uint32_t x86_skip(struct assembler *as, enum x86_condition condition)
{
    put_short_jump(as, condition, 0);
    return as->size;
}

void x86_land(struct assembler *as, uint32_t skip)
{
    assert(fits_8(as->size - skip));
    as->bytes[skip - 1] = as->size - skip;
}

static void put_far_target(struct assembler *as, const uint8_t *target)
{
    VECTOR_ADD(as->arena, as->relocations, as->size);
    x86_raw(as, target - code_heap_start() - (as->size + 4), 4);
}

void x86_call_far(struct assembler *as, const uint8_t *target)
{
    put(as, 0xE8);
    put_far_target(as, target);
}

void x86_jump_far(struct assembler *as, enum x86_condition condition, const uint8_t *target)
{
    put_long_jump_opcode(as, condition);
    put_far_target(as, target);
}

void x86_align(struct assembler *as, unsigned alignment)
{
    /* By length: the forms of nop that the processor manuals recommend. */
    static const uint64_t nops[] = {0,        0x90,       0x9066,   0x001F0F, 0x00401F0F,
                                    0x441F0F, 0x441F0F66, 0x801F0F, 0x841F0F};
    while (as->size % alignment) {
        unsigned gap = alignment - as->size % alignment;
        unsigned length = gap < 8 ? gap : 8;
        x86_raw(as, nops[length], length);
    }
}

struct code_image x86_image(const struct assembler *as)
{
    return (struct code_image){as->bytes, as->size, as->relocations.items, as->relocations.count};
}
