/* The report thread, which asks for a report at each RT_TIMING_INTERVAL and on each
 * RT_TIMING_SIGNAL, and before a signal ends the process (stop.h). It also ends the history's
 * spans. With none of these set, there is no thread and no handler.
 *
 * Starting a thread allocates, and reading the settings must not. So the thread is prepared apart,
 * before or after the settings are read, and idles until it has them. */
#ifndef RTT_TRIGGER_H
#define RTT_TRIGGER_H

#include "platform/platform.h"

/* What the thread calls. */
struct rtt_trigger_client {
    void (*report)(void);
    bool (*has_own_thread)(void);
    void (*outlive_host)(void); /* before it ends because the host's threads have */
};

bool rtt_trigger_is_wanted(void);

/* The history needs no report file. Starting it, at the first use, never allocates. */
bool rtt_trigger_keeps_history(void);
void rtt_trigger_start_history(void);

/* Starts the thread if the settings want one and this process has none. */
void rtt_trigger_prepare(void);

/* Once only. Never allocates. */
void rtt_trigger_start(const struct rtt_trigger_client *client);

/* In the child of a fork, which has lost the thread. */
void rtt_trigger_forked(void);

/* Ends the thread for good. False if it is still in a report after this long, and left behind. */
#define RTT_TRIGGER_STOP_NS (4 * (int64_t)RTT_NS_PER_SECOND)
bool rtt_trigger_stop(void);

#endif
