/* Writes one report, behind the shield, to a draft or to a stream. A draft is a hidden file beside
 * the report's name, which is renamed once it is whole. A stream is a descriptor, FIFO or device.
 *
 * The format runs on the calling thread, since it calls malloc. Only the steps that use descriptors
 * run with the writer's table. Results are 0 or an errno value. */
#ifndef RTT_WRITER_H
#define RTT_WRITER_H

#include "base/stream.h"
#include "output/file.h"

/* Too large for a small stack. */
struct rtt_writer {
    struct rtt_stream stream;
    struct rtt_table *table;    /* or NULL */
    const atomic_bool *give_up; /* or NULL; once set, a draft fails with ECANCELED */
    char path[RTT_PATH_SIZE];   /* the caller fills this in */
    char draft[RTT_PATH_SIZE];
    struct rtt_sink sink;
    size_t used;
    char buffer[32 << 10];
};

/* NULL if memory runs out. The caller frees it. */
struct rtt_writer *rtt_writer_new(struct rtt_shield *shield, struct rtt_table *table);

/* Follows the links in a path, unless it names a stream. `spare` is room for another. */
int rtt_resolve_path(char *path, char *spare);
bool rtt_is_stream(const char *path);

/* If the path names a descriptor, that must stand for the file `expected`. */
int rtt_writer_stream(struct rtt_writer *writer, struct rtt_file_state expected,
                      const struct rtt_content *content);

/* Writes the draft, then has publish(data) rename it. That step runs with the writer's table, and
 * is the last to see the draft's descriptor, in `stream`. If anything fails, no draft is left. */
int rtt_writer_draft(struct rtt_writer *writer, const struct rtt_content *content,
                     int (*publish)(void *data), void *data);

/* As rtt_replace_file. */
int rtt_writer_replace(struct rtt_writer *writer, const struct rtt_content *content);

#endif
