/* The bits and the text of floating-point numbers. */
#include "native/float-digits.h"
#include "native/tables.h"
#include "runtime/strings.h"

#include <stdlib.h>

/* The members of the union overlap, so a value already is its own bits. */
NATIVE(same_bits)
{
    return args[0];
}

NATIVE(generate_digits)
{
    struct decimal decimal = float_digits(args[0].d, args[1].i);
    uint16_t *digits = ARRAY_ELEMENTS(args[2].array, uint16_t);
    for (int i = 0; i < decimal.count && i < args[2].array->length; i++)
        digits[i] = '0' + decimal.digits[i];
    return INT_VALUE(decimal.exponent);
}

/* The VM never calls setlocale(), so the decimal point is a point. */
NATIVE(convert)
{
    char *text = string_to_utf8(args[0].ref);
    double value = args[1].i ? strtof(text, NULL) : strtod(text, NULL);
    free(text);
    return DOUBLE_VALUE(value);
}

const struct native number_natives[] = {
    {"java/lang/Float", "floatToRawIntBits", "(F)I", same_bits},
    {"java/lang/Float", "intBitsToFloat", "(I)F", same_bits},
    {"java/lang/Double", "doubleToRawLongBits", "(D)J", same_bits},
    {"java/lang/Double", "longBitsToDouble", "(J)D", same_bits},
    {"rtvm/internal/FloatText", "generateDigits", "(DZ[C)I", generate_digits},
    {"rtvm/internal/FloatText", "convert", "(" STRING "Z)D", convert},
    {0},
};
