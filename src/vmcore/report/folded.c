/* "folded": a line for each path, "outer;inner 1234", with its self time in nanoseconds. */
#include "report/notes.h"

static void folded_put_path(struct rtt_report *report, const struct rtt_outline *outline, int at)
{
    int path[RTT_OUTLINE_LEVELS], length = 0;
    for (; at >= 0; at = outline->rows[at].parent)
        path[length++] = outline->rows[at].timer;
    while (length-- > 0) {
        if (path[length] == RT_TIMING_FOLDED)
            rtt_put(report->out, RTT_FOLDED_NAME);
        else
            rtt_put_frame(report->out, report->snapshot->timers[path[length]].name);
        if (length > 0)
            rtt_put_char(report->out, ';');
    }
}

static void folded_put_weight(struct rtt_sink *out, int64_t ns)
{
    rtt_put_char(out, ' ');
    rtt_put_integer(out, ns);
    rtt_put_char(out, '\n');
}

/* A task may run inside a zone, so the tasks are a tower of their own. */
static void folded_put_task(struct rtt_sink *out, const rt_timing_task_stats *task)
{
    if (task->total_ns <= 0)
        return;
    rtt_put(out, RTT_TASKS_NAME ";");
    rtt_put_frame(out, task->function);
    rtt_putf(out, ";%s", rtt_class_of_task(task).text);
    folded_put_weight(out, task->total_ns);
}

/* The format has no comments. A stack of no weight is valid, and is not drawn. */
static void folded_put_note(void *out, const char *note)
{
    rtt_put(out, "# ");
    rtt_put_frame(out, note);
    folded_put_weight(out, 0);
}

void rtt_write_folded(struct rtt_report *report)
{
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    rtt_outline_cut(&outline, report->options->depth);
    for (int i = 0; i < outline.count && !report->out->error; i++) {
        if (outline.rows[i].self_ns == 0)
            continue;
        folded_put_path(report, &outline, i);
        folded_put_weight(report->out, outline.rows[i].self_ns);
    }
    if (outline.unattributed_ns > 0) {
        rtt_put(report->out, RTT_UNATTRIBUTED_NAME);
        folded_put_weight(report->out, outline.unattributed_ns);
    }
    for (int i = 0; i < report->snapshot->task_count; i++)
        folded_put_task(report->out, &report->snapshot->tasks[i]);

    struct rtt_notes notes = {report->snapshot, folded_put_note, report->out};
    rtt_note_clock(&notes);
    rtt_note_estimates(&notes);
    rtt_note_basis(&notes, &outline);
    rtt_note_problems(&notes);
    rtt_outline_free(&outline);
}
