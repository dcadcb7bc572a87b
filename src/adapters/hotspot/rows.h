/* The rows of the report. A row is made when it is first fed, so one that this JVM, or its choice
 * of collector, does not have is left out. */
#ifndef HOTSPOT_ROWS_H
#define HOTSPOT_ROWS_H

#include <stdbool.h>
#include <stdint.h>

/* X(constant, name after "hotspot.", label, total). The CPU rows come first: they divide the
 * process's CPU time between them. */
/* clang-format off */
#define HOTSPOT_ROWS(X) \
    X(JIT_C1, "jit.c1", "jit: C1 compiler threads (CPU)", JIT_TOTAL) \
    X(JIT_C2, "jit.c2", "jit: C2 compiler threads (CPU)", JIT_TOTAL) \
    X(JIT_JVMCI, "jit.jvmci", "jit: JVMCI compiler threads (CPU)", JIT_TOTAL) \
    X(JIT_SWEEPER, "jit.sweeper", "jit: code cache sweeper (CPU)", JIT_TOTAL) \
    X(JIT_TOTAL, "jit.total", "total JIT (CPU)", PROCESS) \
    X(GC_VM_THREAD, "gc.vm_thread", "gc: the VM thread, in pauses (CPU)", GC_TOTAL) \
    X(GC_WORKERS, "gc.workers", "gc: worker threads (CPU)", GC_TOTAL) \
    X(GC_MARKING, "gc.marking", "gc: concurrent marking threads (CPU)", GC_TOTAL) \
    X(GC_REFINEMENT, "gc.refinement", "gc: refinement threads (CPU)", GC_TOTAL) \
    X(GC_SERVICE, "gc.service", "gc: control and service threads (CPU)", GC_TOTAL) \
    X(GC_TOTAL, "gc.total", "total GC (CPU)", PROCESS) \
    X(APP_MAIN, "app.main", "application: main thread (CPU)", APP_TOTAL) \
    X(APP_THREADS, "app.threads", "application: other threads (CPU)", APP_TOTAL) \
    X(APP_TOTAL, "app.total", "total application (CPU)", PROCESS) \
    X(VM_OPERATIONS, "vm.operations", "vm: the VM thread, outside GC (CPU)", VM_TOTAL) \
    X(VM_SERVICES, "vm.services", "vm: service threads (CPU)", VM_TOTAL) \
    X(VM_NATIVE, "vm.native", "vm: the launcher, native threads and the rest (CPU)", VM_TOTAL) \
    X(VM_TOTAL, "vm.total", "total other (CPU)", PROCESS) \
    X(PROCESS, "process", "the whole process (CPU)", NONE) \
    X(COMPILE_METHODS, "compile.methods", "compile: whole methods", COMPILE_TOTAL) \
    X(COMPILE_OSR, "compile.osr", "compile: on-stack replacements", COMPILE_TOTAL) \
    X(COMPILE_TOTAL, "compile.total", "total compilation", NONE) \
    X(CLASS_APP_LOADERS, "class.app_loaders", "class: application loaders", CLASS_TOTAL) \
    X(CLASS_PARSE, "class.parse", "class: parse and define their classes", CLASS_TOTAL) \
    X(CLASS_VERIFY, "class.verify", "class: verify", CLASS_TOTAL) \
    X(CLASS_LINK, "class.link", "class: link", CLASS_TOTAL) \
    X(CLASS_INITIALISE, "class.initialise", "class: initialise", CLASS_TOTAL) \
    X(CLASS_TOTAL, "class.total", "total class loading", NONE) \
    X(BOOT_FILES, "boot.files", "boot loader: read and parse class files", NONE) \
    X(BOOT_ARCHIVE, "boot.archive", "classes from the shared archive", NONE) \
    X(PAUSES, "pauses", "GC pauses", NONE) \
    X(STALLS, "stalls", "waiting for ZGC: allocation stalls and System.gc()", NONE) \
    X(STALLS_UNCOUNTED, "stalls_uncounted", "waiting for the collector outside its pauses: not counted", NONE) \
    X(SAFEPOINT_SYNC, "safepoint.sync", "safepoints: stopping the threads", SAFEPOINT_TOTAL) \
    X(SAFEPOINT_STOPPED, "safepoint.stopped", "safepoints: all stopped", SAFEPOINT_TOTAL) \
    X(SAFEPOINT_TOTAL, "safepoint.total", "total in safepoints", NONE)
/* clang-format on */

#define HOTSPOT_ROW_ENUM(constant, name, label, total) ROW_##constant,
enum row { ROW_NONE = -1, HOTSPOT_ROWS(HOTSPOT_ROW_ENUM) ROW_COUNT };
enum { CPU_ROW_COUNT = ROW_PROCESS + 1 };

/* Whether an agent, this one or a copy at another path, has started the rows. */
bool rows_exist(void);

/* Makes the row of the whole process, so that its group comes first. That starts the library, and
 * with it the periodic reports. */
void rows_start(void);

enum row row_total(enum row row);

/* Brings a row up to a time and a count since the JVM's start; a negative one is not known. The
 * caller holds the agent's lock. */
void row_set(enum row row, int64_t ns, int64_t count);

/* Adds one pause. The caller is the VM thread, which takes no lock of ours. */
void row_add_pause(int64_t wall_ns);

#endif
