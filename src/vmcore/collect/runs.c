/* From the records' worst runs to a snapshot's. */
#include "collect/capture.h"
#include "probe/watch.h"

enum { RUNS_TRIES = 16 };

struct runs_job {
    rt_timing_snapshot *snapshot;
    const struct rtt_timer_set *timers;
    int64_t since_ns;
    int64_t *cells; /* a copy of one run; `amounts` has as much room */
    rt_timing_amount *amounts;
    int64_t room;
    bool has_failed;
};

static bool runs_make_room(struct runs_job *job, int64_t room)
{
    if (job->cells && room <= job->room)
        return true;
    free(job->cells);
    free(job->amounts);
    job->cells = calloc((size_t)room, sizeof *job->cells);
    job->amounts = calloc((size_t)room, sizeof *job->amounts);
    job->has_failed = !job->cells || !job->amounts;
    job->room = job->has_failed ? 0 : room;
    return !job->has_failed;
}

/* A place that is being written has lost its run to a worse one, which has not quite ended. */
static bool runs_copy(struct runs_job *job, const struct rtt_kept_run *kept)
{
    for (int tries = 0; tries < RUNS_TRIES; tries++) {
        int64_t serial = RTT_PEEK(kept->serial);
        const rtt_cell *cells = RTT_PEEK(kept->cells);
        if (!serial || RTT_PEEK(cells[RTT_RUN_START]) < job->since_ns)
            return false;
        int64_t room = RTT_PEEK(cells[RTT_RUN_ROOM]);
        if (!runs_make_room(job, room))
            return false;
        for (int64_t i = 0; i < room; i++)
            job->cells[i] = RTT_PEEK(cells[i]);
        if (RTT_PEEK(kept->serial) == serial)
            return true;
    }
    return false;
}

/* -1, which is RT_TIMING_FOLDED, for a timer that the snapshot lacks. */
static int runs_position(const struct runs_job *job, int64_t index)
{
    int position = rtt_position_in(job->timers, (int)index);
    return position < job->timers->count ? position : -1;
}

static bool runs_add(const struct runs_job *job, int timer)
{
    const int64_t *head = job->cells, *cell = head + RTT_RUN_HEAD;
    int64_t start_ns = rtt_snapshot_start(job->snapshot);
    int path[RTT_RUN_MAX_PATH];
    rt_timing_worst_run run = {.timer = timer,
                               .start_ns = start_ns < 0 || head[RTT_RUN_START] < start_ns
                                               ? RT_TIMING_UNKNOWN
                                               : head[RTT_RUN_START] - start_ns,
                               .cpu_ns = head[RTT_RUN_CPU],
                               .wall_ns = head[RTT_RUN_WALL],
                               .path = path,
                               .parts = job->amounts};
    while (run.path_length < head[RTT_RUN_PATH_LENGTH])
        path[run.path_length++] = runs_position(job, *cell++);
    for (int i = 0; i < head[RTT_RUN_PARTS]; i++, cell += 2)
        if (runs_position(job, cell[0]) >= 0)
            job->amounts[run.part_count++] =
                (rt_timing_amount){runs_position(job, cell[0]), cell[1]};
    rt_timing_amount *gauges = job->amounts + run.part_count;
    for (int i = 0; i < head[RTT_RUN_GAUGES]; i++, cell += 2)
        if (cell[0] < job->snapshot->counter_count)
            gauges[run.gauge_count++] = (rt_timing_amount){(int)cell[0], cell[1]};
    run.gauges = gauges;
    run.thread = *(const char *)cell ? (const char *)cell : NULL;
    cell += head[RTT_RUN_THREAD_CELLS];
    run.subject = head[RTT_RUN_SUBJECT_CELLS] ? (const char *)cell : NULL;
    return rtt_snapshot_add_worst_run(job->snapshot, &run);
}

static void runs_add_record(struct runs_job *job, const struct rtt_record *record)
{
    for (const struct rtt_row *row = RTT_PEEK(record->rows.newest); row; row = row->older) {
        const struct rtt_worst_runs *table = RTT_PEEK(row->worst);
        int timer =
            table && RTT_PEEK(table->era) == rtt_worst_era() ? runs_position(job, row->timer) : -1;
        for (int i = 0; timer >= 0 && i < RTT_KEPT_RUNS && !job->has_failed; i++)
            if (runs_copy(job, &table->runs[i]))
                job->has_failed = !runs_add(job, timer);
    }
}

bool rtt_collect_worst_runs(rt_timing_snapshot *snapshot, const struct rtt_timer_set *timers,
                            const struct rtt_record *only, int64_t since_ns)
{
    if (!rtt_any_is_watched())
        return true;
    struct runs_job job = {.snapshot = snapshot, .timers = timers, .since_ns = since_ns};
    for (const struct rtt_record *record = only ? only : rtt_records(); record;
         record = only ? NULL : record->next)
        runs_add_record(&job, record);
    free(job.cells);
    free(job.amounts);
    return !job.has_failed;
}
