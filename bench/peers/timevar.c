/* GCC's timevars, through libgccjit. */
#include "peer.h"

#include <libgccjit.h>
#include <stdlib.h>
#include <string.h>

static const char zone_name[] = "zone";
static gcc_jit_timer *timer;

__attribute__((constructor)) static void start(void)
{
    timer = gcc_jit_timer_new();
}

PEER_LOOPS(gcc_jit_timer_push(timer, zone_name), gcc_jit_timer_pop(timer, zone_name))

/* A row reads "zone : 0.29 ( 97%) 0.01 (100%) 0.61 ...": user, system and wall seconds. */
static double cpu_ns_in(const char *report)
{
    const char *row = strstr(report, zone_name);
    if (!row)
        return 0;
    return (strtod(strchr(row, ':') + 1, NULL) + strtod(strchr(row, ')') + 1, NULL)) * 1e9;
}

static double reported_ns(long zones, peer_work *work)
{
    gcc_jit_timer_release(timer);
    start();
    around(zones, work);

    char report[4096] = "";
    FILE *file = fmemopen(report, sizeof report - 1, "w");
    if (!file)
        return 0;
    gcc_jit_timer_print(timer, file);
    fclose(file);
    return cpu_ns_in(report);
}

const struct peer_calls peer = {empty, around, reported_ns};
