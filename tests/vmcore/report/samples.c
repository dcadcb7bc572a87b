#include "samples.h"

#include <string.h>

rt_timing_snapshot *sample_run(int64_t elapsed_ns, int64_t cpu_ns)
{
    rt_timing_snapshot *snapshot = rtt_snapshot_new();
    snapshot->totals.source = "tsc";
    snapshot->totals.elapsed_ns = elapsed_ns;
    snapshot->totals.cpu_ns = snapshot->totals.unattributed_ns = cpu_ns;
    snapshot->totals.threads = 1;
    return snapshot;
}

int sample_timer(rt_timing_snapshot *snapshot, const char *name)
{
    rt_timing_timer_stats *timer = rtt_snapshot_add_timer(snapshot, name, NULL);
    timer->count = timer->total_ns = timer->self_ns = timer->table_ns = 0;
    timer->wall_ns = timer->self_wall_ns = 0;
    return snapshot->timer_count - 1;
}

int sample_zone(rt_timing_snapshot *snapshot, int parent, int timer, int64_t total_ns,
                int64_t self_ns)
{
    rt_timing_timer_stats *sums = &snapshot->timers[timer];
    sums->count++;
    sums->total_ns += total_ns;
    sums->table_ns += total_ns;
    sums->self_ns += self_ns;
    sums->wall_ns += 2 * total_ns;
    sums->self_wall_ns += 2 * self_ns;
    snapshot->totals.unattributed_ns -= self_ns;
    return rtt_snapshot_add_path(
        snapshot, &(rt_timing_node_stats){parent, timer, 1, total_ns, self_ns, 2 * total_ns, 0});
}

int sample_row(rt_timing_snapshot *snapshot, const char *name, const char *label, int parent,
               int64_t ns)
{
    rt_timing_timer_stats *timer = rtt_snapshot_add_timer(snapshot, name, label);
    timer->parent = parent;
    timer->table_ns = ns;
    return snapshot->timer_count - 1;
}

void sample_counter(rt_timing_snapshot *snapshot, const char *name, unsigned roles, int64_t value)
{
    rt_timing_counter_stats *counter = rtt_snapshot_counter(snapshot, name);
    counter->roles = roles;
    counter->value = value;
    counter->unit = roles & RT_TIMING_ROLE_BYTES ? RT_TIMING_BYTES : RT_TIMING_COUNT;
}

static void add_subject(rt_timing_snapshot *snapshot, int timer, const char *key, int64_t ns)
{
    rt_timing_subject_stats *subject = rtt_snapshot_subject(snapshot, timer, key);
    subject->count = 1;
    subject->total_ns = ns;
}

static void add_thread(rt_timing_snapshot *snapshot, int64_t id, const char *name, int64_t cpu_ns,
                       int64_t unattributed_ns)
{
    rt_timing_thread_stats *thread = rtt_snapshot_thread(snapshot, id, name);
    thread->threads = 1;
    thread->cpu_ns = cpu_ns;
    thread->unattributed_ns = unattributed_ns;
}

static void add_task(rt_timing_snapshot *snapshot, const char *function, int64_t count, int64_t ns)
{
    rt_timing_task_stats *task =
        rtt_snapshot_task(snapshot, function, 3, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_UNTIED);
    task->count = count;
    task->total_ns = ns;
}

static int add_track(rt_timing_snapshot *snapshot, const char *name, int64_t id, bool is_fiber)
{
    struct rtt_track *track = rtt_snapshot_add_track(snapshot, name);
    track->process = 40;
    track->id = id;
    track->is_fiber = is_fiber;
    snapshot->has_timeline = true;
    return snapshot->track_count - 1;
}

static void add_event(rt_timing_snapshot *snapshot, struct rtt_event event)
{
    event.start_ns += 9000 * MS;
    *rtt_snapshot_add_event(snapshot) = event;
}

/* A run of 100: parse 60 with lookup 20 inside it, then emit 30. */
static rt_timing_snapshot *sample_zones(void)
{
    rt_timing_snapshot *snapshot = sample_run(200 * MS, 100 * MS);
    int emit = sample_timer(snapshot, "emit");
    int parse = sample_timer(snapshot, "parse");
    int lookup = sample_timer(snapshot, "lookup");
    sample_zone(snapshot, -1, emit, 30 * MS, 30 * MS);
    sample_zone(snapshot, sample_zone(snapshot, -1, parse, 60 * MS, 40 * MS), lookup, 20 * MS,
                20 * MS);
    return snapshot;
}

