/* A thread's life, and the safepoint protocol.
 *
 * The leader of a pause stores `safepoint_requested` and then reads `is_blocked`; a thread stores
 * `is_blocked` and then reads `safepoint_requested`. All four are sequentially consistent, so at
 * least one of the two sees the other, and a thread that is not asked to stop takes no lock. */
#include "runtime/thread.h"

#include "gc/alloc.h"
#include "gc/heap.h"
#include "link/linker.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "runtime/options.h"
#include "runtime/park.h"
#include "runtime/strings.h"
#include "runtime/timing.h"

#include <errno.h>
#include <stdlib.h>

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

/* It starts blocked, and is known to nobody yet. NULL if there are too many. */
static struct thread *new_thread(void)
{
    uint32_t thin_lock = thin_lock_acquire();
    if (thin_lock == 0)
        return NULL;
    struct thread *thread = vm_calloc(1, sizeof *thread);
    thread->thin_lock = thin_lock;
    thread->is_blocked = true;
    thread->is_daemon = true;
    pthread_mutex_init(&thread->park_lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&thread->park_signal, &attributes);
    pthread_condattr_destroy(&attributes);
    return thread;
}

/* The caller holds the lock, here and in enlist(). */
static void set_vm_thread(struct object *java_thread, struct thread *thread)
{
    if (java_thread)
        OBJECT_FIELD(java_thread, struct thread *, known.thread_vm_thread) = thread;
}

static void enlist(struct thread *thread)
{
    thread->safepoint_requested = is_stop_requested;
    thread->next = threads;
    if (threads)
        threads->previous = thread;
    threads = thread;
    awaited_count += !thread->is_daemon;
    set_vm_thread(thread->java_thread, thread);
}

static void enter(struct thread *thread)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    thread->stack_end = (uintptr_t)lowest;
    thread->stack_limit = thread->stack_end + STACK_RESERVE;
    thread_unblock(thread);
}

struct thread *thread_attach(void)
{
    timing_init();
    struct thread *thread = new_thread();
    if (!thread)
        vm_fatal("there are too many threads");
    pthread_mutex_lock(&lock);
    while (is_stop_requested)
        pthread_cond_wait(&world_resumed, &lock);
    enlist(thread);
    pthread_mutex_unlock(&lock);
    enter(thread);
    return thread;
}

/* The caller is running, so no collection is under way. */
void thread_detach(struct thread *thread)
{
    heap_retire_buffer(thread);
    exception_clear(thread);

    pthread_mutex_lock(&lock);
    set_vm_thread(thread->java_thread, NULL);
    *(thread->previous ? &thread->previous->next : &threads) = thread->next;
    if (thread->next)
        thread->next->previous = thread->previous;
    if (!thread->is_daemon && --awaited_count == 0)
        pthread_cond_broadcast(&last_thread_ended);
    pthread_cond_signal(&thread_stopped);
    pthread_mutex_unlock(&lock);

    thin_lock_release(thread->thin_lock);
    pthread_cond_destroy(&thread->park_signal);
    pthread_mutex_destroy(&thread->park_lock);
    free(thread);
}

static void name_in_reports(const struct object *java_thread)
{
    char *name = string_to_utf8(OBJECT_FIELD(java_thread, struct object *, known.thread_name));
    TIMING_THREAD_NAME(name);
    free(name);
}

static void *run_spawned(void *argument)
{
    struct thread *thread = argument;
    enter(thread);
    if (thread->java_thread)
        name_in_reports(thread->java_thread);
    thread->body(thread);
    thread_detach(thread);
    return NULL;
}

int thread_start_pthread(size_t stack_size, void *(*run)(void *argument), void *argument)
{
    pthread_attr_t attributes;
    pthread_t id;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = pthread_attr_setstacksize(&attributes, stack_size + 2 * STACK_RESERVE);
    if (error == 0)
        error = pthread_create(&id, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error;
}

bool thread_spawn(struct thread *parent, struct object *java_thread, bool is_daemon,
                  size_t stack_size, void (*body)(struct thread *thread))
{
    struct thread *thread = new_thread();
    if (thread) {
        thread->java_thread = java_thread;
        thread->is_daemon = is_daemon;
        thread->body = body;
        pthread_mutex_lock(&lock);
        enlist(thread);
        pthread_mutex_unlock(&lock);
        stack_size = stack_size ? stack_size : vm_options.stack_size;
        if (thread_start_pthread(stack_size, run_spawned, thread) == 0)
            return true;
        thread_detach(thread);
    }
    return throw_error(parent, "java/lang/OutOfMemoryError",
                       "unable to create native thread: possibly out of memory or "
                       "process/resource limits reached");
}

bool thread_adopt(struct thread *thread, const char *name, bool is_daemon)
{
    union value args[3] = {
        {.ref = NULL}, {.ref = string_from_utf8(thread, name)}, {.i = is_daemon}};
    PROTECT(thread, args[1].ref);
    if (!args[1].ref || !class_initialize(thread, known.thread))
        return false;
    args[0].ref = object_new(thread, known.thread);
    if (!args[0].ref)
        return false;
    pthread_mutex_lock(&lock);
    thread->java_thread = args[0].ref;
    set_vm_thread(thread->java_thread, thread);
    pthread_mutex_unlock(&lock);
    TIMING_THREAD_NAME(name);
    call_constructor(thread, "(Ljava/lang/String;Z)V", args);
    return !exception_pending(thread);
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
