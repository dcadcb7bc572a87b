#include "output/writer.h"

#include "output/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The wait is for a FIFO's reader, and for another process's report on the same stream. */
enum { WRITER_MAX_DRAFTS = 1000, WRITER_SHORT_WAIT_NS = RTT_NS_PER_SECOND };

/* The stream is the writer's first member. */
static int writer_run(const struct rtt_stream *stream, int (*step)(void *data), void *data)
{
    return rtt_with_table(((const struct rtt_writer *)stream)->table, step, data);
}

struct rtt_writer *rtt_writer_new(struct rtt_shield *shield, struct rtt_table *table)
{
    struct rtt_writer *writer = malloc(sizeof *writer);
    if (!writer)
        return NULL;
    writer->stream = (struct rtt_stream){
        .shield = shield, .patience_ns = RTT_PATIENCE_NS, .run = table ? writer_run : NULL};
    writer->table = table;
    writer->give_up = NULL;
    return writer;
}

bool rtt_is_stream(const char *path)
{
    return rtt_path_descriptor(path) >= 0 || rtt_examine_path(path).kind > RTT_REGULAR;
}

/* A link to a stream is left alone: one in /proc may lead to a pipe that has no name. */
int rtt_resolve_path(char *path, char *spare)
{
    return rtt_is_stream(path) ? 0 : rtt_path_follow(path, spare);
}

static int writer_flush(struct rtt_writer *writer)
{
    size_t used = writer->used;
    writer->used = 0;
    if (writer->give_up && atomic_load(writer->give_up) && *writer->draft)
        return ECANCELED;
    return rtt_stream_write(&writer->stream, writer->buffer, used);
}

static int writer_drain(void *target, const char *bytes, size_t length)
{
    struct rtt_writer *writer = target;
    int error = length > sizeof writer->buffer - writer->used ? writer_flush(writer) : 0;
    memcpy(writer->buffer + writer->used, bytes, length);
    writer->used += length;
    return error;
}

static int writer_write(struct rtt_writer *writer, const struct rtt_content *content)
{
    memset(&writer->sink, 0, sizeof writer->sink);
    writer->sink.drain = writer_drain;
    writer->sink.target = writer;
    writer->used = 0;
    content->write(&writer->sink, content->data);
    int error = rtt_sink_flush(&writer->sink);
    return error ? error : writer_flush(writer);
}

static int writer_open(struct rtt_writer *writer, const char *path, bool create)
{
    struct rtt_stream *stream = &writer->stream;
    int error = rtt_open_to_write(path, create, !writer->table, &stream->descriptor);
    if (error)
        return error;
    /* In the process's table, the host may have closed the descriptor and used its number again. */
    stream->state = rtt_examine(stream->descriptor);
    if (!create || rtt_same_file(stream->state, rtt_examine_path(path)))
        return 0;
    remove(path);
    return EBADF;
}

static int writer_close(void *data)
{
    const struct rtt_writer *writer = data;
    return rtt_stream_is_intact(&writer->stream) ? rtt_close(writer->stream.descriptor) : EBADF;
}

/* ---- Streams ---- */

static int writer_open_stream(void *data)
{
    struct rtt_writer *writer = data;
    return writer_open(writer, writer->path, false);
}

static int writer_take_turn(void *data)
{
    const struct rtt_writer *writer = data;
    if (!rtt_stream_is_intact(&writer->stream))
        return EBADF;
    return rtt_take_turn(writer->stream.descriptor) ? 0 : EAGAIN;
}

static int writer_end_turn(void *data)
{
    const struct rtt_writer *writer = data;
    if (rtt_stream_is_intact(&writer->stream))
        rtt_end_turn(writer->stream.descriptor);
    return 0;
}

