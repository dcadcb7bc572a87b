/* The thread that asks for a report at each RT_TIMING_INTERVAL and on each RT_TIMING_SIGNAL. With
 * neither set, there is no thread and no handler. */
#ifndef RTT_TRIGGER_H
#define RTT_TRIGGER_H

#include <stdbool.h>

bool rtt_trigger_is_wanted(void);

/* Once only. `report` runs on the new thread. */
void rtt_trigger_start(void (*report)(void));

/* In the child of a fork, which has lost the thread. */
void rtt_trigger_forked(void);

/* Waits for a report under way, makes the last one on the calling thread, and gives the signal
 * back, in that order: the signal's default action would end the process. */
void rtt_trigger_finish(void);

#endif
