/* The NVTX back end, for Nsight: zones are the ranges of the domain "rt-timing", and the rest are
 * marks in categories of their own. */
#include "backend/builtin.h"

#include <nvtx3/nvToolsExt.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum nvtx_category { NVTX_ZONES, NVTX_TEXTS, NVTX_COUNTERS, NVTX_FIBERS };

static nvtxDomainHandle_t nvtx_domain;

/* A registered name is not copied at each range, and Nsight can start a capture at it. */
static _Atomic(nvtxStringHandle_t) nvtx_timer_names[RT_TIMING_MAX_TIMERS];

static nvtxEventAttributes_t nvtx_event(enum nvtx_category category, const char *message)
{
    return (nvtxEventAttributes_t){
        .version = NVTX_VERSION,
        .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
        .category = category,
        .messageType = NVTX_MESSAGE_TYPE_ASCII,
        .message.ascii = message,
    };
}

static uint64_t nvtx_zone_begin(void *data, const rt_timing_zone_info *zone)
{
    (void)data;
    nvtxEventAttributes_t range = nvtx_event(NVTX_ZONES, zone->name);
    nvtxStringHandle_t name = nvtx_timer_names[zone->index];
    if (!name && (name = nvtxDomainRegisterStringA(nvtx_domain, zone->name)))
        nvtx_timer_names[zone->index] = name;
    if (name) {
        range.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
        range.message.registered = name;
    }
    if (zone->colour) {
        range.colorType = NVTX_COLOR_ARGB;
        range.color = 0xff000000 | zone->colour;
    }
    nvtxDomainRangePushEx(nvtx_domain, &range);
    return 0;
}

static void nvtx_zone_end(void *data, int index, uint64_t token)
{
    (void)data, (void)index, (void)token;
    nvtxDomainRangePop(nvtx_domain);
}

static void nvtx_text(void *data, uint64_t token, const char *text, size_t length)
{
    (void)data, (void)token;
    char terminated[RT_TIMING_MAX_TEXT + 1] = "";
    memcpy(terminated, text, length < RT_TIMING_MAX_TEXT ? length : RT_TIMING_MAX_TEXT);
    nvtxEventAttributes_t mark = nvtx_event(NVTX_TEXTS, terminated);
    nvtxDomainMarkEx(nvtx_domain, &mark);
}

static void nvtx_mark_value(enum nvtx_category category, const char *message, int64_t value)
{
    nvtxEventAttributes_t mark = nvtx_event(category, message);
    mark.payloadType = NVTX_PAYLOAD_TYPE_INT64;
    mark.payload.llValue = value;
    nvtxDomainMarkEx(nvtx_domain, &mark);
}

static void nvtx_counter(void *data, int counter, const char *name, enum rt_timing_unit unit,
                         int64_t value)
{
    (void)data, (void)counter, (void)unit;
    nvtx_mark_value(NVTX_COUNTERS, name, value);
}

static void nvtx_fiber_switch(void *data, uint64_t id, const char *name)
{
    (void)data;
    nvtx_mark_value(NVTX_FIBERS, rtt_fiber_label(id, name), (int64_t)id);
}

const rt_timing_backend *rtt_nvtx_open(void)
{
    static const rt_timing_backend backend = {
        .size = sizeof backend,
        .zone_begin = nvtx_zone_begin,
        .zone_end = nvtx_zone_end,
        .text = nvtx_text,
        .counter = nvtx_counter,
        .fiber_switch = nvtx_fiber_switch,
        .nested = true,
    };
    nvtx_domain = nvtxDomainCreateA("rt-timing");
    nvtxDomainNameCategoryA(nvtx_domain, NVTX_TEXTS, "text");
    nvtxDomainNameCategoryA(nvtx_domain, NVTX_COUNTERS, "counter");
    nvtxDomainNameCategoryA(nvtx_domain, NVTX_FIBERS, "fiber");
    return &backend;
}
