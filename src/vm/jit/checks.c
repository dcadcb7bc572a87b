/* The rows "checks at beginning" and "typecheck": whether the method may be compiled at all. */
#include "jit/compilation.h"
#include "link/linker.h"
#include "runtime/exception.h"
#include "runtime/native.h"
#include "verify/verify.h"

bool jit_refuse(struct compilation *unit, const char *reason)
{
    return throw_error(unit->thread, "java/lang/VerifyError", "%s in %s", reason,
                       method_display_name(unit->method).text);
}

bool jit_check(struct compilation *unit)
{
    struct method *method = unit->method;
    if (!class_link(unit->thread, method->owner))
        return false;
    if (method->code)
        return true;
    if (!(method->flags & ACC_NATIVE))
        return throw_abstract_method(unit->thread, method);
    unit->native = native_find(unit->thread, method);
    return unit->native != NULL;
}

bool jit_typecheck(struct compilation *unit)
{
    return !unit->verifies || unit->native || verify_method(unit->thread, unit->method);
}
