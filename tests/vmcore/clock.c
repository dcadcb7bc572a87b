/* The clock's model, on a simulated machine. */
#include "clock/source.h"
#include "core.h"

#include <string.h>

enum { US = 1000, SYSCALL_NS = 250 };

static struct machine {
    int64_t cpu_ns, wall_ns, switches;
    double ticks_per_ns;
    uint64_t tick_offset;
    long reads, asked;
    struct rtt_clock clock;
} machine;

static void boot(void)
{
    machine.ticks_per_ns = 2.4454;
    machine.wall_ns = 77000 * MS;
}

static uint64_t tick(void)
{
    return machine.tick_offset + (uint64_t)((double)machine.wall_ns * machine.ticks_per_ns);
}

static void compute(int64_t ns)
{
    machine.cpu_ns += ns;
    machine.wall_ns += ns;
}

static void leave_cpu(int64_t ns)
{
    machine.wall_ns += ns;
    machine.switches++;
}

static int64_t count_switches(void)
{
    return machine.switches;
}

static int64_t now(void)
{
    int64_t time;
    machine.reads++;
    if (!rtt_clock_predict(&machine.clock, &(struct rtt_site){0}, tick(), &time)) {
        machine.asked++;
        compute(SYSCALL_NS);
        struct rtt_reading reading = {machine.cpu_ns, machine.wall_ns, tick(), tick()};
        time = rtt_clock_resync(&machine.clock, &reading, count_switches);
    }
    if (time < machine.clock.last_ns)
        ck_abort_msg("the clock went back");
    machine.clock.last_ns = time;
    return time;
}

static void busy(long round)
{
    (void)round;
    compute(5 * US);
}

static void sleeps(long round)
{
    compute(2 * US);
    leave_cpu(60 * US + round % 7 * 100 * US);
}

static void ping_pongs(long round)
{
    (void)round;
    compute(2 * US);
    leave_cpu(3 * US);
}

static void ping_pongs_in_short_bursts(long round)
{
    (round / 50 % 2 ? ping_pongs : busy)(round);
}

static void ping_pongs_in_rare_bursts(long round)
{
    (round % 9000 < 300 ? ping_pongs : busy)(round);
}

static void ping_pongs_between_sleeps(long round)
{
    (round % 3 ? ping_pongs : sleeps)(round);
}

static void ping_pongs_between_long_phases(long round)
{
    ping_pongs(round);
    if (round % 2) {
        now();
        compute(100 * US);
    }
}

static void is_preempted(long round)
{
    busy(round);
    if (round % 300 == 0)
        leave_cpu(3 * MS);
}

static void loses_time_to_the_hypervisor(long round)
{
    busy(round);
    if (round % 100 == 0)
        machine.wall_ns += 5 * US;
}

static const struct {
    void (*phase_b)(long round);
    bool stays_cheap;
} loads[] = {{busy, true},
             {is_preempted, true},
             {loses_time_to_the_hypervisor, true},
             {sleeps, false},
             {ping_pongs, false},
             {ping_pongs_in_short_bursts, false},
             {ping_pongs_in_rare_bursts, false},
             {ping_pongs_between_sleeps, false},
             {ping_pongs_between_long_phases, false}};

/* Returns the larger of the two phases' errors, as a share of the run. */
static double run_phases(void (*phase_b)(long round), long rounds)
{
    int64_t errors[2] = {0}, last_error = now() - machine.cpu_ns, start_ns = machine.cpu_ns;
    for (long round = 0; round < rounds; round++) {
        for (int phase = 0; phase < 2; phase++) {
            (phase ? phase_b : busy)(round);
            int64_t time = now(), error = time - machine.cpu_ns;
            errors[phase] += error - last_error;
            last_error = error;
        }
    }
    int64_t worst = llabs(errors[0]) > llabs(errors[1]) ? llabs(errors[0]) : llabs(errors[1]);
    return (double)worst / (double)(machine.cpu_ns - start_ns);
}

START_TEST(each_phase_is_right_under_any_load)
{
    ck_assert_double_lt(run_phases(loads[_i].phase_b, 50000), 0.005);
    if (loads[_i].stays_cheap)
        ck_assert_int_lt(machine.asked, machine.reads / 40);
}
END_TEST

START_TEST(it_gets_cheap_again_when_the_switching_stops)
{
    run_phases(ping_pongs, 20000);
    run_phases(busy, 10000);
    machine.asked = machine.reads = 0;
    run_phases(busy, 10000);
    ck_assert_int_lt(machine.asked, machine.reads / 40);
}
END_TEST

