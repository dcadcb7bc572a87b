/* The classes that have no class file: arrays and primitive types. */
#include "load/loader.h"

#include "runtime/exception.h"
#include "timing/timing.h"

#include <stdlib.h>

static const char primitive_kinds[] = "ZBCSIJFDV";
static struct class *primitives[sizeof primitive_kinds - 1];

static void create_primitives(void)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        struct class *class = class_new(&boot_loader);
        class->kind = (enum type_kind)primitive_kinds[i];
        class->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
        class_set_name(class, symbol_of(type_keyword(class->kind)));
        class_register(class);
        primitives[i] = class;
    }
}

struct class *class_primitive(enum type_kind kind)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_primitives);
    return primitives[strchr(primitive_kinds, (int)kind) - primitive_kinds];
}

static const struct symbol *array_name(const struct class *component)
{
    char *text = class_is_primitive(component) ? vm_format("[%c", component->kind)
                 : class_is_array(component)   ? vm_format("[%s", component->name->text)
                                               : vm_format("[L%s;", component->name->text);
    const struct symbol *name = symbol_of(text);
    free(text);
    return name;
}

static bool load_array_supertypes(struct thread *thread, struct class *array)
{
    static const char *const interfaces[] = {"java/lang/Cloneable", "java/io/Serializable"};
    array->interface_count = COUNT_OF(interfaces);
    array->interfaces = ARENA_NEW(&array->arena, struct class *, COUNT_OF(interfaces));
    for (size_t i = 0; i < COUNT_OF(interfaces); i++) {
        array->interfaces[i] = class_load_boot(thread, interfaces[i]);
        if (!array->interfaces[i])
            return false;
    }
    array->depth = 1;
    array->super = class_load_boot(thread, "java/lang/Object");
    return array->super;
}

static struct class *create_array_class(struct thread *thread, struct class *component)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_BOOT_ARRAY);
    struct class *array = class_new(component->loader);
    array->name = array_name(component);
    array->package = component->package;
    array->component = component;
    array->flags = (component->flags & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;

    struct class *earlier = NULL;
    if (!load_array_supertypes(thread, array) ||
        !atomic_compare_exchange_strong(&component->array_class, &earlier, array)) {
        class_free(array);
        return earlier;
    }
    class_register(array);
    return array;
}

struct class *class_array_of(struct thread *thread, struct class *component)
{
    struct class *array = component->array_class;
    if (array)
        return array;
    if (component->kind == TYPE_VOID ||
        strspn(component->name->text, "[") >= MAX_ARRAY_DIMENSIONS) {
        throw_error(thread, "java/lang/IllegalArgumentException", NULL);
        return NULL;
    }
    return create_array_class(thread, component);
}
