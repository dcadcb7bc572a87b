/* Single-steps each probe, and at every instruction in turn does what a host's signal handler may.
 * The account must balance each time. This uses the trap flag of x86, and would only step through a
 * sanitizer's own code, or take minutes in a build that is not optimised. */
#include "fixture.h"

#if (defined(__x86_64__) || defined(__i386__)) && defined(__OPTIMIZE__) && \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

#include "probe/gate.h"

#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRAP_FLAG = 0x100 };

static int outer, inner, other, off, hot, watch, added, handled, later, items, level;
static rt_timing_fiber *fiber;

/* This also ends the quick ways that were allowed below, whose counter would not see the time pass.
 */
static void pass(int64_t ns)
{
    if (rtt_own_record())
        rtt_own_record()->clock.window_ticks = 0;
    fake.cpu_ns += ns;
    fake.wall_ns += ns;
}

/* The quick ways need a cycle counter. This makes one that stands still at the injected time. */
static void allow_quick_ways(void)
{
    struct rtt_record *record = rtt_enter();
    record->owner.avoids_quick_ways = false;
    record->clock.scale = 0;
    record->clock.window_ticks = UINT64_MAX;
    record->clock.anchor_ns = fake.cpu_ns;
    rtt_leave(record);
}

/* ---- The probes, and what comes before each ---- */

static void task(void)
{
}

#define STEP(name, ...)    \
    static void name(void) \
    {                      \
        __VA_ARGS__;       \
    }

STEP(nothing, (void)0)
STEP(push, rt_timing_push(inner))
STEP(pop, rt_timing_pop(inner))
STEP(warm, push(), pop())
STEP(warm_next, rt_timing_push(other), rt_timing_pop(other), push())
STEP(next, rt_timing_next(other))
STEP(scope, RT_TIMING_ZONE(inner))
STEP(disabled, rt_timing_push(off), rt_timing_pop(off))
STEP(sampled, rt_timing_push(hot), rt_timing_pop(hot))
STEP(stamp, struct timespec now; rt_timing_gettime(&now); rt_timing_time_diff(&now, &now, other))
STEP(add, rt_timing_add(added, 3, 5, 1))
STEP(count, rt_timing_counter_add(items, 1))
STEP(gauge, rt_timing_gauge_set(level, 7))
STEP(record_task, rt_timing_task_record(task, 0, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, 3))
STEP(start, rt_timing_start(watch))
STEP(stop, rt_timing_stop(watch))
STEP(to_fiber, rt_timing_fiber_switch(fiber))
STEP(from_fiber, rt_timing_fiber_switch(NULL))
STEP(on_fiber, to_fiber(), push(), start())
STEP(parked, on_fiber(), from_fiber())
STEP(spill, rt_timing_limit_paths(0), warm(), push(), warm())
STEP(spilled, spill(), push())
STEP(timeline, rt_timing_timeline(100), warm())
STEP(observed, rt_timing_timer_options(inner, RT_TIMING_HISTOGRAM), timeline(), push(),
     rt_timing_subject("subject"))
STEP(in_ring, rt_timing_timeline_last(1), warm(), push(), rt_timing_text("text"))
STEP(watched, rt_timing_keep_worst("inner"), push(), zone_for(other, 0), pass(10))
STEP(was_watched, watched(), pop())
STEP(watched_on_fiber, to_fiber(), watched(), rt_timing_push(other))

/* Up to the beginning of a gap. */
static void warm_sampled(void)
{
    for (long runs = 0, reads = -1; runs < 500 || fake.reads != reads; runs++) {
        reads = fake.reads;
        sampled();
    }
}

static const struct scene {
    const char *name;
    void (*before)(void), (*probe)(void);
    bool is_quick;
} scenes[] = {{"first probe", NULL, push, false},
              {"new path", nothing, push, false},
              {"slow pop", push, pop, false},
              {"slow next", warm_next, next, false},
              {"slow stamp", nothing, stamp, false},
              {"first count", nothing, count, false},
              {"gauge", nothing, gauge, false},
              {"add", add, add, false},
              {"start", nothing, start, false},
              {"stop", start, stop, false},
              {"switch to a fiber", parked, to_fiber, false},
              {"switch from a fiber", on_fiber, from_fiber, false},
              {"spilled push", spill, push, false},
              {"spilled pop", spilled, pop, false},
              {"pop with a subject, histogram and event", observed, pop, false},
              {"push into a ring", in_ring, push, false},
              {"pop into a ring", in_ring, pop, false},
              {"watched push", was_watched, push, false},
              {"pop of a worst run", watched, pop, false},
              {"switch from a watched zone", watched_on_fiber, from_fiber, false},
              {"push", warm, push, true},
              {"pop", push, pop, true},
              {"next", warm_next, next, true},
              {"scope", warm, scope, true},
              {"disabled zone", warm, disabled, true},
              {"sampled zone", warm_sampled, sampled, true},
              {"zone with an event", timeline, warm, true},
              {"stamp", stamp, stamp, true},
              {"count", count, count, true},
              {"task", record_task, record_task, true}};

