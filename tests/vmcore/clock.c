/* The clock's model, on a simulated machine. */
#include "clock/source.h"
#include "core.h"

#include <string.h>

#define US ((int64_t)1000)

enum { SITES = 16, ZONES = 11, STEP_NS = 10000000 };

/* How the phases of a load are timed. */
enum probes { ZONES_EACH, STAMPS_EACH, STAMPS_BY_WRAPPER, KINDS_OF_PROBE };

struct figures {
    int64_t cpu_ns, wall_ns;
};

static struct machine {
    int64_t cpu_ns, wall_ns, switches;
    int64_t syscall_ns; /* the way into the kernel, and again the way back */
    double ticks_per_ns;
    uint64_t tick_offset, seed;
    int64_t step_ns; /* of a coarse CPU clock */
    bool counts_no_switches;
    int64_t noise_every_ns; /* another process takes the core for 8 to 30 µs about this often */
    int64_t cpu_back_ns, wall_back_ns;
    long reads, asked, steps_back;
    enum probes probes;
    struct rtt_clock clock;
    struct rtt_site sites[SITES];
    struct figures told[SITES], truth[SITES], last_told, last_truth;
} machine;

static void boot(void)
{
    machine = (struct machine){
        .ticks_per_ns = 2.4454, .wall_ns = 77000 * MS, .syscall_ns = 250, .seed = 12};
    machine.clock.may_presume = true;
}

static uint64_t tick(void)
{
    return machine.tick_offset + (uint64_t)((double)machine.wall_ns * machine.ticks_per_ns);
}

static int64_t between(int64_t least, int64_t most)
{
    return least + draw(&machine.seed, (unsigned)(most - least + 1));
}

static void leave_cpu(int64_t ns)
{
    machine.wall_ns += ns;
    machine.switches++;
}

static void compute(int64_t ns)
{
    machine.cpu_ns += ns;
    machine.wall_ns += ns;
    if (machine.noise_every_ns && between(0, machine.noise_every_ns) < ns)
        leave_cpu(between(8 * US, 30 * US));
}

static int64_t ask(struct rtt_site *site)
{
    struct rtt_reading reading = {.first_tick = tick(), .is_stamp = machine.probes != ZONES_EACH};
    machine.asked++;
    compute(machine.syscall_ns);
    reading.cpu_ns = machine.cpu_ns - machine.cpu_back_ns;
    compute(machine.syscall_ns);
    reading.wall_ns = machine.wall_ns - machine.wall_back_ns;
    reading.tick = reading.tick_before = tick();
    if (machine.step_ns) {
        reading.step_ns = machine.step_ns;
        reading.cpu_ns -= reading.cpu_ns % machine.step_ns;
        reading.switches = machine.counts_no_switches ? -1 : machine.switches;
    }
    machine.steps_back += rtt_clock_undo_steps(&machine.clock, &reading);
    return rtt_clock_resync(&machine.clock, site, &reading);
}

/* Reads the clock at the end of a phase, and books what it says beside the truth. */
static int64_t end_phase(int phase)
{
    struct rtt_site *site = &machine.sites[machine.probes == STAMPS_BY_WRAPPER ? 0 : phase];
    int64_t time, waited_before = machine.clock.waited_ns;
    machine.reads++;
    int64_t return_ns = 0;
    if (!rtt_clock_predict(&machine.clock, site, tick(), &time)) {
        time = ask(site);
        return_ns = machine.syscall_ns;
    }
    if (time < machine.clock.last_ns || machine.clock.waited_ns < waited_before)
        ck_abort_msg("the clock went back");
    machine.clock.last_ns = time;

    struct figures told = {time, time + machine.clock.waited_ns};
    struct figures truth = {machine.cpu_ns - return_ns, machine.wall_ns - return_ns};
    machine.told[phase].cpu_ns += told.cpu_ns - machine.last_told.cpu_ns;
    machine.told[phase].wall_ns += told.wall_ns - machine.last_told.wall_ns;
    machine.truth[phase].cpu_ns += truth.cpu_ns - machine.last_truth.cpu_ns;
    machine.truth[phase].wall_ns += truth.wall_ns - machine.last_truth.wall_ns;
    machine.last_told = told;
    machine.last_truth = truth;
    return time;
}

