/* A capture never waits for a thread, and no thread waits for it, so its figures are from slightly
 * different moments. They still agree with each other, because all that must add up is derived from
 * the nodes' own times. */
#include "collect/capture.h"

#include "probe/gate.h"
#include "snapshot/store.h"

static rtt_cell capture_start_ns;
static atomic_int capture_process;

void rtt_begin_account(void)
{
    RTT_PUT(capture_start_ns, rtt_source_wall_time());
    RTT_PUT(capture_process, rtt_process_id());
}

int64_t rtt_account_start(void)
{
    return RTT_PEEK(capture_start_ns);
}

/* Where a record's thread is now: its clock has run on since its last probe. */
struct capture_moment {
    int thread_id; /* 0 between two threads */
    bool is_gone_unseen;
    const struct rtt_node *current;
    struct rtt_times now; /* on the scale of the clock's last_ns and waited_ns */
    int64_t origin_ns, first_ns, inherited_root_ns;
};

static struct capture_moment capture_moment(const struct rtt_record *record, bool has_just_read)
{
    const struct rtt_owner *owner = &record->owner;
    struct capture_moment moment = {.thread_id = RTT_PEEK(owner->id)};
    rtt_thread thread = RTT_PEEK(owner->thread);
    moment.now =
        (struct rtt_times){RTT_PEEK(record->clock.last_ns), RTT_PEEK(record->account.wait_ns)};
    if (moment.thread_id && !has_just_read && !RTT_PEEK(owner->has_ended)) {
        struct rtt_times now;
        if (RTT_PEEK(owner->is_settled) &&
            rtt_source_peek(&record->clock, thread, &now.cpu_ns, &now.wait_ns))
            moment.now = now;
        else
            moment.is_gone_unseen = rtt_thread_time(thread) < 0 && !RTT_PEEK(owner->has_ended);
    }
    moment.current = RTT_PEEK(record->tree.current);
    moment.origin_ns = RTT_PEEK(record->account.origin_ns);
    moment.first_ns = RTT_PEEK(owner->first_ns);
    moment.inherited_root_ns = RTT_PEEK(owner->inherited_root_ns);
    if (RTT_PEEK(owner->id) != moment.thread_id)
        moment.thread_id = 0;
    return moment;
}

static struct rtt_times capture_meter(const struct rtt_record *record,
                                      const struct rtt_meter *meter,
                                      const struct capture_moment *moment)
{
    if (!meter)
        return (struct rtt_times){0};
    int64_t figures[RTT_METER_FIGURES], version;
    struct rtt_times now;
    int tries = 0;
    do {
        version = rtt_latch_get(meter->figures, RTT_METER_FIGURES, figures);
        now =
            (struct rtt_times){RTT_PEEK(record->clock.last_ns), RTT_PEEK(record->account.wait_ns)};
    } while (rtt_latch_moved(meter->figures, version, &tries));
    /* The meter may have started after the moment, and on the record's next thread. */
    if (moment->thread_id && RTT_PEEK(record->owner.id) == moment->thread_id) {
        now.cpu_ns = now.cpu_ns > moment->now.cpu_ns ? now.cpu_ns : moment->now.cpu_ns;
        now.wait_ns = now.wait_ns > moment->now.wait_ns ? now.wait_ns : moment->now.wait_ns;
    }
    uint64_t weight = (uint64_t)figures[RTT_METER_WEIGHT];
    return (struct rtt_times){(int64_t)(figures[RTT_METER_CPU] + weight * now.cpu_ns),
                              (int64_t)(figures[RTT_METER_WAIT] + weight * now.wait_ns)};
}

bool rtt_make_room(void *array, size_t *room, size_t needed, size_t size)
{
    if (needed <= *room)
        return true;
    size_t wanted = needed > 2 * *room ? needed : 2 * *room;
    void *memory;
    memcpy(&memory, array, sizeof memory);
    memory = realloc(memory, wanted * size);
    if (!memory)
        return false;
    memcpy(array, &memory, sizeof memory);
    *room = wanted;
    return true;
}

static void capture_node(struct rtt_captured_node *copy, const struct rtt_node *node, int root)
{
    *copy = (struct rtt_captured_node){.parent = node->parent ? root + node->parent->id
                                                 : node->id   ? RTT_IS_SPILL_NODE
                                                              : RTT_IS_ROOT,
                                       .timer = node->timer,
                                       .holder = node->credit.holder,
                                       .holder_above = node->credit.holder_above,
                                       .is_outermost = node->credit.is_outermost,
                                       .longest_ns = RTT_PEEK(node->longest_ns),
                                       .folded_count = RTT_PEEK(node->folded_count)};
    for (int charge = 0; charge < RTT_CHARGES; charge++)
        copy->self[charge] = RTT_PEEK(node->self[charge]);
    copy->continued = RTT_PEEK(node->continued);
    copy->count = RTT_PEEK(node->count);
    rtt_read_estimate(node, copy);
}

/* Whatever the nodes lack of the thread's time belongs to the current one: the time since its last
 * probe, or a charge that it is stopped in the middle of. */