/* The same, where lookup takes 15 more and emit is gone. */
static rt_timing_snapshot *sample_slower(void)
{
    rt_timing_snapshot *snapshot = sample_run(170 * MS, 85 * MS);
    int parse = sample_zone(snapshot, -1, sample_timer(snapshot, "parse"), 75 * MS, 40 * MS);
    sample_zone(snapshot, parse, sample_timer(snapshot, "lookup"), 35 * MS, 35 * MS);
    return snapshot;
}

static rt_timing_snapshot *sample_wall(void)
{
    rt_timing_snapshot *snapshot = sample_zones();
    snapshot->totals.clock = "wall";
    snapshot->totals.source = "monotonic";
    return snapshot;
}

static void add_timeline(rt_timing_snapshot *snapshot)
{
    enum { EMIT, PARSE, LOOKUP };
    int thread = add_track(snapshot, "main", 40, false);
    int fiber = add_track(snapshot, "generator", 40, true);
    add_event(snapshot,
              (struct rtt_event){RTT_EVENT_ZONE, thread, PARSE, 0, 120 * MS, 60 * MS, "Main.java"});
    add_event(snapshot,
              (struct rtt_event){RTT_EVENT_ZONE, thread, LOOKUP, 1500, 40 * MS, 20 * MS, NULL});
    add_event(snapshot, (struct rtt_event){RTT_EVENT_COUNTER, thread, 0, 50 * MS, 0, 4096, NULL});
    add_event(snapshot, (struct rtt_event){RTT_EVENT_ZONE, fiber, EMIT, 120 * MS, 60 * MS,
                                           RT_TIMING_UNKNOWN, NULL});
    snapshot->dropped_events = 999;
}

/* The zones, and one of everything else. */
static rt_timing_snapshot *sample_full(void)
{
    rt_timing_snapshot *snapshot = sample_zones();
    snapshot->program = "compiler";
    snapshot->process = 40;
    snapshot->totals.threads = 2;
    snapshot->timers[1].roles = RT_TIMING_ROLE_COMPILATION;
    snapshot->timers[1].location = (rt_timing_location){"src/parse.c", "parse_file", 12};
    snapshot->timers[2].probe_ns = 2 * MS;
    rt_timing_histogram *runs = rtt_snapshot_histogram(snapshot, 0, true);
    runs->buckets[10] = 98;
    runs->buckets[30] = 2;
    runs->longest_ns = 30;
    runs->sum_ns = 98 * 10 + 2 * 30;

    int sampled = sample_timer(snapshot, "alloc");
    rt_timing_timer_stats *alloc = &snapshot->timers[sampled];
    alloc->count = 1000;
    alloc->total_ns = alloc->table_ns = alloc->estimated_ns = 5 * MS;
    alloc->wall_ns = RT_TIMING_UNKNOWN;

    rt_timing_counter_stats *heap = rtt_snapshot_counter(snapshot, "heap");
    heap->unit = RT_TIMING_BYTES;
    heap->is_gauge = true;
    heap->value = 4096;
    heap->peak = 8192;
    sample_counter(snapshot, "balance", 0, -7);
    add_subject(snapshot, 1, "Small.java", 15 * MS);
    add_subject(snapshot, 1, "Main.java", 45 * MS);
    add_thread(snapshot, 41, "worker", 30 * MS, 0);
    add_thread(snapshot, 40, "main", 70 * MS, 10 * MS);
    add_task(snapshot, "sort_chunk", 4, 10 * MS);
    add_timeline(snapshot);
    rtt_snapshot_problem(snapshot, "stray-pop", "a pop with no zone open")->count = 3;
    return snapshot;
}

/* Row i takes i + 1 ms, and a total 1000. */
static rt_timing_snapshot *sample_cacao(void)
{
    rt_timing_snapshot *snapshot = rtt_snapshot_new();
    for (int i = 0; i < RT_TIMING_N; i++) {
        const struct rtt_cacao_row *row = &rtt_cacao_table[i];
        sample_row(snapshot, row->name, row->label, row->total,
                   strstr(row->name, ".total") ? 1000 * MS : (i + 1) * MS);
    }
    return snapshot;
}

