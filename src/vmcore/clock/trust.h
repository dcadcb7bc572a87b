/* Which gaps each site believes. The terms are model.h's. */
#ifndef RTT_CLOCK_TRUST_H
#define RTT_CLOCK_TRUST_H

#include "clock/model.h"

struct rtt_stretch {
    struct rtt_site *site;
    int64_t believed_ns; /* the gaps before the last */
    int64_t gap_ns;      /* the last gap, up to the kernel's look at its clock */
    int64_t delay_ns;    /* by how much the reading took longer than usual */
    uint64_t class_bit;  /* of the last gap as the probe saw it; 0 if it was short or long */
    bool is_suspect;     /* the last gap is not one that its site believes */
    bool is_stamp;
};

/* A number below `bound`, which keeps any period of the host's from hiding between readings. */
uint32_t rtt_clock_draw(struct rtt_clock *clock, uint32_t bound);

/* Takes in that the stretch's last gap had a loss of `lost_ns`, which may be 0. */
void rtt_trust_judge(struct rtt_clock *clock, const struct rtt_stretch *stretch, int64_t lost_ns);

/* Makes the sites seen since the anchor doubt each class that `hidden_ns` would be much of, and
 * takes those sites out of `seen`. Returns whether there were any. */
bool rtt_trust_suspect(struct rtt_clock *clock, int64_t hidden_ns);

/* Makes the sites seen since the anchor earn each class again. */
void rtt_trust_withdraw(struct rtt_clock *clock);

#endif
