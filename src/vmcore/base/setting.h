/* Values as people type them, in the environment and on the command line. */
#ifndef RTT_SETTING_H
#define RTT_SETTING_H

#include <stdint.h>

/* An environment variable, or NULL if it is unset or empty, or the program is setuid. */
const char *rtt_setting(const char *name);

/* Reads a number, or a word for off (0) or on (`on`). Anything else is 0, after a warning. */
int64_t rtt_setting_amount(const char *setting, int64_t on, const char *expected);

/* "2", "0.5", "0,5 s", "250ms", "10us", "1m", "1h": nanoseconds, or -1. No unit means seconds. */
int64_t rtt_parse_duration(const char *text);

/* "USR1", "sigusr1", "RTMIN+2", "10": a signal that can ask for a report, or -1. Those that cannot
 * be caught, or that mean a fault or the end, are refused. */
int rtt_parse_signal(const char *text);

#endif