static int64_t now(void)
{
    return end_phase(SITES - 1);
}

static void open_books(void)
{
    now();
    memset(machine.told, 0, sizeof machine.told);
    memset(machine.truth, 0, sizeof machine.truth);
    machine.asked = machine.reads = 0;
}

static void assert_near(const char *what, int phase, int64_t told, int64_t truth, int64_t allowed)
{
    ck_assert_msg(llabs(told - truth) <= allowed, "phase %d has %lld ns of %s for %lld", phase,
                  (long long)told, what, (long long)truth);
}

/* Each phase is within a tenth of itself and 0.5% of the run, give or take `slack_ns` of CPU. */
static void assert_phases_are_true(int64_t slack_ns)
{
    struct figures run = {0};
    for (int phase = 0; phase < SITES; phase++) {
        run.cpu_ns += machine.truth[phase].cpu_ns;
        run.wall_ns += machine.truth[phase].wall_ns;
    }
    for (int phase = 0; phase < SITES; phase++) {
        struct figures told = machine.told[phase], truth = machine.truth[phase];
        assert_near("CPU", phase, told.cpu_ns, truth.cpu_ns, truth.cpu_ns / 10 + slack_ns);
        assert_near("CPU", phase, told.cpu_ns, truth.cpu_ns, run.cpu_ns / 200 + slack_ns);
        if (machine.probes != ZONES_EACH || machine.counts_no_switches)
            continue;
        assert_near("wall", phase, told.wall_ns, truth.wall_ns, truth.wall_ns / 10);
        assert_near("wall", phase, told.wall_ns, truth.wall_ns, run.wall_ns / 200);
    }
}

/* ---- Two phases by turns ---- */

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
            int64_t time = end_phase(phase), error = time - machine.last_truth.cpu_ns;
            errors[phase] += error - last_error;
            last_error = error;
        }
    }
    int64_t worst = llabs(errors[0]) > llabs(errors[1]) ? llabs(errors[0]) : llabs(errors[1]);
    return (double)worst / (double)(machine.cpu_ns - start_ns);
}

START_TEST(each_phase_is_right_under_any_load)
{
    machine.probes = _i % KINDS_OF_PROBE;
    ck_assert_double_lt(run_phases(loads[_i / KINDS_OF_PROBE].phase_b, 50000), 0.005);
    if (loads[_i / KINDS_OF_PROBE].stays_cheap)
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
    ck_assert_int_eq(now(), 1000000000000000 + machine.syscall_ns);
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
    struct rtt_reading late = {
        .wall_ns = machine.wall_ns, .tick_before = tick(), .tick = tick() + 70000};
    rtt_clock_resync(&machine.clock, machine.sites, &late);
    compute(30 * US);
    run_phases(busy, 20);
    ck_assert_double_eq_tol((double)machine.clock.scale / 4294967296.0 * machine.ticks_per_ns, 1,
                            0.002);
}
END_TEST

