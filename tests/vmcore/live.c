/* On the real clock, which is compared only with the kernel's, and with threads that really race.
 */
#include "core.h"
#include "probe/record.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static atomic_bool stop;

static int64_t kernel_time(void)
{
    return rtt_read_system_clock(RTT_THREAD_CLOCK);
}

static void spin(int64_t ns)
{
    for (int64_t end = kernel_time() + ns; kernel_time() < end;)
        for (volatile int i = 0; i < 3000; i++)
            continue;
}

/* The fast clock may be ahead of the kernel's by the losses that it has not seen yet. */
static void assert_between(int64_t ns, int64_t least, int64_t most)
{
    ck_assert_int_ge(ns, least - MS);
    ck_assert_int_le(ns, most + MS);
}

START_TEST(every_clock_agrees_with_the_kernel)
{
    static const char *const settings[] = {"fast", "kernel", "wall"};
    setenv("RT_TIMING_CLOCK", settings[_i], 1);
    enum rtt_system_clock clock = _i == 2 ? RTT_WALL_CLOCK : RTT_THREAD_CLOCK;
    int64_t outside = rtt_read_system_clock(clock);
    rt_timing_push(RT_TIMING_1);
    int64_t inside = rtt_read_system_clock(clock), wall = rtt_read_system_clock(RTT_WALL_CLOCK);
    for (int i = 0; i < 20; i++) {
        for (int j = 0; j < 5000; j++)
            zone_for(RT_TIMING_2, 0);
        usleep(1000);
    }
    inside = rtt_read_system_clock(clock) - inside;
    wall = rtt_read_system_clock(RTT_WALL_CLOCK) - wall;
    rt_timing_pop(RT_TIMING_1);
    int64_t before = rtt_read_system_clock(clock), stamp = rt_timing_now();
    int64_t after = rtt_read_system_clock(clock);
    assert_between(stamp, before, after);

    look();
    assert_between(row("temporary.1")->total_ns, inside, after - outside);
    assert_between(row("temporary.1")->wall_ns, wall, totals()->elapsed_ns);
    ck_assert_int_gt(row("temporary.2")->self_ns, 0);
    ck_assert_int_gt(row("temporary.2")->probe_ns, 0);
    ck_assert_str_eq(totals()->clock, _i == 2 ? "wall" : "thread-cpu");
    const char *counter = rtt_trusted_counter();
    ck_assert_str_eq(totals()->source, _i == 1 ? "kernel" : counter ? counter : "monotonic");

    usleep(10000);
    before = rtt_read_system_clock(clock);
    stamp = rt_timing_now_in(RT_TIMING_1);
    after = rtt_read_system_clock(clock);
    assert_between(stamp, before, after);
}
END_TEST

START_TEST(user_and_system_time_add_up_to_the_kernels)
{
    rt_timing_columns(RT_TIMING_COLUMN_USER_SYSTEM);
    rt_timing_push(RT_TIMING_1);
    spin(20 * MS);
    rt_timing_pop(RT_TIMING_1);
    look();
    const rt_timing_timer_stats *timer = row("temporary.1");
    assert_between(timer->user_ns + timer->system_ns, timer->self_ns * 3 / 4,
                   timer->self_ns * 5 / 4);
    ck_assert_int_eq(row("temporary.2")->user_ns, 0);
}
END_TEST

static sem_t worked, seen;
static int64_t worked_ns;
static rtt_thread worker;

static void *work_then_block(void *unused)
{
    rt_timing_push(RT_TIMING_1);
    rt_timing_start(RT_TIMING_2);
    int64_t start = kernel_time();
    spin(10 * MS);
    worked_ns = kernel_time() - start;
    worker = rtt_this_thread();
    sem_post(&worked);
    sem_wait(&seen);
    return unused;
}

START_TEST(a_snapshot_includes_another_threads_open_zone)
{
    sem_init(&worked, 0, 0);
    sem_init(&seen, 0, 0);
    pthread_t thread = start_thread(work_then_block, NULL);
    sem_wait(&worked);
    look();
    assert_between(row("temporary.1")->total_ns, worked_ns, rtt_thread_time(worker));
    assert_between(row("temporary.2")->total_ns, worked_ns, rtt_thread_time(worker));
    ck_assert_int_eq(totals()->threads, 1);
    sem_post(&seen);
    pthread_join(thread, NULL);
}
END_TEST

static atomic_llong rounds_run;

static void *probe_until_stopped(void *unused)
{
    rt_timing_fiber *fiber = rt_timing_fiber_new("fiber");
    int counter = rt_timing_counter("rounds", RT_TIMING_COUNT);
    long long rounds = 0;
    for (; !stop; rounds++) {
        rt_timing_fiber_switch(rounds % 64 ? NULL : fiber);
        RT_TIMING_ZONE(RT_TIMING_JIT_PARSE);
        rt_timing_add(RT_TIMING_1, 3, 5, 1);
        rt_timing_counter_add(counter, 1);
        RT_TIMING_ZONE(RT_TIMING_JIT_STACK + rounds % 5);
        RT_TIMING_ZONE(RT_TIMING_JIT_STACK + rounds % 3);
        if (rounds % 16 == 0)
            rt_timing_subjectf("%lld", rounds % 4000);
    }
    rt_timing_fiber_free(fiber);
    rounds_run += rounds;
    return unused;
}

static void *probe_once(void *unused)
{
    zone_for(RT_TIMING_3, 0);
    return unused;
}

