/* rt-timing: where a language runtime's own time goes.
 *
 * Usable from C99 and C++98. There is no init call, and any thread may call any function.
 *
 * A call marked "probe" takes no lock, never calls malloc, leaves errno alone and is safe in a
 * signal handler. It reports nothing to its caller: a misuse is counted, the report names the first
 * of each kind, and the host runs on.
 *
 * A call that returns an index returns a negative one on failure. Other calls that return int
 * return 0 on success. Both set errno when they fail. Names and texts are copied.
 *
 * The upper-case probes expand to nothing unless ENABLE_RT_TIMING is defined. */
#ifndef RT_TIMING_H
#define RT_TIMING_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define RT_TIMING_API __attribute__((visibility("default")))
#define RT_TIMING_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define RT_TIMING_API
#define RT_TIMING_PRINTF(string, first)
#endif

/* A probe is called through the GOT where the compiler can: the PLT's jump is a measurable cost. */
#ifdef __has_attribute
#if __has_attribute(noplt)
#define RT_TIMING_PROBE RT_TIMING_API __attribute__((noplt))
#endif
#endif
#ifndef RT_TIMING_PROBE
#define RT_TIMING_PROBE RT_TIMING_API
#endif

/* Strict C99 has no such type unless the host asks for POSIX. */
struct timespec;

/* ---- Limits. Past one, a call fails or a probe is counted as dropped. ---- */

#define RT_TIMING_MAX_TIMERS (1 << 20)
#define RT_TIMING_MAX_COUNTERS 4096
#define RT_TIMING_MAX_NAME 4096       /* bytes in a name or label */
#define RT_TIMING_MAX_DEPTH 4096      /* zones open on a thread */
#define RT_TIMING_MAX_STOPWATCHES 256 /* running on a thread or fiber */
#define RT_TIMING_MAX_TEXT 255        /* bytes in a text or subject; the rest is cut */
#define RT_TIMING_MAX_TEXTS 16        /* texts on one zone */
#define RT_TIMING_MAX_BACKENDS 4

/* ---- Timers ---- */

/* One row of a table. The part of the name before the first dot is its subsystem. */
typedef struct rt_timing_def {
    const char *name;
    const char *label; /* NULL: the name */
    int total;         /* the row of this table that it is a share of, or RT_TIMING_NO_TOTAL */
} rt_timing_def;

#define RT_TIMING_NO_TOTAL (-1)

/* A table is declared once, as a macro of X(constant, name, label, total) rows, and yields both
 *     enum { MY_TIMERS(RT_TIMING_ENUM) MY_TIMER_COUNT };
 *     static const rt_timing_def my_timers[] = {MY_TIMERS(RT_TIMING_DEF)}; */
#define RT_TIMING_ENUM(constant, name, label, total) constant,
#define RT_TIMING_DEF(constant, name, label, total) {name, label, total},

/* Adds a table, whole or not at all, and returns its base: row i is the timer base + i. */
RT_TIMING_API int rt_timing_register(const rt_timing_def *table, int count);

/* Finds or makes the timer of that name. Never returns a row of the CACAO table. */
RT_TIMING_API int rt_timing_timer(const char *name);

/* The same, but a timer that it makes has this label (NULL: the name), and is a share of the timer
 * `total`, or of none for RT_TIMING_NO_TOTAL. */
RT_TIMING_API int rt_timing_timer_under(const char *name, const char *label, int total);

/* NULL for a bad index. The name lasts as long as the process. Safe in a signal handler. */
RT_TIMING_API const char *rt_timing_timer_name(int index);

/* Switches subsystems and single timers, from left to right: "-gc, +jit, -jit.loop", "-all,+gc".
 * Case is ignored, and timers made later obey too. A name that nothing has yet fails the call, with
 * a warning on stderr that lists the known ones; the whole list still takes effect. */
RT_TIMING_API int rt_timing_enable(const char *subsystems);
RT_TIMING_API int rt_timing_is_enabled(int index);

enum rt_timing_timer_option {
    RT_TIMING_PHASE = 1,          /* a top-level phase: reports check that phases do not overlap */
    RT_TIMING_HISTOGRAM = 2,      /* keep the distribution of its runs' CPU time */
    RT_TIMING_WALL_HISTOGRAM = 4, /* or that of their wall time */
    RT_TIMING_NOT_SENT = 8,       /* too hot for back ends, unless rt_timing_send names it */
    RT_TIMING_SAMPLED = 16,     /* too hot to time: count each zone, time some, estimate the rest */
    RT_TIMING_WORST_RUNS = 32,  /* keep its 8 worst runs, as a timer with a histogram does */
    RT_TIMING_NO_TIMELINE = 64, /* too hot for the timeline, unless it is chosen by name */
    RT_TIMING_ADDS_TO_SELF = 128 /* what is added to it is in no zone and no other such row */
};

/* Turns options on, for runs that begin afterwards. A timer keeps one kind of histogram. */
RT_TIMING_API int rt_timing_timer_options(int index, unsigned options);

/* Chooses the timers that keep their worst runs, in the syntax of rt_timing_enable. */
RT_TIMING_API int rt_timing_keep_worst(const char *subsystems);

