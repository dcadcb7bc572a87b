#include "clock/source.h"

#include "base/text.h"
#include "base/warn.h"

#include <errno.h>

struct rtt_source rtt_source;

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

static int64_t source_count_switches(void)
{
    struct rtt_usage usage;
    return rtt_read_usage(&usage) ? usage.switches : -1;
}

static struct rtt_reading source_read_custom(void)
{
    int saved = errno;
    struct rtt_reading reading = {0};
    if (rtt_source.custom(&reading.cpu_ns, &reading.wall_ns) != 0)
        reading.cpu_ns = reading.wall_ns = -1;
    errno = saved;
    return reading;
}

static struct rtt_reading source_ask_kernel(bool needs_wall)
{
    struct rtt_reading reading = {0};
    if (!rtt_source.counts_wall)
        reading.cpu_ns = rtt_read_system_clock(RTT_THREAD_CLOCK);
    bool has_counter = rtt_source.ticks == RTT_TICKS_COUNTER;
    if (has_counter)
        reading.tick_before = rtt_read_counter();
    if (needs_wall)
        reading.wall_ns = rtt_read_system_clock(RTT_WALL_CLOCK);
    if (has_counter)
        reading.tick = rtt_read_counter();
    else
        reading.tick = reading.tick_before = (uint64_t)reading.wall_ns;
    if (rtt_source.counts_wall)
        reading.cpu_ns = reading.wall_ns;
    return reading;
}

enum rtt_reading_result rtt_source_read(struct rtt_clock *clock, struct rtt_site *site,
                                        bool needs_wall, int64_t *now_ns)
{
    bool has_ticks = rtt_source.ticks != RTT_TICKS_NONE;
    if (has_ticks && rtt_clock_predict(clock, site, source_ticks(), now_ns))
        return RTT_CLOCK_READ;

    needs_wall |= has_ticks || rtt_source.custom;
    struct rtt_reading reading =
        rtt_source.custom ? source_read_custom() : source_ask_kernel(needs_wall);
    *now_ns = RTT_GET(clock->last_ns);
    if (reading.cpu_ns < 0 || reading.wall_ns < 0)
        return RTT_CLOCK_BROKEN;

    if (has_ticks)
        *now_ns = rtt_clock_resync(clock, &reading, source_count_switches);
    else if (reading.cpu_ns > *now_ns)
        *now_ns = reading.cpu_ns;
    int64_t wall_ns = rtt_source.counts_wall ? *now_ns : reading.wall_ns;
    if (needs_wall)
        rtt_bump(&clock->waited_ns, rtt_clock_waited(clock, *now_ns, wall_ns));
    return RTT_CLOCK_READ;
}

bool rtt_source_peek(const struct rtt_clock *clock, rtt_thread thread, int64_t *now_ns,
                     int64_t *waited_ns)
{
    if (rtt_source.custom)
        return false;
    int64_t last_ns = RTT_PEEK(clock->last_ns);
    *waited_ns = RTT_PEEK(clock->waited_ns);
    int64_t offset = RTT_PEEK(clock->wall_offset);
    int64_t cpu_ns = rtt_thread_time(thread), wall_ns = rtt_source_wall_time();
    if (cpu_ns < 0 || wall_ns < 0)
        return false;
    if (rtt_source.counts_wall)
        cpu_ns = wall_ns;
    *now_ns = cpu_ns > last_ns ? cpu_ns : last_ns;
    if (offset != 0 && wall_ns - *now_ns > offset)
        *waited_ns += wall_ns - *now_ns - offset;
    return true;
}

int64_t rtt_source_own_time(const struct rtt_clock *clock)
{
    int64_t now_ns =
        rtt_source.custom
            ? source_read_custom().cpu_ns
            : rtt_read_system_clock(rtt_source.counts_wall ? RTT_WALL_CLOCK : RTT_THREAD_CLOCK);
    int64_t last_ns = clock ? RTT_GET(clock->last_ns) : 0;
    return now_ns >= 0 && now_ns < last_ns ? last_ns : now_ns;
}

int64_t rtt_source_wall_time(void)
{
    return rtt_source.custom ? source_read_custom().wall_ns : rtt_read_system_clock(RTT_WALL_CLOCK);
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
