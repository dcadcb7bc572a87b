#include "probe/watch.h"

#include "probe/subject.h"

atomic_bool rtt_has_watched_timers;

static atomic_uint watch_era;
static rtt_cell watch_since_ns = INT64_MIN;

/* A run on its way into the table. */
struct watch_run {
    int timer;
    int64_t start_ns, cpu_ns, wall_ns;
    const struct rtt_frame *around; /* the innermost frame that holds all of it */
    const struct rtt_open_run *split;
    const struct rtt_open_subject *subject;
};

void rtt_forget_worst_runs(int64_t since_ns)
{
    RTT_PUT(watch_since_ns, since_ns);
    atomic_fetch_add(&watch_era, 1);
}

unsigned rtt_worst_era(void)
{
    return RTT_PEEK(watch_era);
}

/* In a snapshot's order. Of two equal runs, the earlier stays. */
static bool watch_exceeds(const struct rtt_worst_runs *table, int64_t cpu_ns, int64_t wall_ns,
                          const struct rtt_kept_run *kept)
{
    if (!RTT_GET(kept->serial))
        return true;
    const rtt_cell *cells = RTT_GET(kept->cells);
    int64_t kept_cpu_ns = RTT_GET(cells[RTT_RUN_CPU]), kept_wall_ns = RTT_GET(cells[RTT_RUN_WALL]);
    bool wall_decides = table->by_wall ? wall_ns != kept_wall_ns : cpu_ns == kept_cpu_ns;
    return wall_decides ? wall_ns > kept_wall_ns : cpu_ns > kept_cpu_ns;
}

static int watch_find_least(const struct rtt_worst_runs *table)
{
    const struct rtt_kept_run *least = table->runs;
    for (const struct rtt_kept_run *it = least; it < table->runs + RTT_KEPT_RUNS; it++) {
        if (!RTT_GET(it->serial))
            return (int)(it - table->runs);
        const rtt_cell *a = RTT_GET(least->cells), *b = RTT_GET(it->cells);
        if (watch_exceeds(table, RTT_GET(a[RTT_RUN_CPU]), RTT_GET(a[RTT_RUN_WALL]), it) ||
            (!watch_exceeds(table, RTT_GET(b[RTT_RUN_CPU]), RTT_GET(b[RTT_RUN_WALL]), least) &&
             RTT_GET(it->serial) > RTT_GET(least->serial)))
            least = it;
    }
    return (int)(least - table->runs);
}

/* The timer's table if the run belongs in it, in the place of the least; or NULL. */
static struct rtt_worst_runs *watch_table_for(struct rtt_record *record,
                                              const struct watch_run *run)
{
    struct rtt_row *row = rtt_row(record, run->timer);
    if (row && !RTT_GET(row->worst))
        RTT_PUT(row->worst, rtt_record_alloc(record, sizeof(struct rtt_worst_runs)));
    struct rtt_worst_runs *table = row ? RTT_GET(row->worst) : NULL;
    if (!table)
        return NULL;
    unsigned era = rtt_worst_era();
    bool by_wall = RTT_GET(rtt_timer(run->timer)->options) & RT_TIMING_WALL_HISTOGRAM;
    if (RTT_UNLIKELY(era != RTT_GET(table->era) || by_wall != table->by_wall)) {
        table->least = -1;
        for (int i = 0; i < RTT_KEPT_RUNS && era != RTT_GET(table->era); i++)
            RTT_PUT(table->runs[i].serial, 0);
        RTT_PUT(table->era, era);
        table->by_wall = by_wall;
    }
    if (RTT_UNLIKELY(table->least < 0))
        table->least = watch_find_least(table);
    return watch_exceeds(table, run->cpu_ns, run->wall_ns, &table->runs[table->least]) ? table
                                                                                       : NULL;
}

/* Sampled zones are on the path even in the runs that they skip. */
static bool watch_is_on_path(const struct rtt_frame *frame)
{
    return rtt_frame_is_timed(frame) || frame->node != frame->below->node;
}

static int watch_depth(const struct watch_run *run)
{
    int depth = 1;
    for (const struct rtt_frame *frame = run->around; frame->below; frame = frame->below)
        depth += watch_is_on_path(frame);
    return depth;
}

