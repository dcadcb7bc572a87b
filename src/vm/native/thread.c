/* The natives of Thread, and those of Object that wait and notify. */
#include "native/tables.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "runtime/park.h"

#include <sched.h>

#define NANOS_PER_MILLI 1000000

static int64_t to_nanoseconds(int64_t millis)
{
    return millis < INT64_MAX / NANOS_PER_MILLI ? millis * NANOS_PER_MILLI : INT64_MAX;
}

static union value object_wait(struct thread *thread, union value *args)
{
    monitor_wait(thread, args[0].ref, to_nanoseconds(args[1].j));
    return VOID_VALUE;
}

static union value object_notify(struct thread *thread, union value *args)
{
    monitor_notify(thread, args[0].ref, false);
    return VOID_VALUE;
}

static union value object_notify_all(struct thread *thread, union value *args)
{
    monitor_notify(thread, args[0].ref, true);
    return VOID_VALUE;
}

static union value current_thread(struct thread *thread, union value *args)
{
    (void)args;
    return REF_VALUE(thread->java_thread);
}

static union value thread_yield(struct thread *thread, union value *args)
{
    (void)args;
    thread_block(thread);
    sched_yield();
    thread_unblock(thread);
    return VOID_VALUE;
}

static union value holds_lock(struct thread *thread, union value *args)
{
    return INT_VALUE(args[0].ref ? monitor_is_held(thread, args[0].ref)
                                 : throw_null_pointer(thread));
}

static void run_java_thread(struct thread *thread)
{
    call_declared(thread, known.thread, "runThread", "()V", &REF_VALUE(thread->java_thread));
}

static union value thread_start(struct thread *thread, union value *args)
{
    size_t stack_size = args[2].j > 0 ? (size_t)args[2].j : 0;
    thread_spawn(thread, args[0].ref, args[1].i, stack_size, run_java_thread);
    return VOID_VALUE;
}

static union value thread_interrupt(struct thread *thread, union value *args)
{
    (void)thread;
    thread_wake_java(args[0].ref);
    return VOID_VALUE;
}

static union value thread_sleep(struct thread *thread, union value *args)
{
    thread_park(thread, to_nanoseconds(args[0].j));
    return VOID_VALUE;
}

const struct native thread_natives[] = {
    {"java/lang/Object", "wait0", "(J)V", object_wait},
    {"java/lang/Object", "notify", "()V", object_notify},
    {"java/lang/Object", "notifyAll", "()V", object_notify_all},
    {"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", current_thread},
    {"java/lang/Thread", "yield", "()V", thread_yield},
    {"java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z", holds_lock},
    {"java/lang/Thread", "start0", "(ZJ)V", thread_start},
    {"java/lang/Thread", "interrupt0", "()V", thread_interrupt},
    {"java/lang/Thread", "sleep0", "(J)V", thread_sleep},
    {0},
};
