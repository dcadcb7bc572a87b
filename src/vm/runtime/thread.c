/* The list of threads, and the safepoint protocol.
 *
 * The leader of a pause stores `safepoint_requested` and then reads `is_blocked`; a thread stores
 * `is_blocked` and then reads `safepoint_requested`. All four are sequentially consistent, so at
 * least one of the two sees the other, and a thread that is not asked to stop takes no lock. */
#include "runtime/thread.h"

#include "runtime/exception.h"
#include "runtime/known.h"

#include <errno.h>

/* What C code may still use after thread_check_stack() has passed. */
#define STACK_MARGIN (STACK_RESERVE / 2)

/* Guards all below, the links between threads, and the vmThread field of each Thread. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t thread_stopped = PTHREAD_COND_INITIALIZER;
static pthread_cond_t world_resumed = PTHREAD_COND_INITIALIZER;
static pthread_cond_t last_thread_ended = PTHREAD_COND_INITIALIZER;
static struct thread *threads;
static bool is_stop_requested;
static size_t awaited_count; /* Spawned threads that are no daemons. */

void thread_block(struct thread *thread)
{
    thread->is_blocked = true;
    if (!thread->safepoint_requested)
        return;
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    pthread_cond_signal(&thread_stopped);
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

void safepoint_poll(struct thread *thread)
{
    if (!thread->safepoint_requested)
        return;
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    thread->is_blocked = true;
    pthread_cond_signal(&thread_stopped);
    while (thread->safepoint_requested)
        pthread_cond_wait(&world_resumed, &lock);
    thread->is_blocked = false;
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

void thread_unblock(struct thread *thread)
{
    thread->is_blocked = false;
    safepoint_poll(thread);
}

void thread_lock(struct thread *thread, pthread_mutex_t *mutex)
{
    if (pthread_mutex_trylock(mutex) == 0)
        return;
    thread_block(thread);
    pthread_mutex_lock(mutex);
    thread_unblock(thread);
}

static bool are_others_blocked(const struct thread *leader)
{
    for (const struct thread *thread = threads; thread; thread = thread->next) {
        if (thread != leader && !thread->is_blocked)
            return false;
    }
    return true;
}

struct thread *world_stop(struct thread *leader)
{
    pthread_mutex_lock(&lock);
    is_stop_requested = true;
    for (struct thread *thread = threads; thread; thread = thread->next)
        thread->safepoint_requested = thread != leader;
    while (!are_others_blocked(leader))
        pthread_cond_wait(&thread_stopped, &lock);
    struct thread *first = threads;
    pthread_mutex_unlock(&lock);
    return first;
}

void world_resume(void)
{
    pthread_mutex_lock(&lock);
    is_stop_requested = false;
    for (struct thread *thread = threads; thread; thread = thread->next)
        thread->safepoint_requested = false;
    pthread_cond_broadcast(&world_resumed);
    pthread_mutex_unlock(&lock);
}

/* The caller holds the lock. */
static void set_vm_thread(struct object *java_thread, struct thread *thread)
{
    if (java_thread)
        OBJECT_FIELD(java_thread, struct thread *, known.thread_vm_thread) = thread;
}

void threads_add(struct thread *thread, bool is_caller_running)
{
    pthread_mutex_lock(&lock);
    while (is_stop_requested && !is_caller_running)
        pthread_cond_wait(&world_resumed, &lock);
    thread->safepoint_requested = is_stop_requested;
    thread->next = threads;
    if (threads)
        threads->previous = thread;
    threads = thread;
    awaited_count += !thread->is_daemon;
    set_vm_thread(thread->java_thread, thread);
    pthread_mutex_unlock(&lock);
}

void threads_remove(struct thread *thread)
{
    pthread_mutex_lock(&lock);
    set_vm_thread(thread->java_thread, NULL);
    *(thread->previous ? &thread->previous->next : &threads) = thread->next;
    if (thread->next)
        thread->next->previous = thread->previous;
    if (!thread->is_daemon && --awaited_count == 0)
        pthread_cond_broadcast(&last_thread_ended);
    pthread_cond_signal(&thread_stopped);
    pthread_mutex_unlock(&lock);
}

void thread_set_java(struct thread *thread, struct object *java_thread)
{
    pthread_mutex_lock(&lock);
    thread->java_thread = java_thread;
    set_vm_thread(java_thread, thread);
    pthread_mutex_unlock(&lock);
}

void threads_visit(void (*visit)(struct thread *thread))
{
    pthread_mutex_lock(&lock);
    for (struct thread *thread = threads; thread; thread = thread->next)
        visit(thread);
    pthread_mutex_unlock(&lock);
}

void threads_await_others(struct thread *thread)
{
    thread_block(thread);
    pthread_mutex_lock(&lock);
    while (awaited_count > 0)
        pthread_cond_wait(&last_thread_ended, &lock);
    pthread_mutex_unlock(&lock);
    thread_unblock(thread);
}

void thread_wake(struct thread *thread)
{
    pthread_mutex_lock(&thread->park_lock);
    thread->has_permit = true;
    pthread_cond_signal(&thread->park_signal);
    pthread_mutex_unlock(&thread->park_lock);
}

void thread_wake_java(struct object *java_thread)
{
    pthread_mutex_lock(&lock);
    struct thread *thread = OBJECT_FIELD(java_thread, struct thread *, known.thread_vm_thread);
    if (thread)
        thread_wake(thread);
    pthread_mutex_unlock(&lock);
}

bool thread_check_stack(struct thread *thread)
{
    return (uintptr_t)__builtin_frame_address(0) > thread->stack_end + STACK_MARGIN ||
           throw_stack_overflow(thread);
}

/* Were it inlined, gcc would warn of a dangling pointer: it cannot see that the pop undoes it. */
__attribute__((noinline)) void local_root_push(struct thread *thread, struct local_root *root,
                                               struct object **place)
{
    *root = (struct local_root){place, thread->local_roots, thread};
    thread->local_roots = root;
}
