/* The storage behind a snapshot's lists: growth, look-up by key, and text. */
#ifndef RTT_SNAPSHOT_STORE_H
#define RTT_SNAPSHOT_STORE_H

#include "platform/platform.h"
#include "snapshot/snapshot.h"

enum rtt_list {
    RTT_LIST_TIMERS,
    RTT_LIST_NODES,
    RTT_LIST_COUNTERS,
    RTT_LIST_SUBJECTS,
    RTT_LIST_THREADS,
    RTT_LIST_TASKS,
    RTT_LIST_PROBLEMS,
    RTT_LIST_TRACKS,
    RTT_LIST_EVENTS,
    RTT_LIST_WORST_RUNS,
    RTT_LIST_SPANS,
    RTT_LIST_RANGES,
    RTT_LISTS
};

/* What identifies an entry of a list. */
struct rtt_key {
    const char *text;
    int64_t number;
};

/* Beside each entry of a list that has keys. */
struct rtt_store_entry {
    struct rtt_key key;
    uint32_t hash;
    int next; /* in its bucket, or -1 */
    union {
        int namesakes; /* of a timer: how many suffixes its name has been tried with */
        int depth;     /* of a node */
    };
};

struct rtt_store_block;

struct rtt_store_list {
    int capacity; /* 0 or a power of two; also the number of buckets */
    int *buckets;
    struct rtt_store_entry *entries;
    struct rtt_store_block *text;
};

struct rtt_store {
    struct rtt_store_list lists[RTT_LISTS];
    struct rtt_store_block *blocks;
    int subjects_after_trim;
};

static inline struct rtt_key rtt_named_key(const char *name)
{
    return (struct rtt_key){name, 0};
}

static inline struct rtt_key rtt_node_key(int parent, int timer)
{
    return (struct rtt_key){"", (int64_t)parent * ((int64_t)1 << 32) + timer};
}

static inline struct rtt_key rtt_task_key(const char *function, int priority, int kind, int type)
{
    return (struct rtt_key){function, (int64_t)priority * 65536 + kind * 256 + type};
}

/* The entry's position, or -1. */
int rtt_store_find(const rt_timing_snapshot *snapshot, enum rtt_list list, struct rtt_key key);

/* Appends a zeroed entry and returns its position, or -1. The key, unless NULL, is indexed, and its
 * text then points to the snapshot's copy. */
int rtt_store_append(rt_timing_snapshot *snapshot, enum rtt_list list, struct rtt_key *key);

/* Zeroed memory that lasts as long as the snapshot. */
void *rtt_store_alloc(rt_timing_snapshot *snapshot, size_t size);

/* A copy that lasts until the list is rebuilt, as a key's text does. */
const char *rtt_store_list_text(rt_timing_snapshot *snapshot, enum rtt_list list, const char *text);

/* To rebuild a list, take it out, add back the entries that stay, and free what was taken. */
struct rtt_taken_list {
    void *entries;
    int count;
    struct rtt_store_list index;
};
struct rtt_taken_list rtt_store_take_list(rt_timing_snapshot *snapshot, enum rtt_list list);
void rtt_store_free_taken(struct rtt_taken_list *taken);

/* Worst runs and spans come and go, so each has memory of its own. */
void rtt_free_worst_run(rt_timing_worst_run *run);
void rtt_free_span(struct rtt_span *span);

/* The parts of rtt_snapshot_trim. */
bool rtt_trim_subjects(rt_timing_snapshot *snapshot);
bool rtt_trim_threads(rt_timing_snapshot *snapshot);
void rtt_trim_worst_runs(rt_timing_snapshot *snapshot);

/* How the entries of one snapshot go into another, which has its counters. */
struct rtt_transfer {
    rt_timing_snapshot *into;
    const rt_timing_snapshot *from;
    const int *timers; /* for each timer of `from`, its position in `into`, or -1 to leave it out */
    int64_t shift_ns;  /* added to times; what would then begin before 0 is left out */
};

static inline int rtt_counter_in(const rt_timing_snapshot *in, const rt_timing_snapshot *from,
                                 int counter)
{
    return rtt_store_find(in, RTT_LIST_COUNTERS, rtt_named_key(from->counters[counter].name));
}

/* Call the first before a merge changes `into`, which then has a range for each timer. */
bool rtt_begin_ranges(rt_timing_snapshot *into);
bool rtt_merge_ranges(const struct rtt_transfer *transfer);

/* The lists but for timers, ranges, nodes and spans. */
bool rtt_merge_other_lists(const struct rtt_transfer *transfer);
bool rtt_transfer_worst_runs(const struct rtt_transfer *transfer);

/* Adds the spans to those of `into`, whose counters must be in place. A snapshot that has no
 * history counts as one span. */
bool rtt_merge_history(const struct rtt_transfer *transfer);

/* For an `into` that has no history yet. The second leaves out the spans that the shift cuts off,
 * and puts in their place one with what the others leave of the sums of `into`. */
bool rtt_copy_history(const struct rtt_transfer *transfer);
bool rtt_cut_history(const struct rtt_transfer *transfer);

/* The sum of two counters' values, or the nearest that fits. */
static inline int64_t rtt_value_sum(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

/* Parts of a merge, for other callers too. A timer or counter that `into` lacks is copied; so is a
 * single timer whose `*position` is -1. rtt_merge_timers gives each timer's position, to be freed.
 */
bool rtt_merge_header(rt_timing_snapshot *into, const rt_timing_snapshot *from);
int *rtt_merge_timers(rt_timing_snapshot *into, const rt_timing_snapshot *from);
bool rtt_merge_timer(rt_timing_snapshot *into, int *position, const rt_timing_timer_stats *from);
bool rtt_merge_counters(rt_timing_snapshot *into, const rt_timing_snapshot *from);
bool rtt_merge_histogram(rt_timing_snapshot *into, int timer, const rt_timing_histogram *from);
bool rtt_merge_timeline(rt_timing_snapshot *into, const rt_timing_snapshot *from, const int *timers,
                        int64_t since_ns);
bool rtt_clocks_agree(const rt_timing_snapshot *a, const rt_timing_snapshot *b);

/* Applies `combine` to each pair of figures that can be added or subtracted. */
typedef int64_t (*rtt_combiner)(int64_t, int64_t);
void rtt_combine_totals(rt_timing_totals *to, const rt_timing_totals *other, rtt_combiner combine);
void rtt_combine_timer(rt_timing_timer_stats *to, const rt_timing_timer_stats *other,
                       rtt_combiner combine);
void rtt_combine_node(rt_timing_node_stats *to, const rt_timing_node_stats *other,
                      rtt_combiner combine);
void rtt_combine_thread(rt_timing_thread_stats *to, const rt_timing_thread_stats *other,
                        rtt_combiner combine);

#endif
