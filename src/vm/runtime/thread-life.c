/* A thread's start and end. */
#include "gc/alloc.h"
#include "link/linker.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "runtime/settings.h"
#include "runtime/strings.h"
#include "runtime/thread.h"
#include "timing/timing.h"

#include <stdlib.h>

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
    threads_add(thread, false);
    enter(thread);
    return thread;
}

/* The caller is running, so no collection is under way. */
void thread_detach(struct thread *thread)
{
    buffer_replace(&thread->buffer, NULL, 0);
    exception_clear(thread);
    threads_remove(thread);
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
        threads_add(thread, true);
        stack_size = stack_size ? stack_size : vm_settings.stack_size;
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
    thread_set_java(thread, args[0].ref);
    TIMING_THREAD_NAME(name);
    call_constructor(thread, "(Ljava/lang/String;Z)V", args);
    return !exception_pending(thread);
}
