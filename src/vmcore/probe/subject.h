/* Time by subject, in a table of fixed size for each timer of a record. */
#ifndef RTT_SUBJECT_H
#define RTT_SUBJECT_H

#include "probe/record.h"
#include "snapshot/snapshot.h"

struct rtt_subject_table;

/* Names the subject of the top frame, which is timed. `length` is within the limit. */
void rtt_begin_subject(struct rtt_record *record, const char *key, size_t length);

/* The innermost zone with a subject has ended, after that much CPU time. */
void rtt_end_subject(struct rtt_record *record, int64_t run_ns);

/* Adds a table, which its thread may be writing, under that timer's position. */
bool rtt_subjects_collect(const struct rtt_subject_table *table, rt_timing_snapshot *snapshot,
                          int timer);

#endif
