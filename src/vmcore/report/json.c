/* "json": the stored format, which holds the whole snapshot. One entry of a list to a line. */
#include "platform/platform.h"
#include "report/figures.h"

typedef void json_entry_writer(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i);

/* A key that is not the first of its object. */
static void json_put_key(struct rtt_sink *out, const char *key)
{
    rtt_put(out, ", \"");
    rtt_put(out, key);
    rtt_put(out, "\": ");
}

static void json_put_figure(struct rtt_sink *out, int64_t figure)
{
    if (figure < 0)
        rtt_put(out, "null");
    else
        rtt_put_integer(out, figure);
}

static void json_figure_field(struct rtt_sink *out, const char *key, int64_t figure)
{
    json_put_key(out, key);
    json_put_figure(out, figure);
}

/* For the keys that a reader takes as 0 when they are missing. */
static void json_nonzero_field(struct rtt_sink *out, const char *key, int64_t figure)
{
    if (figure != 0)
        json_figure_field(out, key, figure);
}

static void json_integer_field(struct rtt_sink *out, const char *key, int64_t value)
{
    json_put_key(out, key);
    rtt_put_integer(out, value);
}

static void json_text_field(struct rtt_sink *out, const char *key, const char *text)
{
    json_put_key(out, key);
    rtt_put_json_string(out, text);
}

static void json_flag_field(struct rtt_sink *out, const char *key, bool flag)
{
    json_put_key(out, key);
    rtt_put(out, flag ? "true" : "false");
}

static void json_begin_entry(struct rtt_sink *out, const char *key, const char *text)
{
    rtt_put(out, "{\"");
    rtt_put(out, key);
    rtt_put(out, "\": ");
    rtt_put_json_string(out, text);
}

static void json_roles_field(struct rtt_sink *out, unsigned roles)
{
    const char *separator = "";
    rtt_put(out, ", \"roles\": [");
    for (const struct rtt_word *role = rtt_role_words; role->name; role++) {
        if (roles & role->value) {
            rtt_putf(out, "%s\"%s\"", separator, role->name);
            separator = ", ";
        }
    }
    rtt_put_char(out, ']');
}

static void json_location_field(struct rtt_sink *out, const rt_timing_location *location)
{
    json_put_key(out, "location");
    if (!location->file) {
        rtt_put(out, "null");
        return;
    }
    json_begin_entry(out, "file", location->file);
    json_text_field(out, "function", location->function);
    json_integer_field(out, "line", location->line);
    rtt_put_char(out, '}');
}

static void json_histogram_field(struct rtt_sink *out, const rt_timing_histogram *histogram)
{
    if (histogram)
        json_figure_field(out, "histogram_sum_ns", histogram->sum_ns);
    json_put_key(out, "histogram");
    if (!histogram) {
        rtt_put(out, "null");
        return;
    }
    rtt_putf(out, "{\"is_wall\": %s", histogram->is_wall ? "true" : "false");
    json_figure_field(out, "longest_ns", histogram->longest_ns);
    json_figure_field(out, "p50_ns", rt_timing_percentile(histogram, 50));
    json_figure_field(out, "p99_ns", rt_timing_percentile(histogram, 99));
    const char *separator = "";
    rtt_put(out, ", \"buckets\": [");
    for (int i = 0; i < RTT_HISTOGRAM_BUCKETS; i++) {
        if (histogram->buckets[i] <= 0)
            continue;
        rtt_putf(out, "%s[%lld, %lld]", separator, (long long)rtt_histogram_lower_bound(i),
                 (long long)histogram->buckets[i]);
        separator = ", ";
    }
    rtt_put(out, "]}");
}

static const char *json_timer_name(const rt_timing_snapshot *snapshot, int position)
{
    return position >= 0 ? snapshot->timers[position].name : NULL;
}

