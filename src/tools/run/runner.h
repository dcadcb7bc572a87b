/* One run of a program, from its preparation to its report. `run` and `compare` share this. */
#ifndef TOOLS_RUNNER_H
#define TOOLS_RUNNER_H

#include "options.h"
#include "run/child.h"
#include "run/feed.h"

struct program {
    char *const *arguments;
    char *name;          /* for messages */
    const char *command; /* for the record */
    bool writes_report;  /* it is known to, so its output is left alone */
};

struct runner {
    const struct options *options;
    const char *scratch;
    char **first_environment; /* for --prepare */
    struct feed feed;
    int output; /* the program's standard output */

    /* Called this often while the program runs, until it returns false; 0 for never. */
    int64_t interval_ns;
    bool (*on_interval)(const void *data);
    const void *data;
};

/* Whether the program of that name gets an adapter, or has the library in it. */
bool will_write_report(const struct options *options, const char *program);

/* Takes over the signals, the environment and the input. A failure has been printed. */
bool runner_open(struct runner *runner, const struct options *options, bool runs_once);

/* The snapshot has its origin. It is NULL after a failure, which has been printed; the child's
 * status is then never 0. */
rt_timing_snapshot *runner_run(struct runner *runner, struct program *program, struct child *child);

/* Returns the status, unless that tells of Ctrl-C: a shell ends a loop only for a command that died
 * of it. */
int runner_close(struct runner *runner, int status);

/* Only on a terminal. The cursor stays at the start of the line, so the program's output covers it.
 */
void show_progress(const char *format, ...) RT_TIMING_PRINTF(1, 2);

#endif
