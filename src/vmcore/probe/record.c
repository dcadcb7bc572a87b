/* Giving each thread a record, and taking it back. */
#include "probe/record.h"

#include "base/text.h"
#include "probe/calltree.h"
#include "probe/stack.h"
#include "probe/timeline.h"
#include "snapshot/snapshot.h"
#include "start.h"

#include <errno.h>

#define RECORD_HEAD_HAS(field) \
    (offsetof(struct rtt_record, field) == offsetof(struct rt_timing_head_, field))
_Static_assert(RECORD_HEAD_HAS(gate) && RECORD_HEAD_HAS(modes) && RECORD_HEAD_HAS(top) &&
                   RECORD_HEAD_HAS(bottom),
               "programs have this layout compiled in");

/* Placeholders, never written, that spare the probes a test for NULL. */
static struct rtt_record record_unclaimed = {.gate = RTT_GATE_UNCLAIMED, .modes = rtt_modes};
static struct rtt_record record_suspended = {.gate = RTT_GATE_UNCLAIMED | RTT_GATE_BUSY,
                                             .modes = rtt_modes};

__attribute__((used)) RTT_THREAD_LOCAL struct rtt_record *rtt_self = &record_unclaimed;

/* A thread that probes again in a late destructor has been charged up to here already. */
static RTT_THREAD_LOCAL int64_t record_released_at_ns;

static struct rtt_record *_Atomic record_list;
static struct rtt_record *_Atomic record_next_to_check;
static pthread_key_t record_key;
static atomic_bool record_has_key;

static rtt_cell record_threads_seen;
static atomic_uint record_ended_count;
static struct {
    atomic_int id; /* set last */
    char name[8 * RTT_NAME_CELLS + 1];
    int64_t cpu_ns, unattributed_ns;
} record_ended[RTT_MAX_LISTED_THREADS];

struct rtt_record *rtt_records(void)
{
    return RTT_PEEK(record_list);
}

struct rtt_record *rtt_suspend_probes(void)
{
    struct rtt_record *record = rtt_self;
    rtt_self = &record_suspended;
    atomic_signal_fence(memory_order_seq_cst);
    return record;
}

void rtt_resume_probes(struct rtt_record *record)
{
    atomic_signal_fence(memory_order_seq_cst);
    rtt_self = record;
}

void *rtt_record_alloc(struct rtt_record *record, size_t size)
{
    void *memory = rtt_arena_alloc(&record->arena, size);
    if (!memory)
        rtt_problem(RTT_NO_MEMORY, 0);
    return memory;
}

static int64_t record_advance(struct rtt_record *record, bool needs_wall)
{
    int64_t now_ns, before_ns = RTT_GET(record->clock.waited_ns);
    struct rtt_node *node = RTT_GET(record->current);
    if (rtt_source_read(&record->clock, &node->site, needs_wall, &now_ns) != RTT_CLOCK_READ)
        rtt_problem(RTT_CLOCK_FAILED, 0);
    rtt_charge(record, node, now_ns);
    int64_t waited_ns = RTT_GET(record->clock.waited_ns) - before_ns;
    rtt_bump(&node->self[RTT_WAIT], waited_ns);
    rtt_bump(&record->wait_ns, waited_ns);
    return now_ns;
}

int64_t rtt_advance(struct rtt_record *record)
{
    return record_advance(record, true);
}

int64_t rtt_advance_cpu(struct rtt_record *record)
{
    return record_advance(record, false);
}

void rtt_charge_usage(struct rtt_record *record)
{
    if (!(rtt_columns() & RT_TIMING_COLUMN_USER_SYSTEM))
        return;
    /* getrusage stands still between scheduler ticks unless this brings the account up to date. */
    rtt_read_system_clock(RTT_THREAD_CLOCK);
    struct rtt_usage now;
    if (!rtt_read_usage(&now))
        return;
    /* Where the time before the column was turned on went is not known. */
    struct rtt_node *node = record->has_usage ? RTT_GET(record->current) : &record->root;
    rtt_bump(&node->self[RTT_USER], now.user_ns - record->usage.user_ns);
    rtt_bump(&node->self[RTT_SYSTEM], now.system_ns - record->usage.system_ns);
    record->usage = now;
    record->has_usage = true;
}

static void record_set_name(struct rtt_record *record, const char *name)
{
    size_t length = rtt_cut_length(name, 8 * RTT_NAME_CELLS - 1);
    rtt_put_text(record->name, RTT_NAME_CELLS, name, length);
    rtt_timeline_rename_thread(record);
}

