#include "report/notes.h"

#include <stdarg.h>
#include <string.h>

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

void rtt_note_clock(const struct rtt_notes *notes)
{
    const rt_timing_snapshot *snapshot = notes->snapshot;
    const char *source = snapshot->totals.source;
    notes_say(notes, "Clock: %.32s (%s), source: %.64s.", snapshot->totals.clock,
              notes_clock_meaning(snapshot), source && *source ? source : "unknown");

    int64_t estimated_ns = 0;
    int64_t probe_ns = 0;
    for (int i = 0; i < snapshot->timer_count; i++) {
        estimated_ns = rtt_figure_sum(estimated_ns, rtt_or_zero(snapshot->timers[i].estimated_ns));
        probe_ns = rtt_figure_sum(probe_ns, rtt_or_zero(snapshot->timers[i].probe_ns));
    }
    if (estimated_ns > 0)
        notes_say(notes, "Some times are estimates from samples, but their counts are exact.");
    if (probe_ns > 0 && probe_ns >= snapshot->totals.cpu_ns / 100)
        notes_say(notes, "The probes cost about %s, which is included in the times.",
                  rtt_duration(probe_ns).text);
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
