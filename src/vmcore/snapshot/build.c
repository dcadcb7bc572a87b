/* Adding entries to a snapshot. */
#include "snapshot/store.h"

#include <stdlib.h>
#include <string.h>

static int build_append_with_suffix(rt_timing_snapshot *snapshot, int namesake, struct rtt_key *key)
{
    const char *name = key->text;
    size_t size = strlen(name) + sizeof "#2147483647";
    char *suffixed = malloc(size);
    if (!suffixed)
        return -1;
    int *taken = &snapshot->store->lists[RTT_LIST_TIMERS].entries[namesake].namesakes;
    key->text = suffixed;
    do
        snprintf(suffixed, size, "%s#%d", name, ++*taken + 1);
    while (rtt_store_find(snapshot, RTT_LIST_TIMERS, *key) >= 0);
    int position = rtt_store_append(snapshot, RTT_LIST_TIMERS, key);
    free(suffixed);
    return position;
}

rt_timing_timer_stats *rtt_snapshot_add_timer(rt_timing_snapshot *snapshot, const char *name,
                                              const char *label)
{
    bool own_label = label && strcmp(label, name) != 0;
    if (own_label)
        label = rtt_snapshot_text(snapshot, label);
    if (own_label && !label)
        return NULL;
    struct rtt_key key = rtt_named_key(name);
    int namesake = rtt_store_find(snapshot, RTT_LIST_TIMERS, key);
    int position = namesake < 0 ? rtt_store_append(snapshot, RTT_LIST_TIMERS, &key)
                                : build_append_with_suffix(snapshot, namesake, &key);
    if (position < 0)
        return NULL;
    name = snapshot->store->lists[RTT_LIST_TIMERS].entries[position].key.text;
    snapshot->timers[position] = (rt_timing_timer_stats){.name = name,
                                                         .label = own_label ? label : name,
                                                         .parent = -1,
                                                         .enabled = 1,
                                                         .count = RT_TIMING_UNKNOWN,
                                                         .total_ns = RT_TIMING_UNKNOWN,
                                                         .self_ns = RT_TIMING_UNKNOWN,
                                                         .table_ns = RT_TIMING_UNKNOWN,
                                                         .wall_ns = RT_TIMING_UNKNOWN,
                                                         .self_wall_ns = RT_TIMING_UNKNOWN,
                                                         .longest_ns = RT_TIMING_UNKNOWN,
                                                         .user_ns = RT_TIMING_UNKNOWN,
                                                         .system_ns = RT_TIMING_UNKNOWN,
                                                         .bytes = RT_TIMING_UNKNOWN,
                                                         .probe_ns = RT_TIMING_UNKNOWN,
                                                         .error_ns = RT_TIMING_UNKNOWN};
    return &snapshot->timers[position];
}

rt_timing_histogram *rtt_snapshot_histogram(rt_timing_snapshot *snapshot, int timer, bool is_wall)
{
    rt_timing_histogram *histogram = (rt_timing_histogram *)snapshot->timers[timer].histogram;
    if (histogram)
        return histogram;
    histogram = rtt_store_alloc(snapshot, sizeof *histogram);
    if (histogram)
        histogram->is_wall = is_wall;
    snapshot->timers[timer].histogram = histogram;
    return histogram;
}

/* Afterwards the key's text is the snapshot's own copy. */
static int build_entry(rt_timing_snapshot *snapshot, enum rtt_list list, struct rtt_key *key)
{
    int position = rtt_store_find(snapshot, list, *key);
    if (position < 0)
        return rtt_store_append(snapshot, list, key);
    *key = snapshot->store->lists[list].entries[position].key;
    return position;
}

rt_timing_counter_stats *rtt_snapshot_counter(rt_timing_snapshot *snapshot, const char *name)
{
    struct rtt_key key = rtt_named_key(name);
    int position = build_entry(snapshot, RTT_LIST_COUNTERS, &key);
    if (position < 0)
        return NULL;
    snapshot->counters[position].name = key.text;
    return &snapshot->counters[position];
}

rt_timing_subject_stats *rtt_snapshot_subject(rt_timing_snapshot *snapshot, int timer,
                                              const char *key)
{
    struct rtt_key whole_key = {key, timer};
    int position = build_entry(snapshot, RTT_LIST_SUBJECTS, &whole_key);
    if (position < 0)
        return NULL;
    snapshot->subjects[position].key = whole_key.text;
    snapshot->subjects[position].timer = timer;
    return &snapshot->subjects[position];
}

