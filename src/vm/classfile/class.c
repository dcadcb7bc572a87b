#include "classfile/class.h"

#include "util/memory.h"

#include <stdlib.h>

struct class *class_new(struct loader *loader)
{
    struct class *class = vm_calloc(1, sizeof *class);
    class->loader = loader;
    class->kind = TYPE_REFERENCE;
    return class;
}

void class_set_name(struct class *class, const struct symbol *name)
{
    const char *slash = strrchr(name->text, '/');
    class->name = name;
    class->package = symbol_intern(name->text, slash ? (size_t)(slash - name->text) : 0);
}

void class_free(struct class *class)
{
    map_free(&class->member_index);
    arena_free(&class->arena);
    free(class);
}

/* Fields and methods share the index. Only a method's descriptor starts with a parenthesis. */
static bool names_method(const struct symbol *descriptor)
{
    return descriptor->text[0] == '(';
}

struct field *class_declared_field(const struct class *class, const struct symbol *name,
                                   const struct symbol *descriptor)
{
    if (class->member_index.count)
        return names_method(descriptor) ? NULL : map_get(&class->member_index, name, descriptor);
    for (unsigned i = 0; i < class->field_count; i++) {
        if (class->fields[i].name == name && class->fields[i].descriptor == descriptor)
            return &class->fields[i];
    }
    return NULL;
}

struct method *class_declared_method(const struct class *class, const struct symbol *name,
                                     const struct symbol *descriptor)
{
    if (class->member_index.count)
        return names_method(descriptor) ? map_get(&class->member_index, name, descriptor) : NULL;
    for (unsigned i = 0; i < class->method_count; i++) {
        if (class->methods[i].name == name && class->methods[i].descriptor == descriptor)
            return &class->methods[i];
    }
    return NULL;
}

static void add_direct_interfaces(const struct class *class, struct list *interfaces,
                                  struct map *seen)
{
    for (unsigned i = 0; i < class->interface_count; i++) {
        void **slot = map_slot(seen, class->interfaces[i], NULL);
        if (!*slot)
            list_add(interfaces, *slot = class->interfaces[i]);
    }
}

void class_list_interfaces(const struct class *class, bool inherited, struct list *interfaces)
{
    struct map seen = {0};
    for (size_t done = 0; class; class = inherited ? class->super : NULL) {
        add_direct_interfaces(class, interfaces, &seen);
        for (; done < interfaces->count; done++)
            add_direct_interfaces(interfaces->items[done], interfaces, &seen);
    }
    map_free(&seen);
}

bool class_is_subclass(const struct class *class, const struct class *ancestor)
{
    if (ancestor->depth < DISPLAY_LENGTH && class_is_linked(class))
        return class->vtable->display[ancestor->depth] == ancestor;
    while (class->depth > ancestor->depth)
        class = class->super;
    return class == ancestor;
}

static bool implements_before_linking(const struct class *class, const struct class *interface)
{
    struct list interfaces = {0};
    class_list_interfaces(class, true, &interfaces);
    bool found = false;
    for (size_t i = 0; i < interfaces.count && !found; i++)
        found = interfaces.items[i] == interface;
    list_free(&interfaces);
    return found;
}

static bool implements(const struct class *class, const struct class *interface)
{
    if (!class_is_linked(class))
        return implements_before_linking(class, interface);
    for (const struct itable_entry *entry = class->vtable->itable; entry->interface; entry++) {
        if (entry->interface == interface)
            return true;
    }
    return false;
}

bool class_is_subtype(const struct class *class, const struct class *target)
{
    while (class_is_array(class) && class_is_array(target)) {
        class = class->component;
        target = target->component;
    }
    if (class == target)
        return true;
    return class_is_interface(target) ? implements(class, target)
                                      : class_is_subclass(class, target);
}

int method_line(const struct method *method, uint32_t offset)
{
    const struct line_number *best = NULL;
    for (uint32_t i = 0; i < method->line_count; i++) {
        const struct line_number *entry = &method->lines[i];
        if (entry->start == offset)
            return entry->line;
        if (entry->start < offset && (!best || entry->start >= best->start))
            best = entry;
    }
    return best ? best->line : -1;
}
