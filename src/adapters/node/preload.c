/* The calls of the C library that the adapter stands in for. It is preloaded into every program of
 * the run, and in one that is not Node they only pass each call on. */
#include "tracing.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static int (*next_raise)(int), (*next_kill)(pid_t, int);
static int (*next_create)(pthread_t *, const pthread_attr_t *, thread_body *, void *);
static void (*next_abort)(void);

/* Ahead of their use, which may be in a signal handler. Another constructor may come first. */
__attribute__((constructor)) static void find_next_calls(void)
{
    if (next_abort)
        return;
    next_raise = dlsym(RTLD_NEXT, "raise");
    next_kill = dlsym(RTLD_NEXT, "kill");
    next_create = dlsym(RTLD_NEXT, "pthread_create");
    next_abort = dlsym(RTLD_NEXT, "abort");
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

/* The options are never in the environment. So a script that sets NODE_OPTIONS cannot lose them,
 * and a Worker that is given a copy of process.env does not refuse them. */
EXPORTED char *getenv(const char *name)
{
    char *value = secure_getenv(name);
    tracing_watch();
    return strcmp(name, "NODE_OPTIONS") == 0 ? tracing_options(value) : value;
}

/* V8's helper threads end before the trace does, and their clocks with them. */
EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, thread_body *body,
                            void *argument)
{
    find_next_calls();
    tracing_follow_thread(&body, &argument);
    return next_create(thread, attributes, body, argument);
}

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
