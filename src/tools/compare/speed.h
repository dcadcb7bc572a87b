/* How fast the machine was in each run, as the run's own rows show it. All this is worked out
 * without a look at which side a run is on, so a permutation test on the result stays exact. */
#ifndef TOOLS_SPEED_H
#define TOOLS_SPEED_H

#include "compare/rows.h"

/* A witness is a row of OWN_TIME that is long enough to show the speed. */
struct speed {
    int witness_count, run_count; /* with too few witnesses there are none */
    int *owners;
    double *witnesses; /* a series for each, less its median */
    double *common;    /* their median in each run */
};

static inline double *witness_at(const struct speed *speed, int position)
{
    return speed->witnesses + (size_t)position * speed->run_count;
}

/* A value that rounds to 0 is taken as half a step. */
void take_logarithms(double *series, const int64_t *values, int count, int64_t step);

/* `own_times` are rows of OWN_TIME. */
void speed_measure(struct speed *speed, const struct rows *own_times, int64_t step_ns);
void speed_free(struct speed *speed);

/* A busy machine slows some kinds of work more than others, and some moments of a run. This gives
 * the speed by the few witnesses near `owner` that move most like its series. */
void speed_of_peers(const struct speed *speed, int owner, const double *series, double *peers);

#endif