START_TEST(a_long_uptime_does_not_overflow)
{
    machine.ticks_per_ns = 0.01;
    machine.cpu_ns = machine.wall_ns = 1000000000000000;
    ck_assert_uint_eq(tick(), 10000000000000);
    ck_assert_int_eq(now(), 1000000000000000 + SYSCALL_NS);
    ck_assert_double_lt(run_phases(busy, 200000), 0.005);
    ck_assert_int_lt(machine.asked, machine.reads / 40);
}
END_TEST

START_TEST(a_counter_that_jumps_or_changes_rate_is_measured_again)
{
    static const int64_t jumps[] = {-1000000000000, 1000000000000, -30000, 0};
    run_phases(busy, 5000);
    machine.tick_offset += (uint64_t)jumps[_i];
    if (jumps[_i] == 0) {
        uint64_t before = tick();
        machine.ticks_per_ns /= 2;
        machine.tick_offset += before - tick();
    }
    run_phases(busy, 30000);
    ck_assert_double_lt(run_phases(busy, 5000), 0.005);
    compute(40 * US);
    int64_t time = now();
    ck_assert_int_lt(llabs(time - machine.cpu_ns), US);
}
END_TEST

START_TEST(an_interrupted_reading_does_not_set_the_rate)
{
    struct rtt_reading late = {0, machine.wall_ns, tick(), tick() + 70000};
    rtt_clock_resync(&machine.clock, &late, count_switches);
    compute(30 * US);
    run_phases(busy, 20);
    ck_assert_double_eq_tol((double)machine.clock.scale / 4294967296.0 * machine.ticks_per_ns, 1,
                            0.002);
}
END_TEST

START_TEST(jitter_is_not_waiting_and_drift_hides_no_wait)
{
    struct rtt_clock *clock = &machine.clock;
    int64_t waited = rtt_clock_waited(clock, 0, 5000);
    for (int64_t i = 1; i <= 1000; i++)
        waited += rtt_clock_waited(clock, i * US, 5000 + i * US - i % 2 * 40);
    ck_assert_int_eq(waited, 0);
    ck_assert_int_eq(rtt_clock_waited(clock, 100000 * MS, 99990 * MS), 0);
    ck_assert_int_ge(rtt_clock_waited(clock, 100000 * MS, 99991 * MS), MS - US);
}
END_TEST

START_TEST(an_untrusted_counter_falls_back_and_says_so)
{
    ck_assert_int_eq(rtt_choose_source(NULL, "tsc").ticks, RTT_TICKS_COUNTER);
    ck_assert_int_eq(rtt_choose_source(" Kernel\r", "tsc").ticks, RTT_TICKS_NONE);
    ck_assert(rtt_choose_source("WALL", "tsc").counts_wall);
    rt_timing_depth();
    rtt_source = rtt_choose_source("fast", NULL);
    ck_assert_int_eq(rtt_source.ticks, RTT_TICKS_MONOTONIC);

    int64_t before = rtt_read_system_clock(RTT_THREAD_CLOCK);
    for (int i = 0; i < 100000; i++)
        zone_for(RT_TIMING_1, 0);
    look();
    ck_assert_int_eq(row("temporary.1")->count, 100000);
    ck_assert_int_ge(totals()->cpu_ns, before);
    ck_assert_int_le(totals()->cpu_ns,
                     rtt_read_system_clock(RTT_THREAD_CLOCK) + RTT_LONG_WINDOW_NS);
    ck_assert_ptr_nonnull(strstr(printed("tree"), "monotonic"));
}
END_TEST

void add_clock_tests(Suite *suite)
{
    TCase *group = add_case(suite, "clock");
    tcase_add_checked_fixture(group, boot, NULL);
    tcase_add_loop_test(group, each_phase_is_right_under_any_load, 0, sizeof loads / sizeof *loads);
    tcase_add_loop_test(group, a_counter_that_jumps_or_changes_rate_is_measured_again, 0, 4);
    tcase_add_test(group, it_gets_cheap_again_when_the_switching_stops);
    tcase_add_test(group, a_long_uptime_does_not_overflow);
    tcase_add_test(group, an_interrupted_reading_does_not_set_the_rate);
    tcase_add_test(group, jitter_is_not_waiting_and_drift_hides_no_wait);
    tcase_add_test(group, an_untrusted_counter_falls_back_and_says_so);
}
