/* The schema is in doc/reference/formats.md. Everything that a report format will index by is
 * checked here. */
#include "input/json-report.h"

#include "input/json-value.h"
#include "snapshot/store.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_VERSION = 1, MAX_ENTRIES = 1 << 26 };

#define FIGURE(object, key) value_figure(value_member(object, key))
#define TEXT(object, key) value_text(value_member(object, key))

struct reading {
    rt_timing_snapshot *snapshot;
    int *nodes;     /* the snapshot's position for each entry of "tree" so far */
    long objects;   /* how many objects with names for keys have been begun */
    long *named_in; /* by a timer's or counter's position: the last of those that named it */
};

typedef void entry_reader(struct reading *reading, const struct value *entry);

static void read_list(struct reading *reading, struct value list, size_t limit, entry_reader *read)
{
    size_t length = value_length(&list, limit);
    for (size_t i = 0; i < length && value_ok(&list); i++) {
        struct value entry = value_item(&list, i);
        if (value_is_object(&entry))
            read(reading, &entry);
    }
}

static const char *keep(rt_timing_snapshot *snapshot, const char *text)
{
    return text ? must(rtt_snapshot_text(snapshot, text)) : NULL;
}

/* Entries that repeat a key add up. */
static void add_figure(int64_t *figure, const struct value *entry, const char *key)
{
    *figure = rtt_figure_sum(*figure, FIGURE(entry, key));
}

static int read_timer_name(const rt_timing_snapshot *snapshot, struct value value)
{
    const char *name = value_text(value);
    const rt_timing_timer_stats *timer = rt_timing_snapshot_find(snapshot, name);
    if (!timer)
        value_fail(&value, "is \"%.100s\", but no timer has that name", name);
    return timer ? (int)(timer - snapshot->timers) : -1;
}

/* A later release may add roles without a new version. */
static unsigned read_roles(const struct value *entry)
{
    struct value list = value_member(entry, "roles");
    unsigned roles = 0;
    for (size_t i = 0, length = value_length(&list, MAX_ENTRIES); i < length; i++) {
        const char *name = value_text(value_item(&list, i));
        for (const struct rtt_word *role = rtt_role_words; role->name; role++)
            if (strcmp(role->name, name) == 0)
                roles |= role->value;
    }
    return roles;
}

static void read_location(rt_timing_snapshot *snapshot, rt_timing_location *location,
                          struct value object)
{
    if (!object.json || !value_is_object(&object))
        return;
    location->file = keep(snapshot, TEXT(&object, "file"));
    location->function = keep(snapshot, value_optional_text(value_member(&object, "function")));
    struct value line = value_member(&object, "line");
    location->line = line.json ? (int)value_integer(line, INT_MIN, INT_MAX) : 0;
}

static void read_histogram(rt_timing_snapshot *snapshot, int timer, const struct value *entry)
{
    struct value object = value_member(entry, "histogram");
    if (!object.json || !value_is_object(&object))
        return;
    bool is_wall = value_flag(value_member(&object, "is_wall"), false);
    rt_timing_histogram *histogram = must(rtt_snapshot_histogram(snapshot, timer, is_wall));
    histogram->longest_ns = FIGURE(&object, "longest_ns");
    histogram->sum_ns = FIGURE(entry, "histogram_sum_ns");
    struct value buckets = value_member(&object, "buckets");
    for (size_t i = 0, length = value_length(&buckets, RTT_HISTOGRAM_BUCKETS); i < length; i++) {
        struct value pair = value_item(&buckets, i);
        int bucket = rtt_histogram_bucket(value_integer(value_item(&pair, 0), 0, INT64_MAX));
        histogram->buckets[bucket] = rtt_figure_sum(
            histogram->buckets[bucket], value_integer(value_item(&pair, 1), 0, INT64_MAX));
    }
}

