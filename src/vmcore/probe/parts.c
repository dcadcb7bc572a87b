/* For a host whose runs come in parts, as a scheduler's do, or which times and samples them itself.
 */
#include "base/text.h"
#include "probe/gate.h"
#include "probe/subject.h"

void rt_timing_continued(void)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    const struct rtt_frame *frame = record->stacks.top;
    bool has_frame = frame->stack->excess == 0;
    if (has_frame && !frame->below)
        rtt_problem(RTT_NO_ZONE, 0);
    else if (has_frame && (rtt_frame_is_timed(frame) || frame->node != frame->below->node))
        rtt_bump(&frame->node->continued, 1);
    rtt_leave(record);
}

/* The timer's node inside the innermost zone, or NULL if it has no place in the call tree. */
static struct rtt_node *parts_node(struct rtt_record *record, int timer)
{
    struct rtt_frame frame = {.tag = (uint32_t)timer, .below = record->stacks.top};
    struct rtt_node *node = rtt_descend(record, &frame);
    return node && !rtt_is_spill_node(node) ? node : NULL;
}

static void parts_add_estimate(struct rtt_record *record, struct rtt_row *row, int64_t runs,
                               int64_t cpu_ns, int64_t error_ns)
{
    struct rtt_node *node = parts_node(record, row->timer);
    if (!node) {
        RTT_PUT(row->unknown,
                RTT_GET(row->unknown) | RTT_CPU_UNKNOWN | RTT_WALL_UNKNOWN | RTT_LONGEST_UNKNOWN);
        rtt_add_to_sums(row, 0, 0, runs);
        return;
    }
    if (!RTT_GET(node->given))
        RTT_PUT(node->given,
                rtt_record_alloc(record, sizeof(rtt_cell) * RTT_LATCH_CELLS(RTT_GIVEN_FIGURES)));
    rtt_cell *given = RTT_GET(node->given);
    if (!given)
        return;
    int64_t old[RTT_GIVEN_FIGURES];
    rtt_latch_get(given, RTT_GIVEN_FIGURES, old);
    rtt_latch_put(given, RTT_GIVEN_FIGURES,
                  (int64_t[]){rtt_capped_sum(old[RTT_GIVEN_RUNS], runs),
                              rtt_capped_sum(old[RTT_GIVEN_NS], cpu_ns),
                              rtt_capped_sum(old[RTT_GIVEN_ERROR_NS], error_ns)});
}

void rt_timing_estimate(int index, int64_t runs, int64_t cpu_ns, int64_t error_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_row *row = rtt_row_to_feed(record, index);
    if (runs < 0 || cpu_ns < 0 || error_ns < 0)
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    else if (row)
        parts_add_estimate(record, row, runs, cpu_ns, error_ns);
    rtt_leave(record);
}

void rt_timing_probe_cost(int index, int64_t cpu_ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_row *row = rtt_row_to_feed(record, index);
    if (cpu_ns < 0)
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    else if (row)
        RTT_PUT(row->host_probe_ns, rtt_capped_sum(RTT_GET(row->host_probe_ns), cpu_ns));
    rtt_leave(record);
}

void rt_timing_add_subject(int index, const char *key, int64_t ns)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_row *row = rtt_row_to_feed(record, index);
    if (!key || ns < 0)
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    else if (row)
        row->next_subject =
            rtt_charge_subject(record, index, key, rtt_cut_length(key, RT_TIMING_MAX_TEXT), ns);
    rtt_leave(record);
}
