/* How a thread sleeps or waits, and is woken. */
#ifndef VM_RUNTIME_PARK_H
#define VM_RUNTIME_PARK_H

#include "runtime/thread.h"

#include <time.h>

/* The ordinals of java.lang.Thread.State. */
enum thread_status { STATUS_RUNNABLE = 1, STATUS_BLOCKED, STATUS_WAITING, STATUS_TIMED_WAITING };

void thread_set_status(struct thread *thread, enum thread_status status);

/* Waits until the thread is interrupted, `is_notified` is set or, unless it is 0, the time is up.
 * Whoever brings one of the first two about must then wake the thread. */
void thread_park(struct thread *thread, int64_t nanoseconds);
bool thread_is_interrupted(const struct thread *thread);

struct timespec time_from_now(clockid_t clock, int64_t nanoseconds);

#endif
