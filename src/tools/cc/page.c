/* The default form of a build's report: the steps, and then the costliest of each kind. */
#include "cc/cc.h"

#include "cc/rows.h"
#include "report/details.h"
#include "report/format.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { LIST_LENGTH = 10 };

struct entry {
    const char *name;
    int64_t ns, count;
};

struct list {
    struct entry entries[LIST_LENGTH]; /* the costliest first */
    int length;
    int64_t floor_ns; /* as a timer's subject_floor_ns */
};

static bool is_before(const struct entry *a, const struct entry *b)
{
    return a->ns != b->ns ? a->ns > b->ns : strcmp(a->name, b->name) < 0;
}

static void offer(struct list *list, struct entry entry)
{
    if (entry.ns <= 0 && entry.count <= 0)
        return;
    int at = list->length < LIST_LENGTH ? list->length++ : LIST_LENGTH;
    for (; at > 0 && is_before(&entry, &list->entries[at - 1]); at--)
        if (at < LIST_LENGTH)
            list->entries[at] = list->entries[at - 1];
    if (at < LIST_LENGTH)
        list->entries[at] = entry;
}

static void offer_subjects(struct list *list, const rt_timing_snapshot *snapshot, const char *name)
{
    const rt_timing_timer_stats *row = rt_timing_snapshot_find(snapshot, name);
    for (int i = 0; row && i < snapshot->subject_count; i++) {
        const rt_timing_subject_stats *subject = &snapshot->subjects[i];
        if (&snapshot->timers[subject->timer] == row)
            offer(list, (struct entry){subject->key, subject->total_ns, subject->count});
    }
    if (row && row->subject_floor_ns > list->floor_ns)
        list->floor_ns = row->subject_floor_ns;
}

static void put_list(struct rtt_report *report, const struct list *list, const char *title,
                     bool is_wall, int64_t whole_ns)
{
    if (list->length == 0)
        return;
    rtt_put_heading(report, title,
                    is_wall ? "     wall ms    share      count"
                            : "      CPU ms    share      count");
    for (int i = 0; i < list->length; i++) {
        const struct entry *entry = &list->entries[i];
        rtt_putf(report->out, "%12s %8s %10s  ", rtt_figure(entry->ns, RTT_MSEC, 1).text,
                 rtt_share(entry->ns, whole_ns, 1).text, rtt_figure(entry->count, 1, 0).text);
        rtt_put_plain(report->out, entry->name);
        rtt_put_char(report->out, '\n');
    }
    if (list->floor_ns > list->entries[list->length - 1].ns)
        rtt_putf(report->out,
                 "Cheap ones were dropped on the way: any of them may lack up to %s.\n",
                 rtt_duration(list->floor_ns).text);
}

static void put_subjects(struct rtt_report *report, const char *title, const char *name,
                         const char *second_name, bool is_wall)
{
    const rt_timing_timer_stats *total = rt_timing_snapshot_find(report->snapshot, TOTAL_ROW);
    struct list list = {0};
    offer_subjects(&list, report->snapshot, name);
    if (second_name)
        offer_subjects(&list, report->snapshot, second_name);
    put_list(report, &list, title, is_wall, is_wall ? total->wall_ns : total->total_ns);
}

/* These rows of clang's only run other passes, and would fill the list. */
static bool is_wrapper(const char *name)
{
    static const char *const marks[] = {"ExecuteCompiler", "PassManager",  "Adaptor",
                                        "WrapperPass",     "RepeatedPass", "OptModule",
                                        "OptFunction",     "RunPass"};
    for (int i = 0; i < COUNT_OF(marks); i++)
        if (strstr(name, marks[i]))
            return true;
    return false;
}

static void put_passes(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    const rt_timing_timer_stats *total = rt_timing_snapshot_find(snapshot, TOTAL_ROW);
    const rt_timing_timer_stats *compile = rt_timing_snapshot_find(snapshot, COMPILE_ROW);
    struct list gcc = {0}, gcc_by_wall = {0}, clang = {0};
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *row = &snapshot->timers[i];
        if (row->parent < 0 || &snapshot->timers[row->parent] != compile)
            continue;
        if (row->self_ns >= 0)
            offer(&gcc, (struct entry){row->name, row->self_ns, row->count});
        else if (row->self_wall_ns >= 0)
            offer(&gcc_by_wall, (struct entry){row->name, row->self_wall_ns, row->count});
        else if (!is_wrapper(row->name))
            offer(&clang, (struct entry){row->name, row->wall_ns, row->count});
    }
    put_list(report, &gcc, "Costliest passes of GCC", false, total->total_ns);
    put_list(report, &gcc_by_wall, "Costliest passes of GCC", true, total->wall_ns);
    put_list(report, &clang, "Costliest passes of clang, with the passes inside them", true,
             total->wall_ns);
}

static void put_steps(struct rtt_report *report)
{
    static const char *const names[] = {PREPROCESS_ROW, COMPILE_ROW, LINK_ROW, TOTAL_ROW};
    const rt_timing_timer_stats *total = rt_timing_snapshot_find(report->snapshot, TOTAL_ROW);
    rtt_put_heading(report, "The compilers' commands",
                    "      CPU ms    share      count      wall ms");
    for (int i = 0; i < COUNT_OF(names); i++) {
        const rt_timing_timer_stats *row = rt_timing_snapshot_find(report->snapshot, names[i]);
        if (row && (row->count != 0 || row == total))
            rtt_putf(report->out, "%12s %8s %10s %12s  %s\n",
                     rtt_figure(row->total_ns, RTT_MSEC, 1).text,
                     rtt_share(row->total_ns, total->total_ns, 1).text,
                     rtt_figure(row->count, 1, 0).text, rtt_figure(row->wall_ns, RTT_MSEC, 1).text,
                     names[i]);
    }
}

bool has_build(const rt_timing_snapshot *snapshot)
{
    const char *source = snapshot->totals.source;
    return source && (strcmp(source, BUILD_SOURCE) == 0 || strcmp(source, "mixed") == 0) &&
           rt_timing_snapshot_find(snapshot, TOTAL_ROW) &&
           rt_timing_snapshot_find(snapshot, COMPILE_ROW);
}

void write_build(struct rtt_report *report)
{
    /* The build also ran programs that have timers of their own. */
    if (strcmp(report->snapshot->totals.source, BUILD_SOURCE) != 0)
        rtt_put_table_rows(report);
    put_steps(report);
    put_subjects(report, "Costliest files", COMPILE_ROW, NULL, false);
    put_subjects(report, "Costliest files to preprocess alone", PREPROCESS_ROW, NULL, false);
    put_subjects(report, "Costliest links", LINK_ROW, NULL, false);
    put_passes(report);
    put_subjects(report, "Costliest headers, with what they include", HEADER_ROW, NULL, true);
    put_subjects(report, "Costliest templates, with what they instantiate", CLASS_TEMPLATE_ROW,
                 FUNCTION_TEMPLATE_ROW, true);
    struct rtt_notes notes = rtt_plain_notes(report);
    if (report->snapshot->problem_count > 0)
        rtt_put_char(report->out, '\n');
    rtt_note_problems(&notes);
}
