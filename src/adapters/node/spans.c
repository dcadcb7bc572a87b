#include "spans.h"

#include <rt-timing.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Only the owner writes, so it needs no locked instruction. */
#define GET(figure) atomic_load_explicit(&(figure), memory_order_acquire)
#define PUT(figure, value) atomic_store_explicit(&(figure), value, memory_order_release)

static int64_t less(int64_t whole, int64_t part)
{
    return whole > part ? whole - part : 0;
}

void spans_init(struct spans *spans)
{
    spans->open[0].row = ROW_NONE;
}

void spans_forget(struct spans *spans)
{
    spans->is_unread = false;
    spans->depth = 0;
}

void spans_destroy(struct spans *spans)
{
    for (int depth = 1; v8_destroy_event && depth <= MAX_SPANS; depth++)
        v8_destroy_event(&spans->open[depth].event);
    free(spans->modules.calls);
}

/* In Node 18 a scavenge has no span, and that of a full collection ends before the work begins. So
 * there a pause lasts until the thread's next event, which is the mark of its end. */
static bool has_open_ended_pauses(void)
{
    return strncmp(v8_version(), "10.", 3) == 0;
}

static bool is_span(const struct span *span)
{
    char phase = GET(span->event.phase);
    const char *name = GET(span->event.name);
    return name && (phase == V8_SPAN || (phase == V8_BEGIN && has_open_ended_pauses() &&
                                         strcmp(name, OLD_SCAVENGE_EVENT) == 0));
}

/* All that happens in a pause is a part of it. */
static bool is_pause(enum row row)
{
    return row == ROW_SCAVENGE || row == ROW_FULL;
}

/* The names of spans are constants, so their addresses tell them apart. */
static enum row known_row(struct spans *spans, const char *name)
{
    size_t at = (uintptr_t)name * UINT64_C(0x9e3779b97f4a7c15) / (UINT64_MAX / KNOWN_NAMES + 1);
    size_t tries = 0;
    for (; tries < KNOWN_NAMES && spans->known[at].name && spans->known[at].name != name; tries++)
        at = (at + 1) % KNOWN_NAMES;
    if (spans->known[at].name != name) {
        spans->known[at].row = row_of_event(name);
        spans->known[at].name = name;
    }
    return spans->known[at].row;
}

/* Another thread may see the event change, and must leave the known names alone. */
static enum row innermost_row(struct spans *spans, int depth, bool is_owner)
{
    const struct span *span = &spans->open[depth];
    bool is_unread = GET(spans->is_unread);
    enum row outer = GET(span->row), own = ROW_NONE;
    const char *name = GET(span->event.name);
    if (is_unread && name && is_span(span) && !is_pause(outer) && name == GET(span->event.name))
        own = is_owner ? known_row(spans, name) : row_of_event(name);
    return own != ROW_NONE ? own : outer;
}

/* Only the rest is likely to block. */
int64_t spans_now(struct spans *spans)
{
    enum row row = innermost_row(spans, GET(spans->depth), true);
    return rt_timing_now_in(row_timer(row == ROW_NONE ? ROW_APP : row));
}

static void read_newest(struct spans *spans, bool may_allocate)
{
    int depth = GET(spans->depth);
    struct span *span = &spans->open[depth];
    char phase = GET(span->event.phase);
    if (!GET(spans->is_unread) || (!may_allocate && is_span(span)))
        return;
    if (is_span(span))
        PUT(span->row, innermost_row(spans, depth, true));
    else
        PUT(spans->depth, depth - 1);
    PUT(spans->is_unread, false);
    const char *name = GET(span->event.name);
    if (name && phase == V8_ASYNC_BEGIN && may_allocate)
        modules_begin(&spans->modules, name, GET(span->wall_ns));
    else if (name && phase == V8_ASYNC_END)
        modules_end(&spans->modules, name, GET(span->wall_ns));
}

void spans_catch_up(struct spans *spans)
{
    read_newest(spans, false);
}

/* A span in another of the same row is a part of that one's run. */
static void close_innermost(struct spans *spans, int64_t cpu_ns, int64_t wall_ns)
{
    int depth = GET(spans->depth);
    struct span *span = &spans->open[depth], *outer = span - 1;
    enum row row = GET(span->row);
    cpu_ns -= span->cpu_ns;
    wall_ns -= GET(span->wall_ns);
    outer->inner_cpu_ns += cpu_ns;
    outer->inner_wall_ns += wall_ns;
    outer->probe_ns += spans->cost.outside_ns;
    int64_t self_ns = less(cpu_ns, span->inner_cpu_ns);
    span->run_cpu_ns += self_ns;
    span->run_wall_ns += less(wall_ns, span->inner_wall_ns);
    if (row != ROW_NONE && row_has_subjects(row))
        rt_timing_add_subject(row_timer(row), GET(span->event.name), self_ns);

    if (row == GET(outer->row)) {
        outer->run_cpu_ns += span->run_cpu_ns;
        outer->run_wall_ns += span->run_wall_ns;
        outer->probe_ns += span->probe_ns;
    } else {
        row_add(row, span->run_cpu_ns, span->run_wall_ns, 1);
        rt_timing_probe_cost(row_timer(row), span->probe_ns);
        PUT(spans->fed_ns, GET(spans->fed_ns) + span->run_cpu_ns);
    }
    PUT(spans->rest_probe_ns, spans->open[0].probe_ns);
    PUT(spans->depth, depth - 1);
}