START_TEST(interrupted_readings_do_not_add_up_to_waiting)
{
    struct rtt_clock *clock = &machine.clock;
    int64_t waited = 0;
    for (int64_t time = 0; time < 100 * MS; time += 100 * US) {
        waited += rtt_clock_waited(clock, time, time + (time % MS == 500 * US ? 30 * US : 0));
        clock->last_ns = time;
    }
    ck_assert_int_lt(waited, 100 * US);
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

/* ---- The loads of runtimes ---- */

/* Its length varies by a few percent, as real work's does. */
static void work(int phase, int64_t ns)
{
    compute(between(ns - ns / 32, ns + ns / 32));
    end_phase(phase);
}

static void block(int phase, int64_t cpu_ns, int64_t away_ns)
{
    leave_cpu(between(away_ns - away_ns / 8, away_ns + away_ns / 8));
    work(phase, cpu_ns);
}

struct runtime {
    void (*round)(const struct runtime *load);
    int64_t work_ns, longest_work_ns; /* the second is 0 if all work is of one length */
    int64_t block_cpu_ns, away_ns;
    int period;
    double most_asks; /* for each read, on a quiet machine and with a site for each phase */
};

static void some_work(const struct runtime *load, int phase)
{
    work(phase,
         load->longest_work_ns ? between(load->work_ns, load->longest_work_ns) : load->work_ns);
}

static void work_or_block(const struct runtime *load, int phase, bool blocks)
{
    if (blocks)
        block(phase, load->block_cpu_ns, load->away_ns);
    else
        some_work(load, phase);
}

static void stays_busy(const struct runtime *load)
{
    for (int phase = 0; phase < ZONES; phase++)
        some_work(load, phase);
}

/* One zone blocks, and a second once in `period` requests. */
static void serves_requests(const struct runtime *load)
{
    for (int phase = 0; phase < ZONES; phase++)
        work_or_block(load, phase,
                      phase == 0 || (phase == 9 && load->period && between(1, load->period) == 1));
}

static void moves_its_block(const struct runtime *load)
{
    int64_t blocking = machine.wall_ns / (load->period * MS) * 4 % ZONES;
    for (int phase = 0; phase < ZONES; phase++)
        work_or_block(load, phase, phase == blocking);
}

static void blocks_anywhere(const struct runtime *load)
{
    for (int phase = 0; phase < ZONES; phase++)
        work_or_block(load, phase, between(1, load->period) == 1);
}

static void hands_off(const struct runtime *load)
{
    for (int zone = 0; zone < load->period; zone++)
        some_work(load, zone % 10);
    work_or_block(load, 10, true);
}

static void has_a_rival(const struct runtime *load)
{
    for (int phase = 0; phase < ZONES; phase++) {
        if (between(0, 3 * MS) < load->work_ns)
            leave_cpu(load->away_ns);
        some_work(load, phase);
    }
}

static const struct runtime runtimes[] = {
    {stays_busy, 5 * US, .most_asks = 0.005},
    {stays_busy, 100 * US, .most_asks = 0.04},
    {stays_busy, US, 100 * US, .most_asks = 0.04},
    {serves_requests, 3 * US, 0, 4 * US, 5 * US, 0, 1.4 / ZONES},
    {serves_requests, 3 * US, 0, 4 * US, 200 * US, 0, 1.4 / ZONES},
    {serves_requests, US, 30 * US, 4 * US, 5 * US, 0, 1.5 / ZONES},
    {serves_requests, 100 * US, 0, 95 * US, 5 * US, 0, 1.7 / ZONES},
    {serves_requests, 3 * US, 0, 4 * US, 5 * US, 20, 1.5 / ZONES},
    {serves_requests, 10 * US, 0, 5 * US, 5 * US, 20, 0.4},
    {serves_requests, US, 30 * US, 4 * US, 5 * US, 20, 0.4},
    {moves_its_block, 3 * US, 0, 4 * US, 5 * US, 30, 1.5 / ZONES},
    {moves_its_block, 10 * US, 0, 5 * US, 5 * US, 30, 1},
    {moves_its_block, US, 30 * US, 4 * US, 5 * US, 30, 1},
    {blocks_anywhere, 3 * US, 0, 4 * US, 5 * US, 11, 0.15},
    {blocks_anywhere, US, 30 * US, 4 * US, 5 * US, 11, 1},
    {hands_off, 5 * US, 0, 5 * US, 5 * US, 300, 0.01},
    {hands_off, 10 * US, 0, 5 * US, 5 * US, 300, 0.01},
    {hands_off, 100 * US, 0, 5 * US, 5 * US, 300, 0.05},
    {hands_off, US, 30 * US, 5 * US, 5 * US, 300, 0.03},
    {hands_off, 500, 0, 2 * US, 2 * US, 3000, 0.002},
    {has_a_rival, 5 * US, 0, 0, 3 * MS, 0, 0.01},
    {has_a_rival, 100 * US, 0, 0, 3 * MS, 0, 0.08}};

enum { RUNTIMES = sizeof runtimes / sizeof *runtimes };

static void run_for_a_second(const struct runtime *load)
{
    machine.syscall_ns = 700;
    open_books();
    for (int64_t end_ns = machine.cpu_ns + 1000 * MS; machine.cpu_ns < end_ns;)
        load->round(load);
}

START_TEST(each_phase_of_a_runtime_is_true_and_cheap)
{
    const struct runtime *load = &runtimes[_i % RUNTIMES];
    machine.probes = _i / RUNTIMES % KINDS_OF_PROBE;
    machine.noise_every_ns = _i / RUNTIMES / KINDS_OF_PROBE * 2 * MS;
    run_for_a_second(load);
    assert_phases_are_true(0);
    if (!machine.noise_every_ns && machine.probes != STAMPS_BY_WRAPPER)
        ck_assert_double_le((double)machine.asked / (double)machine.reads, load->most_asks);
    ck_assert_int_eq(machine.steps_back, 0);
    ck_assert_double_eq_tol((double)machine.clock.asked_ns / (double)machine.asked, 1400, 140);
}
END_TEST

START_TEST(a_site_that_blocks_in_some_gaps_stays_cheap_in_the_others)
{
    machine.probes = STAMPS_BY_WRAPPER;
    run_for_a_second(&(struct runtime){blocks_anywhere, 3 * US, 0, US, 2 * US, .period = 11});
    run_for_a_second(&runtimes[3]);
    assert_phases_are_true(0);
    ck_assert_double_lt((double)machine.asked / (double)machine.reads, 1.5 / ZONES);
}
END_TEST

/* Each gap ends at a site that has not been seen before, as in a start-up. */
static void start_up(int64_t until_ns)
{
    while (machine.cpu_ns < until_ns) {
        machine.sites[0] = (struct rtt_site){0};
        work(0, between(3 * US, 30 * US));
    }
}

START_TEST(a_start_up_does_not_prove_each_site)
{
    start_up(4 * MS);
    ck_assert_int_lt(machine.asked, machine.reads / 6);
    start_up(9 * MS);
    open_books();
    start_up(10 * MS);
    ck_assert_int_eq(machine.asked, machine.reads);
}
END_TEST

START_TEST(a_start_up_hides_one_window_of_hand_offs_at_most)
{
    start_up((_i + 1) * 700 * US);
    open_books();
    for (int round = 0; round < 200; round++) {
        work(1, 5 * US);
        block(2, 3 * US, 8 * US);
    }
    ck_assert(!machine.clock.presumed);
    assert_near("CPU", 2, machine.told[2].cpu_ns, machine.truth[2].cpu_ns, 250 * US);
}
END_TEST

START_TEST(long_zones_cost_a_small_share)
{
    static const int64_t lengths_us[] = {100, 200, 500, 1000, 2000, 5000};
    machine.noise_every_ns = 20 * MS;
    run_for_a_second(&(struct runtime){stays_busy, .work_ns = lengths_us[_i] * US});
    assert_phases_are_true(0);
    ck_assert_int_lt(machine.asked * 2 * machine.syscall_ns, machine.cpu_ns / 1500);
}
END_TEST

START_TEST(a_lead_is_worked_off_a_little_from_each_zone)
{
    for (int i = 0; i < 1000; i++)
        work(0, MS);
    for (long asked = machine.asked; machine.asked == asked;)
        work(0, MS);
    for (int i = 0; i < 2; i++) {
        machine.wall_ns += MS;
        end_phase(0);
    }
    ck_assert_int_gt(machine.clock.last_ns - machine.cpu_ns, MS);
    for (int i = 0; i < 30000; i++) {
        int64_t before = machine.clock.last_ns;
        compute(10 * US);
        int64_t taken = end_phase(1) - before;
        if (taken < 9 * US)
            ck_abort_msg("zone %d of 10 µs reads %lld ns", i, (long long)taken);
    }
    ck_assert_int_lt(llabs(machine.clock.last_ns - machine.cpu_ns), US);
    ck_assert_int_eq(machine.steps_back, 0);
}
END_TEST

static const struct runtime coarse_loads[] = {
    {stays_busy, 50, .most_asks = 0.001},
    {stays_busy, 5 * US, .most_asks = 0.005},
    {stays_busy, US, 100 * US, .most_asks = 0.04},
    {stays_busy, 3 * MS, .most_asks = 1},
    {serves_requests, 3 * US, 0, 4 * US, 50 * US, 0, 1.5 / ZONES},
    {serves_requests, 100 * US, 0, 10 * US, MS, 0, 1.7 / ZONES},
    {serves_requests, 100 * US, 0, MS, MS, 0, 1.5 / ZONES},
    {serves_requests, 730 * US, 0, 10 * US, 50 * MS, 0, 0.4}};

enum { COARSE_LOADS = sizeof coarse_loads / sizeof *coarse_loads };

START_TEST(a_coarse_clock_gives_true_phases)
{
    const struct runtime *load = &coarse_loads[_i % COARSE_LOADS];
    machine.step_ns = STEP_NS;
    machine.counts_no_switches = _i / COARSE_LOADS;
    run_for_a_second(load);
    if (load->away_ns && machine.counts_no_switches) {
        /* Each phase is then a sample of the run's hundred steps. */
        assert_phases_are_true(10 * STEP_NS);
        ck_assert_int_lt(llabs(machine.clock.last_ns - machine.cpu_ns), 2 * STEP_NS);
        return;
    }
    assert_phases_are_true(load->away_ns ? 2 * STEP_NS : 0);
    ck_assert_double_le((double)machine.asked / (double)machine.reads, load->most_asks);
}
END_TEST

START_TEST(timing_goes_on_after_a_step_back)
{
    run_for_a_second(&runtimes[3]);
    machine.cpu_back_ns = _i == 1 ? 0 : 500 * MS;
    machine.wall_back_ns = _i == 0 ? 0 : 9000 * MS;
    for (int request = 0; request < 3000; request++) {
        serves_requests(&runtimes[3]);
        if (request == 0)
            open_books();
    }
    assert_phases_are_true(0);
    ck_assert_int_eq(machine.steps_back, 1);
    ck_assert_int_lt(llabs(machine.clock.last_ns - machine.cpu_ns), 20 * US);
}
END_TEST

START_TEST(a_reading_for_a_timer_is_a_stamp_and_adds_nothing)
{
    use_fake_clock();
    int64_t start_ns = rt_timing_now();
    run_for(3);
    wait_for(7);
    ck_assert_int_eq(rt_timing_now_in(RT_TIMING_1) - start_ns, 3 * MS);
    run_for(2);
    ck_assert_int_eq(rt_timing_now_in(-1) - start_ns, 5 * MS);
    ck_assert_ptr_null(rt_timing_snapshot_find(look(), "temporary.1"));
    ck_assert_int_eq(problems(NULL), 0);
}
END_TEST

START_TEST(an_injected_clock_may_step_back)
{
    use_fake_clock();
    run_for(1000);
    rt_timing_push(RT_TIMING_1);
    run_for(3);
    rt_timing_now();
    fake.cpu_ns -= _i == 1 ? 0 : 500 * MS;
    fake.wall_ns -= _i == 0 ? 0 : 800 * MS;
    rt_timing_push(RT_TIMING_2);
    run_for(5);
    wait_for(7);
    rt_timing_pop(RT_TIMING_2);
    rt_timing_pop(RT_TIMING_1);
    look();
    assert_row("temporary.1", 1, 8, 3);
    ck_assert_int_eq(row("temporary.1")->wall_ns, 15 * MS);
    ck_assert_int_eq(row("temporary.2")->wall_ns, 12 * MS);
    ck_assert_int_eq(totals()->elapsed_ns, 1015 * MS);
    ck_assert_int_eq(problems(NULL), 1);
}
END_TEST

/* Any of a reading's stores may have been made, but never the caller's to last_ns. */
START_TEST(a_reading_may_be_left_half_done)
{
    open_books();
    for (int jump = 0; jump < 300; jump++) {
        for (int request = 0; request < 100; request++)
            serves_requests(&runtimes[3]);
        struct rtt_clock before = machine.clock;
        compute(20 * US);
        ask(machine.sites);
        for (size_t at = 0; at < sizeof before; at += 8)
            if (between(0, 1))
                memcpy((char *)&machine.clock + at, (char *)&before + at, 8);
        rtt_clock_recover(&machine.clock);
        int64_t time = now();
        ck_assert_int_eq(time, machine.last_truth.cpu_ns);
    }
    ck_assert_int_eq(machine.steps_back, 0);
}
END_TEST

START_TEST(an_untrusted_counter_falls_back_and_says_so)
{
    struct rtt_source chosen = rtt_choose_source(NULL, "tsc");
    ck_assert_int_eq(chosen.ticks, RTT_TICKS_COUNTER);
    chosen = rtt_choose_source(" Kernel\r", "tsc");
    ck_assert_int_eq(chosen.ticks, RTT_TICKS_NONE);
    chosen = rtt_choose_source("WALL", "tsc");
    ck_assert(chosen.counts_wall);
    rt_timing_depth();
    rtt_source = rtt_choose_source("fast", NULL);
    ck_assert_int_eq(rtt_source.ticks, RTT_TICKS_MONOTONIC);

    int64_t before = rtt_read_system_clock(RTT_THREAD_CLOCK);
    for (int i = 0; i < 100000; i++)
        zone_for(RT_TIMING_1, 0);
    look();
    ck_assert_int_eq(row("temporary.1")->count, 100000);
    ck_assert_int_ge(totals()->cpu_ns, before);
    ck_assert_int_le(totals()->cpu_ns, rtt_read_system_clock(RTT_THREAD_CLOCK) + MS);
    ck_assert_ptr_nonnull(strstr(printed("tree"), "monotonic"));
}
END_TEST

void add_clock_tests(Suite *suite)
{
    TCase *group = add_case(suite, "clock");
    tcase_add_checked_fixture(group, boot, NULL);
    tcase_add_loop_test(group, each_phase_is_right_under_any_load, 0,
                        KINDS_OF_PROBE * sizeof loads / sizeof *loads);
    tcase_add_loop_test(group, each_phase_of_a_runtime_is_true_and_cheap, 0,
                        2 * KINDS_OF_PROBE * RUNTIMES);
    tcase_add_test(group, a_start_up_does_not_prove_each_site);
    tcase_add_loop_test(group, a_start_up_hides_one_window_of_hand_offs_at_most, 0, 10);
    tcase_add_loop_test(group, long_zones_cost_a_small_share, 0, 6);
    tcase_add_test(group, a_site_that_blocks_in_some_gaps_stays_cheap_in_the_others);
    tcase_add_test(group, a_lead_is_worked_off_a_little_from_each_zone);
    tcase_add_loop_test(group, a_coarse_clock_gives_true_phases, 0, 2 * COARSE_LOADS);
    tcase_add_loop_test(group, timing_goes_on_after_a_step_back, 0, 3);
    tcase_add_test(group, a_reading_for_a_timer_is_a_stamp_and_adds_nothing);
    tcase_add_loop_test(group, an_injected_clock_may_step_back, 0, 3);
    tcase_add_test(group, a_reading_may_be_left_half_done);
    tcase_add_loop_test(group, a_counter_that_jumps_or_changes_rate_is_measured_again, 0, 4);
    tcase_add_test(group, it_gets_cheap_again_when_the_switching_stops);
    tcase_add_test(group, a_long_uptime_does_not_overflow);
    tcase_add_test(group, an_interrupted_reading_does_not_set_the_rate);
    tcase_add_test(group, interrupted_readings_do_not_add_up_to_waiting);
    tcase_add_test(group, jitter_is_not_waiting_and_drift_hides_no_wait);
    tcase_add_test(group, an_untrusted_counter_falls_back_and_says_so);
}