static void read_timer(struct reading *reading, const struct value *entry)
{
    rt_timing_snapshot *snapshot = reading->snapshot;
    const char *label = value_optional_text(value_member(entry, "label"));
    rt_timing_timer_stats *timer =
        must(rtt_snapshot_add_timer(snapshot, TEXT(entry, "name"), label));
    timer->count = FIGURE(entry, "count");
    timer->total_ns = FIGURE(entry, "total_ns");
    timer->self_ns = FIGURE(entry, "self_ns");
    timer->table_ns = FIGURE(entry, "table_ns");
    timer->wall_ns = FIGURE(entry, "wall_ns");
    timer->self_wall_ns = FIGURE(entry, "self_wall_ns");
    timer->longest_ns = FIGURE(entry, "longest_ns");
    timer->user_ns = FIGURE(entry, "user_ns");
    timer->system_ns = FIGURE(entry, "system_ns");
    timer->bytes = FIGURE(entry, "bytes");
    timer->probe_ns = FIGURE(entry, "probe_ns");
    timer->estimated_ns = value_figure_or(entry, "estimated_ns", 0);
    timer->error_ns = FIGURE(entry, "error_ns");
    timer->subject_floor_ns = value_figure_or(entry, "subject_floor_ns", 0);
    struct rtt_range range = {FIGURE(entry, "least_ns"), FIGURE(entry, "most_ns"),
                              snapshot->totals.processes, false};
    if (range.processes > 1 && !rtt_snapshot_set_range(snapshot, (int)entry->index, range))
        out_of_memory();
    timer->enabled = value_flag(value_member(entry, "enabled"), true);
    timer->options = value_flag(value_member(entry, "phase"), false) ? RT_TIMING_PHASE : 0;
    if (value_flag(value_member(entry, "own"), false))
        timer->options |= RTT_OWN_LOOKALIKE;
    timer->roles = read_roles(entry);
    read_location(snapshot, &timer->location, value_member(entry, "location"));
    read_histogram(snapshot, (int)entry->index, entry);
}

static void read_parent(struct reading *reading, const struct value *entry)
{
    struct value parent = value_member(entry, "parent");
    if (parent.json)
        reading->snapshot->timers[entry->index].parent = read_timer_name(reading->snapshot, parent);
}

/* Each walk marks its way up, and stops at the first mark: its own shows a circle. */
static void refuse_circular_totals(const rt_timing_snapshot *snapshot, struct value timers)
{
    int *marks = new_array(snapshot->timer_count, sizeof *marks);
    for (int start = 0; start < snapshot->timer_count && value_ok(&timers); start++) {
        int timer = start;
        for (; timer >= 0 && !marks[timer]; timer = snapshot->timers[timer].parent)
            marks[timer] = start + 1;
        if (timer >= 0 && marks[timer] == start + 1) {
            struct value entry = value_item(&timers, timer);
            value_fail(&entry, "(\"%.100s\") is, through \"parent\", a share of itself",
                       snapshot->timers[timer].name);
        }
    }
    free(marks);
}

static void read_node(struct reading *reading, const struct value *entry)
{
    struct value parent = value_member(entry, "parent"), timer = value_member(entry, "timer");
    rt_timing_node_stats path = {.parent = -1,
                                 .timer = RT_TIMING_FOLDED,
                                 .count = FIGURE(entry, "count"),
                                 .total_ns = FIGURE(entry, "total_ns"),
                                 .self_ns = FIGURE(entry, "self_ns"),
                                 .wall_ns = FIGURE(entry, "wall_ns"),
                                 .estimated_ns = value_figure_or(entry, "estimated_ns", 0)};
    if (timer.json)
        path.timer = read_timer_name(reading->snapshot, timer);
    int64_t earlier = FIGURE(entry, "parent");
    if (earlier >= (int64_t)entry->index)
        value_fail(&parent, "is %" PRId64 "; it should be the position of an earlier node",
                   earlier);
    if (!value_ok(entry))
        return;
    reading->nodes = grow_array(reading->nodes, entry->index, sizeof *reading->nodes);
    if (earlier >= 0)
        path.parent = reading->nodes[earlier];
    reading->nodes[entry->index] = rtt_snapshot_add_path(reading->snapshot, &path);
    if (reading->nodes[entry->index] < 0)
        out_of_memory();
}

