/* Finds an exception's handler. */
#include "jit/frames.h"
#include "link/resolve.h"
#include "runtime/exception.h"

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