static void add_gcc_row(rt_timing_snapshot *snapshot, const char *name, int64_t user_ns,
                        int64_t system_ns, int64_t bytes, bool is_self)
{
    rt_timing_timer_stats *row = rtt_snapshot_add_timer(snapshot, name, NULL);
    row->user_ns = user_ns;
    row->system_ns = system_ns;
    row->bytes = bytes;
    *(is_self ? &row->self_ns : &row->total_ns) = row->table_ns = user_ns + system_ns;
    *(is_self ? &row->self_wall_ns : &row->wall_ns) = 2 * (user_ns + system_ns);
}

static rt_timing_snapshot *sample_gcc(void)
{
    rt_timing_snapshot *snapshot = sample_run(8000 * MS, 4000 * MS);
    snapshot->totals.clock = "process-cpu";
    snapshot->totals.user_ns = 3000 * MS;
    snapshot->totals.system_ns = 1000 * MS;
    snapshot->totals.bytes = 100 << 20;
    snapshot->totals.unattributed_ns = RT_TIMING_UNKNOWN;
    add_gcc_row(snapshot, "parsing", 3000 * MS, 1000 * MS, 100 << 20, false);
    snapshot->timers[0].options = RT_TIMING_PHASE;
    add_gcc_row(snapshot, "name lookup", 600 * MS, 200 * MS, 4105 << 10, false);
    add_gcc_row(snapshot, "parser", 2700 * MS, 750 * MS, 75 << 20, true);
    add_gcc_row(snapshot, "preprocessing", 300 * MS, 250 * MS, 2304, true);
    return snapshot;
}

/* Times measured elsewhere, some in wall time only, with totals made before their rows. */
static rt_timing_snapshot *sample_added(void)
{
    rt_timing_snapshot *snapshot = sample_run(100 * MS, 1 * MS);
    snapshot->totals.process_cpu_ns = 200 * MS;
    int compilers = sample_row(snapshot, "vm.compilers", "compilers", -1, 80 * MS);
    int loading = sample_row(snapshot, "vm.loading", "loading", -1, RT_TIMING_UNKNOWN);
    sample_row(snapshot, "vm.c1", "first tier", compilers, 20 * MS);
    int parsing = sample_row(snapshot, "vm.parsing", "parsing", loading, RT_TIMING_UNKNOWN);
    sample_row(snapshot, "vm.c2", "second tier", compilers, 60 * MS);
    sample_row(snapshot, "app.main", "not measured", -1, RT_TIMING_UNKNOWN);
    snapshot->timers[compilers].roles = RT_TIMING_ROLE_COMPILATION;
    snapshot->timers[loading].wall_ns = 40 * MS;
    snapshot->timers[parsing].wall_ns = 10 * MS;
    return snapshot;
}

static rt_timing_snapshot *sample_tasks(void)
{
    rt_timing_snapshot *snapshot = rtt_snapshot_new();
    add_task(snapshot, "libwork.so+0x1f20", 1, 1500);
    add_task(snapshot, "sort_chunk", 4, 10 * MS);
    return snapshot;
}

/* Each text is the name of one of everything; the i-th timer takes i + 1 ms. */
static rt_timing_snapshot *sample_awkward(void)
{
    /* clang-format off */
    static const char *const texts[] = {
        "plain", "caf\xc3\xa9 \xf0\x9f\x94\xa5", "say \"a, b\"", "back\\slash\\", "a;b", "a\\x3bb",
        "two\nlines", "cr\r", "tab\t", "\033[31mred", "c1 \xc2\x9b", "left \xe2\x80\xa8 right",
        "\xff", "\xfe", "\\xff", "cut \xe2\x82", "\xed\xa0\x80", "\xc0\xaf", "=1+1", "'=1+1",
        "+1", "-1", "@SUM(A1)", " =1", "007", "ends 12", "# comment", "padded ", "%s%n", "__proto__",
        "</script><script>document.title='taken'</script>", "<!--<script>", "&lt;", "<init>(I)V",
        "[unattributed]", "[other paths]",
    };
    /* clang-format on */
    int count = (int)(sizeof texts / sizeof *texts);
    rt_timing_snapshot *snapshot = sample_run(2000 * MS, 1000 * MS);
    snapshot->program = "</title>\xff\n";
    for (int i = 0; i < count; i++) {
        const char *text = texts[i];
        sample_zone(snapshot, -1, sample_timer(snapshot, text), (i + 1) * MS, (i + 1) * MS);
        snapshot->timers[i].location = (rt_timing_location){text, text, 1};
        sample_counter(snapshot, text, RT_TIMING_ROLE_FULL_GC_REASON, 1);
        add_subject(snapshot, i, text, MS);
        add_thread(snapshot, 100 + i, text, MS, 0);
        add_task(snapshot, text, 1, MS);
        int track = add_track(snapshot, text, 100 + i, false);
        add_event(snapshot, (struct rtt_event){RTT_EVENT_ZONE, track, i, 0, MS, MS, text});
        rtt_snapshot_problem(snapshot, text, text)->count = 1;
    }
    return snapshot;
}

