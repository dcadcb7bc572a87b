/* A file is rewound. A pipe may never end, or may be meant for a shell loop around the command, so
 * it is not read ahead: it is copied as the runs read it, and later runs get the copy first. */
#include "run/feed.h"

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

bool feed_open(struct feed *feed, const char *path)
{
    bool is_named = path && strcmp(path, "-") != 0;
    *feed = (struct feed){.source = is_named ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO,
                          .copy = -1};
    struct stat status;
    if (is_named && (feed->source < 0 || fstat(feed->source, &status) != 0))
        return fail("--input: %s: %s", path, strerror(errno));
    if (is_named && S_ISDIR(status.st_mode))
        return fail("--input: %s: %s", path, strerror(EISDIR));
    feed->start = lseek(feed->source, 0, SEEK_CUR);
    return true;
}

bool feed_repeat(struct feed *feed, const char *scratch)
{
    struct stat status;
    if (fstat(feed->source, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return true;
    char *path = new_text("%s/input", scratch);
    feed->copy = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool ok = feed->copy >= 0 || fail("cannot make %s: %s", path, strerror(errno));
    free(path);
    return ok;
}

/* ---- The feeder. It can be ended only while it waits, so it loses nothing it has read. ---- */

static void await(int file, short event, int run_pipe)
{
    sigset_t mask;
    sigfillset(&mask);
    sigdelset(&mask, SIGTERM);
    struct pollfd files[] = {{.fd = file, .events = event}, {.fd = run_pipe}};
    ppoll(files, COUNT_OF(files), NULL, &mask);
    if (files[1].revents)
        _exit(STATUS_OK);
}

/* Shows the run the start of the input without taking it, and waits until the run has read that.
 * Returns its size. */
static off_t offer(const struct feed *feed, int run_pipe)
{
    await(feed->source, POLLIN, run_pipe);
    fcntl(run_pipe, F_SETPIPE_SZ, 1);
    ssize_t size = tee(feed->source, run_pipe, CHUNK, SPLICE_F_NONBLOCK);
    await(run_pipe, POLLOUT, run_pipe);
    fcntl(run_pipe, F_SETPIPE_SZ, CHUNK);
    return size > 0 ? size : 0;
}

static void copy_more(const struct feed *feed, int run_pipe, char *chunk)
{
    await(feed->source, POLLIN, run_pipe);
    ssize_t size = read(feed->source, chunk, CHUNK);
    if (size == 0)
        _exit(STATUS_OK);
    if (size < 0 ? errno != EAGAIN : write(feed->copy, chunk, size) != size)
        _exit(STATUS_TROUBLE);
}

static _Noreturn void run_feeder(const struct feed *feed, int run_pipe)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    signal(SIGTERM, SIG_DFL);
    fcntl(run_pipe, F_SETFL, O_NONBLOCK);
    char chunk[CHUNK];
    for (off_t fed = lseek(feed->copy, 0, SEEK_END) == 0 ? offer(feed, run_pipe) : 0;;) {
        ssize_t size = pread(feed->copy, chunk, CHUNK, fed);
        if (size <= 0) {
            copy_more(feed, run_pipe, chunk);
            continue;
        }
        await(run_pipe, POLLOUT, run_pipe);
        size = write(run_pipe, chunk, size);
        fed += size > 0 ? size : 0;
    }
}

/* ---- The command ---- */

bool feed_begin_run(struct feed *feed)
{
    feed->run_input = feed->source;
    if (feed->start >= 0)
        lseek(feed->source, feed->start, SEEK_SET);
    if (feed->copy < 0)
        return true;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (feed->feeder = fork()) < 0)
        return fail("cannot pass the input on: %s", strerror(errno));
    close(ends[feed->feeder ? 1 : 0]);
    if (feed->feeder == 0)
        run_feeder(feed, ends[1]);
    feed->run_input = ends[0];
    return true;
}

bool feed_end_run(struct feed *feed)
{
    if (feed->feeder <= 0)
        return true;
    int status = 0;
    close(feed->run_input);
    kill(feed->feeder, SIGTERM);
    waitpid(feed->feeder, &status, 0);
    feed->feeder = 0;
    return !WIFEXITED(status) || WEXITSTATUS(status) == STATUS_OK ||
           fail("cannot read the input, or keep a copy of it in TMPDIR for the next run");
}
