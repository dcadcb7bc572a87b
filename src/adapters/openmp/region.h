/* The runs of regions: their teams' closing barriers and imbalance. */
#ifndef OPENMP_REGION_H
#define OPENMP_REGION_H

#include "account.h"

/* One run of a region, with at most that many threads; NULL when memory runs out. The thread that
 * meets the directive calls these two, the second once the whole team is done. */
struct region *region_begin(struct construct *construct, unsigned threads);
void region_end(struct region *region);

/* Each thread of the team calls these around its implicit task. The second takes the thread to the
 * closing barrier, and does nothing unless the top frame is that task. */
struct frame *member_begin(struct region *region, unsigned number, unsigned size);
void member_arrive(const struct region *region);

/* Ends the top frame, which is a wait at a barrier. */
void barrier_end(void);

#endif
