#include "fixture.h"

#include "gc/alloc.h"
#include "gc/heap.h"
#include "load/loader.h"
#include "runtime/monitor.h"

#define MIB ((size_t)1 << 20)
#define ROOTS 32
#define STEPS 3000
#define MAX_EDGES 150

static struct array *new_references(int32_t length)
{
    return array_new_of(thread, class_load_boot(thread, "java/lang/Object"), length);
}

static struct array **elements(struct array *array)
{
    return ARRAY_ELEMENTS(array, struct array *);
}

static size_t used_after_collection(void)
{
    heap_collect(thread);
    return heap_usage(thread).used;
}

/* The same graph in C. A node in the heap is an Object[] whose identity hash tells which it is. */
static struct model_node {
    int32_t hash;
    int32_t edge_count;
    struct model_node *edges[MAX_EDGES];
    const struct array *seen_at;
} model[STEPS + 1];

/* Returns the bytes of the nodes that it is the first to reach. */
static size_t compare(struct array *node, struct model_node *expected)
{
    if (!expected || expected->seen_at) {
        if (node != (expected ? expected->seen_at : NULL))
            ck_abort_msg("an edge leads to another object than it did");
        return 0;
    }
    expected->seen_at = node;
    ck_assert_int_eq(object_identity_hash(&node->header), expected->hash);
    ck_assert_int_eq(node->length, expected->edge_count);
    size_t size = object_size(&node->header);
    for (int32_t i = 0; i < node->length; i++)
        size += compare(elements(node)[i], expected->edges[i]);
    return size;
}

static struct array *new_node(struct model_node *twin, int32_t edge_count)
{
    struct array *node = new_references(edge_count);
    twin->edge_count = edge_count;
    twin->hash = object_identity_hash(&node->header);
    return node;
}

static void link_two_roots(struct array *roots)
{
    uint32_t from = random_below(ROOTS);
    uint32_t to = random_below(ROOTS);
    struct model_node *twin = model[0].edges[from];
    if (!twin || twin->edge_count == 0)
        return;
    uint32_t edge = random_below((uint32_t)twin->edge_count);
    twin->edges[edge] = model[0].edges[to];
    elements(elements(roots)[from])[edge] = elements(roots)[to];
}

START_TEST(a_random_graph_keeps_its_shape_and_nothing_else)
{
    ck_assert(heap_init(MIB, 8 * MIB, _i == 1));
    struct array *roots = new_node(&model[0], ROOTS);
    PROTECT(thread, roots);
    for (int step = 1; step <= STEPS; step++) {
        struct array *node = new_node(&model[step], random_below(step % 9 ? 4 : MAX_EDGES));
        uint32_t root = random_below(ROOTS);
        elements(roots)[root] = node;
        model[0].edges[root] = &model[step];
        link_two_roots(roots);
        link_two_roots(roots);
        if (step % 100 != 0)
            continue;
        size_t used = used_after_collection();
        for (int i = 0; i <= step; i++)
            model[i].seen_at = NULL;
        ck_assert_uint_eq(used, compare(roots, &model[0]));
    }
}
END_TEST

START_TEST(the_heap_grows_to_its_maximum_and_recovers)
{
    ck_assert(heap_init(MIB, 6 * MIB, false));
    struct array *chain = NULL;
    PROTECT(thread, chain);
    size_t count = 0;
    for (struct array *link; (link = new_references(2)); count++) {
        elements(link)[0] = chain;
        chain = link;
    }
    expect_error("java/lang/OutOfMemoryError");
    ck_assert_uint_eq(count, (6 * MIB - HEAP_RESERVE) / array_size(sizeof chain, 2));
    ck_assert_ptr_nonnull(array_new_primitive(thread, TYPE_BYTE, HEAP_RESERVE / 2));

    chain = NULL;
    struct array *bytes = array_new_primitive(thread, TYPE_BYTE, 5 * MIB);
    ck_assert_ptr_nonnull(bytes);
    ck_assert(bytes->data[0] == 0 && memcmp(bytes->data, bytes->data + 1, 5 * MIB - 1) == 0);
}
END_TEST

START_TEST(a_request_that_cannot_be_met_does_not_grow_the_heap)
{
    ck_assert(heap_init(MIB, 64 * MIB, false));
    ck_assert_ptr_null(array_new_primitive(thread, TYPE_LONG, 1 << 30));
    expect_error("java/lang/OutOfMemoryError");
    ck_assert_uint_eq(heap_usage(thread).size, MIB);
}
END_TEST

START_TEST(a_lock_and_a_hash_move_with_their_object)
{
    ck_assert(heap_init(MIB, MIB, true));
    struct object *object = &new_references(0)->header;
    PROTECT(thread, object);
    PROTECT(thread, object);
    monitor_enter(thread, object);
    monitor_enter(thread, object);
    int32_t hash = object_identity_hash(object);
    for (int i = 0; i < 2; i++) {
        const struct object *before = object;
        heap_collect(thread);
        ck_assert_ptr_ne(object, before);
        ck_assert(monitor_exit(thread, object));
    }
    heap_collect(thread);
    ck_assert_int_eq(object_identity_hash(object), hash);
    ck_assert(!monitor_exit(thread, object));
    expect_error("java/lang/IllegalMonitorStateException");
}
END_TEST

void add_heap_tests(Suite *suite)
{
    TCase *group = add_vm_case(suite, "heap");
    tcase_add_loop_test(group, a_random_graph_keeps_its_shape_and_nothing_else, 0, 2);
    tcase_add_test(group, the_heap_grows_to_its_maximum_and_recovers);
    tcase_add_test(group, a_request_that_cannot_be_met_does_not_grow_the_heap);
    tcase_add_test(group, a_lock_and_a_hash_move_with_their_object);
}
