#include "compare/rows.h"

#include "base/text.h"
#include "input/cacao.h"
#include "report/figures.h"
#include "snapshot/store.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A timer, task function or counter, in that order; or last, the whole run. */
struct owner {
    int runs_on_side[2];
    int last_run; /* that was counted, plus one */
    bool has_self, contains_others;
    enum figure figure;
    int first_row, end_row;
};

struct builder {
    struct rows *rows;
    struct row_request request;
    struct owner *owners;
    int first_task, first_counter, whole;
};

const char *figure_name(enum figure figure)
{
    static const char *const names[] = {"table", "table", "total", "self", "wall"};
    return names[figure];
}

const char *measure_name(enum measure measure)
{
    static const char *const names[] = {"time", "count", "bytes",   "longest", "p50",
                                        "p90",  "p99",   "counter", "whole",   "own"};
    return names[measure];
}

/* ---- The value of one run ---- */

static int64_t figure_of(const rt_timing_timer_stats *timer, enum figure figure)
{
    switch (figure) {
    case TOTAL_FIGURE:
        return timer->total_ns;
    case SELF_FIGURE:
        return timer->self_ns;
    case WALL_FIGURE:
        /* GCC gives the wall time of its ordinary rows only as self time. */
        return timer->wall_ns >= 0 ? timer->wall_ns : timer->self_wall_ns;
    default:
        return timer->table_ns;
    }
}

/* `sum` is the row added over all runs, so it knows a figure only if they all do. */
static enum figure choose_figure(const rt_timing_timer_stats *sum, enum figure asked)
{
    if (rtt_timer_time(sum) < 0 && sum->self_ns <= 0 && figure_of(sum, WALL_FIGURE) >= 0)
        return WALL_FIGURE;
    if (asked != BEST_FIGURE)
        return asked;
    enum figure figure = TABLE_FIGURE;
    while (figure < WALL_FIGURE && figure_of(sum, figure) < 0)
        figure++;
    return figure;
}

/* Without self times, as in a CACAO table, the rows that contain no others come nearest. */
static int64_t own_time(const rt_timing_timer_stats *timer, const struct owner *owner)
{
    if (owner->has_self || owner->contains_others || timer->options & RT_TIMING_PHASE)
        return owner->figure == WALL_FIGURE ? timer->self_wall_ns : timer->self_ns;
    return figure_of(timer, owner->figure);
}

static int64_t timer_value(const rt_timing_timer_stats *timer, const struct owner *owner,
                           enum measure measure)
{
    if (!rtt_has_run(timer) && (!timer->enabled || timer->count == 0))
        return timer->enabled ? 0 : RT_TIMING_UNKNOWN;
    switch (measure) {
    case TIME:
        return figure_of(timer, owner->figure);
    case COUNT:
        return timer->count;
    case BYTES:
        return timer->bytes;
    case LONGEST:
        return timer->histogram ? timer->histogram->longest_ns : timer->longest_ns;
    case OWN_TIME:
        return own_time(timer, owner);
    default:
        return rt_timing_percentile(timer->histogram, measure == P50   ? 50
                                                      : measure == P90 ? 90
                                                                       : 99);
    }
}

static int64_t whole_time(const rt_timing_snapshot *run, enum figure figure)
{
    if (figure == WALL_FIGURE)
        return run->totals.elapsed_ns;
    bool has_process_time = !rtt_counts_wall_time(run) && run->totals.process_cpu_ns >= 0;
    return has_process_time ? run->totals.process_cpu_ns : run->totals.cpu_ns;
}

/* ---- Who has rows ---- */

/* The position of a task's function among the names, whatever its priority, kind and type. */
static int task_position(rt_timing_snapshot *names, const rt_timing_task_stats *task)
{
    const rt_timing_task_stats *named = must(rtt_snapshot_task(names, task->function, 0, 0, 0));
    return (int)(named - names->tasks);
}

