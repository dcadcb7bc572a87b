/* A history that has been published never changes, so no snapshot waits for the end of a span. To
 * keep that end cheap, only the newest spans are copied for it. They join the old ones
 * in batches. */
#include "collect/spans.h"

#include "collect/capture.h"
#include "collect/take.h"

#include <errno.h>
#include <stdlib.h>

enum { SPANS_BATCH = 16, SPANS_POLL_NS = 1000000 };

struct rtt_history {
    rt_timing_snapshot *sums;   /* at the end of the last span, with no history; NULL before that */
    rt_timing_snapshot *old;    /* or NULL; later histories share it */
    rt_timing_snapshot *recent; /* with `old`, its first span stands for all of those */
    bool is_last_with_old;
    struct rtt_history *earlier; /* one that a reader may still hold */
};

static struct rtt_history spans_none_yet;
static struct rtt_history *_Atomic spans_history;
static atomic_int spans_readers;
static atomic_bool spans_has_writer;
static int64_t spans_last_due_ns;

void rtt_begin_history(void)
{
    struct rtt_history *none = NULL;
    atomic_compare_exchange_strong(&spans_history, &none, &spans_none_yet);
}

const struct rtt_history *rtt_hold_history(void)
{
    if (!RTT_PEEK(spans_history))
        return NULL;
    atomic_fetch_add(&spans_readers, 1);
    return atomic_load(&spans_history);
}

void rtt_release_history(const struct rtt_history *history)
{
    if (history)
        atomic_fetch_sub(&spans_readers, 1);
}

static bool spans_append(rt_timing_snapshot *to, const rt_timing_snapshot *from, int first)
{
    for (int i = first; i < from->span_count; i++)
        if (!rtt_snapshot_add_span(to, &from->spans[i]))
            return false;
    return true;
}

/* The sums with all their spans, or NULL. */
static rt_timing_snapshot *spans_join(const struct rtt_history *history)
{
    rt_timing_snapshot *all = rtt_snapshot_copy(history->sums);
    if (all && (!history->old || spans_append(all, history->old, 0)) &&
        spans_append(all, history->recent, history->old != NULL) &&
        rtt_snapshot_merge_old_spans(all))
        return all;
    rtt_snapshot_free(all);
    return NULL;
}

bool rtt_add_history(rt_timing_snapshot *snapshot, const struct rtt_history *history)
{
    if (!history)
        return true;
    rt_timing_snapshot *all = history->sums ? spans_join(history) : NULL;
    bool ok = (all || !history->sums) && rtt_snapshot_continue_history(snapshot, all);
    rtt_snapshot_free(all);
    return ok;
}

/* What the next span is to follow: the recent ones, or after a full batch one that stands for all.
 * This sets `next->old`. */
static rt_timing_snapshot *spans_carry_over(struct rtt_history *next,
                                            const struct rtt_history *last)
{
    const rt_timing_snapshot *recent = last->recent;
    int entries = 0;
    for (int i = 0; i < recent->span_count; i++)
        entries += recent->spans[i].timer_count + recent->spans[i].head.counter_count;
    /* So the recent spans, with one more, stay within the bounds, and none joins the first. */
    next->old = last->old;
    if (recent->span_count < SPANS_BATCH &&
        (recent->span_count < RTT_MIN_SPANS ||
         entries + next->sums->timer_count + next->sums->counter_count <= RTT_MAX_SPAN_ENTRIES))
        return rtt_snapshot_copy(recent);
    next->old = spans_join(last);
    rt_timing_snapshot *whole = next->old ? rtt_snapshot_copy(last->sums) : NULL;
    if (whole && rtt_snapshot_continue_history(whole, NULL))
        return whole;
    rtt_snapshot_free(whole);
    return NULL;
}

static void spans_free(struct rtt_history *history)
{
    while (history && history != &spans_none_yet) {
        struct rtt_history *earlier = history->earlier;
        rtt_snapshot_free(history->sums);
        rtt_snapshot_free(history->recent);
        if (history->is_last_with_old)
            rtt_snapshot_free(history->old);
        free(history);
        history = earlier;
    }
}

static void spans_publish(struct rtt_history *next, struct rtt_history *last)
{
    last->is_last_with_old = last->old != next->old;
    next->earlier = last;
    atomic_store(&spans_history, next);
    if (atomic_load(&spans_readers) == 0) {
        next->earlier = NULL;
        spans_free(last);
    }
}

/* A span of no length would be joined to the one before it, which may stand for the old ones. What
 * it holds goes to the next instead. */
static int spans_end(struct rtt_history *last, rt_timing_snapshot *sums)
{
    if (sums && rtt_snapshot_length(sums) <= (last->sums ? rtt_snapshot_length(last->sums) : 0)) {
        rtt_snapshot_free(sums);
        return 0;
    }
    struct rtt_history *next = sums ? calloc(1, sizeof *next) : NULL;
    if (!next) {
        rtt_snapshot_free(sums);
        return ENOMEM;
    }
    next->sums = sums;
    rt_timing_snapshot *before = last->sums ? spans_carry_over(next, last) : NULL;
    next->recent = before || !last->sums ? rtt_snapshot_copy(sums) : NULL;
    bool ok = next->recent && rtt_snapshot_continue_history(next->recent, before);
    rtt_snapshot_free(before);
    if (ok) {
        spans_publish(next, last);
        return 0;
    }
    next->is_last_with_old = next->old != last->old;
    spans_free(next);
    return ENOMEM;
}

/* With every timer, so that positions are the same in all spans. */
static rt_timing_snapshot *spans_take_sums(void)
{
    struct rtt_capture capture;
    if (!rtt_capture_sums(&capture))
        return NULL;
    return rtt_derive(&capture, &(struct rtt_timer_set){0, rtt_timer_count(), NULL}, false);
}

int rt_timing_end_span(void)
{
    rtt_run_callbacks();
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    rtt_begin_history();
    int error = EBUSY;
    if (!atomic_exchange(&spans_has_writer, true)) {
        error = spans_end(RTT_PEEK(spans_history), spans_take_sums());
        RTT_PUT(spans_has_writer, false);
    }
    rtt_restore_signals(&mask);
    return error ? rtt_fail(error) : 0;
}

int64_t rtt_end_span_if_due(int64_t length_ns)
{
    int64_t elapsed_ns = rtt_or_zero(rtt_source_wall_time() - rtt_account_start());
    int64_t due_ns = elapsed_ns - elapsed_ns % length_ns;
    if (due_ns > spans_last_due_ns)
        rt_timing_end_span();
    spans_last_due_ns = due_ns;
    /* An injected clock may run at any speed. */
    return rtt_source.custom ? SPANS_POLL_NS : length_ns - elapsed_ns % length_ns;
}

/* The parent's is not freed, since the child's malloc may not be ready yet. */
void rtt_history_forked(void)
{
    if (RTT_GET(spans_history))
        RTT_PUT(spans_history, &spans_none_yet);
    spans_last_due_ns = 0;
    RTT_PUT(spans_readers, 0);
    RTT_PUT(spans_has_writer, false);
}
