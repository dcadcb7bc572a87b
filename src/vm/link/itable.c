/* What each method of each interface means in a class (JVMS 5.4.6). */
#include "jit/jit.h"
#include "link/linking.h"
#include "load/cache.h"
#include "runtime/exception.h"
#include "runtime/native.h"

static bool is_overridden_among(const struct list *candidates, const struct method *method)
{
    for (size_t i = 0; i < candidates->count; i++) {
        const struct method *other = candidates->items[i];
        if (other != method && class_is_subtype(other->owner, method->owner))
            return true;
    }
    return false;
}

struct method *most_specific_method(const struct list *interfaces, const struct symbol *name,
                                    const struct symbol *descriptor, bool *is_ambiguous)
{
    struct list candidates = {0};
    for (size_t i = 0; i < interfaces->count; i++) {
        struct method *method = class_declared_method(interfaces->items[i], name, descriptor);
        if (method && method_is_virtual(method))
            list_add(&candidates, method);
    }
    struct method *best = NULL;
    *is_ambiguous = false;
    for (size_t i = 0; i < candidates.count; i++) {
        struct method *method = candidates.items[i];
        if (is_overridden_among(&candidates, method))
            continue;
        if (!best || (best->flags & ACC_ABSTRACT))
            best = method;
        else if (!(method->flags & ACC_ABSTRACT))
            *is_ambiguous = true;
    }
    list_free(&candidates);
    return best;
}

static union value throw_conflict(struct thread *thread, union value *args)
{
    throw_error(thread, "java/lang/IncompatibleClassChangeError",
                "Conflicting default methods in class %s",
                class_display_name(object_class(args[0].ref)).text);
    return VOID_VALUE;
}

static union value throw_not_public(struct thread *thread, union value *args)
{
    throw_error(thread, "java/lang/IllegalAccessError",
                "class %s implements a method of an interface with one that is not public",
                class_display_name(object_class(args[0].ref)).text);
    return VOID_VALUE;
}

/* A stand-in for `declared`, since such an error belongs to the call and not to linking. */
static struct method *failing_method(struct class *class, const struct method *declared,
                                     native_function *fail)
{
    struct method *method = ARENA_NEW(&class->arena, struct method, 1);
    method->owner = declared->owner;
    method->name = declared->name;
    method->descriptor = declared->descriptor;
    method->type = declared->type;
    method->flags = ACC_PUBLIC | ACC_NATIVE | ACC_SYNTHETIC;
    method->dispatch_index = declared->dispatch_index;
    atomic_init(&method->native, fail);
    atomic_init(&method->entry, jit_initial_entry());
    return method;
}

static struct method *declared_implementation(const struct class *class,
                                              const struct method *declared)
{
    struct method *method = class_declared_method(class, declared->name, declared->descriptor);
    return method && method_is_virtual(method) ? method : NULL;
}

/* `inherited` is what the superclass selected, or NULL if it lacks the interface. */
static struct method *select_method(struct linkage *linkage, const struct method *declared,
                                    struct method *inherited)
{
    struct class *class = linkage->class;
    struct method *method = declared_implementation(class, declared);
    /* Only a new interface can bring a more specific default method. */
    if (!method && inherited &&
        (class->interface_count == 0 || !class_is_interface(inherited->owner)))
        return inherited;
    for (const struct class *super = class->super; super && !method; super = super->super)
        method = declared_implementation(super, declared);
    if (method)
        return method->flags & ACC_PUBLIC ? method
                                          : failing_method(class, declared, throw_not_public);

    bool is_ambiguous;
    method = most_specific_method(&linkage->interfaces, declared->name, declared->descriptor,
                                  &is_ambiguous);
    return is_ambiguous ? failing_method(class, declared, throw_conflict) : method;
}

static struct method **inherited_methods(const struct class *class, const struct class *interface)
{
    const struct itable_entry *entry = class->super->vtable->itable;
    while (entry->interface && entry->interface != interface)
        entry++;
    return entry->methods;
}

static bool select_methods(struct linkage *linkage, const struct class *interface,
                           struct method **selected)
{
    struct method **inherited = inherited_methods(linkage->class, interface);
    for (unsigned i = 0; i < interface->method_count; i++) {
        const struct method *declared = &interface->methods[i];
        if (declared->dispatch_index < 0)
            continue;
        selected[i] = select_method(linkage, declared, inherited ? inherited[i] : NULL);
        if (!cache_constrain_method(linkage->thread, declared->type, interface->loader,
                                    selected[i]->owner->loader))
            return false;
    }
    return true;
}

static void list_all_interfaces(const struct class *class, struct list *interfaces)
{
    class_list_interfaces(class, false, interfaces);
    if (!class->super)
        return;
    size_t own_count = interfaces->count;
    for (const struct itable_entry *entry = class->super->vtable->itable; entry->interface;
         entry++) {
        size_t i = 0;
        while (i < own_count && interfaces->items[i] != entry->interface)
            i++;
        if (i == own_count)
            list_add(interfaces, (void *)entry->interface);
    }
}

/* Finds the code for each abstract or default method that the class takes on. */
bool handle_abstract_methods(struct linkage *linkage)
{
    const struct list *interfaces = &linkage->interfaces;
    list_all_interfaces(linkage->class, &linkage->interfaces);
    if (class_is_interface(linkage->class))
        return true;
    linkage->selected = ARENA_NEW(&linkage->scratch, struct method **, interfaces->count);
    for (size_t i = 0; i < interfaces->count; i++) {
        const struct class *interface = interfaces->items[i];
        linkage->selected[i] =
            ARENA_NEW(&linkage->scratch, struct method *, interface->method_count);
        if (!select_methods(linkage, interface, linkage->selected[i]))
            return false;
    }
    return true;
}

bool compute_itable(struct linkage *linkage)
{
    size_t count = linkage->interfaces.count;
    linkage->itable = ARENA_NEW(&linkage->class->arena, struct itable_entry, count + 1);
    for (size_t i = 0; i < count; i++)
        linkage->itable[i].interface = linkage->interfaces.items[i];
    return true;
}

/* A class shares each list of methods in which it does not differ from its superclass. */
bool fill_itable(struct linkage *linkage)
{
    struct class *class = linkage->class;
    class->vtable->itable = linkage->itable;
    for (size_t i = 0; linkage->selected && i < linkage->interfaces.count; i++) {
        struct itable_entry *entry = &linkage->itable[i];
        size_t size = entry->interface->method_count * sizeof(struct method *);
        entry->methods = inherited_methods(class, entry->interface);
        if (!entry->methods || memcmp(entry->methods, linkage->selected[i], size) != 0)
            entry->methods = arena_copy(&class->arena, linkage->selected[i], size);
    }
    return true;
}
