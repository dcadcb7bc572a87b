/* No thread waits for a capture, so its figures are from slightly different moments. They still
 * agree with each other, because all that must add up is derived from the nodes' own times. */
#include "collect/capture.h"

#include "probe/counter.h"
#include "probe/subject.h"
#include "probe/task-table.h"
#include "snapshot/store.h"
#include "start.h"

#include <sched.h>
#include <stdlib.h>

enum { CAPTURE_SPINS = 200, CAPTURE_TRIES = 2000, CAPTURE_SPILL_TRIES = 4 };

/* Where a record's thread is now: its clock has run on since its last probe. */
struct capture_moment {
    int thread_id; /* 0 if there is no thread */
    const struct rtt_node *current;
    int64_t self_ns, self_wait_ns; /* of that node, up to now */
    int64_t now_ns, wait_ns;
    int64_t thread_ns, inherited_root_ns;
};

/* Whether to try again to read between two writes. The writer may need our core to finish. */
static bool capture_try_again(int *tries)
{
    if (++*tries > CAPTURE_SPINS)
        sched_yield();
    return *tries < CAPTURE_TRIES;
}

static struct capture_moment capture_last_probe(const struct rtt_record *record)
{
    struct capture_moment moment = {.thread_id = RTT_PEEK(record->thread_id)};
    moment.now_ns = RTT_PEEK(record->clock.last_ns);
    moment.current = RTT_PEEK(record->current);
    moment.self_ns = RTT_PEEK(moment.current->self[RTT_CPU]);
    moment.self_wait_ns = RTT_PEEK(moment.current->self[RTT_WAIT]);
    moment.wait_ns = RTT_PEEK(record->wait_ns);
    moment.thread_ns = moment.now_ns - RTT_PEEK(record->first_ns);
    moment.inherited_root_ns = RTT_PEEK(record->inherited_root_ns);
    return moment;
}

static struct capture_moment capture_moment(const struct rtt_record *record)
{
    if (record == rtt_self) /* It has just read its clock. */
        return capture_last_probe(record);
    int64_t first_seen_ns = RTT_PEEK(record->clock.last_ns);
    for (int tries = 0; RTT_PEEK(record->gate) & RTT_GATE_BUSY && RTT_PEEK(record->thread_id) &&
                        RTT_PEEK(record->clock.last_ns) == first_seen_ns &&
                        capture_try_again(&tries);)
        continue;

    struct capture_moment moment = capture_last_probe(record);
    int64_t now_ns, wait_ns, before_ns = RTT_PEEK(record->clock.waited_ns);
    if (!moment.thread_id ||
        !rtt_source_peek(&record->clock, RTT_PEEK(record->thread), &now_ns, &wait_ns))
        return moment;
    wait_ns -= before_ns;
    /* A thread that has made a probe meanwhile is up to date by itself. */
    if (RTT_PEEK(record->clock.last_ns) != moment.now_ns ||
        RTT_PEEK(record->thread_id) != moment.thread_id)
        return capture_last_probe(record);

    int64_t ran_ns = now_ns > moment.now_ns ? now_ns - moment.now_ns : 0;
    moment.self_ns += ran_ns;
    moment.now_ns += ran_ns;
    moment.thread_ns += ran_ns;
    if (wait_ns > 0) {
        moment.self_wait_ns += wait_ns;
        moment.wait_ns += wait_ns;
    }
    return moment;
}

static bool capture_make_room(void *array, size_t *room, size_t needed, size_t size)
{
    if (needed <= *room)
        return true;
    void *memory;
    memcpy(&memory, array, sizeof memory);
    memory = realloc(memory, 2 * needed * size);
    if (!memory)
        return false;
    memcpy(array, &memory, sizeof memory);
    *room = 2 * needed;
    return true;
}

static void capture_node(struct rtt_capture *capture, const struct rtt_node *node, int parent,
                         const struct capture_moment *moment)
{
    struct rtt_captured_node *copy = &capture->nodes[capture->node_count++];
    *copy = (struct rtt_captured_node){.parent = parent,
                                       .timer = RTT_PEEK(node->timer),
                                       .holder = RTT_PEEK(node->holder),
                                       .previous_holder = RTT_PEEK(node->previous_holder),
                                       .outermost = RTT_PEEK(node->outermost),
                                       .longest_ns = RTT_PEEK(node->longest_ns),
                                       .folded_ns = RTT_PEEK(node->folded_ns),
                                       .folded_wait_ns = RTT_PEEK(node->folded_wait_ns),
                                       .folded_count = RTT_PEEK(node->folded_count)};
    for (int charge = 0; charge < RTT_CHARGES; charge++)
        copy->self[charge] = RTT_PEEK(node->self[charge]);
    copy->count = RTT_PEEK(node->count);
    if (node == moment->current && copy->self[RTT_CPU] <= moment->self_ns) {
        copy->self[RTT_CPU] = moment->self_ns;
        if (copy->self[RTT_WAIT] < moment->self_wait_ns)
            copy->self[RTT_WAIT] = moment->self_wait_ns;
    }
}

