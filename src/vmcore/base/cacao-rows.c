#include "base/cacao-rows.h"

_Static_assert(RT_TIMING_FIRST_OWN == RT_TIMING_N, "RT_TIMING_N counts the table's rows");

const rt_timing_def rtt_cacao_table[RT_TIMING_N] = {RT_TIMING_CACAO_TABLE(RT_TIMING_DEF)};