static void json_put_timer(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_timer_stats *timer = &snapshot->timers[i];
    json_begin_entry(out, "name", timer->name);
    json_text_field(out, "label", timer->label);
    json_text_field(out, "parent", json_timer_name(snapshot, timer->parent));
    json_figure_field(out, "count", timer->count);
    json_figure_field(out, "total_ns", timer->total_ns);
    json_figure_field(out, "self_ns", timer->self_ns);
    json_figure_field(out, "table_ns", timer->table_ns);
    json_figure_field(out, "wall_ns", timer->wall_ns);
    json_figure_field(out, "self_wall_ns", timer->self_wall_ns);
    json_figure_field(out, "longest_ns", timer->longest_ns);
    json_figure_field(out, "user_ns", timer->user_ns);
    json_figure_field(out, "system_ns", timer->system_ns);
    json_figure_field(out, "bytes", timer->bytes);
    json_figure_field(out, "estimated_ns", timer->estimated_ns);
    json_figure_field(out, "error_ns", rtt_error_of(timer));
    json_figure_field(out, "probe_ns", timer->probe_ns);
    json_nonzero_field(out, "subject_floor_ns", timer->subject_floor_ns);
    if (snapshot->totals.processes > 1) {
        json_figure_field(out, "least_ns", rtt_snapshot_range(snapshot, i).least_ns);
        json_figure_field(out, "most_ns", rtt_snapshot_range(snapshot, i).most_ns);
    }
    json_flag_field(out, "enabled", timer->enabled);
    json_flag_field(out, "phase", timer->options & RT_TIMING_PHASE);
    if (timer->options & RTT_OWN_LOOKALIKE)
        json_flag_field(out, "own", true);
    json_roles_field(out, timer->roles);
    json_location_field(out, &timer->location);
    json_histogram_field(out, timer->histogram);
    rtt_put_char(out, '}');
}

static void json_put_node(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_node_stats *node = &snapshot->nodes[i];
    json_begin_entry(out, "timer", json_timer_name(snapshot, node->timer));
    json_figure_field(out, "parent", node->parent);
    json_figure_field(out, "count", node->count);
    json_figure_field(out, "total_ns", node->total_ns);
    json_figure_field(out, "self_ns", node->self_ns);
    json_figure_field(out, "wall_ns", node->wall_ns);
    json_nonzero_field(out, "estimated_ns", node->estimated_ns);
    rtt_put_char(out, '}');
}

static void json_put_counter(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_counter_stats *counter = &snapshot->counters[i];
    json_begin_entry(out, "name", counter->name);
    json_text_field(out, "unit", rtt_word_for(rtt_unit_words, counter->unit));
    json_flag_field(out, "gauge", counter->is_gauge);
    json_integer_field(out, "value", counter->value);
    json_figure_field(out, "peak", counter->is_gauge ? counter->peak : RT_TIMING_UNKNOWN);
    json_roles_field(out, counter->roles);
    rtt_put_char(out, '}');
}

static void json_put_subject(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_subject_stats *subject = &snapshot->subjects[i];
    json_begin_entry(out, "timer", json_timer_name(snapshot, subject->timer));
    json_text_field(out, "key", subject->key);
    json_figure_field(out, "count", subject->count);
    json_figure_field(out, "total_ns", subject->total_ns);
    rtt_put_char(out, '}');
}

static void json_put_thread(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_thread_stats *thread = &snapshot->threads[i];
    json_begin_entry(out, "name", thread->name);
    json_figure_field(out, "id", thread->id);
    json_figure_field(out, "threads", thread->threads);
    json_figure_field(out, "cpu_ns", thread->cpu_ns);
    json_figure_field(out, "unattributed_ns", thread->unattributed_ns);
    rtt_put_char(out, '}');
}

static void json_put_task(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_task_stats *task = &snapshot->tasks[i];
    json_begin_entry(out, "function", task->function);
    json_integer_field(out, "priority", task->priority);
    json_text_field(out, "kind", rtt_word_for(rtt_task_kind_words, task->kind));
    json_text_field(out, "type", rtt_word_for(rtt_task_type_words, task->type));
    json_figure_field(out, "count", task->count);
    json_figure_field(out, "total_ns", task->total_ns);
    json_figure_field(out, "mean_ns", rtt_task_mean(task));
    if (!RTT_MINIMAL) {
        json_nonzero_field(out, "estimated_ns", task->estimated_ns);
        json_nonzero_field(out, "error_ns", task->error_ns);
    }
    rtt_put_char(out, '}');
}

static void json_put_problem(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_problem *problem = &snapshot->problems[i];
    json_begin_entry(out, "kind", problem->kind);
    json_text_field(out, "message", problem->message);
    json_figure_field(out, "count", problem->count);
    rtt_put_char(out, '}');
}

/* Begins the member at `index` of an object whose keys are a host's names. */
static void json_put_name_key(struct rtt_sink *out, int index, const char *name)
{
    rtt_put(out, index > 0 ? ", " : "");
    rtt_put_json_string(out, name);
    rtt_put(out, ": ");
}

static void json_counters_field(struct rtt_sink *out, const rt_timing_snapshot *snapshot,
                                const char *key, const rt_timing_amount *amounts, int count)
{
    json_put_key(out, key);
    rtt_put_char(out, '{');
    for (int i = 0; i < count; i++) {
        json_put_name_key(out, i, snapshot->counters[amounts[i].position].name);
        rtt_put_integer(out, amounts[i].value);
    }
    rtt_put_char(out, '}');
}