/* Zones that begin as others end, at times that no double holds exactly in microseconds. */
static rt_timing_snapshot *sample_abutting(void)
{
    rt_timing_snapshot *snapshot = sample_run(MS, MS);
    int track = add_track(snapshot, "main", 40, false);
    int outer = sample_timer(snapshot, "outer");
    int first = sample_timer(snapshot, "first");
    int last = sample_timer(snapshot, "last");
    for (int64_t ns = 0; ns < 200 * 1103; ns += 1103) {
        add_event(snapshot, (struct rtt_event){RTT_EVENT_ZONE, track, outer, ns, 1103, 1, NULL});
        add_event(snapshot, (struct rtt_event){RTT_EVENT_ZONE, track, first, ns, 401, 1, NULL});
        add_event(snapshot,
                  (struct rtt_event){RTT_EVENT_ZONE, track, last, ns + 401, 702, 1, NULL});
    }
    return snapshot;
}

/* Totals in a ring, and figures at their limits. */
static rt_timing_snapshot *sample_ring(void)
{
    rt_timing_snapshot *snapshot = sample_run(INT64_MAX, 1);
    sample_row(snapshot, "ring.a", NULL, 1, INT64_MAX);
    sample_row(snapshot, "ring.b", NULL, 0, INT64_MAX);
    sample_row(snapshot, "ring.self", NULL, 2, 1);
    snapshot->timers[0].roles = snapshot->timers[1].roles = RT_TIMING_ROLE_GC;
    sample_counter(snapshot, "lowest", RT_TIMING_ROLE_BYTES, INT64_MIN);
    sample_counter(snapshot, "highest", RT_TIMING_ROLE_BYTES, INT64_MAX);
    return snapshot;
}

/* A path past the depth of the tree. */
static rt_timing_snapshot *sample_deep(void)
{
    enum { DEPTH = RTT_MAX_NODE_DEPTH + 44 };
    rt_timing_snapshot *snapshot = sample_run(DEPTH * MS, DEPTH * MS);
    int node = -1;
    for (int i = 0; i < DEPTH; i++)
        node = sample_zone(snapshot, node, sample_timer(snapshot, "level"), (DEPTH - i) * MS, MS);
    return snapshot;
}

rt_timing_snapshot *sample_crowd(int count)
{
    rt_timing_snapshot *snapshot = sample_run(count * MS, count * MS);
    for (int i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "group%d.timer%d", i % 100, i);
        int64_t ns = MS - i % 977;
        sample_zone(snapshot, -1, sample_timer(snapshot, name), ns, ns);
    }
    return snapshot;
}

static rt_timing_snapshot *sample_minute(void)
{
    return sample_flight(5000 * MS, 60);
}

const struct sample samples[] = {
    {"empty", rtt_snapshot_new}, {"zones", sample_zones},       {"slower", sample_slower},
    {"wall", sample_wall},       {"full", sample_full},         {"cacao", sample_cacao},
    {"gcc", sample_gcc},         {"added", sample_added},       {"tasks", sample_tasks},
    {"awkward", sample_awkward}, {"abutting", sample_abutting}, {"ring", sample_ring},
    {"deep", sample_deep},       {"flight", sample_minute},     {NULL, NULL},
};

rt_timing_snapshot *sample_named(const char *name)
{
    for (const struct sample *sample = samples; sample->name; sample++) {
        if (strcmp(sample->name, name) == 0)
            return sample->make();
    }
    return strcmp(name, "crowd") == 0 ? sample_crowd(100000) : NULL;
}
