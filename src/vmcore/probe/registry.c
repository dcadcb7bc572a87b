#include "probe/registry.h"

#include "base/assert.h"
#include "base/cacao-rows.h"
#include "base/text.h"
#include "probe/first-use.h"
#include "probe/selection.h"
#include "probe/watch.h"

#include <errno.h>

enum {
    REGISTRY_CHUNK = 1024,
    REGISTRY_FIRST_BUCKETS = 512,
    REGISTRY_BUCKETS = 1 << 16,
    REGISTRY_MAX_TOTALS = 32
};

_Atomic uint8_t rtt_modes[RT_TIMING_MAX_TIMERS];
atomic_uint rtt_common_mode;
struct rtt_arena rtt_registry_arena;

/* The first chunk is static, so that the CACAO table exists even without memory. */
static struct rtt_timer registry_first_chunk[REGISTRY_CHUNK];
static struct rtt_timer *registry_chunks[RT_TIMING_MAX_TIMERS / REGISTRY_CHUNK];
static atomic_int registry_count;
static atomic_int registry_newest_with_role; /* plus 1 */
static atomic_uint registry_columns;

/* CACAO rows are not in these, so 0 can end a chain. The first chunk's timers have a small table of
 * their own, so that an ordinary host does not touch a page for each. */
static atomic_int registry_first_buckets[REGISTRY_FIRST_BUCKETS],
    registry_buckets[REGISTRY_BUCKETS];

int rtt_timer_count(void)
{
    return RTT_PEEK(registry_count);
}

struct rtt_timer *rtt_timer(int index)
{
    if (index < REGISTRY_CHUNK)
        return &registry_first_chunk[index];
    return &registry_chunks[index / REGISTRY_CHUNK][index % REGISTRY_CHUNK];
}

void rtt_lock_registry(void)
{
    rtt_start();
    rtt_lock();
}

static bool registry_is_chosen(const struct rtt_timer *timer, enum rtt_switch which,
                               bool by_default)
{
    return timer->choices[which] == RTT_UNCHOSEN ? by_default
                                                 : timer->choices[which] == RTT_CHOSEN_ON;
}

void rtt_refresh_mode(int index)
{
    RTT_ASSERT(rtt_holds_lock());
    struct rtt_timer *timer = rtt_timer(index);
    unsigned options = RTT_GET(timer->options);
    unsigned mode = RTT_MODE_ON | RTT_GET(rtt_common_mode);
    if (options & (RT_TIMING_HISTOGRAM | RT_TIMING_WALL_HISTOGRAM))
        mode |= RTT_MODE_HISTOGRAM;
    bool is_watched = !RTT_MINIMAL && registry_is_chosen(timer, RTT_SWITCH_WORST,
                                                         mode & RTT_MODE_HISTOGRAM ||
                                                             options & RT_TIMING_WORST_RUNS);
    if (is_watched) {
        RTT_PUT(rtt_has_watched_timers, true);
        mode |= RTT_MODE_HISTOGRAM;
    }
    RTT_PUT(timer->is_watched, is_watched);
    if (!registry_is_chosen(timer, RTT_SWITCH_TIMELINE, !(options & RT_TIMING_NO_TIMELINE)))
        mode &= ~RTT_MODE_TIMELINE;
    if (options & RT_TIMING_PHASE)
        mode |= RTT_MODE_PHASE;
    if (!registry_is_chosen(timer, RTT_SWITCH_SENT, !(options & RT_TIMING_NOT_SENT)))
        mode &= ~RTT_MODE_SENT;
    /* A distribution, and the check that phases do not overlap, need every run. */
    if (registry_is_chosen(timer, RTT_SWITCH_SAMPLED, options & RT_TIMING_SAMPLED) &&
        !(mode & (RTT_MODE_HISTOGRAM | RTT_MODE_PHASE)))
        mode |= RTT_MODE_SAMPLED;
    if (!registry_is_chosen(timer, RTT_SWITCH_ENABLED, true))
        mode = RTT_MODE_OFF;
    RTT_PUT(rtt_modes[index], mode);
}

void rtt_add_to_every_mode(unsigned bits)
{
    atomic_fetch_or(&rtt_common_mode, bits);
    for (int i = 0, count = rtt_timer_count(); i < count; i++)
        rtt_refresh_mode(i);
}

unsigned rtt_columns(void)
{
    return RTT_GET(registry_columns);
}

bool rtt_add_columns(unsigned wanted)
{
    struct rtt_usage usage;
    unsigned columns = rtt_read_usage(&usage) ? wanted : wanted & ~RT_TIMING_COLUMN_USER_SYSTEM;
    atomic_fetch_or(&registry_columns, columns);
    if (columns & RT_TIMING_COLUMN_USER_SYSTEM)
        rtt_add_to_every_mode(RTT_MODE_USAGE);
    return columns == wanted;
}

