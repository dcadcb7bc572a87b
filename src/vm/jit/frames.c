/* Walks compiled frames, for the collector and for stack traces. */
#include "jit/frames.h"

#include "jit/jit.h"
#include "runtime/thread.h"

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
