/* The CACAO table's rows as data, which both the timers and the snapshots need. */
#ifndef RTT_CACAO_ROWS_H
#define RTT_CACAO_ROWS_H

#include "rt-timing.h"

/* Pointers would take more room than the texts, since each needs a relocation. */
struct rtt_cacao_row {
    char name[20], label[46];
    short total;
};

extern const struct rtt_cacao_row rtt_cacao_table[RT_TIMING_N];

#endif
