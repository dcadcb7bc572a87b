#include "rows.h"

#include <rt-timing.h>

#include <string.h>

struct definition {
    const char *name;
    const char *label;
    enum row total;
};

#define DEFINE_ROW(constant, name, label, total) {"hotspot." name, label, ROW_##total},
static const struct definition definitions[] = {HOTSPOT_ROWS(DEFINE_ROW)};

static struct {
    int timer; /* 0 until it is made */
    int64_t ns, count;
} fed[ROW_COUNT];

enum row row_total(enum row row)
{
    return definitions[row].total;
}

static unsigned roles_of(enum row row)
{
    if (row == ROW_JIT_TOTAL)
        return RT_TIMING_ROLE_COMPILATION;
    if (row == ROW_GC_TOTAL)
        return RT_TIMING_ROLE_GC;
    return row == ROW_PAUSES ? RT_TIMING_ROLE_GC_PAUSE : 0;
}

/* Each instant of the process's CPU time is in one such row. */
static bool is_cpu_leaf(enum row row)
{
    return row < ROW_PROCESS && row_total(row) != ROW_PROCESS;
}

/* Negative when memory runs out; the next call tries again. */
static int timer_of(enum row row)
{
    if (fed[row].timer > 0)
        return fed[row].timer;
    const struct definition *definition = &definitions[row];
    int total = definition->total == ROW_NONE ? RT_TIMING_NO_TOTAL : timer_of(definition->total);
    fed[row].timer = rt_timing_timer_under(definition->name, definition->label, total);
    if (fed[row].timer > 0 && roles_of(row))
        rt_timing_timer_role(fed[row].timer, roles_of(row));
    if (fed[row].timer > 0 && is_cpu_leaf(row))
        rt_timing_timer_options(fed[row].timer, RT_TIMING_ADDS_TO_SELF);
    return fed[row].timer;
}

bool rows_exist(void)
{
    const char *name;
    for (int timer = RT_TIMING_N; (name = rt_timing_timer_name(timer)); timer++) {
        if (strcmp(name, definitions[ROW_PROCESS].name) == 0)
            return true;
    }
    return false;
}

void rows_start(void)
{
    row_set(ROW_PROCESS, 0, -1);
}

/* A row only grows. Where a reading is behind, as a remainder may be, a later one catches up. */
static int64_t advance(int64_t *figure, int64_t reading)
{
    int64_t growth = reading > *figure ? reading - *figure : 0;
    *figure += growth;
    return growth;
}

void row_set(enum row row, int64_t ns, int64_t count)
{
    int timer = timer_of(row);
    if (timer < 0)
        return;
    bool is_cpu = row < (int)CPU_ROW_COUNT;
    int64_t time = ns < 0 ? RT_TIMING_UNKNOWN : advance(&fed[row].ns, ns);
    rt_timing_add(timer, is_cpu ? time : RT_TIMING_UNKNOWN, is_cpu ? RT_TIMING_UNKNOWN : time,
                  count < 0 ? RT_TIMING_UNKNOWN : advance(&fed[row].count, count));
}

void row_add_pause(int64_t wall_ns)
{
    int timer = timer_of(ROW_PAUSES);
    if (timer > 0)
        rt_timing_add(timer, RT_TIMING_UNKNOWN, wall_ns, 1);
}
