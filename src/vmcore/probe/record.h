/* A thread's record: all that its probes write.
 *
 * Terms:
 *   record     Belongs to one thread at a time, which alone writes it. Snapshots read it with no
 *              lock. It is never freed: a new thread takes over that of one that is gone, and adds
 *              to it.
 *   gate       The word of a record that says whether its thread is inside a probe (gate.h).
 *   stack      The open zones and running stopwatches of a thread or of a fiber (stack.h).
 *   frame      One open zone on a stack. It is timed, or only holds the place of one that is not.
 *   node       One path of the record's call tree (calltree.h).
 *   row        A timer's figures in this record, other than those in the tree (row.h).
 *   charge     To add the time since the thread's last clock read to the current node.
 *   quick way  A probe's code for the common case, which calls nothing.
 *   slow way   Its code for all other cases.
 *
 * Invariants, outside a probe:
 *   1. The current node is that of the innermost timed frame, or the root.
 *   2. The nodes' own times add up to all the time that has been charged. Self, total and the
 *      table's figure are all worked out from them when a snapshot is taken.
 *   3. The meters that run are those that the running stack calls for (meter.h).
 *
 * A signal handler may jump out of a probe at any instruction. So each change either takes effect
 * by one store, or can be made again, or breaks only these invariants, which
 * rtt_recover restores. */
#ifndef RTT_RECORD_H
#define RTT_RECORD_H

#include "base/assert.h"
#include "clock/source.h"
#include "probe/calltree.h"
#include "probe/counter.h"
#include "probe/problem.h"
#include "probe/registry.h"
#include "probe/row.h"
#include "probe/split.h"
#include "probe/stack.h"
#include "probe/thread.h"
#include "probe/timeline.h"

enum { RTT_CALLER_SITE_BITS = 6 };

/* What has been charged. All the CPU time is the clock's last_ns less `origin_ns`. */
struct rtt_account {
    rtt_cell origin_ns, wait_ns;
    rtt_cell before_first_probe_ns;
    bool has_read;
    bool has_usage;
    struct rtt_usage usage;
};

/* Each part is written by the file that is named beside it. The hottest come first. */
struct rtt_record {
    _Atomic uintptr_t gate;                                  /* gate.c */
    struct rtt_stacks stacks;                                /* stack.c */
    struct rtt_tree tree;                                    /* calltree.c */
    struct rtt_clock clock;                                  /* clock/ */
    struct rtt_rows rows;                                    /* row.c */
    struct rtt_timeline_cursor timeline;                     /* timeline.c */
    _Atomic(struct rtt_task_table *) tasks;                  /* task-table.c */
    atomic_uint doubts;                                      /* gate.c */
    struct rtt_account account;                              /* record.c */
    struct rtt_meter *meters;                                /* meter.c */
    struct rtt_branches branches;                            /* split.c */
    struct rtt_owner owner;                                  /* thread.c */
    struct rtt_counter_sums counters;                        /* counter.c */
    struct rtt_site caller_sites[1 << RTT_CALLER_SITE_BITS]; /* clock/ */
    struct rtt_arena arena;
    struct rtt_record *next;
};

/* The newest record; the others follow through `next`. */
struct rtt_record *rtt_records(void);

/* A new record, which no other thread can find until it is listed; or NULL. */
struct rtt_record *rtt_record_new(void);
void rtt_list_record(struct rtt_record *record);

/* In the child of a fork: no record is listed, and the forking thread's loses its figures. */
void rtt_forget_records(void);
bool rtt_clear_record(struct rtt_record *record);

/* For the rest, the calling thread is inside a probe on this record. */

/* Zeroed memory that lasts for ever, or NULL, which has been counted. */
void *rtt_record_alloc(struct rtt_record *record, size_t size);

RTT_INLINE void rtt_charge(struct rtt_record *record, struct rtt_node *node, int64_t now_ns)
{
    int64_t last_ns = RTT_GET(record->clock.last_ns);
    RTT_PUT(record->clock.last_ns, now_ns);
    rtt_bump(&node->self[RTT_CPU], now_ns - last_ns);
}

/* The wall time of the last clock read. */
RTT_INLINE int64_t rtt_last_wall_time(const struct rtt_record *record)
{
    return RTT_GET(record->clock.last_ns) + RTT_GET(record->clock.wall_offset);
}

/* A stamp or stopwatch has no node, so the clock knows its place by the address that it
 * returns to. */
RTT_INLINE struct rtt_site *rtt_caller_site(struct rtt_record *record, const void *caller)
{
    return &record->caller_sites[(uint32_t)(uintptr_t)caller * 0x9e3779b1U >>
                                 (32 - RTT_CALLER_SITE_BITS)];
}

/* Reads the clock and charges the current node, for the edge of a zone. Returns the time. */
int64_t rtt_advance(struct rtt_record *record);

/* The same for a probe that is no zone's edge. Leaving out the wall time can save a read. */
int64_t rtt_advance_at(struct rtt_record *record, const void *caller, bool needs_wall);

/* Makes the account go on from a new thread's clock, with `charged_ns` in it so far. */
void rtt_restart_account(struct rtt_record *record, int64_t first_ns, int64_t charged_ns);

/* Restores the invariants after a probe that never finished. */
void rtt_recover(struct rtt_record *record);

#endif