static bool is_in_pause(const struct spans *spans)
{
    return is_pause(GET(spans->open[GET(spans->depth)].row));
}

/* A full collection may finish the last one's sweeping between this mark and its own span. */
static bool follows_mark_of_pause(const struct spans *spans)
{
    const struct v8_event *newest = &spans->open[GET(spans->depth)].event;
    return GET(spans->is_unread) && GET(newest->phase) == V8_BEGIN && GET(newest->name) &&
           strcmp(GET(newest->name), "MajorGC") == 0;
}

struct v8_event *spans_begin(struct spans *spans, uint64_t *handle)
{
    bool keeps_start = follows_mark_of_pause(spans);
    read_newest(spans, true);
    if (!keeps_start && is_in_pause(spans) && has_open_ended_pauses())
        close_innermost(spans, spans_now(spans), read_clock(CLOCK_MONOTONIC));
    int depth = GET(spans->depth);
    *handle = depth < MAX_SPANS ? (uint64_t)depth + 1 : 0;
    if (!*handle)
        return NULL;
    struct span *outer = &spans->open[depth], *span = outer + 1;
    PUT(span->event.phase, 0);
    PUT(span->event.name, NULL);
    PUT(span->row, GET(outer->row));
    span->inner_cpu_ns = span->inner_wall_ns = span->run_cpu_ns = span->run_wall_ns = 0;
    span->probe_ns = spans->cost.inside_ns;
    if (!keeps_start) {
        PUT(span->wall_ns, read_clock(CLOCK_MONOTONIC));
        span->cpu_ns = spans_now(spans);
    }
    if (GET(outer->row) == ROW_NONE)
        PUT(spans->held_rest_ns, span->cpu_ns - GET(spans->fed_ns));
    PUT(spans->is_unread, true);
    PUT(spans->depth, depth + 1);
    return &span->event;
}

void spans_end(struct spans *spans, uint64_t handle)
{
    int64_t cpu_ns = spans_now(spans), wall_ns = read_clock(CLOCK_MONOTONIC);
    read_newest(spans, true);
    if (is_in_pause(spans) && has_open_ended_pauses())
        return;
    while (handle > 0 && (uint64_t)GET(spans->depth) >= handle)
        close_innermost(spans, cpu_ns, wall_ns);
    spans->ended++;
}

/* ---- Trials. An event's cost changes with the load on the core, so they go on. ---- */

bool spans_want_trial(const struct spans *spans)
{
    enum { EARLY = 32, EARLY_PERIOD = 8, PERIOD = 256 };
    return spans->ended % (spans->ended < EARLY ? EARLY_PERIOD : PERIOD) == 2 &&
           GET(spans->depth) < MAX_SPANS && !is_in_pause(spans);
}

/* The cheaper of two, since one may have met a page fault or an interrupt. */
void spans_take_trial(struct spans *spans, int64_t whole_ns)
{
    int64_t inside_ns = spans->open[GET(spans->depth) + 1].run_cpu_ns;
    struct event_cost trial = {inside_ns, less(whole_ns, inside_ns)}, last = spans->last_trial;
    spans->cost = whole_ns < last.inside_ns + last.outside_ns ? trial : last;
    spans->last_trial = trial;
}

/* ---- For other threads. A reading that races with the owner is too low, never too high. ---- */

int64_t spans_rest(struct spans *spans, int64_t cpu_ns, bool are_cut_short)
{
    int depth = GET(spans->depth);
    enum row row = innermost_row(spans, depth, false);
    bool is_unnamed = depth > 0 && !GET(spans->open[depth].event.name);
    int64_t held_ns = GET(spans->held_rest_ns), unfed_ns = less(cpu_ns, GET(spans->fed_ns));
    if ((row == ROW_NONE && !is_unnamed) || unfed_ns <= held_ns)
        return unfed_ns;
    if (are_cut_short && row != ROW_NONE) {
        int64_t wall_ns = less(read_clock(CLOCK_MONOTONIC), GET(spans->open[depth].wall_ns));
        row_add(row, unfed_ns - held_ns, wall_ns, 1);
        PUT(spans->fed_ns, cpu_ns - held_ns);
    }
    return held_ns;
}
