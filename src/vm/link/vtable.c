/* Virtual methods: which override which (JVMS 5.4.5), and the table that dispatches them. Methods
 * of interfaces never get a slot here; they are always called through an interface table. */
#include "classfile/opcodes.h"
#include "jit/jit.h"
#include "link/linking.h"
#include "load/cache.h"
#include "runtime/exception.h"

#include <sys/mman.h>

#define VTABLE_CHUNK ((size_t)256 << 10)

static const struct vtable *inherited_vtable(const struct class *class)
{
    static const struct vtable none;
    return class->super && !class_is_interface(class) ? class->super->vtable : &none;
}

static struct method *overrider_of(const struct class *class, const struct method *inherited)
{
    struct method *own = class_declared_method(class, inherited->name, inherited->descriptor);
    bool is_visible = (inherited->flags & (ACC_PUBLIC | ACC_PROTECTED)) ||
                      class_same_package(class, inherited->owner);
    return own && is_visible && method_is_virtual(own) ? own : NULL;
}

static bool check_override(struct thread *thread, const struct method *own,
                           const struct method *inherited)
{
    if (inherited->flags & ACC_FINAL)
        return throw_error(
            thread, "java/lang/IncompatibleClassChangeError",
            "class %s overrides final method %s.%s%s", class_display_name(own->owner).text,
            class_display_name(inherited->owner).text, own->name->text, own->descriptor->text);
    return cache_constrain_method(thread, own->type, own->owner->loader, inherited->owner->loader);
}

bool compute_vtable_length(struct linkage *linkage)
{
    struct class *class = linkage->class;
    const struct vtable *inherited = inherited_vtable(class);
    linkage->overriders = ARENA_NEW(&linkage->scratch, struct method *, inherited->method_count);
    for (unsigned i = 0; i < class->method_count; i++)
        class->methods[i].dispatch_index = -1;

    for (uint32_t slot = 0; slot < inherited->method_count; slot++) {
        struct method *own = overrider_of(class, inherited->methods[slot]);
        if (!own)
            continue;
        if (!check_override(linkage->thread, own, inherited->methods[slot]))
            return false;
        linkage->overriders[slot] = own;
        own->dispatch_index = (int32_t)slot;
    }

    linkage->vtable_length = inherited->method_count;
    for (unsigned i = 0; i < class->method_count; i++) {
        struct method *method = &class->methods[i];
        if (method->dispatch_index < 0 && method_is_virtual(method))
            method->dispatch_index = class_is_interface(class) ? i : linkage->vtable_length++;
    }
    return true;
}

/* From the lowest 2 GiB, so that an object's header can hold the address in 32 bits. */
static struct vtable *allocate_vtable(uint32_t length)
{
    static char *next;
    static size_t room;
    size_t size = sizeof(struct vtable) + length * sizeof(struct method *);
    if (size > room) {
        room = align_up(size, VTABLE_CHUNK);
        next = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1,
                    0);
        if (next == MAP_FAILED)
            vm_fatal("there is no room left for the method tables of more classes");
    }
    room -= size;
    next += size;
    return (struct vtable *)(next - size);
}

bool fill_vtable(struct linkage *linkage)
{
    struct class *class = linkage->class;
    const struct vtable *inherited = inherited_vtable(class);
    struct vtable *vtable = allocate_vtable(linkage->vtable_length);
    vtable->class = class;
    vtable->method_count = linkage->vtable_length;
    for (uint32_t slot = 0; slot < inherited->method_count; slot++) {
        struct method *own = linkage->overriders[slot];
        vtable->methods[slot] = own ? own : inherited->methods[slot];
    }
    const void *first_entry = jit_initial_entry();
    for (unsigned i = 0; i < class->method_count; i++) {
        struct method *method = &class->methods[i];
        atomic_init(&method->entry, first_entry);
        if (method->dispatch_index >= 0 && !class_is_interface(class))
            vtable->methods[method->dispatch_index] = method;
    }
    class->vtable = vtable;
    return true;
}

/* An empty finalize(), such as Object's, is as good as none. */
bool set_finalizer(struct linkage *linkage)
{
    struct class *class = linkage->class;
    const struct method *own =
        class_declared_method(class, symbol_of("finalize"), symbol_of("()V"));
    if (own && method_is_virtual(own))
        class->vtable->has_finalizer = !own->code || own->code[0] != OP_RETURN;
    else
        class->vtable->has_finalizer = inherited_vtable(class)->has_finalizer;
    return true;
}

/* A class's index among its ancestors is its depth. Unlike a numbering of the whole tree, that
 * never changes, so linking takes constant time and compiled code can rely on it. */
bool set_subclass_indices(struct linkage *linkage)
{
    struct class *class = linkage->class;
    struct vtable *vtable = class->vtable;
    if (class->super)
        memcpy(vtable->display, class->super->vtable->display, sizeof vtable->display);
    if (class->depth < DISPLAY_LENGTH)
        vtable->display[class->depth] = class;
    return true;
}
