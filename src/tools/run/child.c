#include "run/child.h"

#include "base/setting.h"
#include "report/number.h"
#include "support.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int stop_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};

static sigset_t held, first_mask;
static int report_signal, interruption;

static void hold_unless_ignored(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset(&held, number);
}

void signals_hold(void)
{
    sigemptyset(&held);
    for (int i = 0; i < COUNT_OF(stop_signals); i++)
        hold_unless_ignored(stop_signals[i]);
    const char *setting = getenv("RT_TIMING_SIGNAL");
    report_signal = setting ? rtt_parse_signal(setting) : -1;
    if (report_signal > 0)
        sigaddset(&held, report_signal);

    /* If it were ignored, as a parent may leave it, the program's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&held, SIGCHLD);
    sigprocmask(SIG_BLOCK, &held, &first_mask);
}

int signals_interruption(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (int i = 0; i < COUNT_OF(stop_signals) && !interruption; i++)
        if (stop_signals[i] != report_signal && sigismember(&pending, stop_signals[i]))
            interruption = stop_signals[i];
    return interruption;
}

void signals_die_of(int number)
{
    raise(number);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

bool child_start(struct child *child, char *const *arguments, const int streams[3],
                 char *const *environment)
{
    *child = (struct child){0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        if (streams[i] != i)
            posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &first_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error =
        posix_spawnp(&child->id, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (!error)
        return true;
    child->status = error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    return fail("cannot run %s: %s", arguments[0], strerror(error));
}

int64_t cpu_time_of(const struct rusage *usage)
{
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * RTT_SECOND +
           (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * RTT_USEC;
}

static bool reap(struct child *child)
{
    int status;
    struct rusage usage;
    if (wait4(child->id, &status, WNOHANG, &usage) != child->id)
        return false;
    child->cpu_ns = cpu_time_of(&usage);
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->status = child->signal ? STATUS_SIGNAL_BASE + child->signal : WEXITSTATUS(status);
    return true;
}

static void pass_on(const struct child *child, const siginfo_t *signal_info)
{
    int number = signal_info->si_signo;
    if (number == SIGCHLD)
        return;
    if (number != report_signal)
        interruption = number;
    /* A key such as Ctrl-C has reached the program already. */
    bool is_from_keyboard = signal_info->si_code == SI_KERNEL && number != SIGHUP;
    if (!is_from_keyboard)
        kill(child->id, number);
}

bool child_wait(struct child *child, int64_t timeout_ns)
{
    int64_t deadline = now_ns() + timeout_ns;
    while (!reap(child)) {
        int64_t left = deadline - now_ns();
        if (timeout_ns && left <= 0)
            return false;
        siginfo_t signal_info;
        struct timespec timeout = {left / RTT_SECOND, left % RTT_SECOND};
        if (sigtimedwait(&held, &signal_info, timeout_ns ? &timeout : NULL) > 0)
            pass_on(child, &signal_info);
    }
    return true;
}
