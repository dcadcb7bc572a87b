#include "probe/split.h"

#include "probe/subject.h"

/* Links are node ids. The root is nobody's child, so 0 means none. */
struct rtt_branch {
    const struct rtt_node *node;
    int first_child, sibling;
    int64_t runs; /* the node's when it was summed, plus 1; 0 if it is stale whatever they are */
    int64_t ns, estimated_ns;
};

/* Gives the nodes that are new since the last call their branches. */
static bool split_add_branches(struct rtt_record *record)
{
    struct rtt_branches *branches = &record->branches;
    const struct rtt_node *node = RTT_GET(record->tree.newest);
    int count = node->id + 1;
    if (count > branches->room) {
        struct rtt_branch *all = rtt_record_alloc(record, 2 * (size_t)count * sizeof *all);
        if (!all)
            return false;
        for (int id = 0; id < branches->count; id++)
            all[id] = branches->all[id];
        RTT_IN_ORDER();
        branches->all = all;
        RTT_IN_ORDER();
        branches->room = 2 * count;
    }
    for (; node && node->id >= branches->count; node = node->older)
        branches->all[node->id].node = node;
    for (int id = branches->count; id < count; id++) {
        const struct rtt_node *parent = branches->all[id].node->parent;
        if (parent && branches->all[parent->id].first_child != id) {
            branches->all[id].sibling = branches->all[parent->id].first_child;
            RTT_IN_ORDER();
            branches->all[parent->id].first_child = id;
        }
        RTT_IN_ORDER();
        branches->count = id + 1;
    }
    return true;
}

static int64_t split_runs(const struct rtt_node *node)
{
    return RTT_GET(node->count) + RTT_GET(node->schedule.skipped) + 1;
}

/* That branch or the first of its later siblings that is stale, or 0. */
static int split_next_stale(const struct rtt_branch *all, int id)
{
    while (id && all[id].runs == split_runs(all[id].node))
        id = all[id].sibling;
    return id;
}

static int64_t split_folded_time(const struct rtt_record *record, const struct rtt_node *node)
{
    const struct rtt_meter *meter = RTT_GET(node->folded);
    int64_t figures[RTT_METER_FIGURES];
    if (!meter)
        return 0;
    rtt_latch_get(meter->figures, RTT_METER_FIGURES, figures);
    return (int64_t)(figures[RTT_METER_CPU] +
                     (uint64_t)figures[RTT_METER_WEIGHT] * RTT_GET(record->clock.last_ns));
}

static int64_t split_skipped_time(const struct rtt_node *node)
{
    int64_t figures[RTT_ESTIMATE_FIGURES];
    rtt_latch_get(RTT_GET(node->schedule.estimate)->figures, RTT_ESTIMATE_FIGURES, figures);
    double runs = (double)(RTT_GET(node->schedule.skipped) - figures[RTT_ESTIMATE_SETTLED]);
    return figures[RTT_ESTIMATE_SETTLED_NS] +
           (int64_t)(runs * (double)figures[RTT_ESTIMATE_MEAN_PS] / 1000 + 0.5);
}

/* None of its children is stale. Runs that were skipped inside a timed one are in that
 * one's time. */
static void split_sum_one(const struct rtt_record *record, struct rtt_branch *branch)
{
    const struct rtt_branch *all = record->branches.all;
    const struct rtt_node *node = branch->node;
    int64_t ns = RTT_GET(node->self[RTT_CPU]) + split_folded_time(record, node), estimated_ns = 0;
    for (int id = branch->first_child; id; id = all[id].sibling) {
        ns += all[id].ns;
        estimated_ns += all[id].estimated_ns;
    }
    branch->ns = ns;
    branch->estimated_ns =
        RTT_GET(node->schedule.skipped) ? estimated_ns + split_skipped_time(node) : 0;
    RTT_IN_ORDER();
    branch->runs = split_runs(node);
}

/* With no recursion, since the host may have little stack left. */
static void split_sum(const struct rtt_record *record, int top)
{
    struct rtt_branch *all = record->branches.all;
    for (int id = top, next = all[top].first_child;;) {
        for (; (next = split_next_stale(all, next)); next = all[id].first_child)
            id = next;
        split_sum_one(record, &all[id]);
        if (id == top)
            return;
        next = all[id].sibling;
        id = all[id].node->parent->id;
    }
}

/* Only the first `known` parts can be that timer's. `link` is past them or at the list's start, and
 * `at` is its position; both are left at the end, so that a series of new parts takes no search. */
struct split_cursor {
    struct rtt_open_run *run;
    int known, at;
    struct rtt_part **link;
};

static bool split_add_part(struct rtt_record *record, struct split_cursor *cursor,
                           struct rtt_part gain)
{
    struct rtt_open_run *run = cursor->run;
    struct rtt_part *part = run->parts;
    for (int i = 0; i < cursor->known; i++, part = part->next) {
        if (part->timer == gain.timer) {
            part->ns += gain.ns;
            part->estimated_ns += gain.estimated_ns;
            return true;
        }
    }
    for (; cursor->at < run->part_count; cursor->at++)
        cursor->link = &(*cursor->link)->next;
    if (!*cursor->link && !(*cursor->link = rtt_record_alloc(record, sizeof gain)))
        return false;
    gain.next = (*cursor->link)->next;
    **cursor->link = gain;
    RTT_IN_ORDER();
    run->part_count++;
    return true;
}

