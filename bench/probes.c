/* What each probe costs. All are measured in turn, many times over, so that a slow spell of the
 * machine touches them alike; a figure is the median of its rounds. */
#define ENABLE_RT_TIMING
#include "bench.h"
#include "platform/platform.h"

#include <pthread.h>
#include <rt-timing.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 101, EMPTY_RUNS = 200000, WORK_RUNS = 1000, MANY_TIMERS = 100000 };

static int outer, inner, disabled, sampled, last_of_many, counter;
static long work_steps;

/* Defines name_empty and name_around_work, which run the probes in a loop. */
#define PROBE(name, before, after)              \
    static void name##_empty(long runs)         \
    {                                           \
        for (long run = 0; run < runs; run++) { \
            before;                             \
            after;                              \
        }                                       \
    }                                           \
    static void name##_around_work(long runs)   \
    {                                           \
        for (long run = 0; run < runs; run++) { \
            before;                             \
            work(work_steps);                   \
            after;                              \
        }                                       \
    }

static _Thread_local volatile uint64_t sum;
static _Thread_local struct timespec first, second;

static void add_kernel_interval(void)
{
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &second);
    sum += (second.tv_sec - first.tv_sec) * 1000000000 + second.tv_nsec - first.tv_nsec;
}

PROBE(nothing, __asm__ volatile(""), (void)0)
PROBE(bare, uint64_t start = rtt_read_counter(), sum += rtt_read_counter() - start)
PROBE(kernel, clock_gettime(CLOCK_THREAD_CPUTIME_ID, &first), add_kernel_interval())
PROBE(stamps, RT_TIMING_GET_TIME(first),
      RT_TIMING_GET_TIME(second) RT_TIMING_TIME_DIFF(first, second, RT_TIMING_1))
PROBE(zone, rt_timing_push(inner), rt_timing_pop(inner))
PROBE(scope, RT_TIMING_ZONE(inner), (void)0)
PROBE(many, rt_timing_push(last_of_many), rt_timing_pop(last_of_many))
PROBE(off, rt_timing_push(disabled), rt_timing_pop(disabled))
PROBE(off_scope, RT_TIMING_ZONE(disabled), (void)0)
PROBE(off_twice, rt_timing_push(disabled); rt_timing_push(disabled), rt_timing_pop(disabled);
      rt_timing_pop(disabled))
PROBE(in_off, rt_timing_push(disabled); rt_timing_push(inner), rt_timing_pop(inner);
      rt_timing_pop(disabled))
PROBE(hot, rt_timing_push(sampled), rt_timing_pop(sampled))
PROBE(hot_scope, RT_TIMING_ZONE(sampled), (void)0)
PROBE(stopwatch, rt_timing_start(inner), rt_timing_stop(inner))
PROBE(count, rt_timing_counter_add(counter, 1), (void)0)

#define ROW(label, name)                        \
    {                                           \
        label, name##_empty, name##_around_work \
    }

static const struct probe {
    const char *label;
    void (*empty)(long runs), (*around_work)(long runs);
} probes[] = {ROW("two bare counter reads", bare),
              ROW("two kernel reads and their difference", kernel),
              ROW("two stamps and their diff", stamps),
              ROW("push and pop, nested", zone),
              ROW("`RT_TIMING_ZONE`", scope),
              ROW("push and pop, the last of 100,000 timers in use", many),
              ROW("push and pop, disabled", off),
              ROW("`RT_TIMING_ZONE`, disabled", off_scope),
              ROW("two nested disabled zones", off_twice),
              ROW("a timed zone inside a disabled one", in_off),
              ROW("push and pop, sampled", hot),
              ROW("`RT_TIMING_ZONE`, sampled", hot_scope),
              ROW("stopwatch start and stop", stopwatch),
              ROW("counter add", count)};

enum { BARE, KERNEL, PROBES = sizeof probes / sizeof *probes };

static double ns_per_run(void (*loop)(long), long runs)
{
    int64_t start = thread_ns();
    loop(runs);
    return (double)(thread_ns() - start) / (double)runs;
}

static double empty_cost(void (*loop)(long), long runs)
{
    return ns_per_run(loop, runs) - ns_per_run(nothing_empty, runs);
}

