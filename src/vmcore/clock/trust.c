/* Each class of a site is in one of three states. The kernel is asked unless it is believed.
 *
 *   state      after a gap with no loss           after a loss
 *   unproven   doubted; with no doubt, believed   unproven
 *   doubted    believed once the doubt is spent   unproven, and the doubt grows
 *   believed   believed                           unproven, and the doubt starts anew
 *
 * Further losses in an unproven class add to the doubt only while no class is doubted. So a burst
 * of losses is remembered, but a class that always loses cannot keep the others in doubt. */
#include "clock/trust.h"

#include "base/assert.h"

enum {
    /* A loss is followed by readings over this many times its length. So a site stays in doubt
     * while it loses over 1/64 of its time, and a smaller share can put no phase off by more than
     * 1/256 of the run. */
    TRUST_WEIGHT = 64,
    /* The same for a loss that is much of a stamp's gap. Stamps taken through a wrapper function
     * share one site, so a phase that always blocks may be a tiny share of that site's time. */
    TRUST_STAMP_WEIGHT = 2048,
    TRUST_MUCH = 4 /* "much" of a gap is a quarter of it */
};

uint32_t rtt_clock_draw(struct rtt_clock *clock, uint32_t bound)
{
    clock->random = clock->random * 1664525 + 1013904223;
    return (uint32_t)((uint64_t)clock->random * bound >> 32);
}

/* Doubt that rare classes have piled up would cost a common one dearly, so it starts anew. */
static void trust_doubt(struct rtt_site *site, uint64_t classes, int64_t readings)
{
    if (!classes)
        return;
    site->believed &= ~classes;
    site->doubt = readings;
    atomic_signal_fence(memory_order_seq_cst); /* A jump must not leave a class in both masks. */
    site->doubted |= classes;
}

static void trust_lose(struct rtt_site *site, uint64_t class_bit, int64_t readings, int64_t most)
{
    int64_t doubt = site->doubt;
    if (site->believed & class_bit)
        doubt = readings;
    else if ((site->doubted & class_bit || (!site->doubted && doubt > 1)) && doubt < most)
        doubt = doubt + readings < most ? doubt + readings : most;
    site->believed &= ~class_bit;
    site->doubted &= ~class_bit;
    site->doubt = doubt > 1 ? doubt : 1;
}

static void trust_earn(struct rtt_site *site, uint64_t class_bit)
{
    if (site->believed & class_bit)
        return;
    if (site->doubted & class_bit && site->doubt > 0)
        site->doubt--;
    if (site->doubt > 0) {
        site->doubted |= class_bit;
        return;
    }
    site->doubted = 0;
    atomic_signal_fence(memory_order_seq_cst);
    site->believed |= class_bit;
}

void rtt_trust_judge(struct rtt_clock *clock, const struct rtt_stretch *stretch, int64_t lost_ns)
{
    struct rtt_site *site = stretch->site;
    if (!stretch->class_bit)
        return;
    RTT_ASSERT(!(site->believed & site->doubted));
    RTT_ASSERT(lost_ns <= stretch->gap_ns);
    site->is_stamp = stretch->is_stamp;
    site->slot = rtt_clock_draw(clock, RTT_SEEN_SITES);

    bool is_much = lost_ns * TRUST_MUCH >= stretch->gap_ns && lost_ns >= 1 << RTT_SHORT_GAP_BITS;
    int64_t weight = stretch->is_stamp && is_much ? TRUST_STAMP_WEIGHT : TRUST_WEIGHT;
    int64_t readings = lost_ns > RTT_JITTER_NS ? weight * lost_ns / stretch->gap_ns : 0;
    if (readings == 0) {
        trust_earn(site, stretch->class_bit);
        return;
    }
    /* A class that had stopped losing may be taking the blame for one that has begun to. */
    if (is_much && site->doubted & stretch->class_bit && stretch->believed_ns > lost_ns)
        rtt_trust_withdraw(clock);
    trust_lose(site, stretch->class_bit, readings, 2 * weight);
}

bool rtt_trust_suspect(struct rtt_clock *clock, int64_t hidden_ns)
{
    if (hidden_ns < 1 << RTT_SHORT_GAP_BITS)
        return false;
    int64_t longest_ns = hidden_ns * (TRUST_MUCH - 1);
    uint64_t classes = longest_ns >= 1 << RTT_LONG_GAP_BITS
                           ? UINT64_MAX
                           : ((uint64_t)2 << rtt_gap_class((uint32_t)longest_ns)) - 1;
    /* The more sites stamps have, the fewer phases can share one. */
    int stamp_sites = 0;
    bool has_suspects = false;
    for (int slot = 0; slot < RTT_SEEN_SITES; slot++)
        stamp_sites += clock->seen[slot] && clock->seen[slot]->is_stamp;
    for (int slot = 0; slot < RTT_SEEN_SITES; slot++) {
        struct rtt_site *site = clock->seen[slot];
        if (!site || !(site->believed & classes))
            continue;
        int weight =
            site->is_stamp && stamp_sites ? TRUST_STAMP_WEIGHT / stamp_sites : TRUST_WEIGHT;
        trust_doubt(site, site->believed & classes, weight / TRUST_MUCH);
        clock->seen[slot] = NULL;
        has_suspects = true;
    }
    return has_suspects;
}

void rtt_trust_withdraw(struct rtt_clock *clock)
{
    for (int slot = 0; slot < RTT_SEEN_SITES; slot++)
        if (clock->seen[slot])
            trust_doubt(clock->seen[slot], clock->seen[slot]->believed, 1);
}
