/* The few routines that stand between compiled code and C.
 *
 * Every frame, a stub's too, starts with the caller's frame pointer and the return address. A stub
 * that calls C leaves its frame pointer in the thread, and that is where a walk of the stack
 * starts.
 */
#ifndef VM_JIT_X86_64_STUBS_H
#define VM_JIT_X86_64_STUBS_H

#include "jit/helpers.h"

struct frame {
    struct frame *caller;
    const uint8_t *return_address;
    union value stack_arguments[];
};

/* In words below the frame pointer of `enter`: the thread's last frame from before the call. */
#define ENTRY_LAST_FRAME_SLOT 6

struct stubs {
    /* Calls a method from C. `words` holds its arguments by position, with an even number of them
     * for the stack, and then receives rax and xmm0. */
    void (*enter)(struct thread *thread, struct method *method, union value *words,
                  size_t stack_words);
    const uint8_t *entry_return; /* Where the method returns to. */

    const uint8_t *compile; /* The entry of a method that needs compiling. */
    const uint8_t *call_c;  /* Calls rax with the thread, rsi and rdx; unwinds if that throws. */
    const uint8_t *helpers[HELPER_COUNT]; /* The same for a fixed function. */
    const uint8_t *dispatch;              /* Jumps to the method that the link in rax selects. */

    /* Takes rdx - rax bytes by the cursor for objects, or for arrays. The address is then in rax;
     * or the zero flag is set. It changes no other register, and calls nothing. */
    const uint8_t *take_counted[2];
};

extern struct stubs stubs;

bool stubs_generate(void);

/* What the stubs call. */

/* Gives the method fresh code. The call's arguments wait by position, and on the stack. */
void jit_prepare_call(struct thread *thread, struct method *method, union value *registers);

struct resumption {
    const uint8_t *address;
    void *frame_pointer;
    void *stack_pointer;
    struct object *exception;
};

/* Finds where the pending exception goes: to a handler, or, still pending, to `entry_return`. */
void jit_unwind(struct thread *thread, struct resumption *resumption);

#endif