int rt_timing_columns(unsigned columns)
{
    if (columns >= 2 * RT_TIMING_COLUMN_BYTES)
        return rtt_fail(EINVAL);
    rtt_lock_registry();
    bool has_all = rtt_add_columns(columns);
    rtt_unlock();
    return has_all ? 0 : rtt_fail(ENOTSUP);
}

int rtt_check_name(const char *name)
{
    if (!name || !*name)
        return EINVAL;
    return strnlen(name, RT_TIMING_MAX_NAME + 1) > RT_TIMING_MAX_NAME ? ENAMETOOLONG : 0;
}

/* Where a timer of that name and index belongs. */
static atomic_int *registry_bucket(const char *name, int index)
{
    uint64_t hash = rtt_hash_text(name, strlen(name));
    return index < REGISTRY_CHUNK ? &registry_first_buckets[hash % REGISTRY_FIRST_BUCKETS]
                                  : &registry_buckets[hash % REGISTRY_BUCKETS];
}

int rtt_find_timer(const char *name)
{
    for (int first = 0; first <= REGISTRY_CHUNK && first < rtt_timer_count();
         first += REGISTRY_CHUNK)
        for (int i = RTT_PEEK(*registry_bucket(name, first)); i != 0;
             i = rtt_timer(i)->next_in_bucket)
            if (strcmp(rtt_timer(i)->name, name) == 0)
                return i;
    return -1;
}

/* The row at the end of a row's chain of totals, or -1 if the chain leaves the table or loops. */
static int registry_family(const rt_timing_def *table, int count, int row)
{
    for (int steps = 0; steps <= REGISTRY_MAX_TOTALS && row >= 0 && row < count; steps++) {
        if (table[row].total == RT_TIMING_NO_TOTAL)
            return row;
        row = table[row].total;
    }
    return -1;
}

static int registry_check_table(const rt_timing_def *table, int count)
{
    if (!table || count <= 0)
        return EINVAL;
    if (count > RT_TIMING_MAX_TIMERS)
        return ENOSPC;
    for (int row = 0; row < count; row++) {
        int error = rtt_check_name(table[row].name);
        if (!error && table[row].label && *table[row].label)
            error = rtt_check_name(table[row].label);
        if (!error && registry_family(table, count, row) < 0)
            error = EINVAL;
        if (error)
            return error;
    }
    return 0;
}

static void registry_fill(int base, const rt_timing_def *table, int count, int row)
{
    const rt_timing_def *def = &table[row];
    *rtt_timer(base + row) = (struct rtt_timer){
        .name = def->name,
        .label = def->label && *def->label ? def->label : def->name,
        .total = def->total == RT_TIMING_NO_TOTAL ? RT_TIMING_NO_TOTAL : base + def->total,
        .family = base + registry_family(table, count, row)};
}

static void registry_publish(int base, int count)
{
    for (int i = base; i < base + count; i++) {
        rtt_apply_rules(rtt_timer(i));
        rtt_refresh_mode(i);
    }
    RTT_PUT(registry_count, base + count);
}

void rtt_add_cacao_table(void)
{
    static rt_timing_def table[RT_TIMING_N];
    for (int row = 0; row < RT_TIMING_N; row++) {
        const struct rtt_cacao_row *from = &rtt_cacao_table[row];
        table[row] = (rt_timing_def){from->name, from->label, from->total};
    }
    for (int row = 0; row < RT_TIMING_N; row++)
        registry_fill(0, table, RT_TIMING_N, row);
    registry_publish(0, RT_TIMING_N);
}

static bool registry_make_room(int index)
{
    struct rtt_timer **chunk = &registry_chunks[index / REGISTRY_CHUNK];
    if (index < REGISTRY_CHUNK || *chunk)
        return true;
    *chunk = rtt_arena_alloc(&rtt_registry_arena, REGISTRY_CHUNK * sizeof **chunk);
    return *chunk != NULL;
}

static bool registry_copy_text(struct rtt_timer *timer)
{
    bool own_label = timer->label != timer->name;
    timer->name = rtt_arena_text(&rtt_registry_arena, timer->name, strlen(timer->name));
    timer->label = own_label
                       ? rtt_arena_text(&rtt_registry_arena, timer->label, strlen(timer->label))
                       : timer->name;
    return timer->name && timer->label;
}

static void registry_index_name(int index)
{
    struct rtt_timer *timer = rtt_timer(index);
    int first = rtt_find_timer(timer->name);
    if (first >= 0) {
        int last = atomic_exchange(&rtt_timer(first)->last_namesake, index);
        timer->namesake = (last ? last : first) + 1;
        return;
    }
    atomic_int *bucket = registry_bucket(timer->name, index);
    timer->next_in_bucket = RTT_GET(*bucket);
    RTT_PUT(*bucket, index);
}