static void gather_names(struct builder *builder, rt_timing_snapshot *const *runs)
{
    rt_timing_snapshot *names = builder->rows->names = must(rtt_snapshot_new());
    for (int run = 0; run < builder->rows->run_count; run++) {
        free(must(rtt_merge_timers(names, runs[run])));
        succeed(rtt_merge_counters(names, runs[run]));
        for (int i = 0; i < runs[run]->task_count; i++)
            task_position(names, &runs[run]->tasks[i]);
    }
    builder->first_task = names->timer_count;
    builder->first_counter = builder->first_task + names->task_count;
    builder->whole = builder->first_counter + names->counter_count;
    builder->owners = new_array(builder->whole + 1, sizeof *builder->owners);
    for (int i = 0; i < names->timer_count; i++) {
        builder->owners[i].figure = choose_figure(&names->timers[i], builder->request.figure);
        builder->owners[i].has_self = names->timers[i].self_ns > 0;
        if (names->timers[i].parent >= 0)
            builder->owners[names->timers[i].parent].contains_others = true;
    }
    /* The first run's timers are the first of the names. */
    for (int i = 0; i < runs[0]->node_count; i++) {
        int above = runs[0]->nodes[i].parent;
        if (above >= 0 && runs[0]->nodes[above].timer != RT_TIMING_FOLDED)
            builder->owners[runs[0]->nodes[above].timer].contains_others = true;
    }
}

/* One entry of one run. All its pointers are NULL for the whole run. */
struct entry {
    const rt_timing_snapshot *snapshot;
    int run;
    const rt_timing_timer_stats *timer;
    const rt_timing_task_stats *task;
    const rt_timing_counter_stats *counter;
};

typedef void entry_visitor(const struct builder *builder, struct owner *owner, struct entry entry);

static void visit_entries(const struct builder *builder, const rt_timing_snapshot *snapshot,
                          int run, entry_visitor *visit)
{
    rt_timing_snapshot *names = builder->rows->names;
    struct owner *owners = builder->owners;
    int *positions = must(rtt_snapshot_match_timers(snapshot, names));
    for (int i = 0; i < snapshot->timer_count; i++)
        if (positions[i] >= 0)
            visit(builder, &owners[positions[i]],
                  (struct entry){.run = run, .timer = &snapshot->timers[i]});
    free(positions);
    for (int i = 0; i < snapshot->task_count; i++)
        visit(builder, &owners[builder->first_task + task_position(names, &snapshot->tasks[i])],
              (struct entry){.run = run, .task = &snapshot->tasks[i]});
    for (int i = 0; i < snapshot->counter_count; i++)
        visit(builder, &owners[builder->first_counter + rtt_counter_in(names, snapshot, i)],
              (struct entry){.run = run, .counter = &snapshot->counters[i]});
    visit(builder, &owners[builder->whole], (struct entry){.run = run, .snapshot = snapshot});
}

static void count_entry(const struct builder *builder, struct owner *owner, struct entry entry)
{
    if (owner->last_run <= entry.run)
        owner->runs_on_side[entry.run >= builder->request.old_count]++;
    owner->last_run = entry.run + 1;
}

/* ---- The rows ---- */

static unsigned measures_of_timer(const struct builder *builder, const struct owner *owner,
                                  const rt_timing_timer_stats *sum)
{
    unsigned percentiles = MEASURE(P50) | MEASURE(P90) | MEASURE(P99);
    unsigned measures = MEASURE(TIME) | MEASURE(COUNT);
    if (sum->bytes > 0)
        measures |= MEASURE(BYTES);
    if (sum->histogram || builder->request.measures)
        measures |= MEASURE(LONGEST) | (sum->histogram ? percentiles : 0);
    /* Wall time says nothing of the speed at which the other rows ran. */
    if (owner->figure != WALL_FIGURE || builder->request.figure == WALL_FIGURE)
        measures |= MEASURE(OWN_TIME);
    return measures;
}

