#include "gc/buffer.h"

#include "runtime/thread.h"

/* Guards what has been published, and keeps a snapshot from seeing a buffer half replaced. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A user's address has 47 bits. */
static int64_t cursor_at(uintptr_t address)
{
    return (int64_t)(address << CURSOR_COUNT_BITS);
}

static int64_t address_of(int64_t cursor)
{
    return cursor >> CURSOR_COUNT_BITS;
}

static int64_t count_of(int64_t cursor)
{
    return cursor & ((1 << CURSOR_COUNT_BITS) - 1);
}

/* Nobody else writes a cursor meanwhile, so this needs no locked instruction. */
static void set_cursor(_Atomic(int64_t) *cursor, int64_t value)
{
    atomic_store_explicit(cursor, value, memory_order_relaxed);
}

size_t buffer_room(const struct buffer *buffer)
{
    if (!timing_keeps_counts())
        return (size_t)(buffer->end - buffer->top);
    return (size_t)(address_of(buffer->array_cursor) - address_of(buffer->object_cursor));
}

void *buffer_take(struct buffer *buffer, size_t size, bool is_array)
{
    if (size > buffer_room(buffer))
        return NULL;
    if (!timing_keeps_counts()) {
        buffer->top += size;
        return buffer->top - size;
    }
    _Atomic(int64_t) *cursor = is_array ? &buffer->array_cursor : &buffer->object_cursor;
    int64_t before = *cursor;
    int64_t after = before + CURSOR_STEP(is_array ? -(int64_t)size : (int64_t)size);
    set_cursor(cursor, after);
    return (void *)address_of(is_array ? after : before);
}

/* The caller holds the lock. The owner may be running. */
static void publish(struct buffer *buffer)
{
    int64_t object_cursor = buffer->object_cursor;
    int64_t array_cursor = buffer->array_cursor;
    int64_t objects = count_of(object_cursor) - count_of(buffer->published_objects);
    int64_t arrays = count_of(array_cursor) - count_of(buffer->published_arrays);
    int64_t bytes = address_of(object_cursor) - address_of(buffer->published_objects) +
                    address_of(buffer->published_arrays) - address_of(array_cursor);
    buffer->published_objects = object_cursor;
    buffer->published_arrays = array_cursor;
    if (objects)
        TIMING_COUNT_RUNS(RT_TIMING_NEW_OBJECT, objects);
    if (arrays)
        TIMING_COUNT_RUNS(RT_TIMING_NEW_ARRAY, arrays);
    if (objects || arrays) {
        TIMING_COUNT_RUNS(RT_TIMING_GC_ALLOC, objects + arrays);
        TIMING_COUNT(COUNTER_ALLOCATIONS, objects + arrays);
        TIMING_COUNT(COUNTER_ALLOCATED_BYTES, bytes);
    }
}

void buffer_replace(struct buffer *buffer, uint8_t *start, size_t size)
{
    if (!timing_keeps_counts()) {
        buffer->top = start;
        buffer->end = start ? start + size : NULL;
        return;
    }
    pthread_mutex_lock(&lock);
    publish(buffer);
    buffer->top = buffer->end = NULL;
    buffer->published_objects = cursor_at((uintptr_t)start);
    buffer->published_arrays = cursor_at((uintptr_t)start + size);
    set_cursor(&buffer->object_cursor, buffer->published_objects);
    set_cursor(&buffer->array_cursor, buffer->published_arrays);
    pthread_mutex_unlock(&lock);
}

static void publish_thread(struct thread *thread)
{
    pthread_mutex_lock(&lock);
    publish(&thread->buffer);
    pthread_mutex_unlock(&lock);
}

static void publish_all(void *unused)
{
    (void)unused;
    threads_visit(publish_thread);
}

void buffers_start_counting(struct thread *first)
{
    timing_start_counts();
    for (struct thread *thread = first; thread; thread = thread->next) {
        struct buffer *buffer = &thread->buffer;
        buffer_replace(buffer, buffer->top, (size_t)(buffer->end - buffer->top));
    }
    TIMING_ON_SNAPSHOT(publish_all);
}
