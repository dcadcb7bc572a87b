/* The encodings that have special cases, against the bytes of the processor manuals. */
#include "jit/x86_64/assembler.h"

#include "cases.h"

#include <stdio.h>

static struct arena arena;
static struct assembler as = {.arena = &arena};

static void clear(void)
{
    arena_free(&arena);
    as = (struct assembler){.arena = &arena};
}

/* What has been written since the last call, in hexadecimal. */
static const char *written(void)
{
    static char text[128];
    text[0] = '\0';
    for (uint32_t i = 0; i < as.size && i < sizeof text / 2; i++)
        snprintf(text + 2 * i, 3, "%02x", as.bytes[i]);
    clear();
    return text;
}

#define ASSERT_ENCODES(call, bytes) ck_assert_str_eq(((call), written()), bytes)

START_TEST(bases_that_need_an_extra_byte)
{
    ASSERT_ENCODES(x86_op(&as, X86_LOAD, RAX, x86_at(RBX, 0)), "8b03");
    ASSERT_ENCODES(x86_op(&as, X86_LOAD, RAX, x86_at(RSP, 0)), "8b0424");
    ASSERT_ENCODES(x86_op(&as, X86_LOAD, RAX, x86_at(R12, 0)), "418b0424");
    ASSERT_ENCODES(x86_op(&as, X86_LOAD, RAX, x86_at(RBP, 0)), "8b4500");
    ASSERT_ENCODES(x86_op(&as, X86_LOAD, RAX, x86_at(R13, 0)), "418b4500");
    ASSERT_ENCODES(x86_op(&as, X86_WIDE | X86_LOAD, R9, x86_indexed(R13, R12, 8, 16)),
                   "4f8b4ce510");
}
END_TEST

START_TEST(displacements_and_immediates_take_the_shortest_form)
{
    ASSERT_ENCODES(x86_op(&as, X86_LOAD, RAX, x86_at(RBP, -128)), "8b4580");
    ASSERT_ENCODES(x86_op(&as, X86_LOAD, RAX, x86_at(RBP, 128)), "8b8580000000");
    ASSERT_ENCODES(x86_alu_immediate(&as, ALU_ADD, 0, x86_register(RBX), 127), "83c37f");
    ASSERT_ENCODES(x86_alu_immediate(&as, ALU_ADD, 0, x86_register(RBX), 128), "81c380000000");
    ASSERT_ENCODES(x86_load_immediate(&as, R8, UINT32_MAX), "41b8ffffffff");
    ASSERT_ENCODES(x86_load_immediate(&as, RAX, -1), "48c7c0ffffffff");
    ASSERT_ENCODES(x86_load_immediate(&as, RAX, INT64_C(1) << 32), "48b80000000001000000");
}
END_TEST

START_TEST(prefixes_come_in_order)
{
    ASSERT_ENCODES(x86_op(&as, X86_STORE_BYTE, RBX, x86_at(RAX, 0)), "8818");
    ASSERT_ENCODES(x86_op(&as, X86_STORE_BYTE, RSI, x86_at(RAX, 0)), "408830");
    ASSERT_ENCODES(x86_op(&as, X86_MOVSX_BYTE, RAX, x86_register(RDI)), "400fbec7");
    ASSERT_ENCODES(x86_op(&as, X86_DOUBLE | X86_SCALAR_ADD, XMM15, x86_register(XMM0)),
                   "f2440f58f8");
    ASSERT_ENCODES(x86_op(&as, X86_LOCK_CMPXCHG, RDX, x86_at(R8, 4)), "f0410fb15004");
}
END_TEST

START_TEST(every_jump_to_a_label_finds_it)
{
    struct label label = {0};
    x86_jump(&as, CC_E, &label);
    x86_jump(&as, CC_ALWAYS, &label);
    x86_bind(&as, &label);
    x86_jump(&as, CC_NE, &label);
    ck_assert_str_eq(written(), "0f8405000000e90000000075fe");
}
END_TEST

START_TEST(a_jump_back_is_short_only_while_it_reaches)
{
    struct label label = {0};
    x86_bind(&as, &label);
    while (as.size < 126)
        x86_return(&as);
    x86_jump(&as, CC_ALWAYS, &label);
    x86_jump(&as, CC_ALWAYS, &label);
    ck_assert_mem_eq(as.bytes + 126, "\xeb\x80\xe9\x7b\xff\xff\xff", 7);
}
END_TEST

void add_assembler_tests(TCase *group)
{
    tcase_add_checked_fixture(group, NULL, clear);
    tcase_add_test(group, bases_that_need_an_extra_byte);
    tcase_add_test(group, displacements_and_immediates_take_the_shortest_form);
    tcase_add_test(group, prefixes_come_in_order);
    tcase_add_test(group, every_jump_to_a_label_finds_it);
    tcase_add_test(group, a_jump_back_is_short_only_while_it_reaches);
}
