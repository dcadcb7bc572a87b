/* What the flight recorder costs. Nothing of it can be turned off again, so each part has a process
 * of its own. */
#include "bench.h"

#include <rt-timing.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TURNS = 21, RUNS = 100000, TIMERS = 100, EVENTS = 1 << 20 };

static int timers[TIMERS];

static double zone_ns(int outer, int children)
{
    int64_t start = thread_ns();
    for (int run = 0; run < RUNS / (children + 1); run++) {
        rt_timing_push(outer);
        for (int child = 0; child < children; child++) {
            rt_timing_push(timers[2 + child]);
            rt_timing_pop(timers[2 + child]);
        }
        rt_timing_pop(outer);
    }
    return (double)(thread_ns() - start) * (children + 1) / RUNS;
}

/* Compares the first timer, which is plain, with the second. */
static void print_ratio(const char *what, int children)
{
    double ratios[TURNS], extras[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        double plain = zone_ns(timers[0], children), other = zone_ns(timers[1], children);
        ratios[turn] = other / plain;
        extras[turn] = other - plain;
    }
    printf("%-58s %.2f× (+%.0f ns)\n", what, median(ratios, TURNS), median(extras, TURNS));
}

static void worst_runs(void)
{
    require(rt_timing_timer_options(timers[1], RT_TIMING_WORST_RUNS) == 0, "the option");
    print_ratio("an empty zone that keeps its worst runs, to a plain one", 0);
    print_ratio("the same, with 10 zones inside each", 10);
}

static void ring(void)
{
    require(rt_timing_timer_options(timers[0], RT_TIMING_NO_TIMELINE) == 0, "the option");
    require(rt_timing_timeline_last(10000) == 0, "the timeline");
    print_ratio("an empty zone in a timeline of the last 10,000", 0);
    require(rt_timing_timeline_min(100000) == 0, "the minimum");
    print_ratio("the same, left out as too short", 0);
}

static double table_us(FILE *sink)
{
    double each[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        int64_t start = thread_ns();
        require(rt_timing_report(sink, "table") == 0, "a table");
        each[turn] = (double)(thread_ns() - start) / 1000;
    }
    return median(each, TURNS);
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void full_timeline(void)
{
    FILE *sink = fopen("/dev/null", "w");
    require(sink != NULL, "/dev/null");
    zone_ns(timers[0], 0);
    double without_us = table_us(sink);
    require(rt_timing_timeline(EVENTS) == 0, "the timeline");
    for (int events = RUNS; events < EVENTS; events += RUNS)
        zone_ns(timers[0], 0);
    long before_kib = peak_kib();
    double with_us = table_us(sink);
    printf("%-58s %.2f× (%.0f µs, +%ld KiB)\n",
           "a table beside a million events, to one beside none", with_us / without_us, with_us,
           peak_kib() - before_kib);
    fclose(sink);
}

static void run_all_timers(void)
{
    for (int i = 0; i < TIMERS; i++) {
        rt_timing_push(timers[i]);
        rt_timing_pop(timers[i]);
    }
}

/* The history is first filled to its bounds. Then its thread ends spans at their real pace, with
 * cold caches, for one whole batch of them. */
static void history(void)
{
    enum { SECONDS = 15 };
    for (int span = 0; span < 1000; span++) {
        run_all_timers();
        require(rt_timing_end_span() == 0, "a span");
    }
    require(rt_timing_history(1000000000) == 0, "the history");
    int64_t others = kernel_ns(CLOCK_PROCESS_CPUTIME_ID) - thread_ns();
    int64_t start = kernel_ns(CLOCK_MONOTONIC);
    for (int i = 0; i < 4 * SECONDS; i++) {
        run_all_timers();
        usleep(250000);
    }
    others = kernel_ns(CLOCK_PROCESS_CPUTIME_ID) - thread_ns() - others;
    printf("%-58s %.3f%% of one core (peak %ld KiB)\n",
           "a full history of 100 timers, at one second",
           100.0 * (double)others / (double)(kernel_ns(CLOCK_MONOTONIC) - start), peak_kib());
}

int main(void)
{
    static void (*const parts[])(void) = {worst_runs, ring, full_timeline, history};
    for (int i = 0; i < TIMERS; i++) {
        char name[32];
        snprintf(name, sizeof name, "bench.%d", i);
        timers[i] = rt_timing_timer(name);
    }
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (fork() == 0) {
            parts[i]();
            return 0;
        }
        int status;
        require(wait(&status) > 0 && status == 0, "a child");
    }
    return 0;
}