/* Many short turns: the work's own time drifts by more than a probe costs. */
static double added_cost(void (*loop)(long))
{
    enum { TURNS = 5 };
    double added = 0;
    for (int turn = 0; turn < TURNS; turn++)
        added += ns_per_run(loop, WORK_RUNS / TURNS) -
                 ns_per_run(nothing_around_work, WORK_RUNS / TURNS);
    return added / TURNS;
}

static void print_costs(void)
{
    static double empty[PROBES][ROUNDS], added[PROBES][ROUNDS], work_ns[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        work_ns[round] = ns_per_run(nothing_around_work, WORK_RUNS);
        for (int i = 0; i < PROBES; i++) {
            empty[i][round] =
                empty_cost(probes[i].empty, i == KERNEL ? EMPTY_RUNS / 20 : EMPTY_RUNS);
            added[i][round] = added_cost(probes[i].around_work);
        }
    }
    puts("| probe | empty, ns | × bare | 1/× kernel | added to 5 µs, ns | % | 1/× kernel |");
    puts("|---|--:|--:|--:|--:|--:|--:|");
    for (int i = 0; i < PROBES; i++) {
        double alone = median(empty[i], ROUNDS), around = median(added[i], ROUNDS);
        printf("| %s | %.1f | %.2f | %.1f | %.1f | %.2f | %.1f |\n", probes[i].label, alone,
               alone / median(empty[BARE], ROUNDS), median(empty[KERNEL], ROUNDS) / alone, around,
               100 * around / median(work_ns, ROUNDS), median(added[KERNEL], ROUNDS) / around);
    }
}

static void *time_zones(void *result)
{
    RT_TIMING_ZONE(outer);
    zone_empty(EMPTY_RUNS);
    *(double *)result = ns_per_run(zone_empty, 5L * EMPTY_RUNS);
    return NULL;
}

static double slowest_of_threads(int count)
{
    pthread_t threads[2];
    double results[2] = {0};
    for (int i = 0; i < count; i++)
        require(pthread_create(&threads[i], NULL, time_zones, &results[i]) == 0, "a thread");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return results[0] > results[1] ? results[0] : results[1];
}

static void print_threads(void)
{
    enum { TURNS = 21 };
    double ratios[TURNS];
    for (int turn = 0; turn < TURNS; turn++)
        ratios[turn] = slowest_of_threads(2) / slowest_of_threads(1);
    printf("\nThe slower of two threads in one timer: %.2f× one thread alone.\n",
           median(ratios, TURNS));
}

/* The timeline cannot be turned off again, so each round has a process of its own. */
static void print_timeline(void)
{
    enum { TURNS = 21, RUNS = 1000000 };
    double ratios[TURNS];
    int results[2];
    require(pipe(results) == 0, "a pipe");
    for (int turn = 0; turn < TURNS; turn++) {
        if (fork() == 0) {
            zone_empty(EMPTY_RUNS);
            double without = ns_per_run(zone_empty, RUNS);
            require(rt_timing_timeline(RUNS) == 0, "the timeline");
            double ratio = ns_per_run(zone_empty, RUNS) / without;
            _exit(write(results[1], &ratio, sizeof ratio) != sizeof ratio);
        }
        int status;
        require(wait(&status) > 0 && status == 0, "a child");
        require(read(results[0], &ratios[turn], sizeof *ratios) == sizeof *ratios, "its result");
    }
    printf("A zone that the timeline records: %.2f× one that it does not.\n",
           median(ratios, TURNS));
}

static void make_many_timers(void)
{
    for (int i = 0; i < MANY_TIMERS; i++) {
        char name[32];
        snprintf(name, sizeof name, "many.%d", i);
        last_of_many = rt_timing_timer(name);
        many_empty(1);
    }
}

int main(void)
{
    outer = rt_timing_timer("bench.outer");
    inner = rt_timing_timer("bench.inner");
    disabled = rt_timing_timer("off.zone");
    sampled = rt_timing_timer("bench.sampled");
    require(rt_timing_timer_options(sampled, RT_TIMING_SAMPLED) == 0, "sampling a timer");
    counter = rt_timing_counter("bench.count", RT_TIMING_COUNT);
    require(rt_timing_enable("-off") == 0, "disabling a subsystem");
    work_steps = steps_for_ns(5000);

    RT_TIMING_ZONE(outer);
    make_many_timers();
    print_costs();
    print_threads();
    fflush(stdout);
    print_timeline();
    return 0;
}
