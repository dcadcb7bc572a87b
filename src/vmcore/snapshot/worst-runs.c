/* Each timer's worst runs. A run's arrays and texts share one block, which begins at its parts. */
#include "snapshot/store.h"

#include <stdlib.h>
#include <string.h>

static size_t worst_runs_text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static void *worst_runs_pack(char **room, const void *bytes, size_t size)
{
    char *copy = *room;
    if (size > 0)
        memcpy(copy, bytes, size);
    *room += size;
    return copy;
}

bool rtt_snapshot_add_worst_run(rt_timing_snapshot *snapshot, const rt_timing_worst_run *run)
{
    size_t parts = run->part_count * sizeof *run->parts;
    size_t gauges = run->gauge_count * sizeof *run->gauges;
    size_t path = run->path_length * sizeof *run->path;
    size_t thread = worst_runs_text_size(run->thread), subject = worst_runs_text_size(run->subject);
    char *room = malloc(parts + gauges + path + thread + subject + 1);
    int position = room ? rtt_store_append(snapshot, RTT_LIST_WORST_RUNS, NULL) : -1;
    if (position < 0) {
        free(room);
        return false;
    }
    rt_timing_worst_run *copy = &snapshot->worst_runs[position];
    *copy = *run;
    copy->parts = worst_runs_pack(&room, run->parts, parts);
    copy->gauges = worst_runs_pack(&room, run->gauges, gauges);
    copy->path = worst_runs_pack(&room, run->path, path);
    copy->thread = run->thread ? worst_runs_pack(&room, run->thread, thread) : NULL;
    copy->subject = run->subject ? worst_runs_pack(&room, run->subject, subject) : NULL;
    return true;
}

void rtt_free_worst_run(rt_timing_worst_run *run)
{
    free((void *)run->parts);
}

static void worst_runs_renumber(const struct rtt_transfer *transfer, rt_timing_worst_run *run)
{
    int *path = (int *)run->path;
    rt_timing_amount *parts = (rt_timing_amount *)run->parts;
    rt_timing_amount *gauges = (rt_timing_amount *)run->gauges;
    run->timer = transfer->timers[run->timer];
    for (int i = 0; i < run->path_length; i++)
        if (path[i] != RT_TIMING_FOLDED)
            path[i] = transfer->timers[path[i]] < 0 ? RT_TIMING_FOLDED : transfer->timers[path[i]];
    int kept = 0;
    for (int i = 0; i < run->part_count; i++)
        if (transfer->timers[parts[i].position] >= 0)
            parts[kept++] = (rt_timing_amount){transfer->timers[parts[i].position], parts[i].value};
    run->part_count = kept;
    for (int i = 0; i < run->gauge_count; i++)
        gauges[i].position = rtt_counter_in(transfer->into, transfer->from, gauges[i].position);
}

bool rtt_transfer_worst_runs(const struct rtt_transfer *transfer)
{
    rt_timing_snapshot *into = transfer->into;
    for (int i = 0; i < transfer->from->worst_run_count; i++) {
        rt_timing_worst_run run = transfer->from->worst_runs[i];
        if (run.start_ns >= 0)
            run.start_ns = rtt_value_sum(run.start_ns, transfer->shift_ns);
        if ((run.start_ns < 0 && transfer->shift_ns < 0) || transfer->timers[run.timer] < 0)
            continue;
        if (!rtt_snapshot_add_worst_run(into, &run))
            return false;
        worst_runs_renumber(transfer, &into->worst_runs[into->worst_run_count - 1]);
    }
    return true;
}

bool rtt_ranks_runs_by_wall(const rt_timing_timer_stats *timer)
{
    if (timer->histogram)
        return timer->histogram->is_wall;
    return timer->roles & RT_TIMING_ROLE_GC_PAUSE;
}

static int worst_runs_compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int worst_runs_by_timer(const void *left, const void *right)
{
    const rt_timing_worst_run *a = left, *b = right;
    return a->timer - b->timer;
}

static int worst_runs_by_cpu(const void *left, const void *right)
{
    const rt_timing_worst_run *a = left, *b = right;
    if (a->cpu_ns != b->cpu_ns)
        return worst_runs_compare(b->cpu_ns, a->cpu_ns);
    if (a->wall_ns != b->wall_ns)
        return worst_runs_compare(b->wall_ns, a->wall_ns);
    return worst_runs_compare(a->start_ns, b->start_ns);
}

static int worst_runs_by_wall(const void *left, const void *right)
{
    const rt_timing_worst_run *a = left, *b = right;
    return a->wall_ns != b->wall_ns ? worst_runs_compare(b->wall_ns, a->wall_ns)
                                    : worst_runs_by_cpu(a, b);
}

void rtt_trim_worst_runs(rt_timing_snapshot *snapshot)
{
    rt_timing_worst_run *runs = snapshot->worst_runs;
    int count = snapshot->worst_run_count, kept = 0;
    if (count > 0)
        qsort(runs, count, sizeof *runs, worst_runs_by_timer);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && runs[end].timer == runs[first].timer)
            end++;
        bool by_wall = rtt_ranks_runs_by_wall(&snapshot->timers[runs[first].timer]);
        qsort(runs + first, end - first, sizeof *runs,
              by_wall ? worst_runs_by_wall : worst_runs_by_cpu);
        for (int i = first; i < end; i++) {
            if (i - first < RTT_WORST_RUNS_PER_TIMER)
                runs[kept++] = runs[i];
            else
                rtt_free_worst_run(&runs[i]);
        }
    }
    snapshot->worst_run_count = kept;
}