/* The colour that back ends give its zones, as 0xRRGGBB; 0 leaves the choice to them. */
RT_TIMING_API int rt_timing_timer_colour(int index, uint32_t rgb);

/* ---- The CACAO table: the first RT_TIMING_N timers ---- */

/* clang-format off */
#define RT_TIMING_CACAO_TABLE(X) \
    X(RT_TIMING_JIT_CHECKS, "jit.checks", "checks at beginning", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_PARSE, "jit.parse", "parse", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_STACK, "jit.stack", "analyse_stack", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_TYPECHECK, "jit.typecheck", "typecheck", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_LOOP, "jit.loop", "loop", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_IFCONV, "jit.ifconv", "if conversion", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_ALLOC, "jit.alloc", "register allocation", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_RPLPOINTS, "jit.rplpoints", "replacement point generation", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_CODEGEN, "jit.codegen", "codegen", RT_TIMING_JIT_TOTAL) \
    X(RT_TIMING_JIT_TOTAL, "jit.total", "total compile time", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LINK_RESOLVE, "link.resolve", "link: resolve superclass/superinterfaces", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_C_VFTBL, "link.c_vftbl", "link: compute vftbl length", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_ABSTRACT, "link.abstract", "link: handle abstract methods", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_C_IFTBL, "link.c_iftbl", "link: compute interface table", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_F_VFTBL, "link.f_vftbl", "link: fill vftbl", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_OFFSETS, "link.offsets", "link: set offsets", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_F_IFTBL, "link.f_iftbl", "link: fill interface table", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_FINALIZER, "link.finalizer", "link: set finalizer", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_EXCEPTS, "link.excepts", "link: resolve exception classes", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_SUBCLASS, "link.subclass", "link: re-calculate subclass indices", RT_TIMING_LINK_TOTAL) \
    X(RT_TIMING_LINK_TOTAL, "link.total", "total link time", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LOAD_CHECKS, "load.checks", "load: initial checks", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_NDPOOL, "load.ndpool", "load: new descriptor pool", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_CPOOL, "load.cpool", "load: load constant pool", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_SETUP, "load.setup", "load: class setup", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_FIELDS, "load.fields", "load: load fields", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_METHODS, "load.methods", "load: load methods", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_CLASSREFS, "load.classrefs", "load: create classrefs", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_DESCS, "load.descs", "load: allocate descriptors", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_SETREFS, "load.setrefs", "load: set classrefs", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_PARSEFDS, "load.parsefds", "load: parse field descriptors", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_PARSEMDS, "load.parsemds", "load: parse method descriptors", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_PARSECP, "load.parsecp", "load: parse descriptors in constant pool", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_VERIFY, "load.verify", "load: verifier checks", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_ATTRS, "load.attrs", "load: load attributes", RT_TIMING_LOAD_TOTAL) \
    X(RT_TIMING_LOAD_TOTAL, "load.total", "total load time (from classbuffer)", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LOAD_BOOT_LOOKUP, "boot.lookup", "boot: lookup in classcache", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LOAD_BOOT_ARRAY, "boot.array", "boot: load array classes", RT_TIMING_LOAD_BOOT_TOTAL) \
    X(RT_TIMING_LOAD_BOOT_SUCK, "boot.suck", "boot: suck class files", RT_TIMING_LOAD_BOOT_TOTAL) \
    X(RT_TIMING_LOAD_BOOT_LOAD, "boot.load", "boot: load from class buffer", RT_TIMING_LOAD_BOOT_TOTAL) \
    X(RT_TIMING_LOAD_BOOT_CACHE, "boot.cache", "boot: store in classcache", RT_TIMING_LOAD_BOOT_TOTAL) \
    X(RT_TIMING_LOAD_BOOT_TOTAL, "boot.total", "total bootstrap loader time", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LOAD_CL_LOOKUP, "classloader.lookup", "classloader: lookup in classcache", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LOAD_CL_PREPARE, "classloader.prepare", "classloader: prepare loader call", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LOAD_CL_JAVA, "classloader.java", "classloader: loader Java code", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_LOAD_CL_CACHE, "classloader.cache", "classloader: store in classcache", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_NEW_OBJECT, "new.object", "builtin_new time", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_NEW_ARRAY, "new.array", "builtin_newarray time", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_GC_ALLOC, "gc.alloc", "heap allocation time", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_GC_SUSPEND, "gc.suspend", "gc: suspending threads", RT_TIMING_GC_TOTAL) \
    X(RT_TIMING_GC_ROOTSET1, "gc.rootset1", "gc: rootset finding", RT_TIMING_GC_TOTAL) \
    X(RT_TIMING_GC_MARK, "gc.mark", "gc: marking phase", RT_TIMING_GC_TOTAL) \
    X(RT_TIMING_GC_COMPACT, "gc.compact", "gc: compaction phase", RT_TIMING_GC_TOTAL) \
    X(RT_TIMING_GC_ROOTSET2, "gc.rootset2", "gc: rootset writeback", RT_TIMING_GC_TOTAL) \
    X(RT_TIMING_GC_TOTAL, "gc.total", "total garbage collection time", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_REPLACE, "replace.code", "replacement", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_1, "temporary.1", "temporary timer 1", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_2, "temporary.2", "temporary timer 2", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_3, "temporary.3", "temporary timer 3", RT_TIMING_NO_TOTAL) \
    X(RT_TIMING_4, "temporary.4", "temporary timer 4", RT_TIMING_NO_TOTAL)
