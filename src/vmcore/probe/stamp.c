/* Stamps: a thread's CPU time as a value, which the host subtracts and adds to a row. */
#include "probe/gate.h"
#include "probe/watch.h"

#include <time.h>

/* A century: only a stamp that was never set gives more. */
static const uint64_t STAMP_MAX_SECONDS = 3200000000;

/* A stamp that interrupts a probe must still be true, since its pair may not be dropped. */
static RTT_NOINLINE int64_t stamp_slowly(const void *caller, bool has_own_site)
{
    struct rtt_record *record = rtt_own_record();
    if (record && rtt_interrupts_probe(record, rtt_stack_position())) {
        int64_t now_ns = rtt_source_own_time(&record->clock);
        return now_ns < 0 ? 0 : now_ns;
    }
    record = rtt_enter_from(rtt_stack_position(), RTT_NO_EVIDENCE);
    int64_t now_ns =
        record ? rtt_advance_at(record, caller, has_own_site) : rtt_source_own_time(NULL);
    if (record)
        rtt_leave(record);
    return now_ns < 0 ? 0 : now_ns;
}

RTT_IN_CALLER bool stamp_quickly(const void *caller, int64_t *now_ns)
{
    struct rtt_record *record = rtt_enter_quickly();
    if (!record)
        return false;
    bool known = rtt_clock_predict(&record->clock, rtt_caller_site(record, caller),
                                   rtt_read_counter(), now_ns);
    if (RTT_LIKELY(known))
        rtt_charge(record, RTT_GET(record->tree.current), *now_ns);
    rtt_leave_quickly(record);
    return known;
}

RTT_NOINLINE int64_t rt_timing_now(void)
{
    int64_t now_ns;
    return stamp_quickly(RTT_CALLER(), &now_ns) ? now_ns : stamp_slowly(RTT_CALLER(), false);
}

/* The timer stands for the place, and has it to itself as a zone does. */
int64_t rt_timing_now_in(int index)
{
    const void *site = (const void *)(uintptr_t)index;
    int64_t now_ns;
    return stamp_quickly(site, &now_ns) ? now_ns : stamp_slowly(site, true);
}

RTT_INLINE void stamp_store(struct timespec *ts, uint64_t now_ns)
{
    ts->tv_sec = (time_t)(now_ns / RTT_NS_PER_SECOND);
    ts->tv_nsec = (long)(now_ns % RTT_NS_PER_SECOND);
}

static RTT_NOINLINE void stamp_store_slowly(struct timespec *ts, const void *caller)
{
    if (ts)
        stamp_store(ts, stamp_slowly(caller, false));
    else
        rtt_problem(RTT_BAD_ARGUMENT, 0);
}

void rt_timing_gettime(struct timespec *ts)
{
    int64_t now_ns;
    if (RTT_LIKELY(ts) && stamp_quickly(RTT_CALLER(), &now_ns))
        stamp_store(ts, now_ns);
    else
        stamp_store_slowly(ts, RTT_CALLER());
}

/* In unsigned arithmetic, which any garbage in the stamps leaves defined. */
RTT_INLINE int64_t stamp_interval(const struct timespec *a, const struct timespec *b)
{
    uint64_t seconds = (uint64_t)b->tv_sec - (uint64_t)a->tv_sec;
    return (int64_t)(seconds * RTT_NS_PER_SECOND + (uint64_t)b->tv_nsec - (uint64_t)a->tv_nsec);
}

long rt_timing_diff_usec(const struct timespec *a, const struct timespec *b)
{
    if (a && b)
        return (long)(stamp_interval(a, b) / 1000);
    rtt_problem(RTT_BAD_ARGUMENT, 0);
    return 0;
}

RTT_INLINE void stamp_add(struct rtt_row *row, int64_t interval_ns)
{
    rtt_bump(&row->stamps, 1);
    rtt_raise(&row->longest_ns, interval_ns);
    rtt_add_to_sums(row, interval_ns, 0, 1);
}

/* The interval is negative if it is bad. */
static RTT_NOINLINE void stamp_add_slowly(int timer, int64_t interval_ns,
                                          const struct timespec *from)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    struct rtt_row *row = rtt_row_to_feed(record, timer);
    if (row && interval_ns < 0) {
        rtt_problem(RTT_BAD_INTERVAL, timer);
    } else if (row) {
        stamp_add(row, interval_ns);
        rtt_count_run(record, timer, interval_ns, RT_TIMING_UNKNOWN);
        if (rtt_is_watched(timer))
            rtt_offer_run(record, timer, interval_ns,
                          rtt_source.counts_wall ? interval_ns : RT_TIMING_UNKNOWN,
                          stamp_interval(&(struct timespec){0}, from), NULL);
    }
    rtt_leave(record);
}

void rt_timing_time_diff(const struct timespec *a, const struct timespec *b, int index)
{
    if (RTT_UNLIKELY(!a || !b)) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
        return;
    }
    int64_t interval_ns = stamp_interval(a, b);
    if (RTT_UNLIKELY((uint64_t)b->tv_sec - (uint64_t)a->tv_sec > STAMP_MAX_SECONDS ||
                     (uint64_t)interval_ns > STAMP_MAX_SECONDS * RTT_NS_PER_SECOND)) {
        stamp_add_slowly(index, -1, a);
        return;
    }
    bool is_plain = (rtt_mode(index) & (RTT_MODE_ON | RTT_MODE_HISTOGRAM)) == RTT_MODE_ON;
    struct rtt_record *record = RTT_LIKELY(is_plain) ? rtt_enter_quickly() : NULL;
    struct rtt_row *row = record ? rtt_find_row(&record->rows, index) : NULL;
    if (RTT_LIKELY(row))
        stamp_add(row, interval_ns);
    if (RTT_LIKELY(record))
        rtt_leave_quickly(record);
    if (RTT_UNLIKELY(!row))
        stamp_add_slowly(index, interval_ns, a);
}

/* Programs from before the names told the size of time_t get the library's own size, as
 * they did. */
#ifdef RT_TIMING_FOR_TIME_T_
#undef rt_timing_gettime
#undef rt_timing_diff_usec
#undef rt_timing_time_diff

#define STAMP_TEXT(name) #name
#define STAMP_ALIAS(old, name) \
    RT_TIMING_API __typeof__(name) old __attribute__((alias(STAMP_TEXT(name))))
STAMP_ALIAS(rt_timing_gettime, RT_TIMING_FOR_TIME_T_(rt_timing_gettime));
STAMP_ALIAS(rt_timing_diff_usec, RT_TIMING_FOR_TIME_T_(rt_timing_diff_usec));
STAMP_ALIAS(rt_timing_time_diff, RT_TIMING_FOR_TIME_T_(rt_timing_time_diff));
#endif
