/* The "gc" rows of the table.
 *
 * Marking sets a bit for every word of every live object. An object's new address is then the
 * number of bits before it: a count kept for each 64 words, plus those in its own word of the
 * bitmap. So objects need no forwarding pointer, one pass both updates and moves them, and the dead
 * are never looked at. */
#include "gc/collector.h"

#include "gc/finalizer.h"
#include "jit/jit.h"
#include "load/loader.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "runtime/strings.h"
#include "timing/timing.h"

#include <sys/mman.h>

#define WORD sizeof(uint64_t)
#define BITS 64

/* A root keeps its old value here, so that no harm is done if two visitors name the same place. */
struct root {
    struct object **place;
    struct object *object;
};

/* The hot loops work on a local copy, which the compiler can keep in registers. */
struct live_map {
    uint8_t *base;
    uint8_t *destination;
    uint64_t *marks;
    uint64_t *live_before; /* For each word of `marks`, the bits set in all earlier ones. */
    size_t mark_count;     /* The words of `marks` that cover the heap's used part. */
};

struct mark_stack {
    struct object **objects;
    size_t count;
};

static struct live_map current;

/* Each object is pushed once, so room for the smallest objects of a full heap is enough. */
static struct mark_stack pending;

static struct root *roots;
static size_t root_count;
static size_t root_capacity;

void *reserve_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

bool collector_init(size_t max_heap_size)
{
    size_t bitmap_words = max_heap_size / WORD / BITS + 1;
    size_t most_objects = max_heap_size / sizeof(struct object);
    uint64_t *memory = reserve_memory((2 * bitmap_words + most_objects) * WORD);
    if (!memory)
        return false;
    current.marks = memory;
    current.live_before = memory + bitmap_words;
    pending.objects = (struct object **)(memory + 2 * bitmap_words);
    return true;
}

static void add_root(struct object **place, void *context)
{
    (void)context;
    if (!*place)
        return;
    if (root_count == root_capacity) {
        root_capacity = root_capacity ? 2 * root_capacity : 1024;
        roots = vm_realloc(roots, root_capacity, sizeof *roots);
    }
    roots[root_count++] = (struct root){place, *place};
}

static void find_roots(struct thread *threads)
{
    RT_TIMING_ZONE(RT_TIMING_GC_ROOTSET1);
    root_count = 0;
    for (struct thread *thread = threads; thread; thread = thread->next) {
        add_root(&thread->java_thread, NULL);
        add_root(&thread->exception, NULL);
        for (const struct local_root *root = thread->local_roots; root; root = root->previous)
            add_root(root->place, NULL);
        jit_visit_roots(thread, add_root, NULL);
    }
    add_root(&known.out_of_memory, NULL);
    classes_visit_roots(add_root, NULL);
    strings_visit_roots(add_root, NULL);
}

static inline size_t word_of(const struct live_map *map, const struct object *object)
{
    return (size_t)((const uint8_t *)object - map->base) / WORD;
}

static inline bool is_marked(const struct live_map *map, size_t word)
{
    return map->marks[word / BITS] >> (word % BITS) & 1;
}

static inline void mark_words(const struct live_map *map, size_t first, size_t count)
{
    uint64_t *marks = &map->marks[first / BITS];
    uint64_t bits = UINT64_MAX << (first % BITS);
    for (count += first % BITS; count > BITS; count -= BITS) {
        *marks++ |= bits;
        bits = UINT64_MAX;
    }
    *marks |= bits & (UINT64_MAX >> (BITS - count));
}

/* Sets the bit of the first word only: the size is read later, when the prefetch has brought it. */
static inline void reach(const struct live_map *map, struct mark_stack *stack,
                         struct object *object)
{
    if (!object)
        return;
    size_t word = word_of(map, object);
    if (is_marked(map, word))
        return;
    map->marks[word / BITS] |= UINT64_C(1) << (word % BITS);
    __builtin_prefetch(object);
    stack->objects[stack->count++] = object;
}

/* References are pushed last to first, so that a structure is walked in the order it was built. */
static void mark_pending(void)
{
    const struct live_map map = current;
    struct mark_stack stack = pending;
    while (stack.count > 0) {
        struct object *object = stack.objects[--stack.count];
        const struct vtable *vtable = object_vtable(object);
        mark_words(&map, word_of(&map, object), object_size(object) / WORD);
        for (uint32_t i = vtable->reference_count; i-- > 0;)
            reach(&map, &stack,
                  OBJECT_FIELD(object, struct object *, vtable->reference_offsets[i]));
        if (vtable->has_reference_elements) {
            struct array *array = (struct array *)object;
            for (int32_t i = array->length; i-- > 0;)
                reach(&map, &stack, ARRAY_ELEMENTS(array, struct object *)[i]);
        }
    }
    pending.count = 0;
}

