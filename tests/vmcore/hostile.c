/* What real VMs do to their threads: overflow their stacks, time them out, stop and cancel them. A
 * test that would hang fails by Check's timeout. */
#include "core.h"
#include "platform/platform.h"
#include "snapshot/snapshot.h"

#include <alloca.h>
#include <limits.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

/* A sanitizer has its own ideas of stacks and of when a handler runs. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

static _Thread_local sigjmp_buf way_out;
static atomic_bool stop;
static sem_t arrived, released;

static void make_semaphores(void)
{
    sem_init(&arrived, 0, 0);
    sem_init(&released, 0, 0);
}

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
}

static void jump_out(int number)
{
    siglongjmp(way_out, number);
}

static pthread_t start_with_stack(void *(*run)(void *), void *argument, size_t size)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes,
                              size > (size_t)PTHREAD_STACK_MIN ? size : (size_t)PTHREAD_STACK_MIN);
    ck_assert_int_eq(pthread_create(&thread, &attributes, run, argument), 0);
    return thread;
}

static int recurse(int level)
{
    RT_TIMING_ZONE(RT_TIMING_JIT_PARSE + level % 3);
    return level < 0 ? 0 : recurse(level + 1) + 1;
}

/* Each thread meets its guard page at another instruction. */
static void *overflow_and_go_on(void *shift)
{
    static char handlers_stack[1 << 16];
    volatile char *padding = alloca(16 * (size_t)shift + 1);
    *padding = 0;
    sigaltstack(&(stack_t){.ss_sp = handlers_stack, .ss_size = sizeof handlers_stack}, NULL);
    if (sigsetjmp(way_out, 1) == 0)
        recurse(0);
    rt_timing_unwind(0);
    for (int i = 0; i < 100; i++)
        zone_for(RT_TIMING_1, 0);
    return NULL;
}

START_TEST(a_stack_overflow_in_a_probe_is_unwound)
{
    handle(SIGSEGV, jump_out);
    for (size_t i = 0; i < 20; i++)
        pthread_join(start_with_stack(overflow_and_go_on, (void *)i, 128 << 10), NULL);
    look();
    ck_assert_int_eq(path("temporary.1")->count, 2000);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

/* With stamps alone the host has no reason to unwind. */
START_TEST(timeouts_by_signal_lose_no_later_probe)
{
    static volatile int jumps;
    static struct timespec start;
    handle(SIGALRM, jump_out);
    if (sigsetjmp(way_out, 1) != 0 && _i == 0)
        rt_timing_unwind(0);
    rt_timing_add(RT_TIMING_2, 1, 1, 1);
    if (++jumps < 300)
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 50}, NULL);
    while (jumps < 300) {
        if (_i == 0)
            rt_timing_push(RT_TIMING_1);
        rt_timing_gettime(&start);
        rt_timing_time_diff(&start, &start, RT_TIMING_3);
        if (_i == 0)
            rt_timing_pop(RT_TIMING_1);
    }
    look();
    ck_assert_int_eq(row("temporary.2")->count, 300);
    ck_assert_int_eq(problems(NULL), 0);
    ck_assert_int_le(totals()->cpu_ns, rtt_read_system_clock(RTT_THREAD_CLOCK) * 21 / 20 + MS);
}
END_TEST

static void stand_still(int number)
{
    (void)number;
    sem_post(&arrived);
    await(&released);
}

static void *use_everything(void *unused)
{
    sem_post(&arrived);
    for (int i = 0; !stop; i++) {
        for (int j = 0; j < 200; j++) {
            RT_TIMING_ZONE(RT_TIMING_1);
            rt_timing_add(RT_TIMING_2, 3, 5, 1);
        }
        numbered_timer("made.", i % 50);
        rt_timing_enable("+temporary");
        rt_timing_snapshot_free(rt_timing_snapshot_take());
    }
    return unused;
}

START_TEST(a_collector_measures_while_the_world_is_stopped)
{
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    handle(SIGUSR1, stand_still);
    zone_for(RT_TIMING_3, 0);
    for (int i = 0; i < THREADS; i++) {
        threads[i] = start_thread(use_everything, NULL);
        await(&arrived);
    }
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < THREADS; i++)
            pthread_kill(threads[i], SIGUSR1);
        for (int i = 0; i < THREADS; i++)
            await(&arrived);
        rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_PROCESS);
        zone_for(numbered_timer("collection.", round), 0);
        rt_timing_snapshot_free(rt_timing_measure_end(measurement));
        look();
        ck_assert_int_eq(row("temporary.2")->total_ns, 3 * row("temporary.2")->count);
        if (round % 10 == 0)
            ck_assert_int_eq(rt_timing_reset(), 0);
        for (int i = 0; i < THREADS; i++)
            sem_post(&released);
        for (int left = 1; left > 0; sem_getvalue(&released, &left))
            usleep(100);
    }
    stop = true;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
