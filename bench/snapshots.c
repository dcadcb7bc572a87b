/* What a snapshot takes beside threads that probe or are stopped, and what an empty
 * measurement takes beside unused timers. */
#define ENABLE_RT_TIMING
#include "bench.h"

#include <pthread.h>
#include <rt-timing.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 101, MOST_THREADS = 64 };

static int timer;
static sem_t arrived;

static void stand_still(int number)
{
    (void)number;
    sem_post(&arrived);
    for (;;)
        pause();
}

static void *probe_for_ever(void *unused)
{
    for (bool is_first = true;; is_first = false) {
        RT_TIMING_ZONE(timer);
        if (is_first)
            sem_post(&arrived);
    }
    return unused;
}

static double median_us(void (*act)(void))
{
    double each[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = kernel_ns(CLOCK_MONOTONIC);
        act();
        each[round] = (double)(kernel_ns(CLOCK_MONOTONIC) - start) / 1000;
    }
    return median(each, ROUNDS);
}

static void take_snapshot(void)
{
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    require(snapshot != NULL, "a snapshot");
    rt_timing_snapshot_free(snapshot);
}

/* The threads do nothing but probe, so the signal stops most of them inside a probe. */
static void print_snapshots(int count)
{
    pthread_t threads[MOST_THREADS];
    for (int i = 0; i < count; i++)
        require(pthread_create(&threads[i], NULL, probe_for_ever, NULL) == 0, "a thread");
    for (int i = 0; i < count; i++)
        sem_wait(&arrived);
    double probing_us = median_us(take_snapshot);
    for (int i = 0; i < count; i++)
        pthread_kill(threads[i], SIGUSR1);
    for (int i = 0; i < count; i++)
        sem_wait(&arrived);
    printf("| a snapshot, while %d threads probe; while they are stopped | %.0f µs; %.0f µs |\n",
           count, probing_us, median_us(take_snapshot));
}

static void measure_nothing(void)
{
    rt_timing_snapshot *snapshot =
        rt_timing_measure_end(rt_timing_measure_begin(RT_TIMING_THIS_THREAD));
    require(snapshot != NULL, "a measurement");
    rt_timing_snapshot_free(snapshot);
}

static void print_measurements(int unused_timers)
{
    for (int i = 0; i < unused_timers; i++) {
        char name[32];
        snprintf(name, sizeof name, "unused.%d", i);
        rt_timing_timer(name);
    }
    RT_TIMING_ZONE(timer);
    printf("| an empty measurement of one thread, with %d unused timers | %.1f µs |\n",
           unused_timers, median_us(measure_nothing));
}

static void in_own_process(void (*print)(int), int count)
{
    fflush(stdout);
    if (fork() == 0) {
        print(count);
        _exit(fflush(stdout) != 0);
    }
    int status;
    require(wait(&status) > 0 && status == 0, "a child");
}

int main(void)
{
    timer = rt_timing_timer("bench.zone");
    sem_init(&arrived, 0, 0);
    signal(SIGUSR1, stand_still);
    puts("| | takes |\n|---|--:|");
    in_own_process(print_snapshots, 8);
    in_own_process(print_snapshots, 16);
    in_own_process(print_snapshots, MOST_THREADS);
    in_own_process(print_measurements, 100);
    in_own_process(print_measurements, 100000);
    return 0;
}
