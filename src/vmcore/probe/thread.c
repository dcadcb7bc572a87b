/* Giving each thread a record. A thread keeps its own until it is gone, so that its last
 * destructors may probe; only then can another take the record over. */
#include "probe/thread.h"

#include "base/text.h"
#include "probe/fiber.h"
#include "probe/first-use.h"
#include "probe/gate.h"

/* A record is in one of this many slots, from its thread's first on. */
enum { THREAD_NEAR_SLOTS = 32 };

struct rtt_record *_Atomic rtt_thread_slots[1 << RTT_SLOT_BITS];

static atomic_int thread_ended_count; /* of those that still have their records */
static struct rtt_record *_Atomic thread_next_to_check;
static struct rtt_record *_Atomic thread_left_by_fork;
static rtt_cell thread_count;

static struct rtt_past_thread thread_past[RTT_MAX_PAST_THREADS];
static atomic_int thread_past_count;

static unsigned thread_slot(uintptr_t address, int step)
{
    return (rtt_first_slot(address) + step) % (1 << RTT_SLOT_BITS);
}

/* The record at the calling thread's address: its own, or else that of an earlier thread. */
static struct rtt_record *thread_look_up(bool own)
{
    uintptr_t address = rtt_thread_address();
    rtt_thread self = rtt_this_thread();
    for (int step = 0; step < THREAD_NEAR_SLOTS; step++) {
        struct rtt_record *record = RTT_PEEK(rtt_thread_slots[thread_slot(address, step)]);
        if (record && RTT_PEEK(record->owner.address) == address &&
            (RTT_PEEK(record->owner.thread) == self) == own)
            return record;
    }
    return NULL;
}

bool rtt_is_left_by_fork(const struct rtt_record *record)
{
    return record == RTT_GET(thread_left_by_fork);
}

static struct rtt_record *thread_own_before_fork(void)
{
    struct rtt_record *old = RTT_GET(thread_left_by_fork);
    return old && RTT_GET(old->owner.address) == rtt_thread_address() ? old : NULL;
}

struct rtt_record *rtt_own_record(void)
{
    struct rtt_record *record = thread_look_up(true);
    return RTT_LIKELY(record) ? record : thread_own_before_fork();
}

static void thread_set_name(struct rtt_record *record, const char *name)
{
    size_t length = rtt_cut_length(name, 8 * RTT_NAME_CELLS - 1);
    rtt_put_text(record->owner.name, RTT_NAME_CELLS, name, length);
    rtt_timeline_rename_thread(record);
}

void rtt_refresh_thread_name(struct rtt_record *record)
{
    if (record->owner.is_named_by_host)
        return;
    char name[8 * RTT_NAME_CELLS];
    rtt_system_thread_name(name);
    thread_set_name(record, name);
}

void rt_timing_thread_name(const char *name)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    if (name) {
        thread_set_name(record, name);
        record->owner.is_named_by_host = true;
    }
    rtt_leave(record);
}

/* ---- The end of a thread ---- */

static void thread_close_stacks(struct rtt_record *record)
{
    rtt_switch_stack(record, record->stacks.own);
    rtt_empty_stack(record);
}

static void thread_ends(void *data)
{
    struct rtt_record *record = rtt_own_record();
    if (record != data) /* The value was left behind by an earlier thread. */
        return;
    /* Going round once more lets the host's own destructors pop what they pushed. */
    if (!record->owner.is_end_put_off) {
        record->owner.is_end_put_off = true;
        if (rtt_watch_this_thread(record))
            return;
    }
    record = rtt_enter_from(rtt_stack_position(), RTT_HOST_HAS_LEFT);
    if (!record)
        return;
    rtt_advance(record);
    rtt_refresh_thread_name(record);
    thread_close_stacks(record);
    record->owner.avoids_quick_ways = true;
    RTT_PUT(record->owner.has_ended, true);
    atomic_fetch_add(&thread_ended_count, 1);
    rtt_leave(record);
}

/* A free entry, or the cheapest if that is cheaper than `cpu_ns`, or NULL. */
static struct rtt_past_thread *thread_past_entry(int64_t cpu_ns)
{
    if (RTT_GET(thread_past_count) < RTT_MAX_PAST_THREADS) {
        int place = atomic_fetch_add(&thread_past_count, 1);
        if (place < RTT_MAX_PAST_THREADS)
            return &thread_past[place];
    }
    struct rtt_past_thread *cheapest = NULL;
    for (struct rtt_past_thread *it = thread_past; it < thread_past + RTT_MAX_PAST_THREADS; it++) {
        int64_t figures[RTT_PAST_FIGURES];
        rtt_latch_get(it->figures, RTT_PAST_FIGURES, figures);
        if (figures[RTT_PAST_CPU] < cpu_ns && !RTT_GET(it->has_writer)) {
            cpu_ns = figures[RTT_PAST_CPU];
            cheapest = it;
        }
    }
    return cheapest;
}

