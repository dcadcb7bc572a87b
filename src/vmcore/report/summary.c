/* "summary": a piece of work in one line, from the roles that the host gave its timers. */
#include "report/notes.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

struct summary_line {
    struct rtt_sink *out;
    const rt_timing_snapshot *snapshot;
    struct rtt_whole whole;
    bool has_parts, has_shares;
};

static void summary_begin_part(struct summary_line *line)
{
    rtt_put(line->out, line->has_parts ? ", " : " (");
    line->has_parts = true;
}

static void summary_put_allocations(struct summary_line *line)
{
    int64_t count = rtt_count_in_role(line->snapshot, RT_TIMING_ROLE_ALLOCATIONS);
    int64_t bytes = rtt_count_in_role(line->snapshot, RT_TIMING_ROLE_BYTES);
    if (count == 0 && bytes == 0)
        return;
    summary_begin_part(line);
    if (count > 0)
        rtt_putf(line->out, "%s allocation%s", rtt_quantity(count).text, rtt_plural(count));
    if (bytes > 0)
        rtt_putf(line->out, count > 0 ? ": %s" : "%s allocated", rtt_size(bytes).text);
}

/* Returns the role's time. With nothing to divide it by, it is given in seconds. */
static int64_t summary_put_role(struct summary_line *line, unsigned role, const char *name)
{
    struct rtt_role_time time = rtt_time_in_role(line->snapshot, role);
    bool is_wall = time.time_ns < 0;
    int64_t ns = is_wall ? time.wall_ns : time.time_ns;
    if (ns == 0)
        return 0;
    summary_begin_part(line);
    if (ns < 0) {
        rtt_putf(line->out, "%s time unknown", name);
    } else if (is_wall || line->whole.ns <= 0) {
        rtt_putf(line->out, "%s seconds of %s %stime", rtt_decimal(ns, RTT_SECOND, 6).text, name,
                 is_wall ? "wall " : "");
    } else {
        rtt_putf(line->out, "%s %s time", rtt_share(ns, line->whole.ns, 2).text, name);
        line->has_shares = true;
    }
    if (time.estimated_ns > 0 && !is_wall)
        rtt_putf(line->out, " %s", rtt_estimate_mark(time.error_ns, ns).text);
    return time.time_ns;
}

static void summary_put_lock_conflicts(struct summary_line *line)
{
    int64_t count = rtt_count_in_role(line->snapshot, RT_TIMING_ROLE_LOCK_CONFLICTS);
    if (count == 0)
        return;
    summary_begin_part(line);
    rtt_putf(line->out, "%lld lock conflict%s", (long long)count, rtt_plural(count));
}

static void summary_put_compilation(struct summary_line *line)
{
    int64_t all = summary_put_role(line, RT_TIMING_ROLE_COMPILATION, "compilation");
    if (all <= 0) {
        summary_put_role(line, RT_TIMING_ROLE_RECOMPILATION, "recompilation");
        return;
    }
    int64_t again = rtt_time_in_role(line->snapshot, RT_TIMING_ROLE_RECOMPILATION).time_ns;
    if (again > 0)
        rtt_putf(line->out, ": %s of which was recompilation",
                 again < all / 100 ? "<1%" : rtt_share(again, all, 0).text);
}

/* The shares' denominator, unless the elapsed time is within 5% of it. */
static void summary_put_whole(struct summary_line *line)
{
    const rt_timing_totals *totals = &line->snapshot->totals;
    int64_t ns = line->whole.ns;
    bool is_wall = rtt_counts_wall_time(line->snapshot);
    if (ns < 0 || (is_wall && !line->has_shares))
        return;
    int64_t gap = rtt_figure_less(ns, totals->elapsed_ns) + rtt_figure_less(totals->elapsed_ns, ns);
    if (!is_wall && totals->elapsed_ns >= 0 && gap <= totals->elapsed_ns / 20)
        return;
    summary_begin_part(line);
    rtt_putf(line->out, "%s%s seconds of %s time", line->has_shares ? "out of " : "",
             rtt_decimal(ns, RTT_SECOND, 6).text, is_wall ? "wall" : "CPU");
    if (totals->threads > 1 && ns == totals->cpu_ns)
        rtt_putf(line->out, " on %lld threads", (long long)totals->threads);
}

void rtt_put_summary_line(struct rtt_sink *out, const rt_timing_snapshot *snapshot)
{
    struct summary_line line = {out, snapshot, rtt_whole_for_roles(snapshot), false, false};
    if (snapshot->totals.elapsed_ns >= 0)
        rtt_putf(out, "%s seconds", rtt_decimal(snapshot->totals.elapsed_ns, RTT_SECOND, 6).text);
    else
        rtt_put(out, "elapsed time unknown");
    if (snapshot->totals.elapsed_ns >= 0 && snapshot->totals.processes > 1)
        rtt_putf(out, " summed over %lld processes", (long long)snapshot->totals.processes);
    summary_put_allocations(&line);
    summary_put_role(&line, RT_TIMING_ROLE_GC, "gc");
    summary_put_lock_conflicts(&line);
    summary_put_compilation(&line);
    summary_put_whole(&line);
    if (line.has_parts)
        rtt_put_char(out, ')');
}

void rtt_write_summary(struct rtt_report *report)
{
    struct rtt_notes notes = rtt_plain_notes(report);
    rtt_put_summary_line(report->out, report->snapshot);
    rtt_put_char(report->out, '\n');
    rtt_note_problems(&notes);
}

struct summary_buffer {
    char *next;
    size_t room; /* not counting the closing zero */
};

static int summary_drain(void *target, const char *bytes, size_t length)
{
    struct summary_buffer *buffer = target;
    size_t part = length < buffer->room ? length : buffer->room;
    memcpy(buffer->next, bytes, part);
    buffer->next += part;
    buffer->room -= part;
    return 0;
}

int rt_timing_summary(const rt_timing_snapshot *snapshot, const char *message, char *buffer,
                      size_t size)
{
    if (buffer && size > 0)
        *buffer = '\0';
    if (!snapshot || (!buffer && size > 0)) {
        errno = EINVAL;
        return -1;
    }
    struct summary_buffer target = {buffer, size > 0 ? size - 1 : 0};
    struct rtt_sink out = {.drain = size > 0 ? summary_drain : NULL, .target = &target};
    if (message && *message) {
        rtt_put_plain(&out, message);
        rtt_put(&out, ": ");
    }
    rtt_put_summary_line(&out, snapshot);
    rtt_sink_flush(&out);
    if (size > 0)
        *target.next = '\0';
    return out.written < INT_MAX ? (int)out.written : INT_MAX;
}
