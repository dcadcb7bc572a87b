/* Writing to a descriptor behind the shield, with no endless wait. While a call here waits, it lets
 * the host's signals in, at moments when a handler may exit or jump away and leave nothing locked.
 * Results are 0 or an errno value. */
#ifndef RTT_STREAM_H
#define RTT_STREAM_H

#include "platform/platform.h"

/* How long a reader may stall. It leaves a second of the ten that an exit may take. */
#define RTT_PATIENCE_NS (9 * (int64_t)RTT_NS_PER_SECOND)

struct rtt_stream {
    struct rtt_shield *shield;
    int64_t patience_ns; /* for each wait */
    int descriptor;
    struct rtt_file_state state; /* once the descriptor is another file's, writing gives EBADF */
    FILE *locked;                /* a FILE whose lock is held, or NULL */

    /* Runs step(data) where the descriptor is valid. NULL: the process's own table has it. */
    int (*run)(const struct rtt_stream *stream, int (*step)(void *data), void *data);
};

int rtt_stream_write(struct rtt_stream *stream, const char *bytes, size_t length);

/* Whether the descriptor still stands for the stream's file. Ask where the descriptor is valid. */
bool rtt_stream_is_intact(const struct rtt_stream *stream);

/* For a loop that began at `began_ns`: sleeps a little, or is false once `patience_ns` is over. */
bool rtt_stream_retry(struct rtt_stream *stream, int64_t began_ns, int64_t patience_ns);

/* Flushing is for a locked FILE that writes to the stream's descriptor. */
int rtt_stream_lock_stdio(struct rtt_stream *stream, FILE *file);
int rtt_stream_flush_stdio(struct rtt_stream *stream);
void rtt_stream_unlock_stdio(struct rtt_stream *stream);

/* No wait of any thread goes on past this wall time. 0 for none. */
void rtt_set_stream_deadline(int64_t wall_ns);

#endif
