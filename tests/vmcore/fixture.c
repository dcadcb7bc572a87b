#include "fixture.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

_Thread_local struct fake_clock fake;

static rt_timing_snapshot *seen;

static int read_fake_clock(int64_t *cpu_ns, int64_t *wall_ns)
{
    fake.reads++;
    *cpu_ns = fake.cpu_ns;
    *wall_ns = fake.wall_ns;
    return fake.fails;
}

static void restart_fake_cpu_clock(void)
{
    fake.cpu_ns = 0;
}

void use_fake_clock(void)
{
    pthread_atfork(NULL, NULL, restart_fake_cpu_clock);
    ck_assert_int_eq(rt_timing_set_clock(read_fake_clock), 0);
}

void run_for(int64_t ms)
{
    fake.cpu_ns += ms * MS;
    fake.wall_ns += ms * MS;
}

void wait_for(int64_t ms)
{
    fake.wall_ns += ms * MS;
}

void zone_for(int timer, int64_t ms)
{
    RT_TIMING_ZONE(timer);
    run_for(ms);
}

TCase *add_faked_case(Suite *suite, const char *name)
{
    TCase *group = add_case(suite, name);
    tcase_add_checked_fixture(group, use_fake_clock, NULL);
    return group;
}

const rt_timing_snapshot *look_at(rt_timing_snapshot *snapshot)
{
    ck_assert_ptr_nonnull(snapshot);
    rt_timing_snapshot_free(seen);
    seen = snapshot;
    return seen;
}

const rt_timing_snapshot *look(void)
{
    look_at(rt_timing_snapshot_take());
    int64_t selves_ns = 0;
    bool ordered = true;
    const rt_timing_timer_stats *timer;
    for (int i = 0; (timer = rt_timing_snapshot_timer(seen, i)); i++) {
        selves_ns += timer->self_ns > 0 ? timer->self_ns : 0;
        ordered &= timer->total_ns < 0 || timer->self_ns <= timer->total_ns;
    }
    ck_assert_msg(ordered, "a self time is over its total");
    ck_assert_int_eq(selves_ns + totals()->unattributed_ns, totals()->cpu_ns);
    return seen;
}

const rt_timing_totals *totals(void)
{
    return rt_timing_snapshot_totals(seen);
}

const rt_timing_timer_stats *row(const char *name)
{
    const rt_timing_timer_stats *timer = rt_timing_snapshot_find(seen, name);
    if (!timer)
        ck_abort_msg("no timer %s", name);
    return timer;
}

const rt_timing_counter_stats *counter_row(const char *name)
{
    const rt_timing_counter_stats *counter;
    for (int i = 0; (counter = rt_timing_snapshot_counter(seen, i)); i++)
        if (strcmp(counter->name, name) == 0)
            return counter;
    ck_abort_msg("no counter %s", name);
    abort();
}

const rt_timing_subject_stats *subject_row(const char *key)
{
    const rt_timing_subject_stats *subject;
    for (int i = 0; (subject = rt_timing_snapshot_subject(seen, i)); i++)
        if (strcmp(subject->key, key) == 0)
            return subject;
    return NULL;
}

int64_t problems(const char *kind)
{
    int64_t count = 0;
    const rt_timing_problem *problem;
    for (int i = 0; (problem = rt_timing_snapshot_problem(seen, i)); i++)
        if (!kind || strcmp(problem->kind, kind) == 0)
            count += problem->count;
    return count;
}

const rt_timing_node_stats *path(const char *names)
{
    const rt_timing_node_stats *node;
    for (int i = 0, parent = -1; (node = rt_timing_snapshot_node(seen, i)); i++) {
        const char *name =
            node->timer < 0 ? "?" : rt_timing_snapshot_timer(seen, node->timer)->name;
        size_t length = strcspn(names, "/");
        if (node->parent != parent || strlen(name) != length || strncmp(name, names, length) != 0)
            continue;
        if (!names[length])
            return node;
        names += length + 1;
        parent = i;
    }
    return NULL;
}

const char *printed(const char *format)
{
    static char *text;
    size_t size;
    free(text);
    FILE *file = open_memstream(&text, &size);
    if (format)
        ck_assert_int_eq(rt_timing_report(file, format), 0);
    else
        rt_timing_print_time_stats(file);
    fclose(file);
    return text;
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, argument) != 0)
        ck_abort_msg("no thread");
    return thread;
}

void on_thread(void *(*run)(void *), void *argument)
{
    pthread_join(start_thread(run, argument), NULL);
}

void in_child(void (*run)(void))
{
    pid_t child = fork();
    if (child == 0) {
        run();
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

int numbered_timer(const char *prefix, int number)
{
    char name[64];
    snprintf(name, sizeof name, "%s%d", prefix, number);
    return rt_timing_timer(name);
}

unsigned draw(uint64_t *state, unsigned bound)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (unsigned)(*state >> 33) % bound;
}
