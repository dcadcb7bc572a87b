/* Programs that meet the adapter in unusual ways. Built with one of these defined. */
#include <omp.h>
#include <stdio.h>

#ifdef OLD_GCC
/* The calls that gcc made before 4.9. */
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end(void);

static void inner(void *sum)
{
#pragma omp atomic
    ++*(int *)sum;
}

static void outer(void *sum)
{
    GOMP_parallel_start(inner, sum, 2);
    inner(sum);
    GOMP_parallel_end();
}

int main(void)
{
    int sum = 0;
    omp_set_max_active_levels(2);
    GOMP_parallel_start(outer, &sum, 3);
    outer(&sum);
    GOMP_parallel_end();
    printf("%d\n", sum);
}
#endif

#ifdef LOCKING_MALLOC
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

static long calls;

void *malloc(size_t size)
{
#pragma omp critical(heap)
    calls++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
#pragma omp critical(heap)
    calls++;
    return __libc_calloc(count, size);
}

int main(void)
{
#pragma omp parallel num_threads(2)
#pragma omp task
    puts(calls ? "counted" : "not counted");
}
#endif

#ifdef OWN_ZONES
#include <rt-timing.h>

static int zone;

static int descend(int depth)
{
    int a = 1, b = 1;
    if (depth == 0)
        return 1;
    if (depth % 3 == 0)
        rt_timing_push(zone);
#pragma omp task shared(a)
    a = descend(depth - 1);
    b = descend(depth - 1);
#pragma omp taskwait
    if (depth % 3 == 0)
        rt_timing_pop(zone);
    return a + b;
}

int main(void)
{
    zone = rt_timing_timer("own");
#pragma omp parallel num_threads(2)
#pragma omp single
    printf("%d\n", descend(17));
}
#endif
