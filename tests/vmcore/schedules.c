/* Random schedules of everything, against a model that follows the definitions word for word: it
 * looks at the whole stack at every step of time. Each seed runs on the injected clock, where all
 * figures must be equal, and on the real one, whose quick paths must give the same counts. */
#include "core.h"

#include <signal.h>
#include <string.h>

enum { TIMERS = 8, FIBERS = 3, MAX_DEPTH = 200, STEPS = 300, THREADS = 12, SEEDS = 30 };

static const rt_timing_def table[TIMERS] = {
    {"p.a", NULL, 3}, {"p.b", NULL, 3},    {"p.c", NULL, 3}, {"p.all", NULL, -1},
    {"q.a", NULL, 5}, {"q.all", NULL, -1}, {"r", NULL, -1},  {"s", NULL, -1}};

struct stack {
    rt_timing_fiber *fiber;
    int depth;
    int timers[MAX_DEPTH];
    bool timed[MAX_DEPTH];
    enum { STOPPED, RUNNING, RUNNING_UNTIMED } watches[TIMERS];
};

static struct {
    struct {
        int64_t count, total, self, table, wall, table_wall;
    } rows[TIMERS];
    int64_t unattributed, misuses;
    bool disabled[TIMERS];
    struct stack stacks[FIBERS + 1], *running; /* the first is the thread's own */
} model;

static uint64_t seed;
static int base;
static bool faked;

static void pass_time(int64_t cpu, int64_t waiting)
{
    const struct stack *stack = model.running;
    bool open[TIMERS] = {false}, in_table[TIMERS] = {false}, total_shared[TIMERS] = {false};
    int64_t *self = &model.unattributed;
    for (int i = stack->depth - 1; i >= 0; i--) {
        int timer = stack->timers[i], total = table[timer].total;
        if (!stack->timed[i])
            continue;
        self = self == &model.unattributed ? &model.rows[timer].self : self;
        open[timer] = true;
        in_table[timer] |= total < 0 || !total_shared[total];
        if (total >= 0)
            in_table[total] = total_shared[total] = true;
    }
    *self += cpu;
    for (int timer = 0; timer < TIMERS; timer++) {
        int watched = stack->watches[timer] == RUNNING;
        model.rows[timer].total += (open[timer] + watched) * cpu;
        model.rows[timer].wall += (open[timer] + watched) * (cpu + waiting);
        model.rows[timer].table += (in_table[timer] + watched) * cpu;
        model.rows[timer].table_wall += in_table[timer] * (cpu + waiting);
    }
    run_for(cpu);
    wait_for(waiting);
}

static void model_push(int timer)
{
    struct stack *stack = model.running;
    stack->timers[stack->depth] = timer;
    stack->timed[stack->depth++] = !model.disabled[timer];
    model.rows[timer].count += !model.disabled[timer];
}

static void pop(int timer)
{
    struct stack *stack = model.running;
    int at = stack->depth - 1;
    while (at >= 0 && stack->timers[at] != timer)
        at--;
    model.misuses += at < 0 || at != stack->depth - 1;
    stack->depth = at < 0 ? stack->depth : at;
    rt_timing_pop(base + timer);
}

static void toggle_watch(int timer)
{
    if (model.running->watches[timer] != STOPPED) {
        model.running->watches[timer] = STOPPED;
        rt_timing_stop(base + timer);
        return;
    }
    model.running->watches[timer] = model.disabled[timer] ? RUNNING_UNTIMED : RUNNING;
    model.rows[timer].count += !model.disabled[timer];
    rt_timing_start(base + timer);
}

static void toggle_timer(int timer)
{
    char list[16];
    model.disabled[timer] = !model.disabled[timer] && draw(&seed, 2);
    snprintf(list, sizeof list, "%c%s", model.disabled[timer] ? '-' : '+', table[timer].name);
    rt_timing_enable(list);
}

static void replace_fiber(struct stack *stack)
{
    rt_timing_fiber_free(stack->fiber);
    *stack = (struct stack){.fiber = rt_timing_fiber_new("fiber")};
    if (model.running == stack)
        model.running = &model.stacks[0];
}

