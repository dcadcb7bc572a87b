/* Time by subject, in a table of fixed size for each timer of a record. */
#ifndef RTT_SUBJECT_H
#define RTT_SUBJECT_H

#include "probe/record.h"

enum { RTT_SUBJECT_ENTRIES = 128, RTT_SUBJECT_KEY_CELLS = (RT_TIMING_MAX_TEXT + 1) / 8 };
enum { RTT_SUBJECT_COUNT, RTT_SUBJECT_NS, RTT_SUBJECT_FIGURES };

struct rtt_open_subject {
    int64_t nested_ns; /* in subjects of the same timer inside it */
    size_t length;
    char key[RT_TIMING_MAX_TEXT + 1];
    struct rtt_open_run run; /* shares this room, as a frame has none for another pointer */
};

/* The key changes only while the count is 0, so the latch guards it too. */
struct rtt_subject_entry {
    rtt_cell figures[RTT_LATCH_CELLS(RTT_SUBJECT_FIGURES)];
    rtt_cell key[RTT_SUBJECT_KEY_CELLS];
};

/* For any thread. Returns how many entries there are. No subject has lost more than `*floor_ns` by
 * leaving the table. */
int rtt_subject_entries(const struct rtt_subject_table *table,
                        const struct rtt_subject_entry **entries, int64_t *floor_ns);

/* Names the subject of the top frame, which is timed. `length` is within the limit. */
void rtt_begin_subject(struct rtt_record *record, const char *key, size_t length);

/* Counts one run of a subject. Returns its entry's key, or NULL when memory runs out. */
const rtt_cell *rtt_charge_subject(struct rtt_record *record, int timer, const char *key,
                                   size_t length, int64_t own_ns);

/* A zone with a subject has ended, after that much CPU time. */
void rtt_end_subject(struct rtt_record *record, const struct rtt_frame *frame, int64_t run_ns);

#endif
