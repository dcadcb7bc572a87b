/* Reads the text of GCC's -ftime-report, a tidied line at a time. */
#ifndef TOOLS_GCC_H
#define TOOLS_GCC_H

#include "input/source.h"

#define GCC_SOURCE "gcc-time-report"

/* GCC prints hundredths of a second. */
enum { GCC_RESOLUTION_NS = 10000000 };

struct gcc_child;

/* Starts zeroed. */
struct gcc_reader {
    rt_timing_snapshot *report; /* the one under way, or NULL */
    long first_line;
    int prefix_words; /* what the log puts in front of each line */
    int time_columns; /* 3 for usr, sys and wall; 1 for wall alone; 0 before the first row */
    int last_timer;   /* the row that child rows belong to, or -1 */
    struct gcc_child *children;
    int child_count;
};

/* Returns the report that ends on this line, or NULL. A failure is left in the source. */
rt_timing_snapshot *gcc_read_line(struct gcc_reader *reader, struct source *source,
                                  const char *line);

/* Fails if a report is under way, and frees it. */
void gcc_read_end(struct gcc_reader *reader, struct source *source);

#endif