/* Fills in what the rows of an owner share, and returns the measures that it has. */
static unsigned describe(const struct builder *builder, int position, struct row *row)
{
    const rt_timing_snapshot *names = builder->rows->names;
    if (position < builder->first_task) {
        row->timer = &names->timers[position];
        row->name = row->timer->name;
        return measures_of_timer(builder, &builder->owners[position], row->timer);
    }
    if (position < builder->first_counter) {
        row->name = names->tasks[position - builder->first_task].function;
        row->is_task = true;
        return MEASURE(TIME) | MEASURE(COUNT) | MEASURE(OWN_TIME);
    }
    if (position == builder->whole) {
        row->name = "[whole run]";
        return MEASURE(WHOLE);
    }
    const rt_timing_counter_stats *counter = &names->counters[position - builder->first_counter];
    row->name = counter->name;
    row->unit = counter->unit == RT_TIMING_BYTES ? OCTETS : ITEMS;
    return MEASURE(COUNTER);
}

static void add_row(const struct builder *builder, struct row row, enum measure measure)
{
    struct rows *rows = builder->rows;
    row.measure = measure;
    row.label = row.timer ? row.timer->label : row.name;
    if (measure == COUNT || measure == BYTES)
        row.unit = measure == COUNT ? ITEMS : OCTETS;
    if (row.timer && row.unit == NANOSECONDS && builder->request.figure != WALL_FIGURE)
        row.is_wall = measure == TIME ? builder->owners[row.owner].figure == WALL_FIGURE
                                      : row.timer->histogram && row.timer->histogram->is_wall;
    rows->rows = grow_array(rows->rows, rows->count, sizeof *rows->rows);
    rows->rows[rows->count++] = row;
}

static void add_rows_of(const struct builder *builder, int position)
{
    struct owner *owner = &builder->owners[position];
    const int *present = owner->runs_on_side;
    int old_count = builder->request.old_count, new_count = builder->rows->run_count - old_count;
    struct row row = {.owner = position,
                      .is_rare = (!present[0] || present[0] * RARITY < old_count) &&
                                 present[1] * RARITY < new_count};
    unsigned asked = builder->request.measures;
    unsigned measures =
        describe(builder, position, &row) & (asked ? asked : ~(MEASURE(P90) | MEASURE(OWN_TIME)));
    /* The time alone tells of something that is rare, new or gone. */
    if (measures & MEASURE(TIME) && (row.is_rare || (old_count && !(present[0] && present[1]))))
        measures = MEASURE(TIME);
    owner->first_row = builder->rows->count;
    for (enum measure measure = TIME; measure <= OWN_TIME; measure++)
        if (measures & MEASURE(measure))
            add_row(builder, row, measure);
    owner->end_row = row.is_rare ? owner->first_row : builder->rows->count;
}

static bool make_room(struct rows *rows, bool has_limit)
{
    size_t size = 0;
    for (int i = 0; i < rows->count; i++)
        size += rows->rows[i].is_rare ? 0 : rows->run_count;
    if (has_limit && size > MAX_VALUES)
        return fail("%zu rows in %d runs are more than the limit of %d figures in all",
                    size / rows->run_count, rows->run_count, MAX_VALUES);
    int64_t *next = rows->values = new_array(size, sizeof *rows->values);
    for (int i = 0; i < rows->count; i++) {
        if (rows->rows[i].is_rare)
            continue;
        rows->rows[i].values = next;
        next += rows->run_count;
    }
    return true;
}

static void fill_entry(const struct builder *builder, struct owner *owner, struct entry entry)
{
    enum figure figure = builder->request.figure;
    for (int i = owner->first_row; i < owner->end_row; i++) {
        const struct row *row = &builder->rows->rows[i];
        int64_t *value = &row->values[entry.run];
        if (entry.timer)
            *value = timer_value(entry.timer, owner, row->measure);
        else if (entry.counter)
            *value = entry.counter->is_gauge && entry.counter->peak >= 0 ? entry.counter->peak
                                                                         : entry.counter->value;
        else if (!entry.task)
            *value = whole_time(entry.snapshot, figure);
        else if (row->measure == COUNT)
            *value = rtt_figure_sum(*value, entry.task->count);
        else
            *value = rtt_figure_sum(*value, figure == WALL_FIGURE ? -1 : entry.task->total_ns);
    }
}

