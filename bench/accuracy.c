/* The fast clock against the kernel's, phase by phase. A test of the sum alone would pass a clock
 * that gives one phase's time to the other.
 *
 * The fast clock cannot see our reads of the kernel's, so both time the very same run. */
#include "bench.h"

#include <pthread.h>
#include <rt-timing.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { RUN_NS = 500000000, BURST = 200 };

static long short_steps;
static int to_partner[2], from_partner[2];
static atomic_bool competing;

static void pin_to(int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    require(sched_setaffinity(0, sizeof set, &set) == 0, "pinning to a core");
}

static void *echo(void *unused)
{
    char byte;
    while (read(to_partner[0], &byte, 1) == 1 && write(from_partner[1], &byte, 1) == 1)
        continue;
    return unused;
}

static void *compete(void *unused)
{
    while (atomic_load(&competing))
        work(short_steps);
    return unused;
}

static void stay_busy(long round)
{
    (void)round;
    work(short_steps);
}

static void nap(long round)
{
    (void)round;
    nanosleep(&(struct timespec){0, 20000}, NULL);
}

static void ping_pong(long round)
{
    char byte = (char)round;
    require(write(to_partner[1], &byte, 1) == 1 && read(from_partner[0], &byte, 1) == 1, "a ping");
}

static void ping_pong_in_bursts(long round)
{
    (round / BURST % 2 ? ping_pong : stay_busy)(round);
}

struct scenario {
    const char *label;
    void (*phase_b)(long round);
    bool preempted;
};

struct phases {
    int64_t fast[2], kernel[2];
};

/* The clocks take turns to go first, so that the time between the two reads favours neither. */
static void end_phase(struct phases *sums, struct phases *last, int phase, bool kernel_first)
{
    int64_t kernel = kernel_first ? thread_ns() : 0;
    int64_t fast = rt_timing_now();
    kernel = kernel_first ? kernel : thread_ns();
    sums->fast[phase] += fast - last->fast[0];
    sums->kernel[phase] += kernel - last->kernel[0];
    last->fast[0] = fast;
    last->kernel[0] = kernel;
}

/* On a thread of its own, so that the clock starts with no knowledge of the load. */
static void *run_scenario(void *argument)
{
    const struct scenario *scenario = argument;
    struct phases sums = {0}, last = {.fast = {rt_timing_now()}, .kernel = {thread_ns()}};
    int64_t end = kernel_ns(CLOCK_MONOTONIC) + RUN_NS;
    long rounds = 0;
    for (; rounds == 0 || rounds % BURST != 0 || kernel_ns(CLOCK_MONOTONIC) < end; rounds++) {
        work(short_steps);
        end_phase(&sums, &last, 0, rounds % 2);
        scenario->phase_b(rounds);
        end_phase(&sums, &last, 1, rounds % 2);
    }
    double run = (double)(sums.kernel[0] + sums.kernel[1]);
    printf("| %s |", scenario->label);
    for (int phase = 0; phase < 2; phase++)
        printf(" %ld | %ld | %+.2f%% |", (long)(sums.kernel[phase] / rounds),
               (long)(sums.fast[phase] / rounds),
               100 * (double)(sums.fast[phase] - sums.kernel[phase]) / run);
    putchar('\n');
    return NULL;
}

int main(void)
{
    static const struct scenario scenarios[] = {
        {"5 µs of work", stay_busy, false},
        {"a sleep", nap, false},
        {"a pipe round trip on the same core", ping_pong, false},
        {"work and round trips, in bursts", ping_pong_in_bursts, false},
        {"work, with a rival on the same core", stay_busy, true}};
    pin_to(sched_getcpu());
    short_steps = steps_for_ns(5000);
    pthread_t partner, rival, runner;
    require(pipe(to_partner) == 0 && pipe(from_partner) == 0, "pipes");
    require(pthread_create(&partner, NULL, echo, NULL) == 0, "a thread");

    puts("| phase B is | A: kernel, ns | fast, ns | error | B: kernel, ns | fast, ns | error |");
    puts("|---|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        atomic_store(&competing, scenarios[i].preempted);
        require(pthread_create(&rival, NULL, compete, NULL) == 0, "a thread");
        require(pthread_create(&runner, NULL, run_scenario, (void *)&scenarios[i]) == 0,
                "a thread");
        pthread_join(runner, NULL);
        atomic_store(&competing, false);
        pthread_join(rival, NULL);
    }
    close(to_partner[1]);
    pthread_join(partner, NULL);
    return 0;
}
