/* Has Node write its trace into the folder that RT_TIMING_NODE names, and adds what a trace lacks.
 *
 * A process's files there are KEY.1.json, KEY.2.json and so on, and KEY.account. It appends the KEY
 * to the file "started". The account is a `struct node_account` and then a `struct node_thread` for
 * each of the process's first threads, oldest first. */
#ifndef NODE_TRACING_H
#define NODE_TRACING_H

#include <stdbool.h>
#include <stdint.h>

struct node_account {
    int64_t started_ns, ended_ns; /* on CLOCK_MONOTONIC, as the trace's times are */
    int64_t process_cpu_ns, startup_cpu_ns;
    int64_t flushing_thread;
    int64_t is_cut_short; /* by a signal or an abort: the last file has all events, and no end */
};

struct node_thread {
    int64_t id, cpu_ns;
};

/* The value that NODE_OPTIONS is to have: the user's, unless this is Node reading it as it starts.
 */
char *tracing_options(char *users);

/* Starts to watch for the trace's end, if this is the first call since Node has begun to trace. */
void tracing_watch(void);

typedef void *thread_body(void *argument);

/* In a traced Node, changes what a new thread is to run, so that its time is in the account. */
void tracing_follow_thread(thread_body **body, void **argument);

/* These two are safe in a signal handler. The second writes out the trace so far, once. */
bool tracing_is_on(void);
void tracing_flush(void);

#endif
