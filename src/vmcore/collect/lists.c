/* The parts of a snapshot that are plain lists: subjects, tasks, past threads,
 * counters, problems. */
#include "collect/capture.h"

#include "probe/subject.h"
#include "probe/task-table.h"

bool rtt_collect_subjects(struct rtt_capture *capture, const struct rtt_subject_table *table,
                          struct rtt_captured_row *copy)
{
    if (!capture->subjects && !(capture->subjects = rtt_snapshot_new()))
        return false;
    const struct rtt_subject_entry *entries;
    for (int i = 0, count = rtt_subject_entries(table, &entries, &copy->subject_floor_ns);
         i < count; i++) {
        char key[8 * RTT_SUBJECT_KEY_CELLS + 1];
        int64_t figures[RTT_SUBJECT_FIGURES], version;
        int tries = 0;
        do {
            version = rtt_latch_get(entries[i].figures, RTT_SUBJECT_FIGURES, figures);
            rtt_peek_text(entries[i].key, RTT_SUBJECT_KEY_CELLS, key);
        } while (rtt_latch_moved(entries[i].figures, version, &tries));
        if (figures[RTT_SUBJECT_COUNT] == 0)
            continue;
        rt_timing_subject_stats *subject =
            rtt_snapshot_subject(capture->subjects, copy->timer, key);
        if (!subject)
            return false;
        subject->count += figures[RTT_SUBJECT_COUNT];
        subject->total_ns = rtt_capped_sum(subject->total_ns, figures[RTT_SUBJECT_NS]);
    }
    return true;
}

bool rtt_collect_tasks(rt_timing_snapshot *snapshot, const struct rtt_task_table *table)
{
    for (const struct rtt_task_entry *entry = table->entries; entry < table->entries + table->size;
         entry++) {
        int64_t total_ns, count = rtt_latch_read(entry->total_ns, 1, &total_ns);
        if (count == 0)
            continue;
        const char *name = rt_timing_function_name((rt_timing_function)RTT_PEEK(entry->function));
        unsigned sum = RTT_MINIMAL ? RTT_TASK_TIMED : RTT_PEEK(entry->class) >> RTT_TASK_SUM_SHIFT;
        unsigned class = RTT_PEEK(entry->class) % RTT_TASK_IN_USE;
        rt_timing_task_stats *task =
            name ? rtt_snapshot_task(snapshot, name, (int)(class >> RTT_TASK_PRIORITY_SHIFT),
                                     class % (1 << RTT_TASK_PRIORITY_SHIFT) >> RTT_TASK_KIND_SHIFT,
                                     class % (1 << RTT_TASK_KIND_SHIFT))
                 : NULL;
        if (!task)
            return false;
        if (sum == RTT_TASK_TIMED || sum == RTT_TASK_UNTIMED_RUNS)
            task->count = rtt_figure_sum(task->count, sum == RTT_TASK_TIMED ? count : total_ns);
        if (sum == RTT_TASK_TIMED || sum == RTT_TASK_ESTIMATE)
            task->total_ns = rtt_figure_sum(task->total_ns, total_ns);
        if (sum == RTT_TASK_ESTIMATE)
            task->estimated_ns = rtt_figure_sum(task->estimated_ns, total_ns);
        if (sum == RTT_TASK_ERROR)
            task->error_ns = rtt_figure_sum(task->error_ns, total_ns);
    }
    return true;
}

/* One that the snapshot lists already lost its record after that was captured. */
bool rtt_collect_past_threads(rt_timing_snapshot *snapshot)
{
    const struct rtt_past_thread *past;
    int with_records = snapshot->thread_count;
    for (int i = 0, count = rtt_past_threads(&past); i < count; i++) {
        char name[8 * RTT_NAME_CELLS + 1];
        int64_t figures[RTT_PAST_FIGURES], version;
        int tries = 0;
        do {
            version = rtt_latch_get(past[i].figures, RTT_PAST_FIGURES, figures);
            rtt_peek_text(past[i].name, RTT_NAME_CELLS, name);
        } while (rtt_latch_moved(past[i].figures, version, &tries));
        if (figures[RTT_PAST_ID] == 0)
            continue;
        rt_timing_thread_stats *thread = rtt_snapshot_thread(snapshot, figures[RTT_PAST_ID], name);
        if (!thread)
            return false;
        if (thread - snapshot->threads < with_records)
            continue;
        thread->threads = 1;
        thread->cpu_ns += figures[RTT_PAST_CPU];
        thread->unattributed_ns += figures[RTT_PAST_UNATTRIBUTED];
    }
    snapshot->totals.threads = rtt_threads_seen();
    return true;
}

bool rtt_collect_counters(rt_timing_snapshot *snapshot, const struct rtt_record *only)
{
    rt_timing_counter_stats stats;
    for (int i = 0; rtt_read_counter_stats(i, only, &stats); i++) {
        rt_timing_counter_stats *counter = rtt_snapshot_counter(snapshot, stats.name);
        if (!counter)
            return false;
        stats.name = counter->name;
        *counter = stats;
    }
    return true;
}

bool rtt_add_problem(rt_timing_snapshot *snapshot, enum rtt_problem_kind kind, int64_t count)
{
    char message[512];
    const char *name = rtt_describe_problem(kind, message, sizeof message);
    rt_timing_problem *problem = rtt_snapshot_problem(snapshot, name, message);
    if (problem)
        problem->count += count;
    return problem != NULL;
}

bool rtt_collect_problems(rt_timing_snapshot *snapshot)
{
    for (int kind = 0; kind < RTT_PROBLEM_KINDS; kind++) {
        int64_t count = rtt_problem_count(kind);
        if (count > 0 && !rtt_add_problem(snapshot, kind, count))
            return false;
    }
    return true;
}