static void read_counter(struct reading *reading, const struct value *entry)
{
    rt_timing_counter_stats *counter =
        must(rtt_snapshot_counter(reading->snapshot, TEXT(entry, "name")));
    /* The timeline finds counters by position. */
    if ((size_t)reading->snapshot->counter_count != entry->index + 1)
        value_fail(entry, "repeats the name \"%.100s\"", counter->name);
    struct value unit = value_member(entry, "unit"), peak = value_member(entry, "peak");
    counter->unit = unit.json ? value_word(unit, rtt_unit_words) : RT_TIMING_COUNT;
    counter->is_gauge = value_flag(value_member(entry, "gauge"), false);
    counter->value = value_integer(value_member(entry, "value"), INT64_MIN, INT64_MAX);
    counter->peak = peak.json ? value_integer(peak, INT64_MIN, INT64_MAX) : RT_TIMING_UNKNOWN;
    counter->roles = read_roles(entry);
}

static void read_subject(struct reading *reading, const struct value *entry)
{
    int timer = read_timer_name(reading->snapshot, value_member(entry, "timer"));
    if (timer < 0)
        return;
    rt_timing_subject_stats *subject =
        must(rtt_snapshot_subject(reading->snapshot, timer, TEXT(entry, "key")));
    add_figure(&subject->count, entry, "count");
    add_figure(&subject->total_ns, entry, "total_ns");
}

static void read_thread(struct reading *reading, const struct value *entry)
{
    int64_t id = FIGURE(entry, "id");
    rt_timing_thread_stats *thread =
        must(rtt_snapshot_thread(reading->snapshot, id, TEXT(entry, "name")));
    add_figure(&thread->threads, entry, "threads");
    add_figure(&thread->cpu_ns, entry, "cpu_ns");
    add_figure(&thread->unattributed_ns, entry, "unattributed_ns");
}

static void read_task(struct reading *reading, const struct value *entry)
{
    const char *function = TEXT(entry, "function");
    int priority = (int)value_integer(value_member(entry, "priority"), 0, RT_TIMING_MAX_PRIORITY);
    unsigned kind = value_word(value_member(entry, "kind"), rtt_task_kind_words);
    unsigned type = value_word(value_member(entry, "type"), rtt_task_type_words);
    rt_timing_task_stats *task =
        must(rtt_snapshot_task(reading->snapshot, function, priority, kind, type));
    add_figure(&task->count, entry, "count");
    add_figure(&task->total_ns, entry, "total_ns");
    task->estimated_ns =
        rtt_figure_sum(task->estimated_ns, value_figure_or(entry, "estimated_ns", 0));
    task->error_ns = rtt_figure_sum(task->error_ns, value_figure_or(entry, "error_ns", 0));
}

static void read_problem(struct reading *reading, const struct value *entry)
{
    const char *kind = TEXT(entry, "kind");
    rt_timing_problem *problem =
        must(rtt_snapshot_problem(reading->snapshot, kind, TEXT(entry, "message")));
    add_figure(&problem->count, entry, "count");
}

/* The position of the timer or counter that a member's key names, or -1 after a failure. */
static int read_key(struct reading *reading, enum rtt_list list, const struct value *member)
{
    char *name = new_text("%s", member->key);
    rtt_report_unescape(name);
    int position = rtt_store_find(reading->snapshot, list, rtt_named_key(name));
    free(name);
    if (position < 0)
        value_fail(member, "is the name of no %s", list == RTT_LIST_TIMERS ? "timer" : "counter");
    /* The parser refuses a repeated key, but not one name that is escaped in two ways. */
    else if (reading->named_in[position] == reading->objects)
        value_fail(member, "repeats a name");
    else
        reading->named_in[position] = reading->objects;
    return position;
}

