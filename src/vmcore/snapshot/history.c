/* The spans of a snapshot's history. A span's figures are never divided among others, so the spans
 * always add up to the snapshot's sums, and only the resolution in time is ever given up. */
#include "snapshot/store.h"

#include <stdlib.h>
#include <string.h>

/* ---- One span ---- */

void rtt_free_span(struct rtt_span *span)
{
    free((void *)span->timers);
    free((void *)span->head.counters);
}

/* The arrays of a span that a snapshot owns may be written. */
static rt_timing_span_timer *history_timers(struct rtt_span *span)
{
    return (rt_timing_span_timer *)span->timers;
}

static rt_timing_amount *history_counters(struct rtt_span *span)
{
    return (rt_timing_amount *)span->head.counters;
}

/* Gives the span new, empty arrays. After a failure there is nothing to free. */
static bool history_make_room(struct rtt_span *span, int timers, int counters)
{
    span->timers = calloc(timers + 1, sizeof *span->timers);
    span->head.counters = calloc(counters + 1, sizeof *span->head.counters);
    span->timer_count = span->head.counter_count = 0;
    if (span->timers && span->head.counters)
        return true;
    rtt_free_span(span);
    return false;
}

/* Gives back the room that the span did not fill. */
static void history_shrink(struct rtt_span *span)
{
    void *timers = realloc(history_timers(span), (span->timer_count + 1) * sizeof *span->timers);
    void *counters = realloc(history_counters(span),
                             (span->head.counter_count + 1) * sizeof *span->head.counters);
    if (timers)
        span->timers = timers;
    if (counters)
        span->head.counters = counters;
}

