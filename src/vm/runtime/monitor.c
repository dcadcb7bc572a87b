/* The low two bits of the status word say what the rest of it holds:
 *
 *     UNLOCKED  the identity hash, or 0 if there is none yet
 *     THIN      the owner's number, and how many more times it has entered
 *     FAT       the index of a monitor, which holds all of these and the waiting threads
 *
 * Every change is a compare-and-swap, so any thread may make a lock fat at any time, even while
 * another owns it. Only the collector turns a fat lock back. */
#include "runtime/monitor.h"

#include "runtime/exception.h"
#include "runtime/park.h"
#include "timing/timing.h"
#include "util/list.h"

enum { UNLOCKED, THIN, FAT };

#define TAG_BITS 2
#define TAG_MASK 3U
#define ONE_ENTRY (1U << TAG_BITS)
#define OWNER_SHIFT 12
#define ENTRIES_MASK ((1U << OWNER_SHIFT) - ONE_ENTRY)
#define MAX_OWNERS ((1U << (32 - OWNER_SHIFT)) - 1)

#define MONITORS_PER_BLOCK 4096U
#define MAX_BLOCKS 16384U

/* About as long as a short critical section, and far shorter than going to sleep. */
#define SPINS 100

struct monitor {
    struct object *object;  /* NULL while it is free. */
    _Atomic uint32_t owner; /* The owner's thin_lock, or 0. */
    _Atomic uint32_t hash;
    atomic_uint users;    /* Threads that hold its address across a safepoint. */
    atomic_uint sleepers; /* Threads that wait for `released`. */
    uint32_t index;

    /* Only the owner touches these. */
    uint32_t reentries;
    struct thread *first_waiter;
    struct thread *last_waiter;

    pthread_mutex_t lock;
    pthread_cond_t released;
};

/* Guards all below. */
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static struct monitor *blocks[MAX_BLOCKS];
static uint32_t monitor_count;
static struct list free_monitors;
static uint32_t owner_count;
static struct list free_thin_locks;

uint32_t thin_lock_acquire(void)
{
    uint32_t thin_lock = 0;
    pthread_mutex_lock(&pool_lock);
    if (free_thin_locks.count > 0)
        thin_lock = (uint32_t)(uintptr_t)free_thin_locks.items[--free_thin_locks.count];
    else if (owner_count < MAX_OWNERS)
        thin_lock = ++owner_count << OWNER_SHIFT | THIN;
    pthread_mutex_unlock(&pool_lock);
    return thin_lock;
}

void thin_lock_release(uint32_t thin_lock)
{
    pthread_mutex_lock(&pool_lock);
    list_add(&free_thin_locks, (void *)(uintptr_t)thin_lock);
    pthread_mutex_unlock(&pool_lock);
}

static struct monitor *monitor_at(uint32_t index)
{
    return &blocks[index / MONITORS_PER_BLOCK][index % MONITORS_PER_BLOCK];
}

static bool is_fat(uint32_t status)
{
    return (status & TAG_MASK) == FAT;
}

static bool is_thin_of(uint32_t status, const struct thread *thread)
{
    return (status & ~ENTRIES_MASK) == thread->thin_lock;
}

static bool swap_status(struct object *object, uint32_t expected, uint32_t wanted)
{
    return atomic_compare_exchange_strong(&object->status, &expected, wanted);
}

/* The caller holds the pool's lock. */
static struct monitor *take_monitor(void)
{
    if (free_monitors.count > 0)
        return free_monitors.items[--free_monitors.count];
    if (monitor_count == MAX_BLOCKS * MONITORS_PER_BLOCK)
        vm_fatal("there are too many monitors");
    if (monitor_count % MONITORS_PER_BLOCK == 0)
        blocks[monitor_count / MONITORS_PER_BLOCK] =
            vm_calloc(MONITORS_PER_BLOCK, sizeof(struct monitor));
    struct monitor *monitor = monitor_at(monitor_count);
    monitor->index = monitor_count++;
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_cond_init(&monitor->released, NULL);
    return monitor;
}

static void attach_monitor(struct object *object, struct monitor *monitor)
{
    uint32_t status;
    monitor->object = object;
    do {
        status = object->status;
        bool is_thin = (status & TAG_MASK) == THIN;
        monitor->owner = is_thin ? status & ~ENTRIES_MASK : 0;
        monitor->reentries = is_thin ? (status & ENTRIES_MASK) / ONE_ENTRY : 0;
        monitor->hash = is_thin ? 0 : status >> TAG_BITS;
    } while (!swap_status(object, status, monitor->index << TAG_BITS | FAT));
}

static struct monitor *inflate(struct object *object)
{
    if (!is_fat(object->status)) {
        pthread_mutex_lock(&pool_lock);
        if (!is_fat(object->status))
            attach_monitor(object, take_monitor());
        pthread_mutex_unlock(&pool_lock);
    }
    return monitor_at(object->status >> TAG_BITS);
}

static bool try_acquire(struct monitor *monitor, const struct thread *thread)
{
    uint32_t nobody = 0;
    return monitor->owner == 0 &&
           atomic_compare_exchange_strong(&monitor->owner, &nobody, thread->thin_lock);
}

static void sleep_until_acquired(struct thread *thread, struct monitor *monitor)
{
    struct object *object = monitor->object;
    PROTECT(thread, object);
    monitor->users++;
    thread_set_status(thread, STATUS_BLOCKED);
    thread_block(thread);
    pthread_mutex_lock(&monitor->lock);
    monitor->sleepers++;
    while (!try_acquire(monitor, thread))
        pthread_cond_wait(&monitor->released, &monitor->lock);
    monitor->sleepers--;
    pthread_mutex_unlock(&monitor->lock);
    thread_unblock(thread);
    thread_set_status(thread, STATUS_RUNNABLE);
    monitor->users--;
}

