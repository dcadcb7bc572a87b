#include "probe/meter.h"

#include "probe/record.h"

bool rtt_need_meter(struct rtt_record *record, struct rtt_meter *_Atomic *meter)
{
    if (RTT_GET(*meter))
        return true;
    struct rtt_meter *made = rtt_record_alloc(record, sizeof *made);
    if (!made)
        return false;
    made->next = record->meters;
    RTT_IN_ORDER();
    record->meters = made;
    RTT_PUT(*meter, made);
    return true;
}

/* The base may wrap: only its sum with the rest means anything. */
static int64_t meter_less(int64_t base, int64_t change, int64_t time_ns)
{
    return (int64_t)((uint64_t)base - (uint64_t)change * (uint64_t)time_ns);
}

void rtt_weigh_meter(const struct rtt_record *record, struct rtt_meter *meter, int64_t change)
{
    int64_t figures[RTT_METER_FIGURES];
    rtt_latch_get(meter->figures, RTT_METER_FIGURES, figures);
    figures[RTT_METER_CPU] =
        meter_less(figures[RTT_METER_CPU], change, RTT_GET(record->clock.last_ns));
    figures[RTT_METER_WAIT] =
        meter_less(figures[RTT_METER_WAIT], change, RTT_GET(record->account.wait_ns));
    figures[RTT_METER_WEIGHT] += change;
    rtt_latch_put(meter->figures, RTT_METER_FIGURES, figures);
}

void rtt_stop_all_meters(const struct rtt_record *record)
{
    for (struct rtt_meter *meter = record->meters; meter; meter = meter->next) {
        int64_t figures[RTT_METER_FIGURES];
        rtt_latch_get(meter->figures, RTT_METER_FIGURES, figures);
        if (figures[RTT_METER_WEIGHT] != 0)
            rtt_weigh_meter(record, meter, -figures[RTT_METER_WEIGHT]);
    }
}
