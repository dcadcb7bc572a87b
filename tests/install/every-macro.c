/* Uses each macro of the header, in the subset that C99 and C++98 share. */
#define _POSIX_C_SOURCE 200809L
#include <rt-timing.h>

#define TIMERS(X)                        \
    X(PART, "own.part", "a part", WHOLE) \
    X(WHOLE, "own.total", "the whole", RT_TIMING_NO_TOTAL)

enum { TIMERS(RT_TIMING_ENUM) TIMER_COUNT };
static const rt_timing_def timers[] = {TIMERS(RT_TIMING_DEF)};

static void use_stamps(void)
{
#ifdef ENABLE_RT_TIMING
    struct timespec before, after;
#endif
    RT_TIMING_GET_TIME(before);
    RT_TIMING_GET_TIME(after)
    RT_TIMING_TIME_DIFF(before, after, RT_TIMING_1);
    RT_TIMING_TIME_DIFF(before, after, RT_TIMING_2)
}

static void use_zones(void)
{
    RT_TIMING_ZONE(RT_TIMING_JIT_TOTAL);
    RT_TIMING_ZONE(RT_TIMING_JIT_CHECKS);
    RT_TIMING_TEXT("plain");
    RT_TIMING_SUBJECT("method %d", 1);
    RT_TIMING_PUSH(RT_TIMING_JIT_PARSE);
    RT_TIMING_NEXT(RT_TIMING_JIT_STACK);
    RT_TIMING_POP(RT_TIMING_JIT_STACK);
}

int main(void)
{
    RT_TIMING_START(RT_TIMING_3);
    use_stamps();
    use_zones();
    RT_TIMING_STOP(RT_TIMING_3);
    RT_TIMING_COUNTER_ADD(rt_timing_counter("count", RT_TIMING_COUNT), 1);
    RT_TIMING_GAUGE_SET(rt_timing_gauge("level", RT_TIMING_BYTES), 1);
    return rt_timing_register(timers, TIMER_COUNT) < RT_TIMING_N;
}
