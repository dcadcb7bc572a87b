/* GCC's stderr, on its way to ours. Its reports go to the record, and every other byte goes on. */
#ifndef TOOLS_CC_DIAGNOSTICS_H
#define TOOLS_CC_DIAGNOSTICS_H

#include "cc/request.h"

#include <stdio.h>

struct diagnostics {
    int ours, theirs; /* the two ends, or -1 */
    FILE *reports;
    bool shows_all;

    enum { OUTSIDE_REPORT, IN_REPORT, AFTER_REPORT } place;
    bool holds_empty_line; /* which may be the beginning of a report */
    bool is_in_long_line;
    char line[4096];
    size_t length;
};

/* If our stderr is a terminal, then so is theirs: GCC looks, to choose its colours and its width.
 * On a failure both ends are -1. */
bool diagnostics_open(struct diagnostics *diagnostics, const char *record, bool shows_all);

/* Passes on some of what has come. False if nothing had. */
bool diagnostics_read(struct diagnostics *diagnostics);

/* Passes on the rest, but waits for no process that the compiler has left behind. */
void diagnostics_close(struct diagnostics *diagnostics);

#endif
