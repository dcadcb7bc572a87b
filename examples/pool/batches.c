/* Runs the same batch twice on one worker, and prints the order of its jobs each time. The first
 * run is in the order given. From it the pool learns which jobs are long. */
#include "pool.h"

#include <rt-timing.h>

#include <stdlib.h>

static void compute(const char *name, int64_t ms)
{
    printf(" %s", name);
    for (int64_t end = rt_timing_now() + ms * 1000000; rt_timing_now() < end;)
        continue;
}

static void make_thumbnail(void *name)
{
    compute(name, 1);
}

static void resize_photo(void *name)
{
    compute(name, 30);
}

static void encode_video(void *name)
{
    compute(name, 120);
}

int main(void)
{
    const struct job batch[] = {
        {make_thumbnail, "thumbnail"},
        {resize_photo, "photo"},
        {make_thumbnail, "thumbnail"},
        {encode_video, "video"},
    };
    struct pool *pool = pool_new(1, POOL_LONGEST_FIRST);
    if (!pool)
        return EXIT_FAILURE;
    bool has_run = true;
    for (int run = 1; run <= 2 && has_run; run++) {
        printf("run %d:", run);
        has_run = pool_run(pool, batch, sizeof batch / sizeof *batch);
        putchar('\n');
    }
    pool_free(pool);
    putchar('\n');
    return has_run && rt_timing_report(stdout, "tasks") == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
