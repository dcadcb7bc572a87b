#include "gc/heap.h"

#include "gc/collector.h"
#include "gc/finalizer.h"
#include "runtime/exception.h"
#include "runtime/settings.h"
#include "timing/timing.h"
#include "util/log.h"

#include <string.h>
#include <sys/mman.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Large enough that the probes of a refill vanish beside it, and small enough for the cache. */
#define LARGEST_BUFFER (128 * KIB)
#define BUFFERS_IN_HEAP 64

_Static_assert(LARGEST_BUFFER / sizeof(struct object) < 1 << CURSOR_COUNT_BITS,
               "a cursor can count all that fits into a buffer");

#define HUGE_PAGE (2 * MIB)
#define POISON 0xdb

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Objects lie from `base` to `top`. From `untouched` on, memory has never been written. */
static struct {
    uint8_t *base;
    uint8_t *top;
    uint8_t *untouched;
    uint8_t *other_base; /* With collect_always: where the next collection moves everything. */
    size_t size;
    size_t max;
    size_t live;    /* What the last collection left. */
    size_t reserve; /* HEAP_RESERVE, or 0 from an OutOfMemoryError until there is room again. */
    unsigned collections;
} heap;

bool heap_init(size_t initial_size, size_t max_size, bool collect_always)
{
    size_t span = align_up(max_size, HUGE_PAGE);
    size_t reserved = (collect_always ? 2 * span : span) + HUGE_PAGE;
    uint8_t *memory = reserve_memory(reserved);
    if (!memory)
        return false;
    if (!collector_init(span)) {
        munmap(memory, reserved);
        return false;
    }
    heap.base = heap.top = heap.untouched = (uint8_t *)align_up((uintptr_t)memory, HUGE_PAGE);
    heap.other_base = collect_always ? heap.base + span : NULL;
    heap.max = max_size & ~(size_t)(OBJECT_ALIGNMENT - 1);
    heap.size = align_up(initial_size < heap.max ? initial_size : heap.max, OBJECT_ALIGNMENT);
    heap.reserve = HEAP_RESERVE;
    /* A short program stays within the first small pages; a longer one saves most of its faults. */
    madvise(heap.base + HUGE_PAGE, span - HUGE_PAGE, MADV_HUGEPAGE);
    TIMING_SET(COUNTER_HEAP_SIZE, heap.size);
    return true;
}

static size_t used(void)
{
    return (size_t)(heap.top - heap.base);
}

/* A collection takes time in proportion to what lives, so the room until the next one grows with
 * that too: generously while memory is cheap, and then more slowly. */
static void grow(size_t needed)
{
    size_t live = used() + needed;
    size_t generous = 8 * live < 128 * MIB ? 8 * live : 128 * MIB;
    size_t wanted = align_up(live + (generous > 2 * live ? generous : 2 * live), MIB);
    if (wanted > heap.size)
        heap.size = wanted < heap.max ? wanted : heap.max;
}

static struct thread *suspend_threads(struct thread *leader)
{
    RT_TIMING_ZONE(RT_TIMING_GC_SUSPEND);
    struct thread *threads = world_stop(leader);
    for (struct thread *thread = threads; thread; thread = thread->next)
        buffer_replace(&thread->buffer, NULL, 0);
    return threads;
}

static void pause_and_collect(struct thread *leader)
{
    RT_TIMING_ZONE(RT_TIMING_GC_TOTAL);
    struct thread *threads = suspend_threads(leader);
    uint8_t *destination = heap.other_base ? heap.other_base : heap.base;
    size_t live = collector_run(threads, heap.base, used(), destination);
    if (heap.other_base) {
        heap.other_base = memset(heap.base, POISON, used());
        heap.untouched = destination + heap.max;
    }
    heap.base = destination;
    heap.top = destination + live;
    heap.live = live;
    world_resume();
}

static const char *reason_text(enum vm_counter reason)
{
    if (reason == COUNTER_GC_REQUESTED)
        return "System.gc()";
    return reason == COUNTER_GC_STRESS ? "Every Allocation" : "Allocation Failure";
}

/* The caller holds the lock. */
static void collect(struct thread *thread, enum vm_counter reason, size_t needed)
{
    size_t before = used();
    int64_t start = vm_settings.verbose_gc ? vm_uptime() : 0;
    TIMING_SET(COUNTER_HEAP_USED, before);
    pause_and_collect(thread);
    if (heap.live + 2 * HEAP_RESERVE <= heap.max)
        heap.reserve = HEAP_RESERVE;
    if (heap.live + needed + heap.reserve <= heap.max)
        grow(needed);
    TIMING_COUNT(COUNTER_COLLECTIONS, 1);
    TIMING_COUNT(reason, 1);
    TIMING_SET(COUNTER_HEAP_USED, used());
    TIMING_SET(COUNTER_HEAP_SIZE, heap.size);
    if (vm_settings.verbose_gc)
        vm_log_event("gc", vm_uptime() - start, "GC(%u) Pause Full (%s) %zuK->%zuK(%zuK)",
                     heap.collections, reason_text(reason), before / KIB, used() / KIB,
                     heap.size / KIB);
    heap.collections++;
}