static void json_put_worst_run(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_worst_run *run = &snapshot->worst_runs[i];
    json_begin_entry(out, "timer", json_timer_name(snapshot, run->timer));
    json_figure_field(out, "start_ns", run->start_ns);
    json_figure_field(out, "cpu_ns", run->cpu_ns);
    json_figure_field(out, "wall_ns", run->wall_ns);
    json_text_field(out, "thread", run->thread);
    rtt_put(out, ", \"path\": [");
    for (int step = 0; step < run->path_length; step++) {
        rtt_put(out, step > 0 ? ", " : "");
        rtt_put_json_string(out, json_timer_name(snapshot, run->path[step]));
    }
    rtt_put_char(out, ']');
    json_text_field(out, "subject", run->subject);
    rtt_put(out, ", \"parts\": {");
    for (int part = 0; part < run->part_count; part++) {
        json_put_name_key(out, part, json_timer_name(snapshot, run->parts[part].position));
        json_put_figure(out, run->parts[part].value);
    }
    rtt_put_char(out, '}');
    json_counters_field(out, snapshot, "gauges", run->gauges, run->gauge_count);
    rtt_put_char(out, '}');
}

static void json_put_span_timer(struct rtt_sink *out, const rt_timing_span_timer *timer)
{
    rtt_put(out, "{\"count\": ");
    json_put_figure(out, timer->count);
    json_figure_field(out, "self_ns", timer->self_ns);
    json_figure_field(out, "total_ns", timer->total_ns);
    if (timer->table_ns != timer->total_ns)
        json_figure_field(out, "table_ns", timer->table_ns);
    if (timer->wall_ns >= 0)
        json_figure_field(out, "wall_ns", timer->wall_ns);
    json_nonzero_field(out, "estimated_ns", timer->estimated_ns);
    json_nonzero_field(out, "error_ns", timer->error_ns);
    rtt_put_char(out, '}');
}

static void json_put_span(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const struct rtt_span *span = &snapshot->spans[i];
    rtt_put(out, "{\"start_ns\": ");
    json_put_figure(out, span->head.start_ns);
    json_figure_field(out, "end_ns", span->head.end_ns);
    json_figure_field(out, "cpu_ns", span->head.cpu_ns);
    rtt_put(out, ", \"timers\": {");
    for (int at = 0; at < span->timer_count; at++) {
        json_put_name_key(out, at, json_timer_name(snapshot, span->timers[at].timer));
        json_put_span_timer(out, &span->timers[at]);
    }
    rtt_put_char(out, '}');
    json_counters_field(out, snapshot, "counters", span->head.counters, span->head.counter_count);
    rtt_put_char(out, '}');
}

static void json_put_track(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const struct rtt_track *track = &snapshot->tracks[i];
    json_begin_entry(out, "name", track->name);
    json_figure_field(out, "process", track->process);
    json_figure_field(out, "id", track->id);
    json_flag_field(out, "fiber", track->is_fiber);
    rtt_put_char(out, '}');
}

static void json_integer_item(struct rtt_sink *out, int64_t value)
{
    rtt_put(out, ", ");
    rtt_put_integer(out, value);
}

/* There may be millions, so an event is an array and names things by their positions. */
static void json_put_event(struct rtt_sink *out, const rt_timing_snapshot *snapshot, int i)
{
    const struct rtt_event *event = &snapshot->events[i];
    bool is_zone = event->kind == RTT_EVENT_ZONE;
    rtt_put(out, is_zone ? "[\"zone\"" : "[\"counter\"");
    json_integer_item(out, event->track);
    json_integer_item(out, event->what);
    json_integer_item(out, event->start_ns);
    json_integer_item(out, is_zone ? event->duration_ns : event->value);
    if (is_zone) {
        rtt_put(out, ", ");
        json_put_figure(out, event->value);
        rtt_put(out, ", ");
        rtt_put_json_string(out, event->text);
    }
    rtt_put_char(out, ']');
}

static void json_list_field(struct rtt_report *report, const char *key, int count,
                            json_entry_writer *put_entry)
{
    struct rtt_sink *out = report->out;
    rtt_putf(out, ",\n \"%s\": [", key);
    for (int i = 0; i < count && !out->error; i++) {
        rtt_put(out, i > 0 ? ",\n  " : "\n  ");
        put_entry(out, report->snapshot, i);
    }
    rtt_put_char(out, ']');
}

