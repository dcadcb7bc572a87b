/* The list of records, and charging time to one. */
#include "probe/record.h"

#include "probe/fiber.h"

static struct rtt_record *_Atomic record_list;

struct rtt_record *rtt_records(void)
{
    return RTT_PEEK(record_list);
}

struct rtt_record *rtt_record_new(void)
{
    struct rtt_arena arena = {0};
    struct record_start {
        _Alignas(64) struct rtt_record record;
        struct rtt_stack own;
    } *start = rtt_arena_alloc(&arena, sizeof *start);
    if (!start)
        return NULL;
    struct rtt_record *record = &start->record;
    record->arena = arena;
    /* Only a launcher and a main thread, so that many short threads cannot add up their errors. */
    record->clock.may_presume = !rtt_records() || !rtt_records()->next;
    /* The arena's first block has room for these two. */
    rtt_plant_tree(record);
    rtt_need_bottom(record, &start->own);
    record->stacks.own = &start->own;
    record->stacks.top = start->own.bottom;
    rtt_find_paths(record, record->stacks.top);
    return record;
}

void rtt_list_record(struct rtt_record *record)
{
    record->next = RTT_GET(record_list);
    while (!atomic_compare_exchange_weak(&record_list, &record->next, record))
        continue;
}

bool rtt_clear_record(struct rtt_record *record)
{
    if (!rtt_plant_tree(record))
        return false;
    record->clock = (struct rtt_clock){0};
    record->account = (struct rtt_account){0};
    record->rows = (struct rtt_rows){0};
    record->counters = (struct rtt_counter_sums){{NULL}};
    record->timeline = (struct rtt_timeline_cursor){0};
    record->meters = NULL;
    record->branches = (struct rtt_branches){0};
    RTT_PUT(record->tasks, NULL);
    return true;
}

void rtt_forget_records(void)
{
    RTT_PUT(record_list, NULL);
}

void *rtt_record_alloc(struct rtt_record *record, size_t size)
{
    void *memory = rtt_arena_alloc(&record->arena, size);
    if (!memory)
        rtt_problem(RTT_NO_MEMORY, 0);
    return memory;
}

static int64_t record_advance(struct rtt_record *record, struct rtt_site *site, bool needs_wall)
{
    int64_t now_ns;
    enum rtt_reading_result result = rtt_source_read(&record->clock, site, needs_wall, &now_ns);
    /* A probe that a fork interrupted finds that the child's clock began again. */
    if (RTT_UNLIKELY(result != RTT_CLOCK_READ) && !rtt_is_left_by_fork(record))
        rtt_problem(result == RTT_CLOCK_BROKEN ? RTT_CLOCK_FAILED : RTT_CLOCK_WENT_BACK, 0);

    struct rtt_account *account = &record->account;
    if (RTT_UNLIKELY(!account->has_read)) {
        account->has_read = true;
        rtt_bump(&account->before_first_probe_ns, now_ns - RTT_GET(record->clock.last_ns));
    }
    struct rtt_node *node = RTT_GET(record->tree.current);
    rtt_charge(record, node, now_ns);
    int64_t waited_ns = RTT_GET(record->clock.waited_ns) - RTT_GET(account->wait_ns);
    if (waited_ns) {
        rtt_bump(&account->wait_ns, waited_ns);
        rtt_bump(&node->self[RTT_WAIT], waited_ns);
    }
    return now_ns;
}

static void record_charge_usage(struct rtt_record *record)
{
    /* The split stands still between scheduler ticks unless this brings it up to date. */
    rtt_read_system_clock(RTT_THREAD_CLOCK);
    struct rtt_usage now, before = record->account.usage;
    if (!rtt_read_usage(&now))
        return;
    /* Where the time before the column was turned on went is not known. */
    struct rtt_node *node =
        record->account.has_usage ? RTT_GET(record->tree.current) : record->tree.root;
    record->account.usage = now;
    record->account.has_usage = true;
    rtt_bump(&node->self[RTT_USER], now.user_ns - before.user_ns);
    rtt_bump(&node->self[RTT_SYSTEM], now.system_ns - before.system_ns);
}

int64_t rtt_advance(struct rtt_record *record)
{
    struct rtt_node *node = RTT_GET(record->tree.current);
    int64_t asked_ns = RTT_GET(record->clock.asked_ns);
    int64_t now_ns = record_advance(record, &node->site, true);
    rtt_bump(&node->self[RTT_ASKING], RTT_GET(record->clock.asked_ns) - asked_ns);
    if (RTT_UNLIKELY(rtt_columns() & RT_TIMING_COLUMN_USER_SYSTEM))
        record_charge_usage(record);
    return now_ns;
}

int64_t rtt_advance_at(struct rtt_record *record, const void *caller, bool needs_wall)
{
    return record_advance(record, rtt_caller_site(record, caller), needs_wall);
}

void rtt_restart_account(struct rtt_record *record, int64_t first_ns, int64_t charged_ns)
{
    rtt_clock_restart(&record->clock, first_ns);
    RTT_PUT(record->account.origin_ns, first_ns - charged_ns);
    record->account.usage = (struct rtt_usage){0};
    record->account.has_read = record->account.has_usage = false;
}

/* A charge moves the account first and the node second, and the current node changes after both. So
 * whatever the nodes lack belongs to the current one. */
static void record_finish_charge(struct rtt_record *record)
{
    int64_t cpu_ns = RTT_GET(record->clock.last_ns) - RTT_GET(record->account.origin_ns);
    int64_t wait_ns = RTT_GET(record->account.wait_ns);
    for (const struct rtt_node *node = RTT_GET(record->tree.newest); node; node = node->older) {
        cpu_ns -= RTT_GET(node->self[RTT_CPU]);
        wait_ns -= RTT_GET(node->self[RTT_WAIT]);
    }
    struct rtt_node *current = RTT_GET(record->tree.current);
    rtt_bump(&current->self[RTT_CPU], cpu_ns > 0 ? cpu_ns : 0);
    rtt_bump(&current->self[RTT_WAIT], wait_ns > 0 ? wait_ns : 0);
}

void rtt_recover(struct rtt_record *record)
{
    rtt_clock_recover(&record->clock);
    record_finish_charge(record);
    rtt_recover_stack(record);
    rtt_finish_switch(record);
}
