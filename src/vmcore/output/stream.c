#include "output/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* How long to wait for a FIFO's reader or for another writer, and for a reader that has stalled. */
enum { STREAM_PATIENCE_MS = 1000, STREAM_STALL_MS = 10000, STREAM_RETRY_MS = 2 };

struct stream_target {
    int descriptor;
    pid_t writer;
    int error;
};

static int stream_await_room(int descriptor)
{
    struct pollfd request = {.fd = descriptor, .events = POLLOUT};
    return poll(&request, 1, STREAM_STALL_MS) == 0 ? ETIMEDOUT : 0;
}

static ssize_t stream_put(void *cookie, const char *bytes, size_t size)
{
    struct stream_target *target = cookie;
    /* The child of a fork inherits the buffer of a report under way, and flushes it at its exit. */
    if (target->writer != getpid())
        return (ssize_t)size;

    for (size_t done = 0; done < size && !target->error;) {
        ssize_t written = write(target->descriptor, bytes + done, size - done);
        if (written >= 0)
            done += written;
        else if (errno == EAGAIN)
            target->error = stream_await_room(target->descriptor);
        else if (errno != EINTR)
            target->error = errno;
    }
    return (ssize_t)size;
}

static int stream_put_content(int descriptor, const struct rtt_content *content)
{
    /* Not on the stack, which the child of a fork may have given to a new thread by its exit. */
    struct stream_target *target = malloc(sizeof *target);
    FILE *file =
        target ? fopencookie(target, "w", (cookie_io_functions_t){.write = stream_put}) : NULL;
    if (!file) {
        free(target);
        return ENOMEM;
    }
    *target = (struct stream_target){.descriptor = descriptor, .writer = getpid()};
    int error = content->write(file, content->data);
    fclose(file);
    if (target->error)
        error = target->error;
    free(target);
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
    sigset_t fatal, mask, pending;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &mask);
    sigpending(&pending);

    int error = stream_put_content(descriptor, content);

    if (error == EPIPE || error == EFBIG)
        stream_discard_signal(error == EPIPE ? SIGPIPE : SIGXFSZ, &pending);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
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
