/* Writing a file whole or not at all: all that the command uses of this folder. Results are 0 or an
 * errno value. */
#ifndef RTT_FILE_H
#define RTT_FILE_H

#include "platform/platform.h"
#include "report/sink.h"

struct rtt_content {
    void (*write)(struct rtt_sink *out, const void *data);
    const void *data;
};

/* Replaces whatever file has that name. Descriptors, FIFOs and devices are written to instead, for
 * as long as their readers take. */
int rtt_replace_file(const char *path, const struct rtt_content *content);

/* Replaces %p by the process id and %% by %. A relative pattern is put under `folder`, unless that
 * is empty. `path` holds RTT_PATH_SIZE bytes. */
int rtt_path_expand(char *path, const char *folder, const char *pattern);

#endif