/* Gives an array to free. A timer's amount is a time, and a counter's may be negative. */
static rt_timing_amount *read_amounts(struct reading *reading, enum rtt_list list,
                                      struct value object, int *count)
{
    rt_timing_amount *amounts = new_array(json_object_size(object.json), sizeof *amounts);
    reading->objects++;
    for (struct value member = {0}; value_next_member(&object, &member); ++*count) {
        amounts[*count].position = read_key(reading, list, &member);
        amounts[*count].value = list == RTT_LIST_TIMERS
                                    ? value_figure(member)
                                    : value_integer(member, INT64_MIN, INT64_MAX);
    }
    return amounts;
}

static void read_worst_run(struct reading *reading, const struct value *entry)
{
    rt_timing_snapshot *snapshot = reading->snapshot;
    rt_timing_worst_run run = {0};
    run.timer = read_timer_name(snapshot, value_member(entry, "timer"));
    run.start_ns = FIGURE(entry, "start_ns");
    run.cpu_ns = FIGURE(entry, "cpu_ns");
    run.wall_ns = FIGURE(entry, "wall_ns");
    run.thread = value_optional_text(value_member(entry, "thread"));
    run.subject = value_optional_text(value_member(entry, "subject"));
    struct value steps = value_member(entry, "path");
    run.path_length = (int)value_length(&steps, RT_TIMING_MAX_DEPTH);
    int *path = new_array(run.path_length, sizeof *path);
    for (int i = 0; i < run.path_length; i++) {
        struct value step = value_item(&steps, i);
        path[i] = step.json ? read_timer_name(snapshot, step) : RT_TIMING_FOLDED;
    }
    run.path = path;
    run.parts =
        read_amounts(reading, RTT_LIST_TIMERS, value_member(entry, "parts"), &run.part_count);
    run.gauges =
        read_amounts(reading, RTT_LIST_COUNTERS, value_member(entry, "gauges"), &run.gauge_count);
    if (value_ok(entry) && !rtt_snapshot_add_worst_run(snapshot, &run))
        out_of_memory();
    free(path);
    free((void *)run.parts);
    free((void *)run.gauges);
}

static rt_timing_span_timer read_span_timer(struct reading *reading, const struct value *member)
{
    rt_timing_span_timer timer = {.timer = read_key(reading, RTT_LIST_TIMERS, member)};
    value_is_object(member);
    timer.count = FIGURE(member, "count");
    timer.self_ns = FIGURE(member, "self_ns");
    timer.total_ns = FIGURE(member, "total_ns");
    timer.table_ns = value_figure_or(member, "table_ns", timer.total_ns);
    timer.wall_ns = FIGURE(member, "wall_ns");
    timer.estimated_ns = value_figure_or(member, "estimated_ns", 0);
    timer.error_ns = value_figure_or(member, "error_ns", 0);
    return timer;
}

static void read_span(struct reading *reading, const struct value *entry)
{
    rt_timing_snapshot *snapshot = reading->snapshot;
    struct rtt_span span = {.head.cpu_ns = FIGURE(entry, "cpu_ns")};
    struct value start = value_member(entry, "start_ns"), end = value_member(entry, "end_ns");
    span.head.start_ns = value_integer(start, 0, INT64_MAX);
    span.head.end_ns = value_integer(end, 0, INT64_MAX);
    if (span.head.end_ns < span.head.start_ns)
        value_fail(&end, "is before the span's start");
    if (snapshot->span_count > 0 &&
        span.head.start_ns < snapshot->spans[snapshot->span_count - 1].head.end_ns)
        value_fail(&start, "is before the end of the span before it");
    struct value members = value_member(entry, "timers");
    rt_timing_span_timer *timers = new_array(json_object_size(members.json), sizeof *timers);
    reading->objects++;
    for (struct value member = {0}; value_next_member(&members, &member);)
        timers[span.timer_count++] = read_span_timer(reading, &member);
    span.timers = timers;
    span.head.counters = read_amounts(reading, RTT_LIST_COUNTERS, value_member(entry, "counters"),
                                      &span.head.counter_count);
    if (value_ok(entry) &&
        !(rtt_snapshot_add_span(snapshot, &span) && rtt_snapshot_merge_old_spans(snapshot)))
        out_of_memory();
    rtt_free_span(&span);
}