/* clang-format on */

enum { RT_TIMING_CACAO_TABLE(RT_TIMING_ENUM) RT_TIMING_FIRST_OWN };
#define RT_TIMING_N 60

/* Prints the CACAO table, less its disabled rows, and after it any misuse. */
RT_TIMING_API void rt_timing_print_time_stats(FILE *file);

/* ---- Stamps: they add to a row's total and count, never to its self time ---- */

/* Where a host may choose the size of time_t, its calls name the size that it chose. */
#if defined(__TIMESIZE) && __TIMESIZE == 32
#ifdef __USE_TIME_BITS64
#define RT_TIMING_FOR_TIME_T_(name) name##_time64_
#else
#define RT_TIMING_FOR_TIME_T_(name) name##_time32_
#endif
#define rt_timing_gettime RT_TIMING_FOR_TIME_T_(rt_timing_gettime)
#define rt_timing_diff_usec RT_TIMING_FOR_TIME_T_(rt_timing_diff_usec)
#define rt_timing_time_diff RT_TIMING_FOR_TIME_T_(rt_timing_time_diff)
#endif

/* Probe. The calling thread's CPU time, on the scale of CLOCK_THREAD_CPUTIME_ID. */
RT_TIMING_PROBE void rt_timing_gettime(struct timespec *ts);

/* b - a, in whole microseconds. */
RT_TIMING_API long rt_timing_diff_usec(const struct timespec *a, const struct timespec *b);

/* Probe. Adds b - a to that one row. A negative interval is a misuse. */
RT_TIMING_PROBE void rt_timing_time_diff(const struct timespec *a, const struct timespec *b,
                                         int index);

/* Probe. Adds a time measured elsewhere. A negative figure means "not known", and from then on
 * reports give that figure of the row as unknown. A count of 1 is a run, for the histogram. */
RT_TIMING_PROBE void rt_timing_add(int index, int64_t cpu_ns, int64_t wall_ns, int64_t count);

/* Probe. Gives a subject its part of the time that is added to this timer. If the thread's next
 * rt_timing_add to the timer is a run, the worst runs show it with this subject. */
RT_TIMING_API void rt_timing_add_subject(int index, const char *key, int64_t ns);

/* ---- Zones: a stack for each thread and fiber. All of these are probes. ---- */

typedef struct rt_timing_location {
    const char *file;
    const char *function;
    int line;
} rt_timing_location;

RT_TIMING_PROBE void rt_timing_push(int index);

/* Pushes, and returns the depth before that, for rt_timing_unwind. `where` may be NULL; otherwise
 * it must be static, as back ends keep it. */
RT_TIMING_PROBE int rt_timing_push_at(int index, const rt_timing_location *where);

/* Popping a zone that is not the innermost is a misuse; if it is open, this unwinds to it. */
RT_TIMING_PROBE void rt_timing_pop(int index);

/* Ends the innermost zone and begins this one, on one clock read. */
RT_TIMING_PROBE void rt_timing_next(int index);

/* The number of open zones, disabled ones included. */
RT_TIMING_PROBE int rt_timing_depth(void);

/* Closes the zones above that depth, as after a longjmp: also one out of a signal handler that had
 * interrupted a probe. */
RT_TIMING_PROBE void rt_timing_unwind(int depth);

/* The name of the innermost zone that is being timed, or NULL. Safe in a crash handler. */
RT_TIMING_API const char *rt_timing_innermost(void);

/* Attaches text to the innermost zone, for the timeline and the back ends. The printf forms format
 * only when something will use the result, and are as safe in a signal handler as snprintf. */
RT_TIMING_API void rt_timing_text(const char *text);
RT_TIMING_API void rt_timing_textf(const char *format, ...) RT_TIMING_PRINTF(1, 2);

/* Names what the innermost zone works on: a method, a class, a file. When the zone ends, its time,
 * less that of subjects of the same timer inside it, goes to that subject. */
RT_TIMING_API void rt_timing_subject(const char *key);
RT_TIMING_API void rt_timing_subjectf(const char *format, ...) RT_TIMING_PRINTF(1, 2);

/* ---- Stopwatches: apart from the stack, owned by the running thread or fiber. Probes. ---- */

RT_TIMING_API void rt_timing_start(int index);
RT_TIMING_API void rt_timing_stop(int index);

/* Starts it unless it runs already. Returns whether it did run, which the stop takes back. */
RT_TIMING_API int rt_timing_cond_start(int index);
RT_TIMING_API void rt_timing_cond_stop(int index, int was_running);

/* ---- Sampling by the host, for runs that it counts itself. Probes. ----
 *
 * RT_TIMING_SAMPLED is easier and truer. Here the host times one run now and then, and reports the
 * rest as skipped. Counts stay exact. The time is the samples' recent mean, less the cost of
 * reading the clock, times the runs, and at most that of the zone around the samples. It adds to
 * the row as a stamp does, and reports mark it as an estimate. Rare long runs (a refill, a
 * collection) would be multiplied too: drop such a sample, and time them as zones. */
