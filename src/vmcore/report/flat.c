/* "flat": the layout of GCC 12's -ftime-report. As there, the ordinary rows are self times that add
 * up to the TOTAL, while a "phase" row or a "|name" row overlaps them. */
#include "report/details.h"

#include <stdlib.h>
#include <string.h>

enum { FLAT_NAME_WIDTH = 35 };
enum flat_column { FLAT_USER, FLAT_SYSTEM, FLAT_WALL, FLAT_MEMORY, FLAT_COLUMNS };

struct flat_figures {
    int64_t in[FLAT_COLUMNS];
};

struct flat_printer {
    struct rtt_report *report;
    const struct rtt_outline *outline;
    struct flat_figures total;
    bool is_split; /* user and system time are known apart */
};

/* One time of the snapshot's own clock, in the column where it belongs. */
static struct flat_figures flat_unsplit(const struct flat_printer *printer, int64_t ns,
                                        int64_t wall_ns, int64_t bytes)
{
    if (rtt_counts_wall_time(printer->report->snapshot))
        return (struct flat_figures){{RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN, ns, bytes}};
    return (struct flat_figures){{ns, RT_TIMING_UNKNOWN, wall_ns, bytes}};
}

static struct flat_figures flat_self(const struct flat_printer *printer,
                                     const rt_timing_timer_stats *timer)
{
    if (printer->is_split && timer->user_ns >= 0)
        return (struct flat_figures){
            {timer->user_ns, timer->system_ns, timer->self_wall_ns, timer->bytes}};
    return flat_unsplit(printer, timer->self_ns, timer->self_wall_ns, timer->bytes);
}

/* The optional columns are self figures, except in a row that has no self time. */
static struct flat_figures flat_overlapping(const struct flat_printer *printer,
                                            const rt_timing_timer_stats *timer)
{
    if (timer->self_ns < 0 && printer->is_split && timer->user_ns >= 0)
        return (struct flat_figures){
            {timer->user_ns, timer->system_ns, timer->wall_ns, timer->bytes}};
    return flat_unsplit(printer, rtt_timer_time(timer), timer->wall_ns,
                        timer->self_ns < 0 ? timer->bytes : RT_TIMING_UNKNOWN);
}

static void flat_put_memory(struct rtt_sink *out, int64_t bytes, int width)
{
    const int64_t kib = 1024;
    if (bytes < 10 * kib)
        rtt_putf(out, "%*s ", width, rtt_figure(bytes, 1, 0).text);
    else if (bytes < 10 * kib * kib)
        rtt_putf(out, "%*lldk", width, (long long)(bytes / kib));
    else
        rtt_putf(out, "%*lldM", width, (long long)(bytes / (kib * kib)));
}

static void flat_put_name(struct rtt_sink *out, const char *prefix, const char *name)
{
    /* A name that was read from GCC has its prefix already. */
    if (strncmp(name, prefix, strlen(prefix)) == 0)
        prefix = "";
    rtt_putf(out, " %s", prefix);
    rtt_put_spaces(out, FLAT_NAME_WIDTH - (int)strlen(prefix) - rtt_put_plain(out, name));
    rtt_put_char(out, ':');
}

static void flat_put_figures(const struct flat_printer *printer, struct flat_figures figures)
{
    struct rtt_sink *out = printer->report->out;
    for (int column = 0; column < FLAT_COLUMNS; column++) {
        int64_t figure = figures.in[column];
        if (column == FLAT_MEMORY)
            flat_put_memory(out, figure, 6);
        else
            rtt_putf(out, "%7s", rtt_figure(figure, RTT_SECOND, 2).text);
        rtt_putf(out, " (%4s)", rtt_share(figure, printer->total.in[column], 0).text);
    }
}

static void flat_put_row(const struct flat_printer *printer, const char *prefix,
                         const rt_timing_timer_stats *timer, struct flat_figures figures)
{
    flat_put_name(printer->report->out, prefix, timer->name);
    flat_put_figures(printer, figures);
    /* A self time holds no samples but those of zones, and those of other kinds are timed apart. */
    bool is_whole = *prefix || timer->self_ns <= 0;
    bool has_samples =
        is_whole || !printer->outline->is_apart[timer - printer->report->snapshot->timers];
    rtt_put_marks(printer->report, timer, is_whole ? rtt_timer_time(timer) : timer->self_ns,
                  has_samples ? timer->estimated_ns : 0);
    rtt_put_char(printer->report->out, '\n');
}

/* Without self times, as in a CACAO table, a row's own time is what its rows leave of it. */
static void flat_put_derived_rows(const struct flat_printer *printer)
{
    const struct rtt_outline *outline = printer->outline;
    for (int i = 0; i < outline->count; i++) {
        const struct rtt_outline_row *row = &outline->rows[i];
        const rt_timing_timer_stats *timer = &printer->report->snapshot->timers[row->timer];
        int64_t wall_ns = row->end == i + 1 ? row->wall_ns : RT_TIMING_UNKNOWN;
        struct flat_figures figures =
            outline->basis == RTT_OUTLINE_WALL
                ? (struct flat_figures){{-1, -1, row->self_ns, -1}}
                : flat_unsplit(printer, row->self_ns, wall_ns, RT_TIMING_UNKNOWN);
        if (row->self_ns > 0)
            flat_put_row(printer, "", timer, figures);
    }
}

static bool flat_has_self(const rt_timing_timer_stats *timer)
{
    return timer->self_ns > 0 ||
           (timer->self_ns == 0 && (timer->self_wall_ns > 0 || timer->bytes > 0));
}

