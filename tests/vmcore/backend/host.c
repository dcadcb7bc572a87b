/* Plays one scene to the back ends named by its arguments or by RT_TIMING_BACKENDS, says "done",
 * and ends when its input does. */
#define ENABLE_RT_TIMING
#include <rt-timing.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void compile(void)
{
    static const rt_timing_location where = {"compiler.c", "compile", 42};
    int outer = rt_timing_timer("compile"), hot = rt_timing_timer("hot");
    rt_timing_timer_colour(outer, 0x336699);
    rt_timing_timer_options(hot, RT_TIMING_NOT_SENT);

    int depth = rt_timing_push_at(outer, &where);
    rt_timing_textf("method %d", 7);
    rt_timing_push(hot);
    rt_timing_pop(hot);
    rt_timing_push(rt_timing_timer("parse"));
    rt_timing_gauge_set(rt_timing_gauge("heap", RT_TIMING_BYTES), -5000000000);
    rt_timing_unwind(depth);
}

/* The fiber's zone outlives the thread's zone in which it began. */
static void interleave(void)
{
    int resume = rt_timing_timer("resume"), step = rt_timing_timer("step");
    rt_timing_fiber *fiber = rt_timing_fiber_new("worker");
    rt_timing_push(resume);
    rt_timing_fiber_switch(fiber);
    rt_timing_push(step);
    rt_timing_fiber_switch(NULL);
    rt_timing_pop(resume);
    rt_timing_fiber_switch(fiber);
    rt_timing_pop(step);
    rt_timing_fiber_switch(NULL);
    rt_timing_fiber_free(fiber);
}

/* Many, so that one ends at each stage of a profiler's start. */
static int compile_in_children(void)
{
    for (int i = 0; i < 100; i++) {
        pid_t child = fork();
        if (child == 0) {
            compile();
            exit(0);
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
            return 1;
    }
    return 0;
}

static volatile sig_atomic_t fault_expected;

static void on_fault(int number)
{
    (void)number;
    if (!fault_expected || write(STDOUT_FILENO, "handled\n", 8) != 8)
        _exit(1);
}

/* Each character of the input asks for a fault, and for the signal of a closed pipe. */
static void take_signals(void)
{
    raise(SIGPIPE);
    fault_expected = 1;
    raise(SIGSEGV);
    fault_expected = 0;
}

static const char *failure(int error)
{
    if (error == ENOTSUP)
        return "left out";
    return error == EINVAL ? "unknown" : strerror(error);
}

int main(int argc, char **argv)
{
    int harsh = getenv("FORK_AND_PROBE_AT_EXIT") != NULL;
    if (harsh)
        atexit(compile);
    signal(SIGSEGV, on_fault);
    signal(SIGPIPE, SIG_IGN);
    for (int i = 1; i < argc; i++) {
        if (rt_timing_attach_builtin(argv[i]) != 0)
            printf("%s: %s\n", argv[i], failure(errno));
    }
    compile();
    interleave();
    puts("done");
    fflush(stdout);
    while (getchar() != EOF)
        take_signals();
    return harsh ? compile_in_children() : 0;
}
