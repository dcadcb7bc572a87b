#include "util/symbol.h"

#include "util/arena.h"
#include "util/memory.h"

#include <pthread.h>
#include <stdlib.h>

#define FIRST_CAPACITY 4096

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena storage;
static const struct symbol **table;
static size_t capacity;
static size_t count;

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

static uint32_t hash_text(const char *text, size_t length)
{
    uint64_t hash = length;
    uint64_t word;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (uint8_t)*text++;
    return (uint32_t)mix(mix(hash, word), 0);
}

static const struct symbol **probe(uint32_t hash, const char *text, size_t length)
{
    for (size_t i = hash;; i++) {
        const struct symbol **place = &table[i & (capacity - 1)];
        const struct symbol *symbol = *place;
        if (!symbol || (symbol->hash == hash && symbol->length == length &&
                        memcmp(symbol->text, text, length) == 0))
            return place;
    }
}

static void grow(void)
{
    const struct symbol **old = table;
    size_t old_capacity = capacity;
    capacity = capacity ? capacity * 2 : FIRST_CAPACITY;
    table = vm_calloc(capacity, sizeof *table);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i])
            *probe(old[i]->hash, old[i]->text, old[i]->length) = old[i];
    }
    free(old);
}

static const struct symbol *new_symbol(uint32_t hash, const char *text, size_t length)
{
    struct symbol *symbol = arena_alloc(&storage, sizeof *symbol + length + 1);
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    count++;
    return symbol;
}

const struct symbol *symbol_intern(const char *text, size_t length)
{
    uint32_t hash = hash_text(text, length);
    pthread_mutex_lock(&lock);
    if (count * 2 >= capacity)
        grow();
    const struct symbol **place = probe(hash, text, length);
    if (!*place)
        *place = new_symbol(hash, text, length);
    const struct symbol *symbol = *place;
    pthread_mutex_unlock(&lock);
    return symbol;
}

const struct symbol *symbol_of(const char *text)
{
    return symbol_intern(text, strlen(text));
}
