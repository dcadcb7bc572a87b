#include "probe/counter.h"

#include "probe/dispatch.h"
#include "probe/gate.h"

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
    rtt_unlock();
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
    return RTT_GET(rtt_common_mode) & (RTT_MODE_TIMELINE | RTT_MODE_SENT);
}

static void counter_show(struct rtt_record *record, int counter, int64_t value)
{
    if (RTT_GET(rtt_common_mode) & RTT_MODE_TIMELINE)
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

/* NULL until the record has added to it or to a neighbour. */
RTT_INLINE rtt_cell *counter_cell(const struct rtt_record *record, unsigned counter)
{
    rtt_cell *chunk = RTT_PEEK(record->counters.chunks[counter / RTT_COUNTERS_PER_CHUNK]);
    return RTT_LIKELY(chunk) ? &chunk[counter % RTT_COUNTERS_PER_CHUNK] : NULL;
}

static int64_t counter_sum(int counter, const struct rtt_record *only)
{
    uint64_t sum = 0;
    for (const struct rtt_record *record = only ? only : rtt_records(); record;
         record = only ? NULL : record->next) {
        const rtt_cell *cell = counter_cell(record, counter);
        sum += cell ? (uint64_t)RTT_PEEK(*cell) : 0;
    }
    return (int64_t)sum;
}

static int64_t counter_move_level(int counter, int64_t amount)
{
    return (int64_t)((uint64_t)atomic_fetch_add(&counter_levels[counter].value, amount) + amount);
}

RTT_INLINE bool counter_add_to_sum(struct rtt_record *record, int counter, int64_t amount)
{
    rtt_cell *cell = counter_cell(record, counter);
    if (RTT_UNLIKELY(!cell))
        return false;
    rtt_bump(cell, amount);
    if (RTT_GET(counter_defs[counter].roles) & RT_TIMING_ROLE_BYTES && amount > 0)
        rtt_bump(&record->stacks.top->node->self[RTT_BYTES], amount);
    return true;
}

static void counter_add(struct rtt_record *record, int counter, int64_t amount)
{
    if (!counter_cell(record, counter))
        RTT_PUT(record->counters.chunks[counter / RTT_COUNTERS_PER_CHUNK],
                rtt_record_alloc(record, RTT_COUNTERS_PER_CHUNK * sizeof(rtt_cell)));
    counter_add_to_sum(record, counter, amount);
    if (RTT_LIKELY(!counter_is_shown()))
        return;
    atomic_bool *is_followed = &counter_levels[counter].is_followed;
    if (!RTT_GET(*is_followed) && !atomic_exchange(is_followed, true))
        amount = counter_sum(counter, NULL);
    counter_show(record, counter, counter_move_level(counter, amount));
}

static RTT_NOINLINE void counter_add_slowly(int counter, int64_t amount)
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

void rt_timing_counter_add(int counter, int64_t amount)
{
    bool is_plain =
        counter_exists(counter) && !counter_defs[counter].is_gauge && !counter_is_shown();
    struct rtt_record *record = RTT_LIKELY(is_plain) ? rtt_enter_quickly() : NULL;
    bool is_done = record && counter_add_to_sum(record, counter, amount);
    if (RTT_LIKELY(record))
        rtt_leave_quickly(record);
    if (RTT_UNLIKELY(!is_done))
        counter_add_slowly(counter, amount);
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

bool rtt_read_counter_stats(int counter, const struct rtt_record *only,
                            rt_timing_counter_stats *stats)
{
    if (!counter_exists(counter))
        return false;
    const struct counter_def *def = &counter_defs[counter];
    *stats = (rt_timing_counter_stats){def->name,           def->unit, def->is_gauge,
                                       RTT_GET(def->roles), 0,         RT_TIMING_UNKNOWN};
    stats->value =
        def->is_gauge ? RTT_PEEK(counter_levels[counter].value) : counter_sum(counter, only);
    if (def->is_gauge) {
        int64_t peak = RTT_PEEK(counter_levels[counter].peak);
        stats->peak = peak > stats->value ? peak : stats->value;
    }
    return true;
}

int rtt_next_gauge(int after, int64_t *level)
{
    for (int i = after + 1; counter_exists(i); i++) {
        if (counter_defs[i].is_gauge) {
            *level = RTT_PEEK(counter_levels[i].value);
            return i;
        }
    }
    return -1;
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