/* Subtracts from `rest` what it prints. */
static void flat_put_self_rows(const struct flat_printer *printer, struct flat_figures *rest)
{
    const rt_timing_snapshot *snapshot = printer->report->snapshot;
    struct rtt_rank *ranks =
        rtt_report_alloc(printer->report, (size_t)snapshot->timer_count, sizeof *ranks);
    if (!ranks)
        return;
    int count = 0;
    for (int i = 0; i < snapshot->timer_count; i++) {
        if (flat_has_self(&snapshot->timers[i]))
            ranks[count++] = (struct rtt_rank){
                0, i, printer->report->options->order ? 0 : snapshot->timers[i].self_ns};
    }
    rtt_sort_ranks(ranks, count);
    for (int i = 0; i < count; i++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[ranks[i].position];
        struct flat_figures figures = flat_self(printer, timer);
        flat_put_row(printer, "", timer, figures);
        for (int column = 0; column < FLAT_COLUMNS; column++)
            rest->in[column] = rtt_figure_less(rest->in[column], figures.in[column]);
    }
    free(ranks);
}

static void flat_put_overlapping_rows(const struct flat_printer *printer, bool phases)
{
    const struct rtt_outline *outline = printer->outline;
    const rt_timing_snapshot *snapshot = printer->report->snapshot;
    for (int i = 0; i < snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &snapshot->timers[i];
        bool is_phase = timer->options & RT_TIMING_PHASE;
        if (is_phase == phases && (is_phase ? rtt_has_run(timer) : outline->is_apart[i]))
            flat_put_row(printer, is_phase ? "phase " : "|", timer,
                         flat_overlapping(printer, timer));
    }
}

static void flat_put_rows(const struct flat_printer *printer)
{
    const struct rtt_outline *outline = printer->outline;
    struct rtt_sink *out = printer->report->out;
    struct flat_figures rest = printer->total;
    flat_put_overlapping_rows(printer, true);
    flat_put_overlapping_rows(printer, false);
    if (outline->basis >= RTT_OUTLINE_TABLE)
        flat_put_derived_rows(printer);
    else
        flat_put_self_rows(printer, &rest);

    if (outline->unattributed_ns <= 0)
        return;
    rtt_putf(out, " %-*s:", FLAT_NAME_WIDTH, RTT_UNATTRIBUTED_NAME);
    /* Several threads' wall times are summed in the rows, but not in the elapsed time. */
    if (printer->report->snapshot->totals.threads > 1)
        rest.in[FLAT_WALL] = RT_TIMING_UNKNOWN;
    if (!printer->is_split)
        rest = flat_unsplit(printer, outline->unattributed_ns, rest.in[FLAT_WALL],
                            rest.in[FLAT_MEMORY]);
    flat_put_figures(printer, rest);
    rtt_put_char(out, '\n');
}

static struct flat_figures flat_total(const struct flat_printer *printer)
{
    const struct rtt_outline *outline = printer->outline;
    const rt_timing_snapshot *snapshot = printer->report->snapshot;
    const rt_timing_totals *totals = &snapshot->totals;
    if (outline->basis == RTT_OUTLINE_WALL)
        return (struct flat_figures){{-1, -1, outline->whole.ns, totals->bytes}};

    /* Threads wait side by side, so their zones' wall time may exceed the elapsed time. */
    int64_t rows_wall_ns = 0;
    for (int i = 0; i < snapshot->timer_count; i++)
        rows_wall_ns = rtt_figure_sum(rows_wall_ns, rtt_or_zero(snapshot->timers[i].self_wall_ns));
    int64_t wall_ns = totals->elapsed_ns;
    if (rows_wall_ns > 0 && rows_wall_ns > wall_ns && (totals->threads > 1 || wall_ns < 0))
        wall_ns = rows_wall_ns;

    if (printer->is_split)
        return (struct flat_figures){{totals->user_ns, totals->system_ns, wall_ns, totals->bytes}};
    return flat_unsplit(printer, outline->whole.ns, wall_ns, totals->bytes);
}

static void flat_put_total(const struct flat_printer *printer)
{
    struct rtt_sink *out = printer->report->out;
    const int64_t *total = printer->total.in;
    rtt_putf(out, " %-*s:%7s      %8s      %8s      ", FLAT_NAME_WIDTH, "TOTAL",
             rtt_figure(total[FLAT_USER], RTT_SECOND, 2).text,
             rtt_figure(total[FLAT_SYSTEM], RTT_SECOND, 2).text,
             rtt_figure(total[FLAT_WALL], RTT_SECOND, 2).text);
    flat_put_memory(out, total[FLAT_MEMORY], 7);
    rtt_put_char(out, '\n');
}

void rtt_write_flat(struct rtt_report *report)
{
    const rt_timing_totals *totals = &report->snapshot->totals;
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    struct flat_printer printer = {
        .report = report,
        .outline = &outline,
        .is_split =
            totals->user_ns >= 0 && totals->system_ns >= 0 && outline.basis < RTT_OUTLINE_TABLE,
    };
    printer.total = flat_total(&printer);

    rtt_putf(report->out, "\n%-*s%16s%14s%14s%14s\n", FLAT_NAME_WIDTH, "Time variable", "usr",
             "sys", "wall", "mem");
    flat_put_rows(&printer);
    flat_put_total(&printer);
    rtt_put_details(report);
    rtt_put(report->out, "\nShares are of each column's TOTAL.");
    if (printer.total.in[FLAT_USER] >= 0 &&
        (!printer.is_split || outline.basis == RTT_OUTLINE_CALLS))
        rtt_put(report->out, " Where sys is not known, usr is all the CPU time.");
    rtt_put_closing_notes(report, (struct rtt_whole){RT_TIMING_UNKNOWN, NULL}, &outline);
    rtt_outline_free(&outline);
}