START_TEST(snapshots_are_consistent_while_threads_probe)
{
    rt_timing_limit_paths(_i ? 2 : 4096);
    rt_timing_timeline(500);
    rt_timing_timer_options(RT_TIMING_JIT_LOOP, RT_TIMING_HISTOGRAM);
    zone_for(RT_TIMING_2, 0);
    pthread_t threads[] = {start_thread(probe_until_stopped, NULL),
                           start_thread(probe_until_stopped, NULL)};
    for (int64_t i = 0, count = 0; i < 100; i++) {
        on_thread(probe_once, NULL);
        const rt_timing_snapshot *snapshot = look();
        const rt_timing_timer_stats *added = row("temporary.1");
        ck_assert(added->total_ns == 3 * added->count && added->wall_ns == 5 * added->count);
        ck_assert_int_ge(added->count, count);
        count = added->count;
        int64_t rows_ns = 0;
        for (int index = 0; index < RT_TIMING_JIT_TOTAL; index++)
            rows_ns += rt_timing_snapshot_timer(snapshot, index)->table_ns;
        ck_assert_int_eq(rows_ns, row("jit.total")->table_ns);
    }
    stop = true;
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    look();
    ck_assert_int_eq(row("jit.parse")->count, rounds_run);
    ck_assert_int_eq(counter_row("rounds")->value, rounds_run);
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

static int count_records(void)
{
    int count = 0;
    for (const struct rtt_record *record = rtt_records(); record; record = record->next)
        count++;
    return count;
}

START_TEST(threads_that_come_and_go_share_one_record)
{
    for (int i = 0; i < 1000; i++)
        on_thread(probe_once, NULL);
    look();
    ck_assert_int_eq(row("temporary.3")->count, 1000);
    ck_assert_int_eq(totals()->threads, 1000);
    ck_assert_int_eq(count_records(), 1);
}
END_TEST

static pthread_key_t key;

/* Its second round comes after the library has given the record back. */
static void probe_in_destructor(void *round)
{
    if (round == (void *)1)
        rt_timing_pop(RT_TIMING_1);
    zone_for(RT_TIMING_2, 0);
    if (round != (void *)2)
        pthread_setspecific(key, (char *)round + 1);
}

static void *leave_work_to_destructor(void *unused)
{
    rt_timing_push(RT_TIMING_1);
    pthread_setspecific(key, (void *)1);
    return unused;
}

START_TEST(a_thread_destructor_may_probe)
{
    rt_timing_depth();
    pthread_key_create(&key, probe_in_destructor);
    for (int i = 0; i < 50; i++)
        on_thread(leave_work_to_destructor, NULL);
    look();
    ck_assert_int_eq(row("temporary.2")->count, 100);
    ck_assert_int_eq(totals()->threads, 50);
    ck_assert_int_le(totals()->cpu_ns, rtt_read_system_clock(RTT_PROCESS_CLOCK));
    ck_assert_int_eq(problems(NULL), 0);
    ck_assert_int_eq(count_records(), 1);
}
END_TEST

static atomic_int signals;

static void probe_in_handler(int number)
{
    (void)number;
    rt_timing_push(RT_TIMING_3);
    rt_timing_pop(RT_TIMING_3);
    signals++;
}

START_TEST(a_probe_in_a_signal_handler_is_taken_or_counted)
{
    rt_timing_enable("-gc");
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = probe_in_handler, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    long rounds = 0;
    errno = EDOM;
    for (; signals < 1000; rounds++) {
        RT_TIMING_ZONE(RT_TIMING_1);
        for (int i = 0; i < 8; i++) {
            rt_timing_push(RT_TIMING_GC_MARK);
            rt_timing_pop(RT_TIMING_GC_MARK);
            zone_for(RT_TIMING_GC_ALLOC, 0);
        }
        rt_timing_next(RT_TIMING_2);
    }
    int error = errno;
    signal(SIGALRM, SIG_IGN);
    look();
    ck_assert_int_eq(error, EDOM);
    ck_assert_int_eq(rt_timing_depth(), 0);
    ck_assert_int_eq(row("temporary.1")->count, rounds);
    ck_assert_int_eq(row("temporary.2")->count, rounds);
    ck_assert_int_eq(row("temporary.3")->count + problems("probe-dropped") / 2, signals);
    ck_assert_int_eq(problems(NULL), problems("probe-dropped"));
}
END_TEST

static void *hold_the_locks(void *unused)
{
    for (int i = 0; !stop; i++) {
        numbered_timer("made.", i % 2000);
        rt_timing_enable("+jit");
    }
    return unused;
}

static void use_everything(void)
{
    zone_for(rt_timing_timer("child"), 0);
    ck_assert_int_eq(rt_timing_enable("-gc"), 0);
    look();
    ck_assert_int_eq(row("child")->count, 1);
    ck_assert_ptr_null(rt_timing_snapshot_find(look(), "temporary.1"));
    assert_between(totals()->cpu_ns, 0, kernel_time());
}

START_TEST(a_fork_at_any_moment_never_deadlocks)
{
    zone_for(RT_TIMING_1, 0);
    pthread_t thread = start_thread(hold_the_locks, NULL);
    for (int i = 0; i < 20; i++)
        in_child(use_everything);
    stop = true;
    pthread_join(thread, NULL);
}
END_TEST

void add_live_tests(Suite *suite)
{
    TCase *group = add_case(suite, "live");
    tcase_add_loop_test(group, every_clock_agrees_with_the_kernel, 0, 3);
    tcase_add_loop_test(group, snapshots_are_consistent_while_threads_probe, 0, 2);
    add_linux_test(group, user_and_system_time_add_up_to_the_kernels);
    tcase_add_test(group, a_snapshot_includes_another_threads_open_zone);
    tcase_add_test(group, threads_that_come_and_go_share_one_record);
    tcase_add_test(group, a_thread_destructor_may_probe);
    tcase_add_test(group, a_probe_in_a_signal_handler_is_taken_or_counted);
    tcase_add_test(group, a_fork_at_any_moment_never_deadlocks);
}
