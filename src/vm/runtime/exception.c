/* A pending exception is either an object, in `exception`, or a note: `error_class`, with a message
 * and, in `exception`, a cause, both of which may be NULL. */
#include "runtime/exception.h"

#include "load/loader.h"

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

const char *exception_class_name(struct thread *thread)
{
    return thread->error_class ? thread->error_class : object_class(thread->exception)->name->text;
}
