#include "clock/source.h"

#include "base/text.h"
#include "base/warn.h"

#include <errno.h>

enum {
    SOURCE_COARSE_NS = 500000, /* a CPU clock with steps this long is coarse */
    SOURCE_USUAL_STEP_NS = 10000000,
    SOURCE_STEP_READS = 16 /* these take longer than a step of any fine clock */
};

struct rtt_source rtt_source;

/* The shortest step seen of the CPU clock: 0 until it is read, and INT64_MAX until it has moved. */
static rtt_cell source_step_ns;

/* The most that a thread has added to the wall clock to undo its steps back. */
static rtt_cell source_wall_shift;

struct rtt_source rtt_choose_source(const char *setting, const char *counter)
{
    struct rtt_source source = {.name = counter ? counter : "monotonic"};
    source.ticks = counter ? RTT_TICKS_COUNTER : RTT_TICKS_MONOTONIC;
    if (!setting)
        return source;
    const char *word = setting;
    size_t length = rtt_trim(&word, strlen(word));
    if (rtt_spells(word, length, "kernel"))
        return (struct rtt_source){.name = "kernel"};
    source.counts_wall = rtt_spells(word, length, "wall");
    if (!source.counts_wall && !rtt_spells(word, length, "fast"))
        rtt_warn("RT_TIMING_CLOCK=%s is not fast, kernel or wall; using fast", setting);
    return source;
}

void rtt_source_inject(rt_timing_clock read)
{
    rtt_source.custom = read;
    rtt_source.ticks = RTT_TICKS_NONE;
    rtt_source.counts_wall = false;
    rtt_source.name = "custom";
}

static uint64_t source_ticks(void)
{
    if (rtt_source.ticks == RTT_TICKS_COUNTER)
        return rtt_read_counter();
    return (uint64_t)rtt_read_system_clock(RTT_WALL_CLOCK);
}

/* ---- A coarse CPU clock ---- */

int64_t rtt_source_step(void)
{
    int64_t step_ns = RTT_PEEK(source_step_ns);
    if (step_ns < SOURCE_COARSE_NS || rtt_source.custom)
        return 0;
    return step_ns == INT64_MAX ? RT_TIMING_UNKNOWN : step_ns;
}

static void source_learn_step(int64_t step_ns)
{
    /* Readings that are far apart see several steps at once. */
    if (step_ns % SOURCE_USUAL_STEP_NS == 0)
        step_ns = SOURCE_USUAL_STEP_NS;
    int64_t known_ns = RTT_PEEK(source_step_ns);
    while ((known_ns == 0 || step_ns < known_ns) &&
           !atomic_compare_exchange_weak(&source_step_ns, &known_ns, step_ns))
        continue;
}

/* clock_getres does not tell how coarse a CPU clock is, so this watches it. A fine clock moves from
 * one read to the next, and having done so once it is not tested again. */
static int64_t source_read_cpu(int64_t before_ns)
{
    int64_t cpu_ns = rtt_read_system_clock(RTT_THREAD_CLOCK), known_ns = RTT_PEEK(source_step_ns);
    if (cpu_ns < 0 || (known_ns != 0 && (known_ns < SOURCE_COARSE_NS || cpu_ns == before_ns)))
        return cpu_ns;
    int64_t next_ns = cpu_ns;
    for (int reads = known_ns ? 1 : SOURCE_STEP_READS; reads > 0 && next_ns == cpu_ns; reads--)
        next_ns = rtt_read_system_clock(RTT_THREAD_CLOCK);
    if (next_ns > cpu_ns)
        source_learn_step(next_ns - cpu_ns);
    else
        source_learn_step(before_ns >= 0 && cpu_ns > before_ns ? cpu_ns - before_ns : INT64_MAX);
    return next_ns;
}

/* ---- Readings ---- */

static bool source_ask_host(rt_timing_clock read, struct rtt_reading *reading)
{
    int saved = errno;
    bool works = read(&reading->cpu_ns, &reading->wall_ns) == 0;
    errno = saved;
    return works && reading->cpu_ns >= 0 && reading->wall_ns >= 0;
}

static bool source_ask_kernel(const struct rtt_clock *clock, struct rtt_reading *reading)
{
    enum rtt_ticks ticks = rtt_source.ticks;
    bool counts_wall = rtt_source.counts_wall;
    if (!counts_wall) {
        int64_t before_ns = RTT_GET(clock->read_cpu_ns) - RTT_GET(clock->cpu_shift);
        reading->cpu_ns = source_read_cpu(clock->was_read ? before_ns : 0);
        reading->step_ns = ticks == RTT_TICKS_NONE ? 0 : rtt_source_step();
    }
    if (reading->step_ns != 0) {
        struct rtt_usage usage;
        reading->switches = rtt_read_usage(&usage) ? usage.switches : -1;
        if (reading->step_ns == RT_TIMING_UNKNOWN)
            reading->step_ns = SOURCE_USUAL_STEP_NS;
    }
    reading->wall_ns = -1;
    if (ticks == RTT_TICKS_NONE && reading->is_stamp)
        return reading->cpu_ns >= 0;

    if (ticks == RTT_TICKS_COUNTER)
        reading->tick_before = rtt_read_counter();
    reading->wall_ns = rtt_read_system_clock(RTT_WALL_CLOCK);
    if (ticks == RTT_TICKS_COUNTER)
        reading->tick = rtt_read_counter();
    else
        reading->tick = reading->tick_before = (uint64_t)reading->wall_ns;
    if (counts_wall)
        reading->cpu_ns = reading->wall_ns;
    return reading->cpu_ns >= 0 && reading->wall_ns >= 0;
}

