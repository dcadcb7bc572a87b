#include "clock/source.h"

#include "base/text.h"
#include "base/warn.h"

#include <errno.h>

struct rtt_source rtt_source;

struct rtt_source rtt_choose_source(const char *setting, const char *counter)
{
    struct rtt_source source = {.name = counter ? counter : "monotonic",
                                .ticks = counter ? RTT_TICKS_COUNTER : RTT_TICKS_MONOTONIC};
    if (!setting)
        return source;
    const char *word = setting;
    size_t length = rtt_trim(&word, strlen(word));
    if (rtt_spells(word, length, "kernel"))
        return (struct rtt_source){.name = "kernel", .ticks = RTT_TICKS_NONE};
    source.counts_wall = rtt_spells(word, length, "wall");
    if (!source.counts_wall && !rtt_spells(word, length, "fast"))
        rtt_warn("RT_TIMING_CLOCK=%s is not fast, kernel or wall; using fast", setting);
    return source;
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

bool rtt_source_read(struct rtt_clock *clock, int64_t *now_ns, int64_t *waited_ns)
{
    bool has_ticks = rtt_source.ticks != RTT_TICKS_NONE;
    if (has_ticks && rtt_clock_predict(clock, source_ticks(), now_ns))
        return true;

    struct rtt_reading reading =
        rtt_source.custom ? source_read_custom() : source_ask_kernel(has_ticks || waited_ns);
    if (reading.cpu_ns < 0 || reading.wall_ns < 0)
        return false;

    int64_t last = RTT_GET(clock->last_ns);
    if (has_ticks)
        *now_ns = rtt_clock_resync(clock, &reading, source_count_switches);
    else
        *now_ns = reading.cpu_ns > last ? reading.cpu_ns : last;
    if (waited_ns)
        *waited_ns =
            rtt_clock_waited(clock, *now_ns, rtt_source.counts_wall ? *now_ns : reading.wall_ns);
    return true;
}

int64_t rtt_source_own_time(void)
{
    if (rtt_source.custom)
        return source_read_custom().cpu_ns;
    return rtt_read_system_clock(rtt_source.counts_wall ? RTT_WALL_CLOCK : RTT_THREAD_CLOCK);
}

int64_t rtt_source_thread_time(rtt_thread thread)
{
    if (rtt_source.custom)
        return -1;
    return rtt_source.counts_wall ? rtt_read_system_clock(RTT_WALL_CLOCK) : rtt_thread_time(thread);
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
                rtt_source_own_time();
            else
                source_ticks();
        }
        int64_t cost = (rtt_read_system_clock(RTT_WALL_CLOCK) - start) * 1000 / READS;
        best = cost < best ? cost : best;
    }
    RTT_PUT(measured, best);
    return best;
}
