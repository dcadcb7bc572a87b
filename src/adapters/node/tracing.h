/* Takes Node's trace events in a buffer of our own, so that no trace is ever written.
 *
 * RT_TIMING_NODE names the folder of the command's roll. Without it, nothing is done. */
#ifndef NODE_TRACING_H
#define NODE_TRACING_H

#include "threads.h"

#include <sys/types.h>

/* Called as a thread is about to be made. The second that Node makes starts the tracing. */
void tracing_see_thread(thread_body **body, void **argument);

/* The rest are safe in a signal handler. */

/* Whether V8 reads a thread's CPU clock from there, for its trace events. */
bool tracing_is_clock_reader(const void *caller);

/* That id, if it is V8 that asks for the sake of an event; otherwise 0. */
enum id { ID_OF_PROCESS, ID_OF_THREAD };
pid_t tracing_id_for_event(enum id id);

bool tracing_is_on(void);

/* Writes the last report, once, for a process that will not exit in the usual way. */
void tracing_flush(void);

#endif
