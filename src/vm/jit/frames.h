/* A step from a frame to the compiled frame that called it. */
#ifndef VM_JIT_FRAMES_H
#define VM_JIT_FRAMES_H

#include "jit/code.h"
#include "jit/x86_64/stubs.h"

/* A compiled frame, stopped at a call. */
struct activation_record {
    struct frame *frame;
    const struct jit_code *code;
    const struct call_site *site;
};

static inline bool was_called_from_c(const struct frame *frame)
{
    return frame->return_address == stubs.entry_return;
}

static inline struct activation_record caller_of(const struct frame *callee)
{
    const struct jit_code *code = code_at(callee->return_address);
    return (struct activation_record){callee->caller, code,
                                      code_site(code, callee->return_address)};
}

#endif
