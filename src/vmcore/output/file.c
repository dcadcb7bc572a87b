#include "output/file.h"

#include "output/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int rtt_replace_file(const char *path, const struct rtt_content *content)
{
    if (strlen(path) >= RTT_PATH_SIZE)
        return ENAMETOOLONG;
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    struct rtt_writer *writer = rtt_writer_new(&shield, NULL);
    int error = ENOMEM;
    if (writer) {
        writer->stream.patience_ns = INT64_MAX;
        strcpy(writer->path, path);
        error = rtt_writer_replace(writer, content);
    }
    free(writer);
    rtt_lower_shield(&shield);
    return error;
}
