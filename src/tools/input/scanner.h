/* Finds the reports in a file, of any kind and among any other text, one at a time. */
#ifndef TOOLS_SCANNER_H
#define TOOLS_SCANNER_H

#include "input/reader.h"
#include "input/stored.h"

/* Things that were left out: how many, and a message about the first. */
struct omissions {
    long count;
    char *first;
};

struct reader_slot;

struct scanner {
    struct source source;
    bool skips_damaged; /* for the caller to set */
    long found;
    struct omissions damaged, strays; /* reports; and lines inside a report that are none of its */

    struct reader_slot *slots;
    struct reading reading;
    int taken;       /* of the reading's reports */
    bool has_line;   /* some of the current line is left */
    bool has_ended;  /* the readers have been told so */
    char *near_miss; /* what to say if no report turns up */
    long near_miss_line;
};

void scanner_open(struct scanner *scanner, FILE *file, const char *name);
void scanner_close(struct scanner *scanner);

/* False at the end or on a failure, which is in source.error. A file with no report, sound or
 * damaged, is one. */
bool scanner_next(struct scanner *scanner, struct stored_report *report);

/* Keeps a copy of the message if it is the first. */
void omit(struct omissions *omissions, long count, const char *message);

#endif