static bool capture_nodes(struct rtt_capture *capture, const struct rtt_record *record,
                          const struct capture_moment *moment)
{
    int spilled_count = RTT_PEEK(record->spilled_count), count = RTT_PEEK(record->node_count);
    int root = (int)capture->node_count;
    if (!capture_make_room(&capture->nodes, &capture->node_room,
                           capture->node_count + count + spilled_count, sizeof *capture->nodes))
        return false;
    const struct rtt_node *node = &record->root;
    for (int i = 0; i < count; i++, node = RTT_PEEK(node->next))
        capture_node(capture, node, i ? root + RTT_PEEK(node->parent)->id : -1, moment);

    const struct rtt_node *spilled = RTT_PEEK(record->spilled);
    for (int i = 0; i < spilled_count; i++) {
        const struct rtt_node *parent = RTT_PEEK(spilled[i].parent);
        bool follows = i > 0 && parent == &spilled[i - 1];
        if (!follows && parent->id >= count) /* It is newer than the rest of the capture. */
            break;
        capture_node(capture, &spilled[i], follows ? root + count + i - 1 : root + parent->id,
                     moment);
        capture->nodes[capture->node_count - 1].spilled = true;
    }
    return true;
}

static void capture_sums(struct rtt_captured_row *copy, const struct rtt_row *row,
                         const struct capture_moment *moment)
{
    int64_t version, stamps;
    int tries = 0;
    do {
        version = RTT_PEEK(row->version);
        stamps = RTT_PEEK(row->stamps);
        copy->cpu_ns = RTT_PEEK(row->cpu_ns);
        copy->wall_ns = RTT_PEEK(row->wall_ns);
        copy->count = rtt_figure_sum(RTT_PEEK(row->count), stamps);
        int64_t ran_ns = moment->now_ns - RTT_PEEK(row->started_ns);
        int64_t waited_ns = moment->wait_ns - RTT_PEEK(row->started_wait_ns);
        if (ran_ns >= 0 && waited_ns >= 0 && RTT_PEEK(row->running)) {
            copy->cpu_ns = rtt_figure_sum(copy->cpu_ns, ran_ns);
            copy->wall_ns = rtt_figure_sum(copy->wall_ns, ran_ns + waited_ns);
        }
    } while ((version % 2 || version != RTT_PEEK(row->version)) && capture_try_again(&tries));
    copy->unknown = RTT_PEEK(row->unknown) | (stamps ? RTT_WALL_UNKNOWN : 0);
    copy->probes = stamps + RTT_PEEK(row->stopwatch_runs);
    copy->longest_ns = RTT_PEEK(row->longest_ns);
    int64_t estimated_ns = RTT_PEEK(row->estimated_ns);
    copy->estimated_ns = estimated_ns < copy->cpu_ns ? estimated_ns : copy->cpu_ns;
}

static void capture_spill(struct rtt_captured_row *copy, const struct rtt_spill *spill)
{
    for (int charge = 0; charge < RTT_CHARGES; charge++)
        copy->spilled_self[charge] = RTT_PEEK(spill->self[charge]);
    copy->spilled_count = RTT_PEEK(spill->count);
    copy->spilled_ns = RTT_PEEK(spill->total_ns);
    copy->spilled_wait_ns = RTT_PEEK(spill->total_wait_ns);
    copy->spilled_held_ns = RTT_PEEK(spill->held_ns);
}

static rt_timing_histogram *capture_histogram(struct rtt_capture *capture,
                                              const struct rtt_live_histogram *live)
{
    rt_timing_histogram *copy = rtt_store_alloc(capture->subjects, sizeof *copy);
    if (!copy)
        return NULL;
    for (int i = 0; i < RTT_HISTOGRAM_BUCKETS; i++)
        copy->buckets[i] = RTT_PEEK(live->buckets[i]);
    copy->longest_ns = RTT_PEEK(live->longest_ns);
    return copy;
}

static bool capture_rows(struct rtt_capture *capture, const struct rtt_record *record,
                         const struct capture_moment *moment)
{
    const struct rtt_row *row;
    for (int timer = -1; (row = rtt_next_row(record, &timer));) {
        const struct rtt_spill *spill = RTT_PEEK(row->spill);
        const struct rtt_live_histogram *histogram = RTT_PEEK(row->histogram);
        if (RTT_PEEK(row->version) == 0 && !spill && !histogram)
            continue;
        if (!capture_make_room(&capture->rows, &capture->row_room, capture->row_count + 1,
                               sizeof *capture->rows))
            return false;
        struct rtt_captured_row *copy = &capture->rows[capture->row_count++];
        *copy = (struct rtt_captured_row){.timer = timer};
        capture_sums(copy, row, moment);
        if (spill)
            capture_spill(copy, spill);
        copy->histogram = histogram ? capture_histogram(capture, histogram) : NULL;
        if (histogram && !copy->histogram)
            return false;
    }
    return true;
}

static bool capture_subjects(struct rtt_capture *capture, const struct rtt_record *record)
{
    const struct rtt_row *row;
    for (int timer = -1; (row = rtt_next_row(record, &timer));) {
        const struct rtt_subject_table *table = RTT_PEEK(row->subjects);
        if (table && !rtt_subjects_collect(table, capture->subjects, timer))
            return false;
    }
    return true;
}

