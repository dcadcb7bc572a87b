/* Prints the zones that a client built on demand would send. Its viewer changes at each plot. */
#define TRACY_ON_DEMAND
#include "TracyC.h"

#include <stdio.h>

static uint64_t connection = 7;
static uint32_t zones;

void get_profiler(void) __asm__("_ZN5tracy46GetProfiler_CFG_E1_OD1_DI0_ML0_F0_DHT0_TF0_PH0Ev");

void get_profiler(void)
{
}

uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char *file, size_t file_length,
                                    const char *function, size_t function_length, const char *name,
                                    size_t name_length, uint32_t colour)
{
    (void)file, (void)file_length, (void)function, (void)function_length;
    (void)name, (void)name_length, (void)colour;
    return line;
}

TracyCZoneCtx ___tracy_emit_zone_begin_alloc(uint64_t location, int32_t active)
{
    (void)location;
    printf("begin %u\n", ++zones);
    return (TracyCZoneCtx){zones, active, connection};
}

void TracyCZoneEnd(TracyCZoneCtx context)
{
    if (context.active && context.connectionId == connection)
        printf("end %u\n", context.id);
}

void TracyCZoneText(TracyCZoneCtx context, const char *text, size_t length)
{
    if (context.active && context.connectionId == connection)
        printf("text %u %.*s\n", context.id, (int)length, text);
}

void TracyCPlotI(const char *name, int64_t value)
{
    (void)name, (void)value;
    connection++;
    puts("another viewer");
}
