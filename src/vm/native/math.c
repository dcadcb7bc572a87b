/* The functions of Math and StrictMath that the C library provides. */
#include "native/tables.h"

#include <math.h>

// clang-format off
#define UNARY_FUNCTIONS(X)                                                            \
    X(sqrt) X(cbrt) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh)      \
    X(tanh) X(exp) X(expm1) X(log) X(log10) X(log1p) X(floor) X(ceil) X(rint)
// clang-format on

#define DEFINE_UNARY(name)                    \
    NATIVE(math_##name)                       \
    {                                         \
        return DOUBLE_VALUE(name(args[0].d)); \
    }

UNARY_FUNCTIONS(DEFINE_UNARY)

NATIVE(math_atan2)
{
    return DOUBLE_VALUE(atan2(args[0].d, args[1].d));
}

NATIVE(math_hypot)
{
    return DOUBLE_VALUE(hypot(args[0].d, args[1].d));
}

NATIVE(math_remainder)
{
    return DOUBLE_VALUE(remainder(args[0].d, args[1].d));
}

/* C gives 1 for a base of 1 or -1 with an exponent that is not finite, where Java gives NaN. */
NATIVE(math_pow)
{
    double base = args[0].d;
    double exponent = args[1].d;
    if (exponent == 2)
        return DOUBLE_VALUE(base * base);
    return DOUBLE_VALUE(fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent));
}

NATIVE(fma_float)
{
    return FLOAT_VALUE(fmaf(args[0].f, args[1].f, args[2].f));
}

NATIVE(fma_double)
{
    return DOUBLE_VALUE(fma(args[0].d, args[1].d, args[2].d));
}

NATIVE(scalb_float)
{
    return FLOAT_VALUE(scalbnf(args[0].f, args[1].i));
}

NATIVE(scalb_double)
{
    return DOUBLE_VALUE(scalbn(args[0].d, args[1].i));
}

NATIVE(next_after_float)
{
    return FLOAT_VALUE(nexttowardf(args[0].f, args[1].d));
}

NATIVE(next_after_double)
{
    return DOUBLE_VALUE(nextafter(args[0].d, args[1].d));
}

#define IN_BOTH_CLASSES(name, descriptor, function)        \
    {"java/lang/Math", name, descriptor, function},        \
    {                                                      \
        "java/lang/StrictMath", name, descriptor, function \
    }
#define UNARY_ENTRIES(name) IN_BOTH_CLASSES(#name, "(D)D", math_##name),

const struct native math_natives[] = {
    IN_BOTH_CLASSES("atan2", "(DD)D", math_atan2),
    IN_BOTH_CLASSES("hypot", "(DD)D", math_hypot),
    IN_BOTH_CLASSES("IEEEremainder", "(DD)D", math_remainder),
    IN_BOTH_CLASSES("pow", "(DD)D", math_pow),
    IN_BOTH_CLASSES("fma", "(FFF)F", fma_float),
    IN_BOTH_CLASSES("fma", "(DDD)D", fma_double),
    IN_BOTH_CLASSES("scalb", "(FI)F", scalb_float),
    IN_BOTH_CLASSES("scalb", "(DI)D", scalb_double),
    IN_BOTH_CLASSES("nextAfter", "(FD)F", next_after_float),
    IN_BOTH_CLASSES("nextAfter", "(DD)D", next_after_double),
    UNARY_FUNCTIONS(UNARY_ENTRIES){0},
};
