#include "runtime/native.h"

#include "load/loader.h"
#include "runtime/exception.h"
#include "runtime/settings.h"

static native_function *search(const struct native *const *tables, const struct method *method)
{
    for (; tables && *tables; tables++) {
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
    native_function *function = method->native;
    if (!function && method->owner->loader == &boot_loader) {
        function = search(vm_settings.natives, method);
        method->native = function;
    }
    if (!function)
        throw_error(thread, "java/lang/UnsatisfiedLinkError", "'%s'",
                    method_display_name(method).text);
    return function;
}
