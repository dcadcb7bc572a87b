/* "trace": Chrome's trace events, for Perfetto and speedscope. Times count from the first event. */
#include "report/notes.h"

#include <stdlib.h>

/* Fibers, and the row of sums, take thread ids above any that Linux gives out. */
enum { TRACE_FIRST_SPARE_ID = 1 << 22 };

struct trace_writer {
    struct rtt_sink *out;
    const rt_timing_snapshot *snapshot;
    int64_t origin_ns;
    bool has_events;
    bool trims_sums; /* since one of them was not exact */
};

struct trace_row {
    int64_t process, thread;
};

static struct trace_row trace_row_of(const rt_timing_snapshot *snapshot, int position)
{
    const struct rtt_track *track = &snapshot->tracks[position];
    bool has_own_id = !track->is_fiber && track->id > 0;
    return (struct trace_row){track->process > 0 ? track->process : 1,
                              has_own_id ? track->id : TRACE_FIRST_SPARE_ID + 1 + position};
}

/* The row for what belongs to no one thread. */
static struct trace_row trace_main_row(const rt_timing_snapshot *snapshot)
{
    if (snapshot->track_count > 0)
        return trace_row_of(snapshot, 0);
    return (struct trace_row){snapshot->process > 0 ? snapshot->process : 1, TRACE_FIRST_SPARE_ID};
}

static void trace_put_usec(struct rtt_sink *out, const char *key, int64_t ns)
{
    rtt_put(out, key);
    rtt_put(out, rtt_decimal(ns, RTT_USEC, 3).text);
}