static void thread_list_as_past(const struct rtt_record *record, int id)
{
    const struct rtt_owner *owner = &record->owner;
    int64_t cpu_ns = RTT_GET(record->clock.last_ns) - RTT_GET(owner->first_ns);
    int64_t root_ns = RTT_GET(record->tree.root->self[RTT_CPU]) - RTT_GET(owner->inherited_root_ns);
    struct rtt_past_thread *entry;
    do
        entry = thread_past_entry(cpu_ns);
    while (entry && atomic_exchange(&entry->has_writer, true));
    if (!entry)
        return;
    rtt_latch_put(entry->figures, RTT_PAST_FIGURES, (int64_t[]){0, cpu_ns, 0});
    for (int i = 0; i < RTT_NAME_CELLS; i++)
        RTT_PUT(entry->name[i], RTT_GET(owner->name[i]));
    rtt_latch_put(entry->figures, RTT_PAST_FIGURES, (int64_t[]){id, cpu_ns, root_ns});
    RTT_PUT(entry->has_writer, false);
}

int rtt_past_threads(const struct rtt_past_thread **threads)
{
    *threads = thread_past;
    int count = RTT_PEEK(thread_past_count);
    return count < RTT_MAX_PAST_THREADS ? count : RTT_MAX_PAST_THREADS;
}

int64_t rtt_threads_seen(void)
{
    return RTT_PEEK(thread_count);
}

/* ---- The start of a thread ---- */

static void thread_see_off(struct rtt_record *record)
{
    struct rtt_owner *owner = &record->owner;
    if (!RTT_GET(owner->has_ended)) {
        rtt_problem(RTT_THREAD_END_MISSED, 0);
        rtt_recover(record);
    }
    thread_close_stacks(record);
    RTT_PUT(owner->inherited_ns,
            RTT_GET(record->clock.last_ns) - RTT_GET(record->account.origin_ns));
    thread_list_as_past(record, atomic_exchange(&owner->id, 0));
}

/* Reads no clock of CPU time: a thread whose zones are all disabled never does. */
void rtt_settle_in(struct rtt_record *record)
{
    struct rtt_owner *owner = &record->owner;
    if (RTT_GET(owner->id))
        thread_see_off(record);
    if (atomic_exchange(&owner->has_ended, false))
        atomic_fetch_sub(&thread_ended_count, 1);
    int64_t first_ns = rtt_source.counts_wall ? rtt_source_own_time(NULL) : 0;
    rtt_restart_account(record, first_ns, RTT_GET(owner->inherited_ns));
    RTT_PUT(owner->first_ns, first_ns);
    RTT_PUT(owner->inherited_root_ns, RTT_GET(record->tree.root->self[RTT_CPU]));
    rtt_timeline_new_thread(record);
    owner->is_named_by_host = owner->is_end_put_off = false;
    rtt_refresh_thread_name(record);
    /* Unless its end is seen, a later thread at its address would find the gate open. */
    owner->avoids_quick_ways =
        !rtt_watch_this_thread(record) || rtt_source.ticks != RTT_TICKS_COUNTER;
    atomic_fetch_add(&thread_count, 1);
    RTT_PUT(owner->is_settled, true);
    RTT_PUT(owner->id, rtt_thread_id());
}

/* Takes the record if its thread is gone, as one at the calling thread's address must be. */
static bool thread_take_over(struct rtt_record *record)
{
    rtt_thread last = RTT_PEEK(record->owner.thread);
    if (RTT_PEEK(record->owner.address) != rtt_thread_address() && rtt_thread_time(last) >= 0)
        return false;
    /* Its last probe ended with a store to the gate, so reading that shows all that it wrote. */
    (void)RTT_PEEK(record->gate);
    if (last == rtt_this_thread() ||
        !atomic_compare_exchange_strong(&record->owner.thread, &last, rtt_this_thread()))
        return false;
    RTT_PUT(record->owner.is_settled, false);
    struct rtt_record *listed = record;
    atomic_compare_exchange_strong(&rtt_thread_slots[record->owner.slot], &listed, NULL);
    return true;
}