/* Runs the step again, for a short while, as long as it fails with `busy`. */
static int writer_insist(struct rtt_writer *writer, int (*step)(void *data), int busy)
{
    int64_t began_ns = rtt_read_system_clock(RTT_WALL_CLOCK);
    int error;
    while ((error = rtt_with_table(writer->table, step, writer)) == busy &&
           rtt_stream_retry(&writer->stream, began_ns, WRITER_SHORT_WAIT_NS))
        continue;
    return error;
}

/* What the host has printed comes first. Else the report might take the last room in a pipe, and
 * the flush at exit would wait for ever. */
static int writer_flush_stdout(const struct rtt_writer *writer)
{
    struct rtt_stream host = writer->stream;
    host.descriptor = RTT_STDOUT;
    if (!rtt_stream_is_intact(&host) || !rtt_try_lock_stdio(stdout))
        return 0;
    host.locked = stdout;
    /* The report thread does not make the host's printf wait for the lock. */
    int error =
        writer->give_up && !rtt_await_room(RTT_STDOUT, 0) ? 0 : rtt_stream_flush_stdio(&host);
    rtt_stream_unlock_stdio(&host);
    return error;
}

int rtt_writer_stream(struct rtt_writer *writer, struct rtt_file_state expected,
                      const struct rtt_content *content)
{
    *writer->draft = '\0';
    writer->stream.descriptor = rtt_path_descriptor(writer->path);
    writer->stream.state = expected;
    bool is_ours = writer->stream.descriptor < 0;
    int error = is_ours ? writer_insist(writer, writer_open_stream, ENXIO) : 0;
    if (error)
        return error;
    error = writer_flush_stdout(writer);
    if (!error) {
        writer_insist(writer, writer_take_turn, EAGAIN);
        error = writer_write(writer, content);
        rtt_with_table(writer->table, writer_end_turn, writer);
    }
    if (is_ours)
        rtt_with_table(writer->table, writer_close, writer);
    return error;
}

/* ---- Drafts ---- */

static int writer_create_draft(void *data)
{
    struct rtt_writer *writer = data;
    int error = EEXIST;
    for (int i = 0; error == EEXIST && i < WRITER_MAX_DRAFTS; i++) {
        error = rtt_path_temporary(writer->draft, writer->path);
        if (!error)
            error = writer_open(writer, writer->draft, true);
    }
    struct rtt_file_state old = rtt_examine_path(writer->path);
    if (!error && old.kind != RTT_NO_FILE)
        rtt_set_permissions(writer->stream.descriptor, old.permissions);
    return error;
}

/* A network file system may report a full disk only when a descriptor is closed. */
static int writer_settle_draft(void *data)
{
    const struct rtt_writer *writer = data;
    return rtt_stream_is_intact(&writer->stream) ? rtt_settle(writer->stream.descriptor) : EBADF;
}

int rtt_writer_draft(struct rtt_writer *writer, const struct rtt_content *content,
                     int (*publish)(void *data), void *data)
{
    int error = rtt_with_table(writer->table, writer_create_draft, writer);
    if (error)
        return error;
    error = writer_write(writer, content);
    if (!error)
        error = rtt_with_table(writer->table, writer_settle_draft, writer);
    if (!error)
        error = rtt_with_table(writer->table, publish, data);
    if (error)
        remove(writer->draft);
    rtt_with_table(writer->table, writer_close, writer);
    return error;
}

static int writer_rename(void *data)
{
    const struct rtt_writer *writer = data;
    return rename(writer->draft, writer->path) == 0 ? 0 : errno;
}

int rtt_writer_replace(struct rtt_writer *writer, const struct rtt_content *content)
{
    int error = rtt_resolve_path(writer->path, writer->draft);
    if (error)
        return error;
    if (rtt_is_stream(writer->path))
        return rtt_writer_stream(writer, rtt_examine(rtt_path_descriptor(writer->path)), content);
    /* A rename would pass over the file's own permissions. */
    error = rtt_check_writable(writer->path);
    return error && error != ENOENT ? error
                                    : rtt_writer_draft(writer, content, writer_rename, writer);
}
