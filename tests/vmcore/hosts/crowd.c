/* Prints the mappings that many parked fibers add, and the address space that each thread adds. */
#include <pthread.h>
#include <rt-timing.h>
#include <stdlib.h>

enum { FIBERS = 140000, THREADS = 400 };

static pthread_barrier_t together;

static void read_maps(long *mappings, long *kib)
{
    char line[512], *rest;
    FILE *file = fopen("/proc/self/maps", "r");
    for (*mappings = *kib = 0; fgets(line, sizeof line, file); ++*mappings) {
        unsigned long long start = strtoull(line, &rest, 16);
        *kib += (long)((strtoull(rest + 1, NULL, 16) - start) / 1024);
    }
    fclose(file);
}

static void *probe_between_readings(void *unused)
{
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    for (int timer = 0; timer < RT_TIMING_N; timer++) {
        RT_TIMING_ZONE(timer);
        RT_TIMING_ZONE(RT_TIMING_LOAD_TOTAL);
        rt_timing_subject("subject");
        rt_timing_add(timer, 1, 1, 1);
    }
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    return unused;
}

int main(void)
{
    static rt_timing_fiber *fibers[FIBERS];
    long mappings[3], kib[3];
    pthread_t threads[THREADS];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    pthread_barrier_init(&together, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], &small, probe_between_readings, NULL) != 0)
            return 1;
    for (int i = 0; i < 2; i++) {
        pthread_barrier_wait(&together);
        read_maps(&mappings[i], &kib[i]);
        if (i == 0)
            pthread_barrier_wait(&together);
    }
    for (int i = 0; i < FIBERS; i++) {
        rt_timing_fiber_switch(fibers[i] = rt_timing_fiber_new("parked"));
        for (int depth = 0; depth < 9; depth++)
            rt_timing_push(depth);
    }
    read_maps(&mappings[2], &kib[2]);
    printf("%ld %ld\n", mappings[2] - mappings[1], (kib[1] - kib[0]) / THREADS);
    return 0;
}
