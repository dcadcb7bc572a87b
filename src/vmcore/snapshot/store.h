/* The storage behind a snapshot's lists: growth, look-up by key, and text. */
#ifndef RTT_SNAPSHOT_STORE_H
#define RTT_SNAPSHOT_STORE_H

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
    int note; /* a timer's last suffix, or a node's depth */
};

struct rtt_store_block;

struct rtt_store_list {
    int capacity; /* 0 or a power of two; also the number of buckets */
    int *buckets;
    struct rtt_store_entry *entries;
    struct rtt_store_block *key_text;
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

/* Drops all but the costliest subjects of each timer, once there are enough to be worth it. */
bool rtt_store_trim_subjects(rt_timing_snapshot *snapshot);

/* Parts of a merge that a subtraction needs too. A timer or counter that `into` lacks is copied. */
bool rtt_merge_header(rt_timing_snapshot *into, const rt_timing_snapshot *from);
int *rtt_merge_timers(rt_timing_snapshot *into, const rt_timing_snapshot *from);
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

#endif
