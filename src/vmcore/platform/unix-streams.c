/* The shield, and writing to a descriptor that is open: all that warnings and printed
 * reports need. */
#include "platform/unix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* ---- The shield ---- */

static sigset_t streams_hosts_mask(const struct rtt_shield *shield)
{
    sigset_t mask;
    memcpy(&mask, &shield->mask, sizeof mask);
    return mask;
}

void rtt_raise_shield(struct rtt_shield *shield)
{
    shield->saved_errno = errno;
    rtt_defer_signals(&shield->mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &shield->cancel_state);
    sigset_t mask = streams_hosts_mask(shield), pending;
    sigemptyset(&pending);
    if (sigismember(&mask, SIGPIPE) || sigismember(&mask, SIGXFSZ))
        sigpending(&pending);
    shield->had_pipe_signal = sigismember(&pending, SIGPIPE);
    shield->had_size_signal = sigismember(&pending, SIGXFSZ);
}

void rtt_lower_shield(const struct rtt_shield *shield)
{
    int state;
    pthread_setcancelstate(shield->cancel_state, &state);
    errno = shield->saved_errno;
    rtt_restore_signals(&shield->mask);
}

static void streams_take_signal(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
#if _POSIX_REALTIME_SIGNALS > 0
    sigtimedwait(&only, NULL, &(struct timespec){0});
#else
    sigset_t pending;
    if (sigpending(&pending) == 0 && sigismember(&pending, number))
        sigwait(&only, &number);
#endif
}

void rtt_absorb_signal(const struct rtt_shield *shield, int error)
{
    if (error == EPIPE && !shield->had_pipe_signal)
        streams_take_signal(SIGPIPE);
    if (error == EFBIG && !shield->had_size_signal)
        streams_take_signal(SIGXFSZ);
}

bool rtt_shield_holds_signal(const struct rtt_shield *shield)
{
    sigset_t mask = streams_hosts_mask(shield), pending;
    sigemptyset(&pending);
    sigpending(&pending);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&pending, number) == 1 && !sigismember(&mask, number))
            return true;
    return false;
}

/* Lets in all that the host would, but for the signals that a write raises. */
static void streams_admit_signals(const struct rtt_shield *shield, sigset_t *before)
{
    if (!shield)
        return;
    sigset_t mask = streams_hosts_mask(shield);
    sigaddset(&mask, SIGPIPE);
    sigaddset(&mask, SIGXFSZ);
    pthread_sigmask(SIG_SETMASK, &mask, before);
}

static void streams_shut_signals_out(const struct rtt_shield *shield, const sigset_t *before)
{
    if (shield)
        pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* ---- Files ---- */

static struct rtt_file_state streams_state_of(const struct stat *status)
{
    mode_t mode = status->st_mode;
    return (struct rtt_file_state){
        .kind = S_ISREG(mode)    ? RTT_REGULAR
                : S_ISFIFO(mode) ? RTT_PIPE
                : S_ISSOCK(mode) ? RTT_SOCKET
                                 : RTT_DEVICE,
        .permissions = mode & 0777,
        .device = status->st_dev,
        .inode = status->st_ino,
        .size = status->st_size,
        .changed_ns = (int64_t)((uint64_t)status->st_mtim.tv_sec * RTT_NS_PER_SECOND +
                                (uint64_t)status->st_mtim.tv_nsec),
    };
}

struct rtt_file_state rtt_examine_path(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? streams_state_of(&status) : (struct rtt_file_state){0};
}

struct rtt_file_state rtt_examine(int descriptor)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return (struct rtt_file_state){0};
    struct rtt_file_state state = streams_state_of(&status);
    if (state.kind == RTT_DEVICE && isatty(descriptor))
        state.kind = RTT_TERMINAL;
    return state;
}

/* ---- Writing ---- */

bool rtt_await_room(int descriptor, int wait_ms)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, wait_ms) != 0;
}

/* How much surely fits once poll has found room. A terminal writes the end of a line separately. */
static size_t streams_sure_length(enum rtt_file_kind kind, const char *bytes, size_t length)
{
    size_t most = kind == RTT_TERMINAL ? 128 : PIPE_BUF;
    if (length > most)
        length = most;
    const char *end = kind == RTT_TERMINAL ? memchr(bytes, '\n', length) : NULL;
    return !end ? length : end == bytes ? 1 : (size_t)(end - bytes);
}

#ifdef F_SETNOSIGPIPE
/* macOS sends SIGPIPE to any thread, so blocking it in this one is not enough. */
static long streams_write(int descriptor, const char *bytes, size_t length)
{
    int was_quiet = fcntl(descriptor, F_GETNOSIGPIPE);
    fcntl(descriptor, F_SETNOSIGPIPE, 1);
    long written = write(descriptor, bytes, length);
    int error = errno;
    fcntl(descriptor, F_SETNOSIGPIPE, was_quiet > 0);
    errno = error;
    return written;
}
#else
#define streams_write write
#endif

/* Nothing here sets O_NONBLOCK, which would reach all who share the stream. */
long rtt_write_some(int descriptor, enum rtt_file_kind kind, const char *bytes, size_t length,
                    int wait_ms, const struct rtt_shield *shield)
{
    if (kind >= RTT_PIPE && !rtt_await_room(descriptor, wait_ms))
        return 0;
    long written = kind >= RTT_PIPE ? rtt_write_at_once(descriptor, bytes, length)
                                    : write(descriptor, bytes, length);
    int error = errno;
    if (written < 0 && kind >= RTT_PIPE && error == ENOTSUP) {
        sigset_t before;
        streams_admit_signals(shield, &before);
        written = streams_write(descriptor, bytes, streams_sure_length(kind, bytes, length));
        error = errno;
        streams_shut_signals_out(shield, &before);
    }
    if (written < 0 && error == EAGAIN)
        rtt_await_room(descriptor, wait_ms);
    return written >= 0 ? written : error == EAGAIN || error == EINTR ? 0 : -error;
}

/* ---- Stdio ---- */

int rtt_file_descriptor(FILE *file)
{
    return fileno(file);
}

bool rtt_try_lock_stdio(FILE *file)
{
    return ftrylockfile(file) == 0;
}

void rtt_unlock_stdio(FILE *file)
{
    funlockfile(file);
}

int rtt_flush_stdio(FILE *file, const struct rtt_shield *shield)
{
    sigset_t before;
    streams_admit_signals(shield, &before);
    errno = 0;
    int error = fflush(file) == 0 ? 0 : errno ? errno : EIO;
    streams_shut_signals_out(shield, &before);
    return error;
}

const char *rtt_error_text(int error)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 32)
    const char *text = strerrordesc_np(error);
    return text ? text : "Unknown error";
#else
    return strerror(error);
#endif
}

/* ---- The names of signals ---- */

const struct rtt_signal_name rtt_signal_names[] = {
    {"usr1", SIGUSR1},
    {"usr2", SIGUSR2},
    {"hup", SIGHUP},
    {"quit", SIGQUIT},
    {"alrm", SIGALRM},
    {"prof", SIGPROF},
    {"urg", SIGURG},
    {"io", SIGIO},
    {"vtalrm", SIGVTALRM},
    {"winch", SIGWINCH},
#ifdef SIGPWR
    {"pwr", SIGPWR},
#endif
    {"", 0},
};

void rtt_realtime_signals(int *first, int *last)
{
#ifdef SIGRTMIN
    *first = SIGRTMIN;
    *last = SIGRTMAX;
#else
    *first = 1;
    *last = 0;
#endif
}
