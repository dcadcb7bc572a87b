/* The Intel ITT back end, for VTune: zones are the tasks of the domain "rt-timing". */
#include "backend/builtin.h"

#include <ittnotify.h>
#include <stdatomic.h>
#include <stdbool.h>

static __itt_domain *itt_domain;
static __itt_string_handle *itt_text_key;

/* ITT searches a list, under a lock, for each handle. It gives one name one handle, so two threads
 * that race to fill a slot store the same. */
static _Atomic(__itt_string_handle *) itt_timer_names[RT_TIMING_MAX_TIMERS];
static _Atomic(__itt_counter) itt_counters[RT_TIMING_MAX_COUNTERS];

static uint64_t itt_zone_begin(void *data, const rt_timing_zone_info *zone)
{
    (void)data;
    if (!itt_timer_names[zone->index])
        itt_timer_names[zone->index] = __itt_string_handle_create(zone->name);
    __itt_task_begin(itt_domain, __itt_null, __itt_null, itt_timer_names[zone->index]);
    return 0;
}

static void itt_zone_end(void *data, int index, uint64_t token)
{
    (void)data, (void)index, (void)token;
    __itt_task_end(itt_domain);
}

static void itt_text(void *data, uint64_t token, const char *text, size_t length)
{
    (void)data, (void)token;
    __itt_metadata_str_add(itt_domain, __itt_null, itt_text_key, text, length);
}

static void itt_counter(void *data, int counter, const char *name, enum rt_timing_unit unit,
                        int64_t value)
{
    (void)data, (void)unit;
    if (!itt_counters[counter])
        itt_counters[counter] = __itt_counter_create_typed(name, "rt-timing", __itt_metadata_s64);
    if (itt_counters[counter])
        __itt_counter_set_value(itt_counters[counter], &value);
}

const rt_timing_backend *rtt_itt_open(void)
{
    static const rt_timing_backend no_collector = {.size = sizeof no_collector};
    /* Fiber names are not sent: ITT would keep a handle for each until the process ends. */
    static const rt_timing_backend backend = {
        .size = sizeof backend,
        .zone_begin = itt_zone_begin,
        .zone_end = itt_zone_end,
        .text = itt_text,
        .counter = itt_counter,
        .nested = true,
    };
    itt_domain = __itt_domain_create("rt-timing");
    itt_text_key = __itt_string_handle_create("text");
    return itt_domain ? &backend : &no_collector;
}
