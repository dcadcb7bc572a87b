/* Fails each of the library's allocations in turn. The linker routes them through here. */
#include "fixture.h"

#include <errno.h>
#include <sys/mman.h>

/* Shared with the children, which each run with a different allocation failing. */
static struct {
    long made, failing;
    bool keeps_failing;
} * plan;

static long failing;

static bool may_allocate(void)
{
    if (!plan || plan->failing == 0)
        return true;
    plan->made++;
    if (plan->keeps_failing ? plan->made < plan->failing : plan->made != plan->failing)
        return true;
    errno = ENOMEM;
    return false;
}

#define WRAP(name, parameters, ...)                                \
    void *__real_##name parameters;                                \
    void *__wrap_##name parameters                                 \
    {                                                              \
        return may_allocate() ? __real_##name(__VA_ARGS__) : NULL; \
    }

WRAP(malloc, (size_t size), size)
WRAP(calloc, (size_t count, size_t size), count, size)
WRAP(realloc, (void *memory, size_t size), memory, size)

void *__real_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);
void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset)
{
    return may_allocate() ? __real_mmap(at, size, protection, flags, file, offset) : MAP_FAILED;
}

static void task(void)
{
}

/* Enough of each kind that each is, at some point, the one that finds its arena full. */
static void probe(void)
{
    int counter = rt_timing_counter("items", RT_TIMING_COUNT);
    rt_timing_fiber *fiber = rt_timing_fiber_new("fiber");
    rt_timing_fiber_switch(fiber);
    for (int i = 0; i < 24; i++) {
        int timer = numbered_timer("timer.", i);
        rt_timing_timer_options(timer, RT_TIMING_HISTOGRAM);
        rt_timing_push(timer);
        rt_timing_subject("subject");
        rt_timing_start(timer);
        rt_timing_counter_add(counter, 1);
        zone_for(RT_TIMING_1, 1);
        rt_timing_task_record(task, i, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, 1);
    }
    rt_timing_fiber_switch(NULL);
    rt_timing_fiber_switch(fiber);
    rt_timing_unwind(0);
    rt_timing_fiber_free(fiber);
}

static void use_everything(void)
{
    use_fake_clock();
    plan->failing = failing;
    rt_timing_limit_paths(4);
    rt_timing_timeline(40);
    rt_timing_history(0);
    rt_timing_enable("-gc");
    rt_timing_timer("temporary.1");
    rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_PROCESS);
    probe();
    rt_timing_snapshot *change = rt_timing_measure_end(measurement);
    rt_timing_snapshot *whole = rt_timing_snapshot_take();
    rt_timing_snapshot_free(rt_timing_snapshot_merge(whole, change));
    rt_timing_snapshot_free(whole);
    rt_timing_snapshot_free(change);
    plan->failing = 0;

    /* Nothing is lost unless the report says so, and the library works again. */
    zone_for(RT_TIMING_1, 5);
    look();
    ck_assert_int_eq(rt_timing_depth(), 0);
    ck_assert_int_eq(totals()->cpu_ns, 29 * MS);
    if (problems("no-memory") == 0)
        assert_row("temporary.1", 25, 29, 29);
    ck_assert_int_ge(row("temporary.1")->total_ns, 5 * MS);
}

START_TEST(every_allocation_may_fail)
{
    plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    plan->keeps_failing = _i;
    do {
        plan->made = 0;
        failing++;
        in_child(use_everything);
    } while (plan->made >= failing);
    ck_assert_int_gt(failing, 100);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("no memory");
    tcase_add_loop_test(add_case(suite, "in turn"), every_allocation_may_fail, 0, 2);
    return suite;
}
