/* The cost of recording and of predicting a task, with few functions and with many. Functions are
 * drawn at random, so that neither the caches nor the branch predictor can learn the order. */
#include <rt-timing.h>

#include <pthread.h>
#include <stdlib.h>

enum { CALLS = 1 << 16, TRIALS = 300 };

static rt_timing_function order[CALLS];
static volatile int64_t sink;

/* Addresses as a linker lays functions out: aligned, and of many sizes. */
static void draw_order(uintptr_t address, int count)
{
    rt_timing_function *functions = calloc(count, sizeof *functions);
    if (!functions)
        exit(EXIT_FAILURE);
    for (int i = 0; i < count; i++) {
        address += 16 * (1 + lrand48() % 40);
        functions[i] = (rt_timing_function)address;
    }
    for (int i = 0; i < CALLS; i++)
        order[i] = functions[lrand48() % count];
    free(functions);
}

static void record_all(void)
{
    for (int i = 0; i < CALLS; i++)
        rt_timing_task_record(order[i], 0, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, i);
}

static void predict_all(void)
{
    int64_t sum = 0;
    for (int i = 0; i < CALLS; i++) {
        int64_t ns;
        if (!rt_timing_task_predict(order[i], 0, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, &ns))
            exit(EXIT_FAILURE);
        sum += ns;
    }
    sink = sum;
}

static void read_clock(void)
{
    for (int i = 0; i < CALLS; i++)
        sink = rt_timing_now();
}

static double kernel_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double ns_per_call(void (*calls)(void))
{
    double best = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = kernel_ns();
        calls();
        double spent = kernel_ns() - start;
        best = trial == 0 || spent < best ? spent : best;
    }
    return best / CALLS;
}

static void *submit_only(void *cost)
{
    *(double *)cost = ns_per_call(predict_all);
    return NULL;
}

static void measure(uintptr_t address, int functions)
{
    draw_order(address, functions);
    double record = ns_per_call(record_all), predict = ns_per_call(predict_all), borrowed = 0;
    pthread_t submitter;
    if (pthread_create(&submitter, NULL, submit_only, &borrowed) != 0)
        exit(EXIT_FAILURE);
    pthread_join(submitter, NULL);
    printf("| %d | %.1f | %.1f | %.1f | %.1f |\n", functions, record, predict, borrowed,
           ns_per_call(read_clock));
}

int main(void)
{
    puts("| functions | record, ns | predict, ns | predict on a thread that only submits, ns "
         "| one `rt_timing_now`, ns |\n|--:|--:|--:|--:|--:|");
    measure(0x10000000, 10);
    measure(0x20000000, 10000);
    return 0;
}
