/* Finding and defining classes (JVMS 5.3). Names have slashes; arrays are named by descriptor.
 *
 * Loading may run a Java class loader, so call it holding no lock. A class comes back loaded but
 * perhaps not linked. On failure the result is NULL, with an exception pending. */
#ifndef VM_LOAD_LOADER_H
#define VM_LOAD_LOADER_H

#include "classfile/class.h"

struct class_path;

/* The VM's side of a class loader. It lives for ever. */
struct loader {
    struct object *object; /* The java.lang.ClassLoader; NULL in the boot loader. */
    struct loader *next;
};

extern struct loader boot_loader;

/* What the application loader reads. */
extern const struct class_path *app_class_path;

/* The loader of a java.lang.ClassLoader, or the boot loader for NULL. */
struct loader *loader_of(struct object *object);

/* Whether only the boot loader may define a class of this name. */
static inline bool is_reserved_name(const struct symbol *name)
{
    return strncmp(name->text, "java/", strlen("java/")) == 0;
}

/* The boot loader searches `boot`, and then `rest` unless that is NULL, as under CompileAll. */
void boot_loader_set_path(const struct class_path *boot, const struct class_path *rest);

/* Throws NoClassDefFoundError, whose message is the name, if there is no such class. */
struct class *class_load(struct thread *thread, struct loader *loader, const struct symbol *name);
struct class *class_load_boot(struct thread *thread, const char *name);

/* The same, but lets a Java loader's ClassNotFoundException through, and throws one for the boot
 * loader: what Class.forName() wants. */
struct class *class_for_name(struct thread *thread, struct loader *loader,
                             const struct symbol *name);

/* The same, but when there is just no such class the VM itself throws nothing. */
struct class *class_try_load(struct thread *thread, struct loader *loader,
                             const struct symbol *name);

/* What the loader has answered for this name before, or NULL. It neither loads nor throws. */
struct class *class_find_loaded(const struct loader *loader, const struct symbol *name);

/* Parses a class file and records the class. `name` may be NULL to take the file's word for it;
 * `source` is for -verbose:class. The bytes lie outside the Java heap, and are not kept. */
struct class *class_define(struct thread *thread, struct loader *loader, const struct symbol *name,
                           const uint8_t *bytes, size_t size, const char *source);

/* Defines a class that no name finds, with the loader and the private access of `host`. */
struct class *class_define_hidden(struct thread *thread, struct class *host, const uint8_t *bytes,
                                  size_t size);

struct class *class_array_of(struct thread *thread, struct class *component);

/* The class of `int` for TYPE_INT, and so on. It cannot fail. */
struct class *class_primitive(enum type_kind kind);

/* Makes a new class's mirror and static fields roots of the collector. */
void class_register(struct class *class);
void classes_visit_roots(root_visitor *visit, void *context);

#endif
