/* A job is the tree of processes that inherited one setting of RT_TIMING_OUTPUT, such as a make and
 * its compilers. It tells a report of the same job, which must be kept, from one of an earlier run,
 * which is there to be replaced. */
#ifndef RTT_JOB_H
#define RTT_JOB_H

#include <stdbool.h>

struct rtt_job {
    char id[48]; /* the id and start time of its first process; empty if there is no /proc */
};

/* The job of the processes whose RT_TIMING_OUTPUT is `setting`; for NULL, this process alone. */
struct rtt_job rtt_job_find(const char *setting);

/* The mark is an extended attribute. On a file system without them, no file has one. */
void rtt_job_mark(const struct rtt_job *job, int descriptor);
bool rtt_job_has_marked(const struct rtt_job *job, int descriptor);

/* Whether the main thread has left through pthread_exit, and only the caller still runs. */
bool rtt_is_last_thread(void);

#endif
