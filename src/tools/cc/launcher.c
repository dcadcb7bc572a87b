/* The build comes first: where the launcher cannot do its work, it becomes the compiler. */
#include "cc/cc.h"

#include "cc/diagnostics.h"
#include "emit.h"
#include "output/file.h"
#include "run/child.h"
#include "run/scratch.h"
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct launch {
    sigset_t first_mask;
    int signals; /* a signalfd */
    struct diagnostics diagnostics;
    pid_t compiler;
};

static _Noreturn void become(char **argv)
{
    execvp(argv[0], argv);
    int error = errno;
    notice("cannot run %s: %s", argv[0], strerror(error));
    fflush(stderr);
    _exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

/* A signal that stops the build is the compiler's to obey, and the launcher then tidies up. */
static bool hold_signals(struct launch *launch)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    sigset_t held;
    sigemptyset(&held);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&held, numbers[i]);
    signal(SIGCHLD, SIG_DFL);
    launch->signals = signalfd(-1, &held, SFD_CLOEXEC);
    return launch->signals >= 0 && sigprocmask(SIG_BLOCK, &held, &launch->first_mask) == 0;
}

static bool start(struct launch *launch, const struct request *request)
{
    launch->compiler = fork();
    if (launch->compiler != 0)
        return launch->compiler > 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (launch->diagnostics.theirs >= 0)
        dup2(launch->diagnostics.theirs, STDERR_FILENO);
    sigprocmask(SIG_SETMASK, &launch->first_mask, NULL);
    request_set_environment(request);
    become(request->argv);
}

/* Returns the status as `wait` gives it. */
static int finish(struct launch *launch, int64_t *cpu_ns)
{
    struct pollfd waits[] = {{launch->signals, POLLIN, 0}, {launch->diagnostics.ours, POLLIN, 0}};
    for (;;) {
        struct signalfd_siginfo info;
        struct rusage usage;
        int status;
        if (poll(waits, COUNT_OF(waits), -1) > 0 && waits[1].revents)
            diagnostics_read(&launch->diagnostics);
        if (!waits[0].revents || read(launch->signals, &info, sizeof info) != sizeof info)
            continue;
        /* A key such as Ctrl-C has reached the compiler already. */
        if (info.ssi_signo != SIGCHLD && info.ssi_code != SI_KERNEL)
            kill(launch->compiler, (int)info.ssi_signo);
        if (wait4(launch->compiler, &status, WNOHANG, &usage) == launch->compiler) {
            *cpu_ns = cpu_time_of(&usage);
            return status;
        }
    }
}

/* If one is closed, a file of ours would take its place. */
static bool has_standard_streams(void)
{
    return fcntl(STDIN_FILENO, F_GETFD) >= 0 && fcntl(STDOUT_FILENO, F_GETFD) >= 0 &&
           fcntl(STDERR_FILENO, F_GETFD) >= 0;
}

/* False if the compiler was not started. Its record is then left unfinished, and so is counted. */
static bool run_and_record(struct invocation *invocation, const char *record, int *status)
{
    struct launch launch = {.diagnostics = {.ours = -1, .theirs = -1}};
    struct request request;
    if (!has_standard_streams() || !hold_signals(&launch))
        return false;
    request_begin(&request, invocation, record);
    int64_t start_ns = now_ns();
    bool ok = (!request.on_stderr || diagnostics_open(&launch.diagnostics, record,
                                                      request.on_stderr == COPY_GCC_REPORT)) &&
              start(&launch, &request);
    if (ok) {
        *status = finish(&launch, &invocation->record.head.cpu_ns);
        invocation->record.head.wall_ns = now_ns() - start_ns;
    }
    diagnostics_close(&launch.diagnostics);
    request_end(&request, ok && *status == 0);
    if (ok)
        record_write(record, &invocation->record);
    else
        sigprocmask(SIG_SETMASK, &launch.first_mask, NULL);
    return ok;
}

static char *new_record(const char *records)
{
    char *path = new_text("%s/XXXXXX", records);
    mkdir(records, S_IRWXU);
    if (mkdtemp(path))
        return path;
    free(path);
    return NULL;
}

static void write_own_report(const char *scratch, const char *pattern)
{
    char path[RTT_PATH_SIZE];
    struct report_sum sum = {0};
    int error = rtt_path_expand(path, "", pattern);
    if (error) {
        notice("RT_TIMING_OUTPUT: %s", strerror(error));
    } else if (build_collect(scratch, &sum) && sum.count > 0) {
        const struct rtt_format *format = rtt_format_named(getenv("RT_TIMING_FORMAT"));
        emit_report(path, stderr,
                    &(struct rendering){.report = &sum.report,
                                        .format = format ? format : rtt_format_of_path(path)});
    }
    fflush(stderr);
    stored_free(&sum.report);
}

static int end_signal;

/* The last thing at exit. The compiler has left its own core, if any. */
static void end_as_compiler_did(void)
{
    if (!end_signal)
        return;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, end_signal);
    prctl(PR_SET_DUMPABLE, 0);
    signal(end_signal, SIG_DFL);
    raise(end_signal);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

int command_cc(char **argv)
{
    if (!argv[0]) {
        notice("cc needs a compiler and its arguments, as in: rt-timing cc gcc -c main.c");
        return STATUS_TROUBLE;
    }
    const char *records = getenv(RECORDS_VARIABLE), *pattern = getenv("RT_TIMING_OUTPUT");
    bool is_wanted = records ? *records : pattern && *pattern && has_standard_streams();
    if (!is_wanted)
        become(argv);
    struct invocation invocation;
    invocation_parse(&invocation, argv);
    if ((invocation.traits & ONLY_INFORMS) || !(invocation.traits & HAS_INPUT))
        become(argv);

    atexit(end_as_compiler_did);
    const char *scratch = records ? NULL : scratch_create();
    if (scratch) {
        build_begin(scratch);
        records = getenv(RECORDS_VARIABLE);
    }
    char *record = records ? new_record(records) : NULL;
    int status;
    if (!record || !run_and_record(&invocation, record, &status))
        become(argv);
    if (scratch)
        write_own_report(scratch, pattern);
    free(record);
    record_free(&invocation.record);
    end_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return end_signal ? STATUS_SIGNAL_BASE + end_signal : WEXITSTATUS(status);
}
