/* The VM's own timers and counters, beside the rows of the table, and its reports. A build without
 * probes takes timing-off.c for timing.c, and then refers to nothing in the library. */
#ifndef VM_TIMING_TIMING_H
#define VM_TIMING_TIMING_H

#include "util/memory.h"

#include <rt-timing.h>
#include <stdatomic.h>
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
extern atomic_bool vm_keeps_counts;
extern bool vm_names_subjects;

#define VM_HAS_PROBES 1

/* The counters exist only from timing_start_counts() on, so no report has one that was not kept. */
static inline bool timing_keeps_counts(void)
{
    return vm_keeps_counts;
}

/* The key is worked out only if a report can show it. */
#define TIMING_SUBJECT(timer, key) \
    (vm_names_subjects && rt_timing_is_enabled(timer) ? rt_timing_subject(key) : (void)0)
#define TIMING_COUNT(counter, amount) \
    (vm_keeps_counts ? rt_timing_counter_add(vm_counters[counter], (int64_t)(amount)) : (void)0)
#define TIMING_SET(gauge, value) \
    (vm_keeps_counts ? rt_timing_gauge_set(vm_counters[gauge], (int64_t)(value)) : (void)0)

/* Adds to a row's count, for runs whose time belongs to their caller. */
#define TIMING_COUNT_RUNS(timer, runs) rt_timing_add(timer, 0, 0, (int64_t)(runs))
#define TIMING_ON_SNAPSHOT(collect) rt_timing_on_snapshot(collect, NULL)
#define TIMING_THREAD_NAME(name) rt_timing_thread_name(name)

#else

#define VM_HAS_PROBES 0

static inline bool timing_keeps_counts(void)
{
    return false;
}

#define TIMING_SUBJECT(timer, key) ((void)0)
#define TIMING_COUNT(counter, amount) ((void)(counter), (void)(amount))
#define TIMING_SET(gauge, value) ((void)(value))
#define TIMING_COUNT_RUNS(timer, runs) ((void)(runs))
#define TIMING_ON_SNAPSHOT(collect) ((void)(collect))
#define TIMING_THREAD_NAME(name) ((void)(name))

#endif

#define TIMING_CLASS_SUBJECT(timer, class) TIMING_SUBJECT(timer, class_display_name(class).text)
#define TIMING_ZONE(timer) RT_TIMING_ZONE(vm_timer_base + (timer))

/* Registers the timers, on the first call. */
void timing_init(void);

/* Sets up the reports that the options ask for. Returns NULL, or a message to free. */
char *timing_configure(const struct report_request *request);

/* Whether one of those reports, or one that the environment asks for, has counts in it. */
bool timing_will_show_counts(void);

/* Makes the counters, once. See buffers_start_counting(). */
void timing_start_counts(void);

/* The start-up is over, and what runs from here on may run often. */
void timing_begin_program(void);

/* Prints the report that goes to stderr at exit, if one was asked for. */
void timing_report(void);

#endif
