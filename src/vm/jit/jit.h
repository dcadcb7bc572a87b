/*
 * What the rest of the VM sees of the compiler and of compiled frames.
 *
 * Exceptions never jump over C frames. A C function that fails leaves the exception pending in its
 * thread and returns; compiled code then unwinds its own frames, as far as a handler or the nearest
 * jit_call, which returns with the exception still pending.
 */
#ifndef VM_JIT_JIT_H
#define VM_JIT_JIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct method;
struct object;
struct thread;
union value;

/* The compiler's part of a thread, embedded in struct thread as `jit`. It starts as zeros. */
struct jit_thread {
    void *last_frame; /* Where compiled code last called C; NULL with no Java frame below. */
};

struct jit_options {
    bool verify;            /* Off with -Xverify:none. */
    bool print_compilation; /* -XX:+PrintCompilation */
};

/* Maps the code heap and writes the stubs. Call it once, before any class is loaded. */
bool jit_init(const struct jit_options *options);

/*
 * The first value of every method's `entry`, native and abstract ones too. It compiles the method,
 * or binds the native, replaces `entry` and goes on with the call. Compiled code always calls
 * through `entry`, so vtables and interface tables hold methods and never change.
 */
void *jit_initial_entry(void);

/*
 * Verifies and compiles a method that has bytecode, unless that is done. Its class must be linked.
 * Initialises no class, though the verifier may load some. False with an exception pending.
 */
bool jit_compile(struct thread *thread, struct method *method);

/*
 * Calls exactly this method: no dispatch, no class initialisation. `args` has one element for each
 * parameter, the receiver first; they are read before anything can collect. The result is stored
 * unless `result` is NULL. False with an exception pending.
 */
bool jit_call(struct thread *thread, struct method *method, const union value *args,
              union value *result);

/*
 * Visits every slot that holds a reference, never a null one, in the compiled frames of a thread
 * that is the caller or is stopped in C. Each slot is visited once and may be overwritten.
 */
void jit_visit_roots(struct thread *thread, void (*visit)(struct object **slot, void *context),
                     void *context);

/*
 * Visits the Java frames of such a thread, innermost first, inlined and native ones included, until
 * `visit` returns false. `bci` is the bytecode offset, or -1 in a native method.
 */
void jit_visit_frames(struct thread *thread,
                      bool (*visit)(struct method *method, int bci, void *context), void *context);

/* The bytes of machine code written so far. */
size_t jit_code_bytes(void);

#endif
