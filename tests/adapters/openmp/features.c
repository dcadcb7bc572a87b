/* Uses the clauses that an adapter could break, and prints what they computed. */
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

#ifndef KEEP
#define KEEP __attribute__((noinline))
#endif

static KEEP int fibonacci(int n)
{
    if (n < 2)
        return n;
    int a, b;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static KEEP unsigned dependences(void)
{
    unsigned hash = 1;
    for (unsigned i = 0; i < 200; i++) {
#pragma omp task depend(inout : hash) shared(hash)
        hash = hash * 31 + i;
    }
#pragma omp taskwait depend(in : hash)
    return hash;
}

/* Each task must see the data as it was when the task was made, and at its proper alignment. */
static KEEP long copies(void)
{
    _Alignas(64) long aligned[300] = {0};
    long sum = 0;
    for (int i = 0; i < 50; i++) {
        aligned[299] = i;
#pragma omp task firstprivate(aligned) shared(sum)
        {
            volatile uintptr_t address = (uintptr_t)aligned;
#pragma omp atomic
            sum += aligned[299] + (long)(address % 64) * 100000;
        }
    }
#pragma omp taskwait
    return sum;
}

static KEEP int undeferred(void)
{
    int done = 0;
    for (int i = 0; i < 30; i++) {
#pragma omp task if (0) shared(done)
        done += done == i;
    }
    return done;
}

static KEEP int included(int depth)
{
    int below = 0;
    if (depth > 0) {
#pragma omp task final(1) shared(below)
        below = omp_in_final() + included(depth - 1);
#pragma omp taskwait
    }
    return below;
}

static KEEP int priorities(void)
{
    int sum = 0;
    for (int i = 0; i < 12; i++) {
#pragma omp task priority(i % 3 * 4) shared(sum)
#pragma omp atomic
        sum += i;
    }
#pragma omp taskwait
    return sum;
}

static KEEP int untied(void)
{
    int steps = 0;
    for (int i = 0; i < 500; i++) {
#pragma omp task untied shared(steps)
        {
#pragma omp atomic
            steps++;
#pragma omp taskyield
#pragma omp atomic
            steps++;
        }
    }
#pragma omp taskwait
    return steps;
}

static KEEP int detached(void)
{
    int value = 0;
    omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : value) shared(value)
    {
        value = 42;
        omp_fulfill_event(event);
    }
#pragma omp taskwait
    return value;
}

static KEEP long reducing_loop(void)
{
    long sum = 0;
#pragma omp taskloop num_tasks(8) reduction(+ : sum)
    for (long i = 0; i < 1000; i++)
        sum += i;
    return sum;
}

/* libomp splits so many chunks with tasks of its own, and libgomp runs them one by one. */
static KEEP unsigned long long long_loop(unsigned long long start)
{
    unsigned long long last = 0;
#pragma omp taskloop grainsize(1) lastprivate(last)
    for (unsigned long long i = start; i < start + 3000; i++)
        last = i;
    return last - start;
}

static KEEP void tasks(void)
{
    volatile unsigned long long high = 1ULL << 63;
    printf("fibonacci %d\n", fibonacci(15));
    printf("dependences %u\n", dependences());
    printf("copies %ld\n", copies());
    printf("undeferred %d\n", undeferred());
    printf("included %d\n", included(5));
    printf("priorities %d\n", priorities());
    printf("untied %d\n", untied());
    if (omp_get_num_threads() > 1) /* libomp 14 aborts on a detached task in a team of one */
        printf("detached %d\n", detached());
    printf("reducing_loop %ld\n", reducing_loop());
    printf("long_loop %llu\n", long_loop(high));
}

static KEEP int nested(void)
{
    int levels = 0;
#pragma omp parallel num_threads(2) shared(levels)
#pragma omp parallel num_threads(3) shared(levels)
#pragma omp atomic
    levels += omp_get_level() * omp_get_num_threads();
    return levels;
}

static KEEP int combined_loop(void)
{
    int squares[100];
#pragma omp parallel for schedule(dynamic, 3) num_threads(3)
    for (int i = 0; i < 100; i++)
        squares[i] = i * i;
    return squares[7] + squares[99];
}

static KEEP int sections(void)
{
    int a = 0, b = 0;
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        a = 1;
#pragma omp section
        b = 2;
    }
    return a + b;
}

static KEEP int task_reduction(void)
{
    int sum = 0;
#pragma omp parallel num_threads(2) reduction(task, + : sum)
    {
#pragma omp task in_reduction(+ : sum)
        sum += 5;
    }
    return sum;
}

static KEEP int broadcast(void)
{
    int sum = 0;
#pragma omp parallel num_threads(3) shared(sum)
    {
        int value = 0;
#pragma omp single copyprivate(value)
        value = 7;
#pragma omp atomic
        sum += value;
    }
    return sum;
}

static KEEP int cancelled(void)
{
    int passed = 0;
#pragma omp parallel num_threads(3) shared(passed)
    {
#pragma omp cancel parallel if (omp_get_thread_num() == 0)
#pragma omp barrier
#pragma omp atomic
        passed++;
    }
    return passed;
}

/* Each priority is a construct of its own, so the tasks after these go in envelopes on libgomp. */
static KEEP void crowd(void)
{
    static volatile int last;
    for (int i = 0; i < 300; i++) {
#pragma omp task priority(i)
        last = i;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        crowd();
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(3)
#pragma omp single
    tasks();
    printf("nested %d\n", nested());
    printf("combined_loop %d\n", combined_loop());
    printf("sections %d\n", sections());
    printf("task_reduction %d\n", task_reduction());
    printf("broadcast %d\n", broadcast());
    printf("cancelled %d\n", cancelled());
    return 3;
}
