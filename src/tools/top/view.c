#include "top/view.h"

#include "compare/spread.h"
#include "report/figures.h"
#include "report/number.h"
#include "snapshot/store.h"
#include "support.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { HEADING_LINES = 4, PAST_SPANS = 16, LEAST_PAST_SPANS = 3, PAST_HEIGHTS = 8 };

/* A timer or a task. All but its last figure are for the interval. */
struct activity {
    struct row row;
    int64_t self_ns, total_ns, calls, all_time_ns;
    int timer; /* its position in the latest report, or -1 for a task */
};

static int64_t time_of(const rt_timing_timer_stats *timer, bool is_wall)
{
    if (is_wall)
        return timer->wall_ns;
    return rtt_timer_time(timer) >= 0 ? rtt_timer_time(timer) : timer->self_ns;
}

static int list_timers(const struct view *view, struct activity *activities)
{
    int count = 0;
    for (int i = 0; i < view->change->timer_count; i++) {
        const rt_timing_timer_stats *now = &view->change->timers[i];
        const rt_timing_timer_stats *all = rt_timing_snapshot_find(view->latest, now->name);
        if (!all || !rtt_has_run(all))
            continue;
        bool is_wall = rtt_is_wall_only(all);
        activities[count++] = (struct activity){
            {.name = all->name, .label = all->label, .is_wall = is_wall, .timer = now},
            now->self_ns,
            time_of(now, is_wall),
            now->count,
            time_of(all, is_wall),
            (int)(all - view->latest->timers)};
    }
    return count;
}

static int list_tasks(const struct view *view, struct activity *activities)
{
    for (int i = 0; i < view->change->task_count; i++) {
        const rt_timing_task_stats *now = &view->change->tasks[i];
        int all = rtt_store_find(view->latest, RTT_LIST_TASKS,
                                 rtt_task_key(now->function, now->priority, now->kind, now->type));
        activities[i] =
            (struct activity){{.name = now->function, .label = now->function, .is_task = true},
                              RT_TIMING_UNKNOWN,
                              now->total_ns,
                              now->count,
                              all >= 0 ? view->latest->tasks[all].total_ns : RT_TIMING_UNKNOWN,
                              -1};
    }
    return view->change->task_count;
}

static int64_t sort_key(const struct activity *activity, enum order order)
{
    switch (order) {
    case BY_SELF:
        return activity->self_ns;
    case BY_CALLS:
        return activity->calls;
    case BY_ALL_TIME:
        return activity->all_time_ns;
    default:
        return activity->total_ns;
    }
}

/* Rows that are idle now keep the order of their time so far. */
static struct rtt_rank *rank(const struct activity *activities, int count, enum order order)
{
    struct rtt_rank *ranks = new_array(count, sizeof *ranks);
    for (int i = 0; i < count; i++) {
        int64_t now = sort_key(&activities[i], order);
        ranks[i] = (struct rtt_rank){now <= 0, i, now > 0 ? now : activities[i].all_time_ns};
    }
    rtt_sort_ranks(ranks, count);
    return ranks;
}

static enum order choose_order(const struct view *view)
{
    if (view->order != BY_DEFAULT)
        return view->order;
    return view->latest->node_count > 0 && view->latest->task_count == 0 ? BY_SELF : BY_TOTAL;
}

static void end_line(const struct page *page, const struct view *view)
{
    rtt_put(page->out, view->height ? "\033[K\n" : "\n");
}

/* The wall time that a snapshot covers. In a sum, the elapsed times of its processes overlap. */
static int64_t interval_of(const rt_timing_snapshot *snapshot)
{
    return snapshot->totals.processes > 1 ? rtt_snapshot_length(snapshot)
                                          : snapshot->totals.elapsed_ns;
}

/* How wide the column of the recent past is, with its gap; 0 until there is a past to speak of. */
static int past_width(const struct view *view)
{
    return view->latest->span_count >= LEAST_PAST_SPANS ? PAST_SPANS + 1 : 0;
}

/* The figure that the rows are sorted by, for each nanosecond of the span. */
static double rate_in_span(const struct rtt_span *span, const struct activity *activity,
                           enum order order)
{
    const rt_timing_span_timer *timer = rtt_span_timer(span, activity->timer);
    int64_t length_ns = span->head.end_ns - span->head.start_ns;
    if (!timer || length_ns == 0)
        return 0;
    int64_t figure = order == BY_CALLS                   ? timer->count
                     : activity->row.is_wall             ? timer->wall_ns
                     : order == BY_SELF                  ? timer->self_ns
                     : timer->total_ns > timer->table_ns ? timer->total_ns
                                                         : timer->table_ns;
    return (double)rtt_or_zero(figure) / (double)length_ns;
}

