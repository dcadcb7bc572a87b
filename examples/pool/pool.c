#include "pool.h"

#include <rt-timing.h>

#include <pthread.h>
#include <stdlib.h>

struct queued {
    const struct job *job;
    int64_t expected_ns;
};

struct pool {
    enum pool_order order;
    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t has_work, batch_done;
    struct queued *queue;
    size_t count, started, finished;
    bool is_closing;
    int worker_count;
    pthread_t workers[];
};

static void run_timed(const struct job *job)
{
    int64_t start = rt_timing_now();
    job->function(job->argument);
    rt_timing_task_record((rt_timing_function)job->function, 0, RT_TIMING_TASK_DEFERRED,
                          RT_TIMING_TASK_TIED, rt_timing_now() - start);
}

/* A job that has never run may be the longest, so it goes first. */
static int64_t expected_time(const struct job *job)
{
    int64_t ns;
    bool known = rt_timing_task_predict((rt_timing_function)job->function, 0,
                                        RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, &ns);
    return known ? ns : INT64_MAX;
}

static int longest_first(const void *left, const void *right)
{
    const struct queued *a = left, *b = right;
    if (a->expected_ns != b->expected_ns)
        return a->expected_ns > b->expected_ns ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

static void *work(void *data)
{
    struct pool *pool = data;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (pool->started == pool->count) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        const struct job *job = pool->queue[pool->started++].job;
        pthread_mutex_unlock(&pool->lock);
        run_timed(job);
        pthread_mutex_lock(&pool->lock);
        if (++pool->finished == pool->count)
            pthread_cond_signal(&pool->batch_done);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

bool pool_run(struct pool *pool, const struct job *jobs, size_t count)
{
    struct queued *queue = calloc(count + 1, sizeof *queue);
    if (!queue)
        return false;
    for (size_t i = 0; i < count; i++)
        queue[i].job = &jobs[i];
    if (pool->order == POOL_LONGEST_FIRST) {
        for (size_t i = 0; i < count; i++)
            queue[i].expected_ns = expected_time(&jobs[i]);
        qsort(queue, count, sizeof *queue, longest_first);
    }

    pthread_mutex_lock(&pool->lock);
    pool->queue = queue;
    pool->count = count;
    pool->started = pool->finished = 0;
    pthread_cond_broadcast(&pool->has_work);
    while (pool->finished < count)
        pthread_cond_wait(&pool->batch_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    free(queue);
    return true;
}

struct pool *pool_new(int workers, enum pool_order order)
{
    struct pool *pool = calloc(1, sizeof *pool + workers * sizeof *pool->workers);
    if (!pool)
        return NULL;
    pool->order = order;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->batch_done, NULL);
    for (; pool->worker_count < workers; pool->worker_count++) {
        if (pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) != 0) {
            pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_free(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->batch_done);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
