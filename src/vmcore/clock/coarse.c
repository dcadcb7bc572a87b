/* A coarse clock cannot show the loss in one gap, but the count of context switches shows whether
 * it had any. A gap with no switch is CPU time, to the counter's precision. What the kernel's clock
 * has counted beyond those gaps is owed to the gaps with a switch, and goes first to the sites in
 * which its steps fell. */
#include "clock/coarse.h"

enum {
    COARSE_SWITCH_NS = 20000, /* the most that a switch itself is taken to cost */
    COARSE_BLIND_STEPS = 16,
    COARSE_UNIT_NS = 16384 /* of a site's `cpu` */
};

static int64_t coarse_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Some systems count no switches. There, any gap long enough may have had one, for a while after
 * the wall clock has gained more than a step on the CPU clock. */
static bool coarse_is_blind(struct rtt_clock *clock, const struct rtt_reading *reading)
{
    int64_t offset_ns = reading->wall_ns - reading->cpu_ns;
    if (reading->switches > 0 || offset_ns < clock->coarse.offset_ns) {
        clock->coarse.offset_ns = offset_ns;
    } else if (offset_ns - clock->coarse.offset_ns > reading->step_ns + reading->step_ns / 8) {
        clock->coarse.offset_ns = offset_ns;
        clock->coarse.blind_until_ns = reading->wall_ns + COARSE_BLIND_STEPS * reading->step_ns;
    }
    return reading->switches <= 0 && reading->wall_ns < clock->coarse.blind_until_ns;
}

/* A site's `cpu` holds the steps that fell in its gaps and that it has not been paid yet. No gap
 * gets more than its length, so that wall times stay exact. */
static int64_t coarse_pay(struct rtt_clock *clock, const struct rtt_stretch *stretch,
                          int64_t moved_ns, int64_t step_ns)
{
    int64_t owed_ns = clock->coarse.owed_ns;
    int64_t claim_ns = (int64_t)stretch->site->cpu * COARSE_UNIT_NS + moved_ns;
    int64_t overdue_ns = owed_ns > step_ns ? owed_ns - step_ns : 0;
    int64_t paid_ns =
        coarse_min(claim_ns + overdue_ns + COARSE_SWITCH_NS, coarse_min(stretch->gap_ns, owed_ns));
    claim_ns = coarse_min(claim_ns, owed_ns) - paid_ns;
    stretch->site->cpu =
        claim_ns > 0 ? coarse_min(claim_ns / COARSE_UNIT_NS, RTT_MOST_SITE_CPU) : 0;
    return paid_ns;
}

int64_t rtt_coarse_gap(struct rtt_clock *clock, const struct rtt_stretch *stretch,
                       const struct rtt_reading *reading)
{
    bool is_blind = coarse_is_blind(clock, reading);
    bool switched = is_blind || reading->switches != clock->coarse.switches;
    bool is_lossy = switched && (stretch->is_suspect || stretch->gap_ns > stretch->believed_ns) &&
                    !(is_blind && stretch->gap_ns < COARSE_SWITCH_NS);
    if (switched && (!stretch->is_suspect || rtt_clock_draw(clock, 256) == 0))
        rtt_trust_withdraw(clock);
    /* The size of the loss is not known. This one buys eight readings. */
    rtt_trust_judge(clock, stretch,
                    is_lossy ? coarse_min(stretch->gap_ns / 8 + RTT_JITTER_NS, stretch->gap_ns)
                             : 0);

    /* The true time is at least the kernel's, and less than a step more. */
    int64_t behind_ns =
        reading->cpu_ns - RTT_GET(clock->last_ns) - (is_lossy ? 0 : stretch->gap_ns);
    int64_t owed_ns = coarse_min(clock->coarse.owed_ns, behind_ns + reading->step_ns);
    owed_ns = behind_ns > owed_ns ? behind_ns : owed_ns;
    clock->coarse.owed_ns = owed_ns > 0 ? owed_ns : 0;

    int64_t moved_ns = reading->cpu_ns - clock->anchor_cpu_ns;
    if (!is_lossy)
        return coarse_min(stretch->gap_ns, moved_ns + reading->step_ns);
    /* With no count, the steps are all there is to go by: a sample of where the time went. */
    int64_t paid_ns = is_blind ? coarse_min(moved_ns, clock->coarse.owed_ns)
                               : coarse_pay(clock, stretch, moved_ns, reading->step_ns);
    clock->coarse.owed_ns -= paid_ns;
    return paid_ns;
}