static struct rtt_record *thread_find_unowned(void)
{
    struct rtt_record *record = thread_look_up(false);
    if (record && thread_take_over(record))
        return record;
    for (record = rtt_records(); record && RTT_GET(thread_ended_count) > 0; record = record->next)
        if (RTT_GET(record->owner.has_ended) && thread_take_over(record))
            return record;

    /* Checking one record for each that is added finds the threads whose end was not seen. */
    record = RTT_PEEK(thread_next_to_check);
    record = record ? record : rtt_records();
    if (!record)
        return NULL;
    RTT_PUT(thread_next_to_check, record->next);
    return thread_take_over(record) ? record : NULL;
}

static bool thread_has_free_slot(uintptr_t address)
{
    for (int step = 0; step < THREAD_NEAR_SLOTS; step++)
        if (!RTT_GET(rtt_thread_slots[thread_slot(address, step)]))
            return true;
    return false;
}

static bool thread_put_in_slot(struct rtt_record *record, uintptr_t address)
{
    for (int step = 0; step < THREAD_NEAR_SLOTS; step++) {
        struct rtt_record *none = NULL;
        record->owner.slot = thread_slot(address, step);
        if (atomic_compare_exchange_strong(&rtt_thread_slots[record->owner.slot], &none, record))
            return true;
    }
    return false;
}

struct rtt_record *rtt_claim_record(uintptr_t position)
{
    if (!rtt_start_in_probe()) {
        rtt_problem(RTT_PROBE_DROPPED, 0);
        return NULL;
    }
    uintptr_t address = rtt_thread_address();
    /* Starting may have made a probe, and a signal handler may make one at any point below. */
    struct rtt_record *record = thread_look_up(true);
    if (record)
        return record;
    record = thread_find_unowned();
    bool is_new = !record && thread_has_free_slot(address) && (record = rtt_record_new());
    if (record) {
        rtt_set_gate(record, position);
        RTT_PUT(record->owner.address, address);
    }
    if (is_new) {
        RTT_PUT(record->owner.thread, rtt_this_thread());
        rtt_list_record(record);
    }
    if (!record || !thread_put_in_slot(record, address)) {
        rtt_problem(RTT_NO_MEMORY, 0);
        return NULL;
    }
    record = rtt_own_record();
    return record ? record : rtt_claim_record(position);
}

void rtt_threads_start(void)
{
    rtt_begin_watching_threads(thread_ends);
}

struct rtt_record *rtt_begin_in_child(struct rtt_record *record)
{
    if (!rtt_clear_record(record)) {
        rtt_set_gate(record, RTT_GET(record->owner.address) + 1);
        return NULL;
    }
    RTT_PUT(record->owner.thread, rtt_this_thread());
    RTT_PUT(record->owner.id, 0);
    RTT_PUT(record->owner.inherited_ns, 0);
    rtt_settle_in(record);
    rtt_advance(record);
    rtt_restart_stacks(record);
    rtt_list_record(record);
    thread_put_in_slot(record, RTT_GET(record->owner.address));
    RTT_PUT(thread_left_by_fork, NULL);
    return record;
}

/* The fork may have interrupted a probe, which will go on writing its record. That is then cleared
 * at the thread's next probe, and otherwise now. */
void rtt_threads_forked(void)
{
    uintptr_t address = rtt_thread_address();
    struct rtt_record *old = thread_own_before_fork();
    for (struct rtt_record *record = rtt_records(); record; record = record->next) {
        if (RTT_GET(rtt_thread_slots[record->owner.slot]) == record)
            RTT_PUT(rtt_thread_slots[record->owner.slot], NULL);
        if (RTT_GET(record->owner.address) == address && !RTT_GET(record->owner.has_ended))
            old = record;
    }
    RTT_PUT(thread_left_by_fork, old);
    rtt_forget_records();
    RTT_PUT(thread_next_to_check, NULL);
    RTT_PUT(thread_ended_count, 0);
    RTT_PUT(thread_count, 0);
    for (int i = 0; i < RTT_GET(thread_past_count) && i < RTT_MAX_PAST_THREADS; i++)
        thread_past[i] = (struct rtt_past_thread){0};
    RTT_PUT(thread_past_count, 0);

    uintptr_t position = rtt_stack_position();
    struct rtt_record *record = old && !rtt_interrupts_probe(old, position)
                                    ? rtt_enter_from(position, RTT_NO_EVIDENCE)
                                    : NULL;
    if (record)
        rtt_leave(record);
}
