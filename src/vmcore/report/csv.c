/* "csv": one table with a row for each thing in the snapshot; the `kind` column says what it is. */
#include "report/figures.h"

/* clang-format off */
#define CSV_FIGURES(X) \
    X(count) X(total_ns) X(self_ns) X(table_ns) X(wall_ns) X(self_wall_ns) X(longest_ns) \
    X(user_ns) X(system_ns) X(bytes) X(estimated_ns) X(probe_ns) X(p50_ns) X(p99_ns) X(value) X(peak)
/* clang-format on */

/* A cell that is not set stays empty, as an unknown figure does. */
struct csv_cell {
    bool is_set;
    int64_t value;
};

struct csv_row {
    const char *name, *kind, *label, *parent;
#define CSV_FIELD(column) struct csv_cell column;
    CSV_FIGURES(CSV_FIELD)
#undef CSV_FIELD
    const char *percentile_clock;
    struct csv_cell error_ns, least_ns, most_ns; /* last, so that older columns keep their places */
};

static struct csv_cell csv_figure(int64_t figure)
{
    return (struct csv_cell){figure >= 0, figure};
}

static void csv_put_number(struct rtt_sink *out, struct csv_cell cell)
{
    rtt_put_char(out, ',');
    if (cell.is_set)
        rtt_put_integer(out, cell.value);
}

static void csv_put_text(struct rtt_sink *out, const char *text)
{
    rtt_put_char(out, ',');
    rtt_put_csv_cell(out, text);
}

static void csv_put_header(struct rtt_sink *out)
{
#define CSV_TITLE(column) "," #column
    rtt_put(out, "name,kind,label,parent" CSV_FIGURES(
                     CSV_TITLE) ",clock,percentile_clock,error_ns,least_ns,most_ns\n");
#undef CSV_TITLE
}

static void csv_put_row(struct rtt_report *report, const struct csv_row *row)
{
    struct rtt_sink *out = report->out;
    rtt_put_csv_cell(out, row->name);
    rtt_put_char(out, ',');
    rtt_put(out, row->kind);
    csv_put_text(out, row->label);
    csv_put_text(out, row->parent);
#define CSV_PUT(column) csv_put_number(out, row->column);
    CSV_FIGURES(CSV_PUT)
#undef CSV_PUT
    csv_put_text(out, report->snapshot->totals.clock);
    csv_put_text(out, row->percentile_clock);
    csv_put_number(out, row->error_ns);
    csv_put_number(out, row->least_ns);
    csv_put_number(out, row->most_ns);
    rtt_put_char(out, '\n');
}

static void csv_put_timer(struct rtt_report *report, const rt_timing_timer_stats *timer)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct csv_row row = {
        .name = timer->name,
        .kind = "timer",
        .label = timer->label,
        .parent = timer->parent >= 0 ? snapshot->timers[timer->parent].name : NULL,
        .count = csv_figure(timer->count),
        .total_ns = csv_figure(timer->total_ns),
        .self_ns = csv_figure(timer->self_ns),
        .table_ns = csv_figure(timer->table_ns),
        .wall_ns = csv_figure(timer->wall_ns),
        .self_wall_ns = csv_figure(timer->self_wall_ns),
        .longest_ns = csv_figure(timer->longest_ns),
        .user_ns = csv_figure(timer->user_ns),
        .system_ns = csv_figure(timer->system_ns),
        .bytes = csv_figure(timer->bytes),
        .estimated_ns = csv_figure(timer->estimated_ns),
        .probe_ns = csv_figure(timer->probe_ns),
        .p50_ns = csv_figure(rt_timing_percentile(timer->histogram, 50)),
        .p99_ns = csv_figure(rt_timing_percentile(timer->histogram, 99)),
        .error_ns = csv_figure(rtt_error_of(timer)),
    };
    if (snapshot->totals.processes > 1) {
        struct rtt_range range = rtt_snapshot_range(snapshot, (int)(timer - snapshot->timers));
        row.least_ns = csv_figure(range.least_ns);
        row.most_ns = csv_figure(range.most_ns);
    }
    if (timer->histogram)
        row.percentile_clock = timer->histogram->is_wall ? "wall" : snapshot->totals.clock;
    csv_put_row(report, &row);
}

