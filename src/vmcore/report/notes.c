#include "report/notes.h"

#include "platform/platform.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum {
    NOTES_MOST_TO_SAMPLE = 12,
    NOTES_HOT_RUNS = 100 /* a zone that ran less often gives too few samples */
};

static void RT_TIMING_PRINTF(2, 3) notes_say(const struct rtt_notes *notes, const char *format, ...)
{
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    notes->put(notes->target, note);
}

static const char *notes_clock_meaning(const rt_timing_snapshot *snapshot)
{
    if (rtt_counts_wall_time(snapshot))
        return "wall time, waiting included";
    return strcmp(snapshot->totals.clock, "thread-cpu") == 0 ? "CPU time, summed over threads"
                                                             : "the process's CPU time";
}

void rtt_note_estimates(const struct rtt_notes *notes)
{
    for (int i = 0; i < notes->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &notes->snapshot->timers[i];
        if (timer->estimated_ns > 0)
            notes_say(notes, "From samples: %.800s %s.", timer->name,
                      rtt_timer_estimate_mark(timer).text);
    }
    for (int i = 0; i < notes->snapshot->task_count; i++) {
        const rt_timing_task_stats *task = &notes->snapshot->tasks[i];
        if (task->estimated_ns > 0)
            notes_say(notes, "From samples: task %.800s%s.", task->function,
                      rtt_task_estimate_mark(task).text);
    }
}

void rtt_note_unknown_times(const struct rtt_notes *notes)
{
    for (int i = 0; i < notes->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &notes->snapshot->timers[i];
        if (rtt_lacks_time(timer))
            notes_say(notes, "%.800s ran %lld time%s, but its time is unknown.", timer->name,
                      (long long)timer->count, rtt_plural(timer->count));
    }
}

static int64_t notes_probe_cost(const rt_timing_snapshot *snapshot)
{
    int64_t probe_ns = 0;
    for (int i = 0; i < snapshot->timer_count; i++)
        probe_ns = rtt_figure_sum(probe_ns, rtt_or_zero(snapshot->timers[i].probe_ns));
    return probe_ns;
}

/* A value for RT_TIMING_SAMPLE. */
struct notes_list {
    char text[400];
    size_t length;
    bool needs_quotes;
};

/* Leaves out a name that a list in single quotes cannot hold, and the "#2" of a second namesake. */
static void notes_list_timer(struct notes_list *list, const char *name)
{
    size_t length = strlen(name);
    if (length > 2 && strcmp(name + length - 2, "#2") == 0)
        length -= 2;
    if (strpbrk(name, ",'") || *name == '+' || *name == '-' ||
        list->length + length + 2 > sizeof list->text)
        return;
    if (list->length > 0)
        list->text[list->length++] = ',';
    for (size_t i = 0; i < length; i++) {
        int c = rtt_ascii_lower(name[i]);
        list->needs_quotes |= !(c >= 'a' && c <= 'z') && !strchr("0123456789._-", c);
        list->text[list->length++] = name[i];
    }
}

static bool notes_is_hot(const rt_timing_timer_stats *timer)
{
    return timer->self_ns > 0 && timer->estimated_ns == 0 && timer->count >= NOTES_HOT_RUNS &&
           timer->probe_ns > 0;
}

/* The timer that ran most often, of those that rank after `previous`; or NULL. */
static const rt_timing_timer_stats *notes_next_hottest(const rt_timing_snapshot *snapshot,
                                                       const rt_timing_timer_stats *previous)
{
    const rt_timing_timer_stats *hottest = NULL;
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[i];
        bool is_after = !previous || timer->count < previous->count ||
                        (timer->count == previous->count && timer > previous);
        if (is_after && notes_is_hot(timer) && (!hottest || timer->count > hottest->count))
            hottest = timer;
    }
    return hottest;
}

/* Only zones are sampled, and none that keep a histogram or have subjects. */
static bool notes_can_sample(const rt_timing_snapshot *snapshot, const rt_timing_timer_stats *timer)
{
    int position = (int)(timer - snapshot->timers);
    bool is_zone = false;
    for (int i = 0; i < snapshot->node_count; i++)
        is_zone |= snapshot->nodes[i].timer == position;
    for (int i = 0; i < snapshot->subject_count; i++)
        is_zone &= snapshot->subjects[i].timer != position;
    return is_zone && !timer->histogram;
}

static bool notes_has_estimates(const rt_timing_snapshot *snapshot)
{
    for (int i = 0; i < snapshot->timer_count; i++)
        if (snapshot->timers[i].estimated_ns > 0)
            return true;
    return false;
}

