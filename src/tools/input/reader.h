/* What a reader of text must give. Each is offered the lines of a file in turn, tidied, until one
 * takes the line. To add one, write its file and put it in the table of scanner.c. */
#ifndef TOOLS_READER_H
#define TOOLS_READER_H

#include "input/build.h"
#include "input/source.h"
#include "input/text.h"

/* Where readers leave what they find. */
struct reading {
    struct source *source;
    rt_timing_snapshot **reports;
    int report_count;
    long lost;        /* reports that were left out because of another's failure */
    bool is_in_wreck; /* the last report in JSON was damaged, so parts of it may follow */
};

enum line_use {
    OUTSIDE, /* none of its reports is under way */
    STRAY,   /* one is, but this is no line of it; the user is told if that report goes on */
    BEGINS,
    TAKEN
};

/* A reader's state starts zeroed. A damaged report is one failure in the source. The reader then
 * drops that report, and is offered further lines only if damaged reports are skipped. */
struct reader {
    size_t state_size;
    enum line_use (*read_line)(void *state, struct reading *reading, const char *line);

    /* The file ends here, or is given up: finishes or drops what is under way, and frees it. */
    void (*end)(void *state, struct reading *reading);
};

extern const struct reader cacao_reader, cacao_groups_reader, gcc_reader, julia_reader, llvm_reader,
    rustc_reader, tasks_reader;

/* Takes the report over, and leaves NULL in its place. */
static inline void pass_report(struct reading *reading, rt_timing_snapshot **report)
{
    reading->reports =
        grow_array(reading->reports, (size_t)reading->report_count, sizeof *reading->reports);
    reading->reports[reading->report_count++] = *report;
    *report = NULL;
}

static inline void drop_report(rt_timing_snapshot **report)
{
    rt_timing_snapshot_free(*report);
    *report = NULL;
}

/* A failure on the current line. Always false. */
#define refuse(reading, ...) source_fail((reading)->source, (reading)->source->number, __VA_ARGS__)

static inline bool has_room(struct reading *reading, int rows)
{
    return rows < MAX_ROWS ||
           refuse(reading, "a report with more than the limit of %d rows", MAX_ROWS);
}

#endif
