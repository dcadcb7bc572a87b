/* What changed between two sets of runs. */
#ifndef TOOLS_COMPARISON_H
#define TOOLS_COMPARISON_H

#include "compare/significance.h"
#include "emit.h"

struct change {
    const struct row *row;
    struct summary old, new;
    int64_t ns;     /* between the medians; positive is slower */
    double percent; /* infinite for a row that the old side does not have */
    double p;
    bool is_real; /* neither noise nor too small to matter */
    bool fails;   /* real, and past the threshold */
};

struct comparison {
    const struct options *options;
    struct rows rows;
    struct change *changes; /* one a row, largest first */
    int old_count, new_count;
    int real_count, failure_count;
    enum test test;
    struct summary old_whole, new_whole;
    bool is_wall;
};

/* The first `old_count` runs are the old side. */
void comparison_make(struct comparison *comparison, rt_timing_snapshot *const *runs, int run_count,
                     int old_count, const struct options *options);
void comparison_free(struct comparison *comparison);

/* Their data is a comparison. */
page_writer write_comparison_table, write_comparison_json;

#endif
