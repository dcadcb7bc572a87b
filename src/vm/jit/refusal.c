/* The errors of a method that cannot be compiled. */
#include "jit/compilation.h"
#include "runtime/exception.h"

bool jit_refuse(struct compilation *unit, const char *reason)
{
    return throw_error(unit->thread, "java/lang/VerifyError", "%s in %s", reason,
                       method_display_name(unit->method).text);
}

bool jit_refuse_size(struct compilation *unit, const char *reason)
{
    return throw_error(unit->thread, "java/lang/InternalError", "%s is too complex to compile: %s",
                       method_display_name(unit->method).text, reason);
}
