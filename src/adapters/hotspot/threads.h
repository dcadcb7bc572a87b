/* The CPU time of the JVM's threads, by role. */
#ifndef HOTSPOT_THREADS_H
#define HOTSPOT_THREADS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* A clock's reading, or a negative number. */
int64_t clock_ns(clockid_t clock);

/* The thread that will run main() calls this, before the JVM's library has made a thread. After a
 * failure, call none of the others. */
bool threads_start(void *jvm);

/* The calling thread becomes a Java thread, or ceases to be one. */
void threads_note_start(void);
void threads_note_end(void);

/* Whether the calling thread is one of the application's. */
bool threads_is_application(void);

/* The VM thread calls these around a GC pause. They take no lock. */
void threads_note_pause_start(void);
void threads_note_pause_end(void);

/* The caller holds the agent's lock. */
void threads_feed_rows(void);

#endif
