/* What the library's benchmarks share. They time themselves on the kernel's clocks. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline int64_t kernel_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t thread_ns(void)
{
    return kernel_ns(CLOCK_THREAD_CPUTIME_ID);
}

/* A chain of dependent multiplications: its time does not depend on caches or on its neighbours.
 * The fences keep the CPU from hiding a probe's cost by running it alongside. */
static __attribute__((noinline, unused)) void work(long steps)
{
    uint64_t value = 3;
#if defined(__x86_64__)
    __asm__ volatile("lfence" ::: "memory");
#endif
    for (long i = 0; i < steps; i++) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
#if defined(__x86_64__)
    __asm__ volatile("lfence" ::: "memory");
#endif
}

static inline int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static inline double median(double *values, int count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

static inline long steps_for_ns(double ns)
{
    enum { ROUNDS = 21, STEPS = 200000 };
    double each[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = thread_ns();
        work(STEPS);
        each[round] = (double)(thread_ns() - start) / STEPS;
    }
    return (long)(ns / median(each, ROUNDS));
}

static inline void require(int condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "benchmark failed: %s\n", what);
    exit(EXIT_FAILURE);
}

#endif
