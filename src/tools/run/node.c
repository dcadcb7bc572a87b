/* Each span's self time goes to one row. What a thread's clock has beyond its spans goes to the row
 * of that kind of thread, so the CPU rows add up to the process. */
#include "run/node.h"

#include "../adapters/node/tracing.h"
#include "input/build.h"
#include "input/trace.h"
#include "snapshot/store.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* X(constant, name, label, total). A row after PROCESS is left out unless it has had a span, since
 * not every version of Node has it, or traces it. */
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
    X(TIMING, "vm.timing", "vm: the threads that write the trace (CPU)", VM) \
    X(VM, "vm.total", "total other (CPU)", PROCESS) \
    X(PROCESS, "process", "all Node processes (CPU)", NONE) \
    X(MAGLEV, "compile.maglev", "compile: Maglev (CPU)", COMPILE) \
    X(SPARKPLUG, "compile.sparkplug", "compile: Sparkplug, where it is traced (CPU)", COMPILE) \
    X(WASM, "compile.wasm", "compile: WebAssembly (CPU)", COMPILE) \
    X(REQUIRE, "require", "require(): find, compile and run modules (wall)", NONE)
/* clang-format on */

#define ROW_ENUM(constant, name, label, total) ROW_##constant,
enum row { ROW_NONE = -1, NODE_ROWS(ROW_ENUM) ROW_COUNT };

#define DEFINE_ROW(constant, name, label, total) {"node." name, label, ROW_##total},
static const rt_timing_def rows[] = {NODE_ROWS(DEFINE_ROW)};

/* The first pattern that fits decides. A span that none fits has the row of the one around it. */
static const struct {
    const char *pattern;
    enum row row;
} kinds[] = {{"V8.Parse*", ROW_PARSE},
             {"V8.PreParse", ROW_PARSE},
             {"V8.CompileIgnition*", ROW_BYTECODE},
             {"MinorGC", ROW_SCAVENGE},
             {"MajorGC", ROW_FULL},
             {"V8.GC*", ROW_STEPS},
             {"V8.Deserialize*", ROW_SNAPSHOT},
             {"V8.*[Ss]erialize*", ROW_CACHE},
             {"wasm.*Compil*", ROW_WASM},
             {"V8.*Maglev*", ROW_MAGLEV},
             {"V8.*Baseline*", ROW_SPARKPLUG},
             {"V8.MarkCandidates*", ROW_TIERING},
             {"V8.Deoptimize*", ROW_TIERING},
             {"V8.*Optimize*", ROW_TURBOFAN},
             {"V8.Turbofan*", ROW_TURBOFAN},
             {"V8.*Compil*", ROW_BYTECODE},
             {"V8.CollectSourcePositions", ROW_BYTECODE}};

struct open_require {
    int64_t end_ns;
    int subject; /* a position, or -1 for the program itself */
};

struct reading {
    rt_timing_snapshot *report;
    struct node_account account;
    struct node_thread *threads; /* their time less that of their spans */
    enum row *thread_rows;
    int thread_count;
    int timers[ROW_COUNT]; /* positions, or -1 */
    struct open_require *requires;
    int require_depth;
    int64_t require_thread;
};

/* The pointer lasts until a row is made. */
static rt_timing_timer_stats *timer_of(struct reading *reading, enum row row)
{
    rt_timing_snapshot *report = reading->report;
    if (reading->timers[row] >= 0)
        return &report->timers[reading->timers[row]];
    int position = reading->timers[row] = report->timer_count;
    rt_timing_timer_stats *timer =
        must(rtt_snapshot_add_timer(report, rows[row].name, rows[row].label));
    timer->parent = rows[row].total; /* up to PROCESS, a row's number is its position */
    if (row != ROW_REQUIRE)
        timer->total_ns = timer->table_ns = timer->self_ns = 0;
    if (row == ROW_REQUIRE || rows[row].total == ROW_COMPILE || rows[row].total == ROW_LOAD ||
        rows[row].total == ROW_GC)
        timer->count = timer->wall_ns = timer->self_wall_ns = 0;
    if (row == ROW_SCAVENGE || row == ROW_FULL) {
        timer->roles = RT_TIMING_ROLE_GC_PAUSE;
        must(rtt_snapshot_histogram(report, position, true));
    }
    timer->roles |= row == ROW_COMPILE ? RT_TIMING_ROLE_COMPILATION : 0;
    timer->roles |= row == ROW_GC ? RT_TIMING_ROLE_GC : 0;
    return timer;
}

static void charge(struct reading *reading, enum row row, int64_t cpu_ns)
{
    timer_of(reading, row)->self_ns += cpu_ns;
    for (; row != ROW_NONE; row = rows[row].total) {
        rt_timing_timer_stats *timer = timer_of(reading, row);
        timer->total_ns = timer->table_ns += cpu_ns;
    }
}

static int find_thread(const struct reading *reading, int64_t id)
{
    for (int i = 0; i < reading->thread_count; i++)
        if (reading->threads[i].id == id)
            return i;
    return -1;
}

