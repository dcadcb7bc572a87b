/* "prometheus": the text exposition format, as for the node exporter's textfile collector. A figure
 * that is not known has no sample, and a family with no sample is left out. */
#include "report/figures.h"

#include <stddef.h>
#include <stdlib.h>

/* Each subject is a series of its own, and they come and go. */
enum { METRIC_SUBJECTS = 10 };

struct metric_family {
    const char *name; /* after "rt_timing_" */
    const char *type;
    bool in_seconds;
    const char *help;
};

/* A family whose samples are one field of a struct. */
struct metric_field {
    struct metric_family family;
    size_t offset;
};

struct metric_writer {
    struct rtt_sink *out;
    const rt_timing_snapshot *snapshot;
    const char *series;
    const struct metric_family *family; /* the latest that was introduced */
};

struct metric_label {
    const char *name, *value;
};

static void metric_put_label(struct rtt_sink *out, struct metric_label label, bool is_first)
{
    rtt_put_char(out, is_first ? '{' : ',');
    rtt_put(out, label.name);
    rtt_put_char(out, '=');
    rtt_put_label_value(out, label.value);
}

/* `labels` ends with a NULL name. */
static void metric_put_sample(struct metric_writer *writer, const struct metric_family *metric,
                              const struct metric_label *labels, int64_t value)
{
    struct rtt_sink *out = writer->out;
    rtt_put(out, "rt_timing_");
    rtt_put(out, metric->name);
    for (const struct metric_label *label = labels; label->name; label++)
        metric_put_label(out, *label, label == labels);
    if (writer->series)
        metric_put_label(out, (struct metric_label){"report", writer->series}, !labels->name);
    rtt_put(out, labels->name || writer->series ? "} " : " ");
    if (metric->in_seconds)
        rtt_put(out, rtt_decimal(value, RTT_SECOND, 9).text);
    else
        rtt_put_integer(out, value);
    rtt_put_char(out, '\n');
}

static void metric_introduce(struct metric_writer *writer, const struct metric_family *family)
{
    if (writer->family == family)
        return;
    rtt_putf(writer->out, "# HELP rt_timing_%s %s\n", family->name, family->help);
    rtt_putf(writer->out, "# TYPE rt_timing_%s %s\n", family->name, family->type);
    writer->family = family;
}

static void metric_put_value(struct metric_writer *writer, const struct metric_family *family,
                             const struct metric_label *labels, int64_t value)
{
    metric_introduce(writer, family);
    metric_put_sample(writer, family, labels, value);
}

static void metric_put_figure(struct metric_writer *writer, const struct metric_family *family,
                              const struct metric_label *labels, int64_t figure)
{
    if (figure >= 0)
        metric_put_value(writer, family, labels, figure);
}

static int64_t metric_field_of(const void *entry, const struct metric_field *field)
{
    return *(const int64_t *)((const char *)entry + field->offset);
}

#define METRIC_LABELS(...) ((const struct metric_label[]){__VA_ARGS__, {NULL, NULL}})
#define METRIC_SECONDS(name, help)                   \
    {                                                \
        name "_seconds_total", "counter", true, help \
    }
#define METRIC_COUNT(name, help)              \
    {                                         \
        name "_total", "counter", false, help \
    }

static void metric_put_run(struct metric_writer *writer)
{
    static const struct metric_family info = {"info", "gauge", false,
                                              "What the times count, and how they were read."};
    static const struct metric_family dropped =
        METRIC_COUNT("timeline_dropped_events", "Events for which the timeline had no room.");
    static const struct metric_field fields[] = {
        {METRIC_SECONDS("elapsed", "Wall time of the run."),
         offsetof(rt_timing_totals, elapsed_ns)},
        {METRIC_SECONDS("timed", "Time of the timed threads: the denominator of shares."),
         offsetof(rt_timing_totals, cpu_ns)},
        {METRIC_SECONDS("unattributed", "Time of the timed threads with no zone open."),
         offsetof(rt_timing_totals, unattributed_ns)},
        {METRIC_SECONDS("process_cpu", "CPU time of all threads, timed or not."),
         offsetof(rt_timing_totals, process_cpu_ns)},
        {{.name = NULL}, 0},
    };
    static const struct metric_label none[] = {{NULL, NULL}};
    const rt_timing_snapshot *snapshot = writer->snapshot;
    metric_put_value(writer, &info,
                     METRIC_LABELS({"clock", snapshot->totals.clock},
                                   {"source", snapshot->totals.source},
                                   {"program", snapshot->program}),
                     1);
    for (const struct metric_field *field = fields; field->family.name; field++)
        metric_put_figure(writer, &field->family, none, metric_field_of(&snapshot->totals, field));
    if (snapshot->has_timeline)
        metric_put_figure(writer, &dropped, none, snapshot->dropped_events);
}