RT_TIMING_API int64_t rt_timing_sample_begin(void);
RT_TIMING_API void rt_timing_sample_end(int index, int64_t begin);
RT_TIMING_API void rt_timing_sample_skip(int index, int64_t runs);

/* In place of the end, for a host that first wants to see the sample: rt_timing_now() - begin. */
RT_TIMING_API void rt_timing_sample_add(int index, int64_t sample_ns);

/* ---- For a scheduler, which closes a zone while its run is suspended. Probes. ---- */

/* The innermost zone goes on with an earlier run, and is not counted again. */
RT_TIMING_PROBE void rt_timing_continued(void);

/* That many runs of this timer began in the innermost zone and had no zones of their own. The time
 * moves to them from its self time, as an estimate that may be off by the error. */
RT_TIMING_API void rt_timing_estimate(int index, int64_t runs, int64_t cpu_ns, int64_t error_ns);

/* Adds to the timer's probe cost what the host itself has spent on timing it. */
RT_TIMING_API void rt_timing_probe_cost(int index, int64_t cpu_ns);

/* ---- Threads and fibers ---- */

typedef struct rt_timing_fiber rt_timing_fiber;

/* NULL when memory runs out. */
RT_TIMING_API rt_timing_fiber *rt_timing_fiber_new(const char *name);

/* Probe. From now on this thread runs `to`, or its own stack for NULL. The zones and stopwatches of
 * the one that it leaves stand still. A fiber may resume on any thread, but on one at a time. */
RT_TIMING_API void rt_timing_fiber_switch(rt_timing_fiber *to);

/* Its open zones end, and keep their time. If the calling thread runs it, that thread goes back to
 * its own stack. */
RT_TIMING_API void rt_timing_fiber_free(rt_timing_fiber *fiber);

/* Probe. Names the calling thread in reports, in place of the system's name for it, and makes it a
 * timed thread, as any probe does. */
RT_TIMING_API void rt_timing_thread_name(const char *name);

/* ---- Counters and gauges: one index space of their own ---- */

enum rt_timing_unit { RT_TIMING_COUNT, RT_TIMING_BYTES };

/* Find or make. A counter is a sum, kept per thread. A gauge is one level for the whole process,
 * with its peak. */
RT_TIMING_API int rt_timing_counter(const char *name, enum rt_timing_unit unit);
RT_TIMING_API int rt_timing_gauge(const char *name, enum rt_timing_unit unit);

/* Probes. Only a gauge can be set. */
RT_TIMING_PROBE void rt_timing_counter_add(int counter, int64_t amount);
RT_TIMING_API void rt_timing_gauge_set(int gauge, int64_t value);

/* ---- Tasks, for schedulers and thread pools ---- */

enum rt_timing_task_kind {
    RT_TIMING_TASK_IMPLICIT,
    RT_TIMING_TASK_UNDEFERRED,
    RT_TIMING_TASK_WAITING,
    RT_TIMING_TASK_DEFERRED,
    RT_TIMING_TASK_ASYNC_RUNNING
};
enum rt_timing_task_type { RT_TIMING_TASK_TIED, RT_TIMING_TASK_UNTIED };

#define RT_TIMING_MAX_PRIORITY 1023 /* a priority is clamped to 0 ... this */

/* Any function pointer, cast to this type. It is never called. */
typedef void (*rt_timing_function)(void);

/* Probe. The calling thread's CPU time, as rt_timing_gettime gives it, in nanoseconds. */
RT_TIMING_PROBE int64_t rt_timing_now(void);

/* Probe. The same, for a host that reads in one place for many timers. Name the one that has had
 * the time since the last reading: then a timer that blocks costs the others no system calls. */
RT_TIMING_PROBE int64_t rt_timing_now_in(int index);

/* Probe. Records one run in the calling thread's table. */
RT_TIMING_PROBE void rt_timing_task_record(rt_timing_function function, int priority,
                                           enum rt_timing_task_kind kind,
                                           enum rt_timing_task_type type, int64_t cpu_ns);

/* Probe. Records runs that were counted and not timed, with an estimate of their time and how far
 * that may be off. Predictions do not change. */
RT_TIMING_API void rt_timing_task_estimate(rt_timing_function function, int priority,
                                           enum rt_timing_task_kind kind,
                                           enum rt_timing_task_type type, int64_t runs,
                                           int64_t cpu_ns, int64_t error_ns);

/* Probe. Stores the expected time of the next run and returns 1, or returns 0 for a combination
 * that has never been recorded. */
RT_TIMING_PROBE int rt_timing_task_predict(rt_timing_function function, int priority,
                                           enum rt_timing_task_kind kind,
                                           enum rt_timing_task_type type, int64_t *cpu_ns);

/* The weight of the newest run in the moving average: above 0, at most 1. */
RT_TIMING_API int rt_timing_task_weight(double weight);

/* What reports call a function: its symbol, or "module+0xoffset". The name is looked up once, and
 * lasts as long as the process, so ask before its module is unloaded. NULL when memory runs out. */
RT_TIMING_API const char *rt_timing_function_name(rt_timing_function function);

/* Gives a function a name of the host's own, as for code that was made at run time. */
RT_TIMING_API int rt_timing_name_function(rt_timing_function function, const char *name);

