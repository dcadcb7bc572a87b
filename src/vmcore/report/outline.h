/* The tree that reports draw. It is the call tree if there is one. A snapshot that was fed by
 * stamps or read from text has none, and then each row stands under its total. */
#ifndef RTT_OUTLINE_H
#define RTT_OUTLINE_H

#include "report/figures.h"

/* The call tree's greatest depth, and an "other paths" row below that. */
enum { RTT_OUTLINE_LEVELS = RTT_MAX_NODE_DEPTH + 1 };

enum rtt_outline_basis {
    RTT_OUTLINE_CALLS,
    RTT_OUTLINE_SELF,  /* self times, which never overlap */
    RTT_OUTLINE_TABLE, /* the table's figures; those at the top may overlap */
    RTT_OUTLINE_WALL   /* the same in wall time, when no row has any other */
};

struct rtt_outline_row {
    int timer;  /* or RT_TIMING_FOLDED */
    int parent; /* a row, or -1 */
    int depth;
    int end; /* the first row that is not under this one */
    int64_t count, wall_ns, estimated_ns;
    int64_t total_ns, self_ns;    /* never unknown, so that they can be drawn */
    bool lacks_total, lacks_self; /* the 0 stands for an unknown figure */
    bool is_recursive;            /* it has taken in its own inner calls */
};

struct rtt_outline {
    enum rtt_outline_basis basis;
    struct rtt_outline_row *rows; /* depth first, costliest first */
    int count;
    int64_t attributed_ns, largest_ns; /* the sum of the top rows, and the largest of them */
    int64_t unattributed_ns;           /* unknown unless it and the rows make up the whole */
    struct rtt_whole whole;            /* always known */
    bool *is_apart;                    /* for each timer: it has time that the rows do not show */
    int apart_count;
};

/* Returns false after failing the report; there is then nothing to free. */
bool rtt_outline_build(struct rtt_outline *outline, struct rtt_report *report);
void rtt_outline_free(struct rtt_outline *outline);

/* Adds each row that is under one of the same timer to that one, and moves its children there. The
 * rows on the way between the two lose that time. Returns false after failing the report. */
bool rtt_outline_collapse(struct rtt_outline *outline, struct rtt_report *report);

/* Keeps so many levels, or all for 0. The rows of the last level take in the time below them. */
void rtt_outline_cut(struct rtt_outline *outline, int depth);

#endif
