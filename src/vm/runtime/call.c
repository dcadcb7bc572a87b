#include "runtime/call.h"

#include "jit/jit.h"
#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "runtime/native.h"
#include "timing/timing.h"

union value call_method(struct thread *thread, struct method *method, union value *args)
{
    TIMING_ZONE(TIMER_JAVA);
    union value result = VOID_VALUE;
    return jit_call(thread, method, args, &result) ? result : VOID_VALUE;
}

static union value throw_missing(struct thread *thread, const struct class *class, const char *name,
                                 const char *descriptor)
{
    throw_error(thread, "java/lang/NoSuchMethodError", "'%s'",
                signature_display_name(class->name, symbol_of(name), symbol_of(descriptor)).text);
    return VOID_VALUE;
}

union value call_declared(struct thread *thread, const struct class *class, const char *name,
                          const char *descriptor, union value *args)
{
    struct method *method = class_declared_method(class, symbol_of(name), symbol_of(descriptor));
    return method ? call_method(thread, method, args)
                  : throw_missing(thread, class, name, descriptor);
}

void call_constructor(struct thread *thread, const char *descriptor, union value *args)
{
    call_declared(thread, object_class(args[0].ref), "<init>", descriptor, args);
}

/* A subclass may hide the method behind a static or private one of the same name. */
union value call_virtual(struct thread *thread, const char *name, const char *descriptor,
                         union value *args)
{
    const struct symbol *name_symbol = symbol_of(name);
    const struct symbol *descriptor_symbol = symbol_of(descriptor);
    const struct class *receiver = object_class(args[0].ref);
    const struct class *class = receiver;
    do {
        struct method *method = class_find_method(class, name_symbol, descriptor_symbol);
        if (method && method->dispatch_index >= 0)
            return call_method(thread, method, args);
    } while ((class = class->super));
    return throw_missing(thread, receiver, name, descriptor);
}

/* Initialising the class may collect, so this keeps the arguments from `index` on alive. */
static bool initialize_keeping(struct thread *thread, const struct method *method,
                               union value *args, unsigned index)
{
    const struct method_type *type = method->type;
    while (index < type->parameter_count && type->parameters[index].kind != TYPE_REFERENCE)
        index++;
    if (index == type->parameter_count)
        return class_initialize(thread, method->owner);
    PROTECT(thread, args[index].ref);
    return initialize_keeping(thread, method, args, index + 1);
}

union value call_static(struct thread *thread, const char *class_name, const char *name,
                        const char *descriptor, union value *args)
{
    const struct class *class = class_load_boot(thread, class_name);
    if (!class)
        return VOID_VALUE;
    struct method *method = class_declared_method(class, symbol_of(name), symbol_of(descriptor));
    if (!method)
        return throw_missing(thread, class, name, descriptor);
    return initialize_keeping(thread, method, args, 0) ? call_method(thread, method, args)
                                                       : VOID_VALUE;
}