/* A path that is too long loses its middle. */
static void watch_put_path(rtt_cell *path, int length, int depth, const struct watch_run *run)
{
    int middle = RTT_RUN_MAX_PATH / 2, at = length - 1, excess = depth - length;
    RTT_PUT(path[at], run->timer);
    for (const struct rtt_frame *frame = run->around; frame->below; frame = frame->below) {
        if (!watch_is_on_path(frame) || (at == middle && excess-- > 0))
            continue;
        at--;
        RTT_PUT(path[at],
                at == middle && depth > length ? RT_TIMING_FOLDED : rtt_frame_timer(frame));
    }
}

static int watch_count_gauges(void)
{
    int count = 0;
    int64_t level;
    for (int gauge = -1;
         count < RTT_RUN_MAX_GAUGES && (gauge = rtt_next_gauge(gauge, &level)) >= 0;)
        count++;
    return count;
}

static void watch_put_lists(rtt_cell *cell, const int64_t *head, const struct rtt_record *record,
                            const struct watch_run *run)
{
    const struct rtt_part *part = run->split ? run->split->parts : NULL;
    for (int i = 0; part && i < head[RTT_RUN_PARTS]; i++, part = part->next, cell += 2) {
        RTT_PUT(cell[0], part->timer);
        RTT_PUT(cell[1], part->ns);
    }
    for (int i = 0, gauge = -1; i < head[RTT_RUN_GAUGES]; i++, cell += 2) {
        int64_t level = 0;
        gauge = rtt_next_gauge(gauge, &level);
        RTT_PUT(cell[0], gauge);
        RTT_PUT(cell[1], level);
    }
    for (int i = 0; i < head[RTT_RUN_THREAD_CELLS]; i++, cell++)
        RTT_PUT(*cell, RTT_GET(record->owner.name[i]));
    if (run->subject)
        rtt_put_text(cell, RTT_SUBJECT_KEY_CELLS, run->subject->key, run->subject->length);
}

/* Room at least doubles when it grows, so what is left behind is less than what is in use. */
static rtt_cell *watch_make_room(struct rtt_record *record, const struct rtt_kept_run *kept,
                                 int64_t needed)
{
    rtt_cell *cells = RTT_GET(kept->cells);
    int64_t room = cells ? RTT_GET(cells[RTT_RUN_ROOM]) : 0;
    if (needed <= room)
        return cells;
    room = needed > 2 * room ? needed : 2 * room;
    cells = rtt_record_alloc(record, (size_t)room * sizeof *cells);
    if (cells)
        RTT_PUT(cells[RTT_RUN_ROOM], room);
    return cells;
}

static RTT_NOINLINE void watch_keep(struct rtt_record *record, struct rtt_worst_runs *table,
                                    const struct watch_run *run)
{
    if (run->start_ns < RTT_PEEK(watch_since_ns))
        return;
    int depth = watch_depth(run), length = depth < RTT_RUN_MAX_PATH ? depth : RTT_RUN_MAX_PATH;
    const int64_t head[RTT_RUN_HEAD] = {
        [RTT_RUN_START] = run->start_ns,
        [RTT_RUN_CPU] = run->cpu_ns,
        [RTT_RUN_WALL] = run->wall_ns,
        [RTT_RUN_PATH_LENGTH] = length,
        [RTT_RUN_PARTS] = run->split && !run->split->lacks_parts ? run->split->part_count : 0,
        [RTT_RUN_GAUGES] = watch_count_gauges(),
        [RTT_RUN_THREAD_CELLS] = RTT_NAME_CELLS,
        [RTT_RUN_SUBJECT_CELLS] = run->subject ? (int64_t)run->subject->length / 8 + 1 : 0};
    struct rtt_kept_run *kept = &table->runs[table->least];
    rtt_cell *cells =
        watch_make_room(record, kept,
                        RTT_RUN_HEAD + length + 2 * (head[RTT_RUN_PARTS] + head[RTT_RUN_GAUGES]) +
                            RTT_NAME_CELLS + head[RTT_RUN_SUBJECT_CELLS]);
    if (!cells)
        return;
    table->least = -1;
    RTT_PUT(kept->serial, 0);
    RTT_PUT(kept->cells, cells);
    for (int i = RTT_RUN_START; i < RTT_RUN_HEAD; i++)
        RTT_PUT(cells[i], head[i]);
    watch_put_path(cells + RTT_RUN_HEAD, length, depth, run);
    watch_put_lists(cells + RTT_RUN_HEAD + length, head, record, run);
    table->last_serial++;
    RTT_PUT(kept->serial, table->last_serial);
}

