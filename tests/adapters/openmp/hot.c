/* Tasks too short to time them all. The argument chooses a case. */
#include "work.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY = 200000 };

static volatile long sink;

static KEEP void tiny(int count)
{
    for (int i = 0; i < count; i++) {
#pragma omp task
        sink = i;
    }
}

static KEEP void pause_for(int steps)
{
    for (int i = 0; i < steps; i++)
        sink = i;
}

static KEEP void rare(void)
{
#pragma omp task
    work("rare", 20);
}

static KEEP void uneven(int steps)
{
    for (int i = 1; i <= MANY; i++) {
#pragma omp task if (0)
        if (i % (MANY / 2) == MANY / 3)
            work("uneven", 100);
        else
            pause_for(steps);
    }
}

static KEEP long fibonacci(int n)
{
    if (n < 2)
        return n;
    long a, b;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static KEEP void chain(int length)
{
    if (length == 0)
        return;
#pragma omp task
    chain(length - 1);
#pragma omp taskwait
}

static void *outside_regions(void *unused)
{
    tiny(MANY);
    return unused;
}

static KEEP void in_region(const char *name)
{
    int64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID);
#pragma omp parallel num_threads(1)
    if (strcmp(name, "tiny") == 0) {
        tiny(MANY);
        rare();
        tiny(MANY);
    } else if (strcmp(name, "chain") == 0) {
        chain(5000);
    } else {
        uneven((int)strtol(name, NULL, 10));
    }
    printf("region %lld\n", (long long)(read_clock(CLOCK_THREAD_CPUTIME_ID) - start));
}

int main(int argc, char **argv)
{
    const char *name = argv[argc - 1];
    omp_get_max_threads();
    if (strcmp(name, "recursive") == 0) {
#pragma omp parallel num_threads(2)
#pragma omp single
        printf("result %ld\n", fibonacci(24));
    } else if (strcmp(name, "outside") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, outside_regions, NULL);
        pthread_join(thread, NULL);
        outside_regions(NULL);
    } else if (strcmp(name, "fork") == 0) {
        outside_regions(NULL);
        if (fork() == 0)
            tiny(7);
        wait(NULL);
    } else {
        in_region(name);
    }
    return 0;
}