static bool capture_nodes(struct rtt_capture *capture, const struct rtt_record *record,
                          const struct capture_moment *moment)
{
    const struct rtt_node *newest = RTT_PEEK(record->tree.newest);
    size_t root = capture->node_count;
    if (!rtt_make_room(&capture->nodes, &capture->node_room, root + newest->id + 1,
                       sizeof *capture->nodes))
        return false;
    capture->node_count += newest->id + 1;
    struct rtt_times lack = {moment->now.cpu_ns - moment->origin_ns, moment->now.wait_ns};
    int64_t asking_ns = RTT_PEEK(record->clock.asked_ns);
    for (const struct rtt_node *node = newest; node; node = node->older) {
        struct rtt_captured_node *copy = &capture->nodes[root + node->id];
        capture_node(copy, node, (int)root);
        copy->folded = capture_meter(record, RTT_PEEK(node->folded), moment);
        lack.cpu_ns -= copy->self[RTT_CPU];
        lack.wait_ns -= copy->self[RTT_WAIT];
        asking_ns -= copy->self[RTT_ASKING];
    }
    capture->rows_asking_ns += rtt_or_zero(asking_ns);
    if (moment->thread_id) {
        int64_t *self = capture->nodes[root + moment->current->id].self;
        self[RTT_CPU] += rtt_or_zero(lack.cpu_ns);
        self[RTT_WAIT] += rtt_or_zero(lack.wait_ns);
    }
    rtt_place_estimates(capture, root);
    return true;
}

static rt_timing_histogram *capture_histogram(struct rtt_capture *capture,
                                              const struct rtt_live_histogram *live)
{
    if (!capture->subjects && !(capture->subjects = rtt_snapshot_new()))
        return NULL;
    rt_timing_histogram *copy = rtt_store_alloc(capture->subjects, sizeof *copy);
    if (!copy)
        return NULL;
    for (int i = 0; i < RTT_HISTOGRAM_BUCKETS; i++)
        copy->buckets[i] = RTT_PEEK(live->buckets[i]);
    copy->longest_ns = RTT_PEEK(live->longest_ns);
    copy->sum_ns = RTT_PEEK(live->sum_ns);
    return copy;
}

static void capture_sums(struct rtt_captured_row *copy, const struct rtt_record *record,
                         const struct rtt_row *row, const struct capture_moment *moment)
{
    int64_t sums[RTT_SUMS];
    rtt_latch_read(row->sums, RTT_SUMS, sums);
    struct rtt_times watched = capture_meter(record, RTT_PEEK(row->stopwatch), moment);
    int64_t stamps = RTT_PEEK(row->stamps), stopwatch_runs = RTT_PEEK(row->stopwatch_runs);
    *copy = (struct rtt_captured_row){
        .timer = row->timer,
        .unknown = RTT_PEEK(row->unknown) | (stamps ? RTT_WALL_UNKNOWN : 0),
        .count = rtt_figure_sum(sums[RTT_SUM_COUNT], stopwatch_runs),
        .cpu_ns = rtt_figure_sum(sums[RTT_SUM_CPU], rtt_or_zero(watched.cpu_ns)),
        .wall_ns =
            rtt_figure_sum(sums[RTT_SUM_WALL], rtt_or_zero(watched.cpu_ns + watched.wait_ns)),
        .longest_ns = RTT_PEEK(row->longest_ns),
        .probes = stamps + stopwatch_runs,
        .spilled_total = capture_meter(record, RTT_PEEK(row->spilled_total), moment),
        .spilled_held = capture_meter(record, RTT_PEEK(row->spilled_held), moment)};
}

/* The rows come before the nodes, so that every node that they refer to is captured. */
static bool capture_rows(struct rtt_capture *capture, const struct rtt_record *record,
                         const struct capture_moment *moment)
{
    for (const struct rtt_row *row = RTT_PEEK(record->rows.newest); row; row = row->older) {
        if (!rtt_make_room(&capture->rows, &capture->row_room, capture->row_count + 1,
                           sizeof *capture->rows))
            return false;
        struct rtt_captured_row *copy = &capture->rows[capture->row_count++];
        capture_sums(copy, record, row, moment);
        copy->host_probe_ns = RTT_PEEK(row->host_probe_ns);
        capture->row_probes += rtt_reads_of(copy);
        rtt_read_host_samples(RTT_PEEK(row->samples), copy);
        copy->enclosure += (int)capture->node_count;
        if (capture->has_only_sums)
            continue;
        const struct rtt_live_histogram *histogram = RTT_PEEK(row->histogram);
        const struct rtt_subject_table *subjects = RTT_PEEK(row->subjects);
        if ((histogram && !(copy->histogram = capture_histogram(capture, histogram))) ||
            (subjects && !rtt_collect_subjects(capture, subjects, copy)))
            return false;
    }
    return true;
}

