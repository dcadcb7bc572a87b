/* The words and figures of a verdict. Every format shows these, so that the formats agree. */
#ifndef TOOLS_WORDING_H
#define TOOLS_WORDING_H

#include "compare/comparison.h"
#include "report/number.h"

/* A change as text. A cell that does not apply is empty. */
struct cells {
    struct rtt_number old, old_spread, new, new_spread;
    struct rtt_number difference, percent, net, range, p;
    const char *verdict;
};

struct cells cells_of(const struct comparison *comparison, const struct change *change);

/* Our own words, and after them a list of the user's texts, which each format has to escape. */
struct sentence {
    char *words;
    char **names;
    int name_count;
};

struct sentences {
    struct sentence *all;
    int count;
};

struct verdict {
    const struct comparison *comparison;
    struct sentences warnings; /* of sides that may not be comparable */
    struct sentences notes;
    struct sentence headline; /* has no names */
};

void verdict_make(struct verdict *verdict, const struct comparison *comparison);
void verdict_free(struct verdict *verdict);

#endif