static void metric_put_timers(struct metric_writer *writer)
{
#define METRIC_AT(field) offsetof(rt_timing_timer_stats, field)
    static const struct metric_field fields[] = {
        {METRIC_COUNT("runs", "Runs of the timer."), METRIC_AT(count)},
        {METRIC_SECONDS("time", "Time in which the timer was open."), METRIC_AT(total_ns)},
        {METRIC_SECONDS("self", "Time in which it was the innermost zone."), METRIC_AT(self_ns)},
        {METRIC_SECONDS("table", "Its figure in the table."), METRIC_AT(table_ns)},
        {METRIC_SECONDS("wall", "Wall time in which it was open."), METRIC_AT(wall_ns)},
        {METRIC_SECONDS("user", "Its self time in user mode."), METRIC_AT(user_ns)},
        {METRIC_SECONDS("system", "Its self time in the kernel."), METRIC_AT(system_ns)},
        {METRIC_COUNT("allocated_bytes", "Bytes allocated in it."), METRIC_AT(bytes)},
        {METRIC_SECONDS("estimated", "The part of its time that is estimated from samples."),
         METRIC_AT(estimated_ns)},
        {METRIC_SECONDS("error", "How far the estimated part may be off, either way."),
         METRIC_AT(error_ns)},
        {METRIC_SECONDS("probe", "The estimated cost of its probes, included in its time."),
         METRIC_AT(probe_ns)},
        {{"longest_run_seconds", "gauge", true, "Its longest run."}, METRIC_AT(longest_ns)},
        {{.name = NULL}, 0},
    };
    for (const struct metric_field *field = fields; field->family.name; field++) {
        for (int i = 0; i < writer->snapshot->timer_count; i++) {
            const rt_timing_timer_stats *timer = &writer->snapshot->timers[i];
            int64_t figure = metric_field_of(timer, field);
            if (timer->estimated_ns > 0 ||
                (field->offset != METRIC_AT(estimated_ns) && field->offset != METRIC_AT(error_ns)))
                metric_put_figure(writer, &field->family, METRIC_LABELS({"timer", timer->name}),
                                  figure);
        }
    }
#undef METRIC_AT
}

static void metric_put_quantiles(struct metric_writer *writer)
{
    static const struct metric_family family = {"run_seconds", "summary", true,
                                                "The time of single runs, since the start."};
    static const struct metric_family sum = {.name = "run_seconds_sum", .in_seconds = true};
    static const struct metric_family count = {.name = "run_seconds_count"};
    static const struct {
        const char *quantile;
        double percent;
    } points[] = {{"0.5", 50}, {"0.99", 99}, {"1", 100}};
    for (int i = 0; i < writer->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &writer->snapshot->timers[i];
        if (!timer->histogram)
            continue;
        const char *clock = timer->histogram->is_wall ? "wall" : writer->snapshot->totals.clock;
        for (size_t j = 0; j < sizeof points / sizeof *points; j++)
            metric_put_figure(writer, &family,
                              METRIC_LABELS({"timer", timer->name}, {"clock", clock},
                                            {"quantile", points[j].quantile}),
                              rt_timing_percentile(timer->histogram, points[j].percent));
        const struct metric_label *labels = METRIC_LABELS({"timer", timer->name}, {"clock", clock});
        int64_t runs = 0;
        for (int bucket = 0; bucket < RTT_HISTOGRAM_BUCKETS; bucket++)
            runs = rtt_figure_sum(runs, timer->histogram->buckets[bucket]);
        metric_introduce(writer, &family);
        if (timer->histogram->sum_ns >= 0)
            metric_put_sample(writer, &sum, labels, timer->histogram->sum_ns);
        metric_put_sample(writer, &count, labels, runs);
    }
}