/* The caller holds the lock. Rows with no total of their own become shares of `outer`, if any. */
static int registry_add(const rt_timing_def *table, int count, int outer)
{
    int base = rtt_timer_count();
    if (count > RT_TIMING_MAX_TIMERS - base)
        return rtt_fail(ENOSPC);
    for (int row = 0; row < count; row++) {
        if (!registry_make_room(base + row))
            return rtt_fail(ENOMEM);
        registry_fill(base, table, count, row);
        struct rtt_timer *timer = rtt_timer(base + row);
        if (!registry_copy_text(timer))
            return rtt_fail(ENOMEM);
        if (outer != RT_TIMING_NO_TOTAL) {
            timer->total = timer->total == RT_TIMING_NO_TOTAL ? outer : timer->total;
            timer->family = rtt_timer(outer)->family;
        }
    }
    registry_publish(base, count);
    for (int i = base; i < base + count; i++)
        registry_index_name(i);
    return base;
}

int rt_timing_register(const rt_timing_def *table, int count)
{
    int error = registry_check_table(table, count);
    if (error)
        return rtt_fail(error);
    rtt_lock_registry();
    int base = registry_add(table, count, RT_TIMING_NO_TOTAL);
    rtt_unlock();
    return base;
}

static bool registry_can_be_total(int index)
{
    if (index != RT_TIMING_NO_TOTAL && !rtt_mode(index))
        return false;
    int steps = 0;
    for (; index != RT_TIMING_NO_TOTAL; index = rtt_timer(index)->total)
        steps++;
    return steps <= REGISTRY_MAX_TOTALS;
}

int rt_timing_timer_under(const char *name, const char *label, int total)
{
    const rt_timing_def def = {name, label, RT_TIMING_NO_TOTAL};
    int error = registry_check_table(&def, 1);
    if (error)
        return rtt_fail(error);
    int index = rtt_find_timer(name);
    if (index >= 0)
        return index;
    rtt_lock_registry();
    index = rtt_find_timer(name);
    if (index < 0)
        index = registry_can_be_total(total) ? registry_add(&def, 1, total) : rtt_fail(EINVAL);
    rtt_unlock();
    return index;
}

int rt_timing_timer(const char *name)
{
    return rt_timing_timer_under(name, NULL, RT_TIMING_NO_TOTAL);
}

const char *rt_timing_timer_name(int index)
{
    if (index >= 0 && index < RT_TIMING_N)
        return rtt_cacao_table[index].name;
    return rtt_mode(index) ? rtt_timer(index)->name : NULL;
}

int rt_timing_is_enabled(int index)
{
    rtt_start();
    return (rtt_mode(index) & RTT_MODE_ON) != 0;
}

static int registry_update(int index, unsigned options, unsigned roles)
{
    const unsigned both_histograms = RT_TIMING_HISTOGRAM | RT_TIMING_WALL_HISTOGRAM;
    rtt_lock_registry();
    struct rtt_timer *timer = rtt_mode(index) ? rtt_timer(index) : NULL;
    bool ok = timer && ((RTT_GET(timer->options) | options) & both_histograms) != both_histograms;
    if (ok) {
        atomic_fetch_or(&timer->options, options);
        if (roles && !atomic_fetch_or(&timer->roles, roles)) {
            timer->older_with_role = RTT_GET(registry_newest_with_role);
            RTT_PUT(registry_newest_with_role, index + 1);
        }
        rtt_refresh_mode(index);
    }
    rtt_unlock();
    return ok ? 0 : rtt_fail(EINVAL);
}

int rtt_newest_with_role(void)
{
    return RTT_PEEK(registry_newest_with_role) - 1;
}

int rt_timing_timer_options(int index, unsigned options)
{
    if (RTT_MINIMAL && options & RT_TIMING_WORST_RUNS)
        return rtt_fail(ENOTSUP);
    return options < 2 * RT_TIMING_ADDS_TO_SELF ? registry_update(index, options, 0)
                                                : rtt_fail(EINVAL);
}

int rt_timing_timer_role(int index, unsigned roles)
{
    if (roles >= 2 * RT_TIMING_ROLE_GC_SWEEP)
        return rtt_fail(EINVAL);
    return registry_update(index, roles & RT_TIMING_ROLE_GC_PAUSE ? RT_TIMING_WALL_HISTOGRAM : 0,
                           roles);
}

int rt_timing_timer_colour(int index, uint32_t rgb)
{
    rtt_start();
    if (!rtt_mode(index) || rgb > 0xffffff)
        return rtt_fail(EINVAL);
    RTT_PUT(rtt_timer(index)->colour, rgb);
    return 0;
}
