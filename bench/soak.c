/* Memory, and a minute of everything at once: 64 threads that come and go, forks and snapshots.
 * It fails if a count is lost. Usage: soak [SECONDS] */
#define ENABLE_RT_TIMING
#include "bench.h"

#include <pthread.h>
#include <rt-timing.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 64, TIMERS = 100, GROUP = 10, SHORT_THREADS = 1000000 };

static int timers[TIMERS], counter;
static atomic_llong zones_run;
static pthread_barrier_t together;

static long resident_kib(void)
{
    char line[256];
    long kib = -1;
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    require(file != NULL, "reading /proc");
    while (fgets(line, sizeof line, file))
        if (strncmp(line, "Anonymous:", 10) == 0)
            kib = strtol(line + 10, NULL, 10);
    fclose(file);
    return kib;
}

/* Every timer, as ten phases with nine parts each. */
static void run_zones(long passes)
{
    for (long pass = 0; pass < passes; pass++) {
        for (int i = 0; i < TIMERS; i += GROUP) {
            RT_TIMING_ZONE(timers[i]);
            for (int part = 1; part < GROUP; part++) {
                RT_TIMING_ZONE(timers[i + part]);
            }
        }
        rt_timing_counter_add(counter, TIMERS);
    }
    atomic_fetch_add(&zones_run, passes * TIMERS);
}

static pthread_t start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    require(pthread_create(&thread, NULL, run, argument) == 0, "a thread");
    return thread;
}

/* Stops before and after each step, for the main thread to read the memory. */
static void *step_through(void *unused)
{
    static const long passes[] = {1, 1600};
    for (int step = 0; step < 2; step++) {
        pthread_barrier_wait(&together);
        pthread_barrier_wait(&together);
        run_zones(passes[step]);
    }
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    return unused;
}

static void print_memory_per_thread(void)
{
    pthread_t threads[THREADS];
    long kib[3];
    pthread_barrier_init(&together, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        threads[i] = start(step_through, NULL);
    for (int step = 0; step < 3; step++) {
        pthread_barrier_wait(&together);
        kib[step] = resident_kib();
        pthread_barrier_wait(&together);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("| a thread with 100 timers in use | %.1f KiB |\n", (double)(kib[1] - kib[0]) / THREADS);
    printf("| growth over ten million more zones | %ld KiB |\n", kib[2] - kib[1]);
}

static void *run_briefly(void *passes)
{
    run_zones((long)passes);
    return NULL;
}

static void print_short_threads(void)
{
    long before = 0;
    for (int i = 0; i < SHORT_THREADS; i += 8) {
        pthread_t threads[8];
        for (int j = 0; j < 8; j++)
            threads[j] = start(run_briefly, (void *)1);
        for (int j = 0; j < 8; j++)
            pthread_join(threads[j], NULL);
        if (i == 1000)
            before = resident_kib();
    }
    printf("| growth over a million short threads | %ld KiB |\n", resident_kib() - before);
}

/* -1 if the figures do not agree with each other. */
static long long zones_counted(bool at_rest)
{
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    require(snapshot != NULL, "a snapshot");
    const rt_timing_totals *totals = rt_timing_snapshot_totals(snapshot);
    long long count = 0, rest = totals->cpu_ns - totals->unattributed_ns;
    const rt_timing_timer_stats *timer;
    for (int i = 0; (timer = rt_timing_snapshot_timer(snapshot, i)); i++) {
        count += timer->count;
        rest -= timer->self_ns;
    }
    bool agree = rest == 0 && !rt_timing_snapshot_problem(snapshot, 0) &&
                 (!at_rest || rt_timing_snapshot_counter(snapshot, 0)->value == count);
    rt_timing_snapshot_free(snapshot);
    return agree ? count : -1;
}

static void fork_and_check(void)
{
    pid_t child = fork();
    if (child == 0) {
        run_zones(1);
        _exit(zones_counted(true) != TIMERS);
    }
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a child's count");
}

static void print_soak(long seconds)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = start(run_briefly, (void *)1);
    int64_t begin = kernel_ns(CLOCK_MONOTONIC), length = seconds * 1000000000;
    long turns = 0, early_kib = 0;
    long long seen = 0;
    for (int64_t now = begin; now < begin + length; now = kernel_ns(CLOCK_MONOTONIC), turns++) {
        for (int i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
            threads[i] = start(run_briefly, (void *)(1 + (turns + i * 7L) % 500));
        }
        long long counted = zones_counted(false);
        require(counted >= seen, "a snapshot's consistency");
        seen = counted;
        fork_and_check();
        if (!early_kib && now > begin + length / 4)
            early_kib = resident_kib();
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    long long lost = atomic_load(&zones_run) - zones_counted(true);
    printf("| growth over the last %ld s of a soak: %ld threads, %ld forks and snapshots | %ld KiB "
           "|\n",
           seconds * 3 / 4, turns * THREADS, turns, resident_kib() - early_kib);
    printf("| zones lost, of %lld | %lld |\n", atomic_load(&zones_run), lost);
    require(lost == 0, "the final count");
}

int main(int argc, char **argv)
{
    for (int i = 0; i < TIMERS; i++) {
        char name[32];
        snprintf(name, sizeof name, "soak.%d", i);
        timers[i] = rt_timing_timer(name);
    }
    counter = rt_timing_counter("zones", RT_TIMING_COUNT);
    puts("| | measured |\n|---|--:|");
    print_memory_per_thread();
    print_short_threads();
    fflush(stdout);
    print_soak(argc > 1 ? strtol(argv[1], NULL, 10) : 60);
    return 0;
}
