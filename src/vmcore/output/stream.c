#include "output/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

/* How long to wait for a FIFO's reader or for another writer, and for a reader that has stalled. */
enum { STREAM_PATIENCE_MS = 1000, STREAM_STALL_MS = 10000, STREAM_RETRY_MS = 2 };

static int stream_await_room(int descriptor)
{
    struct pollfd request = {.fd = descriptor, .events = POLLOUT};
    return poll(&request, 1, STREAM_STALL_MS) == 0 ? ETIMEDOUT : 0;
}

static int stream_drain(void *target, const char *bytes, size_t length)
{
    int descriptor = *(const int *)target, error = 0;
    for (size_t done = 0; done < length && !error;) {
        ssize_t written = write(descriptor, bytes + done, length - done);
        if (written >= 0)
            done += written;
        else if (errno == EAGAIN)
            error = stream_await_room(descriptor);
        else if (errno != EINTR)
            error = errno;
    }
    return error;
}

/* Takes back the signal that a failed write raised, unless the host had one waiting already. */
static void stream_discard_signal(int number, const sigset_t *pending_before)
{
    if (sigismember(pending_before, number))
        return;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigtimedwait(&only, NULL, &(struct timespec){0});
}

int rtt_stream_write(int descriptor, const struct rtt_content *content)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    sigset_t fatal, mask, pending;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &mask);
    sigpending(&pending);

    struct rtt_sink out = {.drain = stream_drain, .target = &descriptor};
    content->write(&out, content->data);
    int error = rtt_sink_flush(&out);

    if (error == EPIPE || error == EFBIG)
        stream_discard_signal(error == EPIPE ? SIGPIPE : SIGXFSZ, &pending);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    return error;
}

/* Sleeps a little, or returns false once patience has run out. */
static bool stream_retry(int *waited_ms)
{
    *waited_ms += STREAM_RETRY_MS;
    if (*waited_ms > STREAM_PATIENCE_MS)
        return false;
    poll(NULL, 0, STREAM_RETRY_MS);
    return true;
}

/* A record lock, since processes that inherited one descriptor would all hold the same flock. */
static bool stream_lock(int descriptor, short type)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};
    return fcntl(descriptor, F_SETLK, &whole) == 0;
}

int rtt_stream_write_shared(int descriptor, const struct rtt_content *content)
{
    /* What the host has printed so far comes first. */
    if (descriptor == STDOUT_FILENO && ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
    int waited_ms = 0;
    while (!stream_lock(descriptor, F_WRLCK) && (errno == EAGAIN || errno == EACCES) &&
           stream_retry(&waited_ms))
        continue;
    int error = rtt_stream_write(descriptor, content);
    stream_lock(descriptor, F_UNLCK);
    return error;
}

int rtt_stream_write_special(const char *path, const struct rtt_content *content)
{
    int descriptor, waited_ms = 0;
    while ((descriptor = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0) {
        if (errno != ENXIO)
            return errno;
        if (!stream_retry(&waited_ms))
            return ENXIO;
    }
    int error = rtt_stream_write_shared(descriptor, content);
    close(descriptor);
    return error;
}
