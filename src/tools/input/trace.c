/* From a trace's spans to a report: a row for each name, the nesting as its call tree, and each
 * detail as a subject. */
#include "input/trace.h"

#include "input/build.h"

#include <stdlib.h>
#include <string.h>

/* Some writers put a number in each name. The names past these limits share one row. */
enum { MAX_NAMES_MIB = 8, MAX_SUBJECTS = 1 << 17 };
static const char other_names[] = "[other names]";

struct row {
    long thread;        /* the last that ran it, counted from 1 */
    int64_t covered_ns; /* and where the runs there end, so that recursion counts once */
};

struct summing {
    rt_timing_snapshot *report;
    const struct trace_facts *facts;
    struct row *rows;
    int64_t *level_times; /* of each counter's latest value */
    size_t name_bytes;
    long threads;
    int64_t pid, tid, first_ns, last_ns;
    int64_t outermost_runs, runs_in_totals, nameless;
};

static bool admits_name(struct summing *summing, const char *name)
{
    const rt_timing_snapshot *report = summing->report;
    bool fits = report->timer_count + report->counter_count < MAX_ROWS &&
                summing->name_bytes < (size_t)MAX_NAMES_MIB * MIB;
    summing->name_bytes += fits ? strlen(name) : 0;
    summing->nameless += !fits;
    return fits;
}

static bool counts_cpu_time(const struct trace_facts *facts)
{
    return facts->holds_sums ? !facts->sums_are_wall : facts->has_cpu_time;
}

/* Of a span's two times, the one on the report's clock. */
static int64_t time_of(const struct summing *summing, int64_t cpu_ns, int64_t wall_ns)
{
    return summing->facts->has_cpu_time ? cpu_ns : wall_ns;
}

static int timer_for(struct summing *summing, const char *name)
{
    rt_timing_snapshot *report = summing->report;
    int position = find_timer(report, name);
    if (position < 0 && !admits_name(summing, name))
        position = find_timer(report, name = other_names);
    if (position >= 0)
        return position;
    position = report->timer_count;
    rt_timing_timer_stats *timer = must(rtt_snapshot_add_timer(report, name, NULL));
    timer->count = timer->total_ns = timer->wall_ns = timer->longest_ns = 0;
    summing->rows = grow_array(summing->rows, (size_t)position, sizeof *summing->rows);
    summing->rows[position] = (struct row){0};
    return position;
}

static void enter_thread(struct summing *summing, const struct trace_span *span)
{
    rt_timing_snapshot *report = summing->report;
    if (summing->threads > 0 && span->pid == summing->pid && span->tid == summing->tid)
        return;
    if (summing->threads++ > 0 && span->pid != summing->pid)
        report->totals.processes++;
    summing->pid = span->pid;
    summing->tid = span->tid;
    if (report->thread_count > 4 * RTT_MAX_LISTED_THREADS)
        succeed(rtt_trim_threads(report));
    const char *name = span->thread_name ? span->thread_name : "";
    rt_timing_thread_stats *thread = must(rtt_snapshot_thread(report, span->tid, name));
    thread->threads++;
}

static void add_total(struct summing *summing, int position, const struct trace_span *span)
{
    rt_timing_timer_stats *timer = &summing->report->timers[position];
    struct row *row = &summing->rows[position];
    int64_t end_ns = span->start_ns + span->wall_ns;
    if (row->thread != summing->threads || row->covered_ns <= span->start_ns) {
        *row = (struct row){summing->threads, span->start_ns};
        summing->outermost_runs++;
    } else if (row->covered_ns >= end_ns || span->outer) {
        return;
    }
    int64_t wall_ns = end_ns - row->covered_ns;
    int64_t cpu_ns = wall_ns == span->wall_ns ? span->cpu_ns : RT_TIMING_UNKNOWN;
    add_to(&timer->wall_ns, wall_ns);
    add_to(&timer->total_ns, time_of(summing, cpu_ns, wall_ns));
    row->covered_ns = end_ns;
}

static void add_subject(struct summing *summing, int timer, const char *key, int64_t time_ns)
{
    rt_timing_snapshot *report = summing->report;
    if (report->subject_count >= MAX_SUBJECTS &&
        rtt_store_find(report, RTT_LIST_SUBJECTS, (struct rtt_key){key, timer}) < 0) {
        add_to(&report->timers[timer].subject_floor_ns, time_ns);
        return;
    }
    rt_timing_subject_stats *subject = must(rtt_snapshot_subject(report, timer, key));
    subject->count++;
    add_to(&subject->total_ns, time_ns);
    succeed(rtt_trim_subjects(report));
}

static void begin_span(void *data, struct trace_span *span)
{
    struct summing *summing = data;
    rt_timing_snapshot *report = summing->report;
    enter_thread(summing, span);
    int position = timer_for(summing, span->name);
    int64_t time_ns = time_of(summing, span->cpu_ns, span->wall_ns);
    rt_timing_timer_stats *timer = &report->timers[position];
    timer->count++;
    if (time_ns < 0 || (timer->longest_ns >= 0 && time_ns > timer->longest_ns))
        timer->longest_ns = time_ns;
    add_total(summing, position, span);
    if (span->detail)
        add_subject(summing, position, span->detail, time_ns);
    if (span->start_ns < summing->first_ns)
        summing->first_ns = span->start_ns;
    if (span->start_ns + span->wall_ns > summing->last_ns)
        summing->last_ns = span->start_ns + span->wall_ns;
    if (span->overlaps)
        return;
    if (timer->self_wall_ns < 0)
        timer->self_ns = timer->self_wall_ns = 0;
    span->mark =
        add_path(report, (rt_timing_node_stats){span->outer ? span->outer->mark : -1, position, 1,
                                                time_ns, 0, span->wall_ns, 0});
}

