/* openmp-tiny SHAPE: runs millions of constructs that do next to nothing, and prints the wall time
 * and the CPU time that took, in ms. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PIECES = 2000000, FIBONACCI = 27 };

static _Thread_local volatile long sink;

static void tasks(void)
{
    for (int i = 0; i < PIECES; i++) {
#pragma omp task
        sink += i;
    }
}

static void taskloop(void)
{
#pragma omp taskloop grainsize(1)
    for (int i = 0; i < PIECES; i++)
        sink += i;
}

static long fibonacci(int n)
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

static void recursion(void)
{
    sink = fibonacci(FIBONACCI);
}

static void critical(void)
{
    for (int i = 0; i < PIECES; i++) {
#pragma omp critical
        sink += i;
    }
}

static const struct shape {
    const char *name;
    void (*run)(void);
} shapes[] = {
    {"tasks", tasks}, {"taskloop", taskloop}, {"recursion", recursion}, {"critical", critical}};

static double read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(argv[1], shapes[i].name) != 0)
            continue;
        double wall = read_ms(CLOCK_MONOTONIC), cpu = read_ms(CLOCK_PROCESS_CPUTIME_ID);
#pragma omp parallel
#pragma omp single
        shapes[i].run();
        printf("%.2f %.2f\n", read_ms(CLOCK_MONOTONIC) - wall,
               read_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu);
        return EXIT_SUCCESS;
    }
    return EXIT_FAILURE;
}
