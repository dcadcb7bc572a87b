/* What each phase makes of a small method. All are static int m(int[] a, int[] b, int n), and their
 * other locals are i, which is number 3, and the sum s. */
#include "cases.h"
#include "jit/bytecode.h"
#include "jit/compilation.h"
#include "jit/jit.h"
#include "runtime/thread.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* Code is a list of bytes, in which a jump's operand is TO(n) and its target follows AT(n). */
enum { END = -1, LABEL = 0x100, REFERENCE = 0x200, A = 0, B = 1, N = 2, I = 3, S = 4 };
#define AT(label) (LABEL + (label))
#define TO(label) (REFERENCE + (label)), 0
#define CODE(...) ((const int[]){__VA_ARGS__, END})

#define LENGTH(array) OP_ALOAD, array, OP_ARRAYLENGTH
#define ADD_ELEMENT(array) \
    OP_ILOAD, S, OP_ALOAD, array, OP_ILOAD_3, OP_IALOAD, OP_IADD, OP_ISTORE, S
#define STEP(amount) OP_IINC, I, (uint8_t)(amount)

/* for (i = <the stack's top>; !(i <exit> bound); ) { body } return s; */
#define LOOP_WHILE(exit, ...) \
    OP_ICONST_0, OP_ISTORE, S, OP_ISTORE_3, AT(0), OP_ILOAD_3, __VA_ARGS__, exit, TO(1)
#define END_LOOP OP_GOTO, TO(0), AT(1), OP_ILOAD, S, OP_IRETURN

static uint8_t bytes[256];
static struct method method;
static struct compilation unit;

static uint32_t assemble(const int *code)
{
    int labels[4] = {0};
    int length = 0;
    for (const int *word = code; *word != END; word++) {
        if (*word >= LABEL && *word < REFERENCE)
            labels[*word - LABEL] = length;
        else
            length++;
    }
    length = 0;
    for (const int *word = code; *word != END; word++) {
        if (*word >= REFERENCE) {
            int distance = labels[*word++ - REFERENCE] - (length - 1);
            bytes[length++] = (unsigned)distance >> 8;
            bytes[length++] = distance;
        } else if (*word < LABEL) {
            bytes[length++] = *word;
        }
    }
    return length;
}

static void declare(const int *code)
{
    struct method_type *type = code_data(sizeof *type + 3 * sizeof(struct type));
    type->parameter_count = type->parameter_slots = 3;
    type->parameters[A].kind = type->parameters[B].kind = TYPE_REFERENCE;
    type->parameters[N].kind = type->result.kind = TYPE_INT;
    method = (struct method){.type = type,
                             .flags = ACC_STATIC,
                             .max_stack = 16,
                             .code = bytes,
                             .code_length = assemble(code)};
    unit = (struct compilation){.method = &method};
}

static void compile(const int *code)
{
    declare(code);
    ck_assert(jit_parse(&unit) && jit_analyse_stack(&unit) && jit_optimise_loops(&unit) &&
              jit_convert_ifs(&unit) && jit_allocate_registers(&unit) && jit_map_stack(&unit) &&
              jit_generate_code(&unit));
    method.entry = unit.code->start;
}

static void clean_up(void)
{
    arena_free(&unit.graph.arena);
}

static int count(enum ir_op op)
{
    int total = 0;
    EACH_BLOCK(block, &unit.graph) {
        EACH_INSN(insn, block)
            total += insn->op == op;
    }
    return total;
}

static const struct ir_insn *find(enum ir_op op)
{
    EACH_BLOCK(block, &unit.graph) {
        EACH_INSN(insn, block) {
            if (insn->op == op)
                return insn;
        }
    }
    ck_abort_msg("no such instruction");
}

/* Both arrays are {1, 20, 300}. */
static int run(int n)
{
    union {
        struct array array;
        int32_t words[7];
    } numbers = {.words = {0, 0, 3, 0, 1, 20, 300}};
    struct thread thread = {0};
    union value args[] = {{.array = &numbers.array}, {.array = &numbers.array}, {.i = n}};
    union value result;
    ck_assert(jit_call(&thread, &method, args, &result));
    return result.i;
}

/* clang-format off */
static const int *const malformed[] = {
    CODE(OP_SIPUSH, 1),
    CODE(OP_GOTO, 0, 100),
    CODE(OP_GOTO, 0, 1),
    CODE(OP_WIDE, OP_NOP, 0, 0, OP_RETURN),
    CODE(OP_TABLESWITCH, 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 127, 255, 255, 255),
    CODE(OPCODE_COUNT),
};

