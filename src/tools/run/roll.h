/* The roll of the processes that an adapter has found itself in. Each appends a line to one of two
 * files in the roll's folder: its id to "started", or its program and the reason to "declined". */
#ifndef TOOLS_ROLL_H
#define TOOLS_ROLL_H

#include "rt-timing.h"

#include <stdbool.h>

struct roll_lines {
    char **lines;
    int count;
};

struct roll {
    const char *runtime; /* as its option names it */
    char *folder;
    struct roll_lines started, declined; /* in the last run */
};

/* A failure has been printed. */
bool roll_create(struct roll *roll, const char *scratch, const char *runtime);

/* Reads the roll of the run that has ended, and empties the files. It waits a moment for processes
 * that end only after the program, as multiprocessing's servers do. */
void roll_call(struct roll *roll);

/* Notes in the snapshot each process that is not among those that have reported. If none has, it
 * prints the reasons instead, and returns false if there were any. */
bool roll_account_for(const struct roll *roll, int64_t reported, rt_timing_snapshot *snapshot);

#endif