void heap_collect(struct thread *thread)
{
    thread_lock(thread, &lock);
    collect(thread, COUNTER_GC_REQUESTED, 0);
    pthread_mutex_unlock(&lock);
}

struct block {
    uint8_t *start;
    size_t size;
    size_t dirty_size; /* The part at its start that has been used before. */
};

static size_t room_below(size_t limit)
{
    size_t ceiling = heap.max - heap.reserve;
    limit = limit < ceiling ? limit : ceiling;
    return limit > used() ? limit - used() : 0;
}

/* A dead object with a finalizer outlives one collection. Were the heap full of those, that
 * collection would free nothing, and the finalizers would have no room to run. So it is earlier. */
static size_t room_before_collection(void)
{
    size_t halfway = heap.live + align_up((heap.max - heap.live) / 2, OBJECT_ALIGNMENT);
    if (heap.other_base)
        return 0;
    return room_below(finalizers_are_used() && halfway < heap.size ? halfway : heap.size);
}

/* A large object gets a block of its own, so that no buffer is given up half empty. */
static size_t block_size_for(size_t size, size_t room)
{
    size_t buffer = (heap.size / BUFFERS_IN_HEAP) & ~(KIB - 1);
    buffer = buffer < LARGEST_BUFFER ? buffer : LARGEST_BUFFER;
    if (heap.other_base || size > buffer / 8)
        return size;
    return buffer < room ? buffer : room;
}

static struct block cut_block(size_t size)
{
    struct block block = {heap.top, size, size};
    heap.top += size;
    if (heap.top > heap.untouched) {
        block.dirty_size = (size_t)(heap.untouched - block.start);
        heap.untouched = heap.top;
    }
    return block;
}

static bool take_block(struct thread *thread, size_t size, bool may_collect, struct block *block)
{
    thread_lock(thread, &lock);
    size_t room = room_before_collection();
    if (size > room && may_collect) {
        collect(thread, heap.other_base ? COUNTER_GC_STRESS : COUNTER_GC_HEAP_FULL, size);
        room = room_below(heap.size);
    }
    if (size <= room)
        *block = cut_block(block_size_for(size, room));
    pthread_mutex_unlock(&lock);
    return size <= room;
}

static bool find_block(struct thread *thread, size_t size, struct block *block)
{
    if (take_block(thread, size, false, block))
        return true;
    finalizers_catch_up(thread);
    size_t queued_before = finalizers_queued_ever();
    if (take_block(thread, size, true, block))
        return true;
    if (finalizers_queued_ever() == queued_before)
        return false;
    finalizers_catch_up(thread);
    return take_block(thread, size, true, block);
}

static void *run_out_of_memory(struct thread *thread)
{
    thread_lock(thread, &lock);
    heap.reserve = 0;
    pthread_mutex_unlock(&lock);
    throw_error(thread, "java/lang/OutOfMemoryError", "Java heap space");
    return NULL;
}

void *heap_allocate(struct thread *thread, size_t size)
{
    RT_TIMING_ZONE(RT_TIMING_GC_ALLOC);
    struct block block;
    if (!find_block(thread, size, &block))
        return run_out_of_memory(thread);
    memset(block.start, 0, block.dirty_size);
    TIMING_COUNT(COUNTER_ALLOCATIONS, 1);
    TIMING_COUNT(COUNTER_ALLOCATED_BYTES, size);
    if (block.size > size)
        buffer_replace(&thread->buffer, block.start + size, block.size - size);
    return block.start;
}

struct heap_usage heap_usage(struct thread *thread)
{
    thread_lock(thread, &lock);
    struct heap_usage usage = {used() - buffer_room(&thread->buffer), heap.size, heap.max};
    pthread_mutex_unlock(&lock);
    return usage;
}

void heap_freeze(struct thread *thread)
{
    thread_lock(thread, &lock);
    world_stop(thread);
    TIMING_SET(COUNTER_HEAP_USED, used());
}

void heap_start_counting(struct thread *thread)
{
    thread_lock(thread, &lock);
    if (!timing_keeps_counts()) {
        buffers_start_counting(world_stop(thread));
        world_resume();
    }
    pthread_mutex_unlock(&lock);
}