/* Both kinds of entry begin with their position. */
static int history_by_position(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

const rt_timing_span_timer *rtt_span_timer(const struct rtt_span *span, int timer)
{
    return bsearch(&timer, span->timers, span->timer_count, sizeof *span->timers,
                   history_by_position);
}

static void history_sort(struct rtt_span *span)
{
    qsort(history_timers(span), span->timer_count, sizeof *span->timers, history_by_position);
    qsort(history_counters(span), span->head.counter_count, sizeof *span->head.counters,
          history_by_position);
}

static bool history_clone(struct rtt_span *copy, const struct rtt_span *span)
{
    *copy = *span;
    if (!history_make_room(copy, span->timer_count, span->head.counter_count))
        return false;
    for (; copy->timer_count < span->timer_count; copy->timer_count++)
        history_timers(copy)[copy->timer_count] = span->timers[copy->timer_count];
    for (int i = 0; i < span->head.counter_count; i++)
        history_counters(copy)[copy->head.counter_count++] = span->head.counters[i];
    return true;
}

static void history_combine(rt_timing_span_timer *to, const rt_timing_span_timer *other,
                            rtt_combiner combine)
{
    to->count = combine(to->count, other->count);
    to->self_ns = combine(to->self_ns, other->self_ns);
    to->total_ns = combine(to->total_ns, other->total_ns);
    to->table_ns = combine(to->table_ns, other->table_ns);
    to->wall_ns = combine(to->wall_ns, other->wall_ns);
    to->estimated_ns = combine(to->estimated_ns, other->estimated_ns);
    to->error_ns = combine(to->error_ns, other->error_ns);
}

static void history_add_timers(struct rtt_span *sum, const struct rtt_span *a,
                               const struct rtt_span *b)
{
    for (int i = 0, j = 0; i < a->timer_count || j < b->timer_count;) {
        bool takes_a =
            j == b->timer_count || (i < a->timer_count && a->timers[i].timer <= b->timers[j].timer);
        rt_timing_span_timer *timer = &history_timers(sum)[sum->timer_count++];
        *timer = takes_a ? a->timers[i++] : b->timers[j++];
        if (j < b->timer_count && b->timers[j].timer == timer->timer)
            history_combine(timer, &b->timers[j++], rtt_figure_sum);
    }
}

static void history_add_counters(struct rtt_span *sum, const rt_timing_span *a,
                                 const rt_timing_span *b, const rt_timing_counter_stats *levels)
{
    for (int i = 0, j = 0; i < a->counter_count || j < b->counter_count;) {
        bool takes_a = j == b->counter_count ||
                       (i < a->counter_count && a->counters[i].position <= b->counters[j].position);
        rt_timing_amount *amount = &history_counters(sum)[sum->head.counter_count++];
        *amount = takes_a ? a->counters[i++] : b->counters[j++];
        if (j == b->counter_count || b->counters[j].position != amount->position)
            continue;
        bool is_level = levels && levels[amount->position].is_gauge;
        amount->value = rtt_value_sum(is_level ? 0 : amount->value, b->counters[j++].value);
    }
}

/* Adds the figures of `other` to the span, whose times stay. `levels` is the snapshot's counters,
 * and then a gauge takes its level from `other`; or NULL while gauges hold their changes. */
static bool history_add(struct rtt_span *span, const struct rtt_span *other,
                        const rt_timing_counter_stats *levels)
{
    struct rtt_span sum = *span;
    if (!history_make_room(&sum, span->timer_count + other->timer_count,
                           span->head.counter_count + other->head.counter_count))
        return false;
    sum.head.cpu_ns = rtt_figure_sum(span->head.cpu_ns, other->head.cpu_ns);
    history_add_timers(&sum, span, other);
    history_add_counters(&sum, &span->head, &other->head, levels);
    history_shrink(&sum);
    rtt_free_span(span);
    *span = sum;
    return true;
}

static int64_t history_length(const struct rtt_span *span)
{
    return span->head.end_ns - span->head.start_ns;
}

/* ---- The list ---- */

/* The snapshot takes the span over, even if this fails. */
static bool history_insert(rt_timing_snapshot *snapshot, int at, struct rtt_span *span)
{
    int last = rtt_store_append(snapshot, RTT_LIST_SPANS, NULL);
    if (last < 0) {
        rtt_free_span(span);
        return false;
    }
    memmove(&snapshot->spans[at + 1], &snapshot->spans[at], (last - at) * sizeof *span);
    snapshot->spans[at] = *span;
    return true;
}

bool rtt_snapshot_add_span(rt_timing_snapshot *snapshot, const struct rtt_span *span)
{
    struct rtt_span copy;
    if (!history_clone(&copy, span))
        return false;
    history_sort(&copy);
    return history_insert(snapshot, snapshot->span_count, &copy);
}

/* Makes one span of the one at `at` and the next. */
static bool history_join(rt_timing_snapshot *snapshot, int at,
                         const rt_timing_counter_stats *levels)
{
    struct rtt_span *span = &snapshot->spans[at];
    if (!history_add(span, span + 1, levels))
        return false;
    span->head.end_ns = span[1].head.end_ns;
    rtt_free_span(span + 1);
    memmove(span + 1, span + 2, (--snapshot->span_count - at - 1) * sizeof *span);
    return true;
}

static bool history_is_too_large(const rt_timing_snapshot *snapshot)
{
    if (snapshot->span_count > RTT_MAX_SPANS)
        return true;
    int64_t entries = 0;
    for (int i = 0; i < snapshot->span_count; i++)
        entries += snapshot->spans[i].timer_count + snapshot->spans[i].head.counter_count;
    return entries > RTT_MAX_SPAN_ENTRIES && snapshot->span_count > RTT_MIN_SPANS;
}

bool rtt_snapshot_merge_old_spans(rt_timing_snapshot *snapshot)
{
    while (history_is_too_large(snapshot)) {
        const struct rtt_span *spans = snapshot->spans;
        int64_t now_ns = spans[snapshot->span_count - 1].head.end_ns;
        /* The pair that is shortest for its age loses least by being joined. */
        int best = 0;
        double best_ratio = -1;
        for (int i = 0; i + 1 < snapshot->span_count; i++) {
            int64_t end_ns = spans[i + 1].head.end_ns;
            double ratio =
                (double)(now_ns - end_ns) / ((double)(end_ns - spans[i].head.start_ns) + 1);
            if (ratio > best_ratio) {
                best = i;
                best_ratio = ratio;
            }
        }
        if (!history_join(snapshot, best, snapshot->counters))
            return false;
    }
    return true;
}

/* ---- The rest: what the spans leave of a snapshot's sums ---- */

static void history_rest_of_timers(struct rtt_span *rest, const rt_timing_snapshot *snapshot)
{
    rt_timing_span_timer *timers = history_timers(rest);
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *all = &snapshot->timers[i];
        timers[i] = (rt_timing_span_timer){i,
                                           all->count,
                                           all->self_ns,
                                           all->total_ns,
                                           all->table_ns,
                                           all->wall_ns,
                                           all->estimated_ns,
                                           rtt_error_of(all)};
    }
    for (int i = 0; i < snapshot->span_count; i++) {
        const struct rtt_span *span = &snapshot->spans[i];
        rest->head.cpu_ns = rtt_figure_less(rest->head.cpu_ns, span->head.cpu_ns);
        for (int j = 0; j < span->timer_count; j++)
            history_combine(&timers[span->timers[j].timer], &span->timers[j], rtt_figure_less);
    }
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_span_timer *left = &timers[i];
        if (left->count > 0 || left->self_ns > 0 || left->total_ns > 0 || left->table_ns > 0 ||
            left->wall_ns > 0 || left->error_ns > 0)
            timers[rest->timer_count++] = *left;
    }
}

