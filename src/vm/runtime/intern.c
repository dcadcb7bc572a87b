/* Interned strings, and the literals among them. */
#include "runtime/strings.h"

#include "util/arena.h"
#include "util/list.h"
#include "util/map.h"
#include "util/memory.h"

#include <pthread.h>
#include <stdlib.h>

struct interned {
    struct object *string; /* NULL in a free entry. */
    uint32_t hash;
};

/* Guards all below. It is never held across a safepoint, so the collector needs no lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct interned *table;
static size_t capacity;
static size_t count;

static struct map literal_of; /* From a symbol to its root. */
static struct list literals;
static struct arena storage;

static uint32_t hash_of(const struct object *string)
{
    struct array *chars = string_chars(string);
    uint64_t hash = 1;
    for (int32_t i = 0; i < chars->length; i++)
        hash = (hash + ARRAY_ELEMENTS(chars, uint16_t)[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(hash >> 32);
}

static bool are_equal(const struct object *a, const struct object *b)
{
    const struct array *x = string_chars(a);
    const struct array *y = string_chars(b);
    return x->length == y->length && memcmp(x->data, y->data, x->length * sizeof(uint16_t)) == 0;
}

/* The entry of an equal string, or the free one where it belongs. */
static struct interned *probe(const struct object *string, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct interned *entry = &table[i & (capacity - 1)];
        if (!entry->string || (entry->hash == hash && are_equal(entry->string, string)))
            return entry;
    }
}

/* Into a table of which a quarter at most is full. */
static void rehash(void)
{
    struct interned *old = table;
    size_t old_capacity = capacity;
    for (capacity = 256; capacity < 4 * count;)
        capacity *= 2;
    table = vm_calloc(capacity, sizeof *table);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].string)
            *probe(old[i].string, old[i].hash) = old[i];
    }
    free(old);
}

struct object *string_intern(struct thread *thread, struct object *string)
{
    (void)thread;
    uint32_t hash = hash_of(string);
    pthread_mutex_lock(&lock);
    if (2 * count >= capacity)
        rehash();
    struct interned *entry = probe(string, hash);
    if (!entry->string) {
        *entry = (struct interned){string, hash};
        count++;
    }
    string = entry->string;
    pthread_mutex_unlock(&lock);
    return string;
}

struct object **literal_root(const struct symbol *text, struct object *string)
{
    pthread_mutex_lock(&lock);
    void **slot = map_slot(&literal_of, text, NULL);
    if (!*slot && string) {
        *slot = arena_copy(&storage, &string, sizeof string);
        list_add(&literals, *slot);
    }
    struct object **root = *slot;
    pthread_mutex_unlock(&lock);
    return root;
}

void strings_visit_roots(root_visitor *visit, void *context)
{
    for (size_t i = 0; i < literals.count; i++)
        visit(literals.items[i], context);
}

/* The strings have moved already, so the table can be rebuilt from their new addresses. */
void strings_sweep(object_forwarder *forward)
{
    size_t before = count;
    for (size_t i = 0; i < capacity; i++) {
        if (!table[i].string)
            continue;
        table[i].string = forward(table[i].string);
        count -= !table[i].string;
    }
    if (count < before)
        rehash();
}
