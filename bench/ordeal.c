/* The hostile half of the soak: a seeded mix of what real VMs do to their process, with periodic
 * reports on. It fails if a count is lost, the figures disagree, or one of its files is touched,
 * and it hangs if the library does. For glibc. Usage: ordeal [SECONDS [SEED]] */
#define ENABLE_RT_TIMING
#include "bench.h"

#include <pthread.h>
#include <rt-timing.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 16, FIBERS = 256, ZONES = 200, COUNTED = RT_TIMING_1, DISTURBED = RT_TIMING_2 };

static atomic_llong zones_run, jumps;
static atomic_bool is_over;
static _Atomic(rt_timing_fiber *) parked[FIBERS];
static sem_t stopped, resumed;
static _Thread_local sigjmp_buf way_out;
static _Thread_local volatile sig_atomic_t may_jump;
static _Thread_local bool waits_in_callback;

static unsigned draw(uint64_t *state, unsigned bound)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (unsigned)(*state >> 33) % bound;
}

/* ---- An allocator that probes under its lock, and whose threads are not stopped there ---- */

void *__libc_malloc(size_t size);
static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;

void *malloc(size_t size)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_mutex_lock(&heap_lock);
    rt_timing_push(RT_TIMING_GC_ALLOC);
    void *memory = __libc_malloc(size);
    rt_timing_pop(RT_TIMING_GC_ALLOC);
    pthread_mutex_unlock(&heap_lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return memory;
}

/* ---- What the workers do ---- */

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void on_signal(int number)
{
    if (number == SIGUSR1) {
        sem_post(&stopped);
        await(&resumed);
    } else if (may_jump) {
        may_jump = false;
        siglongjmp(way_out, 1);
    } else if (number == SIGSEGV) {
        abort();
    }
}

static void run_counted_zones(void)
{
    for (int i = 0; i < ZONES; i++) {
        RT_TIMING_ZONE(COUNTED);
    }
    zones_run += ZONES;
}

static int recurse(int level)
{
    RT_TIMING_ZONE(RT_TIMING_JIT_PARSE + level % 3);
    return level < 0 ? 0 : recurse(level + 1) + 1;
}

static void probe_until_timed_out(uint64_t *seed)
{
    for (unsigned i = 0; i < 5000; i++) {
        RT_TIMING_ZONE(DISTURBED);
        rt_timing_subject(i % 2 ? "odd" : "even");
        int was_running = rt_timing_cond_start(RT_TIMING_3);
        rt_timing_next(RT_TIMING_LINK_RESOLVE + (int)draw(seed, 4));
        rt_timing_add(RT_TIMING_4, 3, 5, 1);
        rt_timing_cond_stop(RT_TIMING_3, was_running);
    }
}

static void risk_a_jump(uint64_t *seed)
{
    if (sigsetjmp(way_out, 1) != 0) {
        rt_timing_unwind(0);
        jumps++;
        return;
    }
    may_jump = true;
    if (draw(seed, 8) == 0)
        recurse(0);
    probe_until_timed_out(seed);
    may_jump = false;
}

/* Takes up a fiber that any thread may have parked, and parks it deeper or frees it. */
static void run_a_fiber(uint64_t *seed)
{
    _Atomic(rt_timing_fiber *) *place = &parked[draw(seed, FIBERS)];
    rt_timing_fiber *fiber = atomic_exchange(place, NULL);
    rt_timing_fiber_switch(fiber = fiber ? fiber : rt_timing_fiber_new("fiber"));
    rt_timing_push(RT_TIMING_LOAD_CHECKS + (int)draw(seed, 4));
    run_counted_zones();
    bool is_done = rt_timing_depth() > 12;
    rt_timing_fiber_switch(NULL);
    rt_timing_fiber_free(is_done ? fiber : atomic_exchange(place, fiber));
}

/* Returns the counted zones, after checking that the figures agree. */
static long long check(rt_timing_snapshot *snapshot)
{
    require(snapshot != NULL, "a snapshot");
    const rt_timing_totals *totals = rt_timing_snapshot_totals(snapshot);
    int64_t rest_ns = totals->cpu_ns - totals->unattributed_ns;
    const rt_timing_timer_stats *timer;
    for (int i = 0; (timer = rt_timing_snapshot_timer(snapshot, i)); i++)
        rest_ns -= timer->self_ns;
    timer = rt_timing_snapshot_timer(snapshot, RT_TIMING_4);
    require(rest_ns == 0 && timer->total_ns == 3 * timer->count, "a snapshot's consistency");
    const rt_timing_problem *problem;
    for (int i = 0; (problem = rt_timing_snapshot_problem(snapshot, i)); i++)
        require(strcmp(problem->kind, "callbacks-skipped") == 0, problem->message);
    long long count = rt_timing_snapshot_timer(snapshot, COUNTED)->count;
    rt_timing_snapshot_free(snapshot);
    return count;
}

