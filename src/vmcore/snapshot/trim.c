/* Keeping the costliest subjects and threads, so that a sum of many snapshots stays small. */
#include "snapshot/store.h"

#include <stdlib.h>
#include <string.h>

static int trim_by_timer_then_cost(const void *left, const void *right)
{
    const rt_timing_subject_stats *a = left, *b = right;
    if (a->timer != b->timer)
        return a->timer - b->timer;
    if (a->total_ns != b->total_ns)
        return a->total_ns < b->total_ns ? 1 : -1;
    return strcmp(a->key, b->key);
}

/* Waits until the list has doubled, so that sorting costs little for each subject added. */
bool rtt_trim_subjects(rt_timing_snapshot *snapshot)
{
    if (snapshot->subject_count <=
        2 * snapshot->store->subjects_after_trim + 32 * RTT_SUBJECTS_PER_TIMER)
        return true;
    struct rtt_taken_list old = rtt_store_take_list(snapshot, RTT_LIST_SUBJECTS);
    qsort(old.entries, old.count, sizeof(rt_timing_subject_stats), trim_by_timer_then_cost);
    const rt_timing_subject_stats *subject = old.entries;
    bool ok = true;
    for (int i = 0, rank = 0; ok && i < old.count; i++, subject++) {
        rank = i > 0 && subject[-1].timer == subject->timer ? rank + 1 : 0;
        if (rank == RTT_SUBJECTS_PER_TIMER) {
            /* The costliest that goes may also have lacked as much as the old floor. */
            int64_t *floor_ns = &snapshot->timers[subject->timer].subject_floor_ns;
            *floor_ns = rtt_figure_sum(*floor_ns, subject->total_ns);
        }
        if (rank >= RTT_SUBJECTS_PER_TIMER)
            continue;
        rt_timing_subject_stats *kept =
            rtt_snapshot_subject(snapshot, subject->timer, subject->key);
        ok = kept != NULL;
        if (ok) {
            kept->count = subject->count;
            kept->total_ns = subject->total_ns;
        }
    }
    snapshot->store->subjects_after_trim = snapshot->subject_count;
    rtt_store_free_taken(&old);
    return ok;
}

/* Costliest first, and "other threads" last. */
static int trim_by_thread_cost(const void *left, const void *right)
{
    const rt_timing_thread_stats *a = left, *b = right;
    if ((a->id == 0) != (b->id == 0))
        return a->id == 0 ? 1 : -1;
    if (a->cpu_ns != b->cpu_ns)
        return a->cpu_ns < b->cpu_ns ? 1 : -1;
    return (a->id > b->id) - (a->id < b->id);
}

bool rtt_trim_threads(rt_timing_snapshot *snapshot)
{
    bool has_others = rtt_store_find(snapshot, RTT_LIST_THREADS, (struct rtt_key){"", 0}) >= 0;
    if (snapshot->thread_count - has_others <= RTT_MAX_LISTED_THREADS)
        return true;
    struct rtt_taken_list old = rtt_store_take_list(snapshot, RTT_LIST_THREADS);
    qsort(old.entries, old.count, sizeof(rt_timing_thread_stats), trim_by_thread_cost);
    const rt_timing_thread_stats *thread = old.entries;
    bool ok = true;
    for (int i = 0; ok && i < old.count; i++, thread++) {
        rt_timing_thread_stats *kept = i < RTT_MAX_LISTED_THREADS
                                           ? rtt_snapshot_thread(snapshot, thread->id, thread->name)
                                           : rtt_snapshot_thread(snapshot, 0, NULL);
        ok = kept != NULL;
        if (ok)
            rtt_combine_thread(kept, thread, rtt_figure_sum);
    }
    rtt_store_free_taken(&old);
    return ok;
}

bool rtt_snapshot_trim(rt_timing_snapshot *snapshot)
{
    rtt_trim_worst_runs(snapshot);
    return rtt_trim_subjects(snapshot) && rtt_trim_threads(snapshot);
}
