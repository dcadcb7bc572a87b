/* A thread's record: all that its probes write. Only the owning thread writes it, and snapshots
 * read it with no lock. Records are never freed. A new thread takes over the record of one that has
 * ended and adds to its sums, so memory follows the most threads alive at once.
 *
 * The central rule: whenever a thread reads its clock, the time since its last read is charged to
 * `current`, a node of its call tree. Every instant so belongs to exactly one node, and self, total
 * and the table's figure are all worked out from that when a snapshot is taken. */
#ifndef RTT_RECORD_H
#define RTT_RECORD_H

#include "clock/source.h"
#include "probe/problem.h"
#include "probe/registry.h"

#include <time.h>

/* musl refuses the quick model in a library that is loaded with dlopen. */
#ifdef __GLIBC__
#define RTT_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define RTT_THREAD_LOCAL _Thread_local
#endif

/* What is charged to the innermost zone. Wall time is CPU time plus waiting. */
enum rtt_charge { RTT_CPU, RTT_WAIT, RTT_USER, RTT_SYSTEM, RTT_BYTES, RTT_CHARGES };

/* A path of the call tree. The links are atomic because spilled nodes are reused (see calltree.c).
 */
struct rtt_node {
    struct rtt_node *_Atomic parent;
    atomic_int timer;
    unsigned salt; /* where its children start in the hash table */
    rtt_cell count, longest_ns;
    rtt_cell self[RTT_CHARGES];
    rtt_cell folded_ns, folded_wait_ns, folded_count; /* of spilled children that have ended */

    /* Of the timers that share its total, the one that gets the table's time on this path, and the
     * one that had it on the parent's, or -1. */
    atomic_int holder, previous_holder;
    atomic_bool outermost; /* no node above it has its timer */
    bool spilled;
    uint16_t depth;
    int id;                 /* its place among the tree's nodes, or among the spilled ones */
    uint64_t open_families; /* a bit for each family on its path, modulo 64 */
    struct rtt_node *_Atomic next;
    struct rtt_site site;
};

/* The flags in the upper half of a frame's tag. A zone with none takes the quick way out. */
#define RTT_FRAME_BOTTOM ((uint64_t)1 << 32) /* not a zone: the bottom of a stack */
#define RTT_FRAME_UNTIMED \
    ((uint64_t)1 << 33)                      /* holds the place of a zone that is disabled or bad */
#define RTT_FRAME_EXCESS ((uint64_t)1 << 34) /* stands for all zones past the depth limit */
#define RTT_FRAME_SPILLED ((uint64_t)1 << 35)
#define RTT_FRAME_EVENT ((uint64_t)1 << 36)
#define RTT_FRAME_HISTOGRAM ((uint64_t)1 << 37)
#define RTT_FRAME_PHASE ((uint64_t)1 << 38)
#define RTT_FRAME_USAGE ((uint64_t)1 << 39)
#define RTT_FRAME_SUBJECT ((uint64_t)1 << 40)
#define RTT_FRAME_SENT_TO(backend) ((uint64_t)1 << (44 + (backend)))
#define RTT_FRAME_SENT (RTT_FRAME_SENT_TO(RT_TIMING_MAX_BACKENDS) - RTT_FRAME_SENT_TO(0))
#define RTT_FRAME_ONE_TEXT ((uint64_t)1 << 56) /* the top byte counts its texts */

struct rtt_frame {
    uint64_t tag;     /* the timer's index, and flags */
    int64_t start_ns; /* in an excess frame, the number of zones */
    int64_t start_wait_ns;
    struct rtt_timeline_slot *event;
    const rt_timing_location *location;
    uint64_t tokens[RT_TIMING_MAX_BACKENDS];
};

RTT_INLINE int rtt_frame_timer(const struct rtt_frame *frame)
{
    return (int)(uint32_t)frame->tag;
}

RTT_INLINE bool rtt_frame_is_timed(const struct rtt_frame *frame)
{
    return !(frame->tag & (RTT_FRAME_BOTTOM | RTT_FRAME_UNTIMED | RTT_FRAME_EXCESS));
}

struct rtt_stopwatch {
    int timer;
    unsigned mode;           /* at its start */
    int64_t cpu_ns, wait_ns; /* so far, when it last stood still */
};

struct rtt_open_subject {
    int timer;
    int64_t nested_ns; /* in subjects of the same timer inside it */
    char key[RT_TIMING_MAX_TEXT + 1];
};

enum {
    RTT_ROWS_PER_CHUNK = 16,
    RTT_MAX_OPEN_SUBJECTS = 256,
    RTT_NAME_CELLS = 8,
    /* A running fiber's entries lie above the thread's own, in each of the stacks. */
    RTT_STACK_FRAMES = 2 * (RT_TIMING_MAX_DEPTH + 2)
};

/* Large enough for every limit, and mostly never touched. */
struct rtt_tables {
    struct rtt_frame frames[RTT_STACK_FRAMES];
    struct rtt_row *_Atomic rows[RT_TIMING_MAX_TIMERS / RTT_ROWS_PER_CHUNK];
    uint8_t has_path[RT_TIMING_MAX_TIMERS / 8];
    rtt_cell counters[RT_TIMING_MAX_COUNTERS];
    struct rtt_stopwatch stopwatches[2 * RT_TIMING_MAX_STOPWATCHES];
    struct rtt_open_subject subjects[2 * RTT_MAX_OPEN_SUBJECTS];
};

