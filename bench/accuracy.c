/* The fast clock against the kernel's, phase by phase, and the system calls that it makes. A test
 * of the sum alone would pass a clock that gives one phase's time to another.
 *
 * The fast clock cannot see our reads of the kernel's, so both time the very same run. */
#include "bench.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <rt-timing.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { US = 1000, RUN_NS = 1000000000, PHASES = 11 };

enum probes { ZONES, STAMPS, STAMPS_BY_WRAPPER, STAMPS_BY_TIMER, KINDS_OF_PROBE };

static struct run {
    void (*round)(void);
    enum probes probes;
    bool is_checked; /* the kernel's clock is read at each probe too */
    long edges, system_calls;
    int64_t told[PHASES], truth[PHASES], last_told, last_truth;
    unsigned seed;
} run;

static long steps_per_ms;
static int timers[PHASES], to_partner[2], from_partner[2];
static atomic_bool competing;

/* ---- The library's system calls come through these two ---- */

static int (*system_gettime)(clockid_t, struct timespec *);
static int (*system_getrusage)(int, struct rusage *);

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!system_gettime)
        *(void **)&system_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    run.system_calls += clock != CLOCK_MONOTONIC;
    return system_gettime(clock, now);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
__attribute__((visibility("default"))) int getrusage(int who, struct rusage *usage)
{
    if (!system_getrusage)
        *(void **)&system_getrusage = dlsym(RTLD_NEXT, "getrusage");
    run.system_calls++;
    return system_getrusage(who, usage);
}

/* ---- Phases ---- */

static __attribute__((noinline)) int64_t stamp_by_wrapper(void)
{
    int64_t now = rt_timing_now();
    __asm__ volatile("" : "+r"(now)); /* no tail call */
    return now;
}

/* The compiler cannot merge these calls, so each phase has a caller of its own. */
#define STAMP_CASE(phase)                              \
    case phase:                                        \
        now = rt_timing_now();                         \
        __asm__ volatile("" : "+r"(now) : "i"(phase)); \
        break

static int64_t stamp(int phase)
{
    int64_t now;
    switch (phase) {
        STAMP_CASE(0);
        STAMP_CASE(1);
        STAMP_CASE(2);
        STAMP_CASE(3);
        STAMP_CASE(4);
        STAMP_CASE(5);
        STAMP_CASE(6);
        STAMP_CASE(7);
        STAMP_CASE(8);
        STAMP_CASE(9);
    default:
        now = rt_timing_now();
    }
    return now;
}

static int draw(int bound)
{
    return rand_r(&run.seed) / 16 % bound;
}

/* Which clock goes first is drawn, so that the time between the two reads favours no phase. */
static void end_phase(int phase, int next)
{
    bool kernel_first = draw(2);
    int64_t truth = run.is_checked && kernel_first ? thread_ns() : 0, told = 0;
    if (run.probes == ZONES)
        rt_timing_next(timers[next]);
    else if (run.probes == STAMPS_BY_TIMER)
        told = rt_timing_now_in(timers[phase]);
    else
        told = run.probes == STAMPS ? stamp(phase) : stamp_by_wrapper();
    if (run.is_checked && !kernel_first)
        truth = thread_ns();
    run.told[phase] += told - run.last_told;
    run.truth[phase] += truth - run.last_truth;
    run.last_told = told;
    run.last_truth = truth;
    run.edges++;
}

static void work_for(long ns)
{
    work(steps_per_ms * ns / 1000000);
}

static void hand_off(void)
{
    char byte = 0;
    require(write(to_partner[1], &byte, 1) == 1 && read(from_partner[0], &byte, 1) == 1, "a ping");
}

/* A round of all phases. Those with a bit in `blocking` hand off; a length of 0 is drawn. */
static void request(long length_ns, unsigned blocking)
{
    for (int phase = 0; phase < PHASES; phase++) {
        if (blocking >> phase & 1)
            hand_off();
        else
            work_for(length_ns ? length_ns : US + draw(99 * US));
        end_phase(phase, (phase + 1) % PHASES);
    }
}

/* ---- Loads ---- */

static void short_zones(void)
{
    request(5L * US, 0);
}

static void long_zones(void)
{
    request(100L * US, 0);
}

static void mixed_zones(void)
{
    request(0, 0);
}

static void event_loop(void)
{
    request(3L * US, 1);
}

static void moving_block(void)
{
    request(3L * US, 1U << kernel_ns(CLOCK_MONOTONIC) / 30000000 % PHASES);
}

static void second_block(void)
{
    request(3L * US, draw(20) ? 1 : 1 | 1 << 5);
}

