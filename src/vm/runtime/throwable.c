/* The pending exception as a Java object. Making one loads and initialises its class. */
#include "gc/alloc.h"
#include "link/linker.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/stack-trace.h"
#include "runtime/strings.h"

#include <stdlib.h>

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

bool throw_with_cause(struct thread *thread, const char *class_name, const char *message)
{
    struct object *cause = exception_take(thread);
    throw_error(thread, class_name, message ? "%s" : NULL, message);
    thread->exception = cause;
    return false;
}
