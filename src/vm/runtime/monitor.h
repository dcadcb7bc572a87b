/* Locks, wait sets and identity hashes, all reached through an object's status word.
 *
 * The word is 0 in an object that is neither locked nor hashed. So compiled code may lock by a
 * compare-and-swap from 0 to `thread->thin_lock`, unlock by one from `thread->thin_lock` to 0, and
 * call these functions when that fails. No function here takes NULL for an object. */
#ifndef VM_RUNTIME_MONITOR_H
#define VM_RUNTIME_MONITOR_H

#include "runtime/thread.h"

/* May block, and so may move objects. */
void monitor_enter(struct thread *thread, struct object *object);

/* Never blocks. Throws IllegalMonitorStateException unless the thread holds the lock. */
bool monitor_exit(struct thread *thread, struct object *object);

bool monitor_is_held(struct thread *thread, struct object *object);

/* Object.wait(); a time of 0 is for ever. */
bool monitor_wait(struct thread *thread, struct object *object, int64_t nanoseconds);
bool monitor_notify(struct thread *thread, struct object *object, bool all);

int32_t object_identity_hash(struct object *object);

/* For the collector, before objects move: takes back the monitors that no thread is using. */
void monitors_sweep(object_forwarder *forward);

/* The `thin_lock` for a new thread, or 0 if there are too many; and its later return. */
uint32_t thin_lock_acquire(void);
void thin_lock_release(uint32_t thin_lock);

#endif