/* Leaves the event open, for more keys. */
static void trace_begin(struct trace_writer *writer, char phase, const char *name,
                        struct trace_row row, int64_t ns)
{
    struct rtt_sink *out = writer->out;
    rtt_put(out, writer->has_events ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
    writer->has_events = true;
    rtt_put_char(out, phase);
    rtt_put(out, "\",\"name\":");
    rtt_put_json_string(out, name);
    rtt_put(out, ",\"pid\":");
    rtt_put_integer(out, row.process);
    rtt_put(out, ",\"tid\":");
    rtt_put_integer(out, row.thread);
    trace_put_usec(out, ",\"ts\":", ns);
}

static void trace_put_name(struct trace_writer *writer, const char *what, struct trace_row row,
                           const char *name)
{
    trace_begin(writer, 'M', what, row, 0);
    rtt_put(writer->out, ",\"args\":{\"name\":");
    rtt_put_json_string(writer->out, name);
    rtt_put(writer->out, "}}");
}

/* ---- Edges that coincide ----
 *
 * A viewer finds a zone's end by adding two doubles. Where that end is also the next zone's start
 * or the outer zone's end, as after rt_timing_next, an error in the last bit breaks the nesting.
 * Such a zone is written a few picoseconds short, the inner ones shorter, which still rounds to its
 * nanoseconds. */

enum { TRACE_MAX_TRIM_PS = 499, TRACE_EXACT_NS = 125 /* an eighth of a microsecond */ };

struct trace_edge {
    int outer; /* the position of the zone around it, plus one */
    int trim_ps;
};

static int64_t trace_end_of(const struct rtt_event *zone)
{
    return rtt_figure_sum(zone->start_ns, rtt_or_zero(zone->duration_ns));
}

static bool trace_is_exact(const struct trace_writer *writer)
{
    for (int i = 0; i < writer->snapshot->event_count; i++) {
        const struct rtt_event *event = &writer->snapshot->events[i];
        if ((event->start_ns - writer->origin_ns) % TRACE_EXACT_NS != 0 ||
            event->duration_ns % TRACE_EXACT_NS != 0)
            return false;
    }
    return true;
}

/* `innermost` has a zero for each track. */
static void trace_find_trims(const rt_timing_snapshot *snapshot, struct trace_edge *edges,
                             int *innermost)
{
    const struct rtt_event *events = snapshot->events;
    for (int i = 0; i < snapshot->event_count; i++) {
        if (events[i].kind != RTT_EVENT_ZONE)
            continue;
        int open = innermost[events[i].track];
        for (; open && trace_end_of(&events[open - 1]) <= events[i].start_ns;
             open = edges[open - 1].outer)
            edges[open - 1].trim_ps = trace_end_of(&events[open - 1]) == events[i].start_ns;
        edges[i].outer = open;
        innermost[events[i].track] = i + 1;
    }
    for (int i = 0; i < snapshot->event_count; i++) {
        int outer = edges[i].outer - 1;
        if (outer >= 0 && trace_end_of(&events[outer]) == trace_end_of(&events[i]))
            edges[i].trim_ps = edges[outer].trim_ps + 1;
    }
}

static void trace_put_duration(struct rtt_sink *out, int64_t ns, int trim_ps)
{
    if (trim_ps == 0 || ns <= 0) {
        trace_put_usec(out, ",\"dur\":", rtt_or_zero(ns));
        return;
    }
    trace_put_usec(out, ",\"dur\":", ns - 1);
    rtt_put_integer(out, 1000 - (trim_ps < TRACE_MAX_TRIM_PS ? trim_ps : TRACE_MAX_TRIM_PS));
}

/* ---- Events ---- */

static void trace_put_zone(struct trace_writer *writer, const struct rtt_event *event, int trim_ps)
{
    struct rtt_sink *out = writer->out;
    trace_begin(writer, 'X', writer->snapshot->timers[event->what].name,
                trace_row_of(writer->snapshot, event->track), event->start_ns - writer->origin_ns);
    trace_put_duration(out, event->duration_ns, trim_ps);
    /* Not in "args": speedscope makes a frame of each name with its arguments. */
    if (event->value >= 0 && !rtt_counts_wall_time(writer->snapshot))
        trace_put_usec(out, ",\"tdur\":", event->value);
    if (event->text) {
        rtt_put(out, ",\"args\":{\"text\":");
        rtt_put_json_string(out, event->text);
        rtt_put_char(out, '}');
    }
    rtt_put_char(out, '}');
}

static void trace_put_level(struct trace_writer *writer, const rt_timing_counter_stats *counter,
                            struct trace_row row, int64_t ns, int64_t value)
{
    trace_begin(writer, 'C', counter->name, row, ns);
    rtt_put(writer->out, ",\"args\":{\"value\":");
    rtt_put_integer(writer->out, value);
    rtt_put(writer->out, "}}");
}

static void trace_put_events(struct trace_writer *writer, const struct trace_edge *edges)
{
    const rt_timing_snapshot *snapshot = writer->snapshot;
    for (int i = 0; i < snapshot->track_count; i++)
        trace_put_name(writer, "thread_name", trace_row_of(snapshot, i), snapshot->tracks[i].name);
    for (int i = 0; i < snapshot->event_count && !writer->out->error; i++) {
        const struct rtt_event *event = &snapshot->events[i];
        if (event->kind == RTT_EVENT_ZONE)
            trace_put_zone(writer, event, edges[i].trim_ps);
        else
            trace_put_level(writer, &snapshot->counters[event->what],
                            trace_row_of(snapshot, event->track),
                            event->start_ns - writer->origin_ns, event->value);
    }
}

static void trace_put_timeline(struct trace_writer *writer, struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = writer->snapshot;
    struct trace_edge *edges =
        rtt_report_alloc(report, (size_t)snapshot->event_count, sizeof *edges);
    int *innermost = rtt_report_alloc(report, (size_t)snapshot->track_count, sizeof *innermost);
    if (edges && innermost) {
        if (!trace_is_exact(writer))
            trace_find_trims(snapshot, edges, innermost);
        trace_put_events(writer, edges);
    }
    free(edges);
    free(innermost);
}

/* Lays each row's children side by side, from its start and no further than its end. */
static void trace_put_sums(struct trace_writer *writer, struct rtt_report *report,
                           const struct rtt_outline *outline)
{
    const rt_timing_snapshot *snapshot = writer->snapshot;
    struct {
        int64_t next_ns, end_ns;
    } *room = rtt_report_alloc(report, RTT_OUTLINE_LEVELS + 1, sizeof *room); /* at each depth */
    if (!room)
        return;
    room[0].end_ns = INT64_MAX;
    for (const struct rtt_outline_row *row = outline->rows; row < outline->rows + outline->count;
         row++) {
        int64_t ns = room[row->depth].next_ns, left_ns = room[row->depth].end_ns - ns;
        int64_t length = row->total_ns < left_ns ? row->total_ns : left_ns;
        room[row->depth + 1].next_ns = ns;
        room[row->depth + 1].end_ns = room[row->depth].next_ns = ns + length;
        if (length == 0)
            continue;
        bool is_folded = row->timer == RT_TIMING_FOLDED;
        trace_begin(writer, 'X', is_folded ? RTT_FOLDED_NAME : snapshot->timers[row->timer].name,
                    trace_main_row(snapshot), ns);
        bool is_exact = ns % TRACE_EXACT_NS == 0 && length % TRACE_EXACT_NS == 0;
        writer->trims_sums |= !is_exact;
        trace_put_duration(writer->out, length, writer->trims_sums ? row->depth + 1 : 0);
        rtt_put_char(writer->out, '}');
    }
    free(room);
}

static void trace_put_note(void *target, const char *note)
{
    struct trace_writer *writer = target;
    trace_begin(writer, 'i', note, trace_main_row(writer->snapshot), 0);
    rtt_put(writer->out, ",\"s\":\"p\",\"cat\":\"note\"}");
}

/* With no timeline, the sums still make a flame graph. */
static void trace_put_stand_in(struct trace_writer *writer, struct rtt_report *report,
                               const struct rtt_notes *notes)
{
    const rt_timing_snapshot *snapshot = writer->snapshot;
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    trace_put_name(writer, "thread_name", trace_main_row(snapshot), "sums, not a timeline");
    rtt_outline_cut(&outline, report->options->depth);
    trace_put_sums(writer, report, &outline);
    for (int i = 0; i < snapshot->counter_count; i++)
        trace_put_level(writer, &snapshot->counters[i], trace_main_row(snapshot), 0,
                        snapshot->counters[i].value);
    trace_put_note(writer, "No timeline was recorded: set RT_TIMING_TIMELINE=on to get one.");
    rtt_note_basis(notes, &outline);
    rtt_outline_free(&outline);
}

/* Single runs of tasks are not recorded, so each combination is one mark with its sums. */
static void trace_put_task(struct trace_writer *writer, const rt_timing_task_stats *task)
{
    trace_begin(writer, 'i', task->function, trace_main_row(writer->snapshot), 0);
    rtt_putf(writer->out, ",\"s\":\"p\",\"cat\":\"task\",\"args\":{\"task\":\"%s\"",
             rtt_class_of_task(task).text);
    if (task->count >= 0)
        rtt_putf(writer->out, ",\"count\":%lld", (long long)task->count);
    if (task->total_ns >= 0)
        rtt_putf(writer->out, ",\"total_ns\":%lld", (long long)task->total_ns);
    rtt_put(writer->out, "}}");
}

static int64_t trace_origin(const rt_timing_snapshot *snapshot)
{
    int64_t origin = snapshot->event_count > 0 ? INT64_MAX : 0;
    for (int i = 0; i < snapshot->event_count; i++) {
        if (snapshot->events[i].start_ns < origin)
            origin = snapshot->events[i].start_ns;
    }
    return rtt_or_zero(origin);
}

void rtt_write_trace(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct trace_writer writer = {report->out, snapshot, trace_origin(snapshot), false, false};
    struct rtt_notes notes = {snapshot, trace_put_note, &writer};

    rtt_put(report->out, "{\"traceEvents\":[");
    if (snapshot->program)
        trace_put_name(&writer, "process_name", trace_main_row(snapshot), snapshot->program);
    if (snapshot->has_timeline)
        trace_put_timeline(&writer, report);
    else
        trace_put_stand_in(&writer, report, &notes);
    for (int i = 0; i < snapshot->task_count; i++)
        trace_put_task(&writer, &snapshot->tasks[i]);
    rtt_note_clock(&notes);
    rtt_note_estimates(&notes);
    rtt_note_problems(&notes);
    rtt_putf(
        report->out,
        "],\n\"displayTimeUnit\":\"ns\",\"otherData\":{\"origin_ns\":%lld,\"dropped\":%lld}}\n",
        (long long)writer.origin_ns, (long long)rtt_or_zero(snapshot->dropped_events));
}