static bool capture_thread(struct rtt_capture *capture, const struct rtt_record *record,
                           const struct capture_moment *moment, int64_t root_ns)
{
    char name[8 * RTT_NAME_CELLS + 1];
    rtt_peek_text(record->owner.name, RTT_NAME_CELLS, name);
    rt_timing_thread_stats *thread =
        rtt_snapshot_thread(capture->snapshot, moment->thread_id, name);
    if (!thread)
        return false;
    int64_t cpu_ns = rtt_or_zero(moment->now.cpu_ns - moment->first_ns);
    int64_t unattributed_ns = rtt_or_zero(root_ns - moment->inherited_root_ns);
    thread->threads = 1;
    thread->cpu_ns += cpu_ns;
    thread->unattributed_ns += unattributed_ns < cpu_ns ? unattributed_ns : cpu_ns;
    return !moment->is_gone_unseen || rtt_add_problem(capture->snapshot, RTT_THREAD_END_MISSED, 1);
}

static bool capture_record(struct rtt_capture *capture, const struct rtt_record *record,
                           bool has_just_read)
{
    rt_timing_snapshot *snapshot = capture->snapshot;
    size_t root = capture->node_count;
    snapshot->totals.before_first_probe_ns += RTT_PEEK(record->account.before_first_probe_ns);
    snapshot->dropped_events += RTT_PEEK(record->timeline.dropped);
    struct capture_moment moment = capture_moment(record, has_just_read);
    const struct rtt_task_table *tasks = capture->has_only_sums ? NULL : RTT_PEEK(record->tasks);
    return capture_rows(capture, record, &moment) && capture_nodes(capture, record, &moment) &&
           (moment.thread_id == 0 ||
            capture_thread(capture, record, &moment, capture->nodes[root].self[RTT_CPU])) &&
           (!tasks || rtt_collect_tasks(snapshot, tasks));
}

/* Brings the calling thread's record up to date, and returns it; or NULL. Taking a capture does not
 * make a thread a timed one. */
static const struct rtt_record *capture_own_time(bool with_name)
{
    struct rtt_record *record = rtt_own_record();
    if (!record || rtt_interrupts_probe(record, rtt_stack_position()) ||
        !rtt_enter_from(rtt_stack_position(), RTT_NO_EVIDENCE))
        return NULL;
    if (with_name)
        rtt_refresh_thread_name(record);
    rtt_advance(record);
    rtt_leave(record);
    return record;
}

static void capture_clocks(rt_timing_snapshot *snapshot, bool whole_process)
{
    rt_timing_totals *totals = &snapshot->totals;
    snapshot->taken_ns = rtt_source_wall_time();
    int64_t elapsed_ns = snapshot->taken_ns - RTT_PEEK(capture_start_ns);
    totals->elapsed_ns = snapshot->taken_ns < 0 || elapsed_ns < 0 ? RT_TIMING_UNKNOWN : elapsed_ns;
    if (whole_process && !rtt_source.custom)
        totals->process_cpu_ns = rtt_read_system_clock(RTT_PROCESS_CLOCK);
    totals->clock = rtt_source.counts_wall ? "wall" : "thread-cpu";
    totals->source = rtt_source.name;
    snapshot->clock_step_ns = rtt_source_step();
}

static bool capture_all(struct rtt_capture *capture, const struct rtt_record *only)
{
    rt_timing_snapshot *snapshot = capture->snapshot;
    snapshot->process = RTT_PEEK(capture_process);
    snapshot->program = rtt_snapshot_text(snapshot, rtt_program_name());
    snapshot->totals.threads = 1;
    snapshot->totals.before_first_probe_ns = 0;
    const struct rtt_record *own = capture_own_time(!only);
    capture_clocks(snapshot, !only);
    for (const struct rtt_record *record = only ? only : rtt_records(); record;
         record = only ? NULL : record->next)
        if (!capture_record(capture, record, record == own))
            return false;
    return snapshot->program && (only || rtt_collect_past_threads(snapshot)) &&
           rtt_collect_counters(snapshot, only) && rtt_collect_problems(snapshot);
}

static bool capture_new(struct rtt_capture *capture, const struct rtt_record *only,
                        bool has_only_sums)
{
    *capture = (struct rtt_capture){.has_only_sums = has_only_sums, .snapshot = rtt_snapshot_new()};
    if (capture->snapshot && capture_all(capture, only))
        return true;
    rtt_capture_free(capture);
    return false;
}

bool rtt_capture(struct rtt_capture *capture, const struct rtt_record *only)
{
    return capture_new(capture, only, false);
}

bool rtt_capture_sums(struct rtt_capture *capture)
{
    return capture_new(capture, NULL, true);
}

void rtt_capture_free(struct rtt_capture *capture)
{
    rtt_snapshot_free(capture->snapshot);
    rtt_snapshot_free(capture->subjects);
    free(capture->nodes);
    free(capture->rows);
    *capture = (struct rtt_capture){0};
}

struct rtt_timer_set rtt_all_timers(const struct rtt_capture *capture)
{
    int first = RT_TIMING_N;
    for (size_t i = 0; i < capture->node_count; i++)
        if (capture->nodes[i].parent != RTT_IS_ROOT && capture->nodes[i].timer < RT_TIMING_N)
            first = 0;
    for (size_t i = 0; i < capture->row_count; i++)
        if (capture->rows[i].timer < RT_TIMING_N)
            first = 0;
    return (struct rtt_timer_set){first, rtt_timer_count() - first, NULL};
}
