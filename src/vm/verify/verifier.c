/* The verifier's errors, and its limits on time and memory. */
#include "verify/verifier.h"

#include <stdlib.h>

static void throw_here(struct verifier *v, const char *error, const char *format, va_list arguments)
{
    if (v->failed)
        return;
    v->failed = true;
    char *cause = vm_vformat(format, arguments);
    struct display_name method = method_display_name(v->method);
    const uint8_t *at = v->instruction.bytes;
    if (at)
        throw_error(v->thread, error, "%s, at offset %u (%s) of '%s'", cause, v->instruction.offset,
                    *at < OPCODE_COUNT ? opcode_names[*at] : "unknown opcode", method.text);
    else
        throw_error(v->thread, error, "%s, in '%s'", cause, method.text);
    free(cause);
}

void verifier_fail(struct verifier *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_here(v, "java/lang/VerifyError", format, arguments);
    va_end(arguments);
}

void verifier_malformed(struct verifier *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_here(v, "java/lang/ClassFormatError", format, arguments);
    va_end(arguments);
}

bool verifier_spend(struct verifier *v, uint64_t steps)
{
    v->steps += steps;
    if (v->steps > MAX_STEPS)
        verifier_fail(v, "The method is too complex: it takes over %lu steps to verify", MAX_STEPS);
    return !v->failed;
}

vtype *verifier_keep(struct verifier *v, const vtype *types, uint32_t count)
{
    static vtype none[1];
    v->stored_slots += count;
    if (v->stored_slots <= MAX_STORED_SLOTS)
        return count ? arena_copy(&v->arena, types, count * sizeof *types) : none;
    verifier_fail(v, "The method is too complex: its frames hold over %lu values",
                  MAX_STORED_SLOTS);
    return NULL;
}
