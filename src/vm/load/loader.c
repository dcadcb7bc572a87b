/* The two ways to a class: the "boot" rows of the table and the "classloader" rows. */
#include "load/loader.h"

#include "archive/archive.h"
#include "load/cache.h"
#include "load/parse.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/mirror.h"
#include "runtime/monitor.h"
#include "runtime/settings.h"
#include "runtime/strings.h"
#include "timing/timing.h"
#include "util/log.h"

#include <stdlib.h>

const struct class_path *app_class_path;

static const struct class_path *boot_paths[2];

void boot_loader_set_path(const struct class_path *boot, const struct class_path *rest)
{
    boot_paths[0] = boot;
    boot_paths[1] = rest;
}

/* The clock is read only for -verbose:class. */
static int64_t start_of_load(void)
{
    return vm_settings.verbose_class ? vm_uptime() : 0;
}

static void announce(struct class *class, const char *source, int64_t start)
{
    class_register(class);
    TIMING_COUNT(COUNTER_CLASSES, 1);
    if (vm_settings.verbose_class)
        vm_log_event("class,load", vm_uptime() - start, "%s source: %s",
                     class_display_name(class).text, source);
}

static struct class *lookup_boot(const struct symbol *name)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_BOOT_LOOKUP);
    return class_find_loaded(&boot_loader, name);
}

static bool read_boot_file(struct thread *thread, const struct symbol *name,
                           struct archive_file *file)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_BOOT_SUCK);
    for (size_t i = 0; i < COUNT_OF(boot_paths) && boot_paths[i]; i++) {
        struct archive_error error;
        enum archive_status status = class_path_read_class(boot_paths[i], name->text, file, &error);
        if (status == ARCHIVE_FAILED)
            return throw_error(thread, "java/lang/ClassFormatError", "%s", error.message);
        if (status == ARCHIVE_OK)
            return true;
    }
    return false;
}

static struct class *parse_boot_file(struct thread *thread, const struct symbol *name,
                                     struct archive_file *file)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_BOOT_LOAD);
    struct class *class = class_parse(thread, &boot_loader, name, file->bytes, file->size);
    free(file->bytes);
    return class;
}

/* Two threads may read the same file at once. The first to come here wins. */
static struct class *store_boot(struct thread *thread, struct class *class, const char *source,
                                int64_t start)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_BOOT_CACHE);
    struct class *stored = cache_store(thread, &boot_loader, class);
    if (stored == class)
        announce(class, source, start);
    else
        class_free(class);
    return stored;
}

static struct class *load_with_boot_loader(struct thread *thread, const struct symbol *name)
{
    struct class *class = lookup_boot(name);
    if (class)
        return class;

    RT_TIMING_ZONE(RT_TIMING_LOAD_BOOT_TOTAL);
    int64_t start = start_of_load();
    struct archive_file file;
    if (!read_boot_file(thread, name, &file))
        return NULL;
    class = parse_boot_file(thread, name, &file);
    return class ? store_boot(thread, class, file.source, start) : NULL;
}

static struct class *lookup_in_loader(const struct loader *loader, const struct symbol *name)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_CL_LOOKUP);
    return class_find_loaded(loader, name);
}

/* Fills in the receiver and the argument of loadClass(). */
static bool prepare_call(struct thread *thread, const struct loader *loader,
                         const struct symbol *name, union value *args)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_CL_PREPARE);
    args[1].ref = string_from_class_name(thread, name);
    args[0].ref = loader->object;
    return args[1].ref;
}

static struct class *run_loader(struct thread *thread, union value *args)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_CL_JAVA);
    union value mirror =
        call_virtual(thread, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", args);
    return exception_pending(thread) || !mirror.ref ? NULL : mirror_class(mirror.ref);
}

static struct class *ask_loader(struct thread *thread, struct loader *loader,
                                const struct symbol *name)
{
    union value args[2];
    if (!prepare_call(thread, loader, name, args))
        return NULL;
    struct class *class = run_loader(thread, args);
    if (!class || class->name != name || class->is_hidden || class_is_primitive(class))
        return NULL;
    RT_TIMING_ZONE(RT_TIMING_LOAD_CL_CACHE);
    return cache_store(thread, loader, class);
}

