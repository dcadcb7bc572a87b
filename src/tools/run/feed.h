/* Gives each run the same standard input. */
#ifndef TOOLS_FEED_H
#define TOOLS_FEED_H

#include <stdbool.h>
#include <sys/types.h>

struct feed {
    int source;
    off_t start;   /* or -1 if the source cannot be read again */
    int copy;      /* a file with what the runs have read of a pipe, or -1 */
    pid_t feeder;  /* the process that feeds the current run from those two, or 0 */
    int run_input; /* for the current run */
};

/* A failure of any of these has been printed. `path` is NULL or "-" for the command's own input. */
bool feed_open(struct feed *feed, const char *path);

/* For more than one run. */
bool feed_repeat(struct feed *feed, const char *scratch);

bool feed_begin_run(struct feed *feed);
bool feed_end_run(struct feed *feed);

#endif