/* The minor ones are kept apart, so that a reader lists only the costliest and a sum loses none. */
static void json_subjects_field(struct rtt_report *report, const char *key, bool costliest)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    const char *separator = "\n  ";
    rtt_putf(report->out, ",\n \"%s\": [", key);
    for (int i = 0; i < snapshot->subject_count; i++) {
        if (rtt_is_surely_costly(snapshot, &snapshot->subjects[i]) != costliest)
            continue;
        rtt_put(report->out, separator);
        json_put_subject(report->out, snapshot, i);
        separator = ",\n  ";
    }
    rtt_put_char(report->out, ']');
}

static void json_totals_field(struct rtt_sink *out, const rt_timing_totals *totals)
{
    rtt_put(out, ",\n \"totals\": {\"elapsed_ns\": ");
    json_put_figure(out, totals->elapsed_ns);
    json_figure_field(out, "cpu_ns", totals->cpu_ns);
    json_figure_field(out, "unattributed_ns", totals->unattributed_ns);
    json_figure_field(out, "before_first_probe_ns", totals->before_first_probe_ns);
    json_figure_field(out, "process_cpu_ns", totals->process_cpu_ns);
    json_figure_field(out, "user_ns", totals->user_ns);
    json_figure_field(out, "system_ns", totals->system_ns);
    json_figure_field(out, "bytes", totals->bytes);
    json_figure_field(out, "threads", totals->threads);
    json_figure_field(out, "processes", totals->processes);
    rtt_put_char(out, '}');
}

static void json_timeline_field(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    rtt_put(report->out, ",\n \"timeline\": {\"dropped\": ");
    json_put_figure(report->out, snapshot->dropped_events);
    json_list_field(report, "tracks", snapshot->track_count, json_put_track);
    json_list_field(report, "events", snapshot->event_count, json_put_event);
    rtt_put_char(report->out, '}');
}

static void json_origin_field(struct rtt_sink *out, const struct rtt_origin *origin)
{
    rtt_put(out, ",\n \"origin\": ");
    json_begin_entry(out, "command", origin->command);
    json_integer_field(out, "status", origin->status);
    json_nonzero_field(out, "next_status", origin->next_status);
    json_text_field(out, "host", origin->host);
    json_text_field(out, "date", origin->date);
    json_text_field(out, "label", origin->label);
    rtt_put_char(out, '}');
}

void rtt_put_json_members(struct rtt_report *report, bool with_timeline)
{
    struct rtt_sink *out = report->out;
    const rt_timing_snapshot *snapshot = report->snapshot;
    rtt_put(out, "{\"format\": \"rt-timing\", \"version\": 1");
    json_text_field(out, "clock", snapshot->totals.clock);
    json_text_field(out, "source", snapshot->totals.source);
    if (snapshot->clock_step_ns)
        json_figure_field(out, "clock_step_ns", snapshot->clock_step_ns);
    json_text_field(out, "program", snapshot->program);
    json_figure_field(out, "process", snapshot->process);
    json_figure_field(out, "started_ns", rtt_snapshot_start(snapshot));
    json_figure_field(out, "length_ns", rtt_snapshot_length(snapshot));
    if (!RTT_MINIMAL && snapshot->origin.command)
        json_origin_field(out, &snapshot->origin);
    json_totals_field(out, &snapshot->totals);
    json_list_field(report, "timers", snapshot->timer_count, json_put_timer);
    json_list_field(report, "tree", snapshot->node_count, json_put_node);
    json_list_field(report, "counters", snapshot->counter_count, json_put_counter);
    json_subjects_field(report, "subjects", true);
    json_subjects_field(report, "minor_subjects", false);
    json_list_field(report, "threads", snapshot->thread_count, json_put_thread);
    json_list_field(report, "tasks", snapshot->task_count, json_put_task);
    json_list_field(report, "problems", snapshot->problem_count, json_put_problem);
    if (!RTT_MINIMAL) {
        json_list_field(report, "worst", snapshot->worst_run_count, json_put_worst_run);
        json_list_field(report, "history", snapshot->span_count, json_put_span);
    }
    if (!RTT_MINIMAL && with_timeline && snapshot->has_timeline)
        json_timeline_field(report);
    else
        rtt_put(out, ",\n \"timeline\": null");
}

void rtt_put_json_report(struct rtt_report *report, bool with_timeline)
{
    rtt_put_json_members(report, with_timeline);
    rtt_put_char(report->out, '}');
}

void rtt_write_json(struct rtt_report *report)
{
    rtt_put_json_report(report, true);
    rtt_put_char(report->out, '\n');
}