static void compare(void)
{
    look();
    for (int timer = 0; timer < TIMERS; timer++) {
        const rt_timing_timer_stats *got = row(table[timer].name);
        int64_t count = model.rows[timer].count, total = model.rows[timer].total;
        int64_t wall = model.rows[timer].wall;
        /* A total that has never been open is the sum of its rows, in an unknown number of runs. */
        if (count == 0 && wall == 0 && model.rows[timer].table_wall > 0) {
            count = RT_TIMING_UNKNOWN;
            total = model.rows[timer].table;
            wall = model.rows[timer].table_wall;
        }
        bool same = faked ? got->count == count && got->total_ns == total * MS &&
                                got->self_ns == model.rows[timer].self * MS &&
                                got->table_ns == model.rows[timer].table * MS &&
                                got->wall_ns == wall * MS
                          : got->count == model.rows[timer].count ||
                                (got->count == RT_TIMING_UNKNOWN && model.rows[timer].count == 0 &&
                                 table[timer].total < 0);
        if (!same)
            ck_abort_msg("%s differs from the model", got->name);
    }
    if (faked)
        ck_assert_int_eq(totals()->unattributed_ns, model.unattributed * MS);
    ck_assert_int_eq(problems(NULL), model.misuses);
}

static void step(void);

/* A scope that leaves a zone open, and may have its own replaced. */
static void run_scope(int timer)
{
    int depth = model.running->depth;
    RT_TIMING_ZONE(base + timer);
    model_push(timer);
    pass_time(1, 0);
    for (int left = (int)draw(&seed, 3); left > 0; left--) {
        int inner = (int)draw(&seed, TIMERS);
        bool replaces = draw(&seed, 2);
        model.running->depth -= replaces;
        model_push(inner);
        (replaces ? rt_timing_next : rt_timing_push)(base + inner);
        pass_time(1, 0);
    }
    model.running->depth = depth;
}

static void probe_in_handler(int number)
{
    (void)number;
    run_scope(0); /* NOLINT(bugprone-signal-handler): it is raised, so it interrupts nothing. */
}

static void go_on_in_child(void)
{
    memset(model.rows, 0, sizeof model.rows);
    model.unattributed = model.misuses = 0;
    for (int i = 0; i < 50; i++)
        step();
    compare();
}

static void step(void)
{
    struct stack *stack = model.running;
    int timer = (int)draw(&seed, TIMERS);
    unsigned choice = draw(&seed, 100);
    if (choice < 35 && stack->depth < MAX_DEPTH - 4) {
        model_push(timer);
        rt_timing_push(base + timer);
    } else if (choice < 55) {
        pop(stack->depth > 0 && draw(&seed, 30) ? stack->timers[stack->depth - 1] : timer);
    } else if (choice < 63 && stack->depth > 0) {
        stack->depth--;
        model_push(timer);
        rt_timing_next(base + timer);
    } else if (choice < 65) {
        stack->depth = (int)draw(&seed, stack->depth + 1);
        rt_timing_unwind(stack->depth);
    } else if (choice < 73) {
        run_scope(timer);
    } else if (choice < 80) {
        toggle_watch(timer);
    } else if (choice < 86) {
        toggle_timer(timer);
    } else if (choice < 94) {
        model.running = &model.stacks[draw(&seed, FIBERS + 1)];
        rt_timing_fiber_switch(model.running->fiber);
    } else if (choice < 95) {
        replace_fiber(&model.stacks[1 + draw(&seed, FIBERS)]);
    } else if (choice < 97) {
        raise(SIGUSR1);
    } else if (choice < 99) {
        ck_assert_int_eq(rt_timing_depth(), stack->depth);
    } else {
        compare();
    }
    pass_time(draw(&seed, 5), draw(&seed, 3));
}

static void *run_steps(void *unused)
{
    model.running = &model.stacks[0];
    memset(model.running, 0, sizeof *model.running);
    rt_timing_now();
    for (int i = 0; i < STEPS; i++)
        step();
    return unused;
}

START_TEST(any_schedule_agrees_with_the_model)
{
    static const int path_limits[] = {0, 20, 4096};
    faked = _i % 2;
    seed = _i / 2;
    if (faked)
        use_fake_clock();
    rt_timing_limit_paths(path_limits[seed % 3]);
    if (seed % 4 == 0)
        rt_timing_timeline(1000);
    base = rt_timing_register(table, TIMERS);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = probe_in_handler}, NULL);
    for (int i = 1; i <= FIBERS; i++)
        replace_fiber(&model.stacks[i]);
    for (int i = 0; i < THREADS; i++)
        on_thread(run_steps, NULL);
    run_steps(NULL);
    in_child(go_on_in_child);
    compare();
}
END_TEST

void add_schedules_tests(Suite *suite)
{
    tcase_add_loop_test(add_case(suite, "schedules"), any_schedule_agrees_with_the_model, 0,
                        2 * SEEDS);
}
