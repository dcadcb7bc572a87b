#include "base/cacao-rows.h"

_Static_assert(RT_TIMING_FIRST_OWN == RT_TIMING_N, "RT_TIMING_N counts the table's rows");

#define CACAO_ROW_FITS(constant, its_name, its_label, total)               \
    _Static_assert(sizeof(its_name) <= sizeof rtt_cacao_table->name &&     \
                       sizeof(its_label) <= sizeof rtt_cacao_table->label, \
                   "a text must fit with its closing zero");
RT_TIMING_CACAO_TABLE(CACAO_ROW_FITS)

const struct rtt_cacao_row rtt_cacao_table[RT_TIMING_N] = {RT_TIMING_CACAO_TABLE(RT_TIMING_DEF)};
