/* A stack's stopwatches are a list in no order. While one runs its row says since when, so that a
 * snapshot can include the time so far. */
#include "probe/row.h"
#include "probe/stack.h"

static struct rtt_stopwatch *stopwatch_first(const struct rtt_record *record)
{
    return &record->tables->stopwatches[record->first_stopwatch];
}

static struct rtt_stopwatch *stopwatch_end(const struct rtt_record *record)
{
    return &record->tables->stopwatches[record->stopwatch_count];
}

static struct rtt_stopwatch *stopwatch_find(const struct rtt_record *record, int timer)
{
    for (struct rtt_stopwatch *it = stopwatch_first(record); it < stopwatch_end(record); it++)
        if (it->timer == timer)
            return it;
    return NULL;
}

static void stopwatch_run(struct rtt_record *record, struct rtt_row *row, int64_t now_ns, int count)
{
    rtt_turn_version(&row->version);
    RTT_PUT(row->started_ns, now_ns);
    RTT_PUT(row->started_wait_ns, RTT_GET(record->wait_ns));
    RTT_PUT(row->running, true);
    rtt_accumulate(&row->count, count);
    rtt_turn_version(&row->version);
    rtt_bump(&row->stopwatch_runs, count);
}

static void stopwatch_pause(struct rtt_record *record, struct rtt_stopwatch *stopwatch,
                            int64_t now_ns)
{
    struct rtt_row *row = rtt_find_row(record, stopwatch->timer);
    int64_t cpu_ns = now_ns - RTT_GET(row->started_ns);
    int64_t wait_ns = RTT_GET(record->wait_ns) - RTT_GET(row->started_wait_ns);
    rtt_turn_version(&row->version);
    rtt_accumulate(&row->cpu_ns, cpu_ns);
    rtt_accumulate(&row->wall_ns, cpu_ns + wait_ns);
    RTT_PUT(row->running, false);
    rtt_turn_version(&row->version);
    stopwatch->cpu_ns += cpu_ns;
    stopwatch->wait_ns += wait_ns;
}

static void stopwatch_finish(struct rtt_record *record, struct rtt_stopwatch *stopwatch,
                             int64_t now_ns)
{
    if (stopwatch->mode & RTT_MODE_ON) {
        stopwatch_pause(record, stopwatch, now_ns);
        rtt_raise(&rtt_find_row(record, stopwatch->timer)->longest_ns, stopwatch->cpu_ns);
        rtt_note_run(record, stopwatch->timer, stopwatch->cpu_ns,
                     stopwatch->cpu_ns + stopwatch->wait_ns);
    }
    *stopwatch = stopwatch_end(record)[-1];
    record->stopwatch_count--;
}

void rtt_pause_stopwatches(struct rtt_record *record, int64_t now_ns)
{
    for (struct rtt_stopwatch *it = stopwatch_first(record); it < stopwatch_end(record); it++)
        if (it->mode & RTT_MODE_ON)
            stopwatch_pause(record, it, now_ns);
}

void rtt_resume_stopwatches(struct rtt_record *record, int64_t now_ns)
{
    for (struct rtt_stopwatch *it = stopwatch_first(record); it < stopwatch_end(record); it++) {
        struct rtt_row *row = it->mode & RTT_MODE_ON ? rtt_row(record, it->timer) : NULL;
        if (row)
            stopwatch_run(record, row, now_ns, 0);
        else
            it->mode = RTT_MODE_OFF;
    }
}

void rtt_end_stopwatches(struct rtt_record *record, int64_t now_ns)
{
    while (record->stopwatch_count > record->first_stopwatch)
        stopwatch_finish(record, stopwatch_first(record), now_ns);
}

/* One that is not timed is listed all the same, so that its stop is no misuse. */
static void stopwatch_start(struct rtt_record *record, int timer)
{
    if (record->stopwatch_count - record->first_stopwatch == RT_TIMING_MAX_STOPWATCHES) {
        rtt_problem(RTT_TOO_MANY_STOPWATCHES, timer);
        return;
    }
    unsigned mode = rtt_mode(timer);
    struct rtt_row *row = rtt_row_to_feed(record, timer);
    if (!mode)
        return;
    if (row && mode & RTT_MODE_PHASE)
        rtt_check_phase(record, timer);
    *stopwatch_end(record) =
        (struct rtt_stopwatch){.timer = timer, .mode = row ? mode | RTT_MODE_ON : RTT_MODE_OFF};
    record->stopwatch_count++;
    if (row)
        stopwatch_run(record, row, rtt_advance(record), 1);
}

int rt_timing_cond_start(int index)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return 1; /* Its stop then does nothing. */
    bool was_running = stopwatch_find(record, index) != NULL;
    if (!was_running)
        stopwatch_start(record, index);
    rtt_leave(record);
    return was_running;
}

void rt_timing_start(int index)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    if (stopwatch_find(record, index))
        rtt_problem(RTT_DOUBLE_START, index);
    else
        stopwatch_start(record, index);
    rtt_leave(record);
}

void rt_timing_stop(int index)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_stopwatch *stopwatch = stopwatch_find(record, index);
    if (stopwatch)
        stopwatch_finish(record, stopwatch,
                         stopwatch->mode & RTT_MODE_ON ? rtt_advance(record) : 0);
    else
        rtt_problem(rtt_mode(index) ? RTT_STRAY_STOP : RTT_BAD_INDEX, index);
    rtt_leave(record);
}

void rt_timing_cond_stop(int index, int was_running)
{
    if (!was_running)
        rt_timing_stop(index);
}
