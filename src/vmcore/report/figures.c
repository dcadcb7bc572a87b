#include "report/figures.h"

#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

enum { FIGURES_MAX_CHAIN = 64 };

int64_t rtt_error_of_part(const rt_timing_timer_stats *timer, int64_t estimated_ns)
{
    if (estimated_ns <= 0)
        return 0;
    if (timer->error_ns < 0 || estimated_ns >= timer->estimated_ns)
        return timer->error_ns;
    double error_ns = (double)timer->error_ns * (double)estimated_ns / (double)timer->estimated_ns;
    return error_ns < (double)timer->error_ns ? (int64_t)error_ns : timer->error_ns;
}

struct rtt_number rtt_estimate_mark(int64_t error_ns, int64_t ns)
{
    struct rtt_number mark = {"(estimate)"};
    /* An error that is not zero is never rounded to zero. */
    bool is_slight = error_ns > 0 && error_ns < ns / 1000;
    if (error_ns >= 0 && ns > 0)
        snprintf(mark.text, sizeof mark.text, "(estimate) +/-%.24s",
                 is_slight ? "0.1%" : rtt_share(error_ns, ns, 1).text);
    return mark;
}

struct rtt_number rtt_timer_estimate_mark(const rt_timing_timer_stats *timer)
{
    return rtt_estimate_mark(timer->error_ns, rtt_timer_time(timer));
}

struct rtt_number rtt_task_estimate_mark(const rt_timing_task_stats *task)
{
    struct rtt_number mark = {""};
    if (!RTT_MINIMAL && task->estimated_ns > 0)
        snprintf(mark.text, sizeof mark.text, " %.*s", (int)sizeof mark.text - 2,
                 rtt_estimate_mark(task->error_ns, task->total_ns).text);
    return mark;
}

/* A dot after a space, as in GCC's "phase lang. deferred", ends no subsystem. */
size_t rtt_subsystem_length(const char *name)
{
    size_t length = strcspn(name, ". ");
    return name[length] == '.' ? length : strlen(name);
}

int rtt_compare_subsystems(const char *a, const char *b)
{
    size_t a_length = rtt_subsystem_length(a);
    size_t b_length = rtt_subsystem_length(b);
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

/* By the label, since merging may have given the name a suffix. */
int rtt_cacao_row_of(const rt_timing_timer_stats *timer)
{
    if (!rtt_is_cacao_row(timer))
        return -1;
    int row = RT_TIMING_N - 1;
    while (row >= 0 && strcmp(timer->label, rtt_cacao_table[row].label) != 0)
        row--;
    return row;
}

int rtt_totals_above(const rt_timing_snapshot *snapshot, int timer)
{
    int length = 0;
    for (int above = snapshot->timers[timer].parent; above >= 0;
         above = snapshot->timers[above].parent) {
        if (++length > FIGURES_MAX_CHAIN)
            return 0;
    }
    return length;
}

struct rtt_task_class rtt_class_of_task(const rt_timing_task_stats *task)
{
    struct rtt_task_class words;
    snprintf(words.text, sizeof words.text, "priority %d, %s, %s", task->priority,
             rtt_word_for(rtt_task_kind_words, task->kind),
             rtt_word_for(rtt_task_type_words, task->type));
    return words;
}

bool rtt_counts_wall_time(const rt_timing_snapshot *snapshot)
{
    return strcmp(snapshot->totals.clock, "wall") == 0;
}

struct rtt_whole rtt_whole_around(const rt_timing_snapshot *snapshot, int64_t part)
{
    const rt_timing_totals *totals = &snapshot->totals;
    bool is_wall = rtt_counts_wall_time(snapshot);
    /* Two clocks, or a rounded report, may differ by a little. */
    int64_t least = rtt_or_zero(part - part / 50);
    if (totals->cpu_ns >= least && is_wall)
        return (struct rtt_whole){totals->cpu_ns, "the wall time of the timed threads"};
    if (totals->cpu_ns >= least && strcmp(totals->clock, "thread-cpu") == 0)
        return (struct rtt_whole){totals->cpu_ns, "the CPU time of the timed threads"};

    int64_t process_ns = totals->cpu_ns >= least ? totals->cpu_ns : totals->process_cpu_ns;
    if (is_wall || process_ns < least)
        return (struct rtt_whole){RT_TIMING_UNKNOWN, "an unknown time"};
    return (struct rtt_whole){process_ns, totals->processes > 1 ? "the CPU time of the processes"
                                                                : "the CPU time of the process"};
}

/* A table that was read from text names no roles, but those of its totals are known. */
static unsigned figures_roles(const rt_timing_snapshot *snapshot,
                              const rt_timing_timer_stats *timer)
{
    if (timer->roles || snapshot->totals.elapsed_ns >= 0)
        return timer->roles;
    int row = rtt_cacao_row_of(timer);
    if (row == RT_TIMING_JIT_TOTAL)
        return RT_TIMING_ROLE_COMPILATION;
    return row == RT_TIMING_GC_TOTAL ? RT_TIMING_ROLE_GC : 0;
}

struct rtt_role_time rtt_time_in_role(const rt_timing_snapshot *snapshot, unsigned role)
{
    struct rtt_role_time sum = {0};
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[i];
        if (!(figures_roles(snapshot, timer) & role) || !rtt_has_run(timer))
            continue;
        sum.is_played = true;
        sum.count = rtt_figure_sum(sum.count, timer->count);
        sum.time_ns = rtt_figure_sum(sum.time_ns, rtt_timer_time(timer));
        sum.wall_ns = rtt_figure_sum(sum.wall_ns, timer->wall_ns);
        sum.estimated_ns = rtt_figure_sum(sum.estimated_ns, timer->estimated_ns);
        sum.error_ns = rtt_figure_sum(sum.error_ns, rtt_error_of(timer));
    }
    return sum;
}

