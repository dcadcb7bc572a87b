/* The VM's own timers and counters, beside the rows of the table, and its reports. A build without
 * probes takes timing-off.c for timing.c, and then refers to nothing in the library. */
#ifndef VM_TIMING_TIMING_H
#define VM_TIMING_TIMING_H

#include "util/memory.h"

#include <rt-timing.h>
#include <stdbool.h>
#include <stdint.h>

struct report_request {
    bool prints_table;  /* -XX:+PrintRuntimeTimes */
    const char *format; /* -XX:RuntimeTimesFormat=, or NULL */
    const char *path;   /* -XX:RuntimeTimesFile=, or NULL */
};

#define VM_TIMERS(X)                                                              \
    X(TIMER_STARTUP, "vm.startup", "starting the VM", RT_TIMING_NO_TOTAL)         \
    X(TIMER_JAVA, "java.code", "Java code", RT_TIMING_NO_TOTAL)                   \
    X(TIMER_INITIALIZE, "init.class", "initialising classes", RT_TIMING_NO_TOTAL) \
    X(TIMER_CALL_SITE, "indy.link", "linking invokedynamic sites", RT_TIMING_NO_TOTAL)

enum vm_timer { VM_TIMERS(RT_TIMING_ENUM) VM_TIMER_COUNT };

enum vm_counter {
    COUNTER_CODE_SIZE,
    COUNTER_CLASSES,
    COUNTER_ALLOCATIONS,
    COUNTER_ALLOCATED_BYTES,
    COUNTER_HEAP_USED,
    COUNTER_HEAP_SIZE,
    COUNTER_LOCK_CONFLICTS,
    COUNTER_COLLECTIONS,
    COUNTER_GC_HEAP_FULL,
    COUNTER_GC_REQUESTED,
    COUNTER_GC_STRESS,
    VM_COUNTER_COUNT
};

#ifdef ENABLE_RT_TIMING

extern int vm_timer_base;
extern int vm_counters[VM_COUNTER_COUNT];

#define VM_HAS_PROBES 1
#define TIMING_SUBJECT(key) rt_timing_subject(key)
#define TIMING_COUNT(counter, amount) rt_timing_counter_add(vm_counters[counter], (int64_t)(amount))
#define TIMING_SET(gauge, value) rt_timing_gauge_set(vm_counters[gauge], (int64_t)(value))
#define TIMING_THREAD_NAME(name) rt_timing_thread_name(name)
#define TIMING_SAMPLE_BEGIN() rt_timing_sample_begin()
#define TIMING_SAMPLE_LENGTH(begin) (rt_timing_now() - (begin))
#define TIMING_SAMPLE_ADD(index, length) rt_timing_sample_add(index, length)
#define TIMING_SAMPLE_SKIP(index, runs) rt_timing_sample_skip(index, (int64_t)(runs))

#else

#define VM_HAS_PROBES 0
#define TIMING_SUBJECT(key) ((void)0)
#define TIMING_COUNT(counter, amount) ((void)(counter), (void)(amount))
#define TIMING_SET(gauge, value) ((void)(value))
#define TIMING_THREAD_NAME(name) ((void)(name))
#define TIMING_SAMPLE_BEGIN() 0
#define TIMING_SAMPLE_LENGTH(begin) (begin)
#define TIMING_SAMPLE_ADD(index, length) ((void)(index), (void)(length))
#define TIMING_SAMPLE_SKIP(index, runs) ((void)(index), (void)(runs))

#endif

#define TIMING_CLASS_SUBJECT(class) TIMING_SUBJECT(class_display_name(class).text)
#define TIMING_ZONE(timer) RT_TIMING_ZONE(vm_timer_base + (timer))

/* Registers the timers and counters, on the first call. */
void timing_init(void);

/* Sets up the reports that the options ask for. Returns NULL, or a message to free. */
char *timing_configure(const struct report_request *request);

/* Prints the report that goes to stderr at exit, if one was asked for. */
void timing_report(void);

#endif
