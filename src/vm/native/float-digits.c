/* Steele and White's free-format algorithm: produce digits until they tell the value from its
 * neighbours. Java 17 is not always shortest, and programs print what it prints, so this follows it
 * in three ways: whole numbers below 2^63 keep more digits, a power of two has its narrower margin
 * on both sides, and scientific notation has at least two digits. */
#include "native/float-digits.h"

#include <float.h>
#include <math.h>

#define LIMB_BITS 64
#define MAX_LIMBS 20 /* Enough for 2^1076 * 10^20. */
#define LOG10_OF_2 0.30102999566398120

__extension__ typedef unsigned __int128 wide;

/* A natural number, least significant limb first, with no leading zero limb. */
struct natural {
    int length;
    uint64_t limbs[MAX_LIMBS];
};

static void multiply(struct natural *number, uint64_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i < number->length; i++) {
        wide product = (wide)number->limbs[i] * factor + carry;
        number->limbs[i] = (uint64_t)product;
        carry = (uint64_t)(product >> LIMB_BITS);
    }
    if (carry)
        number->limbs[number->length++] = carry;
}

/* Multiplies by a power of a base of at most ten. A negative exponent counts as zero. */
static void scale(struct natural *number, unsigned base, int exponent)
{
    while (exponent > 0) {
        uint64_t factor = 1;
        for (; exponent > 0 && factor <= UINT64_MAX / 10; exponent--)
            factor *= base;
        multiply(number, factor);
    }
}

static uint64_t limb(const struct natural *number, int index)
{
    return index < number->length ? number->limbs[index] : 0;
}

static int compare(const struct natural *a, const struct natural *b)
{
    for (int i = (a->length > b->length ? a->length : b->length) - 1; i >= 0; i--)
        if (limb(a, i) != limb(b, i))
            return limb(a, i) < limb(b, i) ? -1 : 1;
    return 0;
}

static void subtract(struct natural *number, const struct natural *smaller)
{
    bool borrow = false;
    for (int i = 0; i < number->length; i++) {
        wide taken = (wide)limb(smaller, i) + borrow;
        borrow = number->limbs[i] < taken;
        number->limbs[i] -= (uint64_t)taken;
    }
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}

static void trim_zeros(struct decimal *decimal)
{
    while (decimal->count > 1 && decimal->digits[decimal->count - 1] == 0)
        decimal->count--;
}

static void round_up(struct decimal *decimal)
{
    while (decimal->count > 0 && decimal->digits[decimal->count - 1] == 9)
        decimal->count--;
    if (decimal->count > 0) {
        decimal->digits[decimal->count - 1]++;
        return;
    }
    decimal->digits[decimal->count++] = 1;
    decimal->exponent++;
}

/* Drops only the digits that lie below a quarter of the spacing, 2^ulp_power. */
static struct decimal whole_number_digits(uint64_t number, int ulp_power)
{
    struct decimal decimal = {.exponent = -1};
    int dropped = ulp_power > 2 ? (int)((ulp_power - 2) * LOG10_OF_2) : 0;
    for (int i = 1; i <= dropped; i++)
        number = (number + (i == dropped ? 5 : 0)) / 10;

    for (uint64_t rest = number; rest > 0; rest /= 10)
        decimal.count++;
    for (int i = decimal.count - 1; i >= 0; i--, number /= 10)
        decimal.digits[i] = number % 10;
    decimal.exponent += decimal.count + dropped;
    return decimal;
}

/* What remains to be printed is rest / unit, and it may be off by less than margin / unit. */
struct fraction {
    struct natural rest;
    struct natural unit;
    struct natural margin;
};

/* The value divided by 10^exponent. Four times the significand keeps the margin whole. */
static void set_fraction(struct fraction *fraction, uint64_t significand, int ulp_power,
                         int exponent)
{
    bool is_power_of_two = (significand & (significand - 1)) == 0;
    fraction->rest = (struct natural){1, {4 * significand}};
    fraction->unit = (struct natural){1, {4}};
    fraction->margin = (struct natural){1, {is_power_of_two ? 1 : 2}};
    scale(&fraction->rest, 2, ulp_power);
    scale(&fraction->margin, 2, ulp_power);
    scale(&fraction->unit, 2, -ulp_power);
    scale(&fraction->rest, 10, -exponent);
    scale(&fraction->margin, 10, -exponent);
    scale(&fraction->unit, 10, exponent);
}

static uint8_t next_digit(struct fraction *fraction)
{
    uint8_t digit = 0;
    multiply(&fraction->rest, 10);
    multiply(&fraction->margin, 10);
    for (; compare(&fraction->rest, &fraction->unit) >= 0; digit++)
        subtract(&fraction->rest, &fraction->unit);
    return digit;
}

/* Ends the digits, rounded to nearest, if either way of rounding stays within the margin. */
static bool try_to_finish(const struct fraction *fraction, struct decimal *decimal)
{
    struct natural gap = fraction->unit;
    subtract(&gap, &fraction->rest);
    bool may_round_down = compare(&fraction->rest, &fraction->margin) < 0;
    bool may_round_up = compare(&gap, &fraction->margin) < 0;
    if (!may_round_up)
        return may_round_down;

    int side = may_round_down ? compare(&fraction->rest, &gap) : 1;
    if (side > 0 || (side == 0 && decimal->digits[decimal->count - 1] % 2 == 1))
        round_up(decimal);
    return true;
}

static struct decimal general_digits(double value, int ulp_power)
{
    /* The estimate may be one too high, which shows as a first digit of zero. */
    struct decimal decimal = {.exponent = (int)floor(log10(value) + 1e-9)};
    struct fraction fraction;
    set_fraction(&fraction, (uint64_t)ldexp(value, -ulp_power), ulp_power, decimal.exponent + 1);

    for (bool is_first = true;; is_first = false) {
        decimal.digits[decimal.count++] = next_digit(&fraction);
        bool must_go_on = is_first && (decimal.exponent < -3 || decimal.exponent >= 8);
        if (!must_go_on && try_to_finish(&fraction, &decimal))
            return decimal;
        if (decimal.digits[0] == 0) {
            decimal.count = 0;
            decimal.exponent--;
        }
    }
}

struct decimal float_digits(double value, bool is_float)
{
    int precision = is_float ? FLT_MANT_DIG : DBL_MANT_DIG;
    int least_power = (is_float ? FLT_MIN_EXP : DBL_MIN_EXP) - 1;
    int ulp_power = (ilogb(value) > least_power ? ilogb(value) : least_power) - (precision - 1);

    struct decimal decimal = value < 0x1p63 && value == floor(value)
                                 ? whole_number_digits((uint64_t)value, ulp_power)
                                 : general_digits(value, ulp_power);
    trim_zeros(&decimal);
    return decimal;
}