static void metric_put_counters(struct metric_writer *writer)
{
    static const struct {
        struct metric_family family;
        bool is_gauge, is_peak;
        enum rt_timing_unit unit;
    } kinds[] = {
        {METRIC_COUNT("events", "A host's counter."), false, false, RT_TIMING_COUNT},
        {METRIC_COUNT("bytes", "A host's counter of bytes."), false, false, RT_TIMING_BYTES},
        {{"level", "gauge", false, "A host's gauge."}, true, false, RT_TIMING_COUNT},
        {{"level_bytes", "gauge", false, "A host's gauge of bytes."}, true, false, RT_TIMING_BYTES},
        {{"peak", "gauge", false, "A gauge's peak."}, true, true, RT_TIMING_COUNT},
        {{"peak_bytes", "gauge", false, "A gauge's peak in bytes."}, true, true, RT_TIMING_BYTES},
    };
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        for (int i = 0; i < writer->snapshot->counter_count; i++) {
            const rt_timing_counter_stats *counter = &writer->snapshot->counters[i];
            if (!counter->is_gauge == kinds[k].is_gauge || counter->unit != kinds[k].unit)
                continue;
            const struct metric_label *labels = METRIC_LABELS({"name", counter->name});
            if (kinds[k].is_peak)
                metric_put_figure(writer, &kinds[k].family, labels, counter->peak);
            else
                metric_put_value(writer, &kinds[k].family, labels, counter->value);
        }
    }
}

static void metric_put_subjects(struct metric_writer *writer, const struct rtt_rank *ranks)
{
    static const struct metric_family family = {"subject_seconds", "gauge", true,
                                                "Time of a timer's costliest subjects."};
    const rt_timing_snapshot *snapshot = writer->snapshot;
    for (int i = 0; i < snapshot->subject_count; i++) {
        const rt_timing_subject_stats *subject = &snapshot->subjects[ranks[i].position];
        if (rtt_leads_group(ranks, i, METRIC_SUBJECTS))
            metric_put_figure(writer, &family,
                              METRIC_LABELS({"timer", snapshot->timers[subject->timer].name},
                                            {"subject", subject->key}),
                              subject->total_ns);
    }
}

static void metric_put_threads(struct metric_writer *writer)
{
    static const struct metric_family family = METRIC_SECONDS("thread", "Time of a timed thread.");
    for (int i = 0; i < writer->snapshot->thread_count; i++) {
        const rt_timing_thread_stats *thread = &writer->snapshot->threads[i];
        struct rtt_number id = rtt_figure(thread->id, 1, 0);
        metric_put_figure(writer, &family, METRIC_LABELS({"thread", thread->name}, {"id", id.text}),
                          thread->cpu_ns);
    }
}

static void metric_put_tasks(struct metric_writer *writer)
{
    static const struct metric_field fields[] = {
        {METRIC_COUNT("task_runs", "Runs of a task."), offsetof(rt_timing_task_stats, count)},
        {METRIC_SECONDS("task", "Time of a task."), offsetof(rt_timing_task_stats, total_ns)},
        {{.name = NULL}, 0},
    };
    for (const struct metric_field *field = fields; field->family.name; field++) {
        for (int i = 0; i < writer->snapshot->task_count; i++) {
            const rt_timing_task_stats *task = &writer->snapshot->tasks[i];
            struct rtt_number priority = rtt_decimal(task->priority, 1, 0);
            metric_put_figure(
                writer, &field->family,
                METRIC_LABELS({"function", task->function}, {"priority", priority.text},
                              {"kind", rtt_word_for(rtt_task_kind_words, task->kind)},
                              {"type", rtt_word_for(rtt_task_type_words, task->type)}),
                metric_field_of(task, field));
        }
    }
}

static void metric_put_problems(struct metric_writer *writer)
{
    static const struct metric_family family =
        METRIC_COUNT("problems", "Misuses and failures, with the first message of each kind.");
    for (int i = 0; i < writer->snapshot->problem_count; i++) {
        const rt_timing_problem *problem = &writer->snapshot->problems[i];
        metric_put_figure(writer, &family,
                          METRIC_LABELS({"kind", problem->kind}, {"message", problem->message}),
                          problem->count);
    }
}

void rtt_write_prometheus(struct rtt_report *report)
{
    struct metric_writer writer = {report->out, report->snapshot, report->options->series, NULL};
    struct rtt_rank *subjects = rtt_rank_subjects(report);
    if (!subjects)
        return;
    metric_put_run(&writer);
    metric_put_timers(&writer);
    metric_put_quantiles(&writer);
    metric_put_counters(&writer);
    metric_put_subjects(&writer, subjects);
    metric_put_threads(&writer);
    metric_put_tasks(&writer);
    metric_put_problems(&writer);
    free(subjects);
}
