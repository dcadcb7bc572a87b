/* A crash handler asks where the crash happened. */
#include <rt-timing.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void on_crash(int number)
{
    const char *name = rt_timing_innermost();
    _exit(write(STDOUT_FILENO, name, strlen(name)) < 0 ? 1 : number);
}

int main(void)
{
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_crash}, NULL);
    rt_timing_push(RT_TIMING_JIT_CODEGEN);
    if (getenv("RT_TIMING_STRICT"))
        rt_timing_stop(RT_TIMING_1);
    rt_timing_push(RT_TIMING_GC_MARK);
    abort();
}