static bool capture_thread(struct rtt_capture *capture, const struct rtt_record *record,
                           const struct capture_moment *moment, int64_t root_ns)
{
    char name[8 * RTT_NAME_CELLS + 1];
    rtt_peek_text(record->name, RTT_NAME_CELLS, name);
    rt_timing_thread_stats *thread =
        rtt_snapshot_thread(capture->snapshot, moment->thread_id, name);
    if (!thread)
        return false;
    int64_t unattributed_ns = root_ns - moment->inherited_root_ns;
    thread->threads = 1;
    thread->cpu_ns = moment->thread_ns > 0 ? moment->thread_ns : 0;
    thread->unattributed_ns = unattributed_ns < 0                ? 0
                              : unattributed_ns > thread->cpu_ns ? thread->cpu_ns
                                                                 : unattributed_ns;
    return true;
}

static bool capture_record(struct rtt_capture *capture, const struct rtt_record *record)
{
    size_t root = capture->node_count, first_row = capture->row_count;
    struct capture_moment moment;
    /* A spilled zone that ends moves its time from the nodes to the rows: read both again. */
    for (int tries = 1;; tries++) {
        capture->node_count = root;
        capture->row_count = first_row;
        int64_t version = RTT_PEEK(record->spill_version);
        moment = capture_moment(record);
        if (tries == CAPTURE_SPILL_TRIES)
            moment.current = NULL;
        if (!capture_rows(capture, record, &moment) || !capture_nodes(capture, record, &moment))
            return false;
        if (!moment.current || (version % 2 == 0 && version == RTT_PEEK(record->spill_version)))
            break;
    }
    capture->snapshot->dropped_events += RTT_PEEK(record->dropped_events);
    const struct rtt_task_table *tasks = RTT_PEEK(record->tasks);
    return (moment.thread_id == 0 ||
            capture_thread(capture, record, &moment, capture->nodes[root].self[RTT_CPU])) &&
           capture_subjects(capture, record) &&
           (!tasks || rtt_tasks_collect(tasks, capture->snapshot));
}

/* Taking a capture does not make a thread a timed one. */
static void capture_own_time(void)
{
    if (RTT_GET(rtt_self->gate) & (RTT_GATE_BUSY | RTT_GATE_UNCLAIMED))
        return;
    struct rtt_record *record = rtt_enter();
    rtt_refresh_thread_name(record);
    rtt_advance(record);
    rtt_charge_usage(record);
    rtt_leave(record);
}

static void capture_clocks(rt_timing_snapshot *snapshot, bool whole_process)
{
    rt_timing_totals *totals = &snapshot->totals;
    snapshot->taken_ns = rtt_source_wall_time();
    int64_t elapsed_ns = snapshot->taken_ns - rtt_start_time();
    totals->elapsed_ns = snapshot->taken_ns < 0 || elapsed_ns < 0 ? RT_TIMING_UNKNOWN : elapsed_ns;
    if (whole_process && !rtt_source.custom)
        totals->process_cpu_ns = rtt_read_system_clock(RTT_PROCESS_CLOCK);
    totals->clock = rtt_source.counts_wall ? "wall" : "thread-cpu";
    totals->source = rtt_source.name;
}

static bool capture_all(struct rtt_capture *capture, const struct rtt_record *only)
{
    rt_timing_snapshot *snapshot = capture->snapshot;
    snapshot->process = rtt_process_id();
    snapshot->program = rtt_snapshot_text(snapshot, rtt_program_name());
    snapshot->totals.threads = 1;
    capture_own_time();
    capture_clocks(snapshot, !only);
    for (const struct rtt_record *record = only ? only : rtt_records(); record;
         record = only ? NULL : record->next)
        if (!capture_record(capture, record))
            return false;
    return snapshot->program && (only || rtt_ended_threads_collect(snapshot)) &&
           rtt_counters_collect(snapshot, only) && rtt_problems_collect(snapshot);
}

bool rtt_capture(struct rtt_capture *capture, const struct rtt_record *only)
{
    *capture = (struct rtt_capture){.snapshot = rtt_snapshot_new(), .subjects = rtt_snapshot_new()};
    if (capture->snapshot && capture->subjects && capture_all(capture, only))
        return true;
    rtt_capture_free(capture);
    return false;
}

void rtt_capture_free(struct rtt_capture *capture)
{
    rt_timing_snapshot_free(capture->snapshot);
    rt_timing_snapshot_free(capture->subjects);
    free(capture->nodes);
    free(capture->rows);
    *capture = (struct rtt_capture){0};
}

bool rtt_capture_feeds_cacao(const struct rtt_capture *capture)
{
    for (size_t i = 0; i < capture->node_count; i++)
        if (capture->nodes[i].parent >= 0 && capture->nodes[i].timer < RT_TIMING_N)
            return true;
    for (size_t i = 0; i < capture->row_count; i++)
        if (capture->rows[i].timer < RT_TIMING_N)
            return true;
    return false;
}
