#include "probe/counter.h"

#include "probe/dispatch.h"
#include "probe/timeline.h"
#include "snapshot/snapshot.h"

#include <errno.h>

/* Published as timers are: complete before they are counted. */
static struct counter_def {
    const char *name;
    enum rt_timing_unit unit;
    bool is_gauge;
    atomic_uint roles;
} counter_defs[RT_TIMING_MAX_COUNTERS];

static atomic_int counter_count;

/* A gauge's level, or a counter's running sum while the timeline or a back end needs one. */
static struct counter_level {
    _Alignas(64) rtt_cell value;
    rtt_cell peak;
    atomic_bool is_followed;
} counter_levels[RT_TIMING_MAX_COUNTERS];

static int counter_find_or_add(const char *name, enum rt_timing_unit unit, bool is_gauge)
{
    int count = RTT_GET(counter_count);
    for (int i = 0; i < count; i++) {
        const struct counter_def *def = &counter_defs[i];
        if (strcmp(def->name, name) == 0)
            return def->unit == unit && def->is_gauge == is_gauge ? i : rtt_fail(EEXIST);
    }
    if (count == RT_TIMING_MAX_COUNTERS)
        return rtt_fail(ENOSPC);
    name = rtt_arena_text(&rtt_registry_arena, name, strlen(name));
    if (!name)
        return rtt_fail(ENOMEM);
    counter_defs[count] = (struct counter_def){.name = name, .unit = unit, .is_gauge = is_gauge};
    RTT_PUT(counter_count, count + 1);
    return count;
}

static int counter_make(const char *name, enum rt_timing_unit unit, bool is_gauge)
{
    int error = unit == RT_TIMING_COUNT || unit == RT_TIMING_BYTES ? rtt_check_name(name) : EINVAL;
    if (error)
        return rtt_fail(error);
    rtt_lock_registry();
    int counter = counter_find_or_add(name, unit, is_gauge);
    rtt_unlock_registry();
    return counter;
}

int rt_timing_counter(const char *name, enum rt_timing_unit unit)
{
    return counter_make(name, unit, false);
}

int rt_timing_gauge(const char *name, enum rt_timing_unit unit)
{
    return counter_make(name, unit, true);
}

static bool counter_exists(int counter)
{
    return (unsigned)counter < (unsigned)RTT_PEEK(counter_count);
}

int rt_timing_counter_role(int counter, unsigned roles)
{
    if (!counter_exists(counter) || roles % RT_TIMING_ROLE_ALLOCATIONS != 0 ||
        roles >= 2 * RT_TIMING_ROLE_FULL_GC_REASON)
        return rtt_fail(EINVAL);
    atomic_fetch_or(&counter_defs[counter].roles, roles);
    return 0;
}

static bool counter_is_shown(void)
{
    return rtt_timeline_is_on() || rtt_has_backends();
}

static void counter_show(struct rtt_record *record, int counter, int64_t value)
{
    if (rtt_timeline_is_on())
        rtt_timeline_counter(record, counter, value);
    rtt_send_counter(counter, counter_defs[counter].name, counter_defs[counter].unit, value);
}

static void counter_gauge_moved(struct rtt_record *record, int gauge, int64_t value)
{
    int64_t peak = RTT_GET(counter_levels[gauge].peak);
    while (value > peak && !atomic_compare_exchange_weak(&counter_levels[gauge].peak, &peak, value))
        continue;
    if (counter_is_shown())
        counter_show(record, gauge, value);
}

static int64_t counter_sum(int counter, const struct rtt_record *only)
{
    if (only)
        return RTT_PEEK(only->tables->counters[counter]);
    uint64_t sum = 0;
    for (const struct rtt_record *record = rtt_records(); record; record = record->next)
        sum += (uint64_t)RTT_PEEK(record->tables->counters[counter]);
    return (int64_t)sum;
}

static int64_t counter_move_level(int counter, int64_t amount)
{
    return (int64_t)((uint64_t)atomic_fetch_add(&counter_levels[counter].value, amount) + amount);
}

static void counter_add(struct rtt_record *record, int counter, int64_t amount)
{
    rtt_bump(&record->tables->counters[counter], amount);
    if (RTT_GET(counter_defs[counter].roles) & RT_TIMING_ROLE_BYTES && amount > 0)
        rtt_bump(&RTT_GET(record->current)->self[RTT_BYTES], amount);
    if (RTT_LIKELY(!counter_is_shown()))
        return;
    atomic_bool *is_followed = &counter_levels[counter].is_followed;
    if (!RTT_GET(*is_followed) && !atomic_exchange(is_followed, true))
        amount = counter_sum(counter, NULL);
    counter_show(record, counter, counter_move_level(counter, amount));
}

void rt_timing_counter_add(int counter, int64_t amount)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    if (!counter_exists(counter))
        rtt_problem(RTT_BAD_COUNTER, counter);
    else if (counter_defs[counter].is_gauge)
        counter_gauge_moved(record, counter, counter_move_level(counter, amount));
    else
        counter_add(record, counter, amount);
    rtt_leave(record);
}

void rt_timing_gauge_set(int gauge, int64_t value)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    if (counter_exists(gauge) && counter_defs[gauge].is_gauge) {
        RTT_PUT(counter_levels[gauge].value, value);
        counter_gauge_moved(record, gauge, value);
    } else {
        rtt_problem(RTT_BAD_COUNTER, gauge);
    }
    rtt_leave(record);
}

bool rtt_counters_collect(rt_timing_snapshot *snapshot, const struct rtt_record *only)
{
    for (int i = 0, count = RTT_PEEK(counter_count); i < count; i++) {
        const struct counter_def *def = &counter_defs[i];
        rt_timing_counter_stats *counter = rtt_snapshot_counter(snapshot, def->name);
        if (!counter)
            return false;
        counter->unit = def->unit;
        counter->is_gauge = def->is_gauge;
        counter->roles = RTT_GET(def->roles);
        counter->value = def->is_gauge ? RTT_PEEK(counter_levels[i].value) : counter_sum(i, only);
        int64_t peak = RTT_PEEK(counter_levels[i].peak);
        counter->peak = !def->is_gauge          ? RT_TIMING_UNKNOWN
                        : peak > counter->value ? peak
                                                : counter->value;
    }
    return true;
}

void rtt_forget_peaks(void)
{
    for (int i = 0, count = RTT_PEEK(counter_count); i < count; i++) {
        int64_t value = RTT_PEEK(counter_levels[i].value);
        RTT_PUT(counter_levels[i].peak, value > 0 ? value : 0);
    }
}

/* A gauge keeps its level, which is still true in the child. */
void rtt_counters_forked(void)
{
    for (int i = 0, count = RTT_GET(counter_count); i < count; i++)
        if (!counter_defs[i].is_gauge)
            RTT_PUT(counter_levels[i].value, 0);
    rtt_forget_peaks();
}
