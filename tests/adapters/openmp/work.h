/* Work of a known length, which prints what the kernel's clock saw of it. */
#ifndef WORK_H
#define WORK_H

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

#endif
