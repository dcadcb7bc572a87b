/* openmp-load SHAPE STEPS: runs pieces of work of so many steps, as tasks, a taskloop or regions,
 * and prints the wall time of a piece on a thread, in ns, from the fastest of many rounds. */
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 2, PIECES = 500, ROUNDS = 60 };

static long steps;

static __attribute__((noinline)) void work(void)
{
    uint64_t state = 1;
    for (long i = 0; i < steps; i++) {
        state = state * 6364136223846793005U + 1;
        __asm__ volatile("" : "+r"(state));
    }
}

static void serial(void)
{
    for (int i = 0; i < PIECES / THREADS; i++)
        work();
}

static void tasks(void)
{
#pragma omp parallel num_threads(THREADS)
#pragma omp single
    for (int i = 0; i < PIECES; i++) {
#pragma omp task
        work();
    }
}

static void taskloop(void)
{
#pragma omp parallel num_threads(THREADS)
#pragma omp single
#pragma omp taskloop grainsize(1)
    for (int i = 0; i < PIECES; i++)
        work();
}

static void regions(void)
{
    for (int i = 0; i < PIECES / THREADS; i++) {
#pragma omp parallel num_threads(THREADS)
        work();
    }
}

static const struct shape {
    const char *name;
    void (*run)(void);
} shapes[] = {{"serial", serial}, {"tasks", tasks}, {"taskloop", taskloop}, {"regions", regions}};

static double fastest_round(void (*run)(void))
{
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = omp_get_wtime();
        run();
        double spent = omp_get_wtime() - start;
        best = round == 0 || spent < best ? spent : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(argv[1], shapes[i].name) != 0)
            continue;
        steps = strtol(argv[2], NULL, 10);
        printf("%.1f\n", fastest_round(shapes[i].run) * 1e9 * THREADS / PIECES);
        return EXIT_SUCCESS;
    }
    return EXIT_FAILURE;
}