/* ---- Settings ---- */

enum rt_timing_column {
    RT_TIMING_COLUMN_USER_SYSTEM = 1, /* costs a system call at each push and pop */
    RT_TIMING_COLUMN_BYTES = 2        /* from the counters with RT_TIMING_ROLE_BYTES */
};

/* Turns optional columns on. */
RT_TIMING_API int rt_timing_columns(unsigned columns);

/* Starts the timeline, with room for that many zones, texts and counter changes. Once only. */
RT_TIMING_API int rt_timing_timeline(size_t events);

/* In its place: a timeline that keeps the last events, and the zones that are open. */
RT_TIMING_API int rt_timing_timeline_last(size_t events);

/* Leaves zones that are shorter than this out of the timeline, and most values of counters that
 * are. Call it before rt_timing_timeline, or at any time with rt_timing_timeline_last. */
RT_TIMING_API int rt_timing_timeline_min(int64_t wall_ns);

/* Chooses the timers that the timeline records, in the syntax of rt_timing_enable. */
RT_TIMING_API int rt_timing_timeline_timers(const char *subsystems);

/* Keeps a history: the sums of each span of that much wall time, which is 1 ms or more. This starts
 * a thread. A later call changes the length, and 0 leaves the ends of spans to the host. */
RT_TIMING_API int rt_timing_history(int64_t span_ns);

/* Ends a span of the history now, and begins to keep one if need be. It needs no thread. EBUSY:
 * another thread is ending one. */
RT_TIMING_API int rt_timing_end_span(void);

/* The paths that each thread's call tree may hold before it folds; 4096 unless set. */
RT_TIMING_API int rt_timing_limit_paths(int paths);

/* For the host's own tests: a misuse prints its message and aborts, at the faulty call. */
RT_TIMING_API void rt_timing_strict(int on);

/* Replaces the clock, as for tests with exact figures. `read` gives the calling thread's CPU time
 * and the wall time, and returns 0 on success. Fails once any thread has made a probe. */
typedef int (*rt_timing_clock)(int64_t *cpu_ns, int64_t *wall_ns);
RT_TIMING_API int rt_timing_set_clock(rt_timing_clock read);

/* What a timer or counter means to a summary. Those that share a role are added, so they should not
 * contain one another. */
enum rt_timing_role {
    RT_TIMING_ROLE_COMPILATION = 1 << 0,
    RT_TIMING_ROLE_RECOMPILATION = 1 << 1, /* a part of compilation */
    RT_TIMING_ROLE_GC = 1 << 2,
    RT_TIMING_ROLE_GC_PAUSE = 1 << 3, /* a run is a pause; implies RT_TIMING_WALL_HISTOGRAM */
    RT_TIMING_ROLE_GC_SAFEPOINT = 1 << 4,
    RT_TIMING_ROLE_GC_MARK = 1 << 5,
    RT_TIMING_ROLE_GC_SWEEP = 1 << 6,
    /* The rest are for counters. */
    RT_TIMING_ROLE_ALLOCATIONS = 1 << 16,
    RT_TIMING_ROLE_BYTES = 1 << 17,
    RT_TIMING_ROLE_LOCK_CONFLICTS = 1 << 18,
    RT_TIMING_ROLE_FULL_GC = 1 << 19,
    RT_TIMING_ROLE_FULL_GC_REASON = 1 << 20 /* one counter for each reason, named after it */
};

RT_TIMING_API int rt_timing_timer_role(int index, unsigned roles);
RT_TIMING_API int rt_timing_counter_role(int counter, unsigned roles);

/* ---- Snapshots: plain values, of which every report is a function ---- */

typedef struct rt_timing_snapshot rt_timing_snapshot;
typedef struct rt_timing_histogram rt_timing_histogram;

/* Any figure below may be this. The library owns these structs and may add fields at their ends. */
#define RT_TIMING_UNKNOWN (-1)

typedef struct rt_timing_totals {
    const char *clock;       /* what the times count: "thread-cpu", "process-cpu" or "wall" */
    const char *source;      /* how it was read: "tsc", "cntvct", "monotonic", "kernel", ... */
    int64_t elapsed_ns;      /* wall time */
    int64_t cpu_ns;          /* of the timed threads: all selves plus the unattributed rest */
    int64_t unattributed_ns; /* spent with no zone open */
    int64_t process_cpu_ns;  /* of all threads, timed or not */
    int64_t user_ns, system_ns, bytes; /* the optional columns, in and out of zones */
    int64_t threads;
    int64_t processes;
    int64_t before_first_probe_ns; /* the part of the unattributed time before each thread's */
} rt_timing_totals;

