#include "util/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int64_t start;

static int64_t monotonic_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

__attribute__((constructor)) static void note_start(void)
{
    start = monotonic_time();
}

int64_t vm_uptime(void)
{
    return monotonic_time() - start;
}

void vm_log_event(const char *tag, int64_t nanoseconds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vm_vformat(format, arguments);
    va_end(arguments);
    int64_t millis = vm_uptime() / 1000000;
    int64_t micros = nanoseconds / 1000;
    printf("[%" PRId64 ".%03" PRId64 "s][%s] %s %" PRId64 ".%03" PRId64 "ms\n", millis / 1000,
           millis % 1000, tag, text, micros / 1000, micros % 1000);
    fflush(stdout);
    free(text);
}
