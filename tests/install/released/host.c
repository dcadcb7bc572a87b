/* host PLUGIN: a program of the time of release 0.1, as C and as C++. It spends known times on a
 * clock of its own, and prints its report. */
#include "host.h"
#include "rt-timing.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, ROUNDS = 100 };

static __thread int64_t now_ns;
static int outer, inner, off, also_off, stamped;
static struct host offer;
static void (*plugin_work)(const struct host *host);

static int read_clock(int64_t *cpu_ns, int64_t *wall_ns)
{
    *cpu_ns = *wall_ns = now_ns;
    return 0;
}

static void spend(int ns)
{
    now_ns += ns;
}

static void expect_depth(int depth)
{
    if (rt_timing_depth() != depth) {
        fprintf(stderr, "the depth is %d, not %d\n", rt_timing_depth(), depth);
        exit(1);
    }
}

static void pushes(void)
{
    RT_TIMING_PUSH(off);
    RT_TIMING_POP(off);
    RT_TIMING_PUSH(outer);
    spend(1);
    RT_TIMING_PUSH(off);
    spend(2);
    RT_TIMING_PUSH(also_off);
    expect_depth(3);
    RT_TIMING_PUSH(inner);
    spend(40);
    RT_TIMING_POP(inner);
    RT_TIMING_POP(also_off);
    RT_TIMING_NEXT(inner);
    spend(50);
    RT_TIMING_POP(inner);
    RT_TIMING_POP(outer);
}

/* The scope must close what is left open inside it. */
static void leave_early(int timer)
{
    RT_TIMING_ZONE(timer);
    RT_TIMING_PUSH(also_off);
    RT_TIMING_PUSH(inner);
    spend(600);
}

static void scopes(void)
{
    {
        RT_TIMING_ZONE(off);
    }
    RT_TIMING_ZONE(outer);
    {
        RT_TIMING_ZONE(off);
        spend(4);
        RT_TIMING_ZONE(inner);
        spend(7000);
    }
    leave_early(off);
    leave_early(outer);
#ifdef __cplusplus
    try {
        RT_TIMING_ZONE(off);
        RT_TIMING_ZONE(also_off);
        throw 1;
    } catch (int) {
    }
#endif
    expect_depth(1);
    spend(8);
}

static void stamps(void)
{
    struct timespec before, after;
    RT_TIMING_GET_TIME(before)
    spend(5000);
    RT_TIMING_GET_TIME(after)
    RT_TIMING_TIME_DIFF(before, after, stamped)
}

static void *work(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        scopes();
        pushes();
        plugin_work(&offer);
        stamps();
        expect_depth(0);
    }
    return unused;
}

int main(int argc, char **argv)
{
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!plugin || rt_timing_set_clock(read_clock) != 0)
        return 1;
    *(void **)&plugin_work = dlsym(plugin, "plugin_work");
    outer = rt_timing_timer("on.outer");
    inner = rt_timing_timer("on.inner");
    stamped = rt_timing_timer("on.stamped");
    off = rt_timing_timer("off.one");
    also_off = rt_timing_timer("off.two");
    offer.spend = spend;
    offer.timed = rt_timing_timer("on.plugin");
    offer.disabled = off;
    rt_timing_enable("-off");

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    work(NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    dlclose(plugin);
    return rt_timing_report(stdout, "json");
}