typedef struct rt_timing_timer_stats {
    const char *name; /* unique: the later of two of one name ends in "#2" */
    const char *label;
    int parent; /* the position of its total in this snapshot, or -1 */
    int enabled;
    unsigned options; /* test for RT_TIMING_PHASE; other bits are private */
    unsigned roles;
    int64_t count;
    int64_t total_ns;                  /* open at any depth, counted once under recursion */
    int64_t self_ns;                   /* innermost */
    int64_t table_ns;                  /* the table's figure */
    int64_t wall_ns;                   /* total, in wall time */
    int64_t self_wall_ns;              /* self, in wall time */
    int64_t longest_ns;                /* the longest single run that has ended */
    int64_t user_ns, system_ns, bytes; /* the optional columns; all are self figures */
    int64_t estimated_ns;              /* the part of total and table that comes from sampling */
    int64_t probe_ns; /* an estimate of its own probes' cost, included in its times */
    const rt_timing_histogram *histogram; /* or NULL */
    rt_timing_location location;          /* of the first zone that gave one; else file is NULL */
    int64_t
        subject_floor_ns; /* no subject that is not listed took more; no listed one lacks more */
    int64_t error_ns;     /* how far estimated_ns may be off, either way */
} rt_timing_timer_stats;

/* In place of a timer: the paths that did not fit the call tree. */
#define RT_TIMING_FOLDED (-1)

/* A path of the call tree. A parent always comes before its children. */
typedef struct rt_timing_node_stats {
    int parent; /* a node's position, or -1 at the top */
    int timer;  /* a timer's position, or RT_TIMING_FOLDED */
    int64_t count, total_ns, self_ns, wall_ns;
    int64_t estimated_ns; /* the part of total_ns that comes from sampling this node's timer */
} rt_timing_node_stats;

typedef struct rt_timing_counter_stats {
    const char *name;
    enum rt_timing_unit unit;
    int is_gauge;
    unsigned roles;
    int64_t value; /* always known, and may be negative; in a difference, the change */
    int64_t peak;  /* of a gauge */
} rt_timing_counter_stats;

/* Only the costliest are kept. One that was dropped and came back has lost its earlier runs. */
typedef struct rt_timing_subject_stats {
    const char *key;
    int timer; /* a position */
    int64_t count, total_ns;
} rt_timing_subject_stats;

typedef struct rt_timing_thread_stats {
    const char *name;
    int64_t id;      /* the system's; 0 for the entry that sums the threads past the first 256 */
    int64_t threads; /* how many this entry stands for */
    int64_t cpu_ns, unattributed_ns;
} rt_timing_thread_stats;

typedef struct rt_timing_task_stats {
    const char *function; /* its symbol, or "module+0xoffset" */
    int priority;
    enum rt_timing_task_kind kind;
    enum rt_timing_task_type type;
    int64_t count, total_ns;
    int64_t estimated_ns, error_ns; /* a part of total_ns, and how far that may be off */
} rt_timing_task_stats;

typedef struct rt_timing_problem {
    const char *kind;    /* stable, such as "bad-index" */
    const char *message; /* about the first of its kind */
    int64_t count;
} rt_timing_problem;

/* A figure of the timer or counter at a position. This struct never grows. */
typedef struct rt_timing_amount {
    int position;
    int64_t value;
} rt_timing_amount;

/* One of a timer's 8 longest runs. Here and in a span, wall time counts from the report's start. */
typedef struct rt_timing_worst_run {
    int timer; /* a position */
    int path_length, part_count, gauge_count;
    int64_t start_ns, cpu_ns, wall_ns;
    const char *thread, *subject;   /* either may be NULL */
    const int *path;                /* timers or RT_TIMING_FOLDED, from the top down to itself */
    const rt_timing_amount *parts;  /* the CPU time of each timer directly inside it */
    const rt_timing_amount *gauges; /* their levels at its end */
} rt_timing_worst_run;

/* A piece of the history. Spans are in order, never overlap, and add up to the snapshot's sums. */
typedef struct rt_timing_span {
    int64_t start_ns, end_ns;
    int64_t cpu_ns; /* of the timed threads */
    /* Those that changed: a counter's increase, and a gauge's level at the end. */
    const rt_timing_amount *counters;
    int counter_count;
} rt_timing_span;

typedef struct rt_timing_span_timer {
    int timer; /* a position */
    int64_t count, self_ns, total_ns, table_ns, wall_ns, estimated_ns, error_ns;
} rt_timing_span_timer;

/* The whole process since its start or the last reset, open zones included; NULL when memory runs
 * out. The CACAO rows are in it only if one of them has been fed. Not for signal handlers. */
RT_TIMING_API rt_timing_snapshot *rt_timing_snapshot_take(void);
RT_TIMING_API void rt_timing_snapshot_free(rt_timing_snapshot *snapshot);

/* New snapshots, or NULL: errno is ENOMEM, or EINVAL for CPU time against wall time. Timers are
 * matched by name. */
RT_TIMING_API rt_timing_snapshot *rt_timing_snapshot_subtract(const rt_timing_snapshot *later,
                                                              const rt_timing_snapshot *earlier);
RT_TIMING_API rt_timing_snapshot *rt_timing_snapshot_merge(const rt_timing_snapshot *a,
                                                           const rt_timing_snapshot *b);