int64_t rtt_count_in_role(const rt_timing_snapshot *snapshot, unsigned role)
{
    int64_t sum = 0;
    for (int i = 0; i < snapshot->counter_count; i++) {
        if (snapshot->counters[i].roles & role)
            sum = rtt_figure_sum(sum, rtt_or_zero(snapshot->counters[i].value));
    }
    return sum;
}

struct rtt_whole rtt_whole_for_roles(const rt_timing_snapshot *snapshot)
{
    int64_t compilation = rtt_time_in_role(snapshot, RT_TIMING_ROLE_COMPILATION).time_ns;
    int64_t gc = rtt_time_in_role(snapshot, RT_TIMING_ROLE_GC).time_ns;
    return rtt_whole_around(snapshot, compilation > gc ? compilation : gc);
}

static int figures_compare_ranks(const void *left, const void *right)
{
    const struct rtt_rank *a = left;
    const struct rtt_rank *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

void rtt_sort_ranks(struct rtt_rank *ranks, int count)
{
    qsort(ranks, (size_t)count, sizeof *ranks, figures_compare_ranks);
}

static struct rtt_rank *figures_rank(struct rtt_report *report, int count,
                                     struct rtt_rank (*rank_of)(const rt_timing_snapshot *, int))
{
    struct rtt_rank *ranks = rtt_report_alloc(report, (size_t)count, sizeof *ranks);
    if (!ranks)
        return NULL;
    for (int i = 0; i < count; i++)
        ranks[i] = rank_of(report->snapshot, i);
    rtt_sort_ranks(ranks, count);
    return ranks;
}

struct rtt_rank rtt_rank_by_time(const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_timer_stats *timer = &snapshot->timers[i];
    if (rtt_is_wall_only(timer))
        return (struct rtt_rank){1, i, timer->wall_ns};
    int64_t time = rtt_timer_time(timer);
    return (struct rtt_rank){0, i, time > timer->self_ns ? time : timer->self_ns};
}

static struct rtt_rank figures_position_rank(const rt_timing_snapshot *snapshot, int i)
{
    return (struct rtt_rank){0, i, snapshot->timer_count - i};
}

static struct rtt_rank figures_subject_rank(const rt_timing_snapshot *snapshot, int i)
{
    const rt_timing_subject_stats *subject = &snapshot->subjects[i];
    return (struct rtt_rank){rtt_is_surely_costly(snapshot, subject) ? subject->timer : -1, i,
                             subject->total_ns};
}

static struct rtt_rank figures_thread_rank(const rt_timing_snapshot *snapshot, int i)
{
    return (struct rtt_rank){0, i, snapshot->threads[i].cpu_ns};
}

static struct rtt_rank figures_task_rank(const rt_timing_snapshot *snapshot, int i)
{
    return (struct rtt_rank){0, i, snapshot->tasks[i].total_ns};
}

struct rtt_rank *rtt_rank_timers(struct rtt_report *report)
{
    return figures_rank(report, report->snapshot->timer_count,
                        report->options->order ? figures_position_rank : rtt_rank_by_time);
}

struct rtt_rank *rtt_rank_subjects(struct rtt_report *report)
{
    return figures_rank(report, report->snapshot->subject_count, figures_subject_rank);
}

struct rtt_rank *rtt_rank_threads(struct rtt_report *report)
{
    return figures_rank(report, report->snapshot->thread_count, figures_thread_rank);
}

struct rtt_rank *rtt_rank_tasks(struct rtt_report *report)
{
    return figures_rank(report, report->snapshot->task_count, figures_task_rank);
}