static void count_run(struct reading *reading, enum row row, const struct trace_span *span,
                      const char *subject)
{
    rt_timing_snapshot *report = reading->report;
    rt_timing_timer_stats *timer = timer_of(reading, row);
    int position = reading->timers[row];
    timer->count++;
    if (span->cpu_ns > timer->longest_ns)
        timer->longest_ns = span->cpu_ns;
    if (timer->histogram) {
        rt_timing_histogram *pauses = must(rtt_snapshot_histogram(report, position, true));
        pauses->buckets[rtt_histogram_bucket(span->wall_ns)]++;
        pauses->sum_ns += span->wall_ns;
        pauses->longest_ns =
            span->wall_ns > pauses->longest_ns ? span->wall_ns : pauses->longest_ns;
    }
    const rt_timing_worst_run run = {.timer = position,
                                     .start_ns = span->start_ns - reading->account.started_ns,
                                     .cpu_ns = span->cpu_ns,
                                     .wall_ns = span->wall_ns,
                                     .thread = span->thread_name,
                                     .subject = subject,
                                     .path = &position,
                                     .path_length = 1};
    succeed(rtt_snapshot_add_worst_run(report, &run));
    if (report->worst_run_count > 2 * RTT_WORST_RUNS_PER_TIMER * ROW_COUNT)
        rtt_trim_worst_runs(report);
}

static int add_subject(struct reading *reading, enum row row, const char *key, int64_t ns)
{
    rt_timing_subject_stats *subject =
        must(rtt_snapshot_subject(reading->report, reading->timers[row], key));
    subject->count++;
    subject->total_ns += ns;
    return (int)(subject - reading->report->subjects);
}

/* These spans have only wall time, and stand beside the nesting. Node starts the program by one
 * with an absolute path, which is not loading. */
static void take_require(struct reading *reading, const struct trace_span *span)
{
    static const char opening[] = "require('";
    while (reading->require_depth > 0 &&
           (span->tid != reading->require_thread ||
            span->start_ns >= reading->requires[reading->require_depth - 1].end_ns))
        reading->require_depth--;
    reading->require_thread = span->tid;
    int depth = reading->require_depth++;
    reading->requires = must(reallocarray(reading->requires, depth + 1, sizeof *reading->requires));
    reading->requires[depth] = (struct open_require){span->start_ns + span->wall_ns, -1};
    if (depth == 0 && span->name[strlen(opening)] == '/')
        return;

    char *module =
        must(strndup(span->name + strlen(opening), strlen(span->name) - sizeof opening - 1));
    count_run(reading, ROW_REQUIRE, span, module);
    reading->requires[depth].subject = add_subject(reading, ROW_REQUIRE, module, span->wall_ns);
    free(module);
    rt_timing_timer_stats *timer = timer_of(reading, ROW_REQUIRE);
    int outer = depth > 0 ? reading->requires[depth - 1].subject : -1;
    if (outer < 0)
        timer->self_wall_ns = timer->wall_ns += span->wall_ns;
    else
        reading->report->subjects[outer].total_ns =
            rtt_figure_less(reading->report->subjects[outer].total_ns, span->wall_ns);
}

static enum row row_of(const struct trace_span *span, enum row outer)
{
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (fnmatch(kinds[i].pattern, span->name, 0) == 0)
            return kinds[i].row == ROW_STEPS && (outer == ROW_SCAVENGE || outer == ROW_FULL)
                       ? outer
                       : kinds[i].row;
    return outer;
}

/* A span that was open when the process was stopped has no CPU time, and is left out. */
static void begin_span(void *data, struct trace_span *span)
{
    enum row outer = span->outer ? span->outer->mark : ROW_NONE;
    span->mark = span->overlaps || span->cpu_ns < 0 ? ROW_NONE : row_of(span, outer);
    /* Node 18 calls this step a MajorGC too. */
    if (span->outer && strcmp(span->name, "V8.GCIncrementalMarkingFinalize") == 0)
        span->mark = ((struct trace_span *)span->outer)->mark = ROW_STEPS;
    if (span->overlaps && fnmatch("require('*')", span->name, 0) == 0)
        take_require(data, span);
}

static void end_span(void *data, const struct trace_span *span)
{
    struct reading *reading = data;
    if (span->mark == ROW_NONE)
        return;
    int64_t cpu_ns = rtt_or_zero(span->self_cpu_ns);
    charge(reading, span->mark, cpu_ns);
    rt_timing_timer_stats *timer = timer_of(reading, span->mark);
    timer->self_wall_ns = timer->wall_ns += span->self_wall_ns;
    const char *subject = rows[span->mark].total == ROW_GC ? NULL : span->name;
    if (subject)
        add_subject(reading, span->mark, subject, cpu_ns);
    if (!span->outer || span->outer->mark != span->mark)
        count_run(reading, span->mark, span, subject);
    int thread = find_thread(reading, span->tid);
    if (thread >= 0)
        reading->threads[thread].cpu_ns -= cpu_ns;
}

