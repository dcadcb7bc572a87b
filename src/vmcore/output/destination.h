/* Putting a report under a name: whole or not at all, and never over another process's report.
 * Descriptors, FIFOs and devices are written to, not replaced. Results are 0 or an errno value. */
#ifndef RTT_DESTINATION_H
#define RTT_DESTINATION_H

#include "output/job.h"
#include "output/stream.h"

#include <limits.h>
#include <sys/stat.h>

/* Replaces whatever file has that name. */
int rtt_replace_file(const char *path, const struct rtt_content *content);

/* The place of one process's reports, each of which replaces its last. */
struct rtt_destination {
    char wanted[PATH_MAX];
    char path[PATH_MAX]; /* `wanted`, or the alternative that it had to take */
    int attempt;         /* which alternative; 0 for none */
    struct rtt_job job;
    struct stat seen; /* the file that it may replace: an earlier run's, or its own last */
    int held;         /* its own last, open and locked to show that its writer lives; or -1 */
};

/* Notes what has the name now, which is all that may be replaced later. Writes nothing. */
int rtt_destination_open(struct rtt_destination *destination, const char *path, struct rtt_job job);

/* Leaves the name to others, as the child of a fork does to its parent. */
int rtt_destination_step_aside(struct rtt_destination *destination);

int rtt_destination_write(struct rtt_destination *destination, const struct rtt_content *content);
void rtt_destination_close(struct rtt_destination *destination);

#endif
