/* The natives of Class and ClassLoader. */
#include "archive/archive.h"
#include "gc/alloc.h"
#include "jit/jit.h"
#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"
#include "native/tables.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/mirror.h"
#include "runtime/settings.h"
#include "runtime/strings.h"

#include <stdlib.h>

#define CLASS "Ljava/lang/Class;"

static union value mirror_or_null(struct thread *thread, struct class *class)
{
    return REF_VALUE(class ? class_mirror(thread, class) : NULL);
}

static union value is_instance(struct thread *thread, union value *args)
{
    (void)thread;
    return INT_VALUE(args[1].ref &&
                     class_is_subtype(object_class(args[1].ref), mirror_class(args[0].ref)));
}

static union value is_assignable_from(struct thread *thread, union value *args)
{
    if (!args[1].ref)
        return INT_VALUE(throw_null_pointer(thread));
    return INT_VALUE(class_is_subtype(mirror_class(args[1].ref), mirror_class(args[0].ref)));
}

static union value is_interface(struct thread *thread, union value *args)
{
    (void)thread;
    return INT_VALUE(class_is_interface(mirror_class(args[0].ref)));
}

static union value is_array(struct thread *thread, union value *args)
{
    (void)thread;
    return INT_VALUE(class_is_array(mirror_class(args[0].ref)));
}

static union value is_primitive(struct thread *thread, union value *args)
{
    (void)thread;
    return INT_VALUE(class_is_primitive(mirror_class(args[0].ref)));
}

static union value get_superclass(struct thread *thread, union value *args)
{
    const struct class *class = mirror_class(args[0].ref);
    return mirror_or_null(thread, class_is_interface(class) ? NULL : class->super);
}

static union value get_interfaces(struct thread *thread, union value *args)
{
    const struct class *class = mirror_class(args[0].ref);
    struct array *mirrors = array_new_of(thread, known.class, class->interface_count);
    PROTECT(thread, mirrors);
    for (unsigned i = 0; mirrors && i < class->interface_count; i++) {
        struct object *mirror = class_mirror(thread, class->interfaces[i]);
        if (!mirror)
            return VOID_VALUE;
        ARRAY_ELEMENTS(mirrors, struct object *)[i] = mirror;
    }
    return REF_VALUE(mirrors);
}

static union value get_component_type(struct thread *thread, union value *args)
{
    return mirror_or_null(thread, mirror_class(args[0].ref)->component);
}

static int32_t modifiers_of(const struct class *class)
{
    if (class_is_array(class))
        return (modifiers_of(class->component) & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) |
               ACC_ABSTRACT | ACC_FINAL;
    return (class->inner ? class->inner->flags : class->flags) & ~(ACC_SUPER | ACC_MODULE);
}

static union value get_modifiers(struct thread *thread, union value *args)
{
    (void)thread;
    return INT_VALUE(modifiers_of(mirror_class(args[0].ref)));
}

static union value get_declaring_class(struct thread *thread, union value *args)
{
    const struct inner_class *inner = mirror_class(args[0].ref)->inner;
    return mirror_or_null(thread,
                          inner && inner->outer ? resolve_class(thread, inner->outer) : NULL);
}

static union value get_name(struct thread *thread, union value *args)
{
    return REF_VALUE(string_from_class_name(thread, mirror_class(args[0].ref)->name));
}

static union value inner_name(struct thread *thread, union value *args)
{
    const struct inner_class *inner = mirror_class(args[0].ref)->inner;
    if (!inner)
        return REF_VALUE(NULL);
    return REF_VALUE(string_from_utf8(thread, inner->simple_name ? inner->simple_name->text : ""));
}

static union value desired_assertion_status(struct thread *thread, union value *args)
{
    (void)thread;
    const struct class *class = mirror_class(args[0].ref);
    return INT_VALUE(settings_assertions_on(&vm_settings, class_display_name(class).text,
                                            class->loader == &boot_loader));
}

static union value get_primitive_class(struct thread *thread, union value *args)
{
    const struct symbol *name = string_to_symbol(args[0].ref);
    for (const char *kind = "ZBCSIJFDV"; *kind; kind++) {
        struct class *class = class_primitive((enum type_kind)kind[0]);
        if (class->name == name)
            return mirror_or_null(thread, class);
    }
    return REF_VALUE(NULL);
}

