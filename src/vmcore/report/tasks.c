/* "tasks": a block for each combination of function, priority, kind and type, costliest first. */
#include "report/notes.h"

#include <stdlib.h>

static void blocks_put_task(struct rtt_sink *out, const rt_timing_task_stats *task)
{
    rtt_put(out, "Function: ");
    rtt_put_plain(out, task->function);
    rtt_putf(out, "\nPriority: %d\n", task->priority);
    rtt_putf(out, "Kind: %s\n", rtt_word_for(rtt_task_kind_words, task->kind));
    rtt_putf(out, "Type: %s\n", rtt_word_for(rtt_task_type_words, task->type));
    rtt_putf(out, "Number: %s\n", rtt_figure(task->count, 1, 0).text);
    rtt_putf(out, "Sum: %s usec%s\n", rtt_figure(task->total_ns, RTT_USEC, 3).text,
             rtt_task_estimate_mark(task).text);
    rtt_putf(out, "Mean: %s usec\n\n", rtt_figure(rtt_task_mean(task), RTT_USEC, 3).text);
}

void rtt_write_tasks(struct rtt_report *report)
{
    struct rtt_notes notes = rtt_plain_notes(report);
    struct rtt_rank *ranks = rtt_rank_tasks(report);
    if (!ranks)
        return;
    for (int i = 0; i < report->snapshot->task_count; i++)
        blocks_put_task(report->out, &report->snapshot->tasks[ranks[i].position]);
    free(ranks);
    if (report->snapshot->task_count == 0)
        rtt_put(report->out, "No tasks were recorded.\n");
    rtt_note_clock(&notes);
    rtt_note_problems(&notes);
}
