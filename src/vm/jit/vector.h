/* A typed array that grows inside an arena. All zeroes is an empty one. */
#ifndef VM_JIT_VECTOR_H
#define VM_JIT_VECTOR_H

#include "util/arena.h"

#include <stdint.h>
#include <string.h>

#define VECTOR(type)                                                                           \
    struct {                                                                                   \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised. */ \
        uint32_t count;                                                                        \
        uint32_t capacity;                                                                     \
    }

static inline void *vector_with_room(struct arena *arena, void *items, uint32_t count,
                                     uint32_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? count * 2 : 2;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

/* `item` must not itself add to the vector. */
#define VECTOR_ADD(arena, vector, item)                                                           \
    ((vector).items = vector_with_room(arena, (vector).items, (vector).count, &(vector).capacity, \
                                       sizeof *(vector).items),                                   \
     (vector).items[(vector).count++] = (item))

#define VECTOR_POP(vector) ((vector).items[--(vector).count])

/* `each` points to one element after the other. */
#define VECTOR_EACH(each, vector)                              \
    for (__typeof__ (&*(vector).items)(each) = (vector).items; \
         (each) && (each) < (vector).items + (vector).count; (each)++)

#endif
