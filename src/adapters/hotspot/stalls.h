/* The time in which the application waits for a concurrent collector, outside its pauses. */
#ifndef HOTSPOT_STALLS_H
#define HOTSPOT_STALLS_H

/* `jvm` is the handle of the JVM's library. */
void stalls_start(void *jvm);

/* The caller holds the agent's lock. */
void stalls_feed_rows(void);

#endif
