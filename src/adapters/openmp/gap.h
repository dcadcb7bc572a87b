/* Sampling: which parts are only counted, and what they are estimated at. */
#ifndef OPENMP_GAP_H
#define OPENMP_GAP_H

#include "thread.h"

/* What a new tally owes, so that whatever runs seldom is exact. */
enum { FIRST_OWED_PARTS = 2048 };

/* Learns from a part that was timed. */
void gap_note_part(struct tally *tally, int64_t cpu_ns);

/* Whether a gap may begin with the top frame's part. Its zone must then be closed first. */
bool gap_is_due(void);
void gap_begin(void);

/* Hands over the gap's counts and estimates. The top frame's part ends with it. */
void gap_end(void);

bool gap_look(void);

/* Whether a gap is open and takes in one more part, of this tally. */
static inline bool gap_takes(const struct tally *tally)
{
    return LIKELY(tally->is_hot) && (LIKELY(--self.gap.parts_to_look > 0) || gap_look());
}

#endif