static void name_thread(void *data, int64_t id, const char *name)
{
    struct reading *reading = data;
    int thread = find_thread(reading, id);
    if (thread >= 0 && (strcmp(name, "PlatformWorkerThread") == 0 || strstr(name, "DelayedTask")))
        reading->thread_rows[thread] = ROW_HELPERS;
}

/* The first thread that Node starts is the one that writes the trace. */
static bool read_account(struct reading *reading, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool ok = fread(&reading->account, sizeof reading->account, 1, file) == 1;
    for (struct node_thread thread; ok && fread(&thread, sizeof thread, 1, file) == 1;) {
        size_t count = (size_t)reading->thread_count++;
        reading->threads = grow_array(reading->threads, count, sizeof thread);
        reading->threads[count] = thread;
        reading->thread_rows = grow_array(reading->thread_rows, count, sizeof(enum row));
        bool is_ours = count == 1 || thread.id == reading->account.flushing_thread;
        reading->thread_rows[count] = count == 0 ? ROW_MAIN : is_ours ? ROW_TIMING : ROW_THREADS;
    }
    fclose(file);
    return reading->thread_count > 0 && reading->account.ended_ns > 0;
}

/* Whether the file is whole, or has been made so by ending it before its last event. */
static bool close_trace(const char *path, bool is_cut_short)
{
    char tail[1 << 14];
    FILE *file = fopen(path, "r+e");
    if (!file)
        return false;
    fseek(file, 1 - (long)sizeof tail, SEEK_END);
    long start = ftell(file);
    size_t size = fread(tail, 1, sizeof tail - 1, file);
    tail[size] = '\0';
    bool is_whole = size >= 2 && strcmp(tail + size - 2, "]}") == 0;
    const char *last = NULL;
    for (const char *next = tail; (next = strstr(next, ",{\"pid\":")); next++)
        last = next;
    if (!is_whole && is_cut_short && last)
        is_whole = fseek(file, start + (last - tail), SEEK_SET) == 0 && fputs("]}", file) >= 0 &&
                   fflush(file) == 0 && ftruncate(fileno(file), ftell(file)) == 0;
    fclose(file);
    return is_whole;
}

static bool read_traces(struct reading *reading, const char *stem, bool ok)
{
    struct trace_visitor visitor = {
        .begin = begin_span, .end = end_span, .thread = name_thread, .data = reading};
    for (int rotation = 1;; rotation++) {
        char *path = new_text("%s.%d.json", stem, rotation);
        struct stat status;
        bool exists = stat(path, &status) == 0 && status.st_size > 0;
        ok = ok && (!exists || (close_trace(path, reading->account.is_cut_short) &&
                                trace_visit_file(path, &visitor)));
        unlink(path);
        free(path);
        if (!exists)
            return ok && rotation > 1;
        reading->require_depth = 0;
    }
}

static void finish(struct reading *reading)
{
    const struct node_account *account = &reading->account;
    rt_timing_snapshot *report = reading->report;
    charge(reading, ROW_STARTUP, account->startup_cpu_ns);
    reading->threads[0].cpu_ns -= account->startup_cpu_ns;
    for (int i = 0; i < reading->thread_count; i++)
        charge(reading, reading->thread_rows[i], rtt_or_zero(reading->threads[i].cpu_ns));
    int64_t so_far_ns = timer_of(reading, ROW_PROCESS)->total_ns;
    charge(reading, ROW_THREADS, rtt_figure_less(account->process_cpu_ns, so_far_ns));

    report->program = "node";
    report->process = reading->threads[0].id;
    report->started_ns = account->started_ns;
    report->taken_ns = account->ended_ns;
    report->totals.elapsed_ns = report->length_ns = account->ended_ns - account->started_ns;
    report->totals.cpu_ns = timer_of(reading, ROW_PROCESS)->total_ns;
    report->totals.process_cpu_ns = account->process_cpu_ns;
    report->totals.unattributed_ns = report->totals.before_first_probe_ns = 0;
    for (int i = 0; i < report->timer_count; i++) {
        const rt_timing_timer_stats *timer = &report->timers[i];
        if (timer->self_ns > 0)
            add_path(report, (rt_timing_node_stats){-1, i, timer->count, timer->self_ns,
                                                    timer->self_ns, timer->wall_ns, 0});
    }
    succeed(rtt_snapshot_trim(report));
}

rt_timing_snapshot *node_take_report(const char *folder, const char *key)
{
    struct reading reading = {.report = new_report(TRACE_SOURCE, "thread-cpu")};
    memset(reading.timers, -1, sizeof reading.timers);
    for (int row = 0; row <= ROW_PROCESS; row++)
        timer_of(&reading, row);
    char *stem = new_text("%s/%s", folder, key), *path = new_text("%s.account", stem);
    if (read_traces(&reading, stem, read_account(&reading, path))) {
        finish(&reading);
    } else {
        rt_timing_snapshot_free(reading.report);
        reading.report = NULL;
    }
    unlink(path);
    free(path);
    free(stem);
    free(reading.threads);
    free(reading.thread_rows);
    free(reading.requires);
    return reading.report;
}
