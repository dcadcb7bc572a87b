/* The rows "checks at beginning" and "typecheck": whether the method may be compiled at all. */
#include "jit/compilation.h"
#include "link/linker.h"
#include "runtime/exception.h"
#include "runtime/native.h"
#include "verify/verify.h"

/* Summed over the exception table. Each handler is an edge from every block that it guards. */
#define MAX_GUARDED_BYTES (16 << 20)

static bool check_handlers(struct compilation *unit)
{
    uint64_t guarded = 0;
    for (unsigned i = 0; i < unit->method->handler_count; i++)
        guarded += unit->method->handlers[i].end - unit->method->handlers[i].start;
    return guarded <= MAX_GUARDED_BYTES || jit_refuse_size(unit, "its handlers overlap too much");
}

bool jit_check(struct compilation *unit)
{
    struct method *method = unit->method;
    if (!class_link(unit->thread, method->owner))
        return false;
    if (method->code)
        return check_handlers(unit);
    if (!(method->flags & ACC_NATIVE))
        return throw_abstract_method(unit->thread, method);
    unit->native = native_find(unit->thread, method);
    return unit->native != NULL;
}

bool jit_typecheck(struct compilation *unit)
{
    return !unit->verifies || unit->native || verify_method(unit->thread, unit->method);
}
