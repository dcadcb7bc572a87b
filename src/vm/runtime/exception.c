/* A pending exception is either an object, in `exception`, or a note: `error_class`, with a message
 * and, in `exception`, a cause, both of which may be NULL. */
#include "runtime/exception.h"

#include "gc/alloc.h"
#include "link/linker.h"
#include "load/loader.h"
#include "runtime/known.h"
#include "runtime/stack-trace.h"
#include "runtime/strings.h"

#include <stdlib.h>

void exception_clear(struct thread *thread)
{
    free(thread->error_message);
    thread->error_message = NULL;
    thread->error_class = NULL;
    thread->exception = NULL;
    thread->has_exception = false;
}

bool throw_error(struct thread *thread, const char *class_name, const char *format, ...)
{
    /* The arguments may point into the message that this one replaces. */
    va_list arguments;
    va_start(arguments, format);
    char *message = format ? vm_vformat(format, arguments) : NULL;
    va_end(arguments);
    exception_clear(thread);
    thread->error_class = class_name;
    thread->error_message = message;
    thread->has_exception = true;
    return false;
}

bool throw_object(struct thread *thread, struct object *exception)
{
    exception_clear(thread);
    thread->exception = exception;
    thread->has_exception = true;
    return false;
}

bool throw_with_cause(struct thread *thread, const char *class_name, const char *message)
{
    struct object *cause = exception_take(thread);
    throw_error(thread, class_name, message ? "%s" : NULL, message);
    thread->exception = cause;
    return false;
}

bool throw_null_pointer(struct thread *thread)
{
    return throw_error(thread, "java/lang/NullPointerException", NULL);
}

bool throw_division_by_zero(struct thread *thread)
{
    return throw_error(thread, "java/lang/ArithmeticException", "/ by zero");
}

bool throw_stack_overflow(struct thread *thread)
{
    return throw_error(thread, "java/lang/StackOverflowError", NULL);
}

bool throw_array_index(struct thread *thread, int32_t index, int32_t length)
{
    return throw_error(thread, "java/lang/ArrayIndexOutOfBoundsException",
                       "Index %d out of bounds for length %d", index, length);
}

bool throw_array_store(struct thread *thread, const struct class *stored)
{
    return throw_error(thread, "java/lang/ArrayStoreException", "%s",
                       class_display_name(stored).text);
}

/* Where a class lives, as `java` says it, for the caller to free. */
static char *home_of(const struct class *class)
{
    if (class->loader == &boot_loader)
        return vm_format("module java.base of loader 'bootstrap'");
    const struct class *loader = object_class(class->loader->object);
    if (symbol_is(loader->name, "java/lang/AppClassLoader"))
        return vm_format("unnamed module of loader 'app'");
    return vm_format("unnamed module of loader %s", class_display_name(loader).text);
}

bool throw_class_cast(struct thread *thread, const struct class *class, const struct class *target)
{
    struct display_name from = class_display_name(class);
    struct display_name to = class_display_name(target);
    char *from_home = home_of(class);
    char *to_home = home_of(target);
    char *homes =
        class->loader == target->loader
            ? vm_format("%s and %s are in %s", from.text, to.text, to_home)
            : vm_format("%s is in %s; %s is in %s", from.text, from_home, to.text, to_home);
    throw_error(thread, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
                from.text, to.text, homes);
    free(homes);
    free(to_home);
    free(from_home);
    return false;
}

bool throw_abstract_method(struct thread *thread, const struct method *method)
{
    return throw_error(thread, "java/lang/AbstractMethodError",
                       "Missing implementation of resolved method '%s'",
                       method_display_name(method).text);
}

bool throw_not_implemented(struct thread *thread, const struct class *class,
                           const struct class *interface)
{
    return throw_error(thread, "java/lang/IncompatibleClassChangeError",
                       "Class %s does not implement the requested interface %s",
                       class_display_name(class).text, class_display_name(interface).text);
}

struct pending {
    const char *class_name;
    char *message;
    struct object *object;
};

static struct pending set_aside(struct thread *thread)
{
    struct pending pending = {thread->error_class, thread->error_message, thread->exception};
    thread->error_message = NULL;
    exception_clear(thread);
    return pending;
}

static bool set_field(struct object *const *exception, uint32_t offset, void *value)
{
    OBJECT_FIELD(*exception, void *, offset) = value;
    return value != NULL;
}

/* No constructor runs, so that this works with the Java stack full. */
static struct object *make_exception(struct thread *thread, struct pending *note)
{
    struct object *exception = NULL;
    PROTECT(thread, exception);
    PROTECT(thread, note->object);
    struct class *class = class_load_boot(thread, note->class_name);
    if (class && class_initialize(thread, class))
        exception = object_new(thread, class);
    if (!exception)
        return NULL;
    if (note->message &&
        !set_field(&exception, known.throwable_message, string_from_utf8(thread, note->message)))
        return NULL;
    OBJECT_FIELD(exception, bool, known.throwable_cause_is_set) =
        set_field(&exception, known.throwable_cause, note->object);
    /* An exception with no room for its trace is still the right one to throw. */
    if (!set_field(&exception, known.throwable_backtrace, stack_trace_capture(thread, NULL)))
        exception_clear(thread);
    return exception;
}

/* What to throw when making an exception has thrown in its turn. */
static struct object *substitute(struct thread *thread, const char *wanted)
{
    const char *obstacle = exception_class_name(thread);
    bool is_out_of_stack = strcmp(obstacle, "java/lang/StackOverflowError") == 0;
    if (!thread->error_class || (is_out_of_stack && strcmp(wanted, obstacle) != 0))
        return exception_take(thread);
    if (strcmp(obstacle, "java/lang/OutOfMemoryError") != 0 || !known.out_of_memory)
        vm_fatal("cannot throw %s: %s: %s", wanted, obstacle, exception_message(thread));
    exception_clear(thread);
    return known.out_of_memory;
}

struct object *exception_take(struct thread *thread)
{
    struct pending pending = set_aside(thread);
    if (!pending.class_name)
        return pending.object;
    struct object *exception = make_exception(thread, &pending);
    free(pending.message);
    return exception ? exception : substitute(thread, pending.class_name);
}

const char *exception_class_name(struct thread *thread)
{
    return thread->error_class ? thread->error_class : object_class(thread->exception)->name->text;
}

const char *exception_message(struct thread *thread)
{
    if (!thread->error_class && !thread->error_message) {
        const struct object *message =
            OBJECT_FIELD(thread->exception, struct object *, known.throwable_message);
        thread->error_message = message ? string_to_utf8(message) : NULL;
    }
    return thread->error_message ? thread->error_message : "";
}

/* Loading a boot class moves no object, so the cause needs no protection. */
static const struct class *pending_class(struct thread *thread)
{
    if (!thread->error_class)
        return object_class(thread->exception);
    struct pending note = set_aside(thread);
    const struct class *class = class_load_boot(thread, note.class_name);
    throw_object(thread, note.object);
    thread->error_class = note.class_name;
    thread->error_message = note.message;
    return class;
}

bool exception_is(struct thread *thread, const char *class_name)
{
    if (!exception_pending(thread))
        return false;
    for (const struct class *class = pending_class(thread); class; class = class->super) {
        if (class->loader == &boot_loader && symbol_is(class->name, class_name))
            return true;
    }
    return false;
}