void rtt_note_timers_to_sample(const struct rtt_notes *notes)
{
    if (RTT_MINIMAL)
        return;
    const rt_timing_snapshot *snapshot = notes->snapshot;
    int64_t probe_ns = notes_probe_cost(snapshot), run_ns = snapshot->totals.cpu_ns;
    int64_t allowed_ns = run_ns / 50, left_ns = probe_ns;
    if (run_ns <= 0 || probe_ns <= allowed_ns)
        return;
    struct notes_list list = {0};
    const rt_timing_timer_stats *timer = NULL, *dearest = NULL;
    for (int i = 0; i < NOTES_MOST_TO_SAMPLE && left_ns > allowed_ns &&
                    (timer = notes_next_hottest(snapshot, timer));
         i++) {
        dearest = !dearest || timer->probe_ns > dearest->probe_ns ? timer : dearest;
        if (!notes_can_sample(snapshot, timer))
            continue;
        notes_list_timer(&list, timer->name);
        /* As much again of its cost is in the zone around it. */
        left_ns = rtt_figure_less(left_ns, rtt_figure_sum(timer->probe_ns, timer->probe_ns));
    }
    struct rtt_number share = rtt_share(probe_ns < run_ns ? probe_ns : run_ns, run_ns, 0);
    if (list.length == 0 && notes_has_estimates(snapshot))
        notes_say(notes, "Probes took about %s of the run, even with sampling.", share.text);
    else if (list.length == 0 && dearest)
        notes_say(notes, "Probes took about %s of the run, %s of it in %.800s.", share.text,
                  rtt_duration(dearest->probe_ns).text, dearest->name);
    if (list.length == 0)
        return;
    /* The value replaces the one that this run had. */
    for (int i = 0; i < snapshot->timer_count; i++)
        if (snapshot->timers[i].estimated_ns > 0 && snapshot->timers[i].self_ns > 0)
            notes_list_timer(&list, snapshot->timers[i].name);
    const char *quote = list.needs_quotes ? "'" : "";
    notes_say(notes, "Probes took about %s of the run. To lower that, set RT_TIMING_SAMPLE=%s%s%s",
              share.text, quote, list.text, quote);
}

void rtt_note_clock(const struct rtt_notes *notes)
{
    const rt_timing_snapshot *snapshot = notes->snapshot;
    const char *source = snapshot->totals.source;
    notes_say(notes, "Clock: %.32s (%s), source: %.64s.", snapshot->totals.clock,
              notes_clock_meaning(snapshot), source && *source ? source : "unknown");
    if (snapshot->clock_step_ns)
        notes_say(notes, "The system's CPU clock is coarse: it moves in steps of %s.",
                  snapshot->clock_step_ns > 0 ? rtt_duration(snapshot->clock_step_ns).text
                                              : "unknown length");

    bool has_sampled_zones = false;
    for (int i = 0; i < snapshot->node_count; i++)
        has_sampled_zones |= snapshot->nodes[i].estimated_ns > 0;
    if (notes_has_estimates(snapshot))
        notes_say(notes, "Some times are estimates from samples, but their counts are exact.");
    if (has_sampled_zones)
        notes_say(notes, "The self time around a sampled zone has that zone's error too.");
    rtt_note_unknown_times(notes);
    int64_t probe_ns = notes_probe_cost(snapshot);
    if (probe_ns > 0 && probe_ns >= snapshot->totals.cpu_ns / 100)
        notes_say(notes, "The probes cost about %s, which is included in the times.",
                  rtt_duration(probe_ns).text);
    rtt_note_timers_to_sample(notes);
    if (snapshot->dropped_events > 0)
        notes_say(notes, "The timeline was full and dropped %lld event%s, but the sums are exact.",
                  (long long)snapshot->dropped_events, rtt_plural(snapshot->dropped_events));
}

void rtt_note_whole(const struct rtt_notes *notes, struct rtt_whole whole)
{
    if (whole.ns > 0)
        notes_say(notes, "Shares are of %s, %s.", rtt_duration(whole.ns).text, whole.name);
}

void rtt_note_basis(const struct rtt_notes *notes, const struct rtt_outline *outline)
{
    static const char *const meanings[] = {
        [RTT_OUTLINE_SELF] = "rows are self times.",
        [RTT_OUTLINE_TABLE] = "rows stand under their totals, and top rows may overlap.",
        [RTT_OUTLINE_WALL] = "rows are wall times under their totals, and top rows may overlap.",
    };
    if (outline->basis != RTT_OUTLINE_CALLS && outline->count > 0)
        notes_say(notes, "There is no call tree: %s", meanings[outline->basis]);
}

void rtt_note_problems(const struct rtt_notes *notes)
{
    for (int i = 0; i < notes->snapshot->problem_count; i++) {
        const rt_timing_problem *problem = &notes->snapshot->problems[i];
        notes_say(notes, "rt-timing: %.64s: %.800s (%s time%s)", problem->kind, problem->message,
                  rtt_figure(problem->count, 1, 0).text, rtt_plural(problem->count));
    }
}

static void notes_put_line(void *out, const char *note)
{
    rtt_put_plain(out, note);
    rtt_put_char(out, '\n');
}

struct rtt_notes rtt_plain_notes(const struct rtt_report *report)
{
    return (struct rtt_notes){report->snapshot, notes_put_line, report->out};
}
