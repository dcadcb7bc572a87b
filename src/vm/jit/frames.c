/* Walks compiled frames: for the collector, for stack traces, and to find an exception's handler.
 */
#include "jit/code.h"
#include "jit/jit.h"
#include "jit/x86_64/stubs.h"
#include "link/resolve.h"
#include "runtime/exception.h"

/* A compiled frame, stopped at a call. */
struct activation_record {
    struct frame *frame;
    const struct jit_code *code;
    const struct call_site *site;
};

static bool was_called_from_c(const struct frame *frame)
{
    return frame->return_address == stubs.entry_return;
}

static struct activation_record caller_of(const struct frame *callee)
{
    const struct jit_code *code = code_at(callee->return_address);
    return (struct activation_record){callee->caller, code,
                                      code_site(code, callee->return_address)};
}

/* Steps to the next compiled frame, over any C frames. To start, only `frame` need be set. */
static bool step_out(struct activation_record *record)
{
    const struct frame *callee = record->frame;
    while (callee && was_called_from_c(callee))
        callee = ((struct frame **)callee->caller)[-ENTRY_LAST_FRAME_SLOT];
    if (callee)
        *record = caller_of(callee);
    return callee != NULL;
}

static void visit_slot(struct frame *frame, uint32_t slot, root_visitor *visit, void *context)
{
    struct object **root = (struct object **)frame - 1 - slot;
    if (*root)
        visit(root, context);
}

void jit_visit_roots(struct thread *thread, root_visitor *visit, void *context)
{
    for (struct activation_record record = {.frame = thread->jit.last_frame}; step_out(&record);) {
        for (uint32_t slot = 0; slot < record.code->pinned_roots; slot++)
            visit_slot(record.frame, slot, visit, context);
        const uint32_t *list = &record.code->roots[record.site->roots];
        for (uint32_t i = 1; i <= list[0]; i++)
            visit_slot(record.frame, list[i], visit, context);
    }
}

void jit_visit_frames(struct thread *thread,
                      bool (*visit)(struct method *method, int bci, void *context), void *context)
{
    for (struct activation_record record = {.frame = thread->jit.last_frame}; step_out(&record);) {
        int bci = record.site->bci;
        for (const struct inline_scope *scope = record.site->scope; scope; scope = scope->caller) {
            if (!visit(scope->method, bci, context))
                return;
            bci = scope->caller_bci;
        }
        if (!visit(record.code->method, bci, context))
            return;
    }
}

static bool catches(struct thread *thread, struct class_ref *type, const struct class *thrown)
{
    if (!type)
        return true;

    /* Only a class of the right name can match, so no other is loaded just to find that out. */
    while (thrown && thrown->name != type->name)
        thrown = thrown->super;
    if (!thrown)
        return false;
    const struct class *caught = resolve_class(thread, type);
    exception_clear(thread);
    return caught && class_is_subclass(thrown, caught);
}

/* The offset of the handler in the frame's code, or 0. Methods with handlers are never inlined. */
static uint32_t find_handler(struct thread *thread, struct activation_record record,
                             const struct class *thrown)
{
    if (!record.site->is_guarded)
        return 0;
    int bci = record.site->bci;
    for (const struct inline_scope *scope = record.site->scope; scope; scope = scope->caller)
        bci = scope->caller_bci;

    const struct method *method = record.code->method;
    for (unsigned i = 0; i < method->handler_count; i++) {
        const struct exception_handler *handler = &method->handlers[i];
        if (bci >= handler->start && bci < handler->end &&
            catches(thread, handler->catch_type, thrown))
            return record.code->landings[i];
    }
    return record.code->landings[method->handler_count];
}

void jit_unwind(struct thread *thread, struct resumption *resumption)
{
    struct object *exception = exception_take(thread);
    PROTECT(thread, exception);

    struct frame *callee = thread->jit.last_frame;
    const uint8_t *address = stubs.entry_return;
    for (; !was_called_from_c(callee); callee = callee->caller) {
        struct activation_record record = caller_of(callee);
        uint32_t handler = find_handler(thread, record, object_class(exception));
        if (handler) {
            address = record.code->start + handler;
            break;
        }
    }
    if (address == stubs.entry_return)
        throw_object(thread, exception);
    *resumption = (struct resumption){address, callee->caller, callee->stack_arguments, exception};
}
