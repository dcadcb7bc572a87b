/* Stamps: a thread's CPU time as a value, which the host subtracts and adds to a row. */
#include "probe/row.h"

/* A century: only a stamp that was never set gives more. */
static const uint64_t STAMP_MAX_SECONDS = 3200000000;

/* A stamp that has to be dropped must still be true, since its pair may not be. */
static RTT_NOINLINE int64_t stamp_slowly(void)
{
    struct rtt_record *record = RTT_GET(rtt_self->gate) & RTT_GATE_BUSY ? NULL : rtt_enter();
    if (!record) {
        int64_t now_ns = rtt_source_own_time(NULL);
        return now_ns < 0 ? 0 : now_ns;
    }
    int64_t now_ns = rtt_advance_cpu(record);
    rtt_leave(record);
    return now_ns;
}

RTT_INLINE bool stamp_quickly(int64_t *now_ns)
{
    struct rtt_record *record = rtt_self;
    if (RTT_UNLIKELY(RTT_GET(record->gate)))
        return false;
    rtt_set_gate(record, RTT_GATE_BUSY);
    bool known = rtt_clock_predict(&record->clock, &RTT_GET(record->current)->site,
                                   rtt_read_counter(), now_ns);
    if (RTT_LIKELY(known))
        rtt_charge(record, RTT_GET(record->current), *now_ns);
    rtt_set_gate(record, 0);
    return known;
}

RTT_NOINLINE int64_t rt_timing_now(void)
{
    int64_t now_ns;
    return stamp_quickly(&now_ns) ? now_ns : stamp_slowly();
}

RTT_INLINE void stamp_store(struct timespec *ts, uint64_t now_ns)
{
    ts->tv_sec = (time_t)(now_ns / RTT_NS_PER_SECOND);
    ts->tv_nsec = (long)(now_ns % RTT_NS_PER_SECOND);
}

static RTT_NOINLINE void stamp_store_slowly(struct timespec *ts)
{
    if (ts)
        stamp_store(ts, stamp_slowly());
    else
        rtt_problem(RTT_BAD_ARGUMENT, 0);
}

void rt_timing_gettime(struct timespec *ts)
{
    int64_t now_ns;
    if (RTT_LIKELY(ts) && stamp_quickly(&now_ns))
        stamp_store(ts, now_ns);
    else
        stamp_store_slowly(ts);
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

void rt_timing_time_diff(const struct timespec *a, const struct timespec *b, int index)
{
    if (RTT_UNLIKELY(!a || !b)) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
        return;
    }
    int64_t interval_ns = stamp_interval(a, b);
    if (RTT_UNLIKELY((uint64_t)b->tv_sec - (uint64_t)a->tv_sec > STAMP_MAX_SECONDS ||
                     (uint64_t)interval_ns > STAMP_MAX_SECONDS * RTT_NS_PER_SECOND)) {
        rtt_add_stamps_slowly(index, -1);
        return;
    }
    struct rtt_record *record = rtt_self;
    unsigned gate = RTT_GET(record->gate);
    struct rtt_row *row = NULL;
    if (RTT_LIKELY(!(gate & RTT_GATE_SHUT) &&
                   (rtt_mode(index) & (RTT_MODE_ON | RTT_MODE_HISTOGRAM)) == RTT_MODE_ON))
        row = rtt_find_row(record, index);
    if (RTT_UNLIKELY(!row)) {
        rtt_add_stamps_slowly(index, interval_ns);
        return;
    }
    rtt_set_gate(record, gate | RTT_GATE_BUSY);
    rtt_add_interval(row, interval_ns);
    rtt_set_gate(record, gate);
}
