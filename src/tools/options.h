/* The command line. */
#ifndef TOOLS_OPTIONS_H
#define TOOLS_OPTIONS_H

#include "compare/rows.h"
#include "report/report.h"

enum command { NO_COMMAND, RUN, REPORT, COMPARE, DIFF, MERGE, TOP, COMMAND_COUNT };

enum { MAX_WARMUPS = 10000 };

/* One --fail-over. */
struct threshold {
    const char *rows; /* the word that names them, or NULL for all */
    size_t length;
    double percent;
};

struct options {
    enum command command;
    bool wants_help, wants_version;
    char **operands; /* ends with NULL; for `run`, the program and its arguments */
    int operand_count;

    const char *output;              /* or NULL */
    const struct rtt_format *format; /* or NULL */
    int count;                       /* of runs or of views; 0 if not given */
    bool skips_damaged;

    bool has_window, keeps_recursion;
    int64_t from_ns, to_ns;
    enum rtt_order order;
    int top, depth;   /* or 0 */
    const char *only; /* or NULL */

    int warmups;
    bool ignores_failure, with_openmp, with_java, with_python, with_node;
    int64_t interval_ns, budget_ns;      /* or 0 */
    const char *prepare, *input, *label; /* or NULL */

    int old_count; /* how many operands are the old side of a diff */
    bool each_is_run, shows_all, fails_undecided;
    struct threshold *thresholds;
    int threshold_count;
    int64_t ignore_under_ns;
    enum figure figure;
    unsigned measures; /* or 0 for the usual ones */
};

/* A failure has been printed. The options point into `argv`, and must be freed either way. */
bool options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

const char *command_name(enum command command);

#endif