/* A probe takes its quick way only through a gate that is 0. */
enum {
    RTT_GATE_UNCLAIMED = 1, /* the placeholder of a thread that has no record yet */
    RTT_GATE_NO_COUNTER = 2,
    RTT_GATE_FULL = 4,               /* at the depth limit, where a note would lose count */
    RTT_GATE_NOTE = RT_TIMING_NOTE_, /* a disabled zone is open, and has no frame yet */
    /* Inside a probe: one that interrupts it is dropped. This lies above the note, so that it is
     * set by subtracting a note that is not there. */
    RTT_GATE_BUSY = 16,
    RTT_GATE_SHUT = RTT_GATE_BUSY | RTT_GATE_UNCLAIMED | RTT_GATE_NOTE
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): ordered by use, the hottest first. */
struct rtt_record {
    /* These four are the public header's rt_timing_head_, for ever. */
    atomic_uint gate;
    const _Atomic uint8_t *modes;
    struct rtt_frame *top, *bottom;

    unsigned slot_mask;
    struct rtt_node **slots; /* the tree's nodes, hashed by parent and timer */
    struct rtt_node *_Atomic current;
    struct rtt_frame *limit;
    struct rtt_tables *tables;
    struct rtt_clock clock;
    rtt_cell wait_ns; /* all the waiting that has been charged */

    struct rtt_timeline_slot *next_event, *end_of_events;
    uint32_t track; /* the running stack's in the timeline, plus 1; or 0 */
    rtt_cell dropped_events;

    struct rtt_node root, *last_node;
    atomic_int node_count;
    int repeat_paths; /* nodes of timers that had one already */
    struct rtt_node *_Atomic spilled;
    atomic_int spilled_count;
    rtt_cell spill_version;

    int stopwatch_count, first_stopwatch;
    int subject_count, first_subject, subject_tables;
    struct rtt_usage usage; /* as last charged */
    bool has_usage;

    rt_timing_fiber *fiber; /* or NULL */
    struct {
        struct rtt_node *current;
        struct rtt_frame *top;
        uint32_t track;
    } own; /* the thread's own stack, while a fiber runs */

    atomic_bool taken;
    atomic_int thread_id; /* set last and cleared first; 0 between threads */
    _Atomic rtt_thread thread;
    rtt_cell name[RTT_NAME_CELLS];
    bool named_by_host, end_put_off;
    rtt_cell inherited_ns, inherited_root_ns; /* what earlier threads left in it */
    rtt_cell first_ns;                        /* its clock when it was taken over */

    _Atomic(struct rtt_task_table *) tasks;
    struct rtt_arena arena;
    struct rtt_record *next;
};

/* Exported for the public header's inline code. */
extern RT_TIMING_API RTT_THREAD_LOCAL struct rtt_record *rt_timing_self_;
#define rtt_self rt_timing_self_

RTT_INLINE void rtt_set_gate(struct rtt_record *record, unsigned gate)
{
    atomic_signal_fence(memory_order_seq_cst);
    RTT_PUT(record->gate, gate);
    atomic_signal_fence(memory_order_seq_cst);
}

struct rtt_record *rtt_enter_slowly(void);

/* The calling thread's record, marked busy, or NULL if the probe has been counted as dropped. */
RTT_INLINE struct rtt_record *rtt_enter(void)
{
    struct rtt_record *record = rtt_self;
    unsigned gate = RTT_GET(record->gate);
    if (RTT_UNLIKELY(gate & RTT_GATE_SHUT))
        return rtt_enter_slowly();
    rtt_set_gate(record, gate | RTT_GATE_BUSY);
    return record;
}

RTT_INLINE void rtt_leave(struct rtt_record *record)
{
    unsigned gate = RTT_GET(record->gate) & RTT_GATE_NO_COUNTER;
    rtt_set_gate(record, RTT_UNLIKELY(record->top >= record->limit) ? gate | RTT_GATE_FULL : gate);
}

RTT_INLINE void rtt_charge(struct rtt_record *record, struct rtt_node *node, int64_t now_ns)
{
    int64_t last_ns = RTT_GET(record->clock.last_ns);
    RTT_PUT(record->clock.last_ns, now_ns);
    rtt_bump(&node->self[RTT_CPU], now_ns - last_ns);
}

/* All the CPU time that its threads have charged to it. */
static inline int64_t rtt_charged_ns(const struct rtt_record *record)
{
    return RTT_GET(record->inherited_ns) + RTT_GET(record->clock.last_ns) -
           RTT_GET(record->first_ns);
}

/* Reads the clock, charges the current node, and returns the time. The record is busy. */
int64_t rtt_advance(struct rtt_record *record);

/* The same for a stamp, which needs no wall time. */
int64_t rtt_advance_cpu(struct rtt_record *record);

/* Charges user and system time to the current node, if that column is on. */
void rtt_charge_usage(struct rtt_record *record);

/* Takes the system's name for the calling thread again, unless the host has named it. */
void rtt_refresh_thread_name(struct rtt_record *record);

/* Zeroed memory that lasts for ever, or NULL, which has been counted. */
void *rtt_record_alloc(struct rtt_record *record, size_t size);

/* The newest record; the others follow through `next`. */
struct rtt_record *rtt_records(void);

/* The calling thread's probes are dropped between these two. */
struct rtt_record *rtt_suspend_probes(void);
void rtt_resume_probes(struct rtt_record *record);

/* Adds the threads that have ended, except any that the snapshot lists, and counts all threads. */
bool rtt_ended_threads_collect(rt_timing_snapshot *snapshot);

void rtt_records_start(void);
void rtt_records_forked(void);
void rtt_records_finish(void);

#endif
