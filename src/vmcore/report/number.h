/* Numbers as text, built from integers so that no locale can change them. A result is meant to be
 * used within its expression: rtt_put(out, rtt_duration(ns).text). */
#ifndef RTT_NUMBER_H
#define RTT_NUMBER_H

#include <stdint.h>

#define RTT_USEC INT64_C(1000)
#define RTT_MSEC INT64_C(1000000)
#define RTT_SECOND INT64_C(1000000000)

struct rtt_number {
    char text[48];
};

/* value / unit, rounded to at most 9 decimals. The value may be negative. */
struct rtt_number rtt_decimal(int64_t value, int64_t unit, int decimals);

/* The same for a figure: "-" if it is unknown. */
struct rtt_number rtt_figure(int64_t value, int64_t unit, int decimals);

/* "37.5%", or "-" if either figure is unknown. Any part of zero is 0%. */
struct rtt_number rtt_share(int64_t part, int64_t whole, int decimals);

/* "412 ns", "1.250 ms", or "-". */
struct rtt_number rtt_duration(int64_t ns);

/* "368 bytes", "116.555 MiB". The value may be negative, as may the next one's. */
struct rtt_number rtt_size(int64_t bytes);

/* "7", "2.19 M". */
struct rtt_number rtt_quantity(int64_t count);

static inline const char *rtt_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
