/* "overview": each subsystem's self time, and the rest of the run. The shares add up to 100%. */
#include "report/details.h"

#include <stdlib.h>
#include <string.h>

enum {
    OVERVIEW_SUBSYSTEMS = 9, /* past so many rows, the last is the sum of the smaller ones */
    OVERVIEW_ROWS = OVERVIEW_SUBSYSTEMS + 2,
    OVERVIEW_BAR = 30,
    OVERVIEW_STEPS = 1000 /* of a share */
};

struct overview_row {
    const char *name; /* that of one of its timers; or NULL, and `caption` says what it is */
    const char *caption;
    int64_t ns, estimated_ns, error_ns;
    int subsystems, steps;
};

struct overview {
    struct overview_row rows[OVERVIEW_ROWS];
    int count;
    int64_t whole_ns;
};

static int overview_by_name(const void *left, const void *right)
{
    const struct overview_row *a = left, *b = right;
    return rtt_compare_subsystems(a->name, b->name);
}

static int overview_by_cost(const void *left, const void *right)
{
    const struct overview_row *a = left, *b = right;
    if (a->ns != b->ns)
        return a->ns < b->ns ? 1 : -1;
    return overview_by_name(a, b);
}

static void overview_add(struct overview_row *sum, const struct overview_row *row)
{
    sum->ns = rtt_figure_sum(sum->ns, row->ns);
    sum->estimated_ns = rtt_figure_sum(sum->estimated_ns, row->estimated_ns);
    sum->error_ns = rtt_figure_sum(sum->error_ns, row->error_ns);
}

/* Fills in one row for each timer. A self time has the error of its own samples, and that of the
 * sampled zones which were taken out of it. */
static void overview_read_timers(struct overview_row *rows, const rt_timing_snapshot *snapshot,
                                 const struct rtt_outline *outline)
{
    bool has_self = outline->basis <= RTT_OUTLINE_SELF;
    for (int i = 0; i < snapshot->timer_count; i++) {
        rows[i].name = snapshot->timers[i].name;
        rows[i].ns = has_self ? rtt_or_zero(snapshot->timers[i].self_ns) : 0;
    }
    for (const struct rtt_outline_row *row = outline->rows; row < outline->rows + outline->count;
         row++) {
        if (row->timer == RT_TIMING_FOLDED)
            continue;
        struct overview_row part = {
            .ns = has_self ? 0 : row->self_ns,
            .estimated_ns = rtt_or_zero(row->estimated_ns),
            .error_ns = rtt_error_of_part(&snapshot->timers[row->timer], row->estimated_ns)};
        overview_add(&rows[row->timer], &part);
        part.ns = 0;
        int above = row->parent >= 0 ? outline->rows[row->parent].timer : -1;
        if (above >= 0 && rtt_compare_subsystems(rows[above].name, rows[row->timer].name) != 0)
            overview_add(&rows[above], &part);
    }
}

/* Leaves one row for each subsystem that has time, costliest first, and returns their number. */
static int overview_group(struct overview_row *rows, int timer_count)
{
    int count = 0;
    qsort(rows, timer_count, sizeof *rows, overview_by_name);
    for (int i = 0; i < timer_count; i++) {
        if (count > 0 && overview_by_name(&rows[count - 1], &rows[i]) == 0)
            overview_add(&rows[count - 1], &rows[i]);
        else
            rows[count++] = rows[i];
    }
    qsort(rows, count, sizeof *rows, overview_by_cost);
    while (count > 0 && rows[count - 1].ns == 0)
        count--;
    return count;
}

static void overview_append(struct overview *overview, struct overview_row row)
{
    if (row.ns <= 0)
        return;
    overview->rows[overview->count++] = row;
    overview->whole_ns = rtt_figure_sum(overview->whole_ns, row.ns);
}

static void overview_append_subsystems(struct overview *overview, const struct overview_row *rows,
                                       int count)
{
    struct overview_row others = {.caption = "smaller subsystems"};
    for (int i = 0; i < count; i++) {
        if (count <= OVERVIEW_SUBSYSTEMS || i < OVERVIEW_SUBSYSTEMS - 1) {
            overview_append(overview, rows[i]);
        } else {
            overview_add(&others, &rows[i]);
            others.subsystems++;
        }
    }
    overview_append(overview, others);
}

static void overview_append_rest(struct overview *overview, const rt_timing_totals *totals)
{
    int64_t rest_ns = totals->unattributed_ns,
            before_ns = rtt_or_zero(totals->before_first_probe_ns);
    if (rest_ns < 0) {
        overview_append(overview, (struct overview_row){
                                      .caption = "the rest",
                                      .ns = rtt_figure_less(totals->cpu_ns, overview->whole_ns)});
        return;
    }
    before_ns = before_ns < rest_ns ? before_ns : rest_ns;
    overview_append(overview,
                    (struct overview_row){.caption = "unattributed", .ns = rest_ns - before_ns});
    overview_append(overview,
                    (struct overview_row){.caption = "before the first probe", .ns = before_ns});
}

