/* Reads the text of CACAO tables, a tidied line at a time. */
#ifndef TOOLS_CACAO_H
#define TOOLS_CACAO_H

#include "input/source.h"

#define CACAO_SOURCE "cacao-table"

/* Starts zeroed. */
struct cacao_reader {
    rt_timing_snapshot *table;  /* the one under way, or NULL */
    int positions[RT_TIMING_N]; /* of each row in it, or -1 */
    int last_row;
    long first_line, last_line;
    bool is_in_block; /* nothing but rows and empty lines has come since the last row */
};

/* Each returns the table that ends there, or NULL. A failure is left in the source. */
rt_timing_snapshot *cacao_read_line(struct cacao_reader *reader, struct source *source,
                                    const char *text);
rt_timing_snapshot *cacao_read_end(struct cacao_reader *reader, struct source *source);

#endif
