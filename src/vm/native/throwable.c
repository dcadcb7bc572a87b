/* The natives of Throwable: its stack trace. */
#include "gc/alloc.h"
#include "link/linker.h"
#include "load/loader.h"
#include "native/tables.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/stack-trace.h"
#include "runtime/strings.h"

#define NATIVE_LINE (-2)

static union value capture_stack(struct thread *thread, union value *args)
{
    return REF_VALUE(stack_trace_capture(thread, object_class(args[0].ref)));
}

static struct object *describe_frame(struct thread *thread, struct class *element_class,
                                     struct trace_frame frame)
{
    const struct method *method = frame.method;
    const struct symbol *file = method->owner->source_file;
    struct object *element = object_new(thread, element_class);
    union value args[5] = {{0}};
    PROTECT(thread, element);
    PROTECT(thread, args[1].ref);
    PROTECT(thread, args[2].ref);
    args[1].ref = element ? string_from_class_name(thread, method->owner->name) : NULL;
    args[2].ref = args[1].ref ? string_from_utf8(thread, method->name->text) : NULL;
    args[3].ref = args[2].ref && file ? string_from_utf8(thread, file->text) : NULL;
    if (exception_pending(thread))
        return NULL;
    args[0].ref = element;
    args[4].i = method->code ? method_line(method, (uint32_t)frame.offset) : NATIVE_LINE;
    call_constructor(thread, "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V", args);
    return exception_pending(thread) ? NULL : element;
}

static union value decode_stack(struct thread *thread, union value *args)
{
    struct class *element_class = class_load_boot(thread, "java/lang/StackTraceElement");
    if (!element_class || !class_initialize(thread, element_class))
        return VOID_VALUE;
    int32_t count = args[0].array->length / (int32_t)LONGS_PER_FRAME;
    struct array *elements = array_new_of(thread, element_class, count);
    PROTECT(thread, elements);
    for (int32_t i = 0; elements && i < count; i++) {
        struct object *element = describe_frame(
            thread, element_class, ARRAY_ELEMENTS(args[0].array, struct trace_frame)[i]);
        if (!element)
            return VOID_VALUE;
        ARRAY_ELEMENTS(elements, struct object *)[i] = element;
    }
    return REF_VALUE(elements);
}

const struct native throwable_natives[] = {
    {"java/lang/Throwable", "captureStack", "()Ljava/lang/Object;", capture_stack},
    {"java/lang/Throwable", "decodeStack", "(Ljava/lang/Object;)[Ljava/lang/StackTraceElement;",
     decode_stack},
    {0},
};