/* Rounds down, and gives the steps that are left over to the rows that lost most by it. */
static void overview_round_shares(struct overview *overview)
{
    double lost[OVERVIEW_ROWS];
    int left = OVERVIEW_STEPS;
    for (int i = 0; i < overview->count; i++) {
        double steps = (double)overview->rows[i].ns * OVERVIEW_STEPS / (double)overview->whole_ns;
        overview->rows[i].steps = (int)steps;
        lost[i] = steps - overview->rows[i].steps;
        left -= overview->rows[i].steps;
    }
    for (; left > 0 && overview->count > 0; left--) {
        int most = 0;
        for (int i = 1; i < overview->count; i++)
            most = lost[i] > lost[most] ? i : most;
        overview->rows[most].steps++;
        lost[most]--;
    }
}

static void overview_put_subsystem(struct rtt_report *report, const char *timer_name)
{
    size_t length = rtt_subsystem_length(timer_name);
    char *name = rtt_report_alloc(report, length + 1, 1);
    if (name)
        rtt_put_plain(report->out, memcpy(name, timer_name, length));
    free(name);
}

static void overview_put_row(struct rtt_report *report, const struct overview_row *row)
{
    struct rtt_sink *out = report->out;
    int bar = (row->steps * OVERVIEW_BAR + OVERVIEW_STEPS / 2) / OVERVIEW_STEPS;
    rtt_putf(out, "%12s %5s%%  ", rtt_duration(row->ns).text, rtt_decimal(row->steps, 10, 1).text);
    for (int i = 0; i < OVERVIEW_BAR; i++)
        rtt_put_char(out, i < bar ? '#' : ' ');
    rtt_put(out, "  ");
    if (row->name)
        overview_put_subsystem(report, row->name);
    else if (row->subsystems > 0)
        rtt_putf(out, "[%d %s]", row->subsystems, row->caption);
    else
        rtt_putf(out, "[%s]", row->caption);
    if (row->estimated_ns > 0)
        rtt_putf(out, "  %s", rtt_estimate_mark(row->error_ns, row->ns).text);
    rtt_put_char(out, '\n');
}

static void overview_put_notes(struct rtt_report *report, const struct rtt_outline *outline,
                               int64_t whole_ns)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct rtt_notes notes = rtt_plain_notes(report);
    struct rtt_whole whole = rtt_whole_around(snapshot, 0);
    if (whole.ns != whole_ns)
        whole = (struct rtt_whole){whole_ns, "the sum of these rows"};
    rtt_note_whole(&notes, whole);
    if (outline->basis > RTT_OUTLINE_SELF && outline->count > 0)
        rtt_putf(report->out,
                 "There are no self times: these are the table's %sfigures, and may overlap.\n",
                 outline->basis == RTT_OUTLINE_WALL ? "wall " : "");
    if (outline->apart_count > 0 && outline->basis != RTT_OUTLINE_SELF)
        rtt_putf(report->out,
                 "This leaves out %d row%s that the tree format shows as timed apart.\n",
                 outline->apart_count, rtt_plural(outline->apart_count));
    int64_t untimed_ns = rtt_figure_less(snapshot->totals.process_cpu_ns, snapshot->totals.cpu_ns);
    if (!rtt_counts_wall_time(snapshot) && untimed_ns > snapshot->totals.cpu_ns / 50 &&
        untimed_ns > 0)
        rtt_putf(report->out, "Outside the timed threads, the process used %s more.\n",
                 rtt_duration(untimed_ns).text);
    rtt_note_unknown_times(&notes);
    rtt_note_timers_to_sample(&notes);
    rtt_note_problems(&notes);
}

void rtt_write_overview(struct rtt_report *report)
{
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    struct overview_row *rows = rtt_report_alloc(report, snapshot->timer_count, sizeof *rows);
    if (rows) {
        struct overview overview = {0};
        overview_read_timers(rows, snapshot, &outline);
        overview_append_subsystems(&overview, rows, overview_group(rows, snapshot->timer_count));
        if (outline.basis <= RTT_OUTLINE_SELF || overview.count == 0)
            overview_append_rest(&overview, &snapshot->totals);
        overview_round_shares(&overview);
        rtt_put_title(report, "Self time by subsystem");
        for (int i = 0; i < overview.count; i++)
            overview_put_row(report, &overview.rows[i]);
        overview_put_notes(report, &outline, overview.whole_ns);
    }
    free(rows);
    rtt_outline_free(&outline);
}
