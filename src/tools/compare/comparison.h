/* What changed between two sets of runs. */
#ifndef TOOLS_COMPARISON_H
#define TOOLS_COMPARISON_H

#include "compare/significance.h"
#include "options.h"

/* The old side's runs, then the new side's. */
struct sides {
    rt_timing_snapshot *const *runs;
    int old_count, new_count;
    const char *titles[2];
    double share; /* as in a design */
};

/* A row that is within its bound only on the slow side is NOT_SLOWER if it is gated. */
enum answer { UNCHANGED, NOT_SLOWER, CANNOT_TELL, CHANGED };

struct change {
    const struct row *row;
    struct summary old, new;
    double percent; /* between the medians; infinite for a row that the old side does not have */
    double net_percent;               /* the same, without what the machine did */
    double low_percent, high_percent; /* where the true change lies */
    double p;
    double bound_percent; /* its threshold, or USUAL_BOUND if it has none */
    enum answer answer;
    bool is_gated, fails;
    int missing_runs; /* about how many more a side would settle it; 0 if it is settled */
};

#define USUAL_BOUND 5.0

struct comparison {
    const struct options *options;
    struct sides sides;
    struct design design;
    enum test test;
    struct rows rows;       /* the chosen ones */
    struct change *changes; /* of those that are not left out: times first, and largest first */
    int count;
    int failure_count, unsettled_count, missing_runs;
    int failed_runs[2];
    int64_t step_ns;   /* of the coarsest clock */
    int witness_count; /* of the machine's speed */
    bool has_common_change;
    double common_percent; /* by which the typical row moved */
    bool is_wall;
};

/* A failure has been printed. The comparison must be freed either way. */
bool comparison_make(struct comparison *comparison, const struct sides *sides,
                     const struct options *options);
void comparison_free(struct comparison *comparison);

enum outcome { PASSED, UNDECIDED, FAILED, RUNS_FAILED };

enum outcome comparison_outcome(const struct comparison *comparison);

/* The exit status that the outcome means under the options. */
int comparison_status(const struct comparison *comparison);

/* Sets the answer of each change, and all that it rests on. */
void judge_changes(struct comparison *comparison, const struct rows *own_times);

#endif
