/* The names of report files. Buffers hold RTT_PATH_SIZE bytes; results are 0 or an errno value. */
#ifndef RTT_PATH_H
#define RTT_PATH_H

#include "output/file.h"

/* Follows symbolic links, dangling ones too, until a name that is none or that is a descriptor.
 * `target` is room to work in. */
int rtt_path_follow(char *path, char *target);

/* The descriptor that a name such as /dev/stderr or /dev/fd/7 stands for, or -1. */
int rtt_path_descriptor(const char *path);

/* Another name for a report whose own is taken: run.json becomes run.4711.json for the first
 * attempt, then run.4711-2.json and so on. The extension, and so the format, stays. */
int rtt_path_alternative(char *alternative, const char *path, int attempt);

/* A hidden name in the folder of `path`, different on each call. */
int rtt_path_temporary(char *temporary, const char *path);

#endif