static void random_blocks(void)
{
    request(3L * US, 1U << draw(PHASES));
}

static void rare_hand_off(void)
{
    for (int zone = 1; zone <= 300; zone++) {
        work_for(5L * US);
        end_phase((zone - 1) % 10, zone == 300 ? 10 : zone % 10);
    }
    hand_off();
    end_phase(10, 0);
}

static void sleeping_loop(void)
{
    nanosleep(&(struct timespec){0, 20L * US}, NULL);
    request(3L * US, 0);
}

static void *echo(void *unused)
{
    char byte;
    while (read(to_partner[0], &byte, 1) == 1 && write(from_partner[1], &byte, 1) == 1)
        continue;
    return unused;
}

static void *compete(void *unused)
{
    while (atomic_load(&competing))
        work_for(5L * US);
    return unused;
}

/* ---- Runs ---- */

static void run_rounds(void)
{
    if (run.probes == ZONES)
        rt_timing_push(timers[0]);
    else
        run.last_told = rt_timing_now();
    run.last_truth = thread_ns();
    run.system_calls = 0;
    for (int64_t end = kernel_ns(CLOCK_MONOTONIC) + RUN_NS; kernel_ns(CLOCK_MONOTONIC) < end;)
        run.round();
    if (run.probes != ZONES)
        return;
    rt_timing_pop(timers[0]);
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    require(snapshot != NULL, "a snapshot");
    for (int phase = 0; phase < PHASES; phase++)
        run.told[phase] =
            rt_timing_snapshot_find(snapshot, (char[]){(char)('a' + phase), 0})->self_ns;
    rt_timing_snapshot_free(snapshot);
}

static void print_errors(void)
{
    double all = 0, of_run = 0, of_itself = 0;
    for (int phase = 0; phase < PHASES; phase++)
        all += (double)run.truth[phase];
    for (int phase = 0; phase < PHASES; phase++) {
        double error = fabs((double)(run.told[phase] - run.truth[phase]));
        of_run = fmax(of_run, error / all);
        of_itself = fmax(of_itself, error / (double)run.truth[phase]);
    }
    printf(" %.2f%%, %.1f%% |", 100 * of_run, 100 * of_itself);
}

/* In a process of its own, so that the clock starts with no knowledge of the load. */
static void measure(struct run what, bool has_rival)
{
    fflush(stdout);
    pid_t child = fork();
    require(child >= 0, "a process");
    if (child > 0) {
        int status;
        require(waitpid(child, &status, 0) == child && status == 0, "a run");
        return;
    }
    run = what;
    for (int phase = 0; phase < PHASES; phase++)
        timers[phase] = rt_timing_timer((char[]){(char)('a' + phase), 0});
    pthread_t partner, rival;
    atomic_store(&competing, has_rival);
    require(pipe(to_partner) == 0 && pipe(from_partner) == 0, "pipes");
    require(pthread_create(&partner, NULL, echo, NULL) == 0 &&
                pthread_create(&rival, NULL, compete, NULL) == 0,
            "threads");
    run_rounds();
    if (run.is_checked)
        print_errors();
    else
        printf(" %.3f |", (double)run.system_calls / (double)run.edges);
    fflush(stdout);
    _exit(0);
}

int main(void)
{
    static const struct {
        const char *label;
        void (*round)(void);
        bool has_rival;
    } loads[] = {{"busy, phases of 5 µs", short_zones, false},
                 {"busy, phases of 100 µs", long_zones, false},
                 {"busy, 1 to 100 µs at random", mixed_zones, false},
                 {"event loop: one phase of 11 blocks", event_loop, false},
                 {"the same, with a sleep", sleeping_loop, false},
                 {"the blocking phase changes every 30 ms", moving_block, false},
                 {"a second phase blocks 1 time in 20", second_block, false},
                 {"any phase blocks, at random", random_blocks, false},
                 {"a hand-off after every 300 phases of 5 µs", rare_hand_off, false},
                 {"phases of 5 µs, with a rival on the core", short_zones, true}};
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    require(sched_setaffinity(0, sizeof core, &core) == 0, "pinning to a core");
    steps_per_ms = steps_for_ns(1e6);

    puts("| load | zones: calls | error | stamps: calls | error | by a wrapper: calls | error "
         "| by timer: calls | error |");
    puts("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < sizeof loads / sizeof *loads; i++) {
        printf("| %s |", loads[i].label);
        for (int kind = 0; kind < 2 * KINDS_OF_PROBE; kind++)
            measure((struct run){loads[i].round, kind / 2, .is_checked = kind % 2},
                    loads[i].has_rival);
        putchar('\n');
    }
    return 0;
}
