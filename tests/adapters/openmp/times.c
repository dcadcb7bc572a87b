/* Works for known times in known places, and prints what the kernel's clocks saw of each. */
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define KEEP __attribute__((noinline))

enum { MS = 1000000 };

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void work(const char *name, int64_t ms)
{
    int64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID), spent;
    do
        spent = read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
    while (spent < ms * MS);
    printf("%s %lld\n", name, (long long)spent);
}

static KEEP void child(void)
{
#pragma omp task
    work("child", 60);
}

static KEEP void parent(void)
{
#pragma omp task
    {
        work("parent", 20);
        child();
#pragma omp taskwait
        work("parent", 10);
    }
}

static KEEP void wanderer(void)
{
#pragma omp task untied
    {
        work("wanderer", 15);
        child();
#pragma omp taskwait
        work("wanderer", 15);
    }
}

/* The second thread is kept from the tasks, so the first runs each child inside its parent. */
static KEEP void suspension(void)
{
    static _Atomic int finished;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        parent();
        wanderer();
#pragma omp taskwait
        finished = 1;
    } else {
        while (!finished)
            nanosleep(&(struct timespec){.tv_nsec = 5 * MS}, NULL);
    }
}

/* The threads do the same in all, but in turn. */
static KEEP void seesaw(void)
{
#pragma omp parallel num_threads(2)
    for (int phase = 0; phase < 4; phase++) {
        if (omp_get_thread_num() == phase % 2)
            work("seesaw", 20);
#pragma omp barrier
    }
}

static KEEP void balanced(int64_t ms)
{
#pragma omp parallel num_threads(2)
    work("balanced", ms);
}

static KEEP void lopsided(int64_t ms)
{
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() == 1)
        work("lopsided", ms);
}

/* The workers are idle between regions, which is no time at a barrier. */
static KEEP void with_pauses(void)
{
    for (int round = 0; round < 2; round++) {
        int64_t start = read_clock(CLOCK_MONOTONIC);
        lopsided(30);
        printf("elapsed %lld\n", (long long)(read_clock(CLOCK_MONOTONIC) - start));
        nanosleep(&(struct timespec){.tv_nsec = 200 * MS}, NULL);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "pauses") == 0) {
        with_pauses();
        return 0;
    }
    suspension();
    seesaw();
    balanced(40);
    return 0;
}