static const struct scene *scene;

static void set_scene(void)
{
    static const char *const names[] = {"outer", "inner", "other",   "off",  "hot",
                                        "watch", "added", "handled", "later"};
    int *const timers[] = {&outer, &inner, &other, &off, &hot, &watch, &added, &handled, &later};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        *timers[i] = rt_timing_timer(names[i]);
    items = rt_timing_counter("items", RT_TIMING_COUNT);
    level = rt_timing_gauge("level", RT_TIMING_COUNT);
    fiber = rt_timing_fiber_new("fiber");
    rt_timing_enable("-off");
    rt_timing_timer_options(hot, RT_TIMING_SAMPLED);
    rt_timing_name_function(task, "task");
    if (scene->before) {
        rt_timing_push(outer);
        pass(10);
        scene->before();
    }
    pass(100);
    if (scene->is_quick)
        allow_quick_ways();
}

/* ---- What must hold. A failure ends the process, which may be a child. ---- */

static long instruction;

static void must(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s, instruction %ld: %s\n", scene->name, instruction, what);
        _exit(1);
    }
}

static rt_timing_snapshot *take_balanced(void)
{
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    int64_t rest_ns = rt_timing_snapshot_totals(snapshot)->cpu_ns -
                      rt_timing_snapshot_totals(snapshot)->unattributed_ns;
    const rt_timing_timer_stats *timer;
    for (int i = 0; (timer = rt_timing_snapshot_timer(snapshot, i)); i++) {
        must(timer->self_ns >= 0 && timer->total_ns >= timer->self_ns && timer->total_ns < 10000,
             "a figure is impossible");
        rest_ns -= timer->self_ns;
    }
    must(rest_ns == 0, "the selves do not add up");
    timer = rt_timing_snapshot_find(snapshot, "added");
    must(timer->total_ns == 3 * timer->count && timer->wall_ns == 5 * timer->count,
         "a row is torn");
    const rt_timing_task_stats *tasks = rt_timing_snapshot_task(snapshot, 0);
    must(!tasks || tasks->total_ns == 3 * tasks->count, "a task is torn");
    const rt_timing_worst_run *run;
    for (int i = 0; (run = rt_timing_snapshot_worst_run(snapshot, i)); i++) {
        int64_t own_ns = run->cpu_ns;
        for (int part = 0; part < run->part_count; part++)
            own_ns -= run->parts[part].value;
        must(own_ns >= 0 && run->path[run->path_length - 1] == run->timer, "a worst run is torn");
    }
    const rt_timing_problem *problem;
    for (int i = 0; (problem = rt_timing_snapshot_problem(snapshot, i)); i++)
        must(strcmp(problem->kind, "probe-dropped") == 0, problem->message);
    return snapshot;
}

/* No time has been lost or doubled, nothing is left running, and later zones count exactly. */
static void must_go_on(void)
{
    from_fiber();
    rt_timing_unwind(0);
    rt_timing_cond_start(watch);
    stop();
    rt_timing_snapshot *before = take_balanced();
    to_fiber();
    from_fiber();
    pass(300);
    rt_timing_push(later);
    pass(500);
    rt_timing_pop(later);
    rt_timing_snapshot *after = take_balanced();
    must(rt_timing_snapshot_totals(after)->cpu_ns == fake.cpu_ns, "time was lost or doubled");
    must(rt_timing_snapshot_totals(after)->threads >= 1 && rt_timing_depth() == 0,
         "the thread is not sound");
    const rt_timing_timer_stats *timer;
    for (int i = 0; (timer = rt_timing_snapshot_timer(after, i)); i++) {
        const rt_timing_timer_stats *earlier = rt_timing_snapshot_timer(before, i);
        bool is_later = strcmp(timer->name, "later") == 0;
        must(timer->count - earlier->count == is_later &&
                 timer->total_ns - earlier->total_ns == is_later * 500 &&
                 timer->table_ns - earlier->table_ns == is_later * 500,
             timer->name);
    }
    rt_timing_snapshot_free(before);
    rt_timing_snapshot_free(after);
}

