#include "base/stream.h"

#include <errno.h>

/* A signal waits for one slice at most. */
enum { STREAM_SLICE_MS = 2, STREAM_SLICE_NS = STREAM_SLICE_MS * 1000000 };

static _Atomic int64_t stream_deadline_ns;

void rtt_set_stream_deadline(int64_t wall_ns)
{
    atomic_store(&stream_deadline_ns, wall_ns);
}

static int64_t stream_now(void)
{
    return rtt_read_system_clock(RTT_WALL_CLOCK);
}

static bool stream_may_wait(int64_t began_ns, int64_t patience_ns)
{
    int64_t now_ns = stream_now(), deadline_ns = atomic_load(&stream_deadline_ns);
    return now_ns - began_ns < patience_ns && (!deadline_ns || now_ns < deadline_ns);
}

/* If another thread takes the FILE's lock meanwhile, the rest is written without it. */
static void stream_deliver_signals(struct rtt_stream *stream)
{
    if (!rtt_shield_holds_signal(stream->shield))
        return;
    FILE *file = stream->locked;
    rtt_stream_unlock_stdio(stream);
    rtt_lower_shield(stream->shield);
    rtt_raise_shield(stream->shield);
    if (file && rtt_try_lock_stdio(file))
        stream->locked = file;
}

bool rtt_stream_retry(struct rtt_stream *stream, int64_t began_ns, int64_t patience_ns)
{
    if (!stream_may_wait(began_ns, patience_ns))
        return false;
    rtt_sleep(STREAM_SLICE_NS);
    stream_deliver_signals(stream);
    return true;
}

bool rtt_stream_is_intact(const struct rtt_stream *stream)
{
    return rtt_same_file(rtt_examine(stream->descriptor), stream->state);
}

struct stream_piece {
    const struct rtt_stream *stream;
    const char *bytes;
    size_t length;
};

static int stream_write_piece(void *data)
{
    struct stream_piece *piece = data;
    const struct rtt_stream *stream = piece->stream;
    if (!rtt_stream_is_intact(stream))
        return EBADF;
    long written =
        rtt_write_some(stream->descriptor, stream->state.kind, piece->bytes, piece->length,
                       STREAM_SLICE_MS, stream->run ? NULL : stream->shield);
    if (written < 0) {
        rtt_absorb_signal(stream->shield, (int)-written);
        return (int)-written;
    }
    piece->bytes += written;
    piece->length -= (size_t)written;
    return 0;
}

int rtt_stream_write(struct rtt_stream *stream, const char *bytes, size_t length)
{
    struct stream_piece piece = {stream, bytes, length};
    for (int64_t progress_ns = stream_now(); piece.length > 0;) {
        if (stream->state.kind >= RTT_PIPE)
            stream_deliver_signals(stream);
        size_t before = piece.length;
        int error = stream->run ? stream->run(stream, stream_write_piece, &piece)
                                : stream_write_piece(&piece);
        if (error)
            return error;
        bool has_moved = piece.length < before;
        if (has_moved && stream->state.kind < RTT_PIPE)
            continue;
        if (has_moved)
            progress_ns = stream_now();
        if (piece.length > 0 && !stream_may_wait(progress_ns, stream->patience_ns))
            return ETIMEDOUT;
    }
    return 0;
}

int rtt_stream_lock_stdio(struct rtt_stream *stream, FILE *file)
{
    for (int64_t began_ns = stream_now(); !rtt_try_lock_stdio(file);)
        if (!rtt_stream_retry(stream, began_ns, stream->patience_ns))
            return ETIMEDOUT;
    stream->locked = file;
    return 0;
}

int rtt_stream_flush_stdio(struct rtt_stream *stream)
{
    for (int64_t began_ns = stream_now(); !rtt_await_room(stream->descriptor, 0);)
        if (!rtt_stream_retry(stream, began_ns, stream->patience_ns))
            return ETIMEDOUT;
    stream_deliver_signals(stream);
    int error = stream->locked ? rtt_flush_stdio(stream->locked, stream->shield) : 0;
    rtt_absorb_signal(stream->shield, error);
    return error;
}

void rtt_stream_unlock_stdio(struct rtt_stream *stream)
{
    if (stream->locked)
        rtt_unlock_stdio(stream->locked);
    stream->locked = NULL;
}
