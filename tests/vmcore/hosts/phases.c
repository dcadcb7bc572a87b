/* phases ROUNDS: works and sleeps by turns. Prints its report, and on stderr the true CPU time. */
#include <rt-timing.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static long long process_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void work(const char *name, long long ns)
{
    RT_TIMING_ZONE(rt_timing_timer(name));
    for (long long end = process_ns() + ns; process_ns() < end;)
        continue;
}

int main(int argc, char **argv)
{
    for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0; rounds > 0; rounds--) {
        work("long", 900000);
        work("short", 100000);
        rt_timing_push(rt_timing_timer("sleep"));
        usleep(2000);
        rt_timing_pop(rt_timing_timer("sleep"));

        struct timespec before, after;
        rt_timing_gettime(&before);
        usleep(500);
        rt_timing_gettime(&after);
        rt_timing_time_diff(&before, &after, rt_timing_timer("stamped"));
    }
    fprintf(stderr, "%lld\n", process_ns());
    return rt_timing_report(stdout, "tree");
}
