/* Threads, safepoints, and how C code keeps its references.
 *
 * A thread is either RUNNING, in compiled code or in the VM's C code, or BLOCKED. Only a running
 * thread may touch the heap. A collection waits until all others are blocked: compiled code polls
 * `safepoint_requested`, and C code blocks around whatever may wait.
 *
 * So objects move only in a call that allocates, blocks, polls or runs Java code. As a rule, that
 * is any function that takes a thread, except for those that throw. */
#ifndef VM_RUNTIME_THREAD_H
#define VM_RUNTIME_THREAD_H

#include "classfile/object.h"
#include "gc/buffer.h"
#include "jit/jit.h"

#include <pthread.h>
#include <stdatomic.h>

/* The stack below `stack_limit` kept for C code: the compiler, the loader, the collector. */
#define STACK_RESERVE ((size_t)512 << 10)

struct local_root {
    struct object **place;
    struct local_root *previous;
    struct thread *thread;
};

struct thread {
    struct buffer buffer;

    atomic_bool safepoint_requested; /* When it is set, call safepoint_poll(). */
    bool has_exception;              /* See runtime/exception.h. */
    uint32_t thin_lock;              /* The status of an object that this thread has locked once. */
    uintptr_t stack_limit;           /* Below it, call throw_stack_overflow(). */

    struct jit_thread jit;

    /* The rest is private to the runtime. */
    struct object *exception;
    const char *error_class;
    char *error_message;

    struct local_root *local_roots;
    struct object *java_thread;
    struct loading *loading; /* The classes that this thread is defining, innermost first. */
    bool is_peeking;         /* Loading fails instead of starting: see peek_class(). */
    uintptr_t stack_end;

    atomic_bool is_blocked;
    bool is_daemon;
    void (*body)(struct thread *thread);
    struct thread *next;
    struct thread *previous;

    pthread_mutex_t park_lock;
    pthread_cond_t park_signal;
    bool has_permit;
    atomic_bool is_notified;
    struct thread *next_waiter;
};

/* Makes the calling pthread a running VM thread, with no java.lang.Thread yet. */
struct thread *thread_attach(void);
void thread_detach(struct thread *thread);

/* Starts a pthread that runs `body` for this java.lang.Thread. A stack size of 0 means -Xss. */
bool thread_spawn(struct thread *parent, struct object *java_thread, bool is_daemon,
                  size_t stack_size, void (*body)(struct thread *thread));

/* Starts a bare pthread with room for that much Java stack. Returns an error number. */
int thread_start_pthread(size_t stack_size, void *(*run)(void *argument), void *argument);

/* Makes the java.lang.Thread of a thread that the VM started itself. */
bool thread_adopt(struct thread *thread, const char *name, bool is_daemon);

/* For the calls above. A caller that is not a running VM thread waits for a pause to end. */
void threads_add(struct thread *thread, bool is_caller_running);
void threads_remove(struct thread *thread);
void thread_set_java(struct thread *thread, struct object *java_thread);

/* End the sleep or the wait of a thread, or of the one that runs this java.lang.Thread, if any. */
void thread_wake(struct thread *thread);
void thread_wake_java(struct object *java_thread);

/* Visits each thread, running or not. None starts or ends meanwhile. Any pthread may call it. */
void threads_visit(void (*visit)(struct thread *thread));

/* Waits until all spawned threads that are no daemons have ended. */
void threads_await_others(struct thread *thread);

/* The caller holds the heap's lock from the stop to the resumption. In between it is the only
 * thread that runs, and may follow `next` from the thread that the stop returns. */
struct thread *world_stop(struct thread *leader);
void world_resume(void);

/* Stops here for as long as another thread collects. */
void safepoint_poll(struct thread *thread);

/* Between these two the thread may wait for anything, but must not touch the heap. They keep errno.
 * Take a mutex that is ever held across an allocation with thread_lock(). */
void thread_block(struct thread *thread);
void thread_unblock(struct thread *thread);
void thread_lock(struct thread *thread, pthread_mutex_t *mutex);

/* For recursion in C: throws StackOverflowError and returns false when the stack runs low. */
bool thread_check_stack(struct thread *thread);

/* PROTECT(thread, variable); keeps the object of a local pointer alive, and the pointer up to date,
 * until the end of the scope. The variable may be NULL, and may be assigned to. */
#define PROTECT(owner, variable) PROTECT_AS(owner, variable, PROTECT_NAME(__COUNTER__))
#define PROTECT_NAME(number) PROTECT_PASTE(local_root_, number)
#define PROTECT_PASTE(prefix, number) prefix##number
#define PROTECT_AS(owner, variable, name)                            \
    struct local_root name __attribute__((cleanup(local_root_pop))); \
    local_root_push(owner, &(name), (struct object **)&(variable))

void local_root_push(struct thread *thread, struct local_root *root, struct object **place);

static inline void local_root_pop(struct local_root *root)
{
    root->thread->local_roots = root->previous;
}

#endif
