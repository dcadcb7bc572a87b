/* A thread pool that times its jobs, and can run the longest predicted one first. That leaves the
 * short jobs to fill the gaps at the end of a batch, so the workers finish together. */
#ifndef POOL_H
#define POOL_H

#include <stdbool.h>
#include <stddef.h>

enum pool_order { POOL_FIRST_COME, POOL_LONGEST_FIRST };

struct job {
    void (*function)(void *argument);
    void *argument;
};

/* NULL if memory or threads run out. */
struct pool *pool_new(int workers, enum pool_order order);
void pool_free(struct pool *pool);

/* Runs a batch and waits for it. False, with nothing run, if memory runs out. One caller at a time.
 */
bool pool_run(struct pool *pool, const struct job *jobs, size_t count);

#endif