static void acquire(struct thread *thread, struct monitor *monitor)
{
    if (try_acquire(monitor, thread))
        return;
    TIMING_COUNT(COUNTER_LOCK_CONFLICTS, 1);
    for (int spin = 0; spin < SPINS; spin++) {
        __builtin_ia32_pause();
        if (try_acquire(monitor, thread))
            return;
    }
    sleep_until_acquired(thread, monitor);
}

static void release(struct monitor *monitor)
{
    monitor->owner = 0;
    if (monitor->sleepers == 0)
        return;
    pthread_mutex_lock(&monitor->lock);
    pthread_cond_signal(&monitor->released);
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_enter(struct thread *thread, struct object *object)
{
    uint32_t status = object->status;
    if (status == 0 && swap_status(object, 0, thread->thin_lock))
        return;
    if (is_thin_of(status, thread) && (status & ENTRIES_MASK) != ENTRIES_MASK &&
        swap_status(object, status, status + ONE_ENTRY))
        return;

    struct monitor *monitor = inflate(object);
    if (monitor->owner == thread->thin_lock)
        monitor->reentries++;
    else
        acquire(thread, monitor);
}

bool monitor_is_held(struct thread *thread, struct object *object)
{
    uint32_t status = object->status;
    return is_fat(status) ? monitor_at(status >> TAG_BITS)->owner == thread->thin_lock
                          : is_thin_of(status, thread);
}

static bool check_owner(struct thread *thread, struct object *object)
{
    return monitor_is_held(thread, object) ||
           throw_error(thread, "java/lang/IllegalMonitorStateException",
                       "current thread is not owner");
}

bool monitor_exit(struct thread *thread, struct object *object)
{
    uint32_t status = object->status;
    if (is_thin_of(status, thread) &&
        swap_status(object, status, status & ENTRIES_MASK ? status - ONE_ENTRY : 0))
        return true;
    if (!check_owner(thread, object))
        return false;
    struct monitor *monitor = inflate(object);
    if (monitor->reentries > 0)
        monitor->reentries--;
    else
        release(monitor);
    return true;
}

static void add_waiter(struct monitor *monitor, struct thread *thread)
{
    thread->next_waiter = NULL;
    *(monitor->first_waiter ? &monitor->last_waiter->next_waiter : &monitor->first_waiter) = thread;
    monitor->last_waiter = thread;
}

static void remove_waiter(struct monitor *monitor, const struct thread *thread)
{
    struct thread *previous = NULL;
    struct thread **link = &monitor->first_waiter;
    for (; *link != thread; link = &previous->next_waiter)
        previous = *link;
    *link = thread->next_waiter;
    if (monitor->last_waiter == thread)
        monitor->last_waiter = previous;
}

/* The waiter cannot end meanwhile, since it must first get the monitor back. */
static bool notify_one(struct monitor *monitor)
{
    struct thread *waiter = monitor->first_waiter;
    if (!waiter)
        return false;
    remove_waiter(monitor, waiter);
    waiter->is_notified = true;
    thread_wake(waiter);
    return true;
}

bool monitor_wait(struct thread *thread, struct object *object, int64_t nanoseconds)
{
    if (!check_owner(thread, object))
        return false;
    if (thread_is_interrupted(thread))
        return true;
    PROTECT(thread, object);
    struct monitor *monitor = inflate(object);
    uint32_t reentries = monitor->reentries;
    monitor->reentries = 0;
    monitor->users++;
    add_waiter(monitor, thread);
    release(monitor);

    thread_park(thread, nanoseconds);

    if (!try_acquire(monitor, thread))
        sleep_until_acquired(thread, monitor);
    monitor->users--;
    monitor->reentries = reentries;
    /* A thread that will throw InterruptedException must not swallow a notification. */
    if (!atomic_exchange(&thread->is_notified, false))
        remove_waiter(monitor, thread);
    else if (thread_is_interrupted(thread))
        notify_one(monitor);
    return true;
}

bool monitor_notify(struct thread *thread, struct object *object, bool all)
{
    if (!check_owner(thread, object))
        return false;
    /* A lock that is still thin has no waiters. */
    bool goes_on = is_fat(object->status);
    while (goes_on)
        goes_on = notify_one(inflate(object)) && all;
    return true;
}

/* Never 0, and small enough for the status word. */
static uint32_t new_hash(void)
{
    static _Atomic uint64_t counter;
    uint64_t hash = ++counter * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (32 + TAG_BITS);
    return hash ? (uint32_t)hash : 1;
}

int32_t object_identity_hash(struct object *object)
{
    if (object->status == 0)
        swap_status(object, 0, new_hash() << TAG_BITS);
    uint32_t status = object->status;
    if (status != 0 && (status & TAG_MASK) == UNLOCKED)
        return (int32_t)(status >> TAG_BITS);

    struct monitor *monitor = inflate(object);
    uint32_t none = 0;
    if (monitor->hash == 0)
        atomic_compare_exchange_strong(&monitor->hash, &none, new_hash());
    return (int32_t)monitor->hash;
}

void monitors_sweep(object_forwarder *forward)
{
    for (uint32_t i = 0; i < monitor_count; i++) {
        struct monitor *monitor = monitor_at(i);
        if (!monitor->object)
            continue;
        struct object *moved = forward(monitor->object);
        if (monitor->users > 0 || (moved && monitor->owner != 0)) {
            monitor->object = moved;
            continue;
        }
        monitor->object->status = monitor->hash << TAG_BITS;
        monitor->object = NULL;
        list_add(&free_monitors, monitor);
    }
}