/* The run lacks parts until the caller has finished with the cursor, and says otherwise. */
static struct split_cursor split_begin_change(struct rtt_open_run *run)
{
    run->lacks_parts = true;
    RTT_IN_ORDER();
    return (struct split_cursor){run, run->part_count, 0, &run->parts};
}

/* Sums the node's children. What they have gained goes to the cursor's parts, if there is one. */
static bool split_sum_children(struct rtt_record *record, const struct rtt_node *node,
                               struct split_cursor *cursor)
{
    if (rtt_is_spill_node(node))
        return true;
    if (RTT_GET(record->tree.newest)->id >= record->branches.count && !split_add_branches(record))
        return false;
    const struct rtt_branch *all = record->branches.all;
    for (int id = all[node->id].first_child; (id = split_next_stale(all, id));
         id = all[id].sibling) {
        int64_t ns = all[id].ns, estimated_ns = all[id].estimated_ns;
        split_sum(record, id);
        estimated_ns = all[id].estimated_ns - estimated_ns;
        ns = all[id].ns - ns + estimated_ns;
        if (cursor && ns > 0 &&
            !split_add_part(record, cursor,
                            (struct rtt_part){NULL, ns, estimated_ns, all[id].node->timer}))
            return false;
    }
    return true;
}

bool rtt_begin_split(struct rtt_record *record, struct rtt_frame *frame,
                     const struct rtt_node *node)
{
    if (!frame->subject && !(frame->subject = rtt_record_alloc(record, sizeof *frame->subject)))
        return false;
    struct rtt_open_run *run = &frame->subject->run;
    run->part_count = 0;
    run->counted_ns = 0;
    run->lacks_parts = node && !split_sum_children(record, node, NULL);
    return true;
}

static void split_take_gains(struct rtt_record *record, const struct rtt_frame *frame)
{
    struct rtt_open_run *run = &frame->subject->run;
    if (run->lacks_parts)
        return;
    struct split_cursor cursor = split_begin_change(run);
    bool has_all = split_sum_children(record, frame->node, &cursor);
    RTT_IN_ORDER();
    run->lacks_parts = !has_all;
}

void rtt_finish_split(struct rtt_record *record, const struct rtt_frame *frame, int64_t run_ns)
{
    const struct rtt_open_run *run = &frame->subject->run;
    split_take_gains(record, frame);
    int64_t excess_ns = -run_ns;
    struct rtt_part *part = run->parts;
    for (int i = 0; i < run->part_count; i++, part = part->next)
        excess_ns += part->ns;
    part = run->parts;
    for (int i = 0; i < run->part_count && excess_ns > 0; i++, part = part->next) {
        int64_t cut_ns = part->estimated_ns < excess_ns ? part->estimated_ns : excess_ns;
        part->ns -= cut_ns;
        excess_ns -= cut_ns;
    }
}

/* The watched zone that a frame has spilled directly inside, or NULL. */
static const struct rtt_frame *split_spilled_in(const struct rtt_frame *frame)
{
    if (!(frame->tag & RTT_FRAME_SPILLED))
        return NULL;
    const struct rtt_frame *outer = rtt_innermost_timed(frame->below);
    bool is_direct = outer->tag & RTT_FRAME_SPILLED || outer->node == frame->anchor;
    return outer->tag & RTT_FRAME_WATCHED && is_direct ? outer : NULL;
}

void rtt_count_spilled_part(struct rtt_record *record, const struct rtt_frame *frame,
                            int64_t run_ns)
{
    const struct rtt_frame *outer = split_spilled_in(frame);
    if (!outer || outer->subject->run.lacks_parts)
        return;
    struct rtt_open_run *run = &outer->subject->run;
    struct split_cursor cursor = split_begin_change(run);
    struct rtt_part gain = {.ns = run_ns - run->counted_ns, .timer = rtt_frame_timer(frame)};
    bool has_all = gain.ns <= 0 || split_add_part(record, &cursor, gain);
    run->counted_ns = run_ns;
    RTT_IN_ORDER();
    run->lacks_parts = !has_all;
}

void rtt_begin_spilled_part(const struct rtt_frame *frame)
{
    const struct rtt_frame *outer = split_spilled_in(frame);
    if (outer)
        outer->subject->run.counted_ns = 0;
}

/* From the inside out, since summing an outer zone's children sums an inner one's too. */
void rtt_hold_splits(struct rtt_record *record)
{
    for (const struct rtt_frame *frame = record->stacks.top; frame; frame = frame->below) {
        if (frame->tag & RTT_FRAME_WATCHED)
            split_take_gains(record, frame);
        if (frame->tag & RTT_FRAME_SPILLED)
            rtt_count_spilled_part(record, frame, RTT_GET(record->clock.last_ns) - frame->start_ns);
    }
}

void rtt_resume_splits(struct rtt_record *record, const struct rtt_frame *top)
{
    for (const struct rtt_frame *frame = top; frame; frame = frame->below) {
        if (frame->tag & RTT_FRAME_WATCHED && !split_sum_children(record, frame->node, NULL))
            frame->subject->run.lacks_parts = true;
        const struct rtt_frame *outer = split_spilled_in(frame);
        if (outer)
            outer->subject->run.counted_ns = RTT_GET(record->clock.last_ns) - frame->start_ns;
    }
    rtt_open_branches(record, top);
}

void rtt_open_branches(struct rtt_record *record, const struct rtt_frame *top)
{
    for (; top && record->branches.count > 0; top = top->below)
        if (top->node->id < record->branches.count)
            record->branches.all[top->node->id].runs = 0;
}
