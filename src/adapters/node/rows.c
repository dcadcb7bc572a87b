#include "rows.h"

#include <rt-timing.h>

#include <fnmatch.h>
#include <stdatomic.h>

#define DEFINE_ROW(constant, name, label, total) {"node." name, label, ROW_##total},
static const rt_timing_def rows[] = {NODE_ROWS(DEFINE_ROW)};

static atomic_int timers[ROW_COUNT]; /* 0 until it is made */

/* The first pattern that fits decides. */
static const struct kind {
    const char *pattern;
    enum row row;
} kinds[] = {{"V8.Parse*", ROW_PARSE},
             {"V8.PreParse", ROW_PARSE},
             {"V8.CompileIgnition*", ROW_BYTECODE},
             {OLD_SCAVENGE_EVENT, ROW_SCAVENGE},
             {"V8.GCScavenger*", ROW_SCAVENGE},
             {"V8.GCMinorM[CS]", ROW_SCAVENGE},
             {"V8.GCCompactor*", ROW_FULL},
             {"V8.GCFinalizeMC*", ROW_FULL},
             {"V8.GC*", ROW_STEPS},
             {"V8.Deserialize*", ROW_SNAPSHOT},
             {"V8.*[Ss]erialize*", ROW_CACHE},
             {"wasm.*Compil*", ROW_WASM},
             {"V8.*Maglev*", ROW_MAGLEV},
             {"V8.*Baseline*", ROW_SPARKPLUG},
             {"V8.MarkCandidates*", ROW_TIERING},
             {"V8.Deoptimize*", ROW_TIERING},
             {"V8.*Optimize*", ROW_TURBOFAN},
             {"V8.Turbofan*", ROW_TURBOFAN},
             {"V8.*Compil*", ROW_BYTECODE},
             {"V8.CollectSourcePositions", ROW_BYTECODE},
             {TRIAL_EVENT, ROW_TIMING},
             {"*", ROW_NONE}};

static bool has_runs(enum row row)
{
    return row_has_subjects(row) || rows[row].total == ROW_GC;
}

bool row_has_subjects(enum row row)
{
    return row == ROW_REQUIRE || rows[row].total == ROW_COMPILE || rows[row].total == ROW_LOAD;
}

static void set_up(enum row row, int timer)
{
    bool is_cpu_leaf = rows[row].total != ROW_NONE && rows[row].total != ROW_PROCESS;
    rt_timing_timer_options(timer, (is_cpu_leaf ? RT_TIMING_ADDS_TO_SELF : 0) |
                                       (has_runs(row) ? RT_TIMING_WORST_RUNS : 0));
    if (row == ROW_SCAVENGE || row == ROW_FULL)
        rt_timing_timer_role(timer, RT_TIMING_ROLE_GC_PAUSE);
    if (row == ROW_COMPILE || row == ROW_GC)
        rt_timing_timer_role(timer, row == ROW_GC ? RT_TIMING_ROLE_GC : RT_TIMING_ROLE_COMPILATION);
    timers[row] = timer;
}

bool rows_make(void)
{
    int first = rt_timing_register(rows, ROW_PROCESS + 1);
    for (int row = 0; first >= 0 && row <= ROW_PROCESS; row++)
        set_up(row, first + row);
    return first >= 0;
}

int row_timer(enum row row)
{
    if (timers[row])
        return timers[row];
    int total = rows[row].total == ROW_NONE ? RT_TIMING_NO_TOTAL : timers[rows[row].total];
    int timer = rt_timing_timer_under(rows[row].name, rows[row].label, total);
    if (timer > 0)
        set_up(row, timer);
    return timer;
}

enum row row_of_event(const char *name)
{
    const struct kind *kind = kinds;
    while (kind->row != ROW_NONE && fnmatch(kind->pattern, name, 0) != 0)
        kind++;
    return kind->row != ROW_NONE && row_timer(kind->row) > 0 ? kind->row : ROW_NONE;
}

void row_add(enum row row, int64_t cpu_ns, int64_t wall_ns, int64_t count)
{
    rt_timing_add(timers[row], cpu_ns, wall_ns, count);
    while ((row = rows[row].total) != ROW_NONE)
        rt_timing_add(timers[row], cpu_ns, RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN);
}