static void end_span(void *data, const struct trace_span *span)
{
    struct summing *summing = data;
    rt_timing_snapshot *report = summing->report;
    if (span->overlaps)
        return;
    int position = find_timer(report, span->name);
    rt_timing_timer_stats *timer =
        &report->timers[position < 0 ? find_timer(report, other_names) : position];
    int64_t self_ns = time_of(summing, span->self_cpu_ns, span->self_wall_ns);
    add_to(&timer->self_ns, self_ns);
    add_to(&timer->self_wall_ns, span->self_wall_ns);
    add_to(&report->nodes[span->mark].self_ns, self_ns);
    if (span->outer)
        return;
    rt_timing_thread_stats *thread = must(rtt_snapshot_thread(report, span->tid, ""));
    add_to(&thread->cpu_ns, time_of(summing, span->cpu_ns, span->wall_ns));
    add_to(&report->totals.cpu_ns, time_of(summing, span->cpu_ns, span->wall_ns));
}

static void take_total(void *data, const char *name, int64_t count, int64_t wall_ns)
{
    (void)name, (void)wall_ns;
    add_to(&((struct summing *)data)->runs_in_totals, count);
}

static void take_level(void *data, const char *name, int64_t at_ns, int64_t value)
{
    struct summing *summing = data;
    rt_timing_snapshot *report = summing->report;
    bool is_new = rtt_store_find(report, RTT_LIST_COUNTERS, rtt_named_key(name)) < 0;
    if (is_new && !admits_name(summing, name))
        return;
    rt_timing_counter_stats *counter = must(rtt_snapshot_counter(report, name));
    size_t position = (size_t)(counter - report->counters);
    if (is_new)
        summing->level_times = grow_array(summing->level_times, position, sizeof(int64_t));
    if (is_new || at_ns >= summing->level_times[position]) {
        summing->level_times[position] = at_ns;
        counter->value = value;
    }
    if (is_new || value > counter->peak)
        counter->peak = value;
    counter->is_gauge = true;
}

/* A sum that was drawn as a span tells neither of runs nor of wall time. */
static void forget_runs(rt_timing_snapshot *report, bool is_wall)
{
    for (int i = 0; i < report->timer_count; i++) {
        rt_timing_timer_stats *timer = &report->timers[i];
        timer->count = timer->longest_ns = RT_TIMING_UNKNOWN;
        if (!is_wall)
            timer->wall_ns = timer->self_wall_ns = RT_TIMING_UNKNOWN;
    }
    for (int i = 0; i < report->node_count; i++) {
        report->nodes[i].count = RT_TIMING_UNKNOWN;
        if (!is_wall)
            report->nodes[i].wall_ns = RT_TIMING_UNKNOWN;
    }
    struct rtt_taken_list threads = rtt_store_take_list(report, RTT_LIST_THREADS);
    rtt_store_free_taken(&threads);
    report->totals.elapsed_ns = report->totals.threads = RT_TIMING_UNKNOWN;
}

static void add_problems(const struct summing *summing)
{
    rt_timing_snapshot *report = summing->report;
    const struct trace_facts *facts = summing->facts;
    add_problem(report, "short-spans", summing->runs_in_totals - summing->outermost_runs,
                "clang left out a short span, whose time is in the self time around it; "
                "-ftime-trace-granularity=0 lists all");
    add_problem(report, "dropped-events", facts->dropped,
                "the trace's writer dropped an event, so the sums lack it");
    add_problem(report, "unpaired-events", facts->unpaired,
                "an event lacks its end or its beginning: a \"B\" lasts until the trace's end, and "
                "any other is left out");
    add_problem(report, "crossing-spans", facts->crossing,
                "a span outlasts the one around it, so it has no self time and is not in the tree");
    add_problem(report, "too-many-names", summing->nameless,
                "past the limit on names, a span went to [other names] or a counter was left out");
}

static void finish(const struct summing *summing)
{
    rt_timing_snapshot *report = summing->report;
    for (int i = 0; i < report->timer_count; i++)
        report->timers[i].table_ns = report->timers[i].total_ns;
    for (int i = 0; i < report->thread_count; i++)
        report->threads[i].unattributed_ns = RT_TIMING_UNKNOWN;
    report->totals.clock = counts_cpu_time(summing->facts) ? "thread-cpu" : "wall";
    report->totals.threads = summing->threads;
    if (summing->threads > 0)
        report->totals.elapsed_ns = summing->last_ns - summing->first_ns;
    if (*summing->facts->program)
        report->program = must(rtt_snapshot_text(report, summing->facts->program));
    if (summing->facts->holds_sums)
        forget_runs(report, summing->facts->sums_are_wall);
    add_problems(summing);
    succeed(rtt_snapshot_trim(report));
}

rt_timing_snapshot *trace_read(struct source *source, const char *first_event)
{
    struct summing summing = {new_report("trace-events", "wall"), .first_ns = INT64_MAX,
                              .last_ns = INT64_MIN};
    struct trace_visitor visitor = {begin_span, end_span, take_total, take_level, .data = &summing};
    summing.facts = &visitor.facts;
    summing.report->totals.cpu_ns = 0;
    if (trace_visit(source, first_event, &visitor) &&
        summing.report->timer_count + summing.report->counter_count > 0) {
        finish(&summing);
    } else {
        rt_timing_snapshot_free(summing.report);
        summing.report = NULL;
    }
    free(summing.rows);
    free(summing.level_times);
    return summing.report;
}
