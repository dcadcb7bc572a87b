/* The tree that reports draw, in which no instant is counted twice if the snapshot allows it.
 *
 * It is the call tree if there is one. A snapshot that was fed by stamps or read from text has
 * none, and then each row stands under its total. */
#ifndef RTT_OUTLINE_H
#define RTT_OUTLINE_H

#include "report/figures.h"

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
    int64_t count, wall_ns;
    int64_t total_ns, self_ns; /* always known */
};

struct rtt_outline {
    enum rtt_outline_basis basis;
    struct rtt_outline_row *rows; /* depth first, costliest first */
    int count;
    int64_t attributed_ns;
    int64_t unattributed_ns; /* unknown unless it and the rows make up the whole */
    struct rtt_whole whole;  /* always known */
    bool *is_apart;          /* for each timer: it has time that the rows do not show */
    int apart_count;
};

/* Returns false after failing the report; there is then nothing to free. */
bool rtt_outline_build(struct rtt_outline *outline, struct rtt_report *report);
void rtt_outline_free(struct rtt_outline *outline);

#endif
