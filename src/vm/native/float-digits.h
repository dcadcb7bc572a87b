/* The decimal digits that Java prints for a float or a double. */
#ifndef VM_NATIVE_FLOAT_DIGITS_H
#define VM_NATIVE_FLOAT_DIGITS_H

#include <stdbool.h>
#include <stdint.h>

struct decimal {
    int exponent; /* The power of ten of the first digit. */
    int count;    /* Neither the first digit nor the last is zero. */
    uint8_t digits[22];
};

/* The value is positive and finite, and with `is_float` it is a float's. */
struct decimal float_digits(double value, bool is_float);

#endif
