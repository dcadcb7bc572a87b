/* Makes the call that -DGETTIME, -DDIFF_USEC or -DTIME_DIFF names, and fails if it is misread. */
#include <rt-timing.h>

#include <string.h>

static int read_clock(int64_t *cpu_ns, int64_t *wall_ns)
{
    *cpu_ns = *wall_ns = 7000000123;
    return 0;
}

int main(void)
{
    struct timespec stamps[2];
    memset(stamps, 0xff, sizeof stamps);
    stamps[0].tv_sec = 1, stamps[0].tv_nsec = 2000;
    stamps[1].tv_sec = 4, stamps[1].tv_nsec = 9000;
    rt_timing_set_clock(read_clock);
#if defined(GETTIME)
    rt_timing_gettime(&stamps[0]);
    return stamps[0].tv_sec != 7 || stamps[0].tv_nsec != 123 || stamps[1].tv_sec != 4;
#elif defined(DIFF_USEC)
    return rt_timing_diff_usec(&stamps[0], &stamps[1]) != 3000007;
#else
    rt_timing_time_diff(&stamps[0], &stamps[1], rt_timing_timer("stamped"));
    return rt_timing_snapshot_find(rt_timing_snapshot_take(), "stamped")->total_ns != 3000007000;
#endif
}
