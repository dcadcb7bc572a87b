#include "gc/finalizer.h"

#include "runtime/park.h"
#include "util/list.h"

#include <errno.h>

#define PATIENCE_NS 200000000

/* Never held across a safepoint. A blocked thread reads the counts under it, but no object. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct list watched;
static struct list queue;
static atomic_size_t queued_count;
static atomic_size_t finished_count;
static size_t stalled_at = SIZE_MAX; /* The count of finished ones at which a wait last gave up. */
static atomic_bool is_started;
static _Atomic(struct thread *) runner;

struct object *finalizers_take(struct thread *thread)
{
    runner = thread;
    thread_block(thread);
    pthread_mutex_lock(&lock);
    while (queue.count == 0)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    thread_unblock(thread);

    pthread_mutex_lock(&lock);
    struct object *object = queue.items[--queue.count];
    pthread_mutex_unlock(&lock);
    return object;
}

void finalizers_note_finished(void)
{
    pthread_mutex_lock(&lock);
    if (++finished_count == queued_count)
        pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void finalizers_add(struct object *object)
{
    pthread_mutex_lock(&lock);
    list_add(&watched, object);
    pthread_mutex_unlock(&lock);
}

bool finalizers_set_used(bool are_used)
{
    return atomic_exchange(&is_started, are_used);
}

bool finalizers_are_used(void)
{
    return is_started;
}

size_t finalizers_queued_ever(void)
{
    return queued_count;
}

/* The caller holds the lock. Returns false if no finalizer has returned meanwhile. */
static bool await_progress(void)
{
    size_t before = finished_count;
    struct timespec deadline = time_from_now(CLOCK_REALTIME, PATIENCE_NS);
    if (pthread_cond_timedwait(&changed, &lock, &deadline) == ETIMEDOUT)
        stalled_at = before;
    return finished_count != stalled_at;
}

static void await_queue(struct thread *thread, bool is_patient)
{
    if (finished_count == queued_count || thread == runner)
        return;
    thread_block(thread);
    pthread_mutex_lock(&lock);
    bool is_moving = finished_count != stalled_at;
    while (finished_count < queued_count && is_started && (is_moving || is_patient))
        is_moving = await_progress();
    pthread_mutex_unlock(&lock);
    thread_unblock(thread);
}

void finalizers_await(struct thread *thread)
{
    await_queue(thread, true);
}

void finalizers_catch_up(struct thread *thread)
{
    await_queue(thread, false);
}

void finalizers_visit_queue(root_visitor *visit, void *context)
{
    for (size_t i = 0; i < queue.count; i++)
        visit((struct object **)&queue.items[i], context);
}

void finalizers_queue_unreachable(bool (*is_live)(const struct object *object))
{
    pthread_mutex_lock(&lock);
    size_t kept = 0;
    for (size_t i = 0; i < watched.count; i++) {
        if (is_live(watched.items[i]))
            watched.items[kept++] = watched.items[i];
        else
            list_add(&queue, watched.items[i]);
    }
    if (kept < watched.count)
        pthread_cond_broadcast(&changed);
    queued_count += watched.count - kept;
    watched.count = kept;
    pthread_mutex_unlock(&lock);
}

static void forward_all(struct list *objects, object_forwarder *forward)
{
    for (size_t i = 0; i < objects->count; i++)
        objects->items[i] = forward(objects->items[i]);
}

void finalizers_sweep(object_forwarder *forward)
{
    forward_all(&watched, forward);
    forward_all(&queue, forward);
}
