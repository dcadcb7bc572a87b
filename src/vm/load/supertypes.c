#include "load/supertypes.h"

#include "load/loader.h"
#include "runtime/exception.h"

/* A class that waits for its supertypes. Meeting it again on the way means a cycle. */
struct loading {
    const struct class *class;
    struct loading *outer;
};

static bool is_being_loaded(const struct thread *thread, const struct class *class)
{
    for (const struct loading *loading = thread->loading; loading; loading = loading->outer) {
        if (loading->class->name == class->name && loading->class->loader == class->loader)
            return true;
    }
    return false;
}

static bool permits(const struct class *sealed, const struct class *class)
{
    const struct class_ref_list *permitted = &sealed->permitted_subclasses;
    if (!permitted->refs)
        return true;
    bool is_visible = (class->flags & ACC_PUBLIC) || class->package == sealed->package;
    for (unsigned i = 0; i < permitted->count; i++) {
        if (permitted->refs[i]->name == class->name)
            return is_visible && class->loader == sealed->loader;
    }
    return false;
}

/* What is wrong with this supertype, as the words between the two names; or NULL. */
static const char *incompatibility(const struct class *class, const struct class *supertype,
                                   bool as_interface)
{
    if (as_interface && !class_is_interface(supertype))
        return "can not implement a class that is not an interface,";
    if (!as_interface && class_is_interface(supertype))
        return "can not have as super class the interface";
    if (!as_interface && (supertype->flags & ACC_FINAL))
        return "cannot inherit from final class";
    if (!permits(supertype, class))
        return as_interface ? "cannot implement sealed interface"
                            : "cannot inherit from sealed class";
    return NULL;
}

static struct class *load_supertype(struct thread *thread, const struct class *class,
                                    const struct symbol *name, bool as_interface)
{
    struct class *supertype = class_load(thread, class->loader, name);
    if (!supertype)
        return NULL;
    const char *problem = incompatibility(class, supertype, as_interface);
    if (problem) {
        throw_error(thread, "java/lang/IncompatibleClassChangeError", "class %s %s %s",
                    class_display_name(class).text, problem, class_display_name(supertype).text);
        return NULL;
    }
    if (!(supertype->flags & ACC_PUBLIC) && !class_same_package(class, supertype)) {
        throw_error(thread, "java/lang/IllegalAccessError", "class %s cannot access its %s %s",
                    class_display_name(class).text, as_interface ? "superinterface" : "superclass",
                    class_display_name(supertype).text);
        return NULL;
    }
    return supertype;
}

static bool load_each(struct thread *thread, struct class *class, const struct symbol *super,
                      const struct symbol *const *interfaces)
{
    class->interfaces = ARENA_NEW(&class->arena, struct class *, class->interface_count);
    for (unsigned i = 0; i < class->interface_count; i++) {
        class->interfaces[i] = load_supertype(thread, class, interfaces[i], true);
        if (!class->interfaces[i])
            return false;
    }
    if (!super)
        return true;
    class->super = load_supertype(thread, class, super, false);
    if (!class->super)
        return false;
    class->depth = class->super->depth + 1;
    return true;
}

bool load_supertypes(struct thread *thread, struct class *class, const struct symbol *super,
                     const struct symbol *const *interfaces)
{
    if (is_being_loaded(thread, class))
        return throw_error(thread, "java/lang/ClassCircularityError", "%s", class->name->text);
    if (!thread_check_stack(thread))
        return false;
    struct loading loading = {class, thread->loading};
    thread->loading = &loading;
    bool loaded = load_each(thread, class, super, interfaces);
    thread->loading = loading.outer;
    return loaded;
}