/* To walk a snapshot, count a position up from 0 until the result is NULL. */
RT_TIMING_API const rt_timing_totals *rt_timing_snapshot_totals(const rt_timing_snapshot *snapshot);
RT_TIMING_API const rt_timing_timer_stats *
rt_timing_snapshot_timer(const rt_timing_snapshot *snapshot, int position);
RT_TIMING_API const rt_timing_node_stats *
rt_timing_snapshot_node(const rt_timing_snapshot *snapshot, int position);
RT_TIMING_API const rt_timing_counter_stats *
rt_timing_snapshot_counter(const rt_timing_snapshot *snapshot, int position);
RT_TIMING_API const rt_timing_subject_stats *
rt_timing_snapshot_subject(const rt_timing_snapshot *snapshot, int position);
RT_TIMING_API const rt_timing_thread_stats *
rt_timing_snapshot_thread(const rt_timing_snapshot *snapshot, int position);
RT_TIMING_API const rt_timing_task_stats *
rt_timing_snapshot_task(const rt_timing_snapshot *snapshot, int position);
RT_TIMING_API const rt_timing_problem *
rt_timing_snapshot_problem(const rt_timing_snapshot *snapshot, int position);

/* By timer, and each timer's worst first. */
RT_TIMING_API const rt_timing_worst_run *
rt_timing_snapshot_worst_run(const rt_timing_snapshot *snapshot, int position);
RT_TIMING_API const rt_timing_span *rt_timing_snapshot_span(const rt_timing_snapshot *snapshot,
                                                            int position);

/* The timers that ran in the span at position `span`. */
RT_TIMING_API const rt_timing_span_timer *
rt_timing_snapshot_span_timer(const rt_timing_snapshot *snapshot, int span, int position);

/* By name, or NULL. */
RT_TIMING_API const rt_timing_timer_stats *
rt_timing_snapshot_find(const rt_timing_snapshot *snapshot, const char *name);

/* The run that `percent` of all runs do not exceed, within 3.2%; 100 gives the longest. Unknown for
 * NULL or an empty histogram. */
RT_TIMING_API int64_t rt_timing_percentile(const rt_timing_histogram *histogram, double percent);

/* Snapshots and reports count from now on. Open zones and measurements go on. */
RT_TIMING_API int rt_timing_reset(void);

/* Calls `collect` before each snapshot of the process, on the thread that takes it and never on two
 * at once, so that a host can hand over what it counts by itself. A snapshot that finds them in use
 * for long goes without, and says so. Up to 8. NULL for `collect` removes those with that `data`,
 * and waits for a call that is under way; it fails with EBUSY if that is stuck. */
RT_TIMING_API int rt_timing_on_snapshot(void (*collect)(void *data), void *data);

/* ---- Measuring one piece of work ---- */

typedef struct rt_timing_measurement rt_timing_measurement;
enum rt_timing_scope { RT_TIMING_THIS_THREAD, RT_TIMING_PROCESS };

/* Measurements may nest and overlap. The end frees the measurement and returns what changed since
 * its beginning. Both give NULL when memory runs out, and both ends take NULL. */
RT_TIMING_API rt_timing_measurement *rt_timing_measure_begin(enum rt_timing_scope scope);
RT_TIMING_API rt_timing_snapshot *rt_timing_measure_end(rt_timing_measurement *measurement);

/* ---- Reports ---- */

/* Formats: "table", "tree", "flat", "json", "csv", "folded", "pprof", "prometheus", "trace",
 * "html", "markdown", "tasks", "overview", "worst", "summary" (one line) and "long" (its long
 * form). */
RT_TIMING_API int rt_timing_report(FILE *file, const char *format);
RT_TIMING_API int rt_timing_snapshot_report(const rt_timing_snapshot *snapshot, FILE *file,
                                            const char *format);

/* Replaces the file whole or not at all. With a NULL format, the extension chooses; %p in the path
 * is the process id. */
RT_TIMING_API int rt_timing_report_to(const char *path, const char *format);

/* As RT_TIMING_OUTPUT, and beside it, for a host's own option: the report is written at exit and on
 * RT_TIMING_INTERVAL and RT_TIMING_SIGNAL, and never over another process's. Once only. */
RT_TIMING_API int rt_timing_output(const char *path, const char *format);

/* Writes the reports that are due at exit, and none after them: for a host that calls _exit next.
 * Not for signal handlers. */
RT_TIMING_API void rt_timing_output_finish(void);

/* The "summary" line, after "message: " if there is one, with no newline. Returns as snprintf. */
RT_TIMING_API int rt_timing_summary(const rt_timing_snapshot *snapshot, const char *message,
                                    char *buffer, size_t size);

/* ---- Back ends: live profilers ---- */

typedef struct rt_timing_zone_info {
    int index;
    const char *name;                   /* lasts as long as the process */
    const rt_timing_location *location; /* or NULL */
    uint32_t colour;
} rt_timing_zone_info;

/* Called inside the probe, on its thread; probes that these make are dropped. Any may be NULL. What
 * zone_begin returns comes back as `token`. Only zones that a back end saw begin are ended. */
typedef struct rt_timing_backend {
    size_t size; /* sizeof(rt_timing_backend), so that the struct can grow */
    void *data;
    uint64_t (*zone_begin)(void *data, const rt_timing_zone_info *zone);
    void (*zone_end)(void *data, int index, uint64_t token);
    void (*text)(void *data, uint64_t token, const char *text, size_t length);
    /* The name lasts as long as the process. */
    void (*counter)(void *data, int counter, const char *name, enum rt_timing_unit unit,
                    int64_t value);
    /* Id 0 and no name: the thread's own stack. No id is used twice; the name ends with the call.
     */
    void (*fiber_switch)(void *data, uint64_t id, const char *name);
    /* Set if zones must nest on each thread. Those of a fiber then end when it is left, and begin
     * again, with new tokens, when it resumes. */
    int nested;
} rt_timing_backend;

