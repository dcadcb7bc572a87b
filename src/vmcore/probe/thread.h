/* Which record is the calling thread's. A table finds it by the thread's address. */
#ifndef RTT_THREAD_H
#define RTT_THREAD_H

#include "base/latch.h"

struct rtt_record;

enum { RTT_NAME_CELLS = 8, RTT_SLOT_BITS = 16, RTT_MAX_PAST_THREADS = 256 };

struct rtt_owner {
    _Atomic rtt_thread thread; /* whoever changes this has the record */
    _Atomic uintptr_t address;
    unsigned slot;
    atomic_bool is_settled; /* the rest describes `thread`, and not the one before it */
    atomic_int id;          /* the system's; 0 between two threads */
    atomic_bool has_ended;  /* it may still probe, from a late destructor */
    bool avoids_quick_ways, is_named_by_host, is_end_put_off;
    rtt_cell name[RTT_NAME_CELLS];
    rtt_cell first_ns;                        /* its clock when it came */
    rtt_cell inherited_ns, inherited_root_ns; /* what earlier threads charged: all, and the root */
};

extern RTT_LOCAL struct rtt_record *_Atomic rtt_thread_slots[1 << RTT_SLOT_BITS];

RTT_INLINE unsigned rtt_first_slot(uintptr_t address)
{
    return (unsigned)(address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RTT_SLOT_BITS));
}

/* NULL if the calling thread has made no probe. */
struct rtt_record *rtt_own_record(void);

/* Starts the library if need be, and gives the calling thread a record whose gate is busy from that
 * position. NULL has been counted. */
struct rtt_record *rtt_claim_record(uintptr_t position);

/* Ends what the record's last thread left in it, and makes it the calling thread's. */
void rtt_settle_in(struct rtt_record *record);

/* In a child: whether this is the forking thread's record, and still holds the parent's figures. */
bool rtt_is_left_by_fork(const struct rtt_record *record);

/* Clears such a record, but for what is open on it. Returns it, or NULL after leaving it. */
struct rtt_record *rtt_begin_in_child(struct rtt_record *record);

/* Takes the system's name for the calling thread again, unless the host has named it. */
void rtt_refresh_thread_name(struct rtt_record *record);

/* The costliest of the threads whose records have been taken over. */
enum { RTT_PAST_ID, RTT_PAST_CPU, RTT_PAST_UNATTRIBUTED, RTT_PAST_FIGURES };
struct rtt_past_thread {
    rtt_cell figures[RTT_LATCH_CELLS(RTT_PAST_FIGURES)]; /* the id is 0 while the name changes */
    rtt_cell name[RTT_NAME_CELLS];
    atomic_bool has_writer;
};

/* Returns how many there are. */
int rtt_past_threads(const struct rtt_past_thread **threads);
int64_t rtt_threads_seen(void);

void rtt_threads_start(void);
void rtt_threads_forked(void);

#endif
