#include "runtime/park.h"

#include "runtime/known.h"

#include <errno.h>

#define NANOS_PER_SECOND 1000000000

void thread_set_status(struct thread *thread, enum thread_status status)
{
    if (thread->java_thread)
        OBJECT_FIELD(thread->java_thread, atomic_int, known.thread_status) = (int)status;
}

bool thread_is_interrupted(const struct thread *thread)
{
    return thread->java_thread &&
           OBJECT_FIELD(thread->java_thread, atomic_bool, known.thread_interrupted);
}

/* Returns false once the deadline, if there is one, has passed. */
static bool await_permit(struct thread *thread, const struct timespec *deadline)
{
    int error = 0;
    thread_block(thread);
    pthread_mutex_lock(&thread->park_lock);
    while (!thread->has_permit && error != ETIMEDOUT)
        error = deadline
                    ? pthread_cond_timedwait(&thread->park_signal, &thread->park_lock, deadline)
                    : pthread_cond_wait(&thread->park_signal, &thread->park_lock);
    thread->has_permit = false;
    pthread_mutex_unlock(&thread->park_lock);
    thread_unblock(thread);
    return error != ETIMEDOUT;
}

struct timespec time_from_now(clockid_t clock, int64_t nanoseconds)
{
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += nanoseconds % NANOS_PER_SECOND;
    time.tv_sec += nanoseconds / NANOS_PER_SECOND + time.tv_nsec / NANOS_PER_SECOND;
    time.tv_nsec %= NANOS_PER_SECOND;
    return time;
}

void thread_park(struct thread *thread, int64_t nanoseconds)
{
    struct timespec deadline = time_from_now(CLOCK_MONOTONIC, nanoseconds);
    thread_set_status(thread, nanoseconds ? STATUS_TIMED_WAITING : STATUS_WAITING);
    while (!thread->is_notified && !thread_is_interrupted(thread)) {
        if (!await_permit(thread, nanoseconds ? &deadline : NULL))
            break;
    }
    thread_set_status(thread, STATUS_RUNNABLE);
}
