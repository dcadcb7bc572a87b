#include "jit/x86_64/stubs.h"

#include "jit/link.h"
#include "jit/x86_64/generator.h"
#include "util/memory.h"

#define WORD ((int32_t)sizeof(union value))

_Static_assert(offsetof(struct method, entry) == 0, "a call goes through [rax]");

struct stub_labels {
    struct label enter, entry_return, compile, call_c, unwind, dispatch;
    struct label helpers[HELPER_COUNT];
    struct label take_counted[2];
};

static void transfer_arguments(struct assembler *as, int words, bool is_load)
{
    for (int position = 0; position < REGISTER_ARGUMENT_COUNT; position++) {
        int reg = abi_register_at(position);
        uint32_t opcode = reg >= XMM0 ? X86_DOUBLE | (is_load ? X86_SCALAR_LOAD : X86_SCALAR_STORE)
                                      : X86_WIDE | (is_load ? X86_LOAD : X86_STORE);
        x86_op(as, opcode, reg, x86_at(words, position * WORD));
    }
}

static void generate_enter(struct assembler *as, struct stub_labels *labels)
{
    static const int preserved[ENTRY_LAST_FRAME_SLOT - 1] = {RBX, R12, R13, R14, R15};
    struct rm words = x86_at(RBP, -(ENTRY_LAST_FRAME_SLOT + 1) * WORD);

    x86_bind(as, &labels->enter);
    x86_open_frame(as, 0);
    for (size_t i = 0; i < COUNT_OF(preserved); i++)
        x86_unary(as, X86_PUSH, x86_register(preserved[i]));
    x86_move(as, THREAD_REGISTER, RDI);
    x86_unary(as, X86_PUSH, X86_THREAD(jit.last_frame));
    x86_unary(as, X86_PUSH, x86_register(RDX));
    x86_unary(as, X86_PUSH, x86_register(RDX)); /* For alignment. */

    struct label next_word = {0};
    x86_bind(as, &next_word);
    x86_alu_immediate(as, ALU_SUB, X86_WIDE, x86_register(RCX), 1);
    uint32_t all_pushed = x86_skip(as, CC_B);
    x86_unary(as, X86_PUSH, x86_indexed(RDX, RCX, WORD, REGISTER_ARGUMENT_COUNT * WORD));
    x86_jump(as, CC_ALWAYS, &next_word);
    x86_land(as, all_pushed);

    x86_move(as, RAX, RSI);
    transfer_arguments(as, RDX, true);
    x86_unary(as, X86_CALL, x86_at(RAX, 0));

    x86_bind(as, &labels->entry_return);
    x86_op(as, X86_WIDE | X86_LOAD, RDX, words);
    x86_op(as, X86_WIDE | X86_STORE, RAX, x86_at(RDX, 0));
    x86_op(as, X86_DOUBLE | X86_SCALAR_STORE, XMM0, x86_at(RDX, WORD));
    x86_op(as, X86_WIDE | X86_LEA, RSP, x86_at(RBP, -ENTRY_LAST_FRAME_SLOT * WORD));
    x86_unary(as, X86_POP, X86_THREAD(jit.last_frame));
    /* Not popped: valgrind knows only the short encoding of a pop into a register. */
    for (size_t i = 0; i < COUNT_OF(preserved); i++)
        x86_op(as, X86_WIDE | X86_LOAD, preserved[i], x86_at(RBP, -(int32_t)(i + 1) * WORD));
    x86_close_frame(as);
    x86_return(as);
}

/* Calls rax from the stub's own frame. */
static void call_checked(struct assembler *as, struct stub_labels *labels)
{
    x86_op(as, X86_WIDE | X86_STORE, RBP, X86_THREAD(jit.last_frame));
    x86_move(as, RDI, THREAD_REGISTER);
    x86_unary(as, X86_CALL, x86_register(RAX));
    x86_test_flag(as, X86_THREAD(has_exception));
    x86_jump(as, CC_NE, &labels->unwind);
}

static void generate_calls_to_c(struct assembler *as, struct stub_labels *labels)
{
    x86_align(as, 16);
    x86_bind(as, &labels->call_c);
    x86_open_frame(as, 0);
    call_checked(as, labels);
    x86_close_frame(as);
    x86_return(as);

    for (int helper = 0; helper < HELPER_COUNT; helper++) {
        x86_bind(as, &labels->helpers[helper]);
        x86_load_immediate(as, RAX, (int64_t)helper_address(helper));
        x86_jump(as, CC_ALWAYS, &labels->call_c);
    }
}