/* The figures of all but the handler's own timer, as one number. */
static uint64_t digest(void)
{
    pass(40);
    rt_timing_snapshot *snapshot = take_balanced();
    uint64_t sum = rt_timing_depth() + 31 * rt_timing_snapshot_counter(snapshot, 0)->value;
    const rt_timing_timer_stats *timer;
    for (int i = 0; (timer = rt_timing_snapshot_timer(snapshot, i)); i++)
        if (strcmp(timer->name, "handled") != 0)
            sum = ((sum * 1000003 + timer->count) * 1000003 + timer->total_ns) * 1000003 +
                  timer->self_ns;
    rt_timing_snapshot_free(snapshot);
    return sum;
}

/* ---- What the handler does. One that returns false is in a child, which steps no further. ---- */

static sigjmp_buf way_out;
static sem_t asked, answered;
static bool is_child;

static bool probe_in_handler(void)
{
    int depth = rt_timing_depth();
    zone_for(handled, 0);
    rt_timing_push(handled);
    rt_timing_unwind(depth);
    return true;
}

static void *answer_with_snapshots(void *now_ns)
{
    for (;;) {
        sem_wait(&asked);
        rt_timing_snapshot *snapshot = take_balanced();
        int64_t behind_ns = *(int64_t *)now_ns - rt_timing_snapshot_totals(snapshot)->cpu_ns;
        must(behind_ns == 0 || behind_ns == 100 || behind_ns == 110,
             "the snapshot has half a charge");
        rt_timing_snapshot_free(snapshot);
        sem_post(&answered);
    }
    return NULL;
}

static bool stand_still(void)
{
    sem_post(&asked);
    sem_wait(&answered);
    return true;
}

static bool await_child(pid_t child)
{
    int status = 0;
    is_child = child == 0;
    must(is_child || (waitpid(child, &status, 0) == child && status == 0), "the child failed");
    return !is_child;
}

/* The jump is made in a copy of the process that no fork handler has seen, so that the stepping can
 * go on here. */
static bool jump_out(void)
{
    if (!await_child((pid_t)syscall(SYS_fork)))
        siglongjmp(way_out, 1);
    return true;
}

static bool fork_in_handler(void)
{
    return await_child(fork());
}

static bool (*const actions[])(void) = {probe_in_handler, stand_still, jump_out, fork_in_handler};
static bool (*action)(void);
static volatile sig_atomic_t is_stepping;

static void on_trap(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    greg_t *flags = &((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL];
    instruction++;
    *flags = is_stepping && action() ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}

struct outcome {
    uint64_t digest;
    int depth;
};

static struct outcome undisturbed_outcome(void)
{
    struct outcome outcome;
    int ends[2];
    must(pipe(ends) == 0, "no pipe");
    if (!await_child((pid_t)syscall(SYS_fork))) {
        long reads = fake.reads;
        scene->probe();
        must(!scene->is_quick || fake.reads == reads, "the probe did not take its quick way");
        outcome = (struct outcome){digest(), rt_timing_depth()};
        _exit(write(ends[1], &outcome, sizeof outcome) < 0);
    }
    must(read(ends[0], &outcome, sizeof outcome) == sizeof outcome, "no outcome");
    return outcome;
}

START_TEST(a_handler_may_strike_at_any_instruction)
{
    enum { ACTIONS = sizeof actions / sizeof *actions };
    static struct outcome expected;
    scene = &scenes[_i / ACTIONS];
    action = actions[_i % ACTIONS];
    set_scene();
    expected = undisturbed_outcome();
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    if (action == stand_still)
        start_thread(answer_with_snapshots, &fake.cpu_ns);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);

    if (sigsetjmp(way_out, 1) == 0) {
        is_stepping = true;
        __asm__ volatile("int3" ::: "memory");
        scene->probe();
        is_stepping = false;
        must(rt_timing_depth() == expected.depth, "the depth is wrong");
        must(is_child || digest() == expected.digest,
             "the figures differ from an undisturbed run's");
    } else {
        rt_timing_unwind(0);
    }
    must_go_on();
    if (is_child)
        _exit(0);
    ck_assert_int_gt(instruction, 20);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("steps");
    tcase_add_loop_test(add_faked_case(suite, "steps"), a_handler_may_strike_at_any_instruction, 0,
                        sizeof scenes / sizeof *scenes * sizeof actions / sizeof *actions);
    return suite;
}

#else

/* The status by which automake knows a skipped test. */
Suite *test_suite(void)
{
    exit(77);
}

#endif