static int64_t history_difference(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

/* Takes a span into `values`, which has one amount for each counter of the snapshot. */
static void history_follow_counters(rt_timing_amount *values, const rt_timing_snapshot *snapshot,
                                    const rt_timing_span *span)
{
    for (int i = 0; i < span->counter_count; i++) {
        int counter = span->counters[i].position;
        int64_t before = snapshot->counters[counter].is_gauge ? 0 : values[counter].value;
        values[counter].value = rtt_value_sum(before, span->counters[i].value);
    }
}

/* The rest lists a gauge if its level is not the one that the spans end with. For a rest that comes
 * before the spans, `first_levels` has the gauges' levels instead. */
static void history_rest_of_counters(struct rtt_span *rest, const rt_timing_snapshot *snapshot,
                                     const rt_timing_amount *first_levels)
{
    rt_timing_amount *values = history_counters(rest);
    for (int i = 0; i < snapshot->span_count; i++)
        history_follow_counters(values, snapshot, &snapshot->spans[i].head);
    for (int i = 0; i < snapshot->counter_count; i++) {
        const rt_timing_counter_stats *counter = &snapshot->counters[i];
        int64_t change = history_difference(counter->value, values[i].value);
        int64_t value = counter->is_gauge ? counter->value : change;
        if (counter->is_gauge && first_levels)
            change = value = first_levels[i].value;
        if (change != 0)
            values[rest->head.counter_count++] = (rt_timing_amount){i, value};
    }
}

/* It lasts from the end of the last span to the end of the snapshot. */
static bool history_rest(struct rtt_span *rest, const rt_timing_snapshot *snapshot,
                         const rt_timing_amount *first_levels)
{
    int count = snapshot->span_count;
    int64_t start_ns = count > 0 ? snapshot->spans[count - 1].head.end_ns : 0;
    int64_t end_ns = rtt_snapshot_length(snapshot);
    *rest = (struct rtt_span){.head = {.start_ns = start_ns,
                                       .end_ns = end_ns > start_ns ? end_ns : start_ns,
                                       .cpu_ns = snapshot->totals.cpu_ns}};
    if (!history_make_room(rest, snapshot->timer_count, snapshot->counter_count))
        return false;
    history_rest_of_timers(rest, snapshot);
    history_rest_of_counters(rest, snapshot, first_levels);
    history_shrink(rest);
    return true;
}

/* ---- From one snapshot to another ---- */

/* A timer or counter that `into` lacks is left out. */
static void history_renumber(const struct rtt_transfer *transfer, struct rtt_span *span)
{
    int timer_count = 0, counter_count = 0;
    bool has_moved = false;
    for (int i = 0; i < span->timer_count; i++) {
        rt_timing_span_timer timer = span->timers[i];
        timer.timer = transfer->timers[timer.timer];
        has_moved |= timer.timer != span->timers[i].timer;
        if (timer.timer >= 0)
            history_timers(span)[timer_count++] = timer;
    }
    for (int i = 0; i < span->head.counter_count; i++) {
        rt_timing_amount amount = span->head.counters[i];
        amount.position = rtt_counter_in(transfer->into, transfer->from, amount.position);
        has_moved |= amount.position != span->head.counters[i].position;
        if (amount.position >= 0)
            history_counters(span)[counter_count++] = amount;
    }
    span->timer_count = timer_count;
    span->head.counter_count = counter_count;
    span->head.start_ns = rtt_value_sum(span->head.start_ns, transfer->shift_ns);
    span->head.end_ns = rtt_value_sum(span->head.end_ns, transfer->shift_ns);
    if (has_moved)
        history_sort(span);
}

static bool history_move(rt_timing_snapshot *into, rt_timing_snapshot *from)
{
    int *timers = rtt_snapshot_match_timers(from, into);
    if (!timers)
        return false;
    const struct rtt_transfer transfer = {into, from, timers, 0};
    for (int i = 0; i < from->span_count; i++)
        history_renumber(&transfer, &from->spans[i]);
    free(timers);
    free(into->spans);
    struct rtt_taken_list taken = rtt_store_take_list(from, RTT_LIST_SPANS);
    into->spans = taken.entries;
    into->span_count = taken.count;
    into->store->lists[RTT_LIST_SPANS] = taken.index;
    return true;
}

bool rtt_snapshot_continue_history(rt_timing_snapshot *later, rt_timing_snapshot *earlier)
{
    struct rtt_span rest;
    if ((earlier && !history_move(later, earlier)) || !history_rest(&rest, later, NULL) ||
        !history_insert(later, later->span_count, &rest))
        return false;
    if (later->span_count > 1 && history_length(&rest) == 0)
        return history_join(later, later->span_count - 2, later->counters);
    return rtt_snapshot_merge_old_spans(later);
}

/* Stands for what is left of the span that a subtraction cut. */
static bool history_add_first(rt_timing_snapshot *snapshot, const rt_timing_amount *levels)
{
    struct rtt_span first;
    if (!history_rest(&first, snapshot, levels))
        return false;
    first.head.start_ns = 0;
    if (snapshot->span_count > 0)
        first.head.end_ns = snapshot->spans[0].head.start_ns;
    if (!history_insert(snapshot, 0, &first))
        return false;
    return snapshot->span_count == 1 || history_length(&first) > 0 ||
           history_join(snapshot, 0, snapshot->counters);
}

static bool history_copy(const struct rtt_transfer *transfer, bool is_cut)
{
    const rt_timing_snapshot *from = transfer->from;
    rt_timing_amount *levels = calloc(from->counter_count + 1, sizeof *levels);
    bool ok = levels != NULL;
    for (int i = 0; ok && i < from->span_count; i++) {
        struct rtt_span copy;
        if (transfer->shift_ns < -from->spans[i].head.start_ns) {
            history_follow_counters(levels, from, &from->spans[i].head);
        } else if ((ok = history_clone(&copy, &from->spans[i]))) {
            history_renumber(transfer, &copy);
            ok = history_insert(transfer->into, transfer->into->span_count, &copy);
        }
    }
    ok = ok && (!is_cut || history_add_first(transfer->into, levels));
    free(levels);
    return ok;
}

bool rtt_copy_history(const struct rtt_transfer *transfer)
{
    return history_copy(transfer, false);
}

bool rtt_cut_history(const struct rtt_transfer *transfer)
{
    return history_copy(transfer, true);
}

/* ---- Merging two histories, whose spans need not line up ---- */

/* Levels of two processes cannot be added span by span, but their changes can. These turn a span's
 * gauges from one form to the other; `levels` follows each gauge from span to span. */
static void history_levels_to_changes(struct rtt_span *span, const rt_timing_snapshot *snapshot,
                                      int64_t *levels)
{
    rt_timing_amount *amount = history_counters(span);
    for (int i = 0; i < span->head.counter_count; i++, amount++) {
        if (!snapshot->counters[amount->position].is_gauge)
            continue;
        int64_t level = amount->value;
        amount->value = history_difference(level, levels[amount->position]);
        levels[amount->position] = level;
    }
}

static void history_changes_to_levels(struct rtt_span *span, const rt_timing_snapshot *snapshot,
                                      int64_t *levels)
{
    rt_timing_amount *amount = history_counters(span);
    for (int i = 0; i < span->head.counter_count; i++, amount++)
        if (snapshot->counters[amount->position].is_gauge)
            amount->value = levels[amount->position] =
                rtt_value_sum(levels[amount->position], amount->value);
}

static bool history_insert_empty(rt_timing_snapshot *snapshot, int at, int64_t start_ns,
                                 int64_t end_ns)
{
    struct rtt_span empty = {.head = {.start_ns = start_ns, .end_ns = end_ns}};
    return history_make_room(&empty, 0, 0) && history_insert(snapshot, at, &empty);
}

/* Fills the gaps that the history has within `span`, and returns the position of the span that then
 * holds its middle, or -1. */
static int history_cover(rt_timing_snapshot *snapshot, const rt_timing_span *span)
{
    int64_t middle_ns = span->start_ns + (span->end_ns - span->start_ns) / 2;
    int at = 0, middle = -1;
    while (at < snapshot->span_count && snapshot->spans[at].head.end_ns <= span->start_ns)
        at++;
    for (int64_t covered_ns = span->start_ns; middle < 0 || covered_ns < span->end_ns; at++) {
        int64_t next_ns = at < snapshot->span_count ? snapshot->spans[at].head.start_ns : INT64_MAX;
        if ((at == snapshot->span_count || next_ns > covered_ns) &&
            !history_insert_empty(snapshot, at, covered_ns,
                                  next_ns < span->end_ns ? next_ns : span->end_ns))
            return -1;
        if (snapshot->spans[at].head.start_ns <= middle_ns)
            middle = at;
        covered_ns = snapshot->spans[at].head.end_ns;
    }
    return middle;
}

/* A span goes whole into the one that holds its middle. That one first takes in neighbours until it
 * is about as long, or an hour's work could be drawn as one second's. No edge ever moves, so errors
 * in time do not build up over many merges. */
static bool history_place(rt_timing_snapshot *snapshot, const struct rtt_span *span)
{
    int at = history_cover(snapshot, &span->head);
    int64_t least_ns = history_length(span) - history_length(span) / 4;
    while (at >= 0 && history_length(&snapshot->spans[at]) < least_ns) {
        const rt_timing_span *target = &snapshot->spans[at].head;
        if (target->start_ns - span->head.start_ns > span->head.end_ns - target->end_ns)
            at--;
        if (!history_join(snapshot, at, NULL))
            return false;
    }
    return at >= 0 && history_add(&snapshot->spans[at], span, NULL);
}

static bool history_place_all(const struct rtt_transfer *transfer, int64_t *levels)
{
    const rt_timing_snapshot *from = transfer->from;
    for (int i = 0; i == 0 || i < from->span_count; i++) {
        struct rtt_span span;
        if (!(from->span_count > 0 ? history_clone(&span, &from->spans[i])
                                   : history_rest(&span, from, NULL)))
            return false;
        history_renumber(transfer, &span);
        history_levels_to_changes(&span, transfer->into, levels);
        bool ok = history_place(transfer->into, &span);
        rtt_free_span(&span);
        if (!ok)
            return false;
    }
    return true;
}

bool rtt_merge_history(const struct rtt_transfer *transfer)
{
    rt_timing_snapshot *into = transfer->into;
    size_t count = into->counter_count;
    int64_t *levels = calloc(3 * count + 1, sizeof *levels); /* of `into`, `from` and the sum */
    if (!levels)
        return false;
    for (int i = 0; i < into->span_count; i++)
        history_levels_to_changes(&into->spans[i], into, levels);
    bool ok = history_place_all(transfer, levels + count);
    for (int i = 0; i < into->span_count; i++)
        history_changes_to_levels(&into->spans[i], into, levels + 2 * count);
    free(levels);
    return ok && rtt_snapshot_merge_old_spans(into);
}