static void fill_run(const struct builder *builder, const rt_timing_snapshot *snapshot, int run)
{
    const struct rows *rows = builder->rows;
    /* What a CACAO table does not print, its build does not measure. */
    for (int i = 0; strcmp(snapshot->totals.source, CACAO_SOURCE) == 0 && i < rows->count; i++)
        if (rows->rows[i].values)
            rows->rows[i].values[run] = RT_TIMING_UNKNOWN;
    visit_entries(builder, snapshot, run, fill_entry);
}

/* A row that some run does not know stays, to be named, if there was anything to compare. */
static void drop_idle_rows(struct rows *rows)
{
    int kept = 0;
    for (int i = 0; i < rows->count; i++) {
        struct row row = rows->rows[i];
        bool has_value = row.is_rare, is_known = true, is_ever_known = false;
        for (int run = 0; row.values && run < rows->run_count; run++) {
            has_value |= row.values[run] > 0;
            is_known &= row.values[run] >= 0;
            is_ever_known |= row.values[run] >= 0;
        }
        if (!is_known)
            row.values = NULL;
        if (has_value || (row.measure == TIME && !is_ever_known) ||
            (row.measure == COUNTER && !is_known))
            rows->rows[kept++] = row;
    }
    rows->count = kept;
}

bool rows_build(struct rows *rows, rt_timing_snapshot *const *runs, int run_count,
                struct row_request request)
{
    *rows = (struct rows){.run_count = run_count};
    struct builder builder = {.rows = rows, .request = request};
    gather_names(&builder, runs);
    for (int run = 0; run < run_count; run++)
        visit_entries(&builder, runs[run], run, count_entry);
    for (int i = 0; i <= builder.whole; i++)
        add_rows_of(&builder, i);
    bool fits = make_room(rows, request.old_count > 0);
    for (int run = 0; fits && rows->count > 0 && run < run_count; run++)
        fill_run(&builder, runs[run], run);
    drop_idle_rows(rows);
    free(builder.owners);
    return fits;
}

void rows_free(struct rows *rows)
{
    free(rows->values);
    free(rows->rows);
    rt_timing_snapshot_free(rows->names);
}

static bool has_name(const struct row *row, const char *word, size_t length)
{
    return rtt_spells(word, length, "all") || rtt_spells(word, length, row->name) ||
           (row->measure == WHOLE && rtt_spells(word, length, "whole")) ||
           (rtt_subsystem_length(row->name) == length && rtt_starts_alike(row->name, word, length));
}

bool row_is_named(const struct row *row, const char *word, size_t length)
{
    const char *colon = memrchr(word, ':', length);
    return has_name(row, word, length) ||
           (colon && has_name(row, word, colon - word) &&
            rtt_spells(colon + 1, word + length - colon - 1, measure_name(row->measure)));
}

/* ---- Medians ---- */

static int compare_values(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int64_t sort_for_median(int64_t *values, int count)
{
    qsort(values, count, sizeof *values, compare_values);
    int64_t low = values[(count - 1) / 2], high = values[count / 2];
    return low + (high - low) / 2;
}

struct summary summarize(const int64_t *values, int count)
{
    int64_t *sorted = memcpy(new_array(count, sizeof *sorted), values, count * sizeof *sorted);
    int64_t median = sort_for_median(sorted, count);
    struct summary summary = {.median = median, .least = sorted[0], .most = sorted[count - 1]};
    for (int i = 0; i < count; i++)
        sorted[i] = llabs(sorted[i] - median);
    summary.deviation = sort_for_median(sorted, count);
    free(sorted);
    return summary;
}

int typical_run(rt_timing_snapshot *const *runs, int run_count)
{
    struct rows rows;
    rows_build(&rows, runs, run_count, (struct row_request){.measures = MEASURE(TIME)});
    double *distances = new_array(run_count, sizeof *distances);
    for (int i = 0; i < rows.count; i++) {
        const int64_t *times = rows.rows[i].values;
        if (!times)
            continue;
        int64_t median = summarize(times, run_count).median;
        for (int run = 0; run < run_count; run++)
            distances[run] += fabs((double)(times[run] - median));
    }
    int nearest = 0;
    for (int run = 1; run < run_count; run++)
        if (distances[run] < distances[nearest])
            nearest = run;
    free(distances);
    rows_free(&rows);
    return nearest;
}
