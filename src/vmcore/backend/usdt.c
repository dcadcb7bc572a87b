/* The USDT back end: the probes of the provider "rt_timing". Their names and arguments are public,
 * and listed in doc/using/backends.md. */
#include "backend/builtin.h"

#include <sys/sdt.h>

static uint64_t usdt_zone_begin(void *data, const rt_timing_zone_info *zone)
{
    (void)data;
    const rt_timing_location *where = zone->location;
    const char *file = where && where->file ? where->file : "";
    int line = where ? where->line : 0;
    DTRACE_PROBE5(rt_timing, zone_begin, zone->index, zone->name, file, line, zone->colour);
    return (uintptr_t)zone->name;
}

static void usdt_zone_end(void *data, int index, uint64_t token)
{
    (void)data;
    const char *name = (const char *)(uintptr_t)token;
    DTRACE_PROBE2(rt_timing, zone_end, index, name);
}

static void usdt_text(void *data, uint64_t token, const char *text, size_t length)
{
    (void)data;
    const char *zone = (const char *)(uintptr_t)token;
    DTRACE_PROBE3(rt_timing, text, zone, text, length);
}

static void usdt_counter(void *data, int counter, const char *name, enum rt_timing_unit unit,
                         int64_t value)
{
    (void)data, (void)unit;
    DTRACE_PROBE3(rt_timing, counter, counter, name, value);
}

static void usdt_fiber_switch(void *data, uint64_t id, const char *name)
{
    (void)data;
    const char *text = name ? name : "";
    DTRACE_PROBE2(rt_timing, fiber_switch, id, text);
}

const rt_timing_backend *rtt_usdt_open(void)
{
    static const rt_timing_backend backend = {
        .size = sizeof backend,
        .zone_begin = usdt_zone_begin,
        .zone_end = usdt_zone_end,
        .text = usdt_text,
        .counter = usdt_counter,
        .fiber_switch = usdt_fiber_switch,
    };
    return &backend;
}