static const int *const safe_loops[] = {
    /* i = 0; i < a.length; i++ */
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), ADD_ELEMENT(A), STEP(1), END_LOOP),
    /* n = a.length; i = 0; i < n; i++ */
    CODE(LENGTH(A), OP_ISTORE_2, OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, OP_ILOAD_2),
         ADD_ELEMENT(A), STEP(1), END_LOOP),
    /* i = 0; i <= a.length - 1; i++ */
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGT, LENGTH(A), OP_ICONST_1, OP_ISUB),
         ADD_ELEMENT(A), STEP(1), END_LOOP),
    /* i = a.length - 1; i >= 0; i-- */
    CODE(LENGTH(A), OP_ICONST_1, OP_ISUB, LOOP_WHILE(OP_IF_ICMPLT, OP_ICONST_0),
         ADD_ELEMENT(A), STEP(-1), END_LOOP),
};

static const int *const unsafe_loops[] = {
    /* One too far, from -1, from n, up to n, and over the other array. */
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGT, LENGTH(A)), ADD_ELEMENT(A), STEP(1), END_LOOP),
    CODE(OP_ICONST_M1, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), ADD_ELEMENT(A), STEP(1), END_LOOP),
    CODE(OP_ILOAD_2, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), ADD_ELEMENT(A), STEP(1), END_LOOP),
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, OP_ILOAD_2), ADD_ELEMENT(A), STEP(1), END_LOOP),
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), ADD_ELEMENT(B), STEP(1), END_LOOP),
    /* A step that could overflow, one the wrong way, and one between the test and the use. */
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), ADD_ELEMENT(A), STEP(100), END_LOOP),
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), ADD_ELEMENT(A), STEP(-1), END_LOOP),
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), STEP(1), ADD_ELEMENT(A), END_LOOP),
    /* The array changes after the test, or after its length was taken. */
    CODE(OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), OP_ALOAD_1, OP_ASTORE_0,
         ADD_ELEMENT(A), STEP(1), END_LOOP),
    CODE(LENGTH(A), OP_ISTORE_2, OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, OP_ILOAD_2),
         ADD_ELEMENT(A), OP_ALOAD_1, OP_ASTORE_0, STEP(1), END_LOOP),
    /* Downwards from a.length, and down to -1. */
    CODE(LENGTH(A), LOOP_WHILE(OP_IF_ICMPLT, OP_ICONST_0), ADD_ELEMENT(A), STEP(-1), END_LOOP),
    CODE(LENGTH(A), OP_ICONST_1, OP_ISUB, LOOP_WHILE(OP_IF_ICMPLT, OP_ICONST_M1),
         ADD_ELEMENT(A), STEP(-1), END_LOOP),
    /* A second way into the body. */
    CODE(OP_ICONST_0, OP_DUP, OP_ISTORE_3, OP_ISTORE, S, OP_ILOAD_2, OP_IFEQ, TO(2), OP_ICONST_0,
         LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), AT(2), ADD_ELEMENT(A), STEP(1), END_LOOP),
};

/* Each gives the absolute value of n: through a diamond, and through a triangle. */
static const int *const choices[] = {
    CODE(OP_ILOAD_2, OP_IFGE, TO(0), OP_ILOAD_2, OP_INEG, OP_GOTO, TO(1), AT(0), OP_ILOAD_2, AT(1),
         OP_IRETURN),
    CODE(OP_ILOAD_2, OP_IFGE, TO(0), OP_ILOAD_2, OP_INEG, OP_ISTORE_2, AT(0), OP_ILOAD_2,
         OP_IRETURN),
};
/* clang-format on */

START_TEST(parse_refuses_malformed_code)
{
    declare(malformed[_i]);
    ck_assert_ptr_null(bytecode_parse(&unit.graph.arena, &method));
}
END_TEST

START_TEST(loads_and_stores_of_locals_cost_nothing)
{
    compile(CODE(OP_ILOAD_2, OP_ISTORE_3, OP_ICONST_5, OP_ISTORE, S, OP_ILOAD_3, OP_ILOAD, S,
                 OP_IDIV, OP_IRETURN));
    ck_assert_int_eq(count(IR_MOVE), 0);
    ck_assert_int_eq(count(IR_CHECK_ZERO), 0);
    ck_assert_int_eq(run(-14), -2);
}
END_TEST

START_TEST(a_counted_loop_loses_its_bounds_check)
{
    compile(safe_loops[_i]);
    ck_assert_int_eq(count(IR_CHECK_BOUNDS), 0);
    ck_assert_int_eq(count(IR_CHECK_NULL), 1);
    ck_assert_int_eq(run(0), 321);
}
END_TEST

START_TEST(a_loop_that_could_overrun_keeps_its_bounds_check)
{
    compile(unsafe_loops[_i]);
    ck_assert_int_eq(count(IR_CHECK_BOUNDS), 1);
}
END_TEST

START_TEST(every_loop_has_one_safepoint)
{
    compile(unsafe_loops[_i]);
    ck_assert_int_eq(count(IR_POLL), 1);
}
END_TEST

