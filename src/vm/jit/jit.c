/* The driver: runs the phases, and decides when a method is compiled again.
 *
 * Code from a method's first call has had to leave much unresolved, and inlines only in loops. If
 * that left anything to gain, it counts its calls, and the method is compiled afresh when it proves
 * hot. Frames that run the old code just go on doing so.
 *
 * No lock is held while compiling, since the verifier may run a class loader. Two threads may then
 * compile one method at once; the code of the first to finish is used. */
#include "jit/jit.h"

#include "jit/compilation.h"
#include "jit/x86_64/abi.h"
#include "jit/x86_64/stubs.h"
#include "runtime/exception.h"
#include "timing/timing.h"
#include "util/log.h"

#include <limits.h>

static const int calls_before_recompiling[FINAL_GENERATION + 1] = {500, 50000, INT_MAX};

static const struct phase {
    int timer;
    bool (*run)(struct compilation *unit);
} phases[] = {
    {RT_TIMING_JIT_CHECKS, jit_check},
    {RT_TIMING_JIT_TYPECHECK, jit_typecheck},
    {RT_TIMING_JIT_PARSE, jit_parse},
    {RT_TIMING_JIT_STACK, jit_analyse_stack},
    {RT_TIMING_JIT_LOOP, jit_optimise_loops},
    {RT_TIMING_JIT_IFCONV, jit_convert_ifs},
    {RT_TIMING_JIT_ALLOC, jit_allocate_registers},
    {RT_TIMING_JIT_RPLPOINTS, jit_map_stack},
    {RT_TIMING_JIT_CODEGEN, jit_generate_code},
};

static struct jit_options settings;

/* Makes the `compiled` and `entry` of a method change together. */
static pthread_mutex_t publication_lock = PTHREAD_MUTEX_INITIALIZER;

bool jit_init(const struct jit_options *options)
{
    settings = *options;
    return code_heap_init() && stubs_generate();
}

static bool run_phases(struct compilation *unit)
{
    RT_TIMING_ZONE(phases[0].timer);
    for (const struct phase *phase = phases; phase < phases + COUNT_OF(phases); phase++) {
        if (phase > phases)
            RT_TIMING_NEXT(phase->timer);
        if (!phase->run(unit))
            return false;
    }
    return true;
}

static void publish(struct jit_code *code)
{
    struct method *method = code->method;
    code->calls_left = calls_before_recompiling[code->generation];
    pthread_mutex_lock(&publication_lock);
    if (!method->compiled || method->compiled->generation < code->generation) {
        method->compiled = code;
        method->entry = code->start;
    }
    pthread_mutex_unlock(&publication_lock);
}

static void print_compilation(const struct jit_code *code, int64_t start)
{
    vm_log_event("jit", vm_uptime() - start, "%s%s: %u bytes to %u",
                 code->generation ? "recompiled " : "", method_display_name(code->method).text,
                 code->method->code_length, code->size);
}

static bool compile(struct thread *thread, struct method *method, unsigned generation)
{
    RT_TIMING_ZONE(RT_TIMING_JIT_TOTAL);
    TIMING_SUBJECT(RT_TIMING_JIT_TOTAL, method_display_name(method).text);
    int64_t start = settings.print_compilation ? vm_uptime() : 0;

    struct compilation unit = {thread, method, generation, .verifies = settings.verify};
    bool is_compiled = run_phases(&unit);
    arena_free(&unit.graph.arena);
    if (!is_compiled)
        return false;

    publish(unit.code);
    if (settings.print_compilation)
        print_compilation(unit.code, start);
    return true;
}

bool jit_compile(struct thread *thread, struct method *method)
{
    return method->entry != stubs.compile || compile(thread, method, 0);
}

static void recompile_if_due(struct thread *thread, struct method *method)
{
    struct jit_code *code = method->compiled;
    if (code->calls_left >= 0 || atomic_exchange(&code->calls_left, INT_MAX) >= 0)
        return;

    /* The old code is still right, so a failure need not trouble the program. */
    if (!compile(thread, method, code->generation + 1))
        exception_clear(thread);
}

void jit_prepare_call(struct thread *thread, struct method *method, union value *registers)
{
    /* Until the callee has a frame, no stack map knows of its arguments. */
    struct frame *stub_frame = thread->jit.last_frame;
    struct local_root roots[ir_argument_count(method) + 1];
    unsigned root_count = 0;
    struct argument_cursor cursor = {0};
    for (unsigned i = 0; i < ir_argument_count(method); i++) {
        enum ir_kind kind = ir_argument_kind(method, i);
        unsigned position = abi_next_position(&cursor, kind);
        union value *place = position < REGISTER_ARGUMENT_COUNT
                                 ? &registers[position]
                                 : &stub_frame->stack_arguments[position - REGISTER_ARGUMENT_COUNT];
        if (kind == KIND_REF)
            local_root_push(thread, &roots[root_count++], &place->ref);
    }

    if (method->entry == stubs.compile)
        compile(thread, method, 0);
    else
        recompile_if_due(thread, method);
    while (root_count)
        local_root_pop(&roots[--root_count]);
}

bool jit_call(struct thread *thread, struct method *method, const union value *args,
              union value *result)
{
    union value words[REGISTER_ARGUMENT_COUNT + ir_argument_count(method) + 1];
    memset(words, 0, sizeof words);
    struct argument_cursor cursor = {0};
    for (unsigned i = 0; i < ir_argument_count(method); i++) {
        enum ir_kind kind = ir_argument_kind(method, i);
        union value *word = &words[abi_next_position(&cursor, kind)];
        memcpy(word, &args[i],
               kind == KIND_INT || kind == KIND_FLOAT ? sizeof word->i : sizeof *word);
    }

    stubs.enter(thread, method, words, cursor.stack + cursor.stack % 2);
    bool has_returned = !exception_pending(thread);
    if (result)
        *result = has_returned ? words[ir_is_floating(ir_kind_of(method->type->result.kind))]
                               : (union value){.j = 0};
    return has_returned;
}