static void read_track(struct reading *reading, const struct value *entry)
{
    struct rtt_track *track = must(rtt_snapshot_add_track(reading->snapshot, TEXT(entry, "name")));
    track->process = FIGURE(entry, "process");
    track->id = FIGURE(entry, "id");
    track->is_fiber = value_flag(value_member(entry, "fiber"), false);
}

static void read_event(rt_timing_snapshot *snapshot, const struct value *entry)
{
    static const struct rtt_word kinds[] = {
        {"zone", RTT_EVENT_ZONE}, {"counter", RTT_EVENT_COUNTER}, {NULL, 0}};
    struct rtt_event *event = must(rtt_snapshot_add_event(snapshot));
    event->kind = value_word(value_item(entry, 0), kinds);
    bool is_zone = event->kind == RTT_EVENT_ZONE;
    event->track = (int)value_integer(value_item(entry, 1), 0, snapshot->track_count - 1);
    event->what = (int)value_integer(
        value_item(entry, 2), 0, (is_zone ? snapshot->timer_count : snapshot->counter_count) - 1);
    event->start_ns = value_integer(value_item(entry, 3), 0, INT64_MAX);
    if (!is_zone) {
        event->value = value_integer(value_item(entry, 4), INT64_MIN, INT64_MAX);
        return;
    }
    event->duration_ns = value_integer(value_item(entry, 4), 0, INT64_MAX - event->start_ns);
    event->value = value_figure(value_item(entry, 5));
    event->text = keep(snapshot, value_optional_text(value_item(entry, 6)));
}

static void read_timeline(struct reading *reading, struct value timeline)
{
    if (!timeline.json || !value_is_object(&timeline))
        return;
    reading->snapshot->has_timeline = true;
    reading->snapshot->dropped_events = FIGURE(&timeline, "dropped");
    read_list(reading, value_member(&timeline, "tracks"), MAX_ENTRIES, read_track);
    struct value events = value_member(&timeline, "events");
    size_t length = value_length(&events, MAX_ENTRIES);
    for (size_t i = 0; i < length && value_ok(&events); i++) {
        struct value entry = value_item(&events, i);
        read_event(reading->snapshot, &entry);
    }
}

static void read_totals(rt_timing_totals *totals, struct value object)
{
    if (!object.json || !value_is_object(&object))
        return;
    totals->elapsed_ns = FIGURE(&object, "elapsed_ns");
    totals->cpu_ns = FIGURE(&object, "cpu_ns");
    totals->unattributed_ns = FIGURE(&object, "unattributed_ns");
    totals->before_first_probe_ns = FIGURE(&object, "before_first_probe_ns");
    totals->process_cpu_ns = FIGURE(&object, "process_cpu_ns");
    totals->user_ns = FIGURE(&object, "user_ns");
    totals->system_ns = FIGURE(&object, "system_ns");
    totals->bytes = FIGURE(&object, "bytes");
    totals->threads = FIGURE(&object, "threads");
    totals->processes = FIGURE(&object, "processes");
}

static void read_origin(rt_timing_snapshot *snapshot, struct value object)
{
    if (!object.json || !value_is_object(&object))
        return;
    struct rtt_origin origin = {0};
    origin.command = TEXT(&object, "command");
    origin.host = value_optional_text(value_member(&object, "host"));
    origin.date = value_optional_text(value_member(&object, "date"));
    origin.label = value_optional_text(value_member(&object, "label"));
    origin.status = (int)value_integer(value_member(&object, "status"), 0, UCHAR_MAX);
    struct value next = value_member(&object, "next_status");
    origin.next_status = next.json ? (int)value_integer(next, 0, UCHAR_MAX) : 0;
    succeed(rtt_snapshot_set_origin(snapshot, &origin));
}