END_TEST

static _Thread_local enum { RETURNS, WAITS, JUMPS, NESTS } callbacks_way;

static void callback(void *unused)
{
    (void)unused;
    if (callbacks_way == WAITS)
        stand_still(0);
    if (callbacks_way == JUMPS)
        jump_out(1);
    if (callbacks_way == NESTS)
        look();
    rt_timing_add(RT_TIMING_1, 1, 1, 1);
}

static void *wait_in_callback(void *unused)
{
    callbacks_way = WAITS;
    rt_timing_snapshot_free(rt_timing_snapshot_take());
    return unused;
}

START_TEST(a_thread_may_be_stuck_or_cancelled_in_a_callback)
{
    zone_for(RT_TIMING_2, 0);
    rt_timing_on_snapshot(callback, NULL);
    pthread_t thread = start_thread(wait_in_callback, NULL);
    await(&arrived);
    look();
    ck_assert_int_eq(problems("callbacks-skipped"), 1);
    ck_assert_int_eq(row("temporary.1")->count, 0);
    if (IS_SANITIZED)
        sem_post(&released);
    else
        pthread_cancel(thread);
    pthread_join(thread, NULL);
    /* The kernel keeps a thread for a moment after the join. */
    while (look(), problems("callbacks-skipped"))
        usleep(100);
    ck_assert_int_eq(row("temporary.1")->count, 1 + IS_SANITIZED);
}
END_TEST

START_TEST(a_callback_may_jump_out_or_lead_to_a_snapshot)
{
    zone_for(RT_TIMING_2, 0);
    rt_timing_on_snapshot(callback, NULL);
    callbacks_way = JUMPS;
    if (sigsetjmp(way_out, 1) == 0)
        rt_timing_snapshot_take();
    callbacks_way = NESTS;
    rt_timing_snapshot *whole = rt_timing_snapshot_take();
    ck_assert_int_eq(problems("callbacks-skipped"), 1);
    look_at(whole);
    ck_assert_int_eq(problems(NULL), 0);
    ck_assert_int_eq(row("temporary.1")->count, 1);
}
END_TEST

static void task(void)
{
}

static void *make_every_call(void *result)
{
    pthread_cancel(pthread_self());
    rt_timing_push(RT_TIMING_1);
    rt_timing_timeline(100);
    rt_timing_enable("-gc");
    rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_THIS_THREAD);
    rt_timing_push(rt_timing_timer("small"));
    rt_timing_subjectf("%d %s", 1, "thing");
    rt_timing_task_record(task, 0, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, 1);
    rt_timing_pop(RT_TIMING_1);
    rt_timing_snapshot_free(rt_timing_measure_end(measurement));
    *(rt_timing_snapshot **)result = rt_timing_snapshot_take();
    rt_timing_reset();
    return NULL;
}

START_TEST(the_first_use_needs_little_stack_and_is_no_cancellation_point)
{
    rt_timing_snapshot *snapshot = NULL;
    void *result;
    pthread_join(start_with_stack(make_every_call, &snapshot, IS_SANITIZED ? 1 << 20 : 16 << 10),
                 &result);
    ck_assert_ptr_null(result);
    look_at(snapshot);
    ck_assert_int_eq(subject_row("1 thing")->count, 1);
}
END_TEST

static void *probe_together(void *barrier)
{
    pthread_barrier_wait(barrier);
    for (int i = 0; i < 100; i++)
        zone_for(RT_TIMING_1, 0);
    return NULL;
}

START_TEST(threads_that_start_the_library_together_lose_no_event)
{
    setenv("RT_TIMING_OUTPUT", "/dev/null", 1);
    setenv("RT_TIMING_FORMAT", "trace", 1);
    pthread_barrier_t barrier;
    pthread_t threads[4];
    pthread_barrier_init(&barrier, NULL, 4);
    for (int i = 0; i < 4; i++)
        threads[i] = start_thread(probe_together, &barrier);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(look()->event_count, 400);
}
END_TEST

void add_hostile_tests(Suite *suite)
{
    TCase *group = add_case(suite, "hostile");
    tcase_add_checked_fixture(group, make_semaphores, NULL);
    if (!IS_SANITIZED) {
        tcase_add_test(group, a_stack_overflow_in_a_probe_is_unwound);
        tcase_add_loop_test(group, timeouts_by_signal_lose_no_later_probe, 0, 2);
        tcase_add_test(group, a_collector_measures_while_the_world_is_stopped);
    }
    tcase_add_test(group, a_thread_may_be_stuck_or_cancelled_in_a_callback);
    tcase_add_test(group, a_callback_may_jump_out_or_lead_to_a_snapshot);
    tcase_add_test(group, the_first_use_needs_little_stack_and_is_no_cancellation_point);
    tcase_add_loop_test(group, threads_that_start_the_library_together_lose_no_event, 0, 10);
}