/* Copies the struct. A back end stays attached until the process ends. */
RT_TIMING_API int rt_timing_attach(const rt_timing_backend *backend);

/* Attaches one that was built in: "tracy", "itt", "nvtx" or "usdt". */
RT_TIMING_API int rt_timing_attach_builtin(const char *name);

/* Chooses the timers that back ends see, in the syntax of rt_timing_enable. */
RT_TIMING_API int rt_timing_send(const char *subsystems);

/* ---- Private: the two ends of RT_TIMING_ZONE, which knows its zone by its variable's address ----
 */

RT_TIMING_PROBE int rt_timing_scope_begin_(int index, const rt_timing_location *where, void *scope);
RT_TIMING_PROBE void rt_timing_scope_end_(void *scope, int may_suspend);

#ifdef __cplusplus
}
#endif

/* ---- Probes that compile to nothing without ENABLE_RT_TIMING ---- */

/* C++98 has no variadic macros, and g++ before 13 obeys no milder pragma about them. */
#if defined(__GNUC__) && defined(__cplusplus) && __cplusplus < 201103L
#pragma GCC system_header
#endif

#ifdef ENABLE_RT_TIMING

/* These two take the structs, not pointers, and need no closing semicolon. */
#define RT_TIMING_GET_TIME(ts) rt_timing_gettime(&(ts));
#define RT_TIMING_TIME_DIFF(a, b, index) rt_timing_time_diff(&(a), &(b), (index));

#define RT_TIMING_PUSH(index) rt_timing_push(index)
#define RT_TIMING_POP(index) rt_timing_pop(index)
#define RT_TIMING_NEXT(index) rt_timing_next(index)
#define RT_TIMING_START(index) rt_timing_start(index)
#define RT_TIMING_STOP(index) rt_timing_stop(index)
#define RT_TIMING_TEXT(...) rt_timing_textf(__VA_ARGS__)
#define RT_TIMING_SUBJECT(...) rt_timing_subjectf(__VA_ARGS__)
#define RT_TIMING_COUNTER_ADD(counter, amount) rt_timing_counter_add(counter, amount)
#define RT_TIMING_GAUGE_SET(gauge, value) rt_timing_gauge_set(gauge, value)

/* A zone until the end of the scope. Zones that were opened inside it and left open end with it. */
#define RT_TIMING_ZONE(index) RT_TIMING_ZONE_EXPAND_(index, __COUNTER__)
#define RT_TIMING_ZONE_EXPAND_(index, id) RT_TIMING_ZONE_AT_(index, id)
#define RT_TIMING_ZONE_AT_(index, id)                                                      \
    static const rt_timing_location rt_timing_where_##id = {__FILE__, __func__, __LINE__}; \
    RT_TIMING_SCOPE_(rt_timing_zone_##id, index, &rt_timing_where_##id)

#ifdef __cplusplus

#if defined(__cpp_impl_coroutine) || defined(__cpp_coroutines)
#define RT_TIMING_MAY_SUSPEND_ 1
#else
#define RT_TIMING_MAY_SUSPEND_ 0
#endif

/* It is a template so that files with and without coroutines each get their own. */
extern "C++" {
template <int may_suspend> class rt_timing_zone_scope_
{
  public:
    rt_timing_zone_scope_(int timer, const rt_timing_location *where)
    {
        state = rt_timing_scope_begin_(timer, where, &state);
    }
    ~rt_timing_zone_scope_()
    {
        rt_timing_scope_end_(&state, may_suspend);
    }

  private:
    rt_timing_zone_scope_(const rt_timing_zone_scope_ &);
    rt_timing_zone_scope_ &operator=(const rt_timing_zone_scope_ &);
    int state;
};
}
#define RT_TIMING_SCOPE_(name, index, where) \
    rt_timing_zone_scope_<RT_TIMING_MAY_SUSPEND_> name(index, where)

#else

#ifdef __GNUC__
__attribute__((unused))
#endif
static inline void
rt_timing_end_c_scope_(int *scope)
{
    rt_timing_scope_end_(scope, 0);
}
#define RT_TIMING_SCOPE_(name, index, where)                            \
    int name __attribute__((cleanup(rt_timing_end_c_scope_), unused)) = \
        rt_timing_scope_begin_(index, where, &(name))

#endif

#else

#define RT_TIMING_GET_TIME(ts)
#define RT_TIMING_TIME_DIFF(a, b, index)
#define RT_TIMING_ZONE(index)
#define RT_TIMING_PUSH(index) ((void)0)
#define RT_TIMING_POP(index) ((void)0)
#define RT_TIMING_NEXT(index) ((void)0)
#define RT_TIMING_START(index) ((void)0)
#define RT_TIMING_STOP(index) ((void)0)
#define RT_TIMING_TEXT(...) ((void)0)
#define RT_TIMING_SUBJECT(...) ((void)0)
#define RT_TIMING_COUNTER_ADD(counter, amount) ((void)0)
#define RT_TIMING_GAUGE_SET(gauge, value) ((void)0)

#endif

#endif
