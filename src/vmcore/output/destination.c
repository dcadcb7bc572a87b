/* A report is written to a draft beside its final name, then renamed. The file under that name is
 * another's, and is kept, when any of these holds:
 *   - it is locked: its writer is still running;
 *   - it is not the file that we saw when we started: it was written while we ran;
 *   - it bears our job's mark: an earlier process of the same make or script wrote it.
 * The lock is held from that check until the rename, so of two processes only one can pass. */
#include "output/destination.h"

#include "output/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { DESTINATION_MAX_ATTEMPTS = 1000, DESTINATION_PERMISSIONS = 0777 };

struct destination_draft {
    char path[PATH_MAX];
    int descriptor;
};

static int destination_create_draft(struct destination_draft *draft, const char *path)
{
    int error = EEXIST;
    for (int i = 0; error == EEXIST && i < DESTINATION_MAX_ATTEMPTS; i++) {
        error = rtt_path_temporary(draft->path, path);
        if (error)
            return error;
        draft->descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        error = draft->descriptor < 0 ? errno : 0;
    }
    return error;
}

static void destination_discard_draft(const struct destination_draft *draft)
{
    unlink(draft->path);
    close(draft->descriptor);
}

/* A network file system may report a full disk only when a descriptor is closed. */
static int destination_flush(int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    return copy < 0 || close(copy) == 0 ? 0 : errno;
}

static int destination_write_draft(struct destination_draft *draft, const char *path,
                                   const struct rtt_content *content)
{
    int error = destination_create_draft(draft, path);
    if (error)
        return error;
    struct stat old;
    if (stat(path, &old) == 0)
        fchmod(draft->descriptor, old.st_mode & DESTINATION_PERMISSIONS);
    error = rtt_stream_write(draft->descriptor, content);
    if (!error)
        error = destination_flush(draft->descriptor);
    if (error)
        destination_discard_draft(draft);
    return error;
}

static bool destination_is_stream(const char *path)
{
    struct stat status;
    return rtt_path_descriptor(path) >= 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static int destination_write_stream(const char *path, const struct rtt_content *content)
{
    int descriptor = rtt_path_descriptor(path);
    return descriptor >= 0 ? rtt_stream_write_shared(descriptor, content)
                           : rtt_stream_write_special(path, content);
}

/* A link to a stream is left alone: one in /proc may lead to a pipe that has no name. */
static int destination_resolve(char *resolved, const char *path)
{
    if (strlen(path) >= PATH_MAX)
        return ENAMETOOLONG;
    strcpy(resolved, path);
    return destination_is_stream(path) ? 0 : rtt_path_follow(resolved);
}

int rtt_replace_file(const char *path, const struct rtt_content *content)
{
    char resolved[PATH_MAX];
    int error = destination_resolve(resolved, path);
    if (error)
        return error;
    if (destination_is_stream(resolved))
        return destination_write_stream(resolved, content);
    /* A rename would pass over the file's own permissions. */
    if (access(resolved, W_OK) != 0 && errno != ENOENT)
        return errno;

    struct destination_draft draft;
    error = destination_write_draft(&draft, resolved, content);
    if (error)
        return error;
    error = rename(draft.path, resolved) == 0 ? 0 : errno;
    if (error)
        unlink(draft.path);
    close(draft.descriptor);
    return error;
}

static bool destination_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Inode numbers are soon used again. */
static bool destination_unchanged(const struct stat *a, const struct stat *b)
{
    return destination_same_file(a, b) && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

int rtt_destination_open(struct rtt_destination *destination, const char *path, struct rtt_job job)
{
    *destination = (struct rtt_destination){.job = job, .held = -1};
    int error = destination_resolve(destination->wanted, path);
    memcpy(destination->path, destination->wanted, PATH_MAX);
    if (stat(destination->path, &destination->seen) != 0)
        destination->seen = (struct stat){0};
    return error;
}

/* A daemon may have closed every descriptor, and be using our number for a file of its own. */
static bool destination_still_holds(const struct rtt_destination *destination)
{
    struct stat status;
    return destination->held >= 0 && fstat(destination->held, &status) == 0 &&
           destination_same_file(&status, &destination->seen);
}

void rtt_destination_close(struct rtt_destination *destination)
{
    if (destination_still_holds(destination))
        close(destination->held);
    destination->held = -1;
}

int rtt_destination_step_aside(struct rtt_destination *destination)
{
    if (destination_is_stream(destination->wanted))
        return 0;
    rtt_destination_close(destination);
    destination->seen = (struct stat){0};
    if (destination->attempt == DESTINATION_MAX_ATTEMPTS)
        return EEXIST;
    return rtt_path_alternative(destination->path, destination->wanted, ++destination->attempt);
}

/* Unlike rename, link fails if the name has been taken meanwhile. Not every file system has it. */
static int destination_take_free_name(const char *path, const char *draft)
{
    if (link(draft, path) == 0) {
        unlink(draft);
        return 0;
    }
    return errno != EEXIST && rename(draft, path) == 0 ? 0 : errno;
}

static bool destination_may_replace(const struct rtt_destination *destination, int old)
{
    bool has_written = destination->held >= 0;
    if (!has_written && rtt_job_has_marked(&destination->job, old))
        return false;
    if (!has_written && flock(old, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    struct stat now;
    if (stat(destination->path, &now) != 0)
        return false;
    return destination_still_holds(destination) ? destination_same_file(&now, &destination->seen)
                                                : destination_unchanged(&now, &destination->seen);
}

/* EEXIST: the name is another's. */
static int destination_take_name(const struct rtt_destination *destination, const char *draft)
{
    int old = open(destination->path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (old < 0)
        return errno == ENOENT ? destination_take_free_name(destination->path, draft) : errno;
    int error = EEXIST;
    if (destination_may_replace(destination, old))
        error = rename(draft, destination->path) == 0 ? 0 : errno;
    close(old);
    return error;
}

int rtt_destination_write(struct rtt_destination *destination, const struct rtt_content *content)
{
    if (destination_is_stream(destination->path))
        return destination_write_stream(destination->path, content);

    struct destination_draft draft;
    int error = destination_write_draft(&draft, destination->path, content);
    if (error)
        return error;
    rtt_job_mark(&destination->job, draft.descriptor);
    flock(draft.descriptor, LOCK_EX | LOCK_NB);

    while ((error = destination_take_name(destination, draft.path)) == EEXIST)
        if (rtt_destination_step_aside(destination) != 0)
            break;
    if (error) {
        destination_discard_draft(&draft);
        return error;
    }
    rtt_destination_close(destination);
    destination->held = draft.descriptor;
    fstat(draft.descriptor, &destination->seen);
    return 0;
}
