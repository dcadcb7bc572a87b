/* A stack's stopwatches are a list of frames in no order. While one runs, so does its
 * row's meter. */
#include "probe/gate.h"
#include "probe/watch.h"

/* The link to the timer's stopwatch, or the one at the end of the list. */
static struct rtt_frame **stopwatch_find(const struct rtt_record *record, int timer, int *before)
{
    struct rtt_frame **link = &rtt_running_stack(record)->stopwatches;
    for (*before = 0; *link && rtt_frame_timer(*link) != timer; link = &(*link)->below)
        ++*before;
    return link;
}

void rtt_end_stopwatch(struct rtt_record *record, struct rtt_frame **link)
{
    struct rtt_frame *stopwatch = *link;
    *link = stopwatch->below;
    RTT_IN_ORDER();
    if (rtt_frame_is_timed(stopwatch)) {
        struct rtt_row *row = rtt_find_row(&record->rows, rtt_frame_timer(stopwatch));
        int64_t run_ns = RTT_GET(record->clock.last_ns) - stopwatch->start_ns;
        rtt_weigh_meter(record, RTT_GET(row->stopwatch), -1);
        rtt_raise(&row->longest_ns, run_ns);
        rtt_count_run(record, row->timer, run_ns,
                      run_ns + RTT_GET(record->account.wait_ns) - stopwatch->start_wait_ns);
        if (stopwatch->tag & RTT_FRAME_WATCHED)
            rtt_offer_stopwatch(record, stopwatch);
    }
    stopwatch->above = record->stacks.spare;
    RTT_IN_ORDER();
    record->stacks.spare = stopwatch;
}

/* One that is not timed is listed all the same, so that its stop is no misuse. */
static void stopwatch_add(struct rtt_record *record, struct rtt_frame **end, int timer,
                          const void *caller)
{
    unsigned mode = rtt_mode(timer);
    struct rtt_row *row = rtt_row_to_feed(record, timer);
    struct rtt_frame *stopwatch = mode ? rtt_take_frame(record) : NULL;
    if (!stopwatch)
        return;
    bool is_timed = row && rtt_need_meter(record, &row->stopwatch);
    stopwatch->tag = (uint32_t)timer | (!is_timed               ? RTT_FRAME_UNTIMED
                                        : mode & RTT_MODE_PHASE ? RTT_FRAME_PHASE
                                                                : 0);
    stopwatch->below = NULL;
    if (stopwatch->tag & RTT_FRAME_PHASE)
        rtt_check_phase(record, timer);
    if (is_timed && mode & RTT_MODE_HISTOGRAM && rtt_is_watched(timer) &&
        rtt_begin_split(record, stopwatch, NULL))
        stopwatch->tag |= RTT_FRAME_WATCHED;
    if (is_timed) {
        stopwatch->start_ns = rtt_advance_at(record, caller, true);
        stopwatch->start_wait_ns = RTT_GET(record->account.wait_ns);
        if (stopwatch->tag & RTT_FRAME_WATCHED)
            rtt_keep_run_start(record, stopwatch);
        rtt_bump(&row->stopwatch_runs, 1);
        rtt_weigh_meter(record, RTT_GET(row->stopwatch), 1);
    }
    RTT_IN_ORDER();
    *end = stopwatch;
}

/* Returns whether it was running, as it seems to be for a probe that is dropped. */
RTT_INLINE bool stopwatch_start(int timer, bool may_be_running, const void *caller)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return true;
    int before;
    struct rtt_frame **link = stopwatch_find(record, timer, &before);
    bool was_running = *link != NULL;
    if (!was_running && before < RT_TIMING_MAX_STOPWATCHES)
        stopwatch_add(record, link, timer, caller);
    else if (!was_running || !may_be_running)
        rtt_problem(was_running ? RTT_DOUBLE_START : RTT_TOO_MANY_STOPWATCHES, timer);
    rtt_leave(record);
    return was_running;
}

RTT_INLINE void stopwatch_stop(int timer, const void *caller)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    int before;
    struct rtt_frame **link = stopwatch_find(record, timer, &before);
    if (*link && rtt_frame_is_timed(*link))
        rtt_advance_at(record, caller, true);
    if (*link)
        rtt_end_stopwatch(record, link);
    else
        rtt_problem(rtt_mode(timer) ? RTT_STRAY_STOP : RTT_BAD_INDEX, timer);
    rtt_leave(record);
}

void rt_timing_start(int index)
{
    stopwatch_start(index, false, RTT_CALLER());
}

int rt_timing_cond_start(int index)
{
    return stopwatch_start(index, true, RTT_CALLER());
}

void rt_timing_stop(int index)
{
    stopwatch_stop(index, RTT_CALLER());
}

void rt_timing_cond_stop(int index, int was_running)
{
    if (!was_running)
        stopwatch_stop(index, RTT_CALLER());
}