void rtt_refresh_thread_name(struct rtt_record *record)
{
    if (record->named_by_host)
        return;
    char name[16];
    rtt_system_thread_name(name);
    record_set_name(record, name);
}

void rt_timing_thread_name(const char *name)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    if (name) {
        record_set_name(record, name);
        record->named_by_host = true;
    }
    rtt_leave(record);
}

static void record_list_as_ended(const struct rtt_record *record, int id)
{
    if (RTT_GET(record_ended_count) >= RTT_MAX_LISTED_THREADS)
        return;
    unsigned place = atomic_fetch_add(&record_ended_count, 1);
    if (place >= RTT_MAX_LISTED_THREADS)
        return;
    rtt_peek_text(record->name, RTT_NAME_CELLS, record_ended[place].name);
    record_ended[place].cpu_ns = rtt_charged_ns(record) - RTT_GET(record->inherited_ns);
    record_ended[place].unattributed_ns =
        RTT_GET(record->root.self[RTT_CPU]) - RTT_GET(record->inherited_root_ns);
    RTT_PUT(record_ended[place].id, id);
}

/* Gives the disabled zone that a gate's note stands for its frame. */
static void record_act_on_note(struct rtt_record *record, unsigned gate)
{
    if (gate & RTT_GATE_NOTE)
        rtt_open_untimed_zone(record, (int)(gate >> RT_TIMING_NOTE_SHIFT_));
}

/* Ends whatever the record's thread left open, as of `now_ns`. The record stays taken. */
static void record_close(struct rtt_record *record, int id, int64_t now_ns)
{
    record_act_on_note(record, atomic_exchange(&record->gate, RTT_GATE_BUSY));
    rtt_switch_stack(record, NULL, now_ns);
    rtt_empty_stack(record, now_ns);
    record_list_as_ended(record, id);
}

static void record_thread_ends(void *value)
{
    struct rtt_record *record = value;
    /* Going round once more lets the host's own destructors pop what they pushed. */
    if (!record->end_put_off) {
        record->end_put_off = true;
        if (pthread_setspecific(record_key, record) == 0)
            return;
    }
    rtt_suspend_probes();
    record_released_at_ns = rtt_advance(record);
    rtt_charge_usage(record);
    rtt_refresh_thread_name(record);
    record_close(record, atomic_exchange(&record->thread_id, 0), record_released_at_ns);
    RTT_PUT(record->taken, false);
    rtt_resume_probes(&record_unclaimed);
}

/* A thread that probes in its very last destructor cannot give its record back. Looking at one
 * record for each that would be added keeps those from piling up. */
static struct rtt_record *record_take_abandoned(void)
{
    struct rtt_record *record = RTT_PEEK(record_next_to_check);
    if (!record)
        record = rtt_records();
    if (!record)
        return NULL;
    RTT_PUT(record_next_to_check, record->next);
    int id = RTT_PEEK(record->thread_id);
    if (id == 0 || rtt_thread_time(RTT_PEEK(record->thread)) >= 0 ||
        !atomic_compare_exchange_strong(&record->thread_id, &id, 0))
        return NULL;
    (void)RTT_PEEK(record->gate); /* Its owner's last probe ended with a store to this. */
    record_close(record, id, RTT_GET(record->clock.last_ns));
    return record;
}

static struct rtt_record *record_make(void)
{
    struct record_pages {
        struct rtt_record record;
        struct rtt_node *first_slots[RTT_FIRST_SLOTS];
        struct rtt_tables tables;
    } *pages = rtt_map_pages(sizeof *pages);
    if (!pages)
        return NULL;
    struct rtt_record *record = &pages->record;
    record->modes = rtt_modes;
    record->tables = &pages->tables;
    RTT_PUT(record->taken, true);
    rtt_plant_tree(record, pages->first_slots);
    rtt_begin_stack(record, record->tables->frames);
    record->next = RTT_GET(record_list);
    while (!atomic_compare_exchange_weak(&record_list, &record->next, record))
        continue;
    return record;
}

static struct rtt_record *record_find(void)
{
    for (struct rtt_record *record = rtt_records(); record; record = record->next)
        if (!RTT_GET(record->taken) && !atomic_exchange(&record->taken, true))
            return record;
    struct rtt_record *record = record_take_abandoned();
    return record ? record : record_make();
}

