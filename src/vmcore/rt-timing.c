#include "snapshot/snapshot.h"

const rt_timing_def rtt_cacao_table[RT_TIMING_N] = {RT_TIMING_CACAO_TABLE(RT_TIMING_DEF)};