static void csv_put_counter(struct rtt_report *report, const rt_timing_counter_stats *counter)
{
    csv_put_row(report, &(struct csv_row){
                            .name = counter->name,
                            .kind = counter->is_gauge ? "gauge" : "counter",
                            .label = rtt_word_for(rtt_unit_words, counter->unit),
                            .value = {true, counter->value},
                            .peak = csv_figure(counter->is_gauge ? counter->peak : -1),
                        });
}

static void csv_put_subject(struct rtt_report *report, const rt_timing_subject_stats *subject)
{
    csv_put_row(report, &(struct csv_row){
                            .name = subject->key,
                            .kind = "subject",
                            .parent = report->snapshot->timers[subject->timer].name,
                            .count = csv_figure(subject->count),
                            .total_ns = csv_figure(subject->total_ns),
                        });
}

static void csv_put_thread(struct rtt_report *report, const rt_timing_thread_stats *thread)
{
    csv_put_row(report, &(struct csv_row){
                            .name = thread->name,
                            .kind = "thread",
                            .count = csv_figure(thread->threads),
                            .total_ns = csv_figure(thread->cpu_ns),
                            .self_ns = csv_figure(thread->unattributed_ns),
                            .value = csv_figure(thread->id),
                        });
}

static void csv_put_task(struct rtt_report *report, const rt_timing_task_stats *task)
{
    struct rtt_task_class words = rtt_class_of_task(task);
    csv_put_row(report, &(struct csv_row){
                            .name = task->function,
                            .kind = "task",
                            .label = words.text,
                            .count = csv_figure(task->count),
                            .total_ns = csv_figure(task->total_ns),
                            .estimated_ns = task->estimated_ns ? csv_figure(task->estimated_ns)
                                                               : (struct csv_cell){0},
                            .error_ns = task->estimated_ns ? csv_figure(task->error_ns)
                                                           : (struct csv_cell){0},
                        });
}

static void csv_put_run(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    const rt_timing_totals *totals = &snapshot->totals;
    csv_put_row(report, &(struct csv_row){
                            .name = snapshot->program,
                            .kind = "run",
                            .label = totals->source,
                            .count = csv_figure(totals->processes),
                            .total_ns = csv_figure(totals->cpu_ns),
                            .self_ns = csv_figure(totals->unattributed_ns),
                            .wall_ns = csv_figure(totals->elapsed_ns),
                            .user_ns = csv_figure(totals->user_ns),
                            .system_ns = csv_figure(totals->system_ns),
                            .bytes = csv_figure(totals->bytes),
                        });
    if (snapshot->dropped_events > 0)
        csv_put_row(report, &(struct csv_row){.name = "timeline events",
                                              .kind = "dropped",
                                              .count = csv_figure(snapshot->dropped_events)});
    for (int i = 0; i < snapshot->problem_count; i++)
        csv_put_row(report, &(struct csv_row){.name = snapshot->problems[i].kind,
                                              .kind = "problem",
                                              .label = snapshot->problems[i].message,
                                              .count = csv_figure(snapshot->problems[i].count)});
}

void rtt_write_csv(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    csv_put_header(report->out);
    for (int i = 0; i < snapshot->timer_count; i++)
        csv_put_timer(report, &snapshot->timers[i]);
    for (int i = 0; i < snapshot->counter_count; i++)
        csv_put_counter(report, &snapshot->counters[i]);
    for (int i = 0; i < snapshot->subject_count; i++)
        if (rtt_is_surely_costly(snapshot, &snapshot->subjects[i]))
            csv_put_subject(report, &snapshot->subjects[i]);
    for (int i = 0; i < snapshot->thread_count; i++)
        csv_put_thread(report, &snapshot->threads[i]);
    for (int i = 0; i < snapshot->task_count; i++)
        csv_put_task(report, &snapshot->tasks[i]);
    csv_put_run(report);
}
