#include "runtime/native.h"

#include "load/loader.h"
#include "runtime/exception.h"

static native_function *search(const struct native *const *tables, const struct method *method)
{
    for (; *tables; tables++) {
        for (const struct native *native = *tables; native->function; native++) {
            if (symbol_is(method->name, native->name) &&
                symbol_is(method->owner->name, native->class_name) &&
                symbol_is(method->descriptor, native->descriptor))
                return native->function;
        }
    }
    return NULL;
}

native_function *native_find(struct thread *thread, struct method *method)
{
    static const struct native *const runtime_natives[] = {
        object_natives, class_natives,  thread_natives, throwable_natives,
        system_natives, timing_natives, NULL,
    };
    native_function *function = method->native;
    if (!function && method->owner->loader == &boot_loader) {
        function = search(runtime_natives, method);
        function = function ? function : search(library_natives, method);
        method->native = function;
    }
    if (!function)
        throw_error(thread, "java/lang/UnsatisfiedLinkError", "'%s'",
                    method_display_name(method).text);
    return function;
}
