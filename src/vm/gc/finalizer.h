/* Finalizers. An object whose class has one is watched from its birth. When a collection finds it
 * unreachable it is queued and kept, until a daemon thread has called finalize() once. */
#ifndef VM_GC_FINALIZER_H
#define VM_GC_FINALIZER_H

#include "runtime/thread.h"

/* Starts the finalizer thread on the first call, and fails only if that cannot be done. */
bool finalizer_watch(struct thread *thread, struct object *object);

/* Runtime.runFinalization(): waits for the finalizers of all objects that are queued. */
void finalizers_await(struct thread *thread);

/* The same for a thread that needs memory. It may hold a lock that a finalizer wants, so this gives
 * up when none of them has returned for a while. */
void finalizers_catch_up(struct thread *thread);

bool finalizers_are_used(void);
size_t finalizers_queued_ever(void);

/* For the finalizer thread and its start. The second returns what finalizers_are_used() was, and
 * the third waits for an object to be queued. */
void finalizers_add(struct object *object);
bool finalizers_set_used(bool are_used);
struct object *finalizers_take(struct thread *thread);
void finalizers_note_finished(void);

/* For the collector. The sweep updates the watched and the queued alike. */
void finalizers_visit_queue(root_visitor *visit, void *context);
void finalizers_queue_unreachable(bool (*is_live)(const struct object *object));
void finalizers_sweep(object_forwarder *forward);

#endif
