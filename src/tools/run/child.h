/* Starting the program and waiting for it. */
#ifndef TOOLS_CHILD_H
#define TOOLS_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

/* As a shell's. */
enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL_BASE = 128 };

struct child {
    pid_t id;
    int status;     /* as a shell gives it */
    int signal;     /* that ended it, or 0 */
    int64_t cpu_ns; /* with that of the processes that it waited for */
};

int64_t cpu_time_of(const struct rusage *usage);

/* From now on a signal that would end the command is held, for the program to get. The command
 * outlives the program, so that it can still report and clean up. */
void signals_hold(void);

/* The signal that has asked the command to stop, or 0. */
int signals_interruption(void);

/* Ends the command as that signal would have. */
void signals_die_of(int number);

/* `streams` become its standard ones. On a failure, which has been printed, the status says why. */
bool child_start(struct child *child, char *const *arguments, const int streams[3],
                 char *const *environment);

/* Whether it has ended. Waits that long for it, or with 0 for as long as it takes. */
bool child_wait(struct child *child, int64_t timeout_ns);

#endif
