/* What the formats work out from a snapshot's figures, in one place so that they agree. */
#ifndef RTT_FIGURES_H
#define RTT_FIGURES_H

#include "report/format.h"

/* ---- Timers and tasks ---- */

/* All the time that a timer stands for. A total that is never pushed has only a table figure. */
static inline int64_t rtt_timer_time(const rt_timing_timer_stats *timer)
{
    return timer->total_ns > timer->table_ns ? timer->total_ns : timer->table_ns;
}

static inline bool rtt_is_wall_only(const rt_timing_timer_stats *timer)
{
    return rtt_timer_time(timer) < 0 && timer->wall_ns >= 0;
}

static inline bool rtt_has_run(const rt_timing_timer_stats *timer)
{
    return timer->count > 0 || rtt_timer_time(timer) > 0 || timer->self_ns > 0 ||
           timer->wall_ns > 0;
}

static inline bool rtt_lacks_time(const rt_timing_timer_stats *timer)
{
    return timer->count > 0 && rtt_timer_time(timer) < 0 && timer->wall_ns < 0;
}

/* The share of a timer's error that falls to a part of its estimate, such as one path's. */
int64_t rtt_error_of_part(const rt_timing_timer_stats *timer, int64_t estimated_ns);

/* "(estimate) +/-4.5%", where the error is a share of `ns`; or just "(estimate)" if it is unknown.
 */
struct rtt_number rtt_estimate_mark(int64_t error_ns, int64_t ns);
struct rtt_number rtt_timer_estimate_mark(const rt_timing_timer_stats *timer);

/* The same after a space, or nothing for a task that has no estimate. */
struct rtt_number rtt_task_estimate_mark(const rt_timing_task_stats *task);

/* The length of the subsystem that a name begins with, and an order of names by that alone. */
size_t rtt_subsystem_length(const char *name);
int rtt_compare_subsystems(const char *a, const char *b);

/* Its index in the CACAO table, or -1. */
int rtt_cacao_row_of(const rt_timing_timer_stats *timer);

/* How many totals are above a timer: its own total, that one's total, and so on. If they form a
 * ring or are over 64, this gives 0, so callers treat the timer as a top row and their walks end.
 */
int rtt_totals_above(const rt_timing_snapshot *snapshot, int timer);

/* Whether no subject that the snapshot lacks can have taken longer than this one. */
static inline bool rtt_is_surely_costly(const rt_timing_snapshot *snapshot,
                                        const rt_timing_subject_stats *subject)
{
    int64_t floor_ns = snapshot->timers[subject->timer].subject_floor_ns;
    return floor_ns == 0 || (floor_ns > 0 && subject->total_ns >= floor_ns);
}

static inline int64_t rtt_task_mean(const rt_timing_task_stats *task)
{
    return task->count > 0 && task->total_ns >= 0 ? task->total_ns / task->count
                                                  : RT_TIMING_UNKNOWN;
}

/* "priority 3, deferred, tied" */
struct rtt_task_class {
    char text[64];
};
struct rtt_task_class rtt_class_of_task(const rt_timing_task_stats *task);

/* ---- The denominator of shares ---- */

struct rtt_whole {
    int64_t ns; /* may be unknown */
    const char *name;
};

bool rtt_counts_wall_time(const rt_timing_snapshot *snapshot);

/* The timed threads' time. Time that was measured elsewhere need not be theirs: if `part` does not
 * fit, this is the process's CPU time, and if it does not fit that either, unknown. */
struct rtt_whole rtt_whole_around(const rt_timing_snapshot *snapshot, int64_t part);

/* ---- Roles ---- */

struct rtt_role_time {
    bool is_played;
    int64_t count, time_ns, wall_ns, estimated_ns, error_ns;
};

struct rtt_role_time rtt_time_in_role(const rt_timing_snapshot *snapshot, unsigned role);
int64_t rtt_count_in_role(const rt_timing_snapshot *snapshot, unsigned role);
struct rtt_whole rtt_whole_for_roles(const rt_timing_snapshot *snapshot);

/* ---- Order ---- */

/* Sorts by group, then costliest first, then by position. */
struct rtt_rank {
    int group;
    int position;
    int64_t cost;
};
void rtt_sort_ranks(struct rtt_rank *ranks, int count);

/* Wall time is never compared with CPU time, so timers that have no other come last. */
struct rtt_rank rtt_rank_by_time(const rt_timing_snapshot *snapshot, int i);

/* Each gives one rank for each entry, sorted, to be freed; or NULL after failing the report.
 * Subjects are grouped by their timer, but those that may not be among its costliest are in the
 * group -1. */
struct rtt_rank *rtt_rank_timers(struct rtt_report *report);
struct rtt_rank *rtt_rank_subjects(struct rtt_report *report);
struct rtt_rank *rtt_rank_threads(struct rtt_report *report);
struct rtt_rank *rtt_rank_tasks(struct rtt_report *report);

/* Whether a rank is among the first `limit` of its group. None of the group -1 is. */
static inline bool rtt_leads_group(const struct rtt_rank *ranks, int at, int limit)
{
    return ranks[at].group >= 0 && (at < limit || ranks[at - limit].group != ranks[at].group);
}

#endif