rt_timing_thread_stats *rtt_snapshot_thread(rt_timing_snapshot *snapshot, int64_t id,
                                            const char *name)
{
    struct rtt_key key = {"", id};
    int position = rtt_store_find(snapshot, RTT_LIST_THREADS, key);
    if (position >= 0)
        return &snapshot->threads[position];
    name = name ? rtt_store_list_text(snapshot, RTT_LIST_THREADS, name) : "other threads";
    position = name ? rtt_store_append(snapshot, RTT_LIST_THREADS, &key) : -1;
    if (position < 0)
        return NULL;
    snapshot->threads[position] = (rt_timing_thread_stats){.name = name, .id = id};
    return &snapshot->threads[position];
}

rt_timing_task_stats *rtt_snapshot_task(rt_timing_snapshot *snapshot, const char *function,
                                        int priority, enum rt_timing_task_kind kind,
                                        enum rt_timing_task_type type)
{
    struct rtt_key key = rtt_task_key(function, priority, kind, type);
    int position = build_entry(snapshot, RTT_LIST_TASKS, &key);
    if (position < 0)
        return NULL;
    rt_timing_task_stats *task = &snapshot->tasks[position];
    task->function = key.text;
    task->priority = priority;
    task->kind = kind;
    task->type = type;
    return task;
}

rt_timing_problem *rtt_snapshot_problem(rt_timing_snapshot *snapshot, const char *kind,
                                        const char *message)
{
    struct rtt_key key = rtt_named_key(kind);
    int position = rtt_store_find(snapshot, RTT_LIST_PROBLEMS, key);
    if (position >= 0)
        return &snapshot->problems[position];
    message = rtt_snapshot_text(snapshot, message);
    position = message ? rtt_store_append(snapshot, RTT_LIST_PROBLEMS, &key) : -1;
    if (position < 0)
        return NULL;
    snapshot->problems[position] = (rt_timing_problem){.kind = key.text, .message = message};
    return &snapshot->problems[position];
}

static int build_node(rt_timing_snapshot *snapshot, int parent, int timer)
{
    struct rtt_store_list *index = &snapshot->store->lists[RTT_LIST_NODES];
    struct rtt_key key = rtt_node_key(parent, timer);
    int position = rtt_store_find(snapshot, RTT_LIST_NODES, key);
    if (position >= 0)
        return position;
    int depth = parent < 0 ? 1 : index->entries[parent].depth + 1;
    if (timer != RT_TIMING_FOLDED &&
        (snapshot->node_count >= RTT_MAX_NODES || depth > RTT_MAX_NODE_DEPTH))
        return build_node(snapshot, parent, RT_TIMING_FOLDED);
    position = rtt_store_append(snapshot, RTT_LIST_NODES, &key);
    if (position >= 0) {
        index->entries[position].depth = depth;
        snapshot->nodes[position] = (rt_timing_node_stats){.parent = parent, .timer = timer};
    }
    return position;
}

int rtt_snapshot_add_path(rt_timing_snapshot *snapshot, const rt_timing_node_stats *path)
{
    rt_timing_node_stats figures = *path;
    int position = figures.parent;
    /* All below an "other paths" node goes into it, and its totals include them already. */
    if (position >= 0 && snapshot->nodes[position].timer == RT_TIMING_FOLDED)
        figures.total_ns = figures.wall_ns = figures.estimated_ns = 0;
    else
        position = build_node(snapshot, figures.parent, figures.timer);
    if (position >= 0)
        rtt_combine_node(&snapshot->nodes[position], &figures, rtt_figure_sum);
    return position;
}

struct rtt_track *rtt_snapshot_add_track(rt_timing_snapshot *snapshot, const char *name)
{
    name = rtt_snapshot_text(snapshot, name);
    int position = name ? rtt_store_append(snapshot, RTT_LIST_TRACKS, NULL) : -1;
    if (position < 0)
        return NULL;
    snapshot->tracks[position].name = name;
    return &snapshot->tracks[position];
}

struct rtt_event *rtt_snapshot_add_event(rt_timing_snapshot *snapshot)
{
    int position = rtt_store_append(snapshot, RTT_LIST_EVENTS, NULL);
    return position < 0 ? NULL : &snapshot->events[position];
}
