/* The calls of the C library that the adapter stands in for. It is preloaded into every program of
 * the run, and in one that is not Node they only pass each call on. */
#include "tracing.h"

#include <rt-timing.h>

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static int (*next_raise)(int), (*next_kill)(pid_t, int);
static int (*next_create)(pthread_t *, const pthread_attr_t *, thread_body *, void *);
static int (*next_gettime)(clockid_t, struct timespec *);
static pid_t (*next_getpid)(void);
static long (*next_syscall)(long, ...);
static void (*next_abort)(void);

/* Ahead of their use, which may be in a signal handler. Another constructor may come first. */
__attribute__((constructor)) static void find_next_calls(void)
{
    if (next_abort)
        return;
    next_raise = dlsym(RTLD_NEXT, "raise");
    next_kill = dlsym(RTLD_NEXT, "kill");
    next_create = dlsym(RTLD_NEXT, "pthread_create");
    next_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    next_getpid = dlsym(RTLD_NEXT, "getpid");
    next_syscall = dlsym(RTLD_NEXT, "syscall");
    next_abort = dlsym(RTLD_NEXT, "abort");
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, thread_body *body,
                            void *argument)
{
    find_next_calls();
    tracing_see_thread(&body, &argument);
    return next_create(thread, attributes, body, argument);
}

/* These three spare V8 its four system calls for each span. An allocator may call them as it
 * starts, when dlsym is not safe. */
EXPORTED int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_THREAD_CPUTIME_ID || !tracing_is_clock_reader(__builtin_return_address(0)))
        return next_gettime ? next_gettime(clock, now)
                            : (int)syscall(SYS_clock_gettime, clock, now);
    struct spans *spans = threads_spans_if_any();
    int64_t now_ns = spans ? spans_now(spans) : rt_timing_now();
    *now = (struct timespec){now_ns / 1000000000, now_ns % 1000000000};
    return 0;
}

EXPORTED pid_t getpid(void)
{
    pid_t known = tracing_id_for_event(ID_OF_PROCESS);
    return known ? known : next_getpid ? next_getpid() : (pid_t)syscall(SYS_getpid);
}

#ifdef __x86_64__
static long call_kernel(long number, const long *arguments)
{
    enum { MOST_ERRNO = 4095 };
    register long r10 __asm__("r10") = arguments[3];
    register long r8 __asm__("r8") = arguments[4];
    register long r9 __asm__("r9") = arguments[5];
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(r10), "r"(r8),
                       "r"(r9)
                     : "rcx", "r11", "memory");
    if (number >= 0 || number < -MOST_ERRNO)
        return number;
    errno = (int)-number;
    return -1;
}

/* Like the C library's, it takes six arguments, however many were given. */
EXPORTED long syscall(long number, ...)
{
    pid_t known = number == SYS_gettid ? tracing_id_for_event(ID_OF_THREAD) : 0;
    if (known)
        return known;
    long given[6];
    va_list list;
    va_start(list, number);
    for (size_t i = 0; i < sizeof given / sizeof *given; i++)
        given[i] = va_arg(list, long);
    va_end(list);
    if (!next_syscall)
        return call_kernel(number, given);
    return next_syscall(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}
#endif

static void flush_if_fatal(int number)
{
    struct sigaction action;
    bool ends_by_default = number == SIGINT || number == SIGTERM || number == SIGHUP ||
                           number == SIGQUIT || number == SIGKILL;
    if (ends_by_default && tracing_is_on() && sigaction(number, NULL, &action) == 0 &&
        action.sa_handler == SIG_DFL)
        tracing_flush();
}

/* Node's own handler for SIGINT and SIGTERM ends with this call. */
EXPORTED int raise(int number)
{
    find_next_calls();
    flush_if_fatal(number);
    return next_raise(number);
}

/* A program that has handled a signal often ends by sending it to itself. */
EXPORTED int kill(pid_t process, int number)
{
    find_next_calls();
    if (tracing_is_on() && process == getpid())
        flush_if_fatal(number);
    return next_kill(process, number);
}

/* As when the heap is full. */
EXPORTED void abort(void)
{
    find_next_calls();
    if (tracing_is_on())
        tracing_flush();
    next_abort();
    __builtin_unreachable();
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
