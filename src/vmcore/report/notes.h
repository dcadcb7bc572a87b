/* What a reader must be told beside the figures. Each format carries these sentences in its own
 * way; they may hold any bytes. */
#ifndef RTT_NOTES_H
#define RTT_NOTES_H

#include "report/outline.h"

struct rtt_notes {
    const rt_timing_snapshot *snapshot;
    void (*put)(void *target, const char *note);
    void *target;
};

/* The clock and its source, then any sampling, unknown times, costly probes and dropped events. */
void rtt_note_clock(const struct rtt_notes *notes);

/* Two parts of that, for the formats that leave out the rest. */
void rtt_note_unknown_times(const struct rtt_notes *notes);
void rtt_note_timers_to_sample(const struct rtt_notes *notes);

/* For the formats whose rows cannot hold a mark: each estimate, with its error. */
void rtt_note_estimates(const struct rtt_notes *notes);

void rtt_note_whole(const struct rtt_notes *notes, struct rtt_whole whole);

/* Where the outline is not the call tree, what it is. */
void rtt_note_basis(const struct rtt_notes *notes, const struct rtt_outline *outline);

/* One for each kind of problem. */
void rtt_note_problems(const struct rtt_notes *notes);

/* Notes as lines of plain text. */
struct rtt_notes rtt_plain_notes(const struct rtt_report *report);

/* Whether probes are a large enough part of a time to be named beside it. */
static inline bool rtt_probes_matter(int64_t probe_ns, int64_t time_ns)
{
    return probe_ns > 0 && time_ns > 0 && probe_ns >= time_ns / 20;
}

#endif