static void *work_until_over(void *number)
{
    static char handler_stacks[WORKERS][1 << 16];
    uint64_t seed = (uintptr_t)number;
    sigaltstack(&(stack_t){.ss_sp = handler_stacks[seed % WORKERS], .ss_size = 1 << 16}, NULL);
    sem_post(&stopped);
    while (!is_over) {
        unsigned choice = draw(&seed, 1000);
        if (choice < 100)
            risk_a_jump(&seed);
        else if (choice < 600)
            run_a_fiber(&seed);
        else if (choice < 602)
            check(rt_timing_snapshot_take());
        else
            run_counted_zones();
    }
    return NULL;
}

/* ---- What the main thread does to them, and to the process ---- */

static pthread_t workers[WORKERS];

static pthread_t start(void *(*run)(void *), void *argument, size_t stack)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack);
    require(pthread_create(&thread, &attributes, run, argument) == 0, "a thread");
    return thread;
}

static void time_out(void)
{
    for (int i = 0; i < WORKERS; i++)
        pthread_kill(workers[i], SIGUSR2);
}

static void measure_a_stopped_world(void)
{
    for (int i = 0; i < WORKERS; i++)
        pthread_kill(workers[i], SIGUSR1);
    for (int i = 0; i < WORKERS; i++)
        await(&stopped);
    rt_timing_snapshot_free(rt_timing_measure_end(rt_timing_measure_begin(RT_TIMING_PROCESS)));
    check(rt_timing_snapshot_take());
    for (int i = 0; i < WORKERS; i++)
        sem_post(&resumed);
    for (int left = 1; left > 0; sem_getvalue(&resumed, &left))
        usleep(100);
}

static void on_snapshot(void *unused)
{
    (void)unused;
    if (waits_in_callback)
        pause();
}

static void *wait_in_callback(void *unused)
{
    waits_in_callback = true;
    rt_timing_snapshot_free(rt_timing_snapshot_take());
    return unused;
}

static void cancel_in_callback(void)
{
    pthread_t thread = start(wait_in_callback, NULL, 1 << 18);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
}

static void *report_once(void *unused)
{
    pthread_cancel(pthread_self());
    run_counted_zones();
    require(rt_timing_report_to("/dev/null", "tree") == 0, "a report on a small stack");
    return unused;
}

static void report_on_a_small_stack(void)
{
    pthread_join(start(report_once, NULL, 16 << 10), NULL);
}

static void reuse_descriptors(void)
{
    char text[8];
    closefrom(3);
    int own = memfd_create("own", 0);
    require(write(own, "own", 3) == 3 && usleep(2000) == 0 && pread(own, text, 8, 0) == 3,
            "the host's own file");
}

static void warn_into_a_broken_pipe(void)
{
    int ends[2], saved = dup(STDERR_FILENO);
    require(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDERR_FILENO) >= 0, "a pipe");
    rt_timing_enable("+no-such-timer");
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(ends[1]);
}

static void fork_and_check(void)
{
    pid_t child = fork();
    if (child == 0) {
        pthread_mutex_init(&heap_lock, NULL);
        run_counted_zones();
        _exit(check(rt_timing_snapshot_take()) != ZONES);
    }
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a child's count");
}

int main(int argc, char **argv)
{
    static void (*const trials[])(void) = {time_out,           time_out,
                                           time_out,           measure_a_stopped_world,
                                           cancel_in_callback, report_on_a_small_stack,
                                           reuse_descriptors,  warn_into_a_broken_pipe,
                                           fork_and_check};
    long seconds = argc > 1 ? strtol(argv[1], NULL, 10) : 60, count = 0;
    uint64_t seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    const char *report = getenv("RT_TIMING_OUTPUT");
    require(report && getenv("RT_TIMING_INTERVAL"), "RT_TIMING_OUTPUT and RT_TIMING_INTERVAL");
    sem_init(&stopped, 0, 0);
    sem_init(&resumed, 0, 0);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    rt_timing_on_snapshot(on_snapshot, NULL);
    for (uintptr_t i = 0; i < WORKERS; i++) {
        workers[i] = start(work_until_over, (void *)(uintptr_t)(seed * WORKERS + i), 128 << 10);
        await(&stopped);
    }
    for (int64_t end = kernel_ns(CLOCK_MONOTONIC) + seconds * 1000000000;
         kernel_ns(CLOCK_MONOTONIC) < end; count++)
        trials[draw(&seed, sizeof trials / sizeof *trials)]();
    is_over = true;
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);

    long long lost = zones_run - check(rt_timing_snapshot_take());
    printf("| zones lost, of %lld, over %lld jumps and %ld other trials | %lld |\n",
           (long long)zones_run, (long long)jumps, count, lost);
    require(lost == 0 && access(report, F_OK) == 0, "the final count and the periodic report");
    return 0;
}
