#include "launcher/bootstrap.h"

#include "link/linker.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "runtime/known.h"

static const struct {
    struct class **class;
    const char *name;
} classes[] = {
    {&known.char_array, "[C"},           {&known.string, "java/lang/String"},
    {&known.class, "java/lang/Class"},   {&known.throwable, "java/lang/Throwable"},
    {&known.thread, "java/lang/Thread"}, {&known.class_loader, "java/lang/ClassLoader"},
};

static const struct {
    uint32_t *offset;
    struct class **class;
    const char *name;
    const char *descriptor;
} fields[] = {
    {&known.string_value, &known.string, "value", "[C"},
    {&known.class_vm_class, &known.class, "vmClass", "J"},
    {&known.class_class_loader, &known.class, "classLoader", "Ljava/lang/ClassLoader;"},
    {&known.throwable_message, &known.throwable, "detailMessage", "Ljava/lang/String;"},
    {&known.throwable_cause, &known.throwable, "cause", "Ljava/lang/Throwable;"},
    {&known.throwable_cause_is_set, &known.throwable, "causeIsSet", "Z"},
    {&known.throwable_backtrace, &known.throwable, "backtrace", "Ljava/lang/Object;"},
    {&known.thread_vm_thread, &known.thread, "vmThread", "J"},
    {&known.thread_status, &known.thread, "status", "I"},
    {&known.thread_interrupted, &known.thread, "interrupted", "Z"},
    {&known.thread_name, &known.thread, "name", "Ljava/lang/String;"},
    {&known.loader_vm_loader, &known.class_loader, "vmLoader", "J"},
};

static bool find_classes(struct thread *thread)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        struct class *class = class_load_boot(thread, classes[i].name);
        if (!class || !class_link(thread, class))
            return false;
        *classes[i].class = class;
    }
    return true;
}

static bool find_fields(struct thread *thread)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const struct class *class = *fields[i].class;
        const struct field *field =
            class_declared_field(class, symbol_of(fields[i].name), symbol_of(fields[i].descriptor));
        if (!field || (field->flags & ACC_STATIC))
            return throw_error(thread, "java/lang/NoSuchFieldError",
                               "%s.%s: programs run only on rtvm's own class library",
                               class_display_name(class).text, fields[i].name);
        *fields[i].offset = field->offset;
    }
    return true;
}

/* Once the stack or the heap has run out, it is too late to load the error that says so. */
static bool prepare_errors(struct thread *thread)
{
    struct class *overflow = class_load_boot(thread, "java/lang/StackOverflowError");
    if (!overflow || !class_initialize(thread, overflow))
        return false;
    throw_error(thread, "java/lang/OutOfMemoryError", "Java heap space");
    known.out_of_memory = exception_take(thread);
    return true;
}

bool bootstrap_classes(struct thread *thread)
{
    return find_classes(thread) && find_fields(thread) && class_initialize(thread, known.string) &&
           class_initialize(thread, known.class) && prepare_errors(thread);
}
