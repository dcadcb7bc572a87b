/* measure MODULE cost|blocking|memory|error SCALE: measures one peer, and prints a name and a
 * figure on each line. A SCALE below 1 shortens the run. */
#include "peer.h"

#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch is long enough to hold any cost that a timer pays only now and then. */
enum { BATCH_NS = 20000000, BATCHES = 5, REQUEST_ZONES = 11 };
enum { PAIRS = 101, MEMORY_ZONES = 10000000, ERROR_ZONES = 500 };

static const struct peer_calls *measured;
static double scale;
static long work_steps;

static int64_t cpu_ns(void)
{
    return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

/* A chain of multiplications, whose time depends on neither the caches nor the predictors. */
__attribute__((noinline)) static void work(void)
{
    static uint64_t state = 1;
    uint64_t value = state;
    for (long i = 0; i < work_steps; i++) {
        value = value * 6364136223846793005U + 1;
        __asm__ volatile("" : "+r"(value));
    }
    state = value;
}

static void set_work_ns(double ns)
{
    work_steps = 200000;
    int64_t fastest = INT64_MAX;
    for (int i = 0; i < 20; i++) {
        int64_t begin = cpu_ns();
        work();
        int64_t taken = cpu_ns() - begin;
        fastest = taken < fastest ? taken : fastest;
    }
    work_steps = (long)(ns * (double)work_steps / (double)fastest);
}

static int by_value(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double time_batch(void (*batch)(long), long zones)
{
    int64_t begin = cpu_ns();
    batch(zones);
    return (double)(cpu_ns() - begin) / (double)zones;
}

/* The median of many short pairs, which a busy machine disturbs far less than one long run.
 * The two halves take turns to go first. */
static double added_ns(void (*with)(long), void (*without)(long), long zones)
{
    double added[PAIRS];
    int pairs = 1 + (int)((PAIRS - 1) * scale);
    for (int i = 0; i < pairs; i++) {
        double first = time_batch(i % 2 ? with : without, zones);
        double second = time_batch(i % 2 ? without : with, zones);
        added[i] = i % 2 ? first - second : second - first;
    }
    qsort(added, pairs, sizeof *added, by_value);
    return added[pairs / 2];
}

static void nothing(long zones)
{
    (void)zones;
}

static void stay_on_this_core(void)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    if (sched_setaffinity(0, sizeof core, &core) != 0)
        err(EXIT_FAILURE, "sched_setaffinity");
}

static int to_partner[2], from_partner[2];

static void *echo(void *unused)
{
    char byte;
    while (read(to_partner[0], &byte, 1) == 1 && write(from_partner[1], &byte, 1) == 1)
        continue;
    return unused;
}

/* Waits on a pipe for a thread on the same core. */
static void block(void)
{
    static pthread_t partner;
    char byte = 0;
    if (!to_partner[1]) {
        stay_on_this_core();
        if (pipe(to_partner) || pipe(from_partner) || pthread_create(&partner, NULL, echo, NULL))
            errx(EXIT_FAILURE, "cannot start a thread to wait for");
    }
    if (write(to_partner[1], &byte, 1) != 1 || read(from_partner[0], &byte, 1) != 1)
        err(EXIT_FAILURE, "a pipe");
}

static void work_and_block(void)
{
    work();
    block();
}

static void serve_request(void)
{
    static long zone;
    (zone++ % REQUEST_ZONES ? work : block)();
}

/* A probe's nanoseconds would drown in the noise of a long body. So each body reads the clock at
 * both of its ends, and only the time between bodies is summed. */
static struct {
    peer_work *body;
    int64_t last_end_ns, sum_ns;
} between;

__attribute__((noinline)) static void watched_body(void)
{
    int64_t begin_ns = clock_ns(CLOCK_MONOTONIC);
    if (between.last_end_ns)
        between.sum_ns += begin_ns - between.last_end_ns;
    between.body();
    between.last_end_ns = clock_ns(CLOCK_MONOTONIC);
}

static void bare_loop(long zones, peer_work *body)
{
    peer_work *volatile indirect = body; /* as the peers call it */
    for (long i = 0; i < zones; i++)
        indirect();
}

static double between_ns(void (*loop)(long, peer_work *), long zones)
{
    double means[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        between.last_end_ns = between.sum_ns = 0;
        loop(zones + 1, watched_body);
        means[batch] = (double)between.sum_ns / (double)zones;
    }
    qsort(means, BATCHES, sizeof *means, by_value);
    return means[BATCHES / 2];
}

static double added_around_ns(peer_work *body, long work_us)
{
    long zones = 1 + (long)(scale * BATCH_NS / 1e3 / (double)work_us);
    set_work_ns(1e3 * (double)work_us);
    between.body = body;
    double bare_ns = between_ns(bare_loop, 1 + zones / 4);
    return between_ns(measured->around, zones) - bare_ns;
}

static void measure_lengths(const char *name, peer_work *body)
{
    static const long work_us[] = {1, 5, 20, 100, 500, 2500};
    for (size_t i = 0; i < sizeof work_us / sizeof *work_us; i++)
        printf("%s_%ld %f\n", name, work_us[i], added_around_ns(body, work_us[i]));
}

static void measure_cost(void)
{
    measured->empty(100000);
    printf("empty %f\n", added_ns(measured->empty, nothing, 2000));
    measure_lengths("around", work);
    printf("request %f\n", REQUEST_ZONES * added_around_ns(serve_request, 3));
}

/* Pages that no file backs. Unlike statm, smaps_rollup counts them exactly. */
static long anonymous_bytes(void)
{
    char text[4096] = "";
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    if (!file || fread(text, 1, sizeof text - 1, file) == 0)
        err(EXIT_FAILURE, "/proc/self/smaps_rollup");
    fclose(file);
    const char *row = strstr(text, "Anonymous:");
    return row ? 1024 * strtol(strchr(row, ' '), NULL, 10) : 0;
}

static void measure_memory(void)
{
    measured->empty(1);
    anonymous_bytes(); /* Its own buffers must be there before the count. */
    long before = anonymous_bytes();
    measured->empty((long)(MEMORY_ZONES * scale));
    printf("memory %ld\n", anonymous_bytes() - before);
}

static void work_and_sleep(void)
{
    work();
    usleep(1000);
}

static double error_percent(peer_work *zone)
{
    int64_t begin = cpu_ns();
    double reported = measured->reported_ns((long)(ERROR_ZONES * scale), zone);
    return 100 * (reported / (double)(cpu_ns() - begin) - 1);
}

/* Another process, which competes for the caller's core until it is killed or the caller ends. */
static pid_t start_rival(void)
{
    stay_on_this_core();
    pid_t rival = fork();
    if (rival < 0)
        err(EXIT_FAILURE, "fork");
    if (rival > 0)
        return rival;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (;;)
        work();
}

static void measure_error(void)
{
    set_work_ns(1e6);
    printf("sleeping %f\n", error_percent(work_and_sleep));
    pid_t rival = start_rival();
    printf("preempted %f\n", error_percent(work));
    kill(rival, SIGKILL);
    waitpid(rival, NULL, 0);
}

int main(int argc, char **argv)
{
    scale = argc == 4 ? strtod(argv[3], NULL) : 0;
    if (!(scale > 0 && scale <= 1))
        errx(2, "usage: measure MODULE cost|blocking|memory|error SCALE");
    /* Tracy's client reads these as it loads. */
    setenv("TRACY_ONLY_LOCALHOST", "1", 1);
    setenv("TRACY_NO_SYS_TRACE", "1", 1);
    setenv("TRACY_NO_INVARIANT_CHECK", "1", 1);
    unsetenv("TRACY_NO_EXIT");
    void *module = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    measured = module ? dlsym(module, "peer") : NULL;
    if (!measured)
        errx(EXIT_FAILURE, "%s", dlerror());

    if (strcmp(argv[2], "cost") == 0)
        measure_cost();
    else if (strcmp(argv[2], "blocking") == 0)
        measure_lengths("blocking", work_and_block);
    else if (strcmp(argv[2], "memory") == 0)
        measure_memory();
    else
        measure_error();
    return 0;
}