static union value for_name(struct thread *thread, union value *args)
{
    struct class *class =
        class_try_load(thread, loader_of(args[2].ref), string_to_class_name(args[0].ref));
    if (class && args[1].i && !class_initialize(thread, class))
        return VOID_VALUE;
    return mirror_or_null(thread, class);
}

static bool find_caller(struct method *method, int offset, void *context)
{
    (void)offset;
    *(const struct class **)context = method->owner;
    return method->owner == known.class;
}

static union value caller_loader(struct thread *thread, union value *args)
{
    (void)args;
    const struct class *caller = known.class;
    jit_visit_frames(thread, find_caller, &caller);
    return REF_VALUE(caller->loader->object);
}

static union value find_bootstrap_class(struct thread *thread, union value *args)
{
    return mirror_or_null(thread,
                          class_try_load(thread, &boot_loader, string_to_class_name(args[0].ref)));
}

static union value find_loaded_class(struct thread *thread, union value *args)
{
    return mirror_or_null(
        thread, class_find_loaded(loader_of(args[0].ref), string_to_class_name(args[1].ref)));
}

/* Where this thread's last resource came from. The application loader defines a class right after
 * it has read it. */
static _Thread_local const char *last_source;

static union value define_class(struct thread *thread, union value *args)
{
    const struct class *definer = object_class(args[0].ref);
    struct display_name definer_name = class_display_name(definer);
    const char *source =
        definer->loader == &boot_loader && last_source ? last_source : definer_name.text;

    /* The array may move while the supertypes are loaded. */
    size_t size = (size_t)args[4].i;
    uint8_t *bytes = memcpy(vm_realloc(NULL, size, 1), args[2].array->data + args[3].i, size);
    const struct symbol *name = args[1].ref ? string_to_class_name(args[1].ref) : NULL;
    struct class *class = class_define(thread, loader_of(args[0].ref), name, bytes, size, source);
    free(bytes);
    return mirror_or_null(thread, class);
}

static union value read_resource(struct thread *thread, union value *args)
{
    char *name = string_to_utf8(args[0].ref);
    struct archive_file file;
    struct archive_error error;
    enum archive_status status = class_path_read(app_class_path, name, &file, &error);
    free(name);
    if (status == ARCHIVE_FAILED)
        throw_error(thread, "java/lang/ClassFormatError", "%s", error.message);
    if (status != ARCHIVE_OK)
        return REF_VALUE(NULL);
    last_source = file.source;
    struct array *bytes = array_new_primitive(thread, TYPE_BYTE, (int32_t)file.size);
    if (bytes)
        memcpy(bytes->data, file.bytes, file.size);
    free(file.bytes);
    return REF_VALUE(bytes);
}

const struct native class_natives[] = {
    {"java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z", is_instance},
    {"java/lang/Class", "isAssignableFrom", "(" CLASS ")Z", is_assignable_from},
    {"java/lang/Class", "isInterface", "()Z", is_interface},
    {"java/lang/Class", "isArray", "()Z", is_array},
    {"java/lang/Class", "isPrimitive", "()Z", is_primitive},
    {"java/lang/Class", "getSuperclass", "()" CLASS, get_superclass},
    {"java/lang/Class", "getInterfaces", "()[" CLASS, get_interfaces},
    {"java/lang/Class", "getComponentType", "()" CLASS, get_component_type},
    {"java/lang/Class", "getModifiers", "()I", get_modifiers},
    {"java/lang/Class", "getDeclaringClass", "()" CLASS, get_declaring_class},
    {"java/lang/Class", "getName0", "()" STRING, get_name},
    {"java/lang/Class", "innerName", "()" STRING, inner_name},
    {"java/lang/Class", "desiredAssertionStatus", "()Z", desired_assertion_status},
    {"java/lang/Class", "getPrimitiveClass", "(" STRING ")" CLASS, get_primitive_class},
    {"java/lang/Class", "forName0", "(" STRING "ZLjava/lang/ClassLoader;)" CLASS, for_name},
    {"java/lang/Class", "callerLoader", "()Ljava/lang/ClassLoader;", caller_loader},
    {"java/lang/ClassLoader", "findBootstrapClass", "(" STRING ")" CLASS, find_bootstrap_class},
    {"java/lang/ClassLoader", "findLoadedClass0", "(" STRING ")" CLASS, find_loaded_class},
    {"java/lang/ClassLoader", "defineClass0", "(" STRING "[BII)" CLASS, define_class},
    {"java/lang/AppClassLoader", "readResource", "(" STRING ")[B", read_resource},
    {0},
};
