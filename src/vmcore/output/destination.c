/* The file under a report's name is another's, and is kept, when any of these holds:
 *   - it is claimed: its writer is still running;
 *   - it is not the file that we saw when we started: it was written while we ran;
 *   - it bears our job's mark: an earlier process of the same make or script wrote it.
 * The claim is held from that check until the rename, so of two processes only one can pass. */
#include "output/destination.h"

#include "output/path.h"

#include <errno.h>
#include <string.h>

enum { DESTINATION_MAX_ATTEMPTS = 1000 };

int rtt_destination_open(struct rtt_destination *destination, const char *folder,
                         const char *pattern)
{
    destination->attempt = 0;
    int error = rtt_path_expand(destination->wanted, folder, pattern);
    if (!error)
        error = rtt_resolve_path(destination->wanted, destination->path);
    strcpy(destination->path, destination->wanted);
    int descriptor = rtt_path_descriptor(destination->path);
    destination->seen =
        descriptor >= 0 ? rtt_examine(descriptor) : rtt_examine_path(destination->path);
    return error;
}

void rtt_destination_close(struct rtt_destination *destination)
{
    rtt_drop_claim(atomic_exchange(&destination->claim, NULL));
    destination->has_written = false;
}

int rtt_destination_step_aside(struct rtt_destination *destination)
{
    if (rtt_is_stream(destination->wanted))
        return 0;
    rtt_destination_close(destination);
    destination->seen = (struct rtt_file_state){0};
    if (destination->attempt == DESTINATION_MAX_ATTEMPTS)
        return EEXIST;
    return rtt_path_alternative(destination->path, destination->wanted, ++destination->attempt);
}

static bool destination_may_replace(const struct rtt_destination *destination, int old)
{
    if (!destination->has_written &&
        (rtt_file_has_mark(old, destination->job) || !rtt_claim_file(old)))
        return false;
    struct rtt_file_state now = rtt_examine_path(destination->path), seen = destination->seen;
    /* The number of an inode that nobody holds is soon used again. */
    return rtt_same_file(now, seen) &&
           (destination->claim || (now.size == seen.size && now.changed_ns == seen.changed_ns));
}

/* EEXIST: the name is another's. */
static int destination_take_name(const struct rtt_destination *destination,
                                 const struct rtt_writer *writer)
{
    const char *draft = writer->draft;
    struct rtt_stream old = {0};
    int error = rtt_open_to_write(destination->path, false, !writer->table, &old.descriptor);
    if (error)
        return error == ENOENT ? rtt_rename_to_free_name(draft, destination->path) : error;
    old.state = rtt_examine(old.descriptor);
    error = EEXIST;
    if (destination_may_replace(destination, old.descriptor))
        error = rename(draft, destination->path) == 0 ? 0 : errno;
    if (rtt_stream_is_intact(&old))
        rtt_close(old.descriptor);
    return error;
}

struct destination_draft {
    struct rtt_destination *destination;
    const struct rtt_writer *writer;
};

static int destination_publish(void *data)
{
    const struct destination_draft *draft = data;
    struct rtt_destination *destination = draft->destination;
    int descriptor = draft->writer->stream.descriptor, error;
    rtt_mark_file(descriptor, destination->job);
    rtt_claim_file(descriptor);
    struct rtt_file_state written = rtt_examine_path(draft->writer->draft);
    while ((error = destination_take_name(destination, draft->writer)) == EEXIST)
        if (rtt_destination_step_aside(destination) != 0)
            break;
    if (error)
        return error;
    rtt_drop_claim(atomic_exchange(&destination->claim, rtt_keep_claim(descriptor)));
    destination->has_written = true;
    destination->seen = written;
    return 0;
}

int rtt_destination_write(struct rtt_destination *destination, struct rtt_writer *writer,
                          const struct rtt_content *content)
{
    strcpy(writer->path, destination->path);
    if (rtt_is_stream(destination->path))
        return rtt_writer_stream(writer, destination->seen, content);
    return rtt_writer_draft(writer, content, destination_publish,
                            &(struct destination_draft){destination, writer});
}
