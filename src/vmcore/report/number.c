#include "report/number.h"

#include <string.h>

static uint64_t number_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static int64_t number_power_of_ten(int exponent)
{
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

static struct rtt_number number_with(struct rtt_number number, const char *suffix)
{
    memcpy(number.text + strlen(number.text), suffix, strlen(suffix) + 1);
    return number;
}

struct rtt_number rtt_decimal(int64_t value, int64_t unit, int decimals)
{
    uint64_t scale = (uint64_t)number_power_of_ten(decimals);
    uint64_t whole = number_magnitude(value) / (uint64_t)unit;
    uint64_t rest = number_magnitude(value) % (uint64_t)unit;
    uint64_t fraction = (rest * scale + (uint64_t)unit / 2) / (uint64_t)unit;
    whole += fraction / scale;

    char digits[32];
    char *first = digits + sizeof digits;
    for (int i = 0; i < decimals; i++, fraction /= 10)
        *--first = (char)('0' + fraction % 10);
    if (decimals > 0)
        *--first = '.';
    do {
        *--first = (char)('0' + whole % 10);
        whole /= 10;
    } while (whole > 0);
    if (value < 0)
        *--first = '-';

    struct rtt_number number = {{0}};
    memcpy(number.text, first, (size_t)(digits + sizeof digits - first));
    return number;
}

struct rtt_number rtt_figure(int64_t value, int64_t unit, int decimals)
{
    return value < 0 ? (struct rtt_number){"-"} : rtt_decimal(value, unit, decimals);
}

struct rtt_number rtt_share(int64_t part, int64_t whole, int decimals)
{
    if (part < 0 || whole < 0)
        return (struct rtt_number){"-"};
    int64_t scale = number_power_of_ten(decimals);
    double steps = whole > 0 ? (double)part * 100 * (double)scale / (double)whole + 0.5 : 0;
    return number_with(rtt_decimal(steps < 1e18 ? (int64_t)steps : INT64_MAX, scale, decimals),
                       "%");
}

struct number_ladder {
    int64_t step;
    int decimals;
    const char *units[6];
};

/* In the largest unit that gives at least 1 once rounded, so there is no "1000.00 k". */
static struct rtt_number number_scaled(int64_t value, const struct number_ladder *ladder)
{
    int64_t unit = 1;
    int64_t scale = number_power_of_ten(ladder->decimals);
    const char *const *name = ladder->units;
    while (name[1] &&
           number_magnitude(value) >= (uint64_t)(unit * ladder->step - unit / (2 * scale))) {
        unit *= ladder->step;
        name++;
    }
    return number_with(rtt_decimal(value, unit, unit == 1 ? 0 : ladder->decimals), *name);
}

struct rtt_number rtt_duration(int64_t ns)
{
    static const struct number_ladder ladder = {1000, 3, {" ns", " us", " ms", " s"}};
    return ns < 0 ? (struct rtt_number){"-"} : number_scaled(ns, &ladder);
}

struct rtt_number rtt_size(int64_t bytes)
{
    static const struct number_ladder ladder = {
        1024, 3, {" bytes", " KiB", " MiB", " GiB", " TiB"}};
    return bytes == 1 ? (struct rtt_number){"1 byte"} : number_scaled(bytes, &ladder);
}

struct rtt_number rtt_quantity(int64_t count)
{
    static const struct number_ladder ladder = {1000, 2, {"", " k", " M", " G", " T"}};
    return number_scaled(count, &ladder);
}