void rtt_keep_run_start(const struct rtt_record *record, const struct rtt_frame *frame)
{
    frame->subject->run.began_ns = rtt_last_wall_time(record);
}

static struct watch_run watch_run_of(const struct rtt_record *record, const struct rtt_frame *frame)
{
    int64_t cpu_ns = RTT_GET(record->clock.last_ns) - frame->start_ns;
    return (struct watch_run){.timer = rtt_frame_timer(frame),
                              .start_ns = frame->subject->run.began_ns,
                              .cpu_ns = cpu_ns,
                              .wall_ns =
                                  cpu_ns + RTT_GET(record->account.wait_ns) - frame->start_wait_ns};
}

void rtt_offer_zone(struct rtt_record *record, const struct rtt_frame *frame, uint64_t flags)
{
    struct watch_run run = watch_run_of(record, frame);
    struct rtt_worst_runs *table = watch_table_for(record, &run);
    if (RTT_LIKELY(!table))
        return;
    rtt_finish_split(record, frame, run.cpu_ns);
    run.around = frame->below;
    run.split = &frame->subject->run;
    run.subject = flags & RTT_FRAME_SUBJECT ? frame->subject : NULL;
    watch_keep(record, table, &run);
}

/* The innermost frame that was open already at that CPU time, as far as the timed ones tell. */
static const struct rtt_frame *watch_open_since(const struct rtt_record *record, int64_t from_ns)
{
    struct rtt_frame *frame = rtt_innermost_timed(record->stacks.top);
    while (frame->below && frame->start_ns > from_ns)
        frame = rtt_innermost_timed(frame->below);
    return frame;
}

void rtt_offer_stopwatch(struct rtt_record *record, const struct rtt_frame *stopwatch)
{
    struct watch_run run = watch_run_of(record, stopwatch);
    struct rtt_worst_runs *table = watch_table_for(record, &run);
    if (RTT_LIKELY(!table))
        return;
    run.around = watch_open_since(record, stopwatch->start_ns);
    watch_keep(record, table, &run);
}

void rtt_offer_run(struct rtt_record *record, int timer, int64_t cpu_ns, int64_t wall_ns,
                   int64_t from_ns, const rtt_cell *key)
{
    struct watch_run run = {.timer = timer,
                            .cpu_ns = cpu_ns < 0 ? RT_TIMING_UNKNOWN : cpu_ns,
                            .wall_ns = wall_ns < 0 ? RT_TIMING_UNKNOWN : wall_ns};
    struct rtt_worst_runs *table = cpu_ns < 0 && wall_ns < 0 ? NULL : watch_table_for(record, &run);
    if (RTT_LIKELY(!table))
        return;
    int64_t now_ns = rtt_advance_at(record, table, true);
    bool has_stamp = from_ns >= 0 && from_ns <= now_ns - run.cpu_ns;
    int64_t ago_ns = has_stamp ? now_ns - from_ns : wall_ns >= 0 ? wall_ns : cpu_ns;
    run.start_ns = (int64_t)((uint64_t)rtt_last_wall_time(record) - (uint64_t)ago_ns);
    run.around = watch_open_since(record, has_stamp ? from_ns : now_ns);
    struct rtt_open_subject subject;
    if (key) {
        char text[8 * RTT_SUBJECT_KEY_CELLS + 1];
        rtt_peek_text(key, RTT_SUBJECT_KEY_CELLS, text);
        subject.length = strlen(text);
        memcpy(subject.key, text, subject.length);
        run.subject = &subject;
    }
    watch_keep(record, table, &run);
}