/* Reads no clock: a thread whose zones are all disabled never does. */
static struct rtt_record *record_claim(void)
{
    struct rtt_record *record = record_find();
    if (!record)
        return NULL;
    bool is_late = record_released_at_ns != 0;
    RTT_PUT(record->inherited_ns, rtt_charged_ns(record));
    RTT_PUT(record->inherited_root_ns, RTT_GET(record->root.self[RTT_CPU]));
    int64_t first_ns = rtt_source.counts_wall ? rtt_source_own_time(NULL) : record_released_at_ns;
    rtt_clock_restart(&record->clock, first_ns);
    RTT_PUT(record->first_ns, first_ns);
    record->usage = (struct rtt_usage){0};
    record->has_usage = is_late && rtt_read_usage(&record->usage);
    record->track = 0;
    record->named_by_host = false;
    record->end_put_off = is_late;
    rtt_refresh_thread_name(record);
    if (!is_late)
        atomic_fetch_add(&record_threads_seen, 1);

    RTT_PUT(record->thread, rtt_this_thread());
    rtt_set_gate(record,
                 RTT_GATE_BUSY | (rtt_source.ticks == RTT_TICKS_COUNTER ? 0 : RTT_GATE_NO_COUNTER));
    RTT_PUT(record->thread_id, rtt_thread_id());
    if (RTT_PEEK(record_has_key))
        pthread_setspecific(record_key, record);
    return record;
}

struct rtt_record *rtt_enter_slowly(void)
{
    unsigned gate = RTT_GET(rtt_self->gate);
    if (gate & RTT_GATE_BUSY) {
        rtt_problem(RTT_PROBE_DROPPED, 0);
        return NULL;
    }
    if (gate & RTT_GATE_NOTE) {
        /* A signal handler may have acted on the note since it was read. */
        if (!atomic_compare_exchange_strong(&rtt_self->gate, &gate, RTT_GATE_BUSY))
            return rtt_enter();
        record_act_on_note(rtt_self, gate);
        return rtt_self;
    }
    rtt_start();
    /* Starting may have made a probe, and so may a signal handler. */
    struct rtt_record *record = rtt_suspend_probes();
    if (record != &record_unclaimed) {
        rtt_resume_probes(record);
        return rtt_enter();
    }
    int saved = errno;
    record = record_claim();
    errno = saved;
    rtt_resume_probes(record ? record : &record_unclaimed);
    if (!record)
        rtt_problem(RTT_NO_MEMORY, 0);
    return record;
}

bool rtt_ended_threads_collect(rt_timing_snapshot *snapshot)
{
    int live_count = snapshot->thread_count;
    for (int i = 0; i < RTT_MAX_LISTED_THREADS; i++) {
        int id = RTT_PEEK(record_ended[i].id);
        if (id == 0)
            continue;
        rt_timing_thread_stats *thread = rtt_snapshot_thread(snapshot, id, record_ended[i].name);
        if (!thread)
            return false;
        if (thread - snapshot->threads < live_count)
            continue;
        thread->threads = 1;
        thread->cpu_ns += record_ended[i].cpu_ns;
        thread->unattributed_ns += record_ended[i].unattributed_ns;
    }
    snapshot->totals.threads = RTT_PEEK(record_threads_seen);
    return true;
}

void rtt_records_start(void)
{
    RTT_PUT(record_has_key, pthread_key_create(&record_key, record_thread_ends) == 0);
}

/* The parent's records are left where they are: the fork may have interrupted a probe, which will
 * go on writing to one. That thread then loses its open zones, as they may be half made. */
void rtt_records_forked(void)
{
    struct rtt_record *old = rtt_suspend_probes();
    RTT_PUT(record_list, NULL);
    RTT_PUT(record_next_to_check, NULL);
    RTT_PUT(record_threads_seen, 0);
    RTT_PUT(record_ended_count, 0);
    for (int i = 0; i < RTT_MAX_LISTED_THREADS; i++)
        if (RTT_GET(record_ended[i].id))
            RTT_PUT(record_ended[i].id, 0);
    record_released_at_ns = 0;
    if (RTT_GET(record_has_key))
        pthread_setspecific(record_key, NULL);

    bool carries_on = !(RTT_GET(old->gate) & (RTT_GATE_BUSY | RTT_GATE_UNCLAIMED));
    struct rtt_record *record = carries_on ? record_claim() : NULL;
    if (record) {
        rtt_inherit_stacks(record, old);
        record_act_on_note(record, RTT_GET(old->gate));
        rtt_leave(record);
    }
    rtt_resume_probes(record ? record : &record_unclaimed);
}

/* If the library is being unloaded, threads that end later must not call into it. */
void rtt_records_finish(void)
{
    if (atomic_exchange(&record_has_key, false))
        pthread_key_delete(record_key);
}