static void read_header(rt_timing_snapshot *snapshot, const struct value *top)
{
    static const struct rtt_word clocks[] = {
        {"thread-cpu", 0}, {"process-cpu", 1}, {"wall", 2}, {NULL, 0}};
    struct value version = value_member(top, "version");
    int64_t number = value_integer(version, 1, INT64_MAX);
    if (number > NEWEST_VERSION)
        value_fail(&version,
                   "is %" PRId64 ": the report is from a newer rt-timing, and this one reads up to "
                   "version %d",
                   number, NEWEST_VERSION);
    snapshot->totals.clock = clocks[value_word(value_member(top, "clock"), clocks)].name;
    const char *source = value_optional_text(value_member(top, "source"));
    if (source)
        snapshot->totals.source = keep(snapshot, source);
    snapshot->clock_step_ns = value_figure_or(top, "clock_step_ns", 0);
    snapshot->program = keep(snapshot, value_optional_text(value_member(top, "program")));
    snapshot->process = FIGURE(top, "process");
    snapshot->started_ns = FIGURE(top, "started_ns");
    snapshot->length_ns = FIGURE(top, "length_ns");
    read_origin(snapshot, value_member(top, "origin"));
    read_totals(&snapshot->totals, value_member(top, "totals"));
}

static rt_timing_snapshot *read_snapshot(const struct value *top)
{
    struct reading reading = {.snapshot = must(rtt_snapshot_new())};
    read_header(reading.snapshot, top);
    struct value timers = value_member(top, "timers");
    if (!timers.json)
        value_fail(&timers, "is missing");
    read_list(&reading, timers, RT_TIMING_MAX_TIMERS, read_timer);
    read_list(&reading, timers, RT_TIMING_MAX_TIMERS, read_parent);
    refuse_circular_totals(reading.snapshot, timers);
    read_list(&reading, value_member(top, "tree"), MAX_ENTRIES, read_node);
    read_list(&reading, value_member(top, "counters"), MAX_ENTRIES, read_counter);
    read_list(&reading, value_member(top, "subjects"), MAX_ENTRIES, read_subject);
    read_list(&reading, value_member(top, "minor_subjects"), MAX_ENTRIES, read_subject);
    read_list(&reading, value_member(top, "threads"), MAX_ENTRIES, read_thread);
    read_list(&reading, value_member(top, "tasks"), MAX_ENTRIES, read_task);
    read_list(&reading, value_member(top, "problems"), MAX_ENTRIES, read_problem);
    reading.named_in =
        new_array((size_t)reading.snapshot->timer_count + reading.snapshot->counter_count,
                  sizeof *reading.named_in);
    read_list(&reading, value_member(top, "worst"), MAX_ENTRIES, read_worst_run);
    read_list(&reading, value_member(top, "history"), MAX_ENTRIES, read_span);
    read_timeline(&reading, value_member(top, "timeline"));
    rtt_trim_worst_runs(reading.snapshot);
    succeed(rtt_trim_threads(reading.snapshot));
    free(reading.nodes);
    free(reading.named_in);
    return reading.snapshot;
}

bool json_report_is_ours(const json_t *json)
{
    const char *format = json_string_value(json_object_get(json, "format"));
    return format && strcmp(format, "rt-timing") == 0;
}

bool json_report_read(json_t *json, struct source *source, long line, struct stored_report *report)
{
    struct value top = {.json = json, .source = source, .line = line};
    report->snapshot = read_snapshot(&top);
    struct value runs = value_member(&top, "runs");
    for (size_t i = 0, length = value_length(&runs, MAX_RUNS); i < length && value_ok(&top); i++) {
        struct value run = value_item(&runs, i);
        if (value_is_object(&run))
            stored_add_run(report, read_snapshot(&run));
    }
    if (!value_ok(&top))
        stored_free(report);
    return value_ok(&top);
}