static bool source_undo_steps(struct rtt_clock *clock, struct rtt_reading *reading)
{
    int64_t shift = RTT_PEEK(source_wall_shift);
    if (!clock->was_read)
        RTT_PUT(clock->wall_shift, shift);
    if (!rtt_clock_undo_steps(clock, reading))
        return false;
    while (shift < RTT_GET(clock->wall_shift) &&
           !atomic_compare_exchange_weak(&source_wall_shift, &shift, RTT_GET(clock->wall_shift)))
        continue;
    return true;
}

static RTT_NOINLINE enum rtt_reading_result source_ask(struct rtt_clock *clock,
                                                       struct rtt_site *site, bool is_stamp,
                                                       uint64_t tick, int64_t *now_ns)
{
    rt_timing_clock custom = rtt_source.custom;
    struct rtt_reading reading = {.first_tick = tick, .is_stamp = is_stamp};
    *now_ns = RTT_GET(clock->last_ns);
    if (!(custom ? source_ask_host(custom, &reading) : source_ask_kernel(clock, &reading)))
        return RTT_CLOCK_BROKEN;

    bool stepped = source_undo_steps(clock, &reading);
    if (rtt_source.counts_wall)
        reading.wall_ns = reading.cpu_ns;
    if (rtt_source.ticks != RTT_TICKS_NONE) {
        *now_ns = rtt_clock_resync(clock, site, &reading);
    } else {
        if (reading.cpu_ns > *now_ns)
            *now_ns = reading.cpu_ns;
        if (reading.wall_ns >= 0)
            rtt_bump(&clock->waited_ns, rtt_clock_waited(clock, *now_ns, reading.wall_ns));
    }
    return stepped ? RTT_CLOCK_STEPPED_BACK : RTT_CLOCK_READ;
}

enum rtt_reading_result rtt_source_read(struct rtt_clock *clock, struct rtt_site *site,
                                        bool needs_wall, int64_t *now_ns)
{
    uint64_t tick = rtt_source.ticks == RTT_TICKS_NONE ? 0 : source_ticks();
    if (rtt_clock_predict(clock, site, tick, now_ns))
        return RTT_CLOCK_READ;
    return source_ask(clock, site, !needs_wall, tick, now_ns);
}

/* A time of the source's on the clock's scale. */
static int64_t source_shifted(const struct rtt_clock *clock, int64_t cpu_ns)
{
    int64_t last_ns = RTT_PEEK(clock->last_ns);
    cpu_ns += RTT_PEEK(clock->cpu_shift);
    return cpu_ns > last_ns ? cpu_ns : last_ns;
}

bool rtt_source_peek(const struct rtt_clock *clock, rtt_thread thread, int64_t *now_ns,
                     int64_t *waited_ns)
{
    if (rtt_source.custom)
        return false;
    /* The owner writes these two in the other order, so no wait is counted twice. */
    *waited_ns = RTT_PEEK(clock->waited_ns);
    int64_t offset = RTT_PEEK(clock->wall_offset);
    int64_t cpu_ns = rtt_thread_time(thread), wall_ns = rtt_read_system_clock(RTT_WALL_CLOCK);
    if (cpu_ns < 0 || wall_ns < 0)
        return false;
    *now_ns = source_shifted(clock, rtt_source.counts_wall ? wall_ns : cpu_ns);
    int64_t wait_ns = wall_ns + RTT_PEEK(clock->wall_shift) - *now_ns - offset;
    if (offset != 0 && wait_ns > 0 && !rtt_source.counts_wall)
        *waited_ns += wait_ns;
    return true;
}

int64_t rtt_source_own_time(const struct rtt_clock *clock)
{
    rt_timing_clock custom = rtt_source.custom;
    struct rtt_reading reading = {0};
    if (!custom)
        reading.cpu_ns =
            rtt_read_system_clock(rtt_source.counts_wall ? RTT_WALL_CLOCK : RTT_THREAD_CLOCK);
    if (custom ? !source_ask_host(custom, &reading) : reading.cpu_ns < 0)
        return -1;
    return clock ? source_shifted(clock, reading.cpu_ns) : reading.cpu_ns;
}

int64_t rtt_source_wall_time(void)
{
    rt_timing_clock custom = rtt_source.custom;
    struct rtt_reading reading = {0};
    if (!custom)
        reading.wall_ns = rtt_read_system_clock(RTT_WALL_CLOCK);
    if (custom ? !source_ask_host(custom, &reading) : reading.wall_ns < 0)
        return -1;
    return reading.wall_ns + RTT_PEEK(source_wall_shift);
}

int64_t rtt_source_read_cost(void)
{
    enum { ROUNDS = 3, READS = 32 };
    static rtt_cell measured;
    if (rtt_source.custom)
        return -1;
    int64_t best = RTT_PEEK(measured);
    if (best > 0)
        return best;
    best = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = rtt_read_system_clock(RTT_WALL_CLOCK);
        for (int i = 0; i < READS; i++) {
            if (rtt_source.ticks == RTT_TICKS_NONE)
                rtt_source_own_time(NULL);
            else
                source_ticks();
        }
        int64_t cost = (rtt_read_system_clock(RTT_WALL_CLOCK) - start) * 1000 / READS;
        best = cost < best ? cost : best;
    }
    RTT_PUT(measured, best);
    return best;
}
