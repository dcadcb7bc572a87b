/* HotSpot's performance counters, the ones that jstat shows, read in the JVM's own memory. */
#ifndef HOTSPOT_COUNTERS_H
#define HOTSPOT_COUNTERS_H

#include <stdbool.h>

/* `jvm_code` is any address in the JVM's library. False if that is not HotSpot. */
bool counters_locate(const void *jvm_code);

/* Feeds the rows of the counters that this JVM has: none under -XX:-UsePerfData. Call it only
 * between the JVM's initialisation and its death, holding the agent's lock. */
void counters_feed_rows(void);

#endif
