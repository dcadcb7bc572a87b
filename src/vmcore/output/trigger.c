#include "output/trigger.h"

#include "base/setting.h"
#include "base/warn.h"
#include "output/job.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TRIGGER_MILLISECOND = 1000000, TRIGGER_SECOND = 1000000000 };

/* From linux/futex.h, which a musl system may lack. */
enum { TRIGGER_FUTEX_WAIT_PRIVATE = 128, TRIGGER_FUTEX_WAKE_PRIVATE = 129 };

enum { TRIGGER_SIGNALLED = 1, TRIGGER_STOP = 2 };

static struct {
    void (*report)(void);
    int64_t interval_ns; /* or 0 */
    int signal;          /* or 0 */
    struct sigaction previous;
    pthread_t thread;
    pid_t thread_owner; /* the process that has the thread, or 0 */

    /* A futex: it needs no descriptor, a handler may wake it, and its timeout is monotonic. */
    atomic_int requests;
} trigger;

static void trigger_request(int request)
{
    atomic_fetch_or(&trigger.requests, request);
    syscall(SYS_futex, &trigger.requests, TRIGGER_FUTEX_WAKE_PRIVATE, 1);
}

static void trigger_on_signal(int number)
{
    (void)number;
    int saved = errno;
    trigger_request(TRIGGER_SIGNALLED);
    errno = saved;
}

static int64_t trigger_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * TRIGGER_SECOND + now.tv_nsec;
}

/* Takes the requests that have come by then, or within a second. */
static int trigger_wait_until(int64_t deadline)
{
    int64_t left = deadline - trigger_now();
    /* This system call takes two longs even where time_t is wider. */
    long timeout[2] = {left >= TRIGGER_SECOND, left >= TRIGGER_SECOND ? 0 : (long)left};
    if (left > 0)
        syscall(SYS_futex, &trigger.requests, TRIGGER_FUTEX_WAIT_PRIVATE, 0, timeout);
    return atomic_exchange(&trigger.requests, 0);
}

static int64_t trigger_next_deadline(void)
{
    return trigger.interval_ns ? trigger_now() + trigger.interval_ns : INT64_MAX;
}

static void *trigger_loop(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "rt-timing");
    int64_t deadline = trigger_next_deadline();
    for (;;) {
        int requests = trigger_wait_until(deadline);
        /* A process ends with its last thread, and this one must not keep it alive. */
        if (requests & TRIGGER_STOP || rtt_is_last_thread())
            return NULL;
        if (requests & TRIGGER_SIGNALLED || trigger_now() >= deadline) {
            trigger.report();
            deadline = trigger_next_deadline();
        }
    }
}

/* The thread blocks every signal, so that it never runs one of the host's handlers. */
static void trigger_start_thread(void)
{
    if (!trigger.interval_ns && !trigger.signal)
        return;
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    int error = pthread_create(&trigger.thread, NULL, trigger_loop, NULL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    trigger.thread_owner = error ? 0 : getpid();
    if (error)
        rtt_warn("no report before exit: cannot start a thread: %s", strerror(error));
}

static void trigger_set_interval(const char *setting)
{
    int64_t ns = rtt_parse_duration(setting);
    if (ns == 0 || ns >= TRIGGER_MILLISECOND)
        trigger.interval_ns = ns;
    else
        rtt_warn("RT_TIMING_INTERVAL=%s is ignored: give a time of 1ms or more, such as 2 (seconds)"
                 ", 0.5, 250ms or 1m",
                 setting);
}

static void trigger_set_signal(const char *setting)
{
    int number = rtt_parse_signal(setting);
    if (number < 0) {
        rtt_warn("RT_TIMING_SIGNAL=%s is ignored: give USR1, USR2, HUP, QUIT, ALRM, PROF, VTALRM, "
                 "URG, IO, PWR, WINCH or RTMIN+n",
                 setting);
        return;
    }
    sigaction(number, NULL, &trigger.previous);
    if (trigger.previous.sa_handler != SIG_DFL && trigger.previous.sa_handler != SIG_IGN) {
        rtt_warn("RT_TIMING_SIGNAL=%s is ignored: the program handles that signal itself", setting);
        return;
    }
    struct sigaction action = {.sa_handler = trigger_on_signal,
                               .sa_flags = SA_RESTART | SA_ONSTACK};
    if (sigaction(number, &action, NULL) == 0)
        trigger.signal = number;
}

bool rtt_trigger_is_wanted(void)
{
    return rtt_setting("RT_TIMING_INTERVAL") || rtt_setting("RT_TIMING_SIGNAL");
}

void rtt_trigger_start(void (*report)(void))
{
    const char *interval = rtt_setting("RT_TIMING_INTERVAL");
    const char *signal_name = rtt_setting("RT_TIMING_SIGNAL");
    trigger.report = report;
    if (interval)
        trigger_set_interval(interval);
    if (signal_name)
        trigger_set_signal(signal_name);
    trigger_start_thread();
}

void rtt_trigger_forked(void)
{
    atomic_store(&trigger.requests, 0);
    trigger_start_thread();
}

static void trigger_restore_signal(void)
{
    struct sigaction current;
    if (trigger.signal && sigaction(trigger.signal, NULL, &current) == 0 &&
        current.sa_handler == trigger_on_signal)
        sigaction(trigger.signal, &trigger.previous, NULL);
}

void rtt_trigger_finish(void)
{
    if (trigger.thread_owner == getpid() && !pthread_equal(trigger.thread, pthread_self())) {
        trigger_request(TRIGGER_STOP);
        pthread_join(trigger.thread, NULL);
    }
    trigger.report();
    trigger_restore_signal();
}
