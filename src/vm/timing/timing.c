#include "timing/timing.h"
#include "timing/detail.h"

#include <errno.h>
#include <libgen.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PROGRAM_PATHS 4096
#define TIMELINE_EVENTS ((size_t)1 << 20)

int vm_timer_base;
int vm_counters[VM_COUNTER_COUNT];
atomic_bool vm_keeps_counts;
bool vm_names_subjects;

static struct report_request requested;
static enum detail detail;

static const struct {
    const char *name;
    int (*make)(const char *name, enum rt_timing_unit unit);
    enum rt_timing_unit unit;
    unsigned roles;
} counters[VM_COUNTER_COUNT] = {
    [COUNTER_CODE_SIZE] = {"jit.code_size", rt_timing_gauge, RT_TIMING_BYTES, 0},
    [COUNTER_CLASSES] = {"load.classes", rt_timing_counter, RT_TIMING_COUNT, 0},
    [COUNTER_ALLOCATIONS] = {"heap.allocations", rt_timing_counter, RT_TIMING_COUNT,
                             RT_TIMING_ROLE_ALLOCATIONS},
    [COUNTER_ALLOCATED_BYTES] = {"heap.allocated", rt_timing_counter, RT_TIMING_BYTES,
                                 RT_TIMING_ROLE_BYTES},
    [COUNTER_HEAP_USED] = {"heap.used", rt_timing_gauge, RT_TIMING_BYTES, 0},
    [COUNTER_HEAP_SIZE] = {"heap.size", rt_timing_gauge, RT_TIMING_BYTES, 0},
    [COUNTER_LOCK_CONFLICTS] = {"lock.conflicts", rt_timing_counter, RT_TIMING_COUNT,
                                RT_TIMING_ROLE_LOCK_CONFLICTS},
    [COUNTER_COLLECTIONS] = {"gc.collections", rt_timing_counter, RT_TIMING_COUNT,
                             RT_TIMING_ROLE_FULL_GC},
    [COUNTER_GC_HEAP_FULL] = {"gc.heap_full", rt_timing_counter, RT_TIMING_COUNT,
                              RT_TIMING_ROLE_FULL_GC_REASON},
    [COUNTER_GC_REQUESTED] = {"gc.requested", rt_timing_counter, RT_TIMING_COUNT,
                              RT_TIMING_ROLE_FULL_GC_REASON},
    [COUNTER_GC_STRESS] = {"gc.stress", rt_timing_counter, RT_TIMING_COUNT,
                           RT_TIMING_ROLE_FULL_GC_REASON},
};

static void register_all(void)
{
    static const rt_timing_def timers[] = {VM_TIMERS(RT_TIMING_DEF)};
    vm_timer_base = rt_timing_register(timers, VM_TIMER_COUNT);
    rt_timing_timer_role(RT_TIMING_JIT_TOTAL, RT_TIMING_ROLE_COMPILATION);
    rt_timing_timer_role(RT_TIMING_GC_TOTAL, RT_TIMING_ROLE_GC);
    rt_timing_enable("-replace");
}

void timing_init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_all);
}

void timing_start_counts(void)
{
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        vm_counters[i] = counters[i].make(counters[i].name, counters[i].unit);
        if (counters[i].roles)
            rt_timing_counter_role(vm_counters[i], counters[i].roles);
    }
    vm_keeps_counts = true;
}

bool timing_will_show_counts(void)
{
    return detail >= DETAIL_COUNTS;
}

static void keep_details(void)
{
    vm_names_subjects = detail == DETAIL_ALL;
    rt_timing_timer_role(RT_TIMING_GC_TOTAL, RT_TIMING_ROLE_GC | RT_TIMING_ROLE_GC_PAUSE);
    rt_timing_timer_role(RT_TIMING_GC_SUSPEND, RT_TIMING_ROLE_GC_SAFEPOINT);
    rt_timing_timer_role(RT_TIMING_GC_MARK, RT_TIMING_ROLE_GC_MARK);
    rt_timing_timer_role(RT_TIMING_GC_COMPACT, RT_TIMING_ROLE_GC_SWEEP);
    rt_timing_timer_options(RT_TIMING_JIT_TOTAL, RT_TIMING_HISTOGRAM);
    rt_timing_timer_options(RT_TIMING_NEW_OBJECT, RT_TIMING_NOT_SENT);
    rt_timing_timer_options(RT_TIMING_NEW_ARRAY, RT_TIMING_NOT_SENT);
    rt_timing_timer_options(RT_TIMING_GC_ALLOC, RT_TIMING_NOT_SENT);
}

/* The library alone knows its formats, so this has it write a report that nobody reads. */
static bool is_known_format(const char *format)
{
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere)
        return true;
    bool is_known = rt_timing_report(nowhere, format) == 0 || errno != EINVAL;
    fclose(nowhere);
    return is_known;
}

/* Better to learn of a mistyped folder now than after a long run. Sets errno. */
static bool can_write(const char *path)
{
    if (access(path, W_OK) == 0)
        return true;
    char *copy = vm_format("%s", path);
    bool is_writable = access(dirname(copy), W_OK | X_OK) == 0;
    int reason = errno;
    free(copy);
    errno = reason;
    return is_writable;
}

char *timing_configure(const struct report_request *request)
{
    requested = *request;
    const char *format = request->format;
    const char *path = request->path;
    if (format && strcasecmp(format, "trace") == 0)
        rt_timing_timeline(TIMELINE_EVENTS);
    detail = detail_shown(format, path);
    /* Most paths of the start-up run once, and a node for each is a third of a short run's cost. A
     * path without one is slower to take, but its rows are as exact. */
    if (detail == DETAIL_ROWS)
        rt_timing_limit_paths(0);
    else
        rt_timing_thread_name("launcher");
    if (detail >= DETAIL_COUNTS)
        keep_details();
    if (path && can_write(path) && rt_timing_output(path, format) == 0)
        return NULL;
    int reason = errno;
    if (format && !is_known_format(format))
        return vm_format("Unknown report format '%s'. Use table, overview, tree, flat, worst, "
                         "summary, long, json, csv, folded, pprof, prometheus, trace or html.",
                         format);
    return path ? vm_format("Cannot write a report to '%s': %s", path, strerror(reason)) : NULL;
}

void timing_begin_program(void)
{
    rt_timing_limit_paths(PROGRAM_PATHS);
}

void timing_report(void)
{
    if (requested.format && !requested.path)
        rt_timing_report(stderr, requested.format);
    else if (requested.prints_table)
        rt_timing_print_time_stats(stderr);
}
