/* Which timer of one snapshot is which of another. The name decides, except that a host's own
 * `gc.mark` is never the CACAO row of that name, whichever of the two got the suffix. */
#include "snapshot/store.h"

#include <stdlib.h>
#include <string.h>

static bool match_has_name_of(const rt_timing_timer_stats *timer, const struct rtt_cacao_row *row)
{
    size_t length = strlen(row->name);
    return strncmp(timer->name, row->name, length) == 0 &&
           (timer->name[length] == '\0' || strcmp(timer->name + length, "#2") == 0);
}

static const struct rtt_cacao_row *match_cacao_namesake(const rt_timing_timer_stats *timer)
{
    /* Each row's name has a dot, and at least two letters before it. */
    if (!timer->name[0] || !strchr(timer->name + 1, '.'))
        return NULL;
    for (const struct rtt_cacao_row *row = rtt_cacao_table; row < rtt_cacao_table + RT_TIMING_N;
         row++)
        if (memcmp(timer->name, row->name, 2) == 0 && match_has_name_of(timer, row))
            return row;
    return NULL;
}

bool rtt_is_cacao_row(const rt_timing_timer_stats *timer)
{
    const struct rtt_cacao_row *row = match_cacao_namesake(timer);
    return row && !(timer->options & RTT_OWN_LOOKALIKE) && strcmp(timer->label, row->label) == 0;
}

static int match_timer(const rt_timing_timer_stats *timer, const rt_timing_snapshot *in)
{
    const struct rtt_cacao_row *row = match_cacao_namesake(timer);
    if (!row)
        return rtt_store_find(in, RTT_LIST_TIMERS, rtt_named_key(timer->name));
    char suffixed[64];
    snprintf(suffixed, sizeof suffixed, "%s#2", row->name);
    const char *names[] = {timer->name, row->name, suffixed};
    for (int i = 0; i < 3; i++) {
        int position = rtt_store_find(in, RTT_LIST_TIMERS, rtt_named_key(names[i]));
        if (position >= 0 && rtt_is_cacao_row(&in->timers[position]) == rtt_is_cacao_row(timer))
            return position;
    }
    return -1;
}

int *rtt_snapshot_match_timers(const rt_timing_snapshot *from, const rt_timing_snapshot *in)
{
    int *positions = calloc(from->timer_count + 1, sizeof *positions);
    for (int i = 0; positions && i < from->timer_count; i++)
        positions[i] = match_timer(&from->timers[i], in);
    return positions;
}
