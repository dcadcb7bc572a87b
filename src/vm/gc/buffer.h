/* A thread's allocation buffer: zeroed memory, which compiled code takes from without a call.
 *
 * In a run that keeps no counts, an allocation advances `top`, as far as `end`.
 *
 * In one that does, those two are NULL, and two cursors take their place. A cursor is an address
 * and a count in one word, so that one addition moves both and one store keeps them.
 * Objects are taken from the bottom and arrays from the top, which gives each kind its count, and
 * each cursor is the other's limit.
 *
 * Counting may begin in the middle of a run. Code from before then finds no room at `top`, and
 * tries the cursors next. */
#ifndef VM_GC_BUFFER_H
#define VM_GC_BUFFER_H

#include "timing/timing.h"

#define CURSOR_COUNT_BITS 16

/* What moves a cursor by this many bytes, up or down, and counts one. */
#define CURSOR_STEP(bytes) ((int64_t)(bytes) * (1 << CURSOR_COUNT_BITS) + 1)

struct thread;

/* All zeroes is a buffer with no room. */
struct buffer {
    uint8_t *top;
    uint8_t *end;
    _Atomic(int64_t) object_cursor;
    _Atomic(int64_t) array_cursor;

    /* Where the cursors stood when the timing library was last told. */
    int64_t published_objects;
    int64_t published_arrays;
};

size_t buffer_room(const struct buffer *buffer);

/* NULL if there is no room. */
void *buffer_take(struct buffer *buffer, size_t size, bool is_array);

/* Gives up the old memory for this, which may be none. The owner is the caller, or is stopped. */
void buffer_replace(struct buffer *buffer, uint8_t *start, size_t size);

/* From now on every allocation is counted, and each snapshot has those of all threads so far. The
 * threads, from `first` on, are stopped. */
void buffers_start_counting(struct thread *first);

#endif
