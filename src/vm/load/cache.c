#include "load/cache.h"

#include "runtime/exception.h"

/* One name in one loader. Entries that must agree form a tree, whose root speaks for them all. */
struct entry {
    struct class *class; /* This loader's answer, once it has given one. */
    struct entry *parent;
    struct class *agreed; /* In a root: the answer that any entry of the tree has given. */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map entries;
static struct arena storage;

/* The caller holds the lock, here and in root_of(). */
static struct entry *entry_of(const struct loader *loader, const struct symbol *name)
{
    void **slot = map_slot(&entries, name, loader);
    if (!*slot)
        *slot = ARENA_NEW(&storage, struct entry, 1);
    return *slot;
}

static struct entry *root_of(struct entry *entry)
{
    for (; entry->parent; entry = entry->parent) {
        if (entry->parent->parent)
            entry->parent = entry->parent->parent;
    }
    return entry;
}

static bool throw_violation(struct thread *thread, const struct symbol *name)
{
    return throw_error(thread, "java/lang/LinkageError",
                       "loader constraint violation: two class loaders that share the type %s have "
                       "different Class objects for it",
                       display_name_of(name->text).text);
}

struct class *class_find_loaded(const struct loader *loader, const struct symbol *name)
{
    pthread_mutex_lock(&lock);
    const struct entry *entry = map_get(&entries, name, loader);
    struct class *class = entry ? entry->class : NULL;
    pthread_mutex_unlock(&lock);
    return class;
}

struct class *cache_store(struct thread *thread, struct loader *loader, struct class *class)
{
    pthread_mutex_lock(&lock);
    struct entry *entry = entry_of(loader, class->name);
    struct entry *root = root_of(entry);
    if (!root->agreed || root->agreed == class)
        entry->class = root->agreed = class;
    struct class *stored = entry->class;
    pthread_mutex_unlock(&lock);
    if (!stored)
        throw_violation(thread, class->name);
    return stored;
}

static bool constrain(const struct symbol *name, struct loader *first, struct loader *second)
{
    pthread_mutex_lock(&lock);
    struct entry *a = root_of(entry_of(first, name));
    struct entry *b = root_of(entry_of(second, name));
    bool agrees = !a->agreed || !b->agreed || a->agreed == b->agreed;
    if (agrees && a != b) {
        a->parent = b;
        b->agreed = b->agreed ? b->agreed : a->agreed;
    }
    pthread_mutex_unlock(&lock);
    return agrees;
}

/* The class that a type names, or that of its elements. NULL if that is a primitive type. */
static const struct symbol *element_name(const struct type *type)
{
    if (!type->class_ref)
        return NULL;
    const struct symbol *name = type->class_ref->name;
    size_t dimensions = strspn(name->text, "[");
    if (dimensions == 0)
        return name;
    if (name->text[dimensions] != TYPE_REFERENCE)
        return NULL;
    return symbol_intern(name->text + dimensions + 1, name->length - dimensions - 2);
}

bool cache_constrain_type(struct thread *thread, const struct type *type, struct loader *first,
                          struct loader *second)
{
    const struct symbol *name = first == second ? NULL : element_name(type);
    /* No two loaders can differ on a name that only the boot loader may define. */
    if (!name || is_reserved_name(name))
        return true;
    return constrain(name, first, second) || throw_violation(thread, name);
}

bool cache_constrain_method(struct thread *thread, const struct method_type *type,
                            struct loader *first, struct loader *second)
{
    for (unsigned i = 0; i < type->parameter_count; i++) {
        if (!cache_constrain_type(thread, &type->parameters[i], first, second))
            return false;
    }
    return cache_constrain_type(thread, &type->result, first, second);
}
