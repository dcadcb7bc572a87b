/* A plug-in whose OpenMP runtime only it can see. */
#include <omp.h>
#include <stdio.h>

__attribute__((noinline)) int run_plugin(void)
{
    int sum = 0;
#pragma omp parallel num_threads(3) shared(sum)
    {
        int number = omp_get_thread_num();
#pragma omp task shared(sum)
#pragma omp atomic
        sum += number;
#pragma omp barrier
    }
    return sum;
}

/* The loader's lock is held here, so a worker that asked the loader anything would hang. */
__attribute__((constructor)) static void on_load(void)
{
    printf("loaded %d\n", run_plugin());
}