static bool has_conditional_move(const struct jit_code *code)
{
    for (uint32_t i = 0; i + 1 < code->size; i++) {
        if (code->start[i] == 0x0F && (code->start[i + 1] & 0xF0) == 0x40)
            return true;
    }
    return false;
}

START_TEST(a_short_choice_becomes_a_conditional_move)
{
    compile(choices[_i]);
    ck_assert_int_eq(count(IR_BRANCH), 0);
    ck_assert(has_conditional_move(unit.code));
    ck_assert_int_eq(run(-7), 7);
    ck_assert_int_eq(run(8), 8);
}
END_TEST

START_TEST(a_choice_that_may_throw_stays_a_branch)
{
    compile(CODE(OP_ILOAD_2, OP_IFLT, TO(0), OP_ALOAD_0, OP_ILOAD_2, OP_IALOAD, OP_ISTORE_2, AT(0),
                 OP_ILOAD_2, OP_IRETURN));
    ck_assert_int_eq(count(IR_SELECT), 0);
    ck_assert(!has_conditional_move(unit.code));
    ck_assert_int_eq(run(-1), -1);
    ck_assert_int_eq(run(2), 300);
}
END_TEST

/* Twelve numbers wait on the stack across the loop, which is more than there are registers. */
#define THRICE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define TWELVE_TIMES(...) THRICE(__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__)

START_TEST(what_a_loop_uses_keeps_its_register)
{
    compile(CODE(TWELVE_TIMES(OP_ILOAD_2, OP_INEG), OP_ICONST_0,
                 LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)), ADD_ELEMENT(A), STEP(1), OP_GOTO, TO(0),
                 AT(1), OP_ILOAD, S, TWELVE_TIMES(OP_IADD), OP_IRETURN));
    const struct ir_insn *load = find(IR_LOAD);
    ck_assert_int_gt(unit.frame_slots, 0);
    ck_assert_int_ne(load->operands[0]->reg, NO_REGISTER);
    ck_assert_int_ne(load->operands[1]->reg, NO_REGISTER);
    ck_assert_int_ne(load->next->result->reg, NO_REGISTER);
    ck_assert_int_eq(run(10), 321 - 120);
}
END_TEST

START_TEST(a_stack_map_lists_only_the_live_references)
{
    compile(CODE(LENGTH(B), OP_POP, OP_ICONST_0, LOOP_WHILE(OP_IF_ICMPGE, LENGTH(A)),
                 ADD_ELEMENT(A), STEP(1), END_LOOP));
    const uint32_t *roots = &unit.roots.items[find(IR_POLL)->map->roots];
    ck_assert_uint_eq(roots[0], 1);
    ck_assert_uint_eq(roots[1], find(IR_LOAD)->operands[0]->slot);
}
END_TEST

START_TEST(code_is_never_mapped_writable)
{
    compile(choices[0]);
    FILE *maps = fopen("/proc/self/maps", "r");
    ck_assert_ptr_nonnull(maps);
    int mappings_of_code = 0;
    for (char line[1024]; fgets(line, sizeof line, maps);) {
        char *rest;
        uintptr_t start = strtoul(line, &rest, 16);
        uintptr_t end = strtoul(rest + 1, &rest, 16);
        if (strstr(rest, "rtvm-code") ||
            (start <= (uintptr_t)unit.code->start && (uintptr_t)unit.code->start < end)) {
            ck_assert_mem_eq(rest, " r-x", 4);
            mappings_of_code++;
        }
    }
    fclose(maps);
    ck_assert_int_eq(mappings_of_code, 1);
}
END_TEST

void add_phase_tests(TCase *group)
{
    tcase_add_checked_fixture(group, NULL, clean_up);
    tcase_add_loop_test(group, parse_refuses_malformed_code, 0, COUNT_OF(malformed));
    tcase_add_test(group, loads_and_stores_of_locals_cost_nothing);
    tcase_add_loop_test(group, a_counted_loop_loses_its_bounds_check, 0, COUNT_OF(safe_loops));
    tcase_add_loop_test(group, a_loop_that_could_overrun_keeps_its_bounds_check, 0,
                        COUNT_OF(unsafe_loops));
    tcase_add_loop_test(group, every_loop_has_one_safepoint, 0, COUNT_OF(unsafe_loops));
    tcase_add_loop_test(group, a_short_choice_becomes_a_conditional_move, 0, COUNT_OF(choices));
    tcase_add_test(group, a_choice_that_may_throw_stays_a_branch);
    tcase_add_test(group, what_a_loop_uses_keeps_its_register);
    tcase_add_test(group, a_stack_map_lists_only_the_live_references);
    tcase_add_test(group, code_is_never_mapped_writable);
}