static struct class *load_with_java_loader(struct thread *thread, struct loader *loader,
                                           const struct symbol *name)
{
    struct class *class = lookup_in_loader(loader, name);
    if (class)
        return class;

    /* Loaders rely on the VM to lock them. Another thread may have loaded the class meanwhile. */
    monitor_enter(thread, loader->object);
    class = class_find_loaded(loader, name);
    if (!class)
        class = ask_loader(thread, loader, name);
    return monitor_exit(thread, loader->object) ? class : NULL;
}

static struct class *load_array(struct thread *thread, struct loader *loader,
                                const struct symbol *name)
{
    if (descriptor_skip_field(name->text) != name->text + name->length)
        return NULL;
    size_t dimensions = strspn(name->text, "[");
    const char *element = name->text + dimensions;
    struct class *class =
        *element == TYPE_REFERENCE
            ? class_try_load(thread, loader, symbol_intern(element + 1, strlen(element) - 2))
            : class_primitive((enum type_kind)element[0]);
    for (; class && dimensions > 0; dimensions--)
        class = class_array_of(thread, class);
    return class;
}

/* The compiler asks this of every name that it meets, and nothing is loaded. So it is the
 * compiler's own time, and no row of the loaders. */
static struct class *peek(const struct loader *loader, const struct symbol *name)
{
    struct class *class = class_find_loaded(loader, name);
    return !class && is_reserved_name(name) ? class_find_loaded(&boot_loader, name) : class;
}

struct class *class_try_load(struct thread *thread, struct loader *loader,
                             const struct symbol *name)
{
    if (name->text[0] == '[')
        return load_array(thread, loader, name);
    if (thread->is_peeking)
        return peek(loader, name);
    return loader == &boot_loader ? load_with_boot_loader(thread, name)
                                  : load_with_java_loader(thread, loader, name);
}

struct class *class_load(struct thread *thread, struct loader *loader, const struct symbol *name)
{
    static const char error[] = "java/lang/NoClassDefFoundError";
    struct class *class = class_try_load(thread, loader, name);
    if (class)
        return class;
    if (!exception_pending(thread))
        throw_error(thread, error, "%s", name->text);
    else if (loader != &boot_loader && exception_is(thread, "java/lang/ClassNotFoundException"))
        throw_with_cause(thread, error, name->text);
    return NULL;
}

struct class *class_load_boot(struct thread *thread, const char *name)
{
    return class_load(thread, &boot_loader, symbol_of(name));
}

struct class *class_for_name(struct thread *thread, struct loader *loader,
                             const struct symbol *name)
{
    struct class *class = class_try_load(thread, loader, name);
    if (!class && !exception_pending(thread))
        throw_error(thread, "java/lang/ClassNotFoundException", "%s",
                    display_name_of(name->text).text);
    return class;
}

static bool record_definition(struct thread *thread, struct class *class)
{
    if (class->loader != &boot_loader && is_reserved_name(class->name))
        return throw_error(thread, "java/lang/SecurityException", "Prohibited package name: %s",
                           display_name_of(class->package->text).text);
    RT_TIMING_ZONE(class->loader == &boot_loader ? RT_TIMING_LOAD_BOOT_CACHE
                                                 : RT_TIMING_LOAD_CL_CACHE);
    const struct class *stored = cache_store(thread, class->loader, class);
    if (stored && stored != class)
        throw_error(thread, "java/lang/LinkageError",
                    "a loader attempted duplicate class definition for %s.",
                    class_display_name(class).text);
    return stored == class;
}

struct class *class_define(struct thread *thread, struct loader *loader, const struct symbol *name,
                           const uint8_t *bytes, size_t size, const char *source)
{
    int64_t start = start_of_load();
    struct class *class = class_parse(thread, loader, name, bytes, size);
    if (!class)
        return NULL;
    if (!record_definition(thread, class)) {
        class_free(class);
        return NULL;
    }
    announce(class, source, start);
    return class;
}

struct class *class_define_hidden(struct thread *thread, struct class *host, const uint8_t *bytes,
                                  size_t size)
{
    int64_t start = start_of_load();
    struct class *class = class_parse(thread, host->loader, NULL, bytes, size);
    if (!class)
        return NULL;
    class->is_hidden = true;
    class->host = host;
    announce(class, host->name->text, start);
    return class;
}