static void generate_unwind(struct assembler *as, struct stub_labels *labels)
{
    x86_bind(as, &labels->unwind);
    x86_alu_immediate(as, ALU_SUB, X86_WIDE, x86_register(RSP), sizeof(struct resumption));
    x86_move(as, RDI, THREAD_REGISTER);
    x86_move(as, RSI, RSP);
    x86_load_immediate(as, RAX, (int64_t)(uintptr_t)jit_unwind);
    x86_unary(as, X86_CALL, x86_register(RAX));

    x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_FIELD(RSP, struct resumption, exception));
    x86_op(as, X86_WIDE | X86_LOAD, RCX, X86_FIELD(RSP, struct resumption, address));
    x86_op(as, X86_WIDE | X86_LOAD, RBP, X86_FIELD(RSP, struct resumption, frame_pointer));
    x86_op(as, X86_WIDE | X86_LOAD, RSP, X86_FIELD(RSP, struct resumption, stack_pointer));
    x86_unary(as, X86_JMP, x86_register(RCX));
}

static void generate_compile(struct assembler *as, struct stub_labels *labels)
{
    x86_bind(as, &labels->compile);
    x86_open_frame(as, REGISTER_ARGUMENT_COUNT * WORD);
    transfer_arguments(as, RSP, false);
    x86_move(as, RBX, RAX); /* C preserves it, and it holds no argument. */
    x86_move(as, RSI, RAX);
    x86_move(as, RDX, RSP);
    x86_load_immediate(as, RAX, (int64_t)(uintptr_t)jit_prepare_call);
    call_checked(as, labels);

    x86_move(as, RAX, RBX);
    transfer_arguments(as, RSP, true);
    x86_close_frame(as);
    x86_unary(as, X86_JMP, x86_at(RAX, 0));
}

static void generate_dispatch(struct assembler *as, struct stub_labels *labels)
{
    struct label select = {0};
    struct label not_implemented = {0};
    x86_bind(as, &labels->dispatch);
    x86_op(as, X86_LOAD, RBX, X86_FIELD(RAX, struct link, table_offset));
    x86_op(as, X86_WIDE | X86_LOAD, RDX, X86_FIELD(RAX, struct link, interface));
    x86_op(as, X86_LOAD, RAX, X86_FIELD(RECEIVER_REGISTER, struct object, vtable));
    x86_op(as, X86_WIDE | X86_TEST, RDX, x86_register(RDX));
    x86_jump(as, CC_E, &select);
    emit_interface_search(as, &not_implemented);
    x86_op(as, X86_WIDE | X86_LOAD, RAX, X86_FIELD(RAX, struct itable_entry, methods));

    x86_bind(as, &select);
    x86_op(as, X86_WIDE | X86_LOAD, RAX, x86_indexed(RAX, RBX, 1, 0));
    x86_unary(as, X86_JMP, x86_at(RAX, 0));

    x86_bind(as, &not_implemented);
    x86_move(as, RSI, RECEIVER_REGISTER);
    x86_jump(as, CC_ALWAYS, &labels->helpers[HELPER_NOT_IMPLEMENTED]);
}

bool stubs_generate(void)
{
    struct arena arena = {0};
    struct assembler as = {.arena = &arena};
    struct stub_labels labels = {0};
    generate_enter(&as, &labels);
    generate_calls_to_c(&as, &labels);
    generate_unwind(&as, &labels);
    generate_compile(&as, &labels);
    generate_dispatch(&as, &labels);
    for (int is_array = 0; is_array < 2; is_array++) {
        x86_bind(&as, &labels.take_counted[is_array]);
        generate_take_counted(&as, is_array);
    }

    struct code_image image = x86_image(&as);
    const uint8_t *start = code_install(&image, NULL);
    arena_free(&arena);
    if (!start)
        return false;

    stubs.enter = (__typeof__(stubs.enter))(uintptr_t)(start + labels.enter.offset);
    stubs.entry_return = start + labels.entry_return.offset;
    stubs.compile = start + labels.compile.offset;
    stubs.call_c = start + labels.call_c.offset;
    stubs.dispatch = start + labels.dispatch.offset;
    for (int helper = 0; helper < HELPER_COUNT; helper++)
        stubs.helpers[helper] = start + labels.helpers[helper].offset;
    for (int is_array = 0; is_array < 2; is_array++)
        stubs.take_counted[is_array] = start + labels.take_counted[is_array].offset;
    return true;
}
