/* The part of a report that the options of `report` ask for. It is a snapshot again, so every
 * format can show it. */
#ifndef TOOLS_NARROW_H
#define TOOLS_NARROW_H

#include "options.h"

/* Neither does anything unless the options ask for it. A failure has been printed. */

/* --from and --to. */
bool narrow_to_window(rt_timing_snapshot *snapshot, const struct options *options,
                      const struct rtt_format *format);

/* --only, --top and --sort, and --depth for the table. It may replace the snapshot. */
bool narrow_to_timers(rt_timing_snapshot **snapshot, const struct options *options,
                      const struct rtt_format *format);

#endif
