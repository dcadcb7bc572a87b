/* Linked into a copy of rtvm for tests, in place of the calls that begin a zone. The first zone of
 * the timer DELAY_TIMER burns DELAY_NS of CPU time, by the kernel's clock, before its real work. */
#include <inttypes.h>
#include <rt-timing.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

int __real_rt_timing_scope_begin_(int index, const rt_timing_location *where, void *scope);
void __real_rt_timing_next(int index);

static int64_t kernel_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void delay_if_chosen(int index)
{
    static atomic_flag is_done = ATOMIC_FLAG_INIT;
    const char *timer = getenv("DELAY_TIMER");
    const char *length = getenv("DELAY_NS");
    if (!timer || !length || strcmp(timer, rt_timing_timer_name(index)) != 0 ||
        atomic_flag_test_and_set(&is_done))
        return;
    int64_t wanted = strtoll(length, NULL, 10);
    int64_t start = kernel_time();
    int64_t spent;
    do
        spent = kernel_time() - start;
    while (spent < wanted);
    fprintf(stderr, "delayed %" PRId64 "\n", spent);
}

int __wrap_rt_timing_scope_begin_(int index, const rt_timing_location *where, void *scope)
{
    int state = __real_rt_timing_scope_begin_(index, where, scope);
    delay_if_chosen(index);
    return state;
}

void __wrap_rt_timing_next(int index)
{
    __real_rt_timing_next(index);
    delay_if_chosen(index);
}
