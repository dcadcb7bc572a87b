/* The place of one process's reports, each of which replaces its last and never another process's.
 * Call these behind the shield. Results are 0 or an errno value. */
#ifndef RTT_DESTINATION_H
#define RTT_DESTINATION_H

#include "output/writer.h"

struct rtt_destination {
    /* A job is the tree of processes that inherited one setting of RT_TIMING_OUTPUT, such as a make
     * and its compilers. Its reports are kept, while one of an earlier run is there to
     * be replaced. */
    char job[RTT_JOB_SIZE];
    int attempt;      /* which alternative name it has had to take; 0 for none */
    bool has_written; /* under this name */

    /* The file that it may replace, an earlier run's or its own last; or that of its descriptor. */
    struct rtt_file_state seen;
    void *_Atomic claim; /* on its own last, or NULL */
    char wanted[RTT_PATH_SIZE];
    char path[RTT_PATH_SIZE]; /* `wanted`, or the alternative */
};

/* Remembers what has the name now, which is all that may be replaced later. Writes nothing. */
int rtt_destination_open(struct rtt_destination *destination, const char *folder,
                         const char *pattern);

/* Leaves the name to others, as the child of a fork does to its parent. */
int rtt_destination_step_aside(struct rtt_destination *destination);

int rtt_destination_write(struct rtt_destination *destination, struct rtt_writer *writer,
                          const struct rtt_content *content);
void rtt_destination_close(struct rtt_destination *destination);

#endif
