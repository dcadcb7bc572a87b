#include "probe/problem.h"

#include "base/cell.h"

#include <stdlib.h>
#include <string.h>

enum problem_detail { DETAIL_NONE, DETAIL_NUMBER, DETAIL_TIMER, DETAIL_ERRNO };

/* The two share one pointer, which with its relocation takes as much room as a message. */
#define PROBLEM_TEXTS(kind, message) kind "\0" message

static const struct {
    const char *kind;
    enum problem_detail detail;
} problem_texts[RTT_PROBLEM_KINDS] = {
    [RTT_BAD_INDEX] = {PROBLEM_TEXTS("bad-index", "bad index, which no timer has"), DETAIL_NUMBER},
    [RTT_BAD_COUNTER] = {PROBLEM_TEXTS("bad-counter", "bad index for that kind of counter"),
                         DETAIL_NUMBER},
    [RTT_BAD_ARGUMENT] = {PROBLEM_TEXTS("bad-argument", "a probe got a null or negative argument"),
                          DETAIL_NONE},
    [RTT_BAD_INTERVAL] = {PROBLEM_TEXTS("negative-interval", "negative or impossible interval"),
                          DETAIL_TIMER},
    [RTT_STRAY_POP] = {PROBLEM_TEXTS("stray-pop", "pop of a zone that is not open"), DETAIL_TIMER},
    [RTT_MISMATCHED_POP] = {PROBLEM_TEXTS("mismatched-pop",
                                          "pop of a zone that is not the innermost"),
                            DETAIL_TIMER},
    [RTT_NO_ZONE] = {PROBLEM_TEXTS("no-zone", "next, text or subject with no zone open"),
                     DETAIL_NONE},
    [RTT_TOO_DEEP] = {PROBLEM_TEXTS("too-deep", "zone past the stack's depth limit, not timed"),
                      DETAIL_TIMER},
    [RTT_STRAY_STOP] = {PROBLEM_TEXTS("stray-stop", "stop without a start"), DETAIL_TIMER},
    [RTT_DOUBLE_START] = {PROBLEM_TEXTS("double-start", "start of a stopwatch that is running"),
                          DETAIL_TIMER},
    [RTT_TOO_MANY_STOPWATCHES] = {PROBLEM_TEXTS("too-many-stopwatches",
                                                "stopwatch past the limit, not timed"),
                                  DETAIL_TIMER},
    [RTT_TOO_MUCH_TEXT] = {PROBLEM_TEXTS("too-much-text",
                                         "text or subject past the limit, left out"),
                           DETAIL_TIMER},
    [RTT_FIBER_IN_USE] = {PROBLEM_TEXTS("fiber-in-use",
                                        "switch to, or free of, a fiber that another thread runs"),
                          DETAIL_NONE},
    [RTT_PHASE_OVERLAP] = {PROBLEM_TEXTS("phase-overlap",
                                         "phases overlap: one began inside another"),
                           DETAIL_TIMER},
    [RTT_PROBE_DROPPED] = {PROBLEM_TEXTS("probe-dropped",
                                         "probe dropped: it interrupted another on its thread"),
                           DETAIL_NONE},
    [RTT_NO_MEMORY] = {PROBLEM_TEXTS("no-memory", "out of memory: a probe was not recorded"),
                       DETAIL_NONE},
    [RTT_CLOCK_FAILED] = {PROBLEM_TEXTS("clock-failed", "the clock failed, and time stood still"),
                          DETAIL_NONE},
    [RTT_STRAY_SCOPE] = {PROBLEM_TEXTS(
                             "stray-scope",
                             "end of a scope whose zone is not open here, as after a goto past "
                             "RT_TIMING_ZONE, or in a coroutine with no fiber"),
                         DETAIL_NONE},
    [RTT_SCOPE_OUT_OF_TURN] = {PROBLEM_TEXTS(
                                   "scope-out-of-turn",
                                   "a zone ended out of turn, in a coroutine with no fiber"),
                               DETAIL_TIMER},
    [RTT_CLOCK_WENT_BACK] = {PROBLEM_TEXTS("clock-stepped-back",
                                           "the clock stepped back, and timing went on from there"),
                             DETAIL_NONE},
    [RTT_THREAD_END_MISSED] =
        {PROBLEM_TEXTS("thread-end-missed",
                       "a thread ended unseen, so its time after its last probe is missing"),
         DETAIL_NONE},
    [RTT_CALLBACKS_SKIPPED] =
        {PROBLEM_TEXTS("callbacks-skipped",
                       "the on_snapshot callbacks were in use, so their figures may be old"),
         DETAIL_NONE},
    [RTT_WRITE_FAILED] = {PROBLEM_TEXTS("write-failed", "a report could not be written"),
                          DETAIL_ERRNO},
    [RTT_NOT_BUILT] = {PROBLEM_TEXTS("not-built", "a probe that this build lacks"), DETAIL_NONE},
};

static struct {
    rtt_cell count;
    rtt_cell first; /* the first detail, plus PROBLEM_SEEN */
} problem_seen[RTT_PROBLEM_KINDS];

static const int64_t PROBLEM_SEEN = (int64_t)1 << 40;

static atomic_bool problem_strict;

static void problem_describe(enum rtt_problem_kind kind, int detail, char *text, size_t size)
{
    const char *message = strchr(problem_texts[kind].kind, '\0') + 1, *name = NULL;
    if (problem_texts[kind].detail == DETAIL_TIMER)
        name = rt_timing_timer_name(detail);
    else if (problem_texts[kind].detail == DETAIL_ERRNO)
        name = strerror(detail);
    if (name)
        snprintf(text, size, "%s: %s", message, name);
    else if (problem_texts[kind].detail != DETAIL_NONE)
        snprintf(text, size, "%s: %d", message, detail);
    else
        snprintf(text, size, "%s", message);
}

static bool problem_is_nobodys_fault(enum rtt_problem_kind kind)
{
    return kind == RTT_PROBE_DROPPED || kind >= RTT_CLOCK_WENT_BACK;
}

void rtt_problem(enum rtt_problem_kind kind, int detail)
{
    int64_t unseen = 0;
    atomic_compare_exchange_strong(&problem_seen[kind].first, &unseen, PROBLEM_SEEN + detail);
    atomic_fetch_add(&problem_seen[kind].count, 1);
    if (RTT_GET(problem_strict) && !problem_is_nobodys_fault(kind)) {
        char text[512];
        problem_describe(kind, detail, text, sizeof text);
        rtt_warn("strict mode: %s", text);
        abort();
    }
}

void rt_timing_strict(int on)
{
    RTT_PUT(problem_strict, on != 0);
}

int64_t rtt_problem_count(enum rtt_problem_kind kind)
{
    return RTT_PEEK(problem_seen[kind].count);
}

const char *rtt_describe_problem(enum rtt_problem_kind kind, char *text, size_t size)
{
    problem_describe(kind, (int)(RTT_PEEK(problem_seen[kind].first) - PROBLEM_SEEN), text, size);
    return problem_texts[kind].kind;
}

void rtt_problems_clear(void)
{
    for (int kind = 0; kind < RTT_PROBLEM_KINDS; kind++) {
        RTT_PUT(problem_seen[kind].count, 0);
        RTT_PUT(problem_seen[kind].first, 0);
    }
}