static bool is_live(const struct object *object)
{
    return is_marked(&current, word_of(&current, object));
}

static void keep_alive(struct object **place, void *context)
{
    (void)context;
    reach(&current, &pending, *place);
}

static void mark(void)
{
    RT_TIMING_ZONE(RT_TIMING_GC_MARK);
    memset(current.marks, 0, current.mark_count * WORD);
    for (size_t i = 0; i < root_count; i++)
        reach(&current, &pending, roots[i].object);
    finalizers_visit_queue(keep_alive, NULL);
    mark_pending();

    finalizers_queue_unreachable(is_live);
    finalizers_visit_queue(keep_alive, NULL);
    mark_pending();
}

/* The builtin would be a library call, since not every x86-64 has the instruction. */
static inline uint64_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return bits * UINT64_C(0x0101010101010101) >> 56;
}

static inline struct object *new_address(const struct live_map *map, const struct object *object)
{
    size_t word = word_of(map, object);
    uint64_t earlier = map->marks[word / BITS] & ((UINT64_C(1) << (word % BITS)) - 1);
    size_t words_before = map->live_before[word / BITS] + count_bits(earlier);
    return (struct object *)(map->destination + words_before * WORD);
}

static struct object *forward(struct object *object)
{
    return is_live(object) ? new_address(&current, object) : NULL;
}

/* Returns the number of live words. */
static size_t plan_moves(void)
{
    const struct live_map map = current;
    size_t live = 0;
    for (size_t i = 0; i < map.mark_count; i++) {
        if (map.marks[i] == 0)
            continue;
        map.live_before[i] = live;
        live += count_bits(map.marks[i]);
    }
    return live;
}

/* The first word at or after `word` whose bit is `wanted`, or the end of the bitmap. */
static inline size_t find_bit(const struct live_map *map, size_t word, bool wanted)
{
    uint64_t flip = wanted ? 0 : UINT64_MAX;
    uint64_t mask = UINT64_MAX << (word % BITS);
    for (size_t i = word / BITS; i < map->mark_count; i++, mask = UINT64_MAX) {
        uint64_t bits = (map->marks[i] ^ flip) & mask;
        if (bits)
            return i * BITS + (size_t)__builtin_ctzll(bits);
    }
    return map->mark_count * BITS;
}

/* Objects below `first_moved` stay where they are, and NULL lies below them all. */
static inline void update(const struct live_map *map, struct object **place,
                          const uint8_t *first_moved)
{
    if ((uintptr_t)*place >= (uintptr_t)first_moved)
        *place = new_address(map, *place);
}

static inline void update_references(const struct live_map *map, struct object *object,
                                     const uint8_t *first_moved)
{
    const struct vtable *vtable = object_vtable(object);
    for (uint32_t i = 0; i < vtable->reference_count; i++)
        update(map, &OBJECT_FIELD(object, struct object *, vtable->reference_offsets[i]),
               first_moved);
    if (vtable->has_reference_elements) {
        struct array *array = (struct array *)object;
        for (int32_t i = 0; i < array->length; i++)
            update(map, &ARRAY_ELEMENTS(array, struct object *)[i], first_moved);
    }
}

/* Live objects that touch are moved together. */
static void move_objects(void)
{
    const struct live_map map = current;
    size_t unmoved = map.destination == map.base ? find_bit(&map, 0, false) : 0;
    const uint8_t *first_moved = map.base + unmoved * WORD;
    uint8_t *to = map.destination;
    for (size_t word = find_bit(&map, 0, true); word < map.mark_count * BITS;) {
        size_t end = find_bit(&map, word, false);
        uint8_t *run = map.base + word * WORD;
        size_t size = (end - word) * WORD;
        for (uint8_t *at = run; at < run + size; at += object_size((struct object *)at))
            update_references(&map, (struct object *)at, first_moved);
        if (to != run)
            memmove(to, run, size);
        to += size;
        word = find_bit(&map, end, true);
    }
}

static size_t compact(void)
{
    RT_TIMING_ZONE(RT_TIMING_GC_COMPACT);
    size_t live_words = plan_moves();
    monitors_sweep(forward);
    move_objects();
    return live_words * WORD;
}

static void write_back_roots(void)
{
    RT_TIMING_ZONE(RT_TIMING_GC_ROOTSET2);
    for (size_t i = 0; i < root_count; i++)
        *roots[i].place = new_address(&current, roots[i].object);
    strings_sweep(forward);
    finalizers_sweep(forward);
}

size_t collector_run(struct thread *threads, uint8_t *base, size_t size, uint8_t *destination)
{
    current.base = base;
    current.destination = destination;
    current.mark_count = align_up(size / WORD, BITS) / BITS;

    find_roots(threads);
    mark();
    size_t live = compact();
    write_back_roots();
    return live;
}
