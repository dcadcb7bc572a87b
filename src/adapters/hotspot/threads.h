/* The CPU time of the JVM's threads, by role. Unless it says otherwise, the caller of a function
 * holds the agent's lock. */
#ifndef HOTSPOT_THREADS_H
#define HOTSPOT_THREADS_H

#include <stdint.h>
#include <time.h>

/* A clock's reading, or a negative number. Needs no lock. */
int64_t clock_ns(clockid_t clock);

/* The calling thread is the one that will run main(); it is a Java thread; it is about to end. */
void threads_note_main(void);
void threads_note_start(void);
void threads_note_end(void);

/* The VM thread calls these around a GC pause, with no lock. */
void threads_note_pause_start(void);
void threads_note_pause_end(void);

/* Finds the JVM's hidden threads and reads their clocks. A compiler thread ends with no event, but
 * only after half a second without work, so calls this far apart miss none of its time. */
enum { THREADS_POLL_MS = 400 };
void threads_poll(void);

void threads_feed_rows(void);

#endif