/* A character for each of the last spans, as high as the row's figure against its own peak. */
static void write_past(const struct page *page, const struct view *view,
                       const struct activity *activity, enum order order)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char letters[] = " _.:-=+*#";
    const rt_timing_snapshot *latest = view->latest;
    double rates[PAST_SPANS] = {0}, peak = 0;
    for (int i = 0; i < PAST_SPANS; i++) {
        int span = latest->span_count - PAST_SPANS + i;
        if (span >= 0)
            rates[i] = rate_in_span(&latest->spans[span], activity, order);
        peak = fmax(peak, rates[i]);
    }
    for (int i = 0; i < PAST_SPANS; i++) {
        int height = rates[i] > 0 ? (int)fmax(1, round(rates[i] / peak * PAST_HEIGHTS)) : 0;
        if (view->has_blocks)
            rtt_put(page->out, blocks[height]);
        else
            rtt_put_char(page->out, letters[height]);
    }
    rtt_put_char(page->out, ' ');
}

static void write_heading(const struct page *page, const struct view *view)
{
    const rt_timing_snapshot *latest = view->latest;
    const rt_timing_totals *now = &view->change->totals;
    rtt_put_plain(page->out, latest->program ? latest->program : "several programs");
    if (latest->process >= 0)
        rtt_putf(page->out, ", process %lld", (long long)latest->process);
    rtt_putf(page->out, ", up %s; the report is %s s old%s", rtt_duration(interval_of(latest)).text,
             rtt_decimal(view->age_ns, RTT_SECOND, 0).text,
             view->has_ended ? ", and the process has ended" : "");
    end_line(page, view);

    rtt_putf(page->out, "%s %s: the process used %s of a CPU",
             view->change == latest ? "In its first" : "In the last",
             rtt_duration(interval_of(view->change)).text,
             rtt_share(now->process_cpu_ns, interval_of(view->change), 1).text);
    if (latest->node_count > 0)
        rtt_putf(page->out, ", and %s outside zones",
                 rtt_share(now->unattributed_ns, interval_of(view->change), 1).text);
    end_line(page, view);
    end_line(page, view);
}

static void write_columns(const struct page *page, const struct view *view, enum order order)
{
    page_style(page, BOLD);
    if (past_width(view))
        rtt_putf(page->out, "%*s", past_width(view), "recent past ");
    rtt_putf(page->out, "%7s%c%7s%c%11s%c%11s%c row", "self", order == BY_SELF ? '*' : ' ', "total",
             order == BY_TOTAL ? '*' : ' ', "calls/s", order == BY_CALLS ? '*' : ' ', "all time",
             order == BY_ALL_TIME ? '*' : ' ');
    page_style(page, PLAIN);
    if (view->height)
        rtt_put(page->out, "    (s t c a: sort, q: quit)");
    end_line(page, view);
}

static struct rtt_number per_second(int64_t amount, int64_t elapsed_ns)
{
    struct rtt_number rate = {"-"};
    double value = elapsed_ns > 0 ? (double)amount * RTT_SECOND / (double)elapsed_ns : -1;
    if (amount >= 0 && value >= 0)
        snprintf(rate.text, sizeof rate.text, value < 100 ? "%.1f" : "%.0f", value);
    return rate;
}

static void write_activity(const struct page *page, const struct view *view,
                           const struct activity *activity, enum order order)
{
    int64_t elapsed_ns = interval_of(view->change);
    if (past_width(view))
        write_past(page, view, activity, order);
    rtt_putf(page->out, "%7s %7s %11s %11s%s", rtt_share(activity->self_ns, elapsed_ns, 1).text,
             rtt_share(activity->total_ns, elapsed_ns, 1).text,
             per_second(activity->calls, elapsed_ns).text, rtt_duration(activity->all_time_ns).text,
             view->height ? "\033[K" : "");
    write_row_name(page, &activity->row);
}

static void write_counter(const struct page *page, const struct view *view, int position)
{
    const rt_timing_counter_stats *counter = &view->latest->counters[position];
    int64_t change = view->change->counters[position].value;
    bool is_bytes = counter->unit == RT_TIMING_BYTES;
    rtt_put_spaces(page->out, past_width(view));
    rtt_putf(page->out, "%25s%2s %11s  ",
             counter->is_gauge ? "" : per_second(change, interval_of(view->change)).text,
             counter->is_gauge ? "" : "/s",
             (is_bytes ? rtt_size(counter->value) : rtt_quantity(counter->value)).text);
    rtt_put_plain(page->out, counter->name);
    end_line(page, view);
}

void write_view(const struct page *page, const void *data)
{
    const struct view *view = data;
    const rt_timing_snapshot *change = view->change;
    struct activity *activities =
        new_array((size_t)change->timer_count + change->task_count, sizeof *activities);
    int count = list_timers(view, activities);
    count += list_tasks(view, activities + count);
    enum order order = choose_order(view);
    struct rtt_rank *ranks = rank(activities, count, order);

    /* The last line stays empty, or the screen would scroll. Counters get up to a quarter. */
    int room = view->height ? view->height - HEADING_LINES - 2 : INT_MAX;
    int counters = smaller(change->counter_count, room / 4);
    if (view->height)
        rtt_put(page->out, "\033[H");
    write_heading(page, view);
    write_columns(page, view, order);
    for (int i = 0; i < smaller(count, room - counters); i++)
        write_activity(page, view, &activities[ranks[i].position], order);
    end_line(page, view);
    for (int i = 0; i < counters; i++)
        write_counter(page, view, i);
    if (view->height)
        rtt_put(page->out, "\033[J");
    free(ranks);
    free(activities);
}
