/* HotSpot's performance counters, the ones that jstat shows, read in the JVM's own memory. */
#ifndef HOTSPOT_COUNTERS_H
#define HOTSPOT_COUNTERS_H

#include <stdbool.h>

/* False if the JVM is not HotSpot. */
bool counters_locate(void);

/* Feeds the rows of the counters that this JVM has: none under -XX:-UsePerfData. Call it only
 * between the JVM's initialisation and its death, holding the agent's lock. */
void counters_feed_rows(void);

#endif
