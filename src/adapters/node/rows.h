/* The rows, and which of them each of V8's trace events belongs to. */
#ifndef NODE_ROWS_H
#define NODE_ROWS_H

#include <stdbool.h>
#include <stdint.h>

/* X(constant, name, label, total). A row after PROCESS is made at its first use, since not every
 * version of Node has it, or traces it. */
/* clang-format off */
#define NODE_ROWS(X) \
    X(PARSE, "compile.parse", "compile: parse (CPU)", COMPILE) \
    X(BYTECODE, "compile.bytecode", "compile: Ignition's bytecode (CPU)", COMPILE) \
    X(TIERING, "compile.tiering", "compile: choose a tier, deoptimise (CPU)", COMPILE) \
    X(TURBOFAN, "compile.turbofan", "compile: TurboFan (CPU)", COMPILE) \
    X(COMPILE, "compile.total", "total compilation (CPU)", PROCESS) \
    X(SNAPSHOT, "load.snapshot", "load: V8's snapshot (CPU)", LOAD) \
    X(CACHE, "load.cache", "load: read and write cached code (CPU)", LOAD) \
    X(LOAD, "load.total", "total loading (CPU)", PROCESS) \
    X(SCAVENGE, "gc.scavenge", "gc: scavenges (CPU)", GC) \
    X(FULL, "gc.full", "gc: full collections (CPU)", GC) \
    X(STEPS, "gc.steps", "gc: incremental steps (CPU)", GC) \
    X(GC, "gc.total", "total GC, without its helper threads (CPU)", PROCESS) \
    X(MAIN, "app.main", "application: main thread (CPU)", APP) \
    X(THREADS, "app.threads", "application: workers and other threads (CPU)", APP) \
    X(APP, "app.total", "total application (CPU)", PROCESS) \
    X(STARTUP, "vm.startup", "vm: start-up, before V8 runs (CPU)", VM) \
    X(HELPERS, "vm.helpers", "vm: the rest of V8's helper threads, mostly GC (CPU)", VM) \
    X(TIMING, "vm.timing", "vm: starting this adapter, and its reports (CPU)", VM) \
    X(VM, "vm.total", "total other (CPU)", PROCESS) \
    X(PROCESS, "process", "all Node processes (CPU)", NONE) \
    X(MAGLEV, "compile.maglev", "compile: Maglev (CPU)", COMPILE) \
    X(SPARKPLUG, "compile.sparkplug", "compile: Sparkplug, where it is traced (CPU)", COMPILE) \
    X(WASM, "compile.wasm", "compile: WebAssembly (CPU)", COMPILE) \
    X(REQUIRE, "require", "require(): find, compile and run modules (wall)", NONE)
/* clang-format on */

#define NODE_ROW_ENUM(constant, name, label, total) ROW_##constant,
enum row { ROW_NONE = -1, NODE_ROWS(NODE_ROW_ENUM) ROW_COUNT };

/* The name of the events that measure what an event costs. */
#define TRIAL_EVENT "rt-timing"

/* What Node 18 has before a scavenge, in place of a span. */
#define OLD_SCAVENGE_EVENT "MinorGC"

bool rows_make(void);

/* These two may make the row. An event that has no row of its own gives ROW_NONE. */
enum row row_of_event(const char *name);
int row_timer(enum row row);

/* Adds to a row that has been made, and to its totals. The figures are as for rt_timing_add. */
void row_add(enum row row, int64_t cpu_ns, int64_t wall_ns, int64_t count);

/* Whether V8's names for its phases tell more than the row's own name. */
bool row_has_subjects(enum row row);

#endif
