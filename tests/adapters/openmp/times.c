/* Works for known times in known places, and prints what the kernel's clocks saw of each. */
#include "work.h"

static KEEP void child(void)
{
#pragma omp task
    work("child", 60);
}

static KEEP void parent(void)
{
#pragma omp task
    {
        work("parent", 20);
        child();
#pragma omp taskwait
        work("parent", 10);
    }
}

static KEEP void wanderer(void)
{
#pragma omp task untied
    {
        work("wanderer", 15);
        child();
#pragma omp taskwait
        work("wanderer", 15);
    }
}

/* The second thread is kept from the tasks, so the first runs each child inside its parent. */
static KEEP void suspension(void)
{
    static _Atomic int finished;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        parent();
        wanderer();
#pragma omp taskwait
        finished = 1;
    } else {
        while (!finished)
            nanosleep(&(struct timespec){.tv_nsec = 5 * MS}, NULL);
    }
}

/* The threads do the same in all, but in turn. */
static KEEP void seesaw(void)
{
#pragma omp parallel num_threads(2)
    for (int phase = 0; phase < 4; phase++) {
        if (omp_get_thread_num() == phase % 2)
            work("seesaw", 20);
#pragma omp barrier
    }
}

static KEEP void balanced(int64_t ms)
{
#pragma omp parallel num_threads(2)
    work("balanced", ms);
}

static KEEP void lopsided(int64_t ms)
{
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() == 1)
        work("lopsided", ms);
}

/* The workers are idle between regions, which is no time at a barrier. */
static KEEP void with_pauses(void)
{
    for (int round = 0; round < 2; round++) {
        int64_t start = read_clock(CLOCK_MONOTONIC);
        lopsided(30);
        printf("elapsed %lld\n", (long long)(read_clock(CLOCK_MONOTONIC) - start));
        nanosleep(&(struct timespec){.tv_nsec = 200 * MS}, NULL);
    }
}

static void sleep_ms(int ms)
{
    nanosleep(&(struct timespec){.tv_nsec = ms * MS}, NULL);
}

/* The second thread is kept from the tasks, which sleep: wall time that is no waiting of ours. */
static KEEP void busy_waits(void)
{
    static _Atomic int finished;
    int64_t start = read_clock(CLOCK_MONOTONIC);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        for (int i = 0; i < 20; i++) {
#pragma omp task
            sleep_ms(5);
        }
#pragma omp taskwait
#pragma omp taskgroup
        for (int i = 0; i < 20; i++) {
#pragma omp task
            sleep_ms(5);
        }
        finished = 1;
    } else {
        while (!finished)
            sleep_ms(5);
    }
    printf("elapsed %lld\n", (long long)(read_clock(CLOCK_MONOTONIC) - start));
}

/* Both threads run tasks all through both barriers. */
static KEEP void busy_barriers(void)
{
    int64_t start = read_clock(CLOCK_MONOTONIC);
#pragma omp parallel num_threads(2)
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 30; i++) {
#pragma omp task
            sleep_ms(3);
        }
        if (round == 0) {
#pragma omp barrier
        }
    }
    printf("elapsed %lld\n", (long long)(read_clock(CLOCK_MONOTONIC) - start));
}

static KEEP void one_team(void)
{
#pragma omp teams num_teams(1)
    work("one_team", 40);
}

static KEEP void two_teams(void)
{
#pragma omp teams num_teams(2) thread_limit(1)
    {
        work("two_teams", 20);
#pragma omp parallel
        work("in_teams", 10);
    }
}

static KEEP void offload(void)
{
#pragma omp target nowait
    work("offload", 30);
#pragma omp taskwait
}

static KEEP void offload_now(void)
{
#pragma omp target
    work("offload_now", 20);
}

static _Atomic int holds;

/* The first thread has the turn until the second has asked for it, and a while longer. */
static void hold(void)
{
    if (omp_get_thread_num() != 0)
        return;
    holds++;
    while (holds % 2)
        sleep_ms(1);
    sleep_ms(60);
}

static void line_up(void)
{
    if (omp_get_thread_num() == 0)
        return;
    while (holds % 2 == 0)
        sleep_ms(1);
    holds++;
}

static KEEP void turns(void)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    {
        line_up();
#pragma omp critical
        hold();
#pragma omp barrier
        line_up();
        omp_set_lock(&lock);
        hold();
        omp_unset_lock(&lock);
#pragma omp barrier
#pragma omp for ordered schedule(static, 1)
        for (int i = 0; i < 2; i++) {
            line_up();
#pragma omp ordered
            hold();
        }
    }
}

static KEEP void wavefront(void)
{
    static int paths[9][9] = {[0][1] = 1};
#pragma omp parallel for ordered(2) num_threads(2)
    for (int i = 1; i < 9; i++) {
        for (int j = 1; j < 9; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            paths[i][j] = paths[i - 1][j] + paths[i][j - 1];
#pragma omp ordered depend(source)
        }
    }
    printf("paths %d\n", paths[8][8]);
}

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {{"pauses", with_pauses}, {"waits", busy_waits}, {"barriers", busy_barriers},
             {"teams", one_team},     {"teams", two_teams},  {"target", offload},
             {"target", offload_now}, {"turns", turns},      {"wavefront", wavefront}};

int main(int argc, char **argv)
{
    if (argc > 1) {
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            if (strcmp(argv[1], cases[i].name) == 0)
                cases[i].run();
        }
        return 0;
    }
    suspension();
    seesaw();
    balanced(40);
    return 0;
}
