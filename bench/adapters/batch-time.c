/* What prediction buys the example pool: the time for batches of jobs in a random order, first come
 * first served against longest predicted first. Each job's length varies from run to run. */
#include "pool.h"

#include <rt-timing.h>

#include <stdlib.h>
#include <unistd.h>

enum { BATCHES = 150, MAX_WORKERS = 16, KINDS = 3, MAX_JOBS_PER_WORKER = 64 };

static void compute(const void *scale, double usec)
{
    int64_t end = rt_timing_now() + (int64_t)(usec * 1000 * *(const double *)scale);
    while (rt_timing_now() < end)
        continue;
}

static void short_job(void *scale)
{
    compute(scale, 200);
}

static void medium_job(void *scale)
{
    compute(scale, 1000);
}

static void long_job(void *scale)
{
    compute(scale, 8000);
}

static void (*const kinds[KINDS])(void *) = {short_job, medium_job, long_job};

static const struct mix {
    const char *name;
    int per_two_workers[KINDS];
} mixes[] = {
    {"20 of 0.2 ms, 4 of 1 ms, 1 of 8 ms", {20, 4, 1}},
    {"40 of 0.2 ms, 8 of 1 ms, 3 of 8 ms", {40, 8, 3}},
    {"16 of 1 ms", {0, 16, 0}},
};

struct batch {
    struct job jobs[MAX_WORKERS * MAX_JOBS_PER_WORKER];
    double scales[MAX_WORKERS * MAX_JOBS_PER_WORKER];
    size_t count;
};

static void draw_batch(struct batch *batch, const struct mix *mix, int workers)
{
    batch->count = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        for (int i = 0; i < mix->per_two_workers[kind] * workers / 2; i++) {
            size_t last = batch->count++, place = lrand48() % batch->count;
            batch->scales[last] = 0.75 + drand48() / 2;
            batch->jobs[last] = batch->jobs[place];
            batch->jobs[place] = (struct job){kinds[kind], &batch->scales[last]};
        }
    }
}

static double wall_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double time_batch(struct pool *pool, const struct batch *batch)
{
    double start = wall_ms();
    if (!pool || !pool_run(pool, batch->jobs, batch->count))
        exit(EXIT_FAILURE);
    return wall_ms() - start;
}

int main(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    int workers = cores < 2 ? 2 : cores > MAX_WORKERS ? MAX_WORKERS : (int)cores;
    struct pool *plain = pool_new(workers, POOL_FIRST_COME);
    struct pool *predicting = pool_new(workers, POOL_LONGEST_FIRST);
    static struct batch batch;

    printf("| jobs for each two of %d workers | first come, ms | longest first, ms | ratio |\n"
           "|---|--:|--:|--:|\n",
           workers);
    for (const struct mix *mix = mixes; mix < mixes + sizeof mixes / sizeof *mixes; mix++) {
        double first_come = 0, longest_first = 0;
        for (int i = 0; i < BATCHES; i++) {
            draw_batch(&batch, mix, workers);
            first_come += time_batch(plain, &batch) / BATCHES;
            longest_first += time_batch(predicting, &batch) / BATCHES;
        }
        printf("| %s | %.2f | %.2f | %.2f |\n", mix->name, first_come, longest_first,
               longest_first / first_come);
    }
    pool_free(plain);
    pool_free(predicting);
    return 0;
}
