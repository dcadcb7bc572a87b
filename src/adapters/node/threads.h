/* The threads of a Node, and the row that each one's rest goes to. Before each snapshot the rests
 * are fed, and all other threads have what is left, so the rows add up to the process. */
#ifndef NODE_THREADS_H
#define NODE_THREADS_H

#include "spans.h"

typedef void *thread_body(void *argument);

/* Changes what a new thread is to run, so that its rest goes to that row. */
void threads_follow(enum row row, thread_body **body, void **argument);

/* Makes the rows. The calling thread's time is start-up until `startup_ns`, and ours from then on.
 * False on a failure. */
bool threads_start(int64_t startup_ns);

/* The calling thread's. The first follows the thread if need be, and is NULL when memory runs out.
 * The second is NULL for a thread that is not followed, and is safe in a signal handler. */
struct spans *threads_spans(void);
struct spans *threads_spans_if_any(void);

/* The row of the calling thread's rest. A change holds from now on. */
enum row threads_rest_row(void);
void threads_rest_in(enum row row);

/* No span will end any more: the time of those that are open goes to their rows now. */
void threads_cut_spans_short(void);

#endif
